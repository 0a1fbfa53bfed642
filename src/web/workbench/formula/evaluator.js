// All that the formula view asks of the library. It runs in a Worker.

import { TrigexError } from 'trigex';

import { sampleField } from '../arena/field.js';
import { paint } from '../arena/palette.js';
import { actorOf, arenaAround, likelyBoss } from '../arena/entities.js';
import { _ } from '../../i18n.js';
import { emptyScene, KINDS } from './scene.js';
import { BOSS_ID, Stage } from './stage.js';

/** @typedef {import('trigex').Mode} Mode */
/** @typedef {import('./scene.js').Scene} Scene */
/**
 * @typedef {import('trigex').Span & {
 *   kind: 'error' | 'warning' | 'note', text: string, details: string[] }} Remark
 */
/**
 * @typedef {object} Answer
 * @property {number | string | import('trigex').Vector} [value]
 * @property {string} result The value, printed.
 * @property {string} gloss The value in other words.
 * @property {Remark[]} remarks
 * @property {string[][]} steps Each a piece of the expression, and its value.
 */

const MAX_ROWS = 200;
const MAX_SHOWN_LENGTH = 10_000;
const MAX_COLOURED_LENGTH = 100_000;
const COMPASS = [
  _('south'), _('southeast'), _('east'), _('northeast'),
  _('north'), _('northwest'), _('west'), _('southwest'),
];
/** @type {Record<string, string | undefined>} */
const STAGES = { pasted: _('after pasting'), bracketed: _('as it is read') };

/** @type {[store: import('trigex').Store, prefix: string][]} */
const VARIABLE_STORES = [
  ['scalars', 'v'], ['lists', 'l'], ['dicts', 'd'], ['tables', 't'], ['env', 'env'],
  ['persistent.scalars', 'pv'], ['persistent.lists', 'pl'], ['persistent.dicts', 'pd'],
  ['persistent.tables', 'pt'],
];

/** @param {string} text */
function shorten(text) {
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text;
}

/**
 * @param {Answer['value']} value
 * @param {import('trigex').Meaning} meaning
 */
function glossOf(value, meaning) {
  if (value === '') return _('empty text');
  if (typeof value !== 'number') return '';
  if (meaning === 'truth') return value === 0 ? _('false') : _('true');
  if (meaning !== 'heading') return '';
  const point = COMPASS.at(Math.round(value / (Math.PI / 4)) % COMPASS.length);
  return `${(value * 180 / Math.PI).toFixed(1)}°, ${point}`;
}

/**
 * @param {unknown} error
 * @returns {Remark}
 */
function remarkOn(error) {
  if (!(error instanceof TrigexError)) throw error;
  const { message, hint, pasted, start, end } = error;
  const details = [hint, pasted ? _('after pasting: %s', pasted.text) : ''].filter(Boolean);
  return { kind: 'error', text: message, details, start, end };
}

/**
 * A stage that changed nothing is left out, and so is one that the next step repeats.
 * @param {import('trigex').Finding[]} findings
 * @param {string} source
 */
function stepsOf(findings, source) {
  const rows = findings.filter(({ kind }) => kind === 'step' || STAGES[kind]).slice(0, MAX_ROWS);
  return rows.flatMap(({ kind, text, detail }, index) => {
    if (kind === 'step') return [[text, detail || _('(empty)')].map(shorten)];
    const [before, after] = [rows[index - 1], rows.slice(index).find((it) => it.kind === 'step')];
    const isNews = ![source, before?.text, after?.text].includes(text);
    return isNews ? [[shorten(text), `← ${STAGES[kind]}`]] : [];
  });
}

/**
 * Runs an expression, and puts what happened into words. The caller disposes of the program.
 * @param {import('trigex').Engine} engine
 * @param {Mode} mode
 * @param {string} source
 * @returns {{ answer: Answer, program?: import('../arena/field.js').Program }}
 */
function explain(engine, mode, source) {
  let program;
  try {
    program = engine[mode](source);
  } catch (error) {
    return { answer: { result: '', gloss: '', remarks: [remarkOn(error)], steps: [] } };
  }
  const { value, error, findings } = program.explain();
  /** @type {Remark[]} */
  const warnings = findings.filter(({ kind }) => kind === 'warning').slice(0, MAX_ROWS)
    .map(({ text, detail, start, end }) =>
      ({ kind: 'warning', text, details: [detail].filter(Boolean), start, end }));
  const answer = {
    value,
    result: value === undefined ? '' : shorten(engine.format(value)),
    gloss: glossOf(value, program.meaning),
    remarks: [...(error ? [remarkOn(error)] : []), ...warnings],
    steps: stepsOf(findings, source),
  };
  return { answer, program };
}

/**
 * A word that touches a placeholder is only a part of what pasting makes, as the x in 0x${id} is.
 * @param {string} source
 * @param {import('trigex').Segment} segment
 */
function isBareName(source, { syntax, start, end }) {
  return syntax === 'input' && source[start - 1] !== '}' && !source.startsWith('${', end);
}

export class Evaluator {
  #engine;
  #createForeignEngine;
  #stage;

  /**
   * @param {import('trigex').Engine} engine
   * @param {() => Promise<import('trigex').Engine>} createForeignEngine For the other language.
   */
  constructor(engine, createForeignEngine) {
    this.#engine = engine;
    this.#createForeignEngine = createForeignEngine;
    this.#stage = new Stage(engine, emptyScene());
  }

