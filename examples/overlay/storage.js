// The player's packs, kept in the browser. They are too large for localStorage.

const STORE = 'packs';

/**
 * Gives a request's result, once its transaction has been written.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(mode, ask) {
  /** @type {IDBDatabase} */
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open('trigex-overlay');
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

/** @returns {Promise<{ name: string, bytes: ArrayBuffer }[]>} */
export function storedPacks() {
  return transact('readonly', (store) => store.getAll());
}

/**
 * @param {string} name
 * @param {ArrayBuffer} bytes
 */
export function storePack(name, bytes) {
  return transact('readwrite', (store) => store.put({ name, bytes }));
}

/** @param {string} name */
export function forgetPack(name) {
  return transact('readwrite', (store) => store.delete(name));
}
