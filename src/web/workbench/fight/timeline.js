// The list of call-outs, and what the user's edits changed in it.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { formatTime, joinFacts, shorten } from '../text.js';
import { moveWithArrows } from '../widgets.js';
import { pathOf } from './nodes.js';

/** @import { Nodes } from './nodes.js' */
/** @import { Entry } from './recorder.js' */

/** A long timeline is shown this many rows at a time. */
const PAGE_ROWS = 300;
const MAX_ROW_TEXT = 200;
/** @type {Record<string, (entry: Entry) => boolean>} */
const KINDS = {
  'call-outs': ({ verb, kind, change }) => verb !== '' || kind === 'error' || change !== undefined,
  all: () => true,
  errors: ({ kind }) => kind === 'error',
  changes: ({ change }) => change !== undefined,
};

/**
 * What is no call-out goes by the name that `trigex simulate --all` gives it.
 * @param {Entry} entry
 */
export function verbOf({ verb, kind }) {
  return verb || (kind === 'error' ? _('error') : kind);
}

export class Timeline {
  #list = byId('timeline');
  #onPick;
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Nodes} */
  #nodes = new Map();
  /** @type {Entry[]} Those that pass the filter. */
  #found = [];
  /** @type {HTMLElement[]} */
  #rows = [];
  #first = 0;
  #time = 0;
  /** @type {Entry | undefined} */
  #picked;

  /** @param {(entry: Entry) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    moveWithArrows(this.#list);
    byId('timeline-kind').onchange = byId('timeline-filter').oninput = () => this.filter();
  }

  /**
   * @param {Entry[]} entries
   * @param {Nodes} nodes
   */
  show(entries, nodes) {
    this.#entries = entries;
    this.#nodes = nodes;
    this.filter();
  }

  filter() {
    const query = byId('timeline-filter', HTMLInputElement).value.trim().toLowerCase();
    const isOfKind = KINDS[byId('timeline-kind', HTMLSelectElement).value];
    this.#found = this.#entries.filter((entry) => isOfKind(entry)
      && [entry.words, pathOf(this.#nodes.get(entry.origin)), this.#captionOf(entry)].join('\n')
        .toLowerCase().includes(query));
    this.#showPage(0);
  }

  /**
   * Dims what is still to come, and brings the latest call-out into view.
   * @param {number} time
   */
  scrubTo(time) {
    this.#time = time;
    const next = this.#found.findIndex((entry) => entry.time > time);
    const latest = Math.max((next < 0 ? this.#found.length : next) - 1, 0);
    const first = latest - latest % PAGE_ROWS;
    if (first !== this.#first) this.#showPage(first);
    this.#markRows();
    const row = this.#rows[latest - first];
    const list = this.#list;
    if (row) list.scrollTop = row.offsetTop - list.offsetTop - list.clientHeight / 2;
  }

  /** @param {Entry} entry Many triggers share a name, so its own folder stands before that. */
  #captionOf(entry) {
    const trigger = this.#nodes.get(entry.origin);
    const place = [trigger?.parent?.name, trigger?.name].filter(Boolean).join(' / ');
    return joinFacts(place, verbOf(entry), entry.name);
  }

  get #whyEmpty() {
    if (this.#entries.length === 0) {
      return _('Nothing was called out. Pick a trigger under Triggers to see why.');
    }
    return byId('timeline-filter', HTMLInputElement).value.trim() === ''
      ? _('Nothing passes the filter. The menu above shows more.')
      : _('Nothing here has the text that is typed above.');
  }

  /** @param {number} first */
  #showPage(first) {
    const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
      (to < 0 || to >= this.#found.length ? [] : [button(label, () => {
        this.#showPage(to);
        this.#rows.at(to < first ? -1 : 0)?.focus();
      }, { tabIndex: -1, className: 'note' })]);
    this.#first = first;
    this.#rows = this.#found.slice(first, first + PAGE_ROWS).map((entry) => this.#rowFor(entry));
    this.#list.replaceChildren(...turn(_('Earlier…'), first - PAGE_ROWS), ...this.#rows,
      ...turn(_('Later…'), first + PAGE_ROWS));
    if (this.#found.length === 0) this.#list.append(this.#whyEmpty);
    this.#markRows();
  }

  /** @param {Entry} entry */
  #rowFor(entry) {
    const { time, kind, words, change } = entry;
    const pick = () => {
      this.#picked = entry;
      this.#time = time;
      this.#markRows();
      this.#onPick(entry);
    };
    const row = button('', pick, { tabIndex: -1, className: `entry ${change ?? ''}` });
    const mark = { added: _('new'), removed: _('gone'), same: '' }[change ?? 'same'];
    row.append(
      element('time', { dateTime: `PT${time / 1000}S` }, formatTime(time)),
      element('span', { className: kind === 'error' ? 'error' : '' },
        shorten(words, MAX_ROW_TEXT) || _('(empty)')),
      element('small', { title: pathOf(this.#nodes.get(entry.origin)) },
        joinFacts(mark, shorten(this.#captionOf(entry), MAX_ROW_TEXT))));
    return row;
  }

  #markRows() {
    this.#rows.forEach((row, index) => {
      const entry = this.#found[this.#first + index];
      row.classList.toggle('future', entry.time > this.#time);
      row.ariaCurrent = String(entry === this.#picked);
    });
  }
}
