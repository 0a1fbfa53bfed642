// The open packs, and the user's edits to them. The browser keeps each pack that has edits, so that
// they survive a reload.

import { Background } from '../background.js';
import { button, byId, element, saveFile, showNotice } from '../../dom.js';
import { _ } from '../../i18n.js';
import { PackStore } from '../../pack-store.js';
import { isCacheName } from '../../repositories.js';

/** @typedef {import('./session.js').Node} Node */
/** @typedef {import('./bench.js').PackFile} PackFile */

const MAX_SHOWN_LENGTH = 120;

/**
 * @param {Node} node
 * @returns {string} The name of the trigger that it is in.
 */
function triggerName({ kind, name, parent }) {
  return kind === 'trigger' || !parent ? name : triggerName(parent);
}

/** @param {File[]} files */
async function haveSameText(...files) {
  const [a, b] = await Promise.all(files.map((file) => file.text()));
  return a === b;
}

export class Packs {
  /** @type {PackFile[]} */
  #opened = [];
  #lastId = 0;
  /** @type {PackStore<Omit<PackFile, 'id'> & { name: string }>} */
  #store = new PackStore('trigex-workbench');
  /** How many changes the browser has not stored. */
  #unkept = 0;
  #onChange;

  /** @param {() => void} onChange Told of each edit, undo and removal. */
  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener('beforeunload', (event) =>
      this.#unkept > 0 && this.haveEdits && event.preventDefault());
  }

  /**
   * The packs to play, each followed by those that it subscribes to. Beside a configuration file,
   * any other file of Triggernometry's cache is of a repository that the player has switched off.
   */
  get all() {
    const hasConfiguration = this.#repositories.length > 0;
    return this.#opened
      .filter(({ file, edits }) => !hasConfiguration || !isCacheName(file.name)
        || (edits.length > 0 && !this.#repositoryOf(file)))
      .flatMap((pack) =>
        [pack, ...pack.repositories?.flatMap(({ file }) => this.#named(file) ?? []) ?? []]);
  }

  /** The repositories whose files have not been opened. */
  get missing() {
    return this.#repositories.filter(({ file }) => !this.#named(file));
  }

  get #repositories() {
    return this.#opened.flatMap(({ repositories = [] }) => repositories);
  }

  /** @param {File} file */
  #repositoryOf({ name }) {
    return this.#repositories.find(({ file }) => file === name);
  }

  /** @param {string} name */
  #named(name) {
    return this.#opened.find(({ file }) => file.name === name);
  }

  get haveEdits() {
    return this.#opened.some(({ edits }) => edits.length > 0);
  }

  /** Opens the packs that were left with edits. */
  async restore() {
    for (const { file, edits, repositories } of await this.#store.all().catch(() => [])) {
      this.#opened.push({ id: ++this.#lastId, file, edits, repositories });
    }
  }

  /**
   * A pack replaces one of the same name, unless that would lose edits.
   * @param {File} file
   * @param {PackFile['repositories']} repositories
   */
  async add(file, repositories) {
    const old = this.#named(file.name);
    const pack = { id: ++this.#lastId, file, edits: [], repositories };
    if (!old) {
      this.#opened.push(pack);
    } else if (old.edits.length === 0) {
      this.#opened[this.#opened.indexOf(old)] = pack;
    } else if (!await haveSameText(file, old.file)) {
      throw new Error(_('You have edited the pack of that name. Remove that one first.'));
    }
  }

  /**
   * The packs as they would be with one more edit. Of two edits to one attribute, the later holds.
   * @param {Node} node
   * @param {import('trigex').Attribute} attribute
   * @param {string} text
   */
  withEdit(node, { name: attribute, value: opened }, text) {
    const [id, part] = node.key.split(':').map(Number);
    const pack = this.all.find((it) => it.id === id);
    if (!pack) throw new Error(_('The pack that this came from is no longer open.'));
    // A browser's editors have only one kind of line break.
    const value = opened.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
    const last = pack.edits.filter((it) => it.part === part && it.attribute === attribute).at(-1);
    if (value === (last?.value ?? opened)) return this.all;
    const edits = [...pack.edits, { part, attribute, value, trigger: triggerName(node) }];
    return this.all.map((it) => (it === pack ? { ...pack, edits } : it));
  }

  /** @param {Parameters<Packs['withEdit']>} edit */
  edit(...edit) {
    const edited = this.withEdit(...edit);
    this.all.forEach((pack, i) => pack !== edited[i] && this.#setEdits(pack, edited[i].edits));
  }

  /** The items for the list of files. */
  fileItems() {
    return this.all.map((pack) => {
      const { file, edits } = pack;
      const { name } = this.#repositoryOf(file) ?? file;
      const remove = () => {
        if (edits.length > 0 && !confirm(_('Remove %s, and lose your edits to it?', name))) return;
        this.#opened.splice(this.#opened.indexOf(pack), 1);
        if (edits.length > 0) this.#setEdits(pack, []);
        else this.#onChange();
        byId('open-files').focus();
      };
      return element('li', {}, name,
        edits.length > 0 ? button(_('Save with my edits'), () => this.#save(pack)) : '',
        button('×', remove, { ariaLabel: _('Remove %s', name) }));
    });
  }

  /** The items for the list of edits. */
  editItems() {
    return this.all.flatMap((pack) => pack.edits.map((edit) => element('li', {},
      button(_('Undo'), () => {
        this.#setEdits(pack, pack.edits.filter((other) => other !== edit));
        byId('show-timeline').focus();
      }),
      element('span', { className: 'note' }, `${edit.trigger} · ${edit.attribute}`),
      element('code', {}, edit.value.slice(0, MAX_SHOWN_LENGTH)))));
  }

  /**
   * @param {PackFile} pack
   * @param {PackFile['edits']} edits
   */
  #setEdits(pack, edits) {
    const { file, file: { name }, repositories } = Object.assign(pack, { edits });
    const stored = { name, file, edits, repositories };
    this.#unkept++;
    (edits.length > 0 ? this.#store.put(stored) : this.#store.forget(name)).then(
      () => this.#unkept--,
      () => showNotice(_('This browser does not keep your edits. Save them before you leave.')));
    this.#onChange();
  }

  /**
   * It has a Worker of its own, so that it neither waits for a run nor is cancelled with one.
   * @param {PackFile} pack
   */
  async #save(pack) {
    /** @type {Background<import('./session.js').Session>} */
    const worker = new Background('session');
    const content = await worker.call('editedFile', pack).finally(() => worker.cancel());
    saveFile(content, `${pack.file.name.replace(/\.xml$/i, '')}.edited.xml`);
  }
}
