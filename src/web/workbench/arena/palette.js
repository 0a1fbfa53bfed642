// Turns a field into a picture: its colours, its legend and the labels of its regions.

import { _ } from '../../i18n.js';
import { shorten } from '../text.js';

/** @import { Arena, Scene } from '../formula/scene.js' */

/** @typedef {readonly number[]} Colour Red, green, blue and perhaps alpha. */
/** @typedef {{ label: string, colours: Colour[], endLabel?: string }} LegendEntry */
/**
 * @typedef {object} Palette
 * @property {(value: number | string) => Colour} colourOf
 * @property {LegendEntry[]} legend
 * @property {boolean} hasRegions Whether each value has an area that can bear its label.
 */
/**
 * @typedef {object} Picture
 * @property {ImageData} image It covers the square around the arena.
 * @property {LegendEntry[]} legend
 * @property {{ text: string, x: number, y: number, width: number }[]} labels At places in the
 *   game, each with the width that it may take there.
 */

/** The floor shows through, in the theme's colour. */
const FLOOR = [0, 0, 0, 0];
const FAILED = [112, 60, 128];
const TRUE = [214, 84, 70];
const HEAT = [[36, 44, 92], [40, 104, 140], [56, 158, 130], [168, 196, 96], [246, 226, 128]];
const WHEEL = [[64, 120, 200], [70, 170, 130], [214, 180, 80], [208, 92, 110], [64, 120, 200]];
const REGIONS = [
  [58, 112, 176], [196, 122, 54], [62, 144, 104], [180, 78, 92], [122, 104, 186], [150, 140, 56],
  [48, 146, 160], [176, 96, 150], [40, 76, 122], [136, 84, 40], [42, 98, 72], [124, 54, 64],
  [84, 72, 130], [102, 96, 40], [34, 100, 110], [110, 118, 134],
];
const SHADES = 256;
const MAX_LABEL = 80;
/** Labels are tried at this many places along each side. */
const LABEL_GRID = 25;
/** How far a token and its arrow reach on a small screen, in radii of the arena. */
const TOKEN_REACH = 0.25;

/** @param {number | string} value */
export function labelOf(value) {
  if (typeof value === 'number') {
    return String(Number(Math.abs(value) < 10 ? value.toPrecision(4) : value.toFixed(2)));
  }
  return shorten(value, MAX_LABEL) || _('(empty)');
}

/**
 * @param {Map<number | string, Colour>} colours
 * @param {(value: number | string) => string} label
 * @returns {Omit<Palette, 'hasRegions'>}
 */
function discrete(colours, label) {
  return {
    colourOf: (value) => colours.get(value) ?? FLOOR,
    legend: [...colours].map(([value, colour]) => ({ label: label(value), colours: [colour] })),
  };
}

/**
 * @param {Colour[]} stops
 * @param {number} low
 * @param {number} high
 * @returns {Palette}
 */
function ramp(stops, low, high) {
  const shades = Array.from({ length: SHADES + 1 }, (_, shade) => {
    const place = (stops.length - 1) * shade / SHADES;
    const [from, to] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
    return from.map((part, i) => part + (to[i] - part) * (place % 1));
  });
  return {
    colourOf: (value) => shades[Math.round(SHADES * (Number(value) - low) / (high - low))] ?? FLOOR,
    legend: [{ label: labelOf(low), colours: stops, endLabel: labelOf(high) }],
    hasRegions: false,
  };
}

/**
 * @param {(number | string)[]} values Those inside the arena, without the failures.
 * @param {import('trigex').Meaning} meaning
 * @returns {Palette}
 */
