import { contextOf, element } from '../dom.js';
import { circle, paintCompass, paintFigure, paintMarks, paintShapes } from '../painter.js';

/** @import { Entity } from 'trigex' */
/** @import { Painted, ToPlot } from '../painter.js' */
/** @typedef {{ x: Float64Array, y: Float64Array }} Points */

/**
 * For each point, whether it is in danger now; or undefined if that cannot be said.
 * @typedef {(points: Points) => Float64Array | undefined} Area
 */

/** What the radar needs to know of an entity. */
export const RADAR_PROPERTIES = [
  'ID', 'X', 'Y', 'Heading', 'Type', 'IsEnemy', 'IsTargetable', 'CurrentHP', 'MaxHP',
];

const RANGE = 25; // yalms from the player to the rim
const RING_STEP = 10;
const LEAST_SIDE = 160; // pixels; on a smaller radar the marks and letters shrink too
const MOST_CELLS = 200; // across the grid on which danger is computed
const MOST_POINTS = 160_000; // for all areas together, so that many cost no more than a few
const DANGER = new Uint32Array(Uint8Array.of(255, 72, 60, 150).buffer)[0];
const PLAYER = 1;
const MARKS = {
  me: { colour: '#ffffff', size: 1 },
  player: { colour: '#58b7ff', size: 1 },
  enemy: { colour: '#ffb648', size: 1.5 },
};

/**
 * Pets, the dead and the unseen helpers that cast for a boss get no mark.
 * @param {Entity} entity
 */
function markOf({ Type, IsEnemy, IsTargetable, CurrentHP, MaxHP }) {
  if (CurrentHP === 0 && MaxHP !== 0) return undefined;
  if (Type === PLAYER) return MARKS.player;
  return IsEnemy && IsTargetable ? MARKS.enemy : undefined;
}

/**
 * @param {Entity} centre
 * @param {number} cells
 * @returns {Points}
 */
function pointsAround(centre, cells) {
  const [x, y] = [new Float64Array(cells * cells), new Float64Array(cells * cells)];
  const offset = (/** @type {number} */ cell) => RANGE * ((2 * cell + 1) / cells - 1);
  const [centreX, centreY] = [Number(centre.X), Number(centre.Y)];
  for (let i = 0; i < x.length; i++) {
    x[i] = centreX + offset(i % cells);
    y[i] = centreY + offset(Math.floor(i / cells));
  }
  return { x, y };
}

/** @param {Entity} entity */
function placeOf({ X, Y }) {
  return { x: Number(X), y: Number(Y) };
}

/** A map with the player in the middle and north up. Lengths are pixels from that middle. */
export class Radar {
  #context;
  #dangerLayer = contextOf(element('canvas', { width: MOST_CELLS, height: MOST_CELLS }));
  #rim = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = contextOf(canvas);
  }

  /**
   * @param {Entity | undefined} me Without a player, the radar is empty.
   * @param {Entity[]} others
   * @param {Area[]} areas Those of the rules.
   * @param {Painted[]} floor What the packs have drawn.
   */
  draw(me, others, areas, floor) {
    const context = this.#context;
    const { width, clientWidth, clientHeight } = context.canvas;
    const rim = this.#rim = Math.max(LEAST_SIDE, Math.min(clientWidth, clientHeight)) / 2;
    const disc = circle({ x: 0, y: 0 }, rim);
    context.save();
    context.setTransform(width / 2 / rim, 0, 0, width / 2 / rim, width / 2, width / 2);
    context.clearRect(-rim, -rim, 2 * rim, 2 * rim);
    context.clip(disc);
    context.fillStyle = 'rgb(14 18 28 / 75%)';
    context.fill(disc);
    if (me && areas.length > 0) this.#drawDanger(me, areas);
    this.#drawRings();
    if (me) this.#drawFight(me, others, floor);
    context.restore();
  }

  /**
   * @param {Entity} me
   * @param {Entity[]} others
   * @param {Painted[]} floor
   */
  #drawFight(me, others, floor) {
    const [centre, scale] = [placeOf(me), this.#rim / RANGE];
    /** @type {ToPlot} */
    const toPlot = ({ x, y }) => ({ x: (x - centre.x) * scale, y: (y - centre.y) * scale });
    /** @type {(entity: Entity, mark: { colour: string, size: number } | undefined) => void} */
    const paint = (entity, mark) => mark && paintFigure(this.#context, toPlot(placeOf(entity)),
      { heading: Number(entity.Heading), radius: mark.size * scale, colour: mark.colour });
    paintShapes(this.#context, floor, toPlot);
    for (const other of others) paint(other, markOf(other));
    paintMarks(this.#context, floor, toPlot);
    paint(me, MARKS.me);
  }

  /**
   * @param {Entity} me
   * @param {Area[]} areas
   */
  #drawDanger(me, areas) {
    const cells = Math.min(MOST_CELLS, Math.floor(Math.sqrt(MOST_POINTS / areas.length)));
    const points = pointsAround(me, cells);
    const image = new ImageData(cells, cells);
    const pixels = new Uint32Array(image.data.buffer);
    for (const area of areas) {
      const isDanger = area(points) ?? new Float64Array();
      // Where the formula failed there is NaN, which is not true.
      for (let i = 0; i < isDanger.length; i++) if (isDanger[i]) pixels[i] = DANGER;
    }
    this.#dangerLayer.putImageData(image, 0, 0);
    const rim = this.#rim;
    this.#context.drawImage(
      this.#dangerLayer.canvas, 0, 0, cells, cells, -rim, -rim, 2 * rim, 2 * rim);
  }

  #drawRings() {
    const context = this.#context;
    context.strokeStyle = 'rgb(255 255 255 / 18%)';
    for (let radius = RING_STEP; radius < RANGE; radius += RING_STEP) {
      context.stroke(circle({ x: 0, y: 0 }, this.#rim * radius / RANGE));
    }
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    paintCompass(context, 0, this.#rim - 9, '600 12px', '#d5dcea');
  }
}
