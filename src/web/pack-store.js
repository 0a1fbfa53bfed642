// Packs that the browser keeps between visits. They are too large for localStorage.

const STORE = 'packs';

/** @template {{ name: string }} Stored */
export class PackStore {
  #database;

  /** @param {string} database Each page has its own. */
  constructor(database) {
    this.#database = database;
  }

  /** @returns {Promise<Stored[]>} */
  all() {
    return this.#transact('readonly', (store) => store.getAll());
  }

  /** @param {Stored} pack It replaces one of the same name. */
  put(pack) {
    return this.#transact('readwrite', (store) => store.put(pack));
  }

  /** @param {string} name */
  forget(name) {
    return this.#transact('readwrite', (store) => store.delete(name));
  }

  /**
   * Gives a request's result, once its transaction has been written.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
   * @returns {Promise<T>}
   */
  async #transact(mode, ask) {
    /** @type {IDBDatabase} */
    const database = await new Promise((resolve, reject) => {
      const opening = indexedDB.open(this.#database);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: 'name' });
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    });
    return new Promise((resolve, reject) => {
      const transaction = database.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      database.close();
    });
  }
}
