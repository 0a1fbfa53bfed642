// Paints what lies and stands on the floor, for the workbench's arena and the overlay's radar.
// Each page has its own view of the game's places, so lengths here are pixels.

import { _ } from './i18n.js';

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {(place: Point) => Point} ToPlot Gives the pixel of a place in the game. */

/**
 * What the painter reads of an item of `simulator.floor()`.
 * @typedef {Point & { kind: string, name: string, color: ArrayLike<number>, isHollow?: boolean,
 *   outline?: ArrayLike<number>, hole?: ArrayLike<number> }} Painted
 */

const FONT = '"Segoe UI", system-ui, sans-serif';
/** Marks bring their own dark ground, so they look the same on any page and over any shape. */
const DARK = '#0e121c';
/** Shapes lie on one another, so even an opaque one lets the others show through. */
const FILL_OPACITY = 0.4;
const LEAST_EDGE_OPACITY = 0.35;
const MARK_RADIUS = 8;
const MARKER_HEIGHT = 17;
const POINT_RADIUS = 3;
const LABEL_WIDTH = 90;

/**
 * The other head markers show their number.
 * @type {Record<string, string | undefined>}
 */
const SIGNS = { square: '□', circle: '○', cross: '+', triangle: '△' };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Point & { width?: number }} at Text that is wider than the width is cut short.
 * @param {string} font A weight and a size.
 * @param {string} colour
 */
export function write(context, text, { x, y, width = Infinity }, font, colour) {
  context.font = `${font} ${FONT}`;
  context.fillStyle = colour;
  const characters = [...text].slice(0, width); // no character is narrower than a pixel
  let shown = characters.join('');
  while (characters.length > 2 && context.measureText(shown).width > width) {
    characters.pop();
    shown = `${characters.join('')}…`;
  }
  context.fillText(shown, x, y);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} middle The x and the y of the centre.
 * @param {number} reach
 * @param {[font: string, colour: string]} look
 */
export function paintCompass(context, middle, reach, ...look) {
  [_('N'), _('E'), _('S'), _('W')].forEach((letter, i) => {
    const [x, y] = [Math.sin(i * Math.PI / 2), -Math.cos(i * Math.PI / 2)];
    write(context, letter, { x: middle + reach * x, y: middle + reach * y }, ...look);
  });
}

/**
 * @param {Point} centre
 * @param {number} radius
 */
export function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/**
 * @param {Painted} drawing
 * @param {number} opacity
 */
function colourOf({ color }, opacity = 1) {
  return `rgb(${255 * color[0]} ${255 * color[1]} ${255 * color[2]} / ${opacity})`;
}

/**
 * A shape's outline with its hole, or else the badge or point that stands for the drawing.
 * @param {Painted} drawing
 * @param {ToPlot} toPlot
 */
function pathOf(drawing, toPlot) {
  const path = new Path2D();
  for (const corners of [drawing.outline ?? [], drawing.hole ?? []]) {
    const ring = new Path2D();
    for (let i = 0; i < corners.length; i += 2) {
      const { x, y } = toPlot({ x: corners[i], y: corners[i + 1] });
      ring.lineTo(x, y);
    }
    ring.closePath();
    path.addPath(ring);
  }
  return drawing.outline?.length ? path : circle(toPlot(drawing), MARK_RADIUS);
}

/**
 * The shape that a click on a pixel means: the newest that is there.
 * @template {Painted} T
 * @param {CanvasRenderingContext2D} context
 * @param {readonly T[]} floor
 * @param {ToPlot} toPlot
 * @param {Point} pixel
 */
export function shapeAt(context, floor, toPlot, { x, y }) {
  context.save();
  context.resetTransform();
  const found = floor.filter((drawing) =>
    drawing.kind === 'shape' && context.isPointInPath(pathOf(drawing, toPlot), x, y, 'evenodd'));
  context.restore();
  return found.pop();
}

/**
 * Paints the shapes in their packs' colours. They go under the figures.
 * @template {Painted} T
 * @param {CanvasRenderingContext2D} context
 * @param {readonly T[]} floor
 * @param {ToPlot} toPlot
 * @param {(shape: T) => boolean} [isChosen] Such shapes get a heavy edge.
 */
