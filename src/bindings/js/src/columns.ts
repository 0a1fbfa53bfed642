import { TrigexError } from './error.js';
import type { Machine } from './machine.js';
import type { Pointer } from './native.js';
import { asEntries, unexpected } from './shapes.js';

/** A typed array of any kind but BigInt, or an array of numbers. */
export type Column = ArrayLike<number>;

/** A column for each bare name that varies; a vector takes one for x and one for y. */
export type Columns = Readonly<Record<string, Column | { x: Column; y: Column }>>;

export interface ColumnResults {
  /** The result of each row, or its x. NaN where the row failed. */
  x: Float64Array;
  /** Present if the formula gives a vector. */
  y: Float64Array | undefined;
  /** How many rows failed. */
  failed: number;
}

function asColumn(name: string, column: unknown): Column {
  if (Array.isArray(column) || (ArrayBuffer.isView(column) && 'length' in column)) {
    return column as Column;
  }
  throw unexpected(`an array for '${name}'`, column);
}

function columnsBySlot(machine: Machine, columns: Columns): [slot: number, column: Column][] {
  return asEntries(columns).flatMap(([name, column]): [number, Column][] => {
    const input = machine.names.find(name);
    if (!input.isVector) return [[input.slot, asColumn(name, column)]];
    const { x, y } = (column ?? {}) as Record<string, unknown>;
    return [[input.slot, asColumn(`${name}.x`, x)], [input.slot + 1, asColumn(`${name}.y`, y)]];
  });
}

/** @internal */
export function runColumns(
  machine: Machine, program: Pointer, source: string, columns: Columns,
): ColumnResults {
  const { library } = machine;
  const inputs = columnsBySlot(machine, columns);
  const rows = inputs[0]?.[1].length;
  if (rows === undefined || inputs.some(([, column]) => column.length !== rows)) {
    throw new TrigexError('usage', 'give one or more columns, all of one length');
  }
  const columnSize = 8 * rows;

  // One block holds the results' x and y, and then the inputs.
  const xs = library.allocate((2 + inputs.length) * columnSize);
  const ys = xs + columnSize;
  try {
    const places: Pointer[] = [];
    inputs.forEach(([slot, column], index) =>
      library.doubles(places[slot] = xs + (2 + index) * columnSize, rows).set(column));
    // No result is infinite, so this stays unless the formula gives a vector.
    library.doubles(ys, rows).fill(Infinity, 0, 1);
    machine.call(source, () =>
      library.c.tx_run_columns(machine.vm, program, places, rows, xs, ys, library.output));
    const isVector = rows > 0 && library.doubles(ys, rows)[0] !== Infinity;
    return {
      x: library.doubles(xs, rows).slice(),
      y: isVector ? library.doubles(ys, rows).slice() : undefined,
      failed: library.word(library.output),
    };
  } finally {
    library.release(xs);
  }
}
