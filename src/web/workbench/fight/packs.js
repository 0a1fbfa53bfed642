// The open packs, and the user's edits to them. The browser keeps each pack that has edits, so that
// they survive a reload.

import { Background } from '../background.js';
import { button, byId, element, saveFile, showNotice } from '../../dom.js';
import { _ } from '../../i18n.js';
import { PackStore } from '../../pack-store.js';

/** @typedef {import('./session.js').Node} Node */
/** @typedef {import('./session.js').PackFile} PackFile */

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
  all = [];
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

  get haveEdits() {
    return this.all.some(({ edits }) => edits.length > 0);
  }

  /** Opens the packs that were left with edits. */
  async restore() {
    for (const { file, edits } of await this.#store.all().catch(() => [])) {
      this.all.push({ id: ++this.#lastId, file, edits });
    }
  }

  /**
   * A pack replaces one of the same name, unless that would lose edits.
   * @param {File} file
   */
  async add(file) {
    const old = this.all.findIndex((pack) => pack.file.name === file.name);
    if (!this.all[old]?.edits.length) {
      this.all[old < 0 ? this.all.length : old] = { id: ++this.#lastId, file, edits: [] };
    } else if (!await haveSameText(file, this.all[old].file)) {
      throw new Error(_('You have edited the pack of that name. Remove that one first.'));
    }
  }

  /**
   * Of two edits to one attribute, the later holds.
   * @param {Node} node
   * @param {import('trigex').Attribute} attribute
   * @param {string} text
   */
  edit(node, { name: attribute, value: opened }, text) {
    const [id, part] = node.key.split(':').map(Number);
    const pack = this.all.find((it) => it.id === id);
    if (!pack) throw new Error(_('The pack that this came from is no longer open.'));
    // A browser's editors have only one kind of line break.
    const value = opened.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
    const last = pack.edits.filter((it) => it.part === part && it.attribute === attribute).at(-1);
    if (value === (last?.value ?? opened)) return;
    this.#setEdits(pack, [...pack.edits, { part, attribute, value, trigger: triggerName(node) }]);
  }

  /** The items for the list of files. */
  fileItems() {
    return this.all.map((pack) => {
      const { file: { name }, edits } = pack;
      const remove = () => {
        if (edits.length > 0 && !confirm(_('Remove %s, and lose your edits to it?', name))) return;
        this.all.splice(this.all.indexOf(pack), 1);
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
    const { file, file: { name } } = Object.assign(pack, { edits });
    this.#unkept++;
    (edits.length > 0 ? this.#store.put({ name, file, edits }) : this.#store.forget(name)).then(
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
