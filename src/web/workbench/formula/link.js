// A link ends in #v3. and then the scene as JSON, in UTF-8, in the zlib format, in unpadded
// base64url. zlib brings the checksum. In version 2, only ASCII separators divide a list, and
// quotes are a part of its items. Version 1 is that without zlib.
//
// People keep links for ever. A version's meaning must never change: add optional keys, or write a
// new version and go on reading the old ones.

import { _ } from '../../i18n.js';
import { isCoordinate, KINDS } from './scene.js';

/** @import { Scene, Variable } from './scene.js' */

const VERSION = 3;
/** A short link could otherwise unpack to gigabytes. */
const MAX_JSON_BYTES = 64 * 1024 * 1024;

/** The page's own address would tell its owner's folders, and open on no other computer. */
export const LINK_START = 'trigex-workbench';

/**
 * The part that matters of a pasted link, whatever address or words stand around it. A pack or a
 * log that mentions a link is none.
 * @param {string} text
 */
export function findFragment(text) {
  return /^[^<|\n]*(#v\d+\.[\w-]{20,})[^\n]*$/.exec(text.trim())?.[1];
}

/** @param {Scene} scene */
export async function toFragment(scene) {
  const packed = new Blob([JSON.stringify(scene)]).stream()
    .pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#v${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function unpack(bytes) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_JSON_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Response(unpacked.pipeThrough(limit)).arrayBuffer();
}

/** @param {any} scene */
function isScene({ mode, source, variables, me, boss, arena, moment, words = [] }) {
  const areTexts = (/** @type {unknown[]} */ ...all) => all.every((it) => typeof it === 'string');
  const isVariable = (/** @type {any} */ { kind, name, value }) =>
    Object.hasOwn(KINDS, kind) && areTexts(kind, name, value);
  const numbers = [me.x, me.y, me.heading, boss.x, boss.y, boss.heading, arena.x, arena.y];
  return ['formula', 'template'].includes(mode) && areTexts(source)
    && Array.isArray(words) && areTexts(...words)
    && Array.isArray(variables) && variables.every(isVariable)
    && [...numbers, arena.radius].every(isCoordinate) && arena.radius > 0
    && ['round', 'square'].includes(arena.shape)
    && (moment === undefined || areTexts(moment.title, moment.state, moment.boss));
}

/**
 * A variable of version 1 or 2, with quotes around each item that would now be read otherwise.
 * @param {Variable} variable
 */
function withQuotes({ kind, name, value }) {
  const quote = (/** @type {string} */ item) => {
    const mark = item.includes('"') ? "'" : '"';
    return /["'“‘，＝｜]/.test(item) ? ` ${mark}${item.trim()}${mark}` : item;
  };
  const quotePair = (/** @type {string} */ pair) => pair.split(/=(.*)/s, 2).map(quote).join('=');
  const quoted = kind.endsWith('lists') ? value.replace(/[^,]+/g, quote)
    : kind.endsWith('tables') ? value.replace(/[^,|]+/g, quote)
      : kind.endsWith('dicts') ? value.replace(/[^,]+/g, quotePair) : value;
  return { kind, name, value: quoted };
}

/**
 * Throws an error whose message is for the user.
 * @param {string} fragment
 * @returns {Promise<Scene>}
 */
export async function fromFragment(fragment) {
  const [, version, base64url = ''] = /^#v(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new Error(_('This link needs a newer trigex: its format is version %s.', version));
  }
  const damaged = _('This link is damaged. Was all of it copied?');
  try {
    const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const json = version === '1' ? bytes : await unpack(bytes);
    const scene = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(json));
    if (Number(version) < 3) scene.variables = scene.variables.map(withQuotes);
    if (isScene(scene)) return scene;
  } catch (cause) {
    throw new Error(damaged, { cause });
  }
  throw new Error(damaged);
}