function choosePalette(values, meaning) {
  if (meaning === 'truth') {
    const colours = new Map([[1, TRUE], [0, FLOOR]]);
    const label = (/** @type {unknown} */ value) => (value ? _('true') : _('false'));
    return { ...discrete(colours, label), hasRegions: false };
  }
  const distinct = new Set();
  values.some((value) => distinct.add(value).size > REGIONS.length);
  if (distinct.size <= REGIONS.length) {
    const sorted = [...distinct].sort((a, b) => (a < b ? -1 : 1));
    const hasRegions = sorted.length > 1;
    const colours = new Map(sorted.map((value, i) => [value, hasRegions ? REGIONS[i] : FLOOR]));
    return { ...discrete(colours, labelOf), hasRegions };
  }
  if (meaning === 'heading') return ramp(WHEEL, -Math.PI, Math.PI);
  const numbers = values.map(Number);
  if (numbers.some(Number.isNaN)) {
    const colours = new Map([[_('too many different texts to colour'), FLOOR]]);
    return { ...discrete(colours, String), hasRegions: false };
  }
  const low = numbers.reduce((a, b) => Math.min(a, b));
  return ramp(HEAT, low, numbers.reduce((a, b) => Math.max(a, b)));
}

/**
 * The cells of a grid that lie in the arena. Each has its middle in radii from the centre.
 * @param {number} size
 * @param {Arena} arena
 */
function* cellsInside(size, { shape }) {
  for (let index = 0; index < size * size; index++) {
    const x = (2 * (index % size) + 1) / size - 1;
    const y = (2 * Math.floor(index / size) + 1) / size - 1;
    if (shape === 'square' || x * x + y * y <= 1) yield { index, x, y };
  }
}

/**
 * Puts each value's label where there is most room: far from other regions, the rim and tokens.
 * @param {import('./field.js').Field} field
 * @param {Scene} scene
 * @returns {Picture['labels']}
 */
function placeLabels({ size, values }, { arena, me, boss }) {
  const toCell = (/** @type {number} */ offset) => Math.floor(size * (offset + 1) / 2);
  const spots = [...cellsInside(LABEL_GRID, arena)]
    .map(({ x, y }) => ({ x, y, value: values[toCell(y) * size + toCell(x)] }));
  const tokens = [me, boss].map(({ x, y }) =>
    ({ x: (x - arena.x) / arena.radius, y: (y - arena.y) / arena.radius }));
  const best = new Map();
  for (const { x, y, value } of spots.filter((spot) => !Number.isNaN(spot.value))) {
    const distanceTo = (/** @type {{ x: number, y: number }} */ to) =>
      Math.sqrt((to.x - x) ** 2 + (to.y - y) ** 2);
    let room = 1 - (arena.shape === 'round' ? Math.hypot(x, y) : Math.max(x, -x, y, -y));
    for (const token of tokens) room = Math.min(room, distanceTo(token) - TOKEN_REACH);
    for (const other of spots) if (other.value !== value) room = Math.min(room, distanceTo(other));
    if (room > (best.get(value)?.room ?? 0)) best.set(value, { x, y, room });
  }
  return [...best].map(([value, { x, y, room }]) => ({
    text: labelOf(value),
    x: arena.x + x * arena.radius,
    y: arena.y + y * arena.radius,
    width: 2 * room * arena.radius,
  }));
}

/**
 * @param {import('./field.js').Field} field
 * @param {import('trigex').Meaning} meaning
 * @param {Scene} scene
 * @returns {Picture}
 */
export function paint(field, meaning, scene) {
  const { size, values } = field;
  const inside = Array.from(cellsInside(size, scene.arena), ({ index }) => values[index]);
  const results = inside.filter((value) => !Number.isNaN(value));
  const { colourOf, legend, hasRegions } = choosePalette(results, meaning);
  const image = new ImageData(size, size);
  const { data } = image;
  for (let i = 0; i < values.length; i++) {
    const colour = Number.isNaN(values[i]) ? FAILED : colourOf(values[i]);
    for (let part = 0; part < 4; part++) data[4 * i + part] = colour[part] ?? 255;
  }
  if (results.length < inside.length) legend.push({ label: _('fails'), colours: [FAILED] });
  return { image, legend, labels: hasRegions ? placeLabels(field, scene) : [] };
}
