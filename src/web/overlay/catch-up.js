// OverlayPlugin knows things that the log told before the page was listening, or never tells. They
// are written here as the log lines that would have told them, so the library reads all alike.

import { hex } from '../game.js';

/**
 * A log line's type and fields, without its time.
 * @typedef {[type: number, ...fields: unknown[]]} Fact
 */

/**
 * What getCombatants tells of one entity. Any field but the ID may be absent.
 * @typedef {{ ID: number } & Record<string, any>} Combatant
 */

const PLACE = ['PosX', 'PosY', 'PosZ', 'Heading'];
const IN_HEX = ['OwnerID', 'TargetID', 'BNpcID', 'BNpcNameID'];
const AS_THEY_ARE = [
  'Name', 'Type', 'Job', 'Level', 'Radius', 'CurrentHP', 'MaxHP', 'CurrentMP', 'MaxMP', 'CurrentCP',
  'MaxCP', 'CurrentGP', 'MaxGP', 'WorldID', 'CurrentWorldID', 'WorldName', 'IsTargetable', 'Status',
  'ModelStatus', 'MonsterType', 'TransformationId', 'WeaponId',
];

/** In a line of type 38, these follow the ID. An empty one changes nothing. */
const FIELDS_BEFORE_STATUSES = 15;

/** The fields to ask getCombatants for. */
export const COMBATANT_FIELDS = ['ID', 'EffectiveDistance', ...PLACE, ...IN_HEX, ...AS_THEY_ARE];

/** @param {Fact} fact */
export function lineOf([type, ...fields]) {
  const hash = '0'.repeat(16);
  return [String(type).padStart(2, '0'), new Date().toISOString(), ...fields, hash].join('|');
}

/**
 * By the type of the event, or the name of the call, that brings the message.
 * @type {Record<string, ((message: import('./connection.js').Message) => Fact) | undefined>}
 */
export const FACTS = {
  ChangeZone: ({ zoneID, zoneName }) => [1, hex(zoneID), zoneName],
  ChangePrimaryPlayer: ({ charID, charName }) => [2, hex(charID), charName],
  PartyChanged({ party }) {
    const members = /** @type {{ id: string, inParty: boolean }[]} */ (party);
    const own = members.filter(({ inParty }) => inParty);
    const allied = members.filter(({ inParty }) => !inParty);
    return [11, own.length, ...[...own, ...allied].map(({ id }) => id)];
  },
  InCombat: (event) => [260, Number(event.inACTCombat), Number(event.inGameCombat), 0, 0],
  getLanguage: ({ language }) => [249, `Language ID: ${language}`],
};

/**
 * getCombatants leaves the distances null. This is how OverlayPlugin works one out elsewhere.
 * @param {Combatant} combatant
 * @param {Combatant | undefined} me
 */
function effectiveDistance(combatant, me) {
  const [x, y, z] = PLACE.map((axis) => (combatant[axis] ?? 0) - (me?.[axis] ?? 0));
  const computed = me ? Math.hypot(x, y, z) - (combatant.Radius ?? 0) : 0;
  return Math.max(0, Math.floor(parseFloat(combatant.EffectiveDistance ?? computed) || 0));
}

/**
 * @param {Combatant} combatant
 * @param {Combatant | undefined} me
 * @param {boolean} withPlace
 * @returns {Fact}
 */
export function describeCombatant(combatant, me, withPlace) {
  const pairs = [...AS_THEY_ARE, ...IN_HEX, ...(withPlace ? PLACE : [])]
    .filter((key) => combatant[key] !== undefined && combatant[key] !== null)
    .flatMap((key) => [key, IN_HEX.includes(key) ? hex(combatant[key]) : combatant[key]]);
  const distance = effectiveDistance(combatant, me);
  // An Add says that what it leaves out is 0.
  return [261, withPlace ? 'Add' : 'Change', hex(combatant.ID), ...pairs, 'EffectiveDistance', distance];
}

/**
 * A list of all its statuses, which also takes away those that it no longer has.
 * @param {Combatant} combatant
 * @returns {Fact}
 */
export function describeStatuses({ ID, Effects }) {
  const bitsOf = (/** @type {number} */ float) => new Uint32Array(Float32Array.of(float).buffer)[0];
  const statuses = /** @type {Record<string, number>[]} */ (Effects).flatMap((effect) =>
    [(effect.Stack << 16 | effect.BuffID) >>> 0, bitsOf(effect.Timer), effect.ActorID].map(hex));
  return [38, hex(ID), ...Array(FIELDS_BEFORE_STATUSES).fill(''), ...statuses];
}
