// Checks, compiles and runs the rules of rules.js.

import { TrigexError } from 'trigex';

import { _ } from '../i18n.js';
import { attempt, describe, reportFault } from './faults.js';

/** @import { Engine, Formula, Template } from 'trigex' */

/**
 * @typedef {object} Rule See rules.js.
 * @property {string} name
 * @property {string} regex
 * @property {string} [condition]
 * @property {string} [callout]
 * @property {string} [danger]
 * @property {string} [seconds]
 */

/** @typedef {{ engine: Engine, fight: import('./fight.js').Fight }} Context */
/** @typedef {Record<string, string>} Captures */

const KEYS = ['name', 'regex', 'condition', 'callout', 'danger', 'seconds'];

/**
 * The start of a placeholder, up to its members: `${_me` or `${_entity[${id}]`.
 * @param {string} placeholder
 */
function lookUpIn(placeholder) {
  let end = placeholder.search(/[.[}]/);
  for (let depth = 0; end < placeholder.length && (depth > 0 || placeholder[end] === '['); end++) {
    depth += Number(placeholder[end] === '[') - Number(placeholder[end] === ']');
  }
  return placeholder.slice(0, end);
}

/**
 * One expression of a rule. The language reads a missing entity as standing at (0, 0) and facing
 * south, which would send a player the wrong way, so here it is a fault unless the expression
 * itself asks for `Exist`.
 * @template {Formula | Template} Program
 */
class Expression {
  #context;
  #lookUps;

  /**
   * @param {Context} context
   * @param {Program} program
   */
  constructor(context, program) {
    const { source } = program;
    const reads = /[.,]\s*Exist\b/i.test(source) ? [] : program.reads();
    this.#context = context;
    this.program = program;
    this.#lookUps = reads.filter(({ from }) => from === 'entities').map(({ start, end }) => {
      const placeholder = source.slice(start, end);
      const lookUp = lookUpIn(placeholder);
      return {
        placeholder,
        id: context.engine.template(`${lookUp}.ID}`),
        needsPlace: !/^(\.(Name|ID))?}$/i.test(placeholder.slice(lookUp.length)),
      };
    });
  }

  get needsPlaces() {
    return this.#lookUps.some(({ needsPlace }) => needsPlace);
  }

  /** The program, once it is sure that all its entities are there. */
  get checked() {
    for (const { placeholder, id, needsPlace } of this.#lookUps) {
      const found = parseInt(id.tryRun() ?? '', 16); // NaN if the program will fail by itself
      if (found === 0 || (found && needsPlace && !this.#context.fight.isPlaced(found))) {
        throw new Error(_('the entity in %s is not there', placeholder));
      }
    }
    return this.program;
  }
}

/** @param {unknown} value */
function asNumber(value) {
  if (typeof value !== 'number') throw new Error(_('it gives a vector, not a number'));
  return value;
}

/** @param {unknown} value */
function asSource(value) {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  throw new Error(value === undefined ? _('it is missing') : _('it must be text in quotes'));
}

/**
 * JavaScript drops the backslashes of a regex in plain quotes, and the bars between a line's fields
 * then mean "or". The signs are a bare bar after the type, or an alternative that fits anything.
 * @param {Engine} engine
 * @param {string} pattern
 */
function compileRegex(engine, pattern) {
  const regex = engine.regex(pattern);
  const hasBareBars = pattern.includes('|') && !pattern.includes('\\');
  if (hasBareBars && (/^\^\d+\|(?!\^)/.test(pattern) || regex.match(''))) {
    throw new Error(_('it has lost its backslashes; write it as String.raw`…`, not in quotes'));
  }
  return regex;
}

/**
 * @template T
 * @param {string} key
 * @param {() => T} task
 */
function inKey(key, task) {
  try {
    return task();
  } catch (error) {
    const hasPlace = error instanceof TrigexError && (error.end > 0 || error.code === 'syntax');
    const place = hasPlace ? _('%s, character %s', key, error.start + 1) : key;
    throw new Error(`${place}: ${describe(error)}`, { cause: error });
  }
}

class CompiledRule {
  #context;
  #name;
  #regex;
  #condition;
  #callout;
  #danger;
  #seconds;

