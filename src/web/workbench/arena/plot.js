// Draws the arena of either view. Lengths are CSS pixels, so text stays legible on a small screen.

import { contextOf, element } from '../../dom.js';
import {
  circle, paintCompass, paintFigure, paintMarks, paintShapes, shapeAt, write,
} from '../../painter.js';
import { saveFile } from '../widgets.js';
import { labelOf } from './palette.js';

/** @import { Point } from '../../painter.js' */
/** @import { Shape } from '../fight/recorder.js' */
/** @import { Arena } from '../formula/scene.js' */
/** @import { Figure } from './entities.js' */
/** @import { Colour, LegendEntry, Picture } from './palette.js' */
/**
 * @typedef {object} Drawing
 * @property {Arena} arena
 * @property {Figure[]} figures Later ones lie on top.
 * @property {Picture} [picture]
 * @property {[from: Point, to: Point]} [path] A result that is a place, and the way to it.
 * @property {Shape[]} [floor] What packs have drawn.
 * @property {(shape: Shape) => boolean} [isChosen]
 */

const MARGIN = 32;
const TOKEN_RADIUS = 14;
const DOT_RADIUS = 6;
const NAME_OFFSET = 17;
const NAME_WIDTH = 120;
export const ARROW_OFFSET = 30;
export const PATH_COLOUR = [40, 140, 240];
const SAVED_SIDE = 640;
const SAVED_LINE = 26;

/** @param {string} name */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {Colour} colour */
function css([red, green, blue, alpha]) {
  return alpha === 0 ? themeColour('floor') : `rgb(${red} ${green} ${blue})`;
}

/** Converts between places in the game and pixels of a square plot. */
export class Projection {
  /**
   * @param {Arena} arena
   * @param {number} side
   */
  constructor(arena, side) {
    this.arena = arena;
    this.side = side;
    this.scale = (side / 2 - MARGIN) / arena.radius;
  }

  /** @param {Point} place */
  toPlot({ x, y }) {
    const { arena, side, scale } = this;
    return { x: side / 2 + (x - arena.x) * scale, y: side / 2 + (y - arena.y) * scale };
  }

  /** @param {Point} pixel */
  toGame({ x, y }) {
    const { arena, side, scale } = this;
    return { x: arena.x + (x - side / 2) / scale, y: arena.y + (y - side / 2) / scale };
  }

