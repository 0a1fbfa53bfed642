// What has gone wrong. A fault lies over the game, on one line, only for a while after it last
// happened, and stays in the settings until its cause works again. A note shows only there.

import { byId, element } from '../dom.js';

const ON_SCREEN_MS = 15_000;
const MOST_KEPT = 100;

/** @type {Map<unknown, { text: string, time: number, isNote: boolean }>} */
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
export function reportFault(cause, text, { isNote = false } = {}) {
  faults.set(cause, { text, time: performance.now(), isNote });
  if (faults.size > MOST_KEPT) faults.delete(faults.keys().next().value);
}

/** @param {unknown} cause */
export function clearFault(cause) {
  faults.delete(cause);
}

/**
 * Runs a task, and reports its failure. Success shows that the fault is mended, unless the task
 * gives null to say that it had nothing to do.
 * @template T
 * @param {unknown} cause
 * @param {string} name
 * @param {() => T} task
 */
export function attempt(cause, name, task) {
  try {
    const result = task();
    if (result !== null) clearFault(cause);
    return result;
  } catch (error) {
    reportFault(cause, `${name}: ${describe(error)}`);
    return undefined;
  }
}

/**
 * @param {string} id
 * @param {{ text: string, isNote?: boolean }[]} items
 */
function showList(id, items) {
  const list = byId(id);
  if (list.textContent === items.map(({ text }) => text).join('')) return;
  list.replaceChildren(...items.map(({ text, isNote }) =>
    element('li', { className: isNote ? 'note' : '' }, text)));
}

export function showFaults() {
  const all = [...faults.values()].reverse().sort((a, b) => Number(a.isNote) - Number(b.isNote));
  const [latest, ...others] =
    all.filter(({ time, isNote }) => !isNote && performance.now() - time < ON_SCREEN_MS);
  showList('faults', latest ? [latest] : []);
  byId('faults').dataset.more = others.length > 0 ? `+${others.length}` : '';
  showList('all-faults', all);
}
