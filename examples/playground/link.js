// A link ends in #v1. and then the scene as JSON, in UTF-8, in unpadded base64url.
//
// People keep links for ever. A version's meaning must never change: add optional keys, or write a
// new version and go on reading this one.

import { KINDS } from './scene.js';

/** @typedef {import('./scene.js').Scene} Scene */

/** @param {Scene} scene */
export function toFragment(scene) {
  const bytes = new TextEncoder().encode(JSON.stringify(scene));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#v1.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** @param {any} scene */
function isScene({ mode, source, variables, me, boss, arena }) {
  const isVariable = (/** @type {any} */ { kind, name, value }) =>
    Object.hasOwn(KINDS, kind) && [kind, name, value].every((text) => typeof text === 'string');
  const numbers = [me.x, me.y, me.heading, boss.x, boss.y, boss.heading, arena.x, arena.y];
  return ['formula', 'template'].includes(mode) && typeof source === 'string'
    && Array.isArray(variables) && variables.every(isVariable)
    && [...numbers, arena.radius].every(isCoordinate) && arena.radius > 0
    && ['round', 'square'].includes(arena.shape);
}

/**
 * Entities keep their place as 32-bit floats.
 * @param {unknown} value
 */
export function isCoordinate(value) {
  return typeof value === 'number' && Math.abs(value) <= 1e9;
}

/**
 * Throws an error whose message is for the user.
 * @param {string} fragment
 * @returns {Scene}
 */
export function fromFragment(fragment) {
  const [, version, base64url = ''] = /^#v(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (Number(version) > 1) {
    throw new Error(`This link needs a newer playground: its format is version ${version}.`);
  }
  const damaged = 'This link is damaged. Was all of it copied?';
  let scene;
  try {
    const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    scene = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    if (isScene(scene)) return scene;
  } catch (cause) {
    throw new Error(damaged, { cause });
  }
  throw new Error(damaged);
}
