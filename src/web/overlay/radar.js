import { contextOf, element } from '../dom.js';

/** @typedef {import('trigex').Entity} Entity */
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

/** A map with the player in the middle and north up. */
export class Radar {
  #context;
  #dangerLayer = contextOf(element('canvas', { width: MOST_CELLS, height: MOST_CELLS }));

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = contextOf(canvas);
  }

  /**
   * @param {Entity | undefined} me Without a player, the radar is empty.
   * @param {Entity[]} others
   * @param {Area[]} areas
   */
  draw(me, others, areas) {
    const context = this.#context;
    const scale = context.canvas.width / (2 * RANGE);
    context.save();
    context.setTransform(scale, 0, 0, scale, scale * RANGE, scale * RANGE); // now in yalms
    context.clearRect(-RANGE, -RANGE, 2 * RANGE, 2 * RANGE);
    this.#circle(RANGE);
    context.clip();
    context.fillStyle = 'rgb(14 18 28 / 75%)';
    context.fill();
    if (me && areas.length > 0) this.#drawDanger(me, areas);
    this.#drawRings();
    if (me) {
      for (const other of others) this.#drawMark(markOf(other), other, me);
      this.#drawMark(MARKS.me, me, me);
    }
    context.restore();
  }

  /** @param {number} radius */
  #circle(radius) {
    this.#context.beginPath();
    this.#context.arc(0, 0, radius, 0, 2 * Math.PI);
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
    this.#context.drawImage(
      this.#dangerLayer.canvas, 0, 0, cells, cells, -RANGE, -RANGE, 2 * RANGE, 2 * RANGE);
  }

  #drawRings() {
    const context = this.#context;
    context.lineWidth = 0.15;
    context.strokeStyle = 'rgb(255 255 255 / 22%)';
    for (let radius = RING_STEP; radius < RANGE; radius += RING_STEP) {
      this.#circle(radius);
      context.stroke();
    }
    context.save();
    context.scale(0.1, 0.1); // browsers enlarge a font that is only a few units high
    context.fillStyle = '#d5dcea';
    context.font = '600 30px "Segoe UI", system-ui, sans-serif';
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    const rim = 10 * RANGE - 23;
    [...'NESW'].forEach((letter, i) =>
      context.fillText(letter, rim * Math.sin(i * Math.PI / 2), -rim * Math.cos(i * Math.PI / 2)));
    context.restore();
  }

  /**
   * @param {{ colour: string, size: number } | undefined} mark
   * @param {Entity} entity
   * @param {Entity} me
   */
  #drawMark(mark, entity, me) {
    if (!mark) return;
    const context = this.#context;
    context.save();
    context.translate(Number(entity.X) - Number(me.X), Number(entity.Y) - Number(me.Y));
    context.rotate(-Number(entity.Heading)); // heading 0 faces south, and grows counterclockwise
    context.beginPath();
    context.arc(0, 0, mark.size, 0.8 * Math.PI, 0.2 * Math.PI);
    context.lineTo(0, 1.8 * mark.size);
    context.closePath();
    context.fillStyle = mark.colour;
    context.strokeStyle = '#0e121c';
    context.lineWidth = 0.2;
    context.fill();
    context.stroke();
    context.restore();
  }
}
