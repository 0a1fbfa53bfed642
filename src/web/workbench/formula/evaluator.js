// All that the formula view asks of the library. It runs in a Worker.

import { TrigexError } from 'trigex';

import { pointsOf, sampleField } from '../arena/field.js';
import { paint } from '../arena/palette.js';
import { actorOf, arenaAround, likelyBoss } from '../arena/entities.js';
import { _ } from '../../i18n.js';
import { shorten } from '../text.js';
import { leastState } from './privacy.js';
import { emptyScene } from './scene.js';
import { BOSS_ID, Stage } from './stage.js';

/** @import { Engine, Finding, Meaning, Mode, Read, Store, Vector } from 'trigex' */
/** @import { Remark } from '../widgets.js' */
/** @import { Actor, Scene, Variable } from './scene.js' */
/**
 * @typedef {object} Answer
 * @property {number | string | Vector} [value]
 * @property {string} result The value, printed.
 * @property {string} gloss The value in other words.
 * @property {Remark[]} remarks
 * @property {string[][]} steps Each a piece of the expression, and its value.
 */

const MAX_ROWS = 200;
const MAX_SHOWN_LENGTH = 10_000;
const MAX_COLOURED_LENGTH = 100_000;
/** A link has to give the same plot at this many places along each side. */
const LINK_GRID = 12;
/** How far the plot shows entities, in radii of the arena. Its margin is the rest. */
const PLOT_REACH = 1.1;
/** The game keeps places as 32-bit floats. */
const TOLERANCE = 1e-5;
/** Slips of typing. A run does not report them, since to it they are only text. */
const TYPING_SLIPS = ['full-width', 'unclosed'];
/** It stands before a character that is a stranger's text, and is not meant to be seen. */
const GAME_MARK = '\uFDD0';
const COMPASS = [
  _('south'), _('southeast'), _('east'), _('northeast'),
  _('north'), _('northwest'), _('west'), _('southwest'),
];
/** @type {Record<string, string | undefined>} */
const STAGES = { pasted: _('after pasting'), bracketed: _('as it is read') };

/** @type {[store: Store, prefix: string][]} */
const VARIABLE_STORES = [
  ['scalars', 'v'], ['lists', 'l'], ['dicts', 'd'], ['tables', 't'], ['env', 'env'],
  ['persistent.scalars', 'pv'], ['persistent.lists', 'pl'], ['persistent.dicts', 'pd'],
  ['persistent.tables', 'pt'],
];

const brief = (/** @type {string} */ text) => shorten(text, MAX_SHOWN_LENGTH);

/**
 * @param {Answer['value']} value
 * @param {Meaning} meaning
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
  const details = [hint, pasted ? _('after pasting: %s', pasted.text) : ''];
  return { kind: 'error', text: message, details, start, end };
}

/**
 * A stage that changed nothing is left out, and so is one that the next step repeats.
 * @param {Finding[]} findings
 * @param {string} source
 */
function stepsOf(findings, source) {
  const rows = findings.filter(({ kind }) => kind === 'step' || STAGES[kind]).slice(0, MAX_ROWS);
  return rows.flatMap(({ kind, text, detail }, index) => {
    if (kind === 'step') return [[text, detail || _('(empty)')].map(brief)];
    const [before, after] = [rows[index - 1], rows.slice(index).find((it) => it.kind === 'step')];
    const isNews = ![source, before?.text, after?.text].includes(text);
    return isNews ? [[brief(text), `← ${STAGES[kind]}`]] : [];
  });
}

/**
 * @param {Finding[]} findings
 * @returns {Remark[]}
 */
function warningsOf(findings) {
  return findings.filter(({ kind }) => kind === 'warning').slice(0, MAX_ROWS)
    .map(({ text, detail, start, end }) =>
      ({ kind: 'warning', text, details: [detail], start, end }));
}

/**
 * Runs an expression, and puts what happened into words. The caller disposes of the program.
 * @param {Engine} engine
 * @param {Mode} mode
 * @param {string} source
 * @param {boolean} forGame Whether all that only trigex accepts is an error.
 * @returns {{ answer: Answer, program?: import('../arena/field.js').Program }}
 */
function explain(engine, mode, source, forGame = false) {
  const slips = engine.lint(source, mode).filter(({ code }) => TYPING_SLIPS.includes(code));
  let program;
  try {
    program = engine[mode](source, { forGame });
  } catch (error) {
    const remarks = [remarkOn(error), ...warningsOf(slips)];
    return { answer: { result: '', gloss: '', remarks, steps: [] } };
  }
  const { value, error, findings } = program.explain();
  const warnings =
    warningsOf([...slips, ...findings.filter(({ code }) => !TYPING_SLIPS.includes(code))]);
  const answer = {
    value,
    result: value === undefined ? '' : brief(engine.format(value)),
    gloss: glossOf(value, program.meaning),
    remarks: [...(error ? [remarkOn(error)] : []), ...warnings],
    steps: stepsOf(findings, source),
  };
  return { answer, program };
}

/**
 * Whether two results are the same, but for the rounding of the numbers in them.
 * @param {string[]} results
 */
