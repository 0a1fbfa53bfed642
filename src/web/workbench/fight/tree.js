// The packs' folders and triggers, with what `check` found and how often each trigger fired.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { moveWithArrows, remarkItem } from '../widgets.js';
import { findingsIn, pathOf } from './nodes.js';

/** @import { Node, Nodes } from './nodes.js' */

const MAX_FOUND = 500;

/**
 * Whether a text stands anywhere in a part: authors look for an ability's ID or a call-out's words.
 * @param {Node} node
 * @param {string} query In lower case.
 * @returns {boolean}
 */
function mentions({ attributes, children }, query) {
  return attributes.some(({ use, value }) => use !== 'none' && value.toLowerCase().includes(query))
    || children.some((child) => mentions(child, query));
}

export class Tree {
  #list = byId('tree');
  #onPick;
  /** @type {Node[]} */
  #nodes = [];
  /** @type {Map<string, number> | undefined} Undefined until a pull has been played. */
  #fired;
  /** @type {Map<string, boolean>} Whether each folder is open, by key, so that a rerun keeps it. */
  #isOpen = new Map();

  /** @param {(trigger: Node) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    moveWithArrows(this.#list);
    byId('tree-kind').onchange = byId('tree-filter').oninput = () => this.filter();
  }

  /**
   * @param {Nodes} nodes
   * @param {Map<string, number> | undefined} fired
   */
  show(nodes, fired) {
    this.#nodes = [...nodes.values()];
    this.#fired = fired;
    this.filter();
  }

  /** Without a filter it is a tree. With one, it is a list of the triggers that pass. */
  filter() {
    const query = byId('tree-filter', HTMLInputElement).value.trim().toLowerCase();
    const kind = byId('tree-kind', HTMLSelectElement).value;
    if (query === '' && kind === 'all') {
      this.#list.replaceChildren(...this.#itemsFor(this.#nodes.filter(({ parent }) => !parent)));
      return;
    }
    const passes = (/** @type {Node} */ trigger) => (kind === 'findings'
      ? findingsIn(trigger).length > 0
      : kind === 'all' || (kind === 'fired') === Boolean(this.#fired?.get(trigger.key)));
    const found = this.#nodes.filter((node) => node.kind === 'trigger' && passes(node)
      && (mentions(node, query) || `${pathOf(node)} / ${node.name}`.toLowerCase().includes(query)));
    const count = found.length > MAX_FOUND
      ? _('The first %s of %s triggers', MAX_FOUND, found.length)
      : _('Triggers found: %s', found.length);
    this.#list.replaceChildren(element('p', { className: 'note' }, count),
      ...found.slice(0, MAX_FOUND).map((trigger) => this.#triggerItem(trigger, pathOf(trigger))));
  }

  /** @param {Node[]} nodes */
  #itemsFor(nodes) {
    return nodes.map((node) => {
      if (node.kind === 'folder') return this.#folderItem(node);
      if (node.kind === 'trigger') return this.#triggerItem(node, '');
      return element('ul', { className: 'remarks' }, ...findingsIn(node).map(remarkItem));
    });
  }

  /** @param {Node} node */
  #labelOf(node) {
    const findings = findingsIn(node);
    const badge = (/** @type {string} */ kind, /** @type {(count: number) => string} */ text) => {
      const count = findings.filter((finding) => finding.kind === kind).length;
      return count > 0 ? [element('small', { className: kind }, text(count))] : [];
    };
    return [
      element('span', { className: node.enabled ? '' : 'disabled' }, node.name || _('(no name)')),
      ...badge('error', (count) => _('errors: %s', count)),
      ...badge('warning', (count) => _('warnings: %s', count)),
    ];
  }

  /**
   * Its content is made when it is first opened, since a pack may have thousands of triggers.
   * @param {Node} folder
   * @returns {HTMLElement}
   */
  #folderItem(folder) {
    const content = element('div');
    const item = element('details', { open: this.#isOpen.get(folder.key) ?? !folder.parent },
      element('summary', { tabIndex: -1 }, ...this.#labelOf(folder)), content);
    const fill = () => {
      this.#isOpen.set(folder.key, item.open);
      if (!item.open || content.hasChildNodes()) return;
      content.append(element('ul', { className: 'remarks' }, ...folder.findings.map(remarkItem)),
        ...this.#itemsFor(folder.children));
    };
    item.ontoggle = fill;
    fill();
    return item;
  }

  /**
   * @param {Node} trigger
   * @param {string} path
   */
  #triggerItem(trigger, path) {
    const item = button('', () => {
      this.#list.querySelector('[aria-current]')?.removeAttribute('aria-current');
      item.ariaCurrent = 'true';
      this.#onPick(trigger);
    }, { tabIndex: -1 });
    item.append(...this.#labelOf(trigger));
    if (this.#fired) {
      const count = this.#fired.get(trigger.key) ?? 0;
      item.append(count > 0
        ? element('small', { className: 'good' }, _('fired: %s', count))
        : element('small', { className: 'note' }, _('silent')));
    }
    if (path) item.append(element('div', { className: 'note' }, path));
    return item;
  }
}
