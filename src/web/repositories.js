// The files in which Triggernometry caches the packs that a player subscribes to. A configuration
// file only names them, and a page cannot look beside a file, so the user brings them.

import { element } from './dom.js';

/**
 * Whether a file is named as Triggernometry names a repository's.
 * @param {string} name
 */
export function isCacheName(name) {
  return /^[0-9a-f]{32}\.xml$/.test(name);
}

/**
 * Asks for a folder, and passes on the repositories' files that are anywhere in it.
 * @param {(files: File[]) => void} receive
 */
export function chooseRepositories(receive) {
  const picker = element('input', { type: 'file', webkitdirectory: true });
  picker.onchange = () => receive([...picker.files ?? []].filter(({ name }) => isCacheName(name)));
  picker.click();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function repositoriesIn(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return isCacheName(entry.name) ? [await new Promise((...then) => file.file(...then))] : [];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is listed in batches, of which the last is empty. */
    const batch = await new Promise((...then) => reader.readEntries(...then));
    if (batch.length === 0) return found;
    for (const each of batch) found.push(...await repositoriesIn(each));
  }
}

/**
 * The files of a drop, with the repositories' files of each folder in its place. Call it from the
 * event's handler, after which a browser hides what was dropped.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? repositoriesIn(entry) : item.getAsFile() ?? [];
  });
  return (await Promise.all(found)).flat();
}
