// The fight's arena, and the slider that moves it through time.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { arenaAround } from '../arena/entities.js';
import { drawPlot, savePicture, shapeUnder } from '../arena/plot.js';
import { formatTime, joinFacts } from '../text.js';
import { tableRows } from '../widgets.js';

/** @import { Run, Shape } from './recorder.js' */
/** @typedef {Pick<Run, 'frames' | 'floors' | 'entries' | 'arena'>} Recording */

const TICK_MS = 100;
/** How long a call-out stays above the arena. */
const LINGER_MS = 4000;
/** A shape that outlasts the run by more than this does not lengthen the slider. */
const RUN_ON_MS = 60_000;
/** The text of these call-outs is a file or a pitch, and nothing that a player is told. */
const WORDLESS = ['beep', 'sound', 'image-aura'];
const MAX_LATEST = 200;
const MAX_LISTED_SHAPES = 50;
/** @type {Recording} */
const NO_RECORDING = { frames: [], floors: [], entries: [], arena: arenaAround([]) };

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

/**
 * @template {{ time: number }} T
 * @param {T[]} moments In order of time.
 * @param {number} time
 */
function latestOf(moments, time) {
  return moments.filter((moment) => moment.time <= time).at(-1);
}

export class Replay {
  #canvas = byId('replay', HTMLCanvasElement);
  #slider = byId('scrubber', HTMLInputElement);
  #run = NO_RECORDING;
  /** @type {Recording['floors'] | undefined} Those of an edit that is still being typed. */
  #draft;
  /** @type {Shape | undefined} */
  #chosen;
  #onScrub;
  #onPick;
  /** The timer that moves the slider while it plays, or 0. */
  #ticker = 0;
  time = 0;

  /**
   * @param {(time: number) => void} onScrub
   * @param {(shape: Shape) => void} onPick
   */
  constructor(onScrub, onPick) {
    this.#onScrub = onScrub;
    this.#onPick = onPick;
    const under = (/** @type {MouseEvent} */ { offsetX: x, offsetY: y }) =>
      shapeUnder(this.#canvas, this.#drawing, { x, y });
    this.#canvas.onclick = (event) => this.#pick(under(event));
    this.#canvas.onmousemove = (event) => this.#canvas.classList.toggle('over-shape', !!under(event));
    byId('save-replay').onclick = () => savePicture(this.#drawing,
      joinFacts(formatTime(this.time), byId('latest').textContent), []);
    this.#slider.oninput = () => {
      this.moveTo(this.#slider.valueAsNumber);
      onScrub(this.time);
    };
    byId('play').onclick = () => (this.#ticker === 0 ? this.#play() : this.#pause());
    new ResizeObserver(() => this.redraw()).observe(this.#canvas);
  }

  /**
   * @param {Recording} run
   * @param {number} pullLength The slider goes on for as long as anything happens or lingers.
   */
  show(run, pullLength) {
    const { entries, frames, floors } = this.#run = run;
    const { time = 0, floor = [] } = floors.at(-1) ?? {};
    const ends = floor.map(({ endTime }) => endTime).filter((end) => end < time + RUN_ON_MS);
    const length =
      Math.max(pullLength, entries.at(-1)?.time ?? 0, frames.at(-1)?.time ?? 0, time, ...ends);
    this.#slider.max = String(100 * Math.ceil(length / 100));
    this.moveTo(Math.min(this.time, length));
  }

  /** Empties the arena, and keeps the time for the next run. */
  clear() {
    this.#pause();
    this.#run = NO_RECORDING;
    this.forgetPick();
  }

  /** @param {Recording['floors']} floors They are shown until the pick is forgotten. */
  preview(floors) {
    this.#draft = floors;
    this.redraw();
  }

  forgetPick() {
    this.#draft = this.#chosen = undefined;
    this.redraw();
  }

  /** @param {Shape | undefined} shape */
  #pick(shape) {
    if (!shape) return;
    this.#pause();
    this.#onPick(shape);
    this.#chosen = shape;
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

  get #figures() {
    const { frames } = this.#run;
    return (latestOf(frames, this.time) ?? frames[0])?.figures ?? [];
  }

  get #drawing() {
    const { floors, arena } = this.#run;
    const chosen = this.#chosen;
    const { floor = [] } = latestOf(this.#draft ?? floors, this.time) ?? {};
    return {
      arena,
      figures: this.#figures.map((figure) => ({ ...figure, label: abbreviate(figure.label) })),
      floor: floor.filter(({ endTime }) => this.time < endTime),
      isChosen: (/** @type {Shape} */ { part, start }) =>
        part === chosen?.part && start === chosen.start,
    };
  }

  /** @param {Shape} shape */
  #itemFor(shape) {
    const { name, color, inside, outline } = shape;
    const item = element('li', {}, button(name, () => this.#pick(shape)),
      !outline?.length ? _('its shape is not known')
        : inside.length > 0 ? _('inside: %s', inside.join(', ')) : _('no one is inside'));
    item.style.setProperty('--figure', `color(srgb ${color[0]} ${color[1]} ${color[2]})`);
    return item;
  }

  redraw() {
    const said = this.#run.entries.filter(({ verb, kind, isDrawing, change }) =>
      verb && !isDrawing && !WORDLESS.includes(kind) && change !== 'removed');
    const { time = 0, words = '' } = latestOf(said, this.time) ?? {};
    byId('latest').textContent = this.time < time + LINGER_MS ? words.slice(0, MAX_LATEST) : '';
    const drawing = this.#drawing;
    drawPlot(this.#canvas, drawing);
    byId('shapes').replaceChildren(...drawing.floor.filter(({ kind }) => kind === 'shape')
      .slice(-MAX_LISTED_SHAPES).map((shape) => this.#itemFor(shape)));
    byId('standing').replaceChildren(...this.#figures.map(rowOf).reverse());
  }
}
