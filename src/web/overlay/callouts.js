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
/** The sizes of text to try. */
const SCALES = [1, 0.85, 0.7];
const SCALE_OF_LONG_TEXT = 0.55;
const URGENCY = { lasting: 0, other: 1, own: 2 };
/** Runs of the game's own characters: the first, how many, and the first like it in Unicode. */
const ICONS = [[0xe060, 10, 0x30], [0xe071, 26, 0x41], [0xe08f, 1, 0x24ea], [0xe090, 20, 0x2460],
  [0xe0b1, 9, 0x2776]];

/**
 * Packs write boxed letters and numbers that only the game's font has.
 * @param {string} text
 */
function withoutIcons(text) {
  return text.replace(/[\ue060-\ue0b9]/g, (icon) => {
    const code = icon.charCodeAt(0);
    const run = ICONS.find(([first, count]) => code >= first && code < first + count);
    return run ? String.fromCharCode(run[2] + code - run[0]) : icon;
  });
}

/** @param {Callout} callout */
function urgency({ isOwn, isLasting }) {
  return isLasting ? URGENCY.lasting : isOwn ? URGENCY.own : URGENCY.other;
}

/**
 * Shrinks the text as far as that brings more into sight, and tells how many are still out of it.
 * @param {HTMLElement} list
 */
function fit(list) {
  const items = [...list.querySelectorAll('li')];
  const isFirstWhole = () => items.length === 0 || items[0].offsetHeight <= list.clientHeight;
  const countHidden = () => items.filter((item) => item.offsetLeft !== items[0].offsetLeft).length;
  const hiddenAt = SCALES.map((scale) => {
    list.style.setProperty('--scale', String(scale));
    return isFirstWhole() ? countHidden() : items.length;
  });
  list.style.setProperty('--scale', String(SCALES[hiddenAt.indexOf(Math.min(...hiddenAt))]));
  if (!isFirstWhole()) list.style.setProperty('--scale', String(SCALE_OF_LONG_TEXT));
  list.dataset.more = countHidden() > 0 ? `+${countHidden()}` : '';
}

/**
 * The order to show them in. The newest that is not the player's own comes second at the latest,
 * so that no number of countdowns can hide a boss's cast.
 * @param {Callout[]} byUrgency
 */
function arrange(byUrgency) {
  const ownCount = byUrgency.filter((callout) => urgency(callout) === URGENCY.own).length;
  const hasNews = ownCount > 1 && byUrgency[ownCount]?.isLasting !== true;
  if (hasNews) byUrgency.splice(1, 0, ...byUrgency.splice(ownCount, 1));
  return byUrgency;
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
    const written = this.#all.filter(({ text }) => text.trim() !== '');
    for (const { text, isOwn, isDoubtful } of arrange(written)) {
      if (!classes.has(text)) classes.set(text, isDoubtful ? 'doubtful' : isOwn ? 'own' : '');
    }
    const shown = JSON.stringify([...classes, innerWidth, innerHeight, document.body.className]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const list = byId('callouts');
    list.replaceChildren(...[...classes].map(([text, className]) =>
      element('li', { className }, element('span', {}, withoutIcons(text)))));
    fit(list);
  }
}