  /** @param {Scene} scene */
  #load(scene) {
    const stage = new Stage(this.#engine, scene);
    this.#stage.dispose();
    return (this.#stage = stage);
  }

  /**
   * @param {Scene} scene
   * @param {number} patience How many times the usual time the plot may take.
   */
  evaluate(scene, patience) {
    const { mode, source } = scene;
    const stage = this.#load(scene);
    const { answer, program } = explain(this.#engine, mode, source);
    const isPlace = typeof answer.value === 'object';
    const field = program && !isPlace ? sampleField(stage, program, scene, patience) : undefined;
    const picture = field && program && paint(field, program.meaning, scene);
    program?.dispose();
    return {
      answer,
      picture,
      segments: source.length <= MAX_COLOURED_LENGTH ? this.#engine.highlight(source, mode) : [],
      faults: stage.faults,
      others: stage.others.map(actorOf),
    };
  }

  /**
   * The value of what was typed into one of the arena's fields, or else its fault.
   * @param {string} source
   */
  number(source) {
    const { answer: { value, remarks }, program } = explain(this.#engine, 'formula', source);
    program?.dispose();
    return typeof value === 'number' ? value : remarks[0]?.text ?? _('This must be one number.');
  }

  /**
   * @param {string} left What stands left of the cursor.
   * @param {Scene} scene
   */
  complete(left, scene) {
    this.#load(scene);
    return this.#engine.complete(left, scene.mode);
  }

  /**
   * @param {string} left
   * @param {Mode} mode
   */
  signature(left, mode) {
    return this.#engine.signature(left, mode);
  }

  /** @returns {Promise<import('./reference.js').Topic[]>} */
  async reference() {
    const foreign = (await this.#createForeignEngine()).reference();
    return this.#engine.reference().map((topic, i) => ({ ...topic, foreignHelp: foreign[i].help }));
  }

  /**
   * The expression as Triggernometry takes it, or why there is no such form.
   * @param {Scene} scene
   * @returns {string | Remark}
   */
  convert(scene) {
    const { names, spellings } = this.#load(scene);
    // The game has no bare names, and their present values would be wrong there.
    const spellOut = (/** @type {string} */ source, /** @type {Mode} */ mode) =>
      this.#engine.highlight(source, mode).filter((segment) => isBareName(source, segment))
        .reduceRight((text, { start, end }) => {
          const name = source.slice(start, end);
          return text.slice(0, start) + (spellings.get(name) ?? name) + text.slice(end);
        }, source);
    for (const [name, { source }] of names) {
      const spelling = spellOut(source, 'formula');
      if (spelling.length > MAX_COLOURED_LENGTH) break;
      spellings.set(name, /^[\d.]+$/.test(spelling) ? spelling : `(${spelling})`);
    }
    try {
      return this.#engine.convert(spellOut(scene.source, scene.mode), scene.mode);
    } catch (error) {
      return remarkOn(error);
    }
  }

  /**
   * The captures and variables of a state as rows of a table, and an expression's steps in it.
   * @param {string[]} states
   * @param {Mode | undefined} mode
   * @param {string} source
   */
  inspect(states, mode, source = '') {
    const { state } = this.#engine;
    state.load({}, ...states);
    const rowsOf = (/** @type {import('trigex').Store} */ store, /** @type {string} */ prefix) =>
      state.keys(store).map((name) =>
        [prefix + name, shorten(KINDS[store].write(state.get(store, name)))]);
    const explained = mode && explain(this.#engine, mode, source);
    explained?.program?.dispose();
    return {
      captures: rowsOf('captures', ''),
      variables: VARIABLE_STORES.flatMap(([store, prefix]) => rowsOf(store, `${prefix}:`)),
      answer: explained?.answer,
    };
  }

  /**
   * A scene that shows an expression in a state, with the variables that it reads in the list.
   * @param {{ mode: Mode, source: string, title: string, states: string[], event?: string }}
   *   request Each state is laid over the one before. `event` is a line that may name the boss.
   * @returns {Scene}
   */
  sceneOf({ mode, source, title, states, event = '' }) {
    const { state } = this.#engine;
    state.load({}, ...states);
    const entities = state.entities();
    const player = entities.find(({ ID }) => ID === state.player);
    const boss = likelyBoss(entities, player, event);
    const scene = emptyScene();
    const actors = entities.map(actorOf);
    const [me, bossActor] = [player && actorOf(player), boss && actorOf(boss)];
    const arena =
      arenaAround(actors.filter(({ kind }) => kind === 'player').concat(bossActor ?? []));
    const placeOf = ({ x = arena.x, y = arena.y, heading = 0 } = {}) => ({ x, y, heading });
    Object.assign(scene, { mode, source, arena, me: placeOf(me), boss: placeOf(bossActor) });
    scene.moment = { title, state: state.save(), boss: String(boss?.ID ?? BOSS_ID) };
    this.#load(scene);
    return { ...scene, variables: this.#variablesRead(mode, source) };
  }

  /**
   * Those that a row can hold: a list whose items have commas, for one, stays in the state alone.
   * @param {Mode} mode
   * @param {string} source
   */
  #variablesRead(mode, source) {
    const { program } = explain(this.#engine, mode, source);
    const asJson = (/** @type {unknown} */ it) => JSON.stringify(it instanceof Map ? [...it] : it);
    /** @type {Map<string, import('./scene.js').Variable>} */
    const variables = new Map();
    for (const { from: kind, name } of program?.reads() ?? []) {
      if (kind === 'entities' || kind === 'names' || name === undefined) continue;
      const stored = this.#engine.state.get(kind, name);
      if (stored === undefined) continue;
      const value = KINDS[kind].write(stored);
      const fits = !/[\r\n]/.test(value) && asJson(KINDS[kind].read(value)) === asJson(stored);
      if (fits) variables.set(`${kind} ${name}`, { kind, name, value });
    }
    program?.dispose();
    return [...variables.values()];
  }
}
