// The player and the boss: tokens to drag, arrows to turn them by, and the same as fields.

import { ARROW_OFFSET, Projection } from '../arena/plot.js';
import { byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { isCoordinate } from './scene.js';

/** @import { Point } from '../../painter.js' */
/** @import { Scene } from './scene.js' */
/** @typedef {'me' | 'boss' | 'arena'} Part */

const DEGREES_PER_KEY = 15;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string | undefined>} */
const SHORT_LABELS = { heading: 'θ', radius: 'r' };
/** @type {Record<Part, Record<string, string>>} */
const FIELD_LABELS = {
  boss: { x: _('Boss x'), y: _('Boss y'), heading: _('Boss heading') },
  me: { x: _('Player x'), y: _('Player y'), heading: _('Player heading') },
  arena: { x: _('Arena x'), y: _('Arena y'), radius: _('Arena radius') },
};

/**
 * @param {number} value
 * @param {number} decimals
 */
function rounded(value, decimals) {
  return Number(value.toFixed(decimals));
}

/** @param {number} radians */
function toDegrees(radians) {
  return radians * 180 / Math.PI;
}

/**
 * A typed `90°` is rounded to 15 digits as any formula is, but due east should be exactly π/2.
 * @param {number} radians
 */
function snappedToDegree(radians) {
  const whole = Math.round(toDegrees(radians)) * Math.PI / 180;
  return Math.abs(whole - radians) < 1e-13 ? whole : radians;
}

/**
 * Logs give headings in radians, and the fields show degrees. A plain number of more than a full
 * turn can only be degrees.
 * @param {string} typed
 */
function withUnit(typed) {
  return Math.abs(Number(typed.normalize('NFKC'))) > 2 * Math.PI ? `${typed.trim()}°` : typed;
}

export class ActorControls {
  #scene;
  #onChange;
  #evaluate;
  /** @type {((isReplaced: boolean) => void)[]} */
  #refreshers = [];

