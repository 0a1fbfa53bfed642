// A scene is all that the user can change, and all that a link holds.

import { TrigexError } from 'trigex';

/** @typedef {import('trigex').Engine} Engine */
/** @typedef {{ x: number, y: number, heading: number }} Actor */
/** @typedef {{ x: number, y: number, radius: number, shape: 'round' | 'square' }} Arena */
/** @typedef {{ kind: keyof typeof KINDS, name: string, value: string }} Variable */
/**
 * @typedef {object} Scene
 * @property {import('trigex').Mode} mode
 * @property {string} source
 * @property {Variable[]} variables
 * @property {Actor} me
 * @property {Actor} boss
 * @property {Arena} arena
 */

const PLAYER_ID = '10000001';
const BOSS_ID = '40000001';

/** @param {string} text */
function readList(text) {
  return text.trim() === '' ? [] : text.split(',').map((item) => item.trim());
}

/** @param {string} text */
function readDict(text) {
  return new Map(readList(text).map((pair) => {
    const [key, ...value] = pair.split('=');
    return [key.trim(), value.join('=').trim()];
  }));
}

const TEXT = { sample: 'text', read: String, write: String };
const LIST = {
  sample: 'a, b, c',
  read: readList,
  write: (/** @type {string[]} */ items) => items.join(', '),
};
const DICT = {
  sample: 'a=1, b=2',
  read: readDict,
  write: (/** @type {object} */ dict) => LIST.write(Object.entries(dict).map((p) => p.join('='))),
};
const TABLE = {
  sample: 'a, b | c, d',
  read: (/** @type {string} */ text) => text.split('|').map(readList),
  write: (/** @type {string[][]} */ rows) => rows.map(LIST.write).join(' | '),
};

/** The kinds of variable: bare names, then the stores. Links hold these keys. */
export const KINDS = {
  names: { label: 'Bare name', ...TEXT, sample: '8, π/2 or vec(3, 4)' },
  captures: { label: 'Capture  ${…}', ...TEXT },
  scalars: { label: 'Scalar  ${v:…}', ...TEXT },
  lists: { label: 'List  ${l:…}', ...LIST },
  dicts: { label: 'Dict  ${d:…}', ...DICT },
  tables: { label: 'Table  ${t:…}', ...TABLE },
  'persistent.scalars': { label: 'Persistent  ${pv:…}', ...TEXT },
  'persistent.lists': { label: 'Persistent  ${pl:…}', ...LIST },
  'persistent.dicts': { label: 'Persistent  ${pd:…}', ...DICT },
  'persistent.tables': { label: 'Persistent  ${pt:…}', ...TABLE },
  env: { label: 'Folder  ${env:…}', ...TEXT },
  specials: { label: 'Special  ${_since}', ...TEXT },
};

/**
 * Links leave nothing out, so these defaults may change.
 * @returns {Scene}
 */
export function emptyScene() {
  return {
    mode: 'formula',
    source: '',
    variables: [],
    me: { x: 107, y: 109, heading: -2.6 },
    boss: { x: 100, y: 96, heading: 0.4 },
    arena: { x: 100, y: 100, radius: 20, shape: 'round' },
  };
}

/**
 * @param {Engine} engine
 * @param {number} x
 * @param {number} y
 */
export function placePlayer({ state }, x, y) {
  state.setName('x', x);
  state.setName('y', y);
  state.setName('me', [x, y]);
  state.setEntity({ ID: PLAYER_ID, X: x, Y: y });
}

/**
 * @param {Engine} engine
 * @param {Scene} scene
 */
function placeActors(engine, { me, boss }) {
  const { state } = engine;
  const player = { Name: 'Player', Type: 1, InParty: true, TargetID: BOSS_ID, Heading: me.heading };
  const enemy = { Name: 'Boss', Type: 2, IsEnemy: true, TargetID: PLAYER_ID };
  state.setEntities([
    { ID: PLAYER_ID, ...player },
    { ID: BOSS_ID, ...enemy, X: boss.x, Y: boss.y, Heading: boss.heading },
  ]);
  state.setPlayer(PLAYER_ID);
  state.setName('boss', [boss.x, boss.y]);
  state.setName('bossHeading', boss.heading);
  state.setName('meHeading', me.heading);
  placePlayer(engine, me.x, me.y);
}

/**
 * @param {Engine} engine
 * @param {Variable} variable
 * @returns {string} What is wrong with it, or ''.
 */
function setVariable(engine, { kind, name, value }) {
  if (name === '') return '';
  if (kind === 'names' && /^(?:x|y|(?:me|boss)(?:Heading)?)$/.test(name)) {
    return `The arena sets ${name}. Choose another name.`;
  }
  try {
    if (kind === 'names') engine.state.setName(name, engine.evaluate(value));
    else engine.state.set(kind, name, KINDS[kind].read(value));
    return '';
  } catch (error) {
    if (error instanceof TrigexError) return error.message;
    throw error;
  }
}

/**
 * Makes the engine's state that of the scene.
 * @param {Engine} engine
 * @param {Scene} scene
 * @returns {string[]} For each variable, what is wrong with it, or ''.
 */
export function loadScene(engine, scene) {
  engine.state.load({});
  // The actors come last: a name computed from the player's place would be wrong in the plot.
  const faults = scene.variables.map((variable) => setVariable(engine, variable));
  placeActors(engine, scene);
  return faults;
}
