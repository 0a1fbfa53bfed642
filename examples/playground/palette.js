// Chooses the colours of a field, and the legend that goes with them.

/** @typedef {readonly number[]} Colour Red, green and blue. */
/** @typedef {{ label: string, colours: Colour[], endLabel?: string }} LegendEntry */
/**
 * @typedef {object} Palette
 * @property {(value: number | string) => Colour} colourOf
 * @property {LegendEntry[]} legend
 * @property {boolean} hasRegions Whether each value has an area that can bear its label.
 */

export const FLOOR = [38, 46, 62];
export const FAILED = [112, 60, 128];
const TRUE = [214, 84, 70];
const HEAT = [[36, 44, 92], [40, 104, 140], [56, 158, 130], [168, 196, 96], [246, 226, 128]];
const WHEEL = [[64, 120, 200], [70, 170, 130], [214, 180, 80], [208, 92, 110], [64, 120, 200]];
const REGIONS = [
  [58, 112, 176], [196, 122, 54], [62, 144, 104], [180, 78, 92], [122, 104, 186], [150, 140, 56],
  [48, 146, 160], [176, 96, 150], [40, 76, 122], [136, 84, 40], [42, 98, 72], [124, 54, 64],
  [84, 72, 130], [102, 96, 40], [34, 100, 110], [110, 118, 134],
];
const SHADES = 256;
const MAX_LABEL = 20;

/** @param {number | string} value */
export function labelOf(value) {
  if (typeof value === 'number') {
    return String(Number(Math.abs(value) < 10 ? value.toPrecision(4) : value.toFixed(2)));
  }
  if (value === '') return '(empty)';
  return value.length > MAX_LABEL ? `${value.slice(0, MAX_LABEL)}…` : value;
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
export function choosePalette(values, meaning) {
  if (meaning === 'truth') {
    const colours = new Map([[1, TRUE], [0, FLOOR]]);
    return { ...discrete(colours, (value) => (value ? 'true' : 'false')), hasRegions: false };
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
    const colours = new Map([['too many different texts to colour', FLOOR]]);
    return { ...discrete(colours, String), hasRegions: false };
  }
  const low = numbers.reduce((a, b) => Math.min(a, b));
  return ramp(HEAT, low, numbers.reduce((a, b) => Math.max(a, b)));
}
