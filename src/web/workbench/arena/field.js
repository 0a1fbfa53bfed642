// The result at each point of the arena, as if the player stood there.

import { TrigexError } from 'trigex';

/** @import { Arena, Scene } from '../formula/scene.js' */
/** @import { Stage } from '../formula/stage.js' */
/** @typedef {import('trigex').Formula | import('trigex').Template} Program */
/**
 * @typedef {object} Field
 * @property {number} size Cells along a side. They go row by row, from the north-west corner.
 * @property {ArrayLike<number | string>} values NaN where the expression fails.
 */

const TRIAL_SIZE = 24;
const MAX_EVEN_SIZE = 160;
const MAX_SIZE = 640;
const BUDGET_MS = 15; // for the even grid, and again for each sharpening

/**
 * The middles of some cells of a grid over the arena.
 * @param {Arena} arena
 * @param {number} size
 * @param {number[]} cells
 */
export function pointsOf(arena, size, cells) {
  const points = { x: new Float64Array(cells.length), y: new Float64Array(cells.length) };
  const offset = (/** @type {number} */ index) => arena.radius * ((2 * index + 1) / size - 1);
  cells.forEach((cell, i) => {
    points.x[i] = arena.x + offset(cell % size);
    points.y[i] = arena.y + offset(Math.floor(cell / size));
  });
  return points;
}

/**
 * Cuts each cell in four, and lists the quarters that touch a cell of another value.
 * @param {Field} field
 */
function subdivide({ size, values }) {
  const finer = { size: 2 * size, values: new Array(4 * size * size) };
  const unsure = [];
  const toward = (/** @type {number} */ index) =>
    Math.min(Math.max((index >> 1) + (index & 1 ? 1 : -1), 0), size - 1);
  for (let row = 0, cell = 0; row < finer.size; row++) {
    const [ownRow, nextRow] = [(row >> 1) * size, toward(row) * size];
    for (let column = 0; column < finer.size; column++, cell++) {
      const value = finer.values[cell] = values[ownRow + (column >> 1)];
      const isSure = Object.is(value, values[ownRow + toward(column)])
        && Object.is(value, values[nextRow + (column >> 1)])
        && Object.is(value, values[nextRow + toward(column)]);
      if (!isSure) unsure.push(cell);
    }
  }
  return { finer, unsure };
}

/**
 * Columns vary only bare names. To vary `${_me.X}`, or for text, the player has to be moved.
 * @param {Stage} stage
 * @param {Program} program
 * @returns {(points: { x: Float64Array, y: Float64Array }) => Field['values'] | undefined} It
 *   gives nothing for vectors, which have no colour, or for a fault that all points share.
 */
function evaluatorFor(stage, program) {
  if ('runColumns' in program && !stage.needsWholePlayer(program)) {
    return (points) => {
      const columns = Object.entries({ ...points, me: points })
        .filter(([name]) => !stage.words.includes(name));
      try {
        const { x, y } = program.runColumns(Object.fromEntries(columns));
        return y ? undefined : x;
      } catch (error) {
        if (error instanceof TrigexError) return undefined;
        throw error;
      }
    };
  }
  return ({ x, y }) => {
    const values = Array.from(x, (_, i) => {
      stage.placePlayer(x[i], y[i]);
      return program.tryRun() ?? NaN;
    });
    return values.every((value) => typeof value !== 'object') ? values : undefined;
  };
}

/**
 * Samples an even grid and then sharpens its borders, each as far as the time allows, so that
 * dragging stays smooth whatever the expression.
 * @param {Stage} stage
 * @param {Program} program
 * @param {Scene} scene
 * @param {number} patience How many times the usual time may be spent.
 * @returns {Field | undefined} Undefined if it fails everywhere, or is too slow to plot.
 */
export function sampleField(stage, program, scene, patience) {
  const evaluate = evaluatorFor(stage, program);
  if (!stage.dependsOnPlace(program)) {
    const values = evaluate(pointsOf(scene.arena, 1, [0]));
    return values && { size: 1, values };
  }
  let affordable = 0; // cells, judging by the last sample
  const sample = (/** @type {number} */ size, /** @type {number[]} */ cells) => {
    const start = performance.now();
    const values = evaluate(pointsOf(scene.arena, size, cells));
    affordable = cells.length * patience * BUDGET_MS / (performance.now() - start);
    return values;
  };

  /** @type {Field | undefined} */
  let field;
  for (let size = 2; size > 1.25 * (field?.size ?? 0);) {
    const values = sample(size, [...new Array(size * size).keys()]);
    if (!values) break;
    field = { size, values };
    // The first four cells only weed out the hopeless: code is slow until it has warmed up.
    if (size >= TRIAL_SIZE) size = Math.floor(Math.min(Math.sqrt(affordable), MAX_EVEN_SIZE));
    else if (affordable > 4) size = TRIAL_SIZE;
  }
  const maxSize = patience > 1 ? MAX_SIZE : MAX_SIZE / 2;
  while (field && field.size >= TRIAL_SIZE && 2 * field.size <= maxSize) {
    const { finer, unsure } = subdivide(field);
    const values = unsure.length > 0 && unsure.length <= affordable && sample(finer.size, unsure);
    if (!values) break;
    unsure.forEach((cell, i) => {
      finer.values[cell] = values[i];
    });
    field = finer;
  }
  stage.placePlayer(scene.me.x, scene.me.y);
  return field && field.size >= TRIAL_SIZE ? field : undefined;
}
