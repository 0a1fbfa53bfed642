// The library reads and writes state files. This carries them across, with their bare names.

import { holdsANumber } from './entity.js';
import { within } from './error.js';
import type { Pointer } from './exports.js';
import type { Library } from './library.js';
import type { Machine, Names } from './machine.js';
import { asEntries, asNameValue } from './shapes.js';
import type { FileContent, Vector } from './types.js';

const BARE_NAME = { name: 0, type: 4, x: 8, size: 24 };

type Name = [name: string, value: number | Vector];

/** JSON.stringify, but a Map is an object that keeps its order. */
function toJson(value: unknown): string {
  if (Array.isArray(value)) return `[${Array.from(value, toJson).join()}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  const members = asEntries(value).filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(String(key))}:${toJson(item)}`);
  return `{${members.join()}}`;
}

/** An Entity may give a number as its text, as a capture would; a file may not. */
function withNumbers(library: Library, entity: unknown): unknown {
  return new Map(asEntries(entity).map(([name, value]) => {
    const isNumeral = typeof value === 'string' && value.trim() !== '' && !isNaN(Number(value));
    return [name, isNumeral && holdsANumber(library, name) ? Number(value) : value];
  }));
}

/** The names of an object stay apart from its JSON, since one may be NaN. */
function prepare(library: Library, file: unknown): [content: FileContent, names: Name[]] {
  if (typeof file === 'string' || file instanceof ArrayBuffer || ArrayBuffer.isView(file)) {
    return [file, []];
  }
  const { names = {}, ...parts } = Object.fromEntries(asEntries(file));
  if (Array.isArray(parts.entities)) {
    parts.entities = parts.entities.map((entity) => withNumbers(library, entity));
  }
  return [toJson(parts), within('names', () => asEntries(names).map(([name, value]): Name =>
    [name, within(name, () => asNameValue(value))]))];
}

function read(machine: Machine, state: Pointer, content: FileContent): Name[] {
  const { library } = machine;
  const readName = (item: Pointer): Name => {
    const [name, isVector] = library.words(item, 2);
    const [x, y] = library.doubles(item + BARE_NAME.x, 2);
    return [library.text(name), isVector ? [x, y] : x];
  };
  return library.withBytes(content, (bytes, size) => machine.collect('', readName, () =>
    library.c.tx_state_read(state, bytes, size, library.callback.visitItem, 0, library.error)));
}

/** The files go into the scratch state first, since a failure may leave a part of one behind. */
export function loadStateFiles(machine: Machine, files: unknown[]): void {
  const { library, scratch, state } = machine;
  const prepared = files.map((file) => prepare(library, file));
  const fill = (target: Pointer) => {
    library.checkStatus(library.c.tx_state_clear(target), 'cannot clear the state');
    return prepared.flatMap(([content, names]) => [...read(machine, target, content), ...names]);
  };
  machine.replaceNames(new Map(fill(scratch)));
  library.c.tx_state_clear(scratch);
  fill(state);
}

export function writeStateFile(machine: Machine, state: Pointer, names: Names = new Map()): string {
  const { library, callbacks } = machine;
  const spellings = [...names.keys()].map((name) => `${name}\0`).join('');
  // The pieces are small and many, so they are gathered as bytes and decoded once.
  let file = new Uint8Array(4096);
  let length = 0;
  const gather = (piece: Pointer, size: number) => {
    if (length + size > file.length) {
      const larger = new Uint8Array(2 * (length + size));
      larger.set(file);
      file = larger;
    }
    file.set(library.bytes.subarray(piece, piece + size), length);
    length += size;
  };
  library.withText(spellings, (first) => library.withBlock(names.size * BARE_NAME.size, (array) => {
    let spelling = first;
    [...names.values()].forEach((value, index) => {
      const item = array + index * BARE_NAME.size;
      library.setWord(item + BARE_NAME.name, spelling);
      library.setWord(item + BARE_NAME.type, Number(typeof value !== 'number'));
      library.doubles(item + BARE_NAME.x, 2).set([value].flat());
      spelling = library.bytes.indexOf(0, spelling) + 1;
    });
    library.check(callbacks.visiting(gather, () => library.c.tx_state_write(
      state, array, names.size, library.callback.writeBytes, 0, library.error)));
  }));
  return new TextDecoder().decode(file.subarray(0, length));
}
