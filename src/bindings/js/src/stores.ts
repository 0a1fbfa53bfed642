// A store's values, from JavaScript into a tx_state and back.

import { TrigexError } from './error.js';
import type { Library } from './library.js';
import { LAYOUTS, type Pointer, TxStore, TxStoreKind } from './native.js';
import { asArray, asEntries, asText, enumNames, enumValue } from './shapes.js';
import type { Store, Stored } from './types.js';

/** C's persistentLists is 'persistent.lists' here. */
export function storeName(store: TxStore): Store {
  return TxStore[store].replace(/[A-Z]/, (initial) => `.${initial.toLowerCase()}`) as Store;
}

const STORES = Object.fromEntries(
  enumNames(TxStore).map((name) => [storeName(TxStore[name]), TxStore[name]]));

export function storeOf(name: Store): TxStore {
  return enumValue(STORES, name, 'store');
}

/** Short rows are padded, so a small file could otherwise ask for a vast table. */
const MAX_TABLE_CELLS = 4 * 1024 * 1024;

function kindOf(library: Library, store: TxStore): TxStoreKind {
  return library.word(library.c.tx_describe_store(store) + LAYOUTS.tx_store_info.offsets.kind);
}

function asTexts(values: unknown): string[] {
  return asArray(values).map(asText);
}

function asTable(value: unknown): string[][] {
  const rows = asArray(value).map(asTexts);
  const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  if (width * rows.length <= MAX_TABLE_CELLS) return rows;
  throw new TrigexError('limit', `past the limit of ${MAX_TABLE_CELLS} cells in a table`);
}

/** Undefined if the name is not set. */
export function readStored(
  library: Library, state: Pointer, store: TxStore, name: string, isMarked: boolean,
): Stored<Store> | undefined {
  const { c, output } = library;
  if (!c.tx_size(state, store, name, output, output + 4)) return undefined;
  const [columns, rows] = [library.word(output), library.word(output + 4)];
  const cell = (column: number, row: number) => {
    c.tx_get(state, store, name, column, row, output);
    const { key, text, markedKey, markedText } = library.read('tx_item', output);
    return isMarked ? [markedKey, markedText] as const : [key, text] as const;
  };
  const each = <T>(count: number, read: (place: number) => T) => library.list(1, count, 1, read);
  switch (kindOf(library, store)) {
    case TxStoreKind.list: return each(rows, (row) => cell(1, row)[1]);
    case TxStoreKind.dict: return new Map(each(rows, (row) => cell(1, row)));
    case TxStoreKind.table: return each(rows, (y) => each(columns, (x) => cell(x, y)[1]));
    default: return cell(1, 1)[1];
  }
}

/** All of the value is checked before the old one is emptied. */
export function writeStored(
  library: Library, state: Pointer, store: TxStore, name: string, value: unknown,
): void {
  const { c } = library;
  const refill = <T>(items: T[], write: (item: T, index: number) => void) => {
    library.check(c.tx_set_empty(state, store, name));
    items.forEach(write);
  };
  switch (kindOf(library, store)) {
    case TxStoreKind.list: return refill(asTexts(value), (item) =>
      library.check(c.tx_list_push(state, store, name, item)));
    case TxStoreKind.dict: return refill(asEntries(value).map(asTexts), ([key, item]) =>
      library.check(c.tx_dict_set(state, store, name, key, item)));
    case TxStoreKind.table: return refill(asTable(value), (cells, y) => cells.forEach((cell, x) =>
      library.check(c.tx_table_set(state, store, name, x + 1, y + 1, cell))));
    default: return library.check(c.tx_set(state, store, name, asText(value)));
  }
}
