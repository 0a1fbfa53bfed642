// What has gone wrong. A fault lies over the game only for a while after it last happened, and
// stays in the settings until its cause works again.

import { byId, element } from '../dom.js';
import { _ } from '../i18n.js';

const ON_SCREEN_MS = 15_000;
const MOST_ON_SCREEN = 2;
const MOST_KEPT = 100;

/** @type {Map<unknown, { text: string, time: number }>} */
const faults = new Map();

/**
 * An error's message, with its hint if it has one.
 * @param {unknown} error
 */
export function describe(error) {
  if (!(error instanceof Error)) return String(error);
  return 'hint' in error && error.hint ? `${error.message}; ${error.hint}` : error.message;
}

/**
 * @param {unknown} cause Each has one fault, its latest.
 * @param {string} text
 */
export function reportFault(cause, text) {
  faults.set(cause, { text, time: performance.now() });
  if (faults.size > MOST_KEPT) faults.delete(faults.keys().next().value);
}

/** @param {unknown} cause */
export function clearFault(cause) {
  faults.delete(cause);
}

/**
 * @param {string} id
 * @param {string[]} texts
 */
function showList(id, texts) {
  const list = byId(id);
  if (list.textContent === texts.join('')) return;
  list.replaceChildren(...texts.map((text) => element('li', {}, text)));
}

export function showFaults() {
  const all = [...faults.values()].reverse();
  const recent = all.filter(({ time }) => performance.now() - time < ON_SCREEN_MS);
  const texts = recent.slice(0, MOST_ON_SCREEN).map(({ text }) => text);
  const others = recent.length - texts.length;
  showList('faults', others > 0 ? [...texts, _('More faults under Packs: %s', others)] : texts);
  showList('all-faults', all.map(({ text }) => text));
}