  /**
   * @param {Context} context
   * @param {string} name
   * @param {Partial<Rule>} rule
   */
  constructor(context, name, { regex, condition = '1', callout = '', danger, seconds = '5' }) {
    const { engine } = context;
    const formula = (/** @type {string} */ key, /** @type {unknown} */ source) =>
      inKey(key, () => new Expression(context, engine.formula(asSource(source))));
    this.#context = context;
    this.#name = name;
    this.#regex = inKey('regex', () => compileRegex(engine, asSource(regex)));
    this.#condition = formula('condition', condition);
    this.#callout =
      inKey('callout', () => new Expression(context, engine.template(asSource(callout))));
    this.#danger = danger === undefined ? undefined : formula('danger', danger);
    this.#seconds = formula('seconds', seconds);
  }

  /**
   * What the rule shows for a line, if anything.
   * @param {string} line
   */
  apply(line) {
    return attempt(this, this.#name, () => {
      const captures = inKey('regex', () => this.#regex.match(line));
      return captures && this.#using(captures, () => this.#fire(captures));
    });
  }

  /**
   * The packs' firings are laid over this state, so the captures must not stay in it.
   * @template T
   * @param {Captures} captures
   * @param {() => T} task
   */
  #using(captures, task) {
    const { state } = this.#context.engine;
    try {
      state.setCaptures(captures);
      return task();
    } finally {
      state.unset('captures');
    }
  }

  /** @param {Captures} captures */
  #fire(captures) {
    const { fight } = this.#context;
    if (inKey('condition', () => asNumber(this.#condition.checked.run())) === 0) return null;
    const text = inKey('callout', () => this.#callout.checked.run());
    const end = fight.time + 1000 * inKey('seconds', () => asNumber(this.#seconds.checked.run()));
    const danger = this.#danger;
    /** @type {import('./radar.js').Area | undefined} */
    const area = danger && ((points) => attempt(danger, this.#name, () =>
      this.#using(captures, () => inKey('danger', () => dangerAt(danger.checked, points)))));
    const isDoubtful = !fight.isFresh && (this.#condition.needsPlaces || this.#callout.needsPlaces);
    return { text, area, isDoubtful, update: (/** @type {number} */ now) => now < end };
  }
}

/**
 * @param {Formula} formula
 * @param {import('./radar.js').Points} points
 */
function dangerAt(formula, points) {
  const { x, y, failed } = formula.runColumns(points);
  if (y || failed === x.length) {
    asNumber(formula.run()); // columns do not say why they failed
    throw new Error(_('it fails at every point of the radar'));
  }
  return x;
}

/**
 * Compiles the rules that can be, and reports the faults of all.
 * @param {Context} context
 * @param {unknown[]} rules
 */
export function compileRules(context, rules) {
  return rules.flatMap((rule, index) => {
    const given = /** @type {Partial<Rule>} */ (Object(rule));
    const name = String(given.name ?? _('Rule %s', index + 1));
    const complain = (/** @type {string} */ text) => reportFault(Symbol(), `${name}: ${text}`);
    try {
      if (given !== rule) throw new Error(_('a rule must stand in { }, and this is %s', `${rule}`));
      for (const key of Object.keys(given).filter((each) => !KEYS.includes(each))) {
        complain(_("unknown key '%s'; the keys are %s", key, KEYS.join(', ')));
      }
      return new CompiledRule(context, name, given);
    } catch (error) {
      complain(describe(error));
      return [];
    }
  });
}

/**
 * The rules, once rules.js has run, or why there are none. Call this before it runs.
 * @returns {Promise<{ rules: unknown[], fault?: string }>}
 */
export async function loadRules() {
  /** @type {ErrorEvent | undefined} */
  let error;
  addEventListener('error', (event) => (error = event), { once: true });
  await new Promise((resume) => document.addEventListener('DOMContentLoaded', resume));
  const rules = Reflect.get(window, 'trigexRules');
  if (Array.isArray(rules)) return { rules };
  if (!error) return { rules: [], fault: _('rules.js is missing, or does not set trigexRules') };
  // A browser tells a page that was opened from disk nothing about an error in another file.
  const fault = error.lineno > 0 ? _('rules.js, line %s: %s', error.lineno, error.message)
    : _("rules.js has an error. Its line is in OverlayPlugin's log, or the browser's console.");
  return { rules: [], fault };
}
