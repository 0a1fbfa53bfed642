// Sets an engine's state to a scene. It runs in the Worker.

import { TrigexError } from 'trigex';

import { _ } from '../../i18n.js';

/** @import { Engine, Formula, Read, Vector } from 'trigex' */
/** @import { Scene, Variable } from './scene.js' */

const PLAYER_ID = '10000001';
export const BOSS_ID = '40000001';

const STAND_INS = {
  me: PLAYER_ID,
  entities: [
    { ID: PLAYER_ID, Name: 'Player', Type: 1, InParty: true, TargetID: BOSS_ID },
    { ID: BOSS_ID, Name: 'Boss', Type: 2, IsEnemy: true, TargetID: PLAYER_ID },
  ],
};

const ARENA_NAMES = ['x', 'y', 'me', 'meHeading', 'boss', 'bossHeading'];

/**
 * The arena's names that stay plain words. In a pack's expression, one that is compared as text is
 * meant as a word too, since no one compares a place in that way.
 * @param {Scene} scene
 */
function wordsOf({ source, words }) {
  const isCompared = (/** @type {string} */ name) =>
    new RegExp(`==\\s*${name}(?![\\w.(])|(?<![\\w.])${name}\\s*==`).test(source);
  return ARENA_NAMES.filter((name) => words && (words.includes(name) || isCompared(name)));
}

export class Stage {
  /** For each variable, what is wrong with it, or ''. */
  faults;
  /** @type {Map<string, Formula>} The user's bare names, in order. */
  names = new Map();
  /** The arena's names that are not set. */
  words;
  #engine;
  #scene;
  #player;
  #boss;

  /**
   * @param {Engine} engine
   * @param {Scene} scene
   */
  constructor(engine, scene) {
    const { state } = engine;
    const { me, boss, moment, variables } = scene;
    state.load(moment?.state ?? STAND_INS);
    this.#engine = engine;
    this.#scene = scene;
    this.#player = state.player ?? PLAYER_ID;
    this.#boss = moment?.boss ?? BOSS_ID;
    state.setPlayer(this.#player);
    state.setEntity({ ID: this.#player, Heading: me.heading });
    state.setEntity({ ID: this.#boss, X: boss.x, Y: boss.y, Heading: boss.heading });
    this.words = wordsOf(scene);
    this.#bind({ boss: [boss.x, boss.y], bossHeading: boss.heading, meHeading: me.heading });
    this.placePlayer(me.x, me.y);
    // A bare name is a formula, which may read any stored variable, so those are set first.
    const faults = variables.map((it) => (it.kind === 'names' ? '' : this.#set(it)));
    this.faults = variables.map((it, i) => (it.kind === 'names' ? this.#set(it) : faults[i]));
  }

  /** The entities besides the two that have tokens. */
  get others() {
    return this.#engine.state.entities()
      .filter(({ ID }) => ID !== this.#player && ID !== this.#boss);
  }

  /** The formula by which a trigger would read each bare name. */
  get spellings() {
    const boss = this.#bossInGame;
    const arena = Object.entries({
      x: '${_me.X}',
      y: '${_me.Y}',
      me: 'vec(${_me.X}, ${_me.Y})',
      meHeading: '${_me.Heading}',
      boss: `vec(\${${boss}.X}, \${${boss}.Y})`,
      bossHeading: `\${${boss}.Heading}`,
    });
    const spellings = new Map(arena.filter(([name]) => !this.words.includes(name)));
    for (const [name, { source }] of this.names) spellings.set(name, source);
    return spellings;
  }

  /**
   * A look-up that finds the boss and no other, in the next pull too. Its ID would not, and its
   * unseen helpers often bear its name.
   */
  get #bossInGame() {
    const { state } = this.#engine;
    // A named group comes after its number.
    const capture =
      state.keys('captures').reverse().find((name) => state.get('captures', name) === this.#boss);
    if (capture) return `_entity[\${${capture}}]`;
    const { Name, BNpcID, MaxHP } = state.entity(this.#boss) ?? {};
    const entities = state.entities(['Name', 'BNpcID', 'MaxHP']);
    const isOwn = (/** @type {string} */ property, /** @type {unknown} */ value) =>
      value && entities.filter((entity) => entity[property] === value).length === 1;
    if (state.entity(this.#player, ['TargetID'])?.TargetID === this.#boss) return '_tgt';
    if (isOwn('Name', Name)) return `_entity[${Name}]`;
    if (isOwn('BNpcID', BNpcID)) return `_entity[BNpcID = ${BNpcID}]`;
    return isOwn('MaxHP', MaxHP) ? `_entity[MaxHP = ${MaxHP}]` : '_tgt';
  }

  /** @param {import('../arena/field.js').Program} program */
  dependsOnPlace(program) {
    return this.needsWholePlayer(program) || program.reads().some(({ from }) => from === 'names');
  }

  /**
   * Whether moving the player changes more for this program than x, y and me themselves.
   * @param {import('../arena/field.js').Program} program
   */
  needsWholePlayer(program) {
    const readsEntities = (/** @type {Read} */ { from }) => from === 'entities';
    return program.reads().some(readsEntities)
      || [...this.names.values()].some((formula) => formula.reads().length > 0)
      || this.#scene.variables.some(({ value }) => /[$_]/.test(value));
  }

  /**
   * Moves the player, and all that follows from their place.
   * @param {number} x
   * @param {number} y
   */
  placePlayer(x, y) {
    const { state } = this.#engine;
    const { boss } = this.#scene;
    this.#bind({ x, y, me: [x, y] });
    state.setEntity({ ID: this.#player, X: x, Y: y });
    state.setEntity({ ID: this.#boss, Distance: Math.floor(Math.hypot(x - boss.x, y - boss.y)) });
    for (const [name, formula] of this.names) {
      state.setName(name, formula.tryRun() ?? (formula.meaning === 'vector' ? [NaN, NaN] : NaN));
    }
  }

  dispose() {
    for (const formula of this.names.values()) formula.dispose();
  }

  /** @param {Record<string, number | Vector>} values By the arena's names. */
  #bind(values) {
    for (const [name, value] of Object.entries(values)) {
      if (!this.words.includes(name)) this.#engine.state.setName(name, value);
    }
  }

  /**
   * @param {Variable} variable
   * @returns {string} What is wrong with it, or ''.
   */
  #set(variable) {
    const { kind, name, value } = variable;
    if (name === '') return '';
    if (kind === 'names' && ARENA_NAMES.includes(name)) {
      return _('The arena sets %s. Choose another name.', name);
    }
    const spelling = (/** @type {string} */ text) => (kind === 'env' ? text.toLowerCase() : text);
    const last = this.#scene.variables
      .filter((other) => other.kind === kind && spelling(other.name) === spelling(name)).at(-1);
    try {
      let fault = '';
      if (kind === 'names') fault = this.#setName(name, value);
      else this.#engine.state.setTyped(kind, name, value);
      return last === variable ? fault : _('A later row also sets %s, and replaces this.', name);
    } catch (error) {
      if (error instanceof TrigexError) return error.message;
      throw error;
    }
  }

  /**
   * @param {string} name
   * @param {string} source
   * @returns {string} A warning, or ''.
   */
  #setName(name, source) {
    const formula = this.#engine.formula(source);
    const { value, error, findings } = formula.explain();
    if (value === undefined) throw error;
    this.#engine.state.setName(name, value);
    this.names.set(name, formula);
    return findings.find(({ code }) => code === 'not-found')?.text ?? '';
  }
}
