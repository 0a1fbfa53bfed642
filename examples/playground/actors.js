// The player and the boss: tokens to drag, arrows to turn them by, and the same as numbers.

import { byId, element } from './dom.js';
import { isCoordinate } from './link.js';
import { fromPlot, toPlot } from './plot.js';

/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {() => void} Refresh Shows the scene's present values. */

const HANDLE_PX = 25;
const TURN_STEP = Math.PI / 12;
/** @type {Record<string, string | undefined>} */
const SHORT_LABELS = { heading: 'θ', radius: 'r' };
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {number} value
 * @param {number} decimals
 */
function rounded(value, decimals) {
  return Number(value.toFixed(decimals));
}

/**
 * @param {HTMLElement} target
 * @param {(fractions: { x: number, y: number }) => void} drag Gets a place in the plot.
 * @param {(dx: number, dy: number) => void} nudge Gets an arrow key's direction.
 */
function makeMovable(target, drag, nudge) {
  target.onpointerdown = (event) => target.setPointerCapture(event.pointerId);
  target.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!target.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = byId('arena').getBoundingClientRect();
    drag({ x: (clientX - left) / width, y: (clientY - top) / height });
  };
  target.onkeydown = (event) => {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    nudge(direction[0], direction[1]);
  };
}

/** @param {{ x: number, y: number }} fractions */
function keepInView({ x, y }) {
  return { x: Math.min(Math.max(x, 0), 1), y: Math.min(Math.max(y, 0), 1) };
}

/**
 * @param {Scene} scene
 * @param {'me' | 'boss'} who
 * @param {string} title
 * @param {() => void} onChange
 * @returns {Refresh}
 */
function addToken(scene, who, title, onChange) {
  const token = element('button', { className: `token ${who}`, title }, title[0]);
  const handle = element('button', { className: `handle ${who}`, ariaLabel: `Turn ${title}` });
  token.ariaLabel = `Move ${title}`;
  byId('arena').append(handle, token);

  const moveTo = (/** @type {{ x: number, y: number }} */ { x, y }) => {
    Object.assign(scene[who], { x: rounded(x, 1), y: rounded(y, 1) });
    onChange();
  };
  const face = (/** @type {number} */ dx, /** @type {number} */ dy) => {
    scene[who].heading = rounded(Math.atan2(dx, dy), 4);
    onChange();
  };
  const shownAt = () => keepInView(toPlot(scene.arena, scene[who]));
  makeMovable(token,
    (place) => moveTo(fromPlot(scene.arena, keepInView(place))),
    (dx, dy) => moveTo({ x: scene[who].x + dx / 2, y: scene[who].y + dy / 2 }));
  makeMovable(handle, ({ x, y }) => face(x - shownAt().x, y - shownAt().y), (dx, dy) => {
    const heading = scene[who].heading - (dx + dy) * TURN_STEP;
    face(Math.sin(heading), Math.cos(heading));
  });

  return () => {
    const { x, y } = shownAt();
    for (const { style } of [token, handle]) {
      Object.assign(style, { left: `${100 * x}%`, top: `${100 * y}%` });
    }
    handle.style.transform = `rotate(${-scene[who].heading}rad) translateY(${HANDLE_PX}px)`;
  };
}

/**
 * @param {Scene} scene
 * @param {'me' | 'boss' | 'arena'} part
 * @param {string} title
 * @param {() => void} onChange
 * @returns {Refresh[]}
 */
function addNumberFields(scene, part, title, onChange) {
  const values = () => /** @type {Record<string, unknown>} */ (scene[part]);
  return ['x', 'y', part === 'arena' ? 'radius' : 'heading'].map((key) => {
    const input = element('input', { type: 'number', step: 'any', ariaLabel: `${title} ${key}` });
    const refresh = () => {
      if (input !== document.activeElement) input.value = String(values()[key]);
    };
    input.addEventListener('input', () => {
      const value = input.valueAsNumber;
      if (!isCoordinate(value) || (key === 'radius' && value <= 0)) return;
      values()[key] = value;
      onChange();
    });
    input.addEventListener('blur', refresh);
    byId('places').append(element('label', {}, SHORT_LABELS[key] ?? key, input));
    return refresh;
  });
}

/**
 * @param {Scene} scene
 * @param {() => void} onChange
 * @returns {Refresh}
 */
export function addActorControls(scene, onChange) {
  /** @type {Refresh[]} */
  const refreshers = [];
  for (const [who, title] of /** @type {const} */ ([['boss', 'Boss'], ['me', 'Player']])) {
    byId('places').append(element('span', {}, title));
    refreshers.push(
      addToken(scene, who, title, onChange), ...addNumberFields(scene, who, title, onChange));
  }
  const shape = element('select', { ariaLabel: 'Arena shape' },
    new Option('Round', 'round'), new Option('Square', 'square'));
  shape.addEventListener('change', () => {
    scene.arena.shape = shape.value === 'round' ? 'round' : 'square';
    onChange();
  });
  byId('places').append(shape);
  refreshers.push(...addNumberFields(scene, 'arena', 'Arena', onChange));
  return () => {
    shape.value = scene.arena.shape;
    refreshers.forEach((refresh) => refresh());
  };
}
