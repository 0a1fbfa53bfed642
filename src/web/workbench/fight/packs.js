// The open packs, and the user's edits to them. The browser keeps each pack that has edits, so that
// they survive a reload.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { PackStore } from '../../pack-store.js';
import { isCacheName } from '../../repositories.js';
import { Background } from '../background.js';
import { joinFacts, shorten } from '../text.js';
import { saveFile, showNotice } from '../widgets.js';
import { lineageOf } from './nodes.js';

/** @import { Attribute } from 'trigex' */
/** @import { Edit, PackFile } from './bench.js' */
/** @import { Node } from './nodes.js' */

const MAX_SHOWN_LENGTH = 120;

/**
 * @param {Edit[]} edits
 * @param {Pick<Edit, 'part' | 'attribute'>} place
 */
function editsAt(edits, { part, attribute }) {
  return edits.filter((it) => it.part === part && it.attribute === attribute);
}

/**
 * The edits with one more, which takes the place of a draft. Of two edits to one attribute, the
 * later holds.
 * @param {Edit[]} edits
 * @param {Edit} edit
 * @param {string} [shown] The value in the pack as the page last read it.
 */
function adding(edits, edit, shown) {
  const others = edits.filter((it) => !(it.isDraft && editsAt(edits, edit).includes(it)));
  const present = editsAt(others, edit).at(-1)?.value ?? shown;
  return edit.value === present ? others : [...others, edit];
}

/** @param {PackFile} pack */
function withoutDrafts(pack) {
  return { ...pack, edits: pack.edits.filter(({ isDraft }) => !isDraft) };
}

export class Packs {
  /** @type {PackFile[]} Only these have drafts among their edits. */
  #opened = [];
  #lastId = 0;
  /** @type {PackStore<Omit<PackFile, 'id'> & { name: string }>} */
  #store = new PackStore('trigex-workbench');
  /** How many changes the browser has not stored. */
  #unkept = 0;
  #onChange;

  /** @param {(needsRerun: boolean) => void} onChange Told of each draft, edit, undo and removal. */
  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener('beforeunload', (event) => this.#unkept > 0
      && this.#opened.some(({ edits }) => edits.length > 0) && event.preventDefault());
  }

