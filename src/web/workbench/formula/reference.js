import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { moveWithArrows } from '../widgets.js';

/** @typedef {import('trigex').Topic & { foreignHelp?: string }} Topic */

/**
 * Each kind's heading, and what a template writes before and after a name of that kind.
 * @type {Record<Topic['kind'], [heading: string, before: string, after: string]>}
 */
const GROUPS = {
  function: [_('Functions'), '', ''],
  constant: [_('Constants'), '', ''],
  prefix: [_('Prefixes'), '${', '}'],
  stringFunction: [_('String functions'), '${f:', ':text}'],
  listMethod: [_('List methods'), '${l:name.', '}'],
  dictMethod: [_('Dict methods'), '${d:name.', '}'],
  tableMethod: [_('Table methods'), '${t:name.', '}'],
  entityMember: [_('Entity members'), '${_me.', '}'],
  specialName: [_('Special names'), '${', '}'],
};

/** The functions that most formulas for a mechanic need. The reference opens on them. */
const ARENA_FUNCTIONS = [
  'd', 'θ', 'relθ', 'isθbetween', 'roundir', 'roundvec', 'dir2rad', 'IsPointInCircle',
  'IsPointInDonut', 'IsPointInCone', 'IsPointInRect', 'IsPointInRay', 'IsPointInPolygon',
  'ProjectDistance', 'ProjectHeight', 'knockback', 'polar', 'rotate', 'ToWorld', 'ToLocal',
];

/** @param {Topic} topic */
function headingOf({ kind, names: [name] }) {
  return kind === 'function' && ARENA_FUNCTIONS.includes(name) ? _('The arena') : GROUPS[kind][0];
}

/**
 * What is written before and after a builtin's parameters.
 * @param {Topic} topic
 */
export function aroundParams({ kind, names: [name], params }) {
  const [, before, after] = GROUPS[kind];
  if (kind === 'prefix') return [`${before}${name}:`, after];
  const isCall = kind !== 'specialName' && params !== '';
  return isCall ? [`${before}${name}(`, `)${after}`] : [`${before}${name}`, after];
}

/**
 * @param {Topic} topic
 * @param {(topic: Topic) => void} onTry
 */
function articleFor(topic, onTry) {
  const { names: [, ...aliases], help, example, result } = topic;
  return element('article', {},
    element('code', { className: 'signature' }, aroundParams(topic).join(topic.params)),
    element('code', { className: 'aliases' }, aliases.join(' ')),
    element('p', {}, help),
    button(`${example} → ${result}`, () => onTry(topic), { title: _('Try it'), tabIndex: -1 }));
}

/**
 * Lower is better: the name itself, a part of a name, a word of the help in either language.
 * @param {Topic} topic
 * @param {string} query
 */
function rank({ names, help, foreignHelp }, query) {
  const lowerNames = names.map((name) => name.toLowerCase());
  if (query === '' || lowerNames.includes(query)) return 0;
  if (lowerNames.some((name) => name.includes(query))) return 1;
  return `${help}\n${foreignHelp}`.toLowerCase().includes(query) ? 2 : Infinity;
}

/**
 * @param {Topic[]} topics
 * @param {(topic: Topic) => void} onTry
 */
export function addReference(topics, onTry) {
  const search = byId('search', HTMLInputElement);
  const list = byId('topics');
  const isAside = (/** @type {Topic} */ topic) => Number(headingOf(topic) !== _('The arena'));
  const show = () => {
    const query = search.value.trim().toLowerCase();
    const found = topics.filter((topic) => rank(topic, query) < Infinity)
      .sort((a, b) => rank(a, query) - rank(b, query) || isAside(a) - isAside(b));
    const groups = [...new Set(found.map(headingOf))].map((heading) => element('div', {},
      element('h3', {}, heading),
      ...found.filter((it) => headingOf(it) === heading).map((it) => articleFor(it, onTry))));
    list.replaceChildren(...(groups.length > 0 ? groups : [_('No builtin matches that.')]));
    list.scrollTop = 0;
  };
  search.oninput = show;
  moveWithArrows(list);
  show();
}
