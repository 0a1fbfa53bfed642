// What the browser keeps for the player: the packs, and their persistent variables.

import { _ } from '../i18n.js';
import { readSetting, writeSetting } from '../settings.js';

// ---- Packs, which are too large for localStorage ----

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

// ---- Persistent variables, in which packs keep a player's role and choices ----

const SETTING = 'overlay-variables';
const PERSISTENT = /** @type {const} */ (
  ['persistent.scalars', 'persistent.lists', 'persistent.dicts', 'persistent.tables']);

/**
 * Each as the JSON of its store, name and value. A dict is a list of pairs, to keep its order.
 * @param {import('trigex').State} state
 */
function listVariables(state) {
  return PERSISTENT.flatMap((store) => state.keys(store).map((name) => {
    const value = state.get(store, name);
    return JSON.stringify([store, name, value instanceof Map ? [...value] : value]);
  }));
}

/**
 * Puts back the variables of last time, and gives a function that saves them. Those that are as a
 * configuration file has set them are left out, so that a newer file can change them.
 * @param {import('trigex').State} state
 */
export function restoreVariables(state) {
  const configured = new Set(listVariables(state));
  let saved = readSetting(SETTING) ?? '[]';
  for (const [store, name, value] of JSON.parse(saved)) {
    state.set(store, name, store === 'persistent.dicts' ? new Map(value) : value);
  }
  return () => {
    const changed = `[${listVariables(state).filter((each) => !configured.has(each))}]`;
    if (changed === saved) return;
    saved = changed;
    if (!writeSetting(SETTING, changed)) {
      throw new Error(_('This browser does not keep the persistent variables.'));
    }
  };
}
