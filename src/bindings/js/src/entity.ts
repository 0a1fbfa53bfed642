import { TrigexError, within } from './error.js';
import type { Pointer } from './exports.js';
import type { Library } from './library.js';
import { asArray, asEntityId, asEntries, asInteger, asText, unexpected } from './shapes.js';

const PROPERTY_TEXT = 0;
const PROPERTY_ID = 1;
const EFFECT = { id: 0, stack: 2, timer: 4, size: 8 };

// Property numbers never change, and entities are written many times a second.
const propertyNumbers = new Map<string, number>();

function findProperty(library: Library, name: string): number {
  let property = propertyNumbers.get(name);
  if (property === undefined) {
    property = library.withName(name, library.c.tx_property);
    if (property < 0) throw new TrigexError('unknown-name', 'no such entity property');
    propertyNumbers.set(name, property);
  }
  return property;
}

function writeProperty(library: Library, entity: Pointer, name: string, value: unknown): void {
  const { c, error } = library;
  const property = findProperty(library, name);
  const isNumeric = typeof value === 'number' || typeof value === 'boolean';
  if (isNumeric && c.tx_property_type_of(property) !== PROPERTY_TEXT) {
    library.check(c.tx_entity_set_number(entity, property, Number(value), error));
  } else {
    library.withText(asText(value), (text, size) =>
      library.check(c.tx_entity_set_text(entity, property, text, size, error)));
  }
}

function writeStatus({ view }: Library, effect: Pointer, status: unknown): void {
  const { ID, Stack = 0, Timer = 0, ...others } = Object.fromEntries(asEntries(status));
  const [unknownKey] = Object.keys(others);
  if (unknownKey) throw new TrigexError('unknown-name', `a status has no '${unknownKey}'`);
  if (typeof Timer !== 'number') throw unexpected('a number of seconds', Timer);
  view.setUint16(effect + EFFECT.id, asInteger(ID, 0, 0xffff), true);
  view.setUint16(effect + EFFECT.stack, asInteger(Stack, 0, 0xffff), true);
  view.setFloat32(effect + EFFECT.timer, Timer, true);
}

function writeStatuses(library: Library, entity: Pointer, statuses: unknown[]): void {
  library.withBlock(statuses.length * EFFECT.size, (effects) => {
    statuses.forEach((status, index) =>
      writeStatus(library, effects + index * EFFECT.size, status));
    library.check(library.c.tx_entity_set_effects(entity, effects, statuses.length, library.error));
  });
}

/** Null and undefined values are left out, as if the key were absent. */
export function writeEntity(library: Library, entity: Pointer, properties: unknown): void {
  for (const [name, value] of asEntries(properties)) {
    if (value === undefined || value === null) continue;
    within(name, () => {
      if (name === 'Statuses') writeStatuses(library, entity, asArray(value));
      else writeProperty(library, entity, name, value);
    });
  }
}

export function holdsAnId(library: Library, name: string): boolean {
  return name !== 'Statuses'
    && library.c.tx_property_type_of(findProperty(library, name)) === PROPERTY_ID;
}

export function idOf(properties: unknown): number {
  const id = asEntries(properties).find(([name]) => name.toUpperCase() === 'ID')?.[1] ?? 0;
  return within('ID', () => asEntityId(id));
}

/** Adds the entity to a state, or updates the one that has its ID. */
export function putEntity(library: Library, state: Pointer, properties: unknown): void {
  const entity = library.c.tx_entity_add(state, idOf(properties), library.error);
  if (entity === 0) throw library.lastError();
  writeEntity(library, entity, properties);
}
