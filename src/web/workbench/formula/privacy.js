// Cuts a moment's state down to what a link may tell others. It runs in the Worker.
//
// A fight's state holds a configuration's persistent variables, folders' webhook addresses and
// stored chat. The source alone does not say which of them an expression reads, since a name may be
// computed and a variable may read another. So each fact is taken out on trial, and stays out if
// the page still shows the same.

import { _ } from '../../i18n.js';

/** @typedef {[holder: any, key: string | number]} Fact A member of an object or an array. */

const MAX_TRIALS = 3000;
/** Without these, an entity that stays would be drawn in the wrong place. */
const PLACE = ['ID', 'X', 'Y', 'Heading'];
/** A string of JSON, and its colon if it is a key. */
const JSON_STRING = /"((?:[^"\\]|\\.)*)"(\s*:)?/g;

/**
 * JSON.parse sorts the keys that are numbers, which would reorder a dict. So every key gets a `_`
 * in front, which `stringify` takes off again.
 * @param {string} json
 */
function parse(json) {
  return JSON.parse(json.replace(JSON_STRING, (all, text, colon) => (colon ? `"_${text}":` : all)));
}

/** @param {unknown} tree */
function stringify(tree) {
  const withoutGaps = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
    (Array.isArray(value) ? value.filter((item) => item !== undefined) : value);
  return JSON.stringify(tree, withoutGaps)
    .replace(JSON_STRING, (all, text, colon) => (colon ? `"${text.slice(1)}":` : all));
}

/**
 * @param {any} holder
 * @returns {Fact[]}
 */
function factsIn(holder) {
  return typeof holder === 'object' ? Object.keys(holder).map((key) => [holder, key]) : [];
}

/**
 * An item of a list or a table is blanked, so that the others keep their numbers.
 * @param {Fact} fact
 */
function takeOut([holder, key]) {
  const value = holder[key];
  const blank = Array.isArray(value) ? [] : typeof value === 'object' ? undefined : '';
  holder[key] = Array.isArray(holder) ? blank : undefined;
}

/**
 * Throws an error whose message is for the user.
 * @param {string} state A state file.
 * @param {Set<string>} drawn The IDs of the entities whose names and places the arena shows.
 * @param {(state: string) => boolean} showsTheSame
 * @returns {string} A state file without all that makes no difference.
 */
export function leastState(state, drawn, showsTheSame) {
  const tree = parse(state);
  /** @type {any[]} */
  const entities = tree._entities ?? [];
  let trials = 0;

  /** @param {any} holder */
  const secretsIn = (holder) => {
    if (!entities.includes(holder)) return factsIn(holder);
    const open = drawn.has(holder._ID) ? [...PLACE, 'Name'] : PLACE;
    return factsIn(holder).filter(([, key]) => !open.includes(String(key).slice(1)));
  };

  /** @param {Fact[]} facts Halved until the few that matter are found. */
  const prune = (facts) => {
    if (facts.length === 0) return;
    if (++trials > MAX_TRIALS) {
      throw new Error(_('This expression reads too much of the state to go into a link.'));
    }
    const values = facts.map(([holder, key]) => holder[key]);
    facts.forEach(takeOut);
    if (showsTheSame(stringify(tree))) return;
    facts.forEach(([holder, key], index) => (holder[key] = values[index]));
    const half = facts.length >> 1;
    if (half === 0) prune(secretsIn(values[0]));
    else [facts.slice(0, half), facts.slice(half)].forEach(prune);
  };

  prune(factsIn(tree).filter(([, key]) => key !== '_entities' && key !== '_version'));
  prune(entities.flatMap((entity, index) =>
    (drawn.has(entity._ID) ? secretsIn(entity) : [/** @type {Fact} */ ([entities, index])])));
  return stringify(tree);
}
