import { TrigexError, within } from './error.js';
import { type Library, listed } from './library.js';
import { type Pointer, type Structs, TxPropertyType } from './native.js';
import { asArray, asEntityId, asEntries, asInteger, asText, unexpected } from './shapes.js';
import type { Entity, StatusEffect } from './types.js';

// Property numbers never change, and entities are written many times a second.
const propertyNumbers = new Map<string, number>();

function findProperty(library: Library, name: string): number {
  let property = propertyNumbers.get(name);
  if (property === undefined) {
    // JobID also takes a job's name, so `Job: 'WHM'` is that property under another key.
    property = library.c.tx_property(/^job$/i.test(name) ? 'JobID' : name);
    if (property < 0) throw new TrigexError('unknown-name', 'no such entity property');
    propertyNumbers.set(name, property);
  }
  return property;
}

function writeProperty(library: Library, entity: Pointer, name: string, value: unknown): void {
  const { c } = library;
  if (name === 'Statuses') {
    return library.check(c.tx_entity_set_effects(entity, asArray(value).map(asEffect)));
  }
  const property = findProperty(library, name);
  const isNumeric = typeof value === 'number' || typeof value === 'boolean';
  library.check(isNumeric && c.tx_property_type_of(property) !== TxPropertyType.text
    ? c.tx_entity_set_number(entity, property, Number(value))
    : c.tx_entity_set_text(entity, property, asText(value)));
}

function asEffect(status: unknown): Structs['tx_effect'] {
  const { ID, Stack = 0, Timer = 0, ...others } = Object.fromEntries(asEntries(status));
  const [unknownKey] = Object.keys(others);
  if (unknownKey) throw new TrigexError('unknown-name', `a status has no '${unknownKey}'`);
  if (typeof Timer !== 'number') throw unexpected('a number of seconds', Timer);
  return { id: asInteger(ID, 0, 0xffff), stack: asInteger(Stack, 0, 0xffff), timer: Timer };
}

/** Null and undefined values are left out, as if the key were absent. */
export function writeEntity(library: Library, entity: Pointer, entries: [string, unknown][]): void {
  for (const [name, value] of entries) {
    if (value === undefined || value === null) continue;
    within(name, () => writeProperty(library, entity, name, value));
  }
}

/** Whether a state file has to give this property as a number. False for an unknown one. */
export function holdsANumber(library: Library, name: string): boolean {
  const property = library.c.tx_property(name);
  return property >= 0 && library.c.tx_property_type_of(property) > TxPropertyType.id;
}

export function formatId(id: number): string {
  return (id >>> 0).toString(16).toUpperCase().padStart(8, '0');
}

function readStatuses(library: Library, entity: Pointer): StatusEffect[] {
  return library.readAll('tx_effect', library.c.tx_entity_effects(entity, library.output))
    .map(({ id, stack, timer }) => ({ ID: id, Stack: stack, Timer: timer }));
}

function readProperty(library: Library, entity: Pointer, name: string): Entity[string] {
  if (name === 'Statuses') return readStatuses(library, entity);
  const { c } = library;
  const property = findProperty(library, name);
  const type = c.tx_property_type_of(property);
  if (type === TxPropertyType.text) return c.tx_entity_text(entity, property);
  const number = c.tx_entity_number(entity, property);
  if (type === TxPropertyType.id) return formatId(number);
  return type === TxPropertyType.flag ? number !== 0 : number;
}

export function readEntity(library: Library, entity: Pointer, names: readonly string[]): Entity {
  const properties: Entity = {};
  for (const name of names) {
    properties[name] = within(name, () => readProperty(library, entity, name));
  }
  return properties;
}

export function listEntities(
  library: Library, state: Pointer, names: readonly string[] = propertyNames(library),
): Entity[] {
  const entities = [];
  for (let entity = 0; (entity = library.c.tx_entity_next(state, entity)) !== 0;) {
    entities.push(readEntity(library, entity, names));
  }
  return entities;
}

/** The IDs that `list` writes and counts. */
export function listPlayers(library: Library, list: (ids: Pointer) => number): string[] {
  return library.list(library.output, list(library.output), 4, (at) => formatId(library.word(at)));
}

export function propertyNames(library: Library): string[] {
  return [...listed((index) => library.c.tx_property_name(index)), 'Statuses'];
}

/** Adds the entity to a state, or updates the one that has its ID. */
export function putEntity(library: Library, state: Pointer, properties: unknown): void {
  const entries = asEntries(properties);
  const id = entries.find(([name]) => /^id$/i.test(name))?.[1] ?? 0;
  const entity = library.c.tx_entity_add(state, within('ID', () => asEntityId(id)));
  if (entity === 0) throw library.lastError();
  writeEntity(library, entity, entries);
}
