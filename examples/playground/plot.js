import { byId, contextOf, element } from './dom.js';
import { choosePalette, FAILED, FLOOR, labelOf } from './palette.js';

/** @typedef {import('./scene.js').Arena} Arena */
/** @typedef {import('./field.js').Field} Field */
/** @typedef {import('./palette.js').LegendEntry} LegendEntry */

// The plot is drawn in units of its own, whatever its size on the screen.
const SIDE = 500;
const MARGIN = 34;
const INNER = SIDE - 2 * MARGIN;
const MARKER = [108, 184, 255];

/**
 * A place in the game, as fractions of the plot's width and height.
 * @param {Arena} arena
 * @param {{ x: number, y: number }} place
 */
export function toPlot(arena, { x, y }) {
  const scale = INNER / SIDE / (2 * arena.radius);
  return { x: 0.5 + (x - arena.x) * scale, y: 0.5 + (y - arena.y) * scale };
}

/**
 * @param {Arena} arena
 * @param {{ x: number, y: number }} fractions
 */
export function fromPlot(arena, { x, y }) {
  const scale = 2 * arena.radius * SIDE / INNER;
  return { x: arena.x + (x - 0.5) * scale, y: arena.y + (y - 0.5) * scale };
}

/** @param {import('./palette.js').Colour} colour */
function css(colour) {
  return `rgb(${colour.join(' ')})`;
}

/**
 * The indices of the cells that lie in the arena.
 * @param {Field} field
 * @param {Arena} arena
 */
function cellsInside({ size }, { shape }) {
  const cells = [];
  for (let i = 0; i < size * size; i++) {
    const [dx, dy] = [i % size + 0.5 - size / 2, Math.floor(i / size) + 0.5 - size / 2];
    if (shape === 'square' || 4 * (dx * dx + dy * dy) <= size * size) cells.push(i);
  }
  return cells;
}

/**
 * Writes each value at the middle of its region, if that is a part of the region.
 * @param {CanvasRenderingContext2D} context
 * @param {Field} field
 * @param {number[]} cells
 */
function labelRegions(context, { size, values }, cells) {
  const regions = new Map();
  for (const i of cells) {
    if (!regions.has(values[i])) regions.set(values[i], { columns: 0, rows: 0, count: 0 });
    const region = regions.get(values[i]);
    region.columns += i % size + 0.5;
    region.rows += Math.floor(i / size) + 0.5;
    region.count++;
  }
  context.fillStyle = '#fff';
  context.font = '600 16px "Segoe UI", system-ui, sans-serif';
  for (const [value, { columns, rows, count }] of regions) {
    const [column, row] = [columns / count, rows / count];
    if (values[Math.floor(row) * size + Math.floor(column)] !== value) continue;
    context.fillText(labelOf(value), MARGIN + INNER * column / size, MARGIN + INNER * row / size);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Field} field
 * @param {Arena} arena
 * @param {import('trigex').Meaning} meaning
 * @returns {LegendEntry[]}
 */
function drawField(context, field, arena, meaning) {
  const { size, values } = field;
  const cells = cellsInside(field, arena);
  const results = cells.map((i) => values[i]).filter((value) => !Number.isNaN(value));
  const palette = choosePalette(results, meaning);
  const image = new ImageData(size, size);
  const { data } = image;
  for (let i = 0; i < values.length; i++) {
    const colour = Number.isNaN(values[i]) ? FAILED : palette.colourOf(values[i]);
    for (let part = 0; part < 4; part++) data[4 * i + part] = colour[part] ?? 255;
  }
  const layer = element('canvas', { width: size, height: size });
  contextOf(layer).putImageData(image, 0, 0);
  context.drawImage(layer, MARGIN, MARGIN, INNER, INNER);
  if (palette.hasRegions) labelRegions(context, field, cells);
  const failures = results.length < cells.length ? [{ label: 'fails', colours: [FAILED] }] : [];
  return [...palette.legend, ...failures];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Arena} arena
 */
function drawAxes(context, arena) {
  context.strokeStyle = 'rgb(255 255 255 / 8%)';
  context.fillStyle = '#9aa5b9';
  context.font = '11px "Segoe UI", system-ui, sans-serif';
  for (const step of [-1, -0.5, 0, 0.5, 1]) {
    const at = SIDE / 2 + step * INNER / 2;
    context.stroke(new Path2D(`M${at} ${MARGIN}v${INNER}M${MARGIN} ${at}h${INNER}`));
    if (step === 0) continue;
    context.fillText(labelOf(arena.x + step * arena.radius), at, SIDE - MARGIN / 2);
    context.fillText(labelOf(arena.y + step * arena.radius), MARGIN / 2, at);
  }
  context.fillStyle = '#e7ebf3';
  context.font = '600 14px "Segoe UI", system-ui, sans-serif';
  const rim = (SIDE - MARGIN) / 2;
  const compass = { N: [0, -rim], E: [rim, 0], S: [0, rim], W: [-rim, 0] };
  for (const [letter, [dx, dy]] of Object.entries(compass)) {
    context.fillText(letter, SIDE / 2 + dx, SIDE / 2 + dy);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import('./scene.js').Scene} scene
 * @param {import('trigex').Vector} point
 * @returns {LegendEntry}
 */
function drawPoint(context, { arena, me }, [x, y]) {
  const [from, to] = [toPlot(arena, me), toPlot(arena, { x, y })];
  context.strokeStyle = context.fillStyle = css(MARKER);
  context.lineWidth = 2;
  context.setLineDash([4, 4]);
  context.stroke(new Path2D(`M${SIDE * from.x} ${SIDE * from.y}L${SIDE * to.x} ${SIDE * to.y}`));
  context.beginPath();
  context.arc(SIDE * to.x, SIDE * to.y, 6, 0, 2 * Math.PI);
  context.fill();
  return { label: 'the result, as a place', colours: [MARKER] };
}

/** @param {LegendEntry[]} entries */
function showLegend(entries) {
  byId('legend').replaceChildren(...entries.map(({ label, colours, endLabel }) => {
    const swatch = element('i', { className: endLabel ? 'ramp' : '' });
    swatch.style.background = endLabel
      ? `linear-gradient(to right, ${colours.map(css).join(', ')})`
      : css(colours[0]);
    return element('li', {}, ...(endLabel ? [label, swatch, endLabel] : [swatch, label]));
  }));
}

/**
 * @param {import('./scene.js').Scene} scene
 * @param {object} content
 * @param {Field} [content.field]
 * @param {import('trigex').Meaning} [content.meaning]
 * @param {import('trigex').Vector} [content.point]
 */
export function drawPlot(scene, { field, meaning = 'number', point }) {
  const canvas = byId('plot', HTMLCanvasElement);
  canvas.width = canvas.height = Math.round(canvas.clientWidth * devicePixelRatio);
  const context = contextOf(canvas);
  context.scale(canvas.width / SIDE, canvas.height / SIDE);
  context.textAlign = 'center';
  context.textBaseline = 'middle';

  const outline = new Path2D();
  if (scene.arena.shape === 'round') outline.arc(SIDE / 2, SIDE / 2, INNER / 2, 0, 2 * Math.PI);
  else outline.rect(MARGIN, MARGIN, INNER, INNER);
  context.fillStyle = css(FLOOR);
  context.fill(outline);
  context.save();
  context.clip(outline);
  const legend = field ? drawField(context, field, scene.arena, meaning) : [];
  context.restore();
  context.strokeStyle = '#5b677f';
  context.stroke(outline);
  drawAxes(context, scene.arena);
  if (point) legend.push(drawPoint(context, scene, point));
  showLegend(legend);
}
