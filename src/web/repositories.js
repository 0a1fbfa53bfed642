// How packs reach a page. Triggernometry caches those that a player subscribes to in files which a
// configuration file only names. A page cannot look beside a file, so the user brings their folder.

import { byId, element } from './dom.js';

/**
 * Whether a file is named as Triggernometry names a repository's.
 * @param {string} name
 */
export function isCacheName(name) {
  return /^[0-9a-f]{32}\.xml$/.test(name);
}

/**
 * Passes on the files that are chosen in the page's `file-picker`.
 * @param {HTMLElement} opener
 * @param {(files: File[]) => void} receive
 */
export function listenToPicker(opener, receive) {
  const picker = byId('file-picker', HTMLInputElement);
  opener.onclick = () => picker.click();
  picker.onchange = () => {
    receive([...picker.files ?? []]);
    picker.value = ''; // so that the same file can be chosen again after an edit
  };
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
 * @param {any} folder A FileSystemDirectoryHandle.
 * @returns {Promise<File[]>}
 */
async function repositoriesIn(folder) {
  const found = [];
  for await (const entry of folder.values()) {
    if (entry.kind === 'directory') found.push(...await repositoriesIn(entry));
    else if (isCacheName(entry.name)) found.push(await entry.getFile());
  }
  return found;
}

/**
 * The files of a drop, with the repositories' files of each folder in its place. A browser that has
 * no handles gives a folder as a file that cannot be read. Call this from the event's handler,
 * after which a browser hides what was dropped.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map(async (item) => {
    const file = item.getAsFile() ?? [];
    // The older webkitGetAsEntry() cannot list a folder for a page that was opened from disk.
    const handle = await /** @type {any} */ (item).getAsFileSystemHandle?.().catch(() => null);
    return handle?.kind === 'directory' ? repositoriesIn(handle).catch(() => file) : file;
  });
  return (await Promise.all(found)).flat();
}
