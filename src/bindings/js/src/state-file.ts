// The library reads and writes state files. This carries them across, with their bare names.

import { holdsANumber } from './entity.js';
import { within } from './error.js';
import type { Library } from './library.js';
import type { Machine } from './machine.js';
import type { Names } from './names.js';
import type { Pointer } from './native.js';
import { asEntries, asNameValue } from './shapes.js';
import type { FileContent, Vector } from './types.js';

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
  return library.collect(
    'tx_bare_name', ({ name, type, x, y }): Name => [name, type === 'vector' ? [x, y] : x],
    (visit) => library.check(library.c.tx_state_read(state, content, visit)));
}

/** The files go into the scratch state first, since a failure may leave a part of one behind. */
export function loadStateFiles(machine: Machine, files: unknown[]): void {
  const { library, scratch, state } = machine;
  const prepared = files.map((file) => prepare(library, file));
  const fill = (target: Pointer) => {
    library.checkStatus(library.c.tx_state_clear(target), 'cannot clear the state');
    return prepared.flatMap(([content, names]) => [...read(machine, target, content), ...names]);
  };
  machine.names.replace(new Map(fill(scratch)));
  library.c.tx_state_clear(scratch);
  fill(state);
}

/** The simulator that keeps the state, if it is given, leaves out the defaults that it set. */
export function writeStateFile(
  library: Library, state: Pointer, names: Names = new Map(), simulator: Pointer = 0,
): string {
  const rows = [...names].map(([name, value]) => (typeof value === 'number'
    ? { name, x: value }
    : { name, type: 'vector' as const, x: value[0], y: value[1] }));
  // The pieces are small and many, so they are gathered as bytes and decoded once.
  let [file, length] = [new Uint8Array(4096), 0];
  const gather = (piece: Pointer, size: number) => {
    if (length + size > file.length) {
      const larger = new Uint8Array(2 * (length + size));
      larger.set(file);
      file = larger;
    }
    for (let at = piece; at < piece + size; at++) file[length++] = library.bytes[at];
    return true;
  };
  library.check(simulator
    ? library.c.tx_simulator_write_state(simulator, rows, gather)
    : library.c.tx_state_write(state, rows, gather));
  return new TextDecoder().decode(file.subarray(0, length));
}
