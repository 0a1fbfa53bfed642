// The result at each point of the arena, as if the player stood there.

import { TrigexError } from 'trigex';

import { placePlayer } from './scene.js';

/** @typedef {import('trigex').Engine} Engine */
/** @typedef {import('trigex').Formula | import('trigex').Template} Program */
/** @typedef {import('./scene.js').Scene} Scene */
/**
 * @typedef {object} Field
 * @property {number} size Cells along a side. They go row by row, from the north-west corner.
 * @property {ArrayLike<number | string>} values NaN where the expression fails.
 */

const MAX_SIZE = 400;
const TRIAL_SIZE = 24;
const BUDGET_MS = 40;

/**
 * @param {import('./scene.js').Arena} arena
 * @param {number} size
 */
function gridOf(arena, size) {
  const points = { x: new Float64Array(size * size), y: new Float64Array(size * size) };
  const offset = (/** @type {number} */ cell) => arena.radius * ((2 * cell + 1) / size - 1);
  for (let i = 0; i < size * size; i++) {
    points.x[i] = arena.x + offset(i % size);
    points.y[i] = arena.y + offset(Math.floor(i / size));
  }
  return points;
}

/**
 * Columns vary only bare names. To vary `${_me.X}`, or for text, the player has to be moved.
 * @param {Engine} engine
 * @param {Program} program
 * @param {Scene} scene
 * @returns {(points: { x: Float64Array, y: Float64Array }) => Field['values']}
 */
function evaluatorFor(engine, program, scene) {
  const mayReadPlayer = program.reads().some(({ from }) => from === 'entities')
    || scene.variables.some(({ value }) => /[$_]/.test(value));
  if ('runColumns' in program && !mayReadPlayer) {
    return (points) => program.runColumns({ ...points, me: points }).x;
  }
  return ({ x, y }) => Array.from(x, (_, i) => {
    placePlayer(engine, x[i], y[i]);
    const value = orUndefined(() => program.run()) ?? NaN;
    return typeof value === 'object' ? value[0] : value;
  });
}

/**
 * @template T
 * @param {() => T} run
 */
function orUndefined(run) {
  try {
    return run();
  } catch (error) {
    if (error instanceof TrigexError) return undefined;
    throw error;
  }
}

/**
 * Samples as finely as the time allows, so that dragging stays smooth whatever the expression.
 * @param {Engine} engine
 * @param {Program} program
 * @param {Scene} scene
 * @param {number} patience How many times the usual time may be spent.
 * @returns {Field | undefined} Undefined if it fails everywhere, or is too slow to plot.
 */
export function sampleField(engine, program, scene, patience) {
  const evaluate = evaluatorFor(engine, program, scene);
  /** @type {Field | undefined} */
  let field;
  for (let size = 2; size > 1.25 * (field?.size ?? 0);) {
    const start = performance.now();
    const values = orUndefined(() => evaluate(gridOf(scene.arena, size)));
    if (!values) break;
    field = { size, values };
    const growth = Math.sqrt(patience * BUDGET_MS / (performance.now() - start));
    size = Math.floor(Math.min(size * growth, size < TRIAL_SIZE ? TRIAL_SIZE : MAX_SIZE));
  }
  placePlayer(engine, scene.me.x, scene.me.y);
  return field && field.size > 2 ? field : undefined;
}
