// The kinds of effect that a player hears or sees. All others are a pack's plumbing.

import { _ } from '../../i18n.js';

const VERBS = new Map([
  ['tts', _('says')],
  ['text-aura', _('shows')],
  ['image-aura', _('shows a picture')],
  ['sound', _('plays a sound')],
  ['beep', _('beeps')],
  ['message-box', _('opens a box')],
]);

/** @param {{ kind?: string }} effect */
export function isCallOut({ kind = '' }) {
  return VERBS.has(kind);
}

/**
 * Plumbing goes by the name that `trigex simulate --all` gives it.
 * @param {{ kind: string }} effect
 */
export function verbOf({ kind }) {
  return VERBS.get(kind) ?? (kind === 'error' ? _('error') : kind);
}
