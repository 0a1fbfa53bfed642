// The parts of the packs as plain objects, which the Worker can pass to the page.

import { _ } from '../../i18n.js';

/** @import { Attribute, PackFinding, Part } from 'trigex' */
/**
 * @typedef {object} Node
 * @property {string} key The pack's id and the part's index. Edits change neither.
 * @property {Part['kind']} kind
 * @property {string} name
 * @property {boolean} enabled
 * @property {Part['attributes']} attributes
 * @property {import('../widgets.js').Remark[]} findings
 * @property {Node | undefined} parent
 * @property {Node[]} children
 */
/** @typedef {Map<string, Node>} Nodes By key. */
/** @typedef {Map<Part | undefined, string>} Keys The key of each part's node. */

/**
 * The sides that a comparison's XML leaves out. They count as empty, and can be filled in.
 * @param {Part} part
 * @returns {Attribute[]}
 */
function absentSides({ kind, name, attributes, line }) {
  if (kind !== 'comparison') return [];
  const has = (/** @type {string} */ wanted) => attributes.some((it) => it.name === wanted);
  const prefix = ['Op', 'L', 'R'].some(has) ? '' : 'Expression';
  const sides = ['NumericTrue', 'NumericFalse'].includes(name) ? ['L'] : ['L', 'R'];
  return sides.filter((side) => !has(prefix + side))
    .map((side) => ({ name: prefix + side, value: '', line, use: 'template' }));
}

/**
 * @param {Keys} keys
 * @param {PackFinding[]} findings
 */
export function nodesOf(keys, findings) {
  /** @type {Nodes} */
  const nodes = new Map();
  const nodeOf = (/** @type {Part | undefined} */ part) => nodes.get(keys.get(part) ?? '');
  for (const [part, key] of /** @type {Map<Part, string>} */ (keys)) {
    const { kind, name, enabled } = part;
    const attributes = [...part.attributes, ...absentSides(part)];
    const parent = nodeOf(part.parent);
    const node = { key, kind, name, enabled, attributes, findings: [], parent, children: [] };
    parent?.children.push(node);
    nodes.set(key, node);
  }
  for (const { part, kind, text, detail, attribute, line } of findings) {
    const place = attribute ? _('%s, line %s', attribute.name, line) : _('line %s', line);
    const severity = kind === 'error' || kind === 'warning' ? kind : 'note';
    nodeOf(part)?.findings.push({ kind: severity, text, details: [detail, place] });
  }
  return nodes;
}

/**
 * @param {Node} node
 * @returns {Node['findings']} Its own, and those of all that is in it.
 */
export function findingsIn({ findings, children }) {
  return [...findings, ...children.flatMap(findingsIn)];
}

/**
 * @param {Node | undefined} node
 * @returns {Node[]} The parts around it from the outermost, and then itself.
 */
export function lineageOf(node) {
  return node ? [...lineageOf(node.parent), node] : [];
}

/** @param {Node | undefined} node Gives the folders around it: "Raids / Floor 1". */
export function pathOf(node) {
  return lineageOf(node?.parent).map(({ name }) => name).filter(Boolean).join(' / ');
}
