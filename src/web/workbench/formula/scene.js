// A scene is all that the user can change in the formula view, and all that a link holds.

import { _ } from '../../i18n.js';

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
 * @property {Moment} [moment] What the variables and the two actors are laid over.
 * @property {string[]} [words] Only for an expression from a pack: the arena's names that it had as
 *   plain words, such as the x of `${v:axis} == x`. They stay words, as they are in the game.
 */
/**
 * @typedef {object} Moment
 * @property {string} title Where it came from.
 * @property {string} state A state file.
 * @property {string} boss The ID of the entity that the boss's token moves.
 */

const TEXT = { sample: '' };
const LIST = { sample: 'a, b, c' };
const DICT = { sample: 'a=1, b=2' };
const TABLE = { sample: 'a, b | c, d' };

/** The kinds of variable: bare names, then the stores. Links hold these keys. */
export const KINDS = {
  names: { label: _('Bare name'), sample: 'π/2, vec(3, 4), ${_tgt.X}' },
  captures: { label: _('Capture ${…}'), ...TEXT },
  scalars: { label: _('Scalar ${v:…}'), ...TEXT },
  lists: { label: _('List ${l:…}'), ...LIST },
  dicts: { label: _('Dict ${d:…}'), ...DICT },
  tables: { label: _('Table ${t:…}'), ...TABLE },
  'persistent.scalars': { label: _('Persistent ${pv:…}'), ...TEXT },
  'persistent.lists': { label: _('Persistent ${pl:…}'), ...LIST },
  'persistent.dicts': { label: _('Persistent ${pd:…}'), ...DICT },
  'persistent.tables': { label: _('Persistent ${pt:…}'), ...TABLE },
  env: { label: _('Folder ${env:…}'), ...TEXT },
  specials: { label: _('Special ${_since}'), ...TEXT },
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
    me: { x: 107, y: 109, heading: -150 * Math.PI / 180 },
    boss: { x: 100, y: 96, heading: 25 * Math.PI / 180 },
    arena: { x: 100, y: 100, radius: 20, shape: 'round' },
  };
}

/**
 * Entities keep their place as 32-bit floats.
 * @param {unknown} value
 * @returns {value is number}
 */
export function isCoordinate(value) {
  return typeof value === 'number' && Math.abs(value) <= 1e9;
}
