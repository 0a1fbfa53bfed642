// The fight view's files: how they reach the page, how each kind is opened, and their list.

import exampleLog from '../../../../examples/fight.log';
import examplePack from '../../../../examples/pack.xml';
import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { chooseRepositories, droppedFiles, listenToPicker } from '../../repositories.js';
import { Cancelled } from '../background.js';
import { chooseView, showNotice } from '../widgets.js';
import { Packs } from './packs.js';
import { unlessCancelled, work, worker } from './work.js';

/**
 * @typedef {object} Listener
 * @property {(name: string, text: string) => void} onTest
 * @property {(scan: import('./choices.js').Scan | undefined) => void} onLog
 * @property {(hasChanged: boolean, wasCancelled: boolean) => void} onOpened After each batch.
 * @property {() => void} onChange A pack was edited, or a file was removed.
 */

/** As the library's limit, so that a larger file is refused before it is read into memory. */
const MAX_PACK_BYTES = 256 * 1024 * 1024;
/** A choice that was made in one of these while files are read would cancel the reading. */
const WAIT_FOR_FILES = ['choices', 'files', 'seating', 'captures', 'edits', 'test-panel',
  'list-panel', 'details', 'replay-panel'];

/**
 * Whether a file is XML. Dropping the NULs lets this see through UTF-16.
 * @param {File} file
 */
async function looksLikePack(file) {
  const start = await file.slice(0, 1024).text().catch((cause) => {
    throw new Error(_('It cannot be read. If it is a folder, open the files in it.'), { cause });
  });
  return /^[\s\0\uFFFD]*</.test(start);
}

/**
 * A browser refuses to read a file that has changed since it was chosen, and ACT writes to its log
 * all the time. A copy stays readable. If there is no room for one, the file itself has to do.
 * @param {File} file
 */
function copyOf(file) {
  return new Response(file.stream()).blob()
    .then((content) => new File([content], file.name), () => file);
}

/**
 * The text of a file that was saved as UTF-8, or as UTF-16 with its mark.
 * @param {File} file
 */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xFF: 'utf-16le', 0xFE: 'utf-16be' }[bytes[0]];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(_('Save it as UTF-8 first.'), { cause });
  }
}

/** @param {(files: File[]) => void} receive */
function listenForFiles(receive) {
  listenToPicker(byId('open-files'), receive);
  byId('choose-repositories').onclick = () => chooseRepositories(receive);
  byId('load-example').onclick = () =>
    receive([new File([examplePack], 'example.xml'), new File([exampleLog], 'example.log')]);

  // The editor would take a dropped file for text to insert, so these come before it.
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') droppedFiles(event.dataTransfer).then(receive);
    }, { capture: true });
  }

  let pasteCount = 0;
  addEventListener('paste', (event) => {
    const { clipboardData, target } = event;
    const isTyping = target instanceof Element && target.matches('[type=search], [type=text], textarea');
    if (byId('fight-view').hidden || isTyping || !clipboardData) return;
    const text = clipboardData.getData('text/plain');
    if (clipboardData.files.length > 0) receive([...clipboardData.files]);
    // The mark says that this is UTF-8, whatever encoding the XML was saved in.
    else if (text !== '') receive([new File(['\uFEFF', text], _('Pasted text %s', ++pasteCount))]);
  });
}

export class Files {
  packs = new Packs((needsRerun) => {
    this.#list();
    if (needsRerun) this.#listener.onChange();
  });
  /** @type {{ id: number, file: File } | undefined} */
  log;
  #lastLogId = 0;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    let opening = this.packs.restore(); // files are opened one batch after another
    listenForFiles((files) => {
      chooseView('fight');
      const copies = files.map((file) => ({ name: file.name, copy: copyOf(file) }));
      opening = opening.then(() => this.#openAll(copies));
    });
  }

  /**
   * A file that cannot be read changes nothing.
   * @param {{ name: string, copy: Promise<File> }[]} files
   */
  async #openAll(files) {
    const messages = [];
    let hasChanged = false;
    let wasCancelled = false;
    showNotice(...(files.length > 0 ? [] : [_("That folder holds no repository's file.")]));
    if (files.length === 0) return;
    for (const id of WAIT_FOR_FILES) byId(id).inert = true;
    for (const { name, copy } of files) {
      try {
        const warnings = await work(_('Reading %s…', name), () => this.#open(copy));
        messages.push(...warnings.map((warning) => `${name}: ${warning}`));
        hasChanged = true;
      } catch (error) {
        wasCancelled = error instanceof Cancelled;
        if (wasCancelled) break;
        messages.push(_('%s was not opened. %s', name, /** @type {Error} */ (error).message));
      }
    }
    showNotice(...messages);
    for (const id of WAIT_FOR_FILES) byId(id).inert = false;
    this.#list();
    this.#listener.onOpened(hasChanged, wasCancelled);
  }

  /** @param {Promise<File>} copy Gives the warnings. */
  async #open(copy) {
    const file = await unlessCancelled(copy);
    if (/\.trigex$/i.test(file.name)) {
      this.#listener.onTest(file.name, await textOf(file));
    } else if (await unlessCancelled(looksLikePack(file))) {
      if (file.size > MAX_PACK_BYTES) throw new Error(_('A pack may have at most 256 MB.'));
      await this.packs.add(file, await worker.call('tryPack', file));
    } else {
      const scan = await worker.call('scan', file);
      this.log = { id: ++this.#lastLogId, file };
      this.#listener.onLog(scan);
      return scan.warnings;
    }
    return [];
  }

  #closeLog() {
    this.log = undefined;
    this.#list();
    this.#listener.onLog(undefined);
    this.#listener.onChange();
    byId('open-files').focus();
  }

  #list() {
    const { packs, packs: { missing } } = this;
    const items = packs.fileItems();
    byId('pack-wanted').hidden = items.length > 0;
    if (this.log) {
      const { name } = this.log.file;
      items.push(element('li', {}, name,
        button('×', () => this.#closeLog(), { ariaLabel: _('Remove %s', name) })));
    }
    byId('load-example').hidden = items.length > 0;
    byId('files').replaceChildren(...items);
    byId('edits').replaceChildren(...packs.editItems());
    byId('repositories-wanted').hidden = missing.length === 0;
    byId('missing').replaceChildren(...missing.map(({ name, file }) =>
      element('li', {}, name, ' ', element('small', {}, file))));
  }
}
