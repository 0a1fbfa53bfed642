import { holdsAnId, idOf } from './entity.js';
import { describeThrown, TrigexError, within } from './error.js';
import type { Library } from './library.js';
import type { Names } from './machine.js';
import { asArray, asEntries, asNameValue, unexpected } from './shapes.js';
import { type StateWriter, STORES } from './stores.js';
import type { Store } from './types.js';

const VERSION = 1;
const STRING_AND_COLON = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/**
 * Reads JSON with each object as a Map. A dict's order is part of its value, and JSON.parse would
 * move keys such as "7" to the front; with a mark before each key, none looks like a number.
 */
export function parseInOrder(json: string): unknown {
  const text = json.replace(/^\uFEFF/, '');
  try {
    JSON.parse(text); // for an error that counts positions in the text as it was given
  } catch (cause) {
    throw new TrigexError('syntax', `the state is not JSON: ${describeThrown(cause)}`, { cause });
  }
  const marked = text.replace(STRING_AND_COLON, (string, colon) =>
    (colon ? `"_${string.slice(1)}` : string));
  return JSON.parse(marked, (_, value) =>
    (value === null || typeof value !== 'object' || Array.isArray(value)
      ? value
      : new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item]))));
}

/** Writes all of a state file but its bare names, which belong to the engine, and gives those. */
export function readStateFile(file: unknown, writer: StateWriter): Names {
  const { version = VERSION, names = {}, ...parts } = Object.fromEntries(asEntries(file));
  if (typeof version !== 'number') throw unexpected('a number as the version', version);
  if (version !== VERSION) {
    throw new TrigexError('unsupported', `version: this release reads only version ${VERSION}`);
  }
  readParts('', parts, writer);
  return within('names', () => new Map(
    asEntries(names).map(([name, value]) => [name, within(name, () => asNameValue(value))])));
}

/** In a file, no one could tell whether the number 40000001 was meant as hex. */
function checkId(id: unknown): unknown {
  if (typeof id === 'number') throw unexpected('an ID as a string of hex digits', id);
  return id;
}

function checkEntities(library: Library, entities: unknown): unknown {
  const ids = new Set<number>();
  asArray(entities).forEach((entity, index) => within(`entity ${index + 1}`, () => {
    for (const [name, value] of asEntries(entity)) {
      within(name, () => {
        if (value === null) throw unexpected('a value', value);
        if (holdsAnId(library, name)) checkId(value);
      });
    }
    const id = idOf(entity);
    if (id !== 0 && ids.has(id)) throw new TrigexError('value', 'an earlier entity has this ID');
    ids.add(id);
  }));
  return entities;
}

function readParts(prefix: string, parts: unknown, writer: StateWriter): void {
  for (const [key, value] of asEntries(parts)) {
    if (value !== undefined) within(key, () => readPart(prefix + key, value, writer));
  }
}

function readPart(path: string, value: unknown, writer: StateWriter): void {
  if (STORES.includes(path as Store)) writer.setAll(path, value);
  else if (path === 'persistent') readParts('persistent.', value, writer);
  else if (path === 'entities') writer.putEntities(checkEntities(writer.library, value));
  else if (path === 'me') writer.setPlayer(checkId(value));
  else if (path === 'party') writer.setPartyOrder(asArray(value).map(checkId));
  else throw new TrigexError('unknown-name', 'a state has no such key');
}
