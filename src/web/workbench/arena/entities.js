// From a state's entities to what the arena shows of them.

/** @import { Entity } from 'trigex' */
/**
 * @typedef {import('../formula/scene.js').Actor & {
 *   kind: 'me' | 'boss' | 'player' | 'enemy', label: string, isToken?: boolean }} Figure
 */

const USUAL_CENTRE = 100;
const USUAL_RADIUS = 20;

/** @param {Entity} entity */
function isPlayer({ ID }) {
  return /^1.{7}$/.test(String(ID));
}

/**
 * @param {Entity} entity
 * @returns {Figure}
 */
export function actorOf(entity) {
  const { X = 0, Y = 0, Heading = 0, Name = '' } = entity;
  const kind = isPlayer(entity) ? 'player' : 'enemy';
  return { x: Number(X), y: Number(Y), heading: Number(Heading), kind, label: String(Name) };
}

/**
 * The enemy that a log line names, or else the player's target, or else the strongest.
 * @param {Entity[]} entities
 * @param {Entity | undefined} player
 * @param {string} line
 */
export function likelyBoss(entities, player, line) {
  const enemies = entities.filter((entity) => entity !== player && !isPlayer(entity))
    .sort((a, b) => Number(b.MaxHP ?? 0) - Number(a.MaxHP ?? 0));
  return enemies.find(({ ID }) => line.includes(String(ID)))
    ?? enemies.find(({ ID }) => ID === player?.TargetID) ?? enemies[0];
}

/**
 * A log does not say where the arena is. Most are centred on (100, 100) or (0, 0); failing those,
 * this takes the middle of the places, and a radius that holds nearly all of them.
 * @param {{ x: number, y: number }[]} places
 * @returns {import('../formula/scene.js').Arena}
 */
export function arenaAround(places) {
  const rank = (/** @type {number[]} */ numbers, /** @type {number} */ fraction) =>
    numbers.sort((a, b) => a - b).at(Math.floor(fraction * numbers.length));
  const [middleX, middleY] = /** @type {const} */ (['x', 'y']).map((axis) =>
    Math.round(rank(places.map((place) => place[axis]), 0.5) ?? USUAL_CENTRE));
  const usual = [USUAL_CENTRE, 0].find((at) =>
    Math.hypot(middleX - at, middleY - at) <= USUAL_RADIUS);
  const [x, y] = [usual ?? middleX, usual ?? middleY];
  const reach = rank(places.map((place) => Math.hypot(place.x - x, place.y - y)), 0.95) ?? 0;
  return { x, y, radius: Math.max(USUAL_RADIUS, 5 * Math.ceil(reach / 5)), shape: 'round' };
}
