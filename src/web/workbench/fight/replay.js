// The fight's arena, and the slider that moves it through time.

import { arenaAround } from '../arena/entities.js';
import { drawPlot } from '../arena/plot.js';
import { byId } from '../../dom.js';
import { tableRows } from '../formula/view.js';
import { _ } from '../../i18n.js';
import { formatTime } from './timeline.js';

/** @typedef {import('./recorder.js').Frame} Frame */
/**
 * @typedef {object} Recording
 * @property {Frame[]} frames
 * @property {import('./recorder.js').Entry[]} entries
 * @property {import('../formula/scene.js').Arena} arena
 */

const TICK_MS = 100;
/** How long a call-out stays above the arena. */
const LINGER_MS = 4000;
const MAX_LATEST = 200;

/**
 * Two letters: the initials, or the start of a name that is one word, as Chinese names are.
 * @param {string} name
 */
function abbreviate(name) {
  const words = name.split(' ');
  return (words.length > 1 ? words.map(([first = '']) => first) : [...name]).slice(0, 2).join('');
}

/** @param {import('../arena/entities.js').Figure} figure */
function rowOf({ kind, label, x, y, heading }) {
  const degrees = Math.round(heading * 180 / Math.PI);
  const [row] = tableRows([[label, `${x.toFixed(1)}, ${y.toFixed(1)}`, `${degrees}°`]]);
  row.style.setProperty('--figure', `var(--${kind})`);
  return row;
}

export class Replay {
  #slider = byId('scrubber', HTMLInputElement);
  /** @type {Recording | undefined} */
  #run;
  #onScrub;
  /** The timer that moves the slider while it plays, or 0. */
  #ticker = 0;
  time = 0;

  /** @param {(time: number) => void} onScrub */
  constructor(onScrub) {
    this.#onScrub = onScrub;
    this.#slider.oninput = () => {
      this.moveTo(this.#slider.valueAsNumber);
      onScrub(this.time);
    };
    byId('play').onclick = () => (this.#ticker === 0 ? this.#play() : this.#pause());
    new ResizeObserver(() => this.redraw()).observe(byId('replay'));
  }

  /**
   * @param {Recording} run
   * @param {number} length
   */
  show(run, length) {
    this.#run = run;
    this.#slider.max = String(100 * Math.ceil(length / 100));
    this.moveTo(Math.min(this.time, length));
  }

  /** Empties the arena, and keeps the time for the next run. */
  clear() {
    this.#pause();
    this.#run = { frames: [], entries: [], arena: arenaAround([]) };
    this.redraw();
  }

  /** @param {number} time */
  moveTo(time) {
    this.#pause();
    this.#setTime(time);
  }

  #play() {
    const end = Number(this.#slider.max);
    const origin = performance.now() - (this.time < end ? this.time : 0);
    byId('play').textContent = _('Pause');
    this.#ticker = setInterval(() => {
      this.#setTime(Math.min(performance.now() - origin, end));
      this.#onScrub(this.time);
      if (this.time === end) this.#pause();
    }, TICK_MS);
  }

  #pause() {
    clearInterval(this.#ticker);
    this.#ticker = 0;
    byId('play').textContent = _('Play');
  }

  /** @param {number} time */
  #setTime(time) {
    this.time = time;
    this.#slider.valueAsNumber = time;
    this.#slider.ariaValueText = byId('clock').textContent = formatTime(time);
    this.redraw();
  }

  redraw() {
    if (!this.#run) return;
    const { frames, entries, arena } = this.#run;
    const latest = entries.filter((entry) => entry.verb && entry.change !== 'removed'
      && entry.time <= this.time && this.time < entry.time + LINGER_MS).at(-1);
    byId('latest').textContent = latest?.text.slice(0, MAX_LATEST) ?? '';
    const { figures = [] } =
      frames.filter(({ time }) => time <= this.time).at(-1) ?? frames[0] ?? {};
    const dots = figures.map((figure) => ({ ...figure, label: abbreviate(figure.label) }));
    drawPlot(byId('replay', HTMLCanvasElement), { arena, figures: dots });
    byId('standing').replaceChildren(...figures.map(rowOf).reverse());
  }
}