export function paintShapes(context, floor, toPlot, isChosen) {
  context.save();
  context.lineJoin = 'round';
  for (const shape of floor.filter(({ outline }) => outline?.length)) {
    const path = pathOf(shape, toPlot);
    const opacity = shape.color[3];
    context.fillStyle = colourOf(shape, shape.isHollow ? 0 : FILL_OPACITY * opacity);
    context.fill(path, 'evenodd');
    context.strokeStyle = colourOf(shape, Math.max(opacity, LEAST_EDGE_OPACITY));
    context.lineWidth = isChosen?.(shape) ? 4 : 1.5;
    context.stroke(path);
  }
  context.restore();
}

/**
 * As in the game, the waymarks A to D are round, and 1 to 4 square.
 * @param {CanvasRenderingContext2D} context
 * @param {Painted} waymark
 * @param {Point} at
 */
function paintWaymark(context, waymark, at) {
  const side = 2 * MARK_RADIUS - 2;
  const badge = /\d/.test(waymark.name)
    ? new Path2D(`M${at.x - side / 2} ${at.y - side / 2}h${side}v${side}h${-side}z`)
    : circle(at, MARK_RADIUS);
  context.fillStyle = DARK;
  context.fill(badge);
  context.strokeStyle = colourOf(waymark);
  context.stroke(badge);
  write(context, waymark.name, { x: at.x, y: at.y + 1 }, '700 11px', colourOf(waymark));
}

/**
 * A head marker is a filled pin above its bearer, so that `attack1` is not taken for waymark 1.
 * @param {CanvasRenderingContext2D} context
 * @param {Painted} marker
 * @param {Point} at
 */
function paintMarker(context, marker, { x, y: foot }) {
  const y = foot - MARKER_HEIGHT;
  const pin = new Path2D(`M${x} ${y + 11}l-5-6a7 7 0 1 1 10 0z`);
  context.strokeStyle = DARK;
  context.stroke(pin);
  context.fillStyle = colourOf(marker);
  context.fill(pin);
  write(context, SIGNS[marker.name] ?? marker.name.slice(-1), { x, y: y + 1 }, '700 11px', DARK);
}

/**
 * An asset whose shape is not known is a point with its name.
 * @param {CanvasRenderingContext2D} context
 * @param {Painted} shape
 * @param {Point} at
 */
function paintPoint(context, shape, at) {
  context.strokeStyle = DARK;
  context.stroke(circle(at, POINT_RADIUS));
  context.fillStyle = colourOf(shape);
  context.fill(circle(at, POINT_RADIUS));
  const below = { x: at.x, y: at.y + 3 * POINT_RADIUS, width: LABEL_WIDTH };
  write(context, shape.name, below, '10px', colourOf(shape));
}

/**
 * Paints what has no outline: waymarks, head markers and unknown assets.
 * @param {CanvasRenderingContext2D} context
 * @param {readonly Painted[]} floor
 * @param {ToPlot} toPlot
 */
export function paintMarks(context, floor, toPlot) {
  context.save();
  Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineWidth: 1.5 });
  for (const drawing of floor.filter(({ outline }) => !outline?.length)) {
    const paint = { waymark: paintWaymark, marker: paintMarker }[drawing.kind] ?? paintPoint;
    paint(context, drawing, toPlot(drawing));
  }
  context.restore();
}

/**
 * A player or an enemy: a dot that points the way it faces.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} at
 * @param {{ heading: number, radius: number, colour: string, edge?: string }} look
 */
export function paintFigure(context, { x, y }, { heading, radius, colour, edge = DARK }) {
  const figure = new Path2D();
  figure.arc(0, 0, radius, 0.8 * Math.PI, 0.2 * Math.PI);
  figure.lineTo(0, 1.9 * radius);
  figure.closePath();
  context.save();
  context.translate(x, y);
  context.rotate(-heading); // heading 0 faces south, and grows counterclockwise
  Object.assign(context, { strokeStyle: edge, fillStyle: colour, lineWidth: 2 });
  context.stroke(figure);
  context.fill(figure);
  context.restore();
}
