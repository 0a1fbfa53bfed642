import { byId, element } from '../dom.js';

/**
 * Something on show. Times are on the fight's clock.
 * @typedef {object} Callout
 * @property {string} text It may be blank.
 * @property {number} logLine The number of the line that led to it.
 * @property {boolean} isOwn That line names the player.
 * @property {boolean} [isDoubtful] It was worked out from positions that were out of date.
 * @property {boolean} [isLasting] It has no end of its own, and so is no news.
 * @property {(now: number) => boolean} update Gives whether it stays, and may change the text.
 * @property {import('./radar.js').Area} [area]
 */

/** A rule that matches every line must not fill the memory. */
const MOST_CALLOUTS = 128;
/** The sizes of text to try, until all of it fits. */
const SCALES = [1, 0.85, 0.7];
const SCALE_OF_LONG_TEXT = 0.55;

/** @param {Callout} callout */
function urgency({ isOwn, isLasting }) {
  return isLasting ? 0 : isOwn ? 2 : 1;
}

/** @param {HTMLElement} list */
function fit(list) {
  const [first, last] = [list.firstElementChild, list.lastElementChild];
  if (!(first instanceof HTMLElement && last instanceof HTMLElement)) return;
  const isFirstWhole = () => first.offsetHeight <= list.clientHeight;
  for (const scale of SCALES) {
    list.style.setProperty('--scale', String(scale));
    if (isFirstWhole() && last.offsetLeft === first.offsetLeft) return;
  }
  if (!isFirstWhole()) list.style.setProperty('--scale', String(SCALE_OF_LONG_TEXT));
}

/** The call-outs, with the player's own on top and then the newest. */
export class Callouts {
  /** @type {Callout[]} */
  #all = [];
  #shown = '';

  get areas() {
    return this.#all.flatMap(({ area }) => area ?? []);
  }

  /** @param {Callout} callout */
  add(callout) {
    this.#all = [callout, ...this.#all]
      .sort((a, b) => urgency(b) - urgency(a))
      .slice(0, MOST_CALLOUTS);
  }

  /** @param {(callout: Callout) => boolean} isOver */
  remove(isOver) {
    this.#all = this.#all.filter((callout) => !isOver(callout));
  }

  /** Shows each text once. Names and chat lines are strangers' words, and go in as text only. */
  show() {
    /** @type {Map<string, string>} */
    const classes = new Map();
    for (const { text, isOwn, isDoubtful } of this.#all) {
      if (text.trim() === '' || classes.has(text)) continue;
      classes.set(text, isDoubtful ? 'doubtful' : isOwn ? 'own' : '');
    }
    const shown = JSON.stringify([...classes, innerWidth, innerHeight, document.body.className]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const list = byId('callouts');
    list.replaceChildren(...[...classes].map(([text, className]) =>
      element('li', { className }, element('span', {}, text))));
    fit(list);
  }
}
