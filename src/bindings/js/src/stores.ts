import { putEntity } from './entity.js';
import { TrigexError, within } from './error.js';
import type { Library } from './library.js';
import { LAYOUTS, type Pointer, TxStore, TxStoreKind } from './native.js';
import { asArray, asEntityId, asEntries, asText, enumNames, enumValue } from './shapes.js';
import type { Store, Stored } from './types.js';

/** C's persistentLists is 'persistent.lists' here. */
export function storeName(store: TxStore): Store {
  return TxStore[store].replace(/[A-Z]/, (initial) => `.${initial.toLowerCase()}`) as Store;
}

export const STORES = Object.fromEntries(
  enumNames(TxStore).map((name) => [storeName(TxStore[name]), TxStore[name]]));

/** Short rows are padded, so a small file could otherwise ask for a vast table. */
const MAX_TABLE_CELLS = 4 * 1024 * 1024;

function kindOf(library: Library, store: TxStore): TxStoreKind {
  const info = library.c.tx_describe_store(store);
  return library.word(info + LAYOUTS.tx_store_info.fields.kind.offset);
}

function asTexts(values: unknown): string[] {
  return asArray(values).map(asText);
}

/** Undefined if the name is not set. */
export function readStored(
  library: Library, state: Pointer, named: Store, name: string, isMarked: boolean,
): Stored<Store> | undefined {
  const { c, output } = library;
  const store = enumValue(STORES, named, 'store');
  const kind = kindOf(library, store);
  return library.withName(name, (namePointer) => {
    if (!c.tx_size(state, store, namePointer, output, output + 4)) return undefined;
    const [columns, rows] = library.words(output, 2);
    const cell = (column: number, row: number) => {
      c.tx_get(state, store, namePointer, column, row, output);
      const { key, text, markedKey, markedText } = library.read('tx_item', output);
      return isMarked ? [markedKey, markedText] as const : [key, text] as const;
    };
    const each = <T>(length: number, read: (place: number) => T) =>
      Array.from({ length }, (_, index) => read(index + 1));
    if (kind === TxStoreKind.list) return each(rows, (row) => cell(1, row)[1]);
    if (kind === TxStoreKind.dict) return new Map(each(rows, (row) => cell(1, row)));
    if (kind !== TxStoreKind.table) return cell(1, 1)[1];
    return each(rows, (row) => each(columns, (column) => cell(column, row)[1]));
  });
}

/** Writes a host's data into one tx_state. */
export class StateWriter {
  readonly library: Library;
  readonly #state: Pointer;

  constructor(library: Library, state: Pointer) {
    this.library = library;
    this.#state = state;
  }

  set(named: string, name: string, value: unknown): void {
    const store = enumValue(STORES, named, 'store');
    const kind = kindOf(this.library, store);
    this.library.withName(name, (namePointer) => {
      if (kind === TxStoreKind.list) this.#setList(store, namePointer, value);
      else if (kind === TxStoreKind.dict) this.#setDict(store, namePointer, value);
      else if (kind === TxStoreKind.table) this.#setTable(store, namePointer, value);
      else this.#setText(store, namePointer, value);
    });
  }

  setAll(store: string, values: unknown): void {
    for (const [name, value] of asEntries(values)) {
      if (value !== undefined) within(name, () => this.set(store, name, value));
    }
  }

  /** Without a name, empties the store. */
  unset(named: string, name?: string): void {
    const { c } = this.library;
    const store = enumValue(STORES, named, 'store');
    const status = name === undefined
      ? c.tx_unset_all(this.#state, store)
      : this.library.withName(name, (pointer) => c.tx_unset(this.#state, store, pointer));
    this.library.checkStatus(status, `cannot remove from ${named}`);
  }

  putEntities(entities: unknown): void {
    asArray(entities).forEach((entity, index) =>
      within(`entity ${index + 1}`, () => putEntity(this.library, this.#state, entity)));
  }

  setPlayer(id: unknown): void {
    const status = this.library.c.tx_set_player(this.#state, asEntityId(id));
    this.library.checkStatus(status, 'cannot set the player');
  }

  setPartyOrder(members: unknown): void {
    const { library } = this;
    const ids = asArray(members).map(asEntityId);
    library.withWords(ids, (block) => {
      const status = library.c.tx_set_party_order(this.#state, block, ids.length);
      library.checkStatus(status, 'a party has at most 8 members');
    });
  }

  #write(text: string, write: (text: Pointer, size: number) => number): void {
    this.library.check(this.library.withText(text, write));
  }

  #setEmpty(store: number, name: Pointer): void {
    const { library } = this;
    library.check(library.c.tx_set_empty(this.#state, store, name, library.error));
  }

  #setText(store: number, name: Pointer, value: unknown): void {
    const { c, error } = this.library;
    this.#write(asText(value), (text, size) =>
      c.tx_set(this.#state, store, name, text, size, error));
  }

  #setList(store: number, name: Pointer, value: unknown): void {
    const { c, error } = this.library;
    const items = asTexts(value);
    this.#setEmpty(store, name);
    for (const item of items) {
      this.#write(item, (text, size) =>
        c.tx_list_push(this.#state, store, name, text, size, error));
    }
  }

  #setDict(store: number, name: Pointer, value: unknown): void {
    const { library } = this;
    const pairs = asEntries(value).map(asTexts);
    this.#setEmpty(store, name);
    for (const [key, item] of pairs) {
      library.withName(key, (keyPointer) => this.#write(item, (text, size) =>
        library.c.tx_dict_set(this.#state, store, name, keyPointer, text, size, library.error)));
    }
  }

  #setTable(store: number, name: Pointer, value: unknown): void {
    const { c, error } = this.library;
    const rows = asArray(value).map(asTexts);
    const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), 0);
    if (width * rows.length > MAX_TABLE_CELLS) {
      throw new TrigexError('limit', `past the limit of ${MAX_TABLE_CELLS} cells in a table`);
    }
    this.#setEmpty(store, name);
    rows.forEach((cells, row) => cells.forEach((cell, column) => this.#write(cell, (text, size) =>
      c.tx_table_set(this.#state, store, name, column + 1, row + 1, text, size, error))));
  }
}
