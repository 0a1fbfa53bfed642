// The persistent variables, in which packs keep a player's role and choices.

import { _ } from '../i18n.js';
import { readSetting, writeSetting } from '../settings.js';

const SETTING = 'overlay-variables';
export const PERSISTENT = /** @type {const} */ (
  ['persistent.scalars', 'persistent.lists', 'persistent.dicts', 'persistent.tables']);

/**
 * Each as the JSON of its store, name and value. A dict is a list of pairs, to keep its order.
 * @param {import('trigex').State} state
 */
function listVariables(state) {
  return PERSISTENT.flatMap((store) => state.keys(store).map((name) => {
    // This form marks a stranger's `${` as text, so that it is not expanded after a reload.
    const value = state.get(store, name, { toStore: true });
    return JSON.stringify([store, name, value instanceof Map ? [...value] : value]);
  }));
}

/**
 * Puts back the variables of last time, and gives a function that saves them. Those that are as a
 * configuration file has set them are left out, so that a newer file can change them.
 * @param {import('trigex').State} state
 */
export function restoreVariables(state) {
  const configured = new Set(listVariables(state));
  let saved = readSetting(SETTING) ?? '[]';
  for (const [store, name, value] of JSON.parse(saved)) {
    state.set(store, name, store === 'persistent.dicts' ? new Map(value) : value);
  }
  return () => {
    const changed = `[${listVariables(state).filter((each) => !configured.has(each))}]`;
    if (changed === saved) return;
    saved = changed;
    if (!writeSetting(SETTING, changed)) {
      throw new Error(_('This browser does not keep the persistent variables.'));
    }
  };
}