  /** @param {Point} pixel */
  keepInView({ x, y }) {
    const clamp = (/** @type {number} */ at) =>
      Math.min(Math.max(at, TOKEN_RADIUS), this.side - TOKEN_RADIUS);
    return { x: clamp(x), y: clamp(y) };
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Projection} projection
 * @param {Drawing['picture']} picture
 */
function drawGround(context, projection, picture) {
  const { side, arena } = projection;
  const inner = side - 2 * MARGIN;
  const outline = arena.shape === 'round'
    ? circle({ x: side / 2, y: side / 2 }, inner / 2)
    : new Path2D(`M${MARGIN} ${MARGIN}h${inner}v${inner}h${-inner}z`);
  context.fillStyle = themeColour('floor');
  context.fill(outline);
  if (picture) {
    const layer = element('canvas', { width: picture.image.width, height: picture.image.height });
    contextOf(layer).putImageData(picture.image, 0, 0);
    context.save();
    context.clip(outline);
    context.drawImage(layer, MARGIN, MARGIN, inner, inner);
    context.restore();
    for (const label of picture.labels) {
      const at = { ...projection.toPlot(label), width: label.width * projection.scale };
      write(context, label.text, at, '600 15px', '#fff');
    }
  }
  context.strokeStyle = themeColour('quiet');
  context.stroke(outline);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Projection} projection
 */
function drawAxes(context, { arena, side }) {
  const inner = side - 2 * MARGIN;
  const [near, middle, far] = [MARGIN / 2, side / 2, side - MARGIN / 2];
  context.strokeStyle = 'rgb(128 140 160 / 22%)';
  for (const step of [-1, -0.5, 0, 0.5, 1]) {
    const at = middle + step * inner / 2;
    context.stroke(new Path2D(`M${at} ${MARGIN}v${inner}M${MARGIN} ${at}h${inner}`));
    if (step === 0) continue;
    const offset = step * arena.radius;
    write(context, labelOf(arena.x + offset), { x: at, y: far }, '12px', themeColour('quiet'));
    write(context, labelOf(arena.y + offset), { x: near, y: at }, '12px', themeColour('quiet'));
  }
  paintCompass(context, middle, far - middle, '600 14px', themeColour('text'));
}

/**
 * A token, which the user can drag, is large and has an arrow. Others are the painter's dots.
 * @param {CanvasRenderingContext2D} context
 * @param {Projection} projection
 * @param {Figure} figure
 */
function drawFigure(context, projection, figure) {
  const { kind, heading, label, isToken } = figure;
  const place = projection.toPlot(figure);
  const [colour, edge] = [themeColour(kind), themeColour('field')];
  if (!isToken) {
    const radius = kind === 'me' || kind === 'boss' ? 1.3 * DOT_RADIUS : DOT_RADIUS;
    paintFigure(context, place, { heading, radius, colour, edge });
    return;
  }
  const { x, y } = projection.keepInView(place);
  const shape = circle({ x: 0, y: 0 }, TOKEN_RADIUS);
  shape.addPath(new Path2D(`M0 ${ARROW_OFFSET + 12}l-12-24 12 6 12-6z`));
  context.save();
  context.translate(x, y);
  context.rotate(-heading);
  Object.assign(context, { lineWidth: 3, strokeStyle: edge, fillStyle: colour });
  context.stroke(shape);
  context.fill(shape);
  context.restore();
  write(context, label, { x, y: y + 1 }, '700 13px', edge);
}

/**
 * Writes a dot's name behind its back, where its arrow is not.
 * @param {CanvasRenderingContext2D} context
 * @param {Projection} projection
 * @param {Figure} figure
 */
function nameDot(context, projection, figure) {
  const { x, y } = projection.toPlot(figure);
  const above = Math.cos(figure.heading) > -0.5 ? 1 : -1;
  const at = { x, y: y - above * NAME_OFFSET, width: NAME_WIDTH };
  context.save();
  // A glow in the page's colour keeps the name legible on a plot of any colour.
  Object.assign(context, { shadowColor: themeColour('field'), shadowBlur: 4 });
  write(context, labelOf(figure.label || ' '), at, '12px', themeColour('text'));
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} side
 * @param {Drawing} drawing
 */
function draw(context, side, { arena, figures, picture, path, floor = [], isChosen }) {
  const projection = new Projection(arena, side);
  const toPlot = projection.toPlot.bind(projection);
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  drawGround(context, projection, picture);
  context.save();
  // A cone often reaches far past the arena, and would cover the axes.
  context.clip(new Path2D(`M${MARGIN} ${MARGIN}H${side - MARGIN}V${side - MARGIN}H${MARGIN}z`));
  paintShapes(context, floor, toPlot, isChosen);
  context.restore();
  drawAxes(context, projection);
  if (path) {
    const [from, to] = path.map(toPlot);
    context.save();
    context.strokeStyle = context.fillStyle = css(PATH_COLOUR);
    context.lineWidth = 2;
    context.setLineDash([4, 4]);
    context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
    context.fill(circle(to, DOT_RADIUS));
    context.restore();
  }
  for (const figure of figures) drawFigure(context, projection, figure);
  // Of dots on one spot, only the topmost is seen, and so only that is named.
  const dots = figures.filter(({ isToken }) => !isToken);
  const topmost = new Map(dots.map((dot) => [`${dot.x} ${dot.y}`, dot]));
  for (const dot of topmost.values()) nameDot(context, projection, dot);
  paintMarks(context, floor, toPlot);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Drawing} drawing
 */
export function drawPlot(canvas, drawing) {
  const side = canvas.clientWidth;
  if (side <= 2 * MARGIN) return; // its view is hidden
  canvas.width = canvas.height = Math.round(side * devicePixelRatio);
  const context = contextOf(canvas);
  context.scale(canvas.width / side, canvas.width / side);
  draw(context, side, drawing);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Drawing} drawing
 * @param {Point} pixel
 */
export function shapeUnder(canvas, { arena, floor = [] }, pixel) {
  const projection = new Projection(arena, canvas.clientWidth);
  return shapeAt(contextOf(canvas), floor, (place) => projection.toPlot(place), pixel);
}

/**
 * @param {HTMLElement} list
 * @param {LegendEntry[]} entries
 */
export function showLegend(list, entries) {
  list.replaceChildren(...entries.map(({ label, colours, endLabel }) => {
    const swatch = element('i', { className: endLabel ? 'ramp' : '' });
    swatch.style.background = endLabel
      ? `linear-gradient(to right, ${colours.map(css).join(', ')})`
      : css(colours[0]);
    return element('li', {}, ...(endLabel ? [label, swatch, endLabel] : [swatch, label]));
  }));
}

/**
 * Saves a PNG of the plot, with a caption above it and its legend below.
 * @param {Drawing} drawing
 * @param {string} caption
 * @param {LegendEntry[]} legend
 */
export function savePicture(drawing, caption, legend) {
  const longest = Math.max(0, ...legend.map(({ label }) => label.length));
  const columns = longest <= 8 ? 4 : longest <= 20 ? 2 : 1;
  const height = SAVED_SIDE + SAVED_LINE * (2 + Math.ceil(legend.length / columns));
  const canvas = element('canvas', { width: 2 * SAVED_SIDE, height: 2 * height });
  const context = contextOf(canvas);
  context.scale(2, 2);
  context.fillStyle = themeColour('panel');
  context.fillRect(0, 0, SAVED_SIDE, height);
  const top = { x: MARGIN, y: SAVED_LINE, width: SAVED_SIDE - 2 * MARGIN };
  write(context, caption, top, '600 15px', themeColour('text'));
  context.translate(0, 1.5 * SAVED_LINE);
  draw(context, SAVED_SIDE, drawing);
  context.textAlign = 'left';
  legend.forEach(({ label, colours, endLabel }, index) => {
    const x = MARGIN + (index % columns) * (SAVED_SIDE - 2 * MARGIN) / columns;
    const y = SAVED_SIDE + SAVED_LINE * (Math.floor(index / columns) + 0.3);
    colours.forEach((colour, stop) => {
      context.fillStyle = css(colour);
      context.fillRect(x + 10 * stop, y - 7, 14, 14);
    });
    const text = endLabel ? `${label} … ${endLabel}` : label;
    const at = { x: x + 10 * colours.length + 10, y, width: SAVED_SIDE - 3 * MARGIN };
    write(context, text, at, '13px', themeColour('text'));
  });
  canvas.toBlob((blob) => blob && saveFile(blob, 'trigex.png'));
}