  /**
   * @param {Scene} scene
   * @param {() => void} onChange
   * @param {(source: string) => Promise<number | string>} evaluate Gives a number or a fault.
   */
  constructor(scene, onChange, evaluate) {
    this.#scene = scene;
    this.#onChange = onChange;
    this.#evaluate = evaluate;
    this.#addToken('boss', _('Move the boss'), _('Turn the boss'));
    this.#addToken('me', _('Move the player'), _('Turn the player'));
    this.#addFields('boss', element('span', {}, _('Boss')));
    this.#addFields('me', element('span', {}, _('Player')));
    const shape = element('select', { ariaLabel: _('Arena shape') },
      new Option(_('Round'), 'round'), new Option(_('Square'), 'square'));
    shape.onchange = () => {
      scene.arena.shape = shape.value === 'round' ? 'round' : 'square';
      onChange();
    };
    this.#refreshers.push(() => {
      shape.value = scene.arena.shape;
    });
    this.#addFields('arena', shape);
  }

  /**
   * Shows the scene's values. A field that is being typed in keeps its text.
   * @param {boolean} isReplaced Whether it is another scene, whose values replace even that text.
   */
  refresh(isReplaced) {
    for (const refresh of this.#refreshers) refresh(isReplaced);
  }

  get #projection() {
    return new Projection(this.#scene.arena, byId('plot').clientWidth);
  }

  /**
   * @param {string} className
   * @param {string} label
   * @param {(pixel: Point) => void} drag
   * @param {(dx: number, dy: number) => void} nudge Gets an arrow key's direction.
   */
  #addGrip(className, label, drag, nudge) {
    const grip = element('button', { className, title: label, ariaLabel: label });
    grip.onpointerdown = (event) => grip.setPointerCapture(event.pointerId);
    grip.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!grip.hasPointerCapture(pointerId)) return;
      const { left, top } = byId('plot').getBoundingClientRect();
      drag({ x: clientX - left, y: clientY - top });
      this.#onChange();
    };
    grip.onkeydown = (event) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      nudge(direction[0], direction[1]);
      this.#onChange();
    };
    byId('arena').append(grip);
    return grip;
  }

  /**
   * The plot draws the token and its arrow. These are the unseen buttons that lie over them.
   * @param {'me' | 'boss'} who
   * @param {string} moveLabel
   * @param {string} turnLabel
   */
  #addToken(who, moveLabel, turnLabel) {
    const actor = () => this.#scene[who];
    const shownAt = () => this.#projection.keepInView(this.#projection.toPlot(actor()));
    const moveTo = (/** @type {Point} */ { x, y }) =>
      Object.assign(actor(), { x: rounded(x, 1), y: rounded(y, 1) });
    // Whole degrees, so that due east is exactly π/2.
    const turnTo = (/** @type {number} */ degrees) => {
      actor().heading = (180 - (540 - Math.round(degrees)) % 360) * Math.PI / 180;
    };
    const token = this.#addGrip('token', moveLabel,
      (pixel) => moveTo(this.#projection.toGame(this.#projection.keepInView(pixel))),
      (dx, dy) => moveTo({ x: actor().x + dx / 2, y: actor().y + dy / 2 }));
    const handle = this.#addGrip('handle', turnLabel,
      ({ x, y }) => turnTo(toDegrees(Math.atan2(x - shownAt().x, y - shownAt().y))),
      (dx, dy) => turnTo(toDegrees(actor().heading) % 360 - (dx + dy) * DEGREES_PER_KEY));
    this.#refreshers.push(() => {
      const { x, y } = shownAt();
      for (const { style } of [token, handle]) {
        Object.assign(style, { left: `${x}px`, top: `${y}px` });
      }
      handle.style.transform = `rotate(${-actor().heading}rad) translateY(${ARROW_OFFSET + 6}px)`;
    });
  }

  /**
   * @param {Part} part
   * @param {HTMLElement} heading
   */
  #addFields(part, heading) {
    byId('places').append(heading, ...Object.entries(FIELD_LABELS[part]).map(([key, label]) =>
      element('label', {}, SHORT_LABELS[key] ?? key, this.#field(part, key, label))));
  }

  /**
   * @param {Part} part
   * @param {string} key
   * @param {string} ariaLabel
   */
  #field(part, key, ariaLabel) {
    const input = element('input', { ariaLabel, spellcheck: false, autocapitalize: 'off' });
    const faultItem = element('li');
    const showFault = (/** @type {string} */ fault) => {
      input.ariaInvalid = String(fault !== '');
      faultItem.textContent = `${ariaLabel}: ${fault}`;
      if (fault === '') faultItem.remove();
      else byId('place-fault').append(faultItem);
    };
    /** The value before the typing began. A fault goes back to it, past any half-typed number. */
    let settled = 0;
    const refresh = (/** @type {boolean} */ isReplaced) => {
      if (isReplaced) showFault('');
      else if (input === document.activeElement || input.ariaInvalid === 'true') return;
      settled = Reflect.get(this.#scene[part], key);
      input.value =
        key === 'heading' ? `${rounded(toDegrees(settled), 4)}°` : `${rounded(settled, 4)}`;
    };
    input.oninput = async () => {
      const read = await this.#read(key, input.value);
      const value = typeof read === 'number' ? read : settled;
      showFault(typeof read === 'number' ? '' : read);
      if (part === 'arena' && (key === 'x' || key === 'y')) this.#carryActors(key, value);
      Reflect.set(this.#scene[part], key, value);
      this.#onChange();
    };
    input.onblur = () => refresh(false);
    // Moving the token in any other way settles a fault that was left in its field.
    byId('arena').addEventListener('focusin', () => refresh(true));
    this.#refreshers.push(refresh);
    return input;
  }

  /**
   * The value of what was typed into a field, or else its fault.
   * @param {string} key
   * @param {string} typed
   */
  async #read(key, typed) {
    const value = await this.#evaluate(key === 'heading' ? withUnit(typed) : typed);
    if (typed.trim() === '') return _('Type a number.');
    if (typeof value === 'string') return value;
    if (!isCoordinate(value)) return _('This is too far away.');
    if (key === 'heading') return snappedToDegree(value);
    return key === 'radius' && value <= 0 ? _('This must be more than 0.') : value;
  }

  /**
   * Those who stand in the arena go with it when its centre moves, unless a log put them there.
   * @param {'x' | 'y'} axis
   * @param {number} centre
   */
  #carryActors(axis, centre) {
    const { arena, me, boss, moment } = this.#scene;
    for (const actor of moment ? [] : [me, boss]) {
      const offset = actor[axis] - arena[axis];
      if (Math.abs(offset) <= arena.radius) actor[axis] = rounded(centre + offset, 9);
    }
  }
}