function areAlike(...results) {
  const [a, b] = results.map((result) => result.split(/(-?\d+(?:\.\d+)?(?:E[+-]\d+)?)/));
  const isNear = (/** @type {number} */ x, /** @type {number} */ y) =>
    !(Number.isInteger(x) && Number.isInteger(y))
    && Math.abs(x - y) <= TOLERANCE * Math.max(1, Math.abs(x));
  return a.length === b.length
    && a.every((piece, i) => piece === b[i] || (i % 2 === 1 && isNear(+piece, +b[i])));
}

export class Evaluator {
  #engine;
  #createForeignEngine;
  #stage;

  /**
   * @param {Engine} engine
   * @param {() => Promise<Engine>} createForeignEngine For the other language.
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
   * An answer that can be compared with another, since both draw the same random numbers.
   * @param {Mode} mode
   * @param {string} source
   * @param {boolean} forGame
   */
  #steadyAnswer(mode, source, forGame = false) {
    this.#engine.seed(1);
    const { answer, program } = explain(this.#engine, mode, source, forGame);
    program?.dispose();
    return answer;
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
    const { mode, source } = scene;
    const stage = this.#load(scene);
    const shown = this.#steadyAnswer(mode, source);
    let converted;
    try {
      converted = this.#engine.convert(source, mode, Object.fromEntries(stage.spellings));
    } catch (error) {
      return remarkOn(error);
    }
    const { value, result, remarks } = this.#steadyAnswer(mode, converted, true);
    if (shown.value === undefined) return converted;
    if (value !== undefined && areAlike(shown.result, result)) return converted;
    const text = value === undefined
      ? _('In Triggernometry this would fail: %s', remarks[0].text)
      : _('In Triggernometry this would give %s, not %s.', result, shown.result);
    const hint = _('If it reads the boss, capture its ID in the regex and write ${_entity[${id}].X}.');
    const details = [converted, ...remarks[0]?.details ?? [],
      ...(/\bboss/.test(source) ? [hint] : [])];
    return { kind: 'error', text, details };
  }

  /**
   * The scene for a link. Of a moment's state, it has only what the page shows or depends on.
   * @param {Scene} scene
   * @returns {Scene}
   */
  shareable(scene) {
    const { moment, arena } = scene;
    if (!moment) return scene;
    const isDrawn = (/** @type {Actor} */ { x, y }) =>
      Math.max(Math.abs(x - arena.x), Math.abs(y - arena.y)) <= PLOT_REACH * arena.radius;
    const drawn = this.#load(scene).others.filter((entity) => isDrawn(actorOf(entity)));
    const whole = [...this.#sights(scene)];
    const showsTheSame = (/** @type {string} */ state) => {
      let index = 0;
      for (const sight of this.#sights({ ...scene, moment: { ...moment, state } })) {
        if (sight !== whole[index++]) return false;
      }
      return index === whole.length;
    };
    const state = leastState(moment.state, new Set(drawn.map(({ ID }) => `${ID}`)), showsTheSame);
    return { ...scene, moment: { ...moment, state } };
  }

  /**
   * What the page shows of a scene: the answer, and then the plot's values.
   * @param {Scene} scene
   * @returns {Generator<string>}
   */
  *#sights(scene) {
    const { mode, source, arena } = scene;
    let program;
    try {
      this.#engine.seed(1);
      const stage = this.#load(scene);
      // A hint may suggest a name that the expression does not read.
      const { remarks, ...answer } = this.#steadyAnswer(mode, source);
      yield JSON.stringify([answer, remarks.map(({ start }) => start), stage.faults.map(Boolean)]);
      program = this.#engine[mode](source);
      const cells = stage.dependsOnPlace(program) ? [...Array(LINK_GRID ** 2).keys()] : [];
      const { x, y } = pointsOf(arena, LINK_GRID, cells);
      for (const cell of cells) {
        stage.placePlayer(x[cell], y[cell]);
        yield String(program.tryRun());
      }
    } catch (error) {
      yield remarkOn(error).text;
    } finally {
      program?.dispose();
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
    const rowsOf = (/** @type {Store} */ store, /** @type {string} */ prefix) =>
      state.keys(store).map((name) =>
        [prefix + name, brief(state.getTyped(store, name).replaceAll(GAME_MARK, ''))]);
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
   * @param {boolean} isFromPack
   * @returns {Scene}
   */
  sceneOf({ mode, source, title, states, event = '' }, isFromPack) {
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
    const { program } = explain(this.#engine, mode, source);
    const reads = program?.reads() ?? [];
    program?.dispose();
    const words = reads.flatMap(({ from, name }) => (from === 'names' && name ? [name] : []));
    return { ...scene, variables: this.#rowsFor(reads), words: isFromPack ? words : undefined };
  }

  /**
   * The variables that are read, as far as a row can hold them. Text with a piece of a placeholder
   * stays in the state alone, since it may be a stranger's chat that a row would expand.
   * @param {Read[]} reads
   */
  #rowsFor(reads) {
    const { state } = this.#engine;
    /** @type {Map<string, Variable>} */
    const variables = new Map();
    for (const { from: kind, name } of reads) {
      if (kind === 'entities' || kind === 'names' || name === undefined) continue;
      if (state.get(kind, name) === undefined) continue;
      const value = state.getTyped(kind, name);
      // Quotes have no escape, so an item that holds both kinds would not read back.
      const fits = !/[\r\n$¤{}]/.test(value) && !(value.includes('"') && value.includes("'"));
      if (fits) variables.set(`${kind} ${name}`, { kind, name, value });
    }
    return [...variables.values()];
  }
}