  /**
   * Each pack is followed by those that it subscribes to. Beside a configuration file, any other
   * file of Triggernometry's cache is of a repository that the player has switched off.
   */
  get #inOrder() {
    const hasConfiguration = this.#repositories.length > 0;
    return this.#opened
      .filter(({ file, edits }) => !hasConfiguration || !isCacheName(file.name)
        || (edits.length > 0 && !this.#repositoryOf(file)))
      .flatMap((pack) =>
        [pack, ...pack.repositories?.flatMap(({ file }) => this.#named(file) ?? []) ?? []]);
  }

  /** The packs to play. */
  get all() {
    return this.#inOrder.map(withoutDrafts);
  }

  get unedited() {
    return this.#inOrder.map((pack) => ({ ...pack, edits: [] }));
  }

  get haveEdits() {
    return this.all.some(({ edits }) => edits.length > 0);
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

  /** Opens the packs that were left with edits. */
  async restore() {
    for (const { file, edits, repositories } of await this.#store.all().catch(() => [])) {
      this.#opened.push({ id: ++this.#lastId, file, edits, repositories });
    }
    if (this.#opened.length > 0) this.#onChange(true);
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
    } else if (await file.text() !== await old.file.text()) {
      throw new Error(_('You have edited the pack of that name. Remove that one first.'));
    }
  }

  /**
   * A node's pack, and the edit that would put a text into an attribute.
   * @param {Node} node
   * @param {Attribute} attribute
   * @param {string} text
   */
  #editFor(node, { name: attribute, value: shown, use }, text) {
    const [id, part] = node.key.split(':').map(Number);
    const { name: trigger } = lineageOf(node).find(({ kind }) => kind === 'trigger') ?? node;
    // A line break at either end comes with a copied line, and with it a regex matches nothing.
    const meant = use === 'regex' ? text.replace(/^\n+|\n+$/g, '') : text;
    // A browser's editors have only one kind of line break.
    const value = shown.includes('\r\n') ? meant.replace(/\r?\n/g, '\r\n') : meant;
    const pack = this.#inOrder.find((it) => it.id === id);
    return { pack, edit: { part, attribute, value, trigger } };
  }

  /**
   * @param {Node} node
   * @param {Attribute} attribute
   */
  draftOf(node, attribute) {
    const { pack, edit } = this.#editFor(node, attribute, '');
    return editsAt(pack?.edits ?? [], edit).find(({ isDraft }) => isDraft)?.value;
  }

  /**
   * The packs to play as they would be with one more edit.
   * @param {Node} node
   * @param {Attribute} attribute
   * @param {string} text
   */
  withEdit(node, attribute, text) {
    const { pack, edit } = this.#editFor(node, attribute, text);
    return this.all.map((it) =>
      (it.id === pack?.id ? { ...it, edits: adding(it.edits, edit, attribute.value) } : it));
  }

  /**
   * @param {Node} node
   * @param {Attribute} attribute
   * @param {string} text
   */
  edit(node, attribute, text, { isDraft = false } = {}) {
    const { pack, edit } = this.#editFor(node, attribute, text);
    if (!pack) throw new Error(_('The pack that this came from is no longer open.'));
    const count = withoutDrafts(pack).edits.length;
    this.#keep(pack, adding(pack.edits, { ...edit, isDraft }, attribute.value));
    this.#onChange(withoutDrafts(pack).edits.length > count);
  }

  /** The items for the list of files. */
  fileItems() {
    return this.#inOrder.map((pack) => {
      const { name } = this.#repositoryOf(pack.file) ?? pack.file;
      const remove = () => {
        if (pack.edits.length > 0) {
          if (!confirm(_('Remove %s, and lose your edits to it?', name))) return;
          this.#keep(pack, []);
        }
        this.#opened.splice(this.#opened.indexOf(pack), 1);
        this.#onChange(true);
        byId('open-files').focus();
      };
      const edited = withoutDrafts(pack);
      return element('li', {}, name,
        edited.edits.length > 0 ? button(_('Save with my edits'), () => save(edited)) : '',
        button('×', remove, { ariaLabel: _('Remove %s', name) }));
    });
  }

  /** The items for the list of edits. */
  editItems() {
    return this.#inOrder.flatMap((pack) => pack.edits.map((edit) => {
      const { trigger, attribute, value, isDraft } = edit;
      const changeTo = (/** @type {Edit[]} */ edits) => () => {
        this.#keep(pack, edits);
        this.#onChange(true);
        byId('show-timeline').focus();
      };
      const putIn = changeTo(adding(pack.edits, { ...edit, isDraft: false }));
      return element('li', {},
        button(_('Undo'), changeTo(pack.edits.filter((other) => other !== edit))),
        isDraft ? button(_('Put it in'), putIn) : '',
        element('span', { className: 'note' },
          joinFacts(trigger, attribute, isDraft ? _('not in the pack yet') : '')),
        element('code', {}, shorten(value, MAX_SHOWN_LENGTH)));
    }));
  }

  /**
   * @param {PackFile} pack
   * @param {Edit[]} edits
   */
  #keep(pack, edits) {
    const { file, file: { name }, repositories } = Object.assign(pack, { edits });
    const stored = { name, file, edits, repositories };
    this.#unkept++;
    (edits.length > 0 ? this.#store.put(stored) : this.#store.forget(name)).then(
      () => this.#unkept--,
      () => showNotice(_('This browser does not keep your edits. Save them before you leave.')));
  }
}

/**
 * Saving has a Worker of its own, so that it neither waits for a run nor is cancelled with one.
 * @param {PackFile} pack
 */
async function save(pack) {
  /** @type {Background<import('./session.js').Session>} */
  const worker = new Background('session');
  const content = await worker.call('editedFile', pack).finally(() => worker.cancel());
  saveFile(content, `${pack.file.name.replace(/\.xml$/i, '')}.edited.xml`);
}
