// The persistent variables, in which packs keep a player's role and choices.

import { _ } from '../i18n.js';
import { readSetting, writeSetting } from '../settings.js';

/** @import { State } from 'trigex' */

const SETTING = 'overlay-variables';
export const PERSISTENT = /** @type {const} */ (
  ['persistent.scalars', 'persistent.lists', 'persistent.dicts', 'persistent.tables']);

/**
 * Each as its store, name and value. A dict is a list of pairs, to keep its order.
 * @param {State} state
 * @returns {any[][]}
 */
function listVariables(state) {
  return PERSISTENT.flatMap((store) => state.keys(store).map((name) => {
    // This form marks a stranger's `${` as text, so that it is not expanded after a reload.
    const value = state.get(store, name, { toStore: true });
    return [store, name, value instanceof Map ? [...value] : value];
  }));
}

/**
 * Leaves out the defaults of settings forms, as a state file does, so that a later version of the
 * pack gets its own.
 * @param {State} state
 */
function listOwnVariables(state) {
  const dicts = new Map(Object.entries(JSON.parse(state.save()).persistent?.dicts ?? {}));
  return listVariables(state).flatMap(([store, name, value]) => {
    if (store !== 'persistent.dicts') return [[store, name, value]];
    if (!dicts.has(name)) return [];
    const isOwn = (/** @type {string[]} */ [key]) => Object.hasOwn(dicts.get(name), key);
    return [[store, name, value.filter(isOwn)]];
  });
}

/**
 * Puts back the variables of last time, and gives a function that saves them. Those that are as a
 * configuration file has set them are left out, so that a newer file can change them.
 * @param {State} state
 */
export function restoreVariables(state) {
  const configured = new Set(listVariables(state).map((each) => JSON.stringify(each)));
  let saved = readSetting(SETTING) ?? '[]';
  let seen = '';
  for (const [store, name, value] of JSON.parse(saved)) {
    state.set(store, name, store === 'persistent.dicts' ? new Map(value) : value);
  }
  return () => {
    const all = JSON.stringify(listVariables(state));
    if (all === seen) return;
    seen = all;
    const changed = JSON.stringify(
      listOwnVariables(state).filter((each) => !configured.has(JSON.stringify(each))));
    if (changed === saved) return;
    saved = changed;
    if (!writeSetting(SETTING, changed)) {
      throw new Error(_('This browser does not keep the persistent variables.'));
    }
  };
}
