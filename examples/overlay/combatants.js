/**
 * What getCombatants tells of one entity. Any field may be absent.
 * @typedef {Partial<Record<'ID' | 'OwnerID' | 'TargetID' | 'Type' | 'Job' | 'BNpcID' | 'PosX'
 *   | 'PosY' | 'PosZ' | 'Heading' | 'Radius' | 'CurrentHP' | 'MaxHP', number>>
 *   & { Name?: string }} Combatant
 */

/** The fields to ask for. trigex knows all but Job by the same name. */
export const COMBATANT_FIELDS = [
  'ID', 'Name', 'OwnerID', 'TargetID', 'Type', 'Job', 'BNpcID', 'PosX', 'PosY', 'PosZ', 'Heading',
  'Radius', 'CurrentHP', 'MaxHP',
];

/**
 * @param {Combatant} combatant
 * @param {Set<number>} party
 * @returns {import('trigex').Entity}
 */
export function toEntity(combatant, party) {
  const shared = Object.entries(combatant)
    .filter(([field]) => field !== 'Job' && COMBATANT_FIELDS.includes(field));
  const InParty = party.has(combatant.ID ?? 0);
  return { ...Object.fromEntries(shared), JobID: combatant.Job, InParty };
}
