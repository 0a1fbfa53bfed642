// The fight's arena, and the slider that moves it through time.

import { drawPlot } from '../arena/plot.js';
import { byId } from '../dom.js';
import { tableRows } from '../formula/view.js';
import { formatTime } from './timeline.js';

/** @typedef {import('./recorder.js').Frame} Frame */

/** @param {string} name */
function initials(name) {
  return name.split(' ').slice(0, 2).map(([first = '']) => first).join('');
}

export class Replay {
  #slider = byId('scrubber', HTMLInputElement);
  /** @type {{ frames: Frame[], arena: import('../formula/scene.js').Arena } | undefined} */
  #run;
  time = 0;

  /** @param {(time: number) => void} onScrub */
  constructor(onScrub) {
    this.#slider.oninput = () => {
      this.moveTo(this.#slider.valueAsNumber);
      onScrub(this.time);
    };
    new ResizeObserver(() => this.redraw()).observe(byId('replay'));
  }

  /**
   * @param {{ frames: Frame[], arena: import('../formula/scene.js').Arena }} run
   * @param {number} length
   */
  show(run, length) {
    this.#run = run;
    this.#slider.max = String(100 * Math.ceil(length / 100));
    this.moveTo(Math.min(this.time, length));
  }

  /** @param {number} time */
  moveTo(time) {
    this.time = time;
    this.#slider.valueAsNumber = time;
    this.#slider.ariaValueText = byId('clock').textContent = formatTime(time);
    this.redraw();
  }

  redraw() {
    if (!this.#run) return;
    const { frames, arena } = this.#run;
    const { figures = [] } =
      frames.filter(({ time }) => time <= this.time).at(-1) ?? frames[0] ?? {};
    drawPlot(byId('replay', HTMLCanvasElement),
      { arena, figures: figures.map((figure) => ({ ...figure, label: initials(figure.label) })) });
    byId('standing').replaceChildren(...tableRows(figures.map(({ label, x, y, heading }) =>
      [label, `${x.toFixed(1)}, ${y.toFixed(1)}`, `${Math.round(heading * 180 / Math.PI)}°`])
      .reverse()));
  }
}
