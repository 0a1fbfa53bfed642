import { byId, element } from './dom.js';

/** @typedef {import('trigex').Topic} Topic */

/**
 * Each kind's heading, and what a template writes before and after a name of that kind.
 * @type {Record<Topic['kind'], [heading: string, before: string, after: string]>}
 */
const GROUPS = {
  function: ['Functions', '', ''],
  constant: ['Constants', '', ''],
  prefix: ['Prefixes', '${', '}'],
  stringFunction: ['String functions', '${f:', ':text}'],
  listMethod: ['List methods', '${l:name.', '}'],
  dictMethod: ['Dict methods', '${d:name.', '}'],
  tableMethod: ['Table methods', '${t:name.', '}'],
  entityMember: ['Entity members', '${_me.', '}'],
  specialName: ['Special names', '${', '}'],
};

/** @param {Topic} topic */
function signatureOf({ kind, names: [name], params }) {
  const [, before, after] = GROUPS[kind];
  if (kind === 'prefix') return `${before}${name}:${params}${after}`;
  const isCall = kind !== 'specialName' && params !== '';
  return `${before}${name}${isCall ? `(${params})` : params}${after}`;
}

/**
 * @param {Topic} topic
 * @param {(topic: Topic) => void} onTry
 */
function articleFor(topic, onTry) {
  const { names: [, ...aliases], help, example, result } = topic;
  return element('article', {},
    element('code', { className: 'signature' }, signatureOf(topic)),
    element('code', { className: 'aliases' }, aliases.join(' ')),
    element('p', {}, help),
    element('button', { title: 'Try it', onclick: () => onTry(topic) }, `${example} → ${result}`));
}

/**
 * Lower is better: the name itself, a part of a name, a word of the help.
 * @param {Topic} topic
 * @param {string} query
 */
function rank({ names, help }, query) {
  const lowerNames = names.map((name) => name.toLowerCase());
  if (query === '' || lowerNames.includes(query)) return 0;
  if (lowerNames.some((name) => name.includes(query))) return 1;
  return help.toLowerCase().includes(query) ? 2 : Infinity;
}

/**
 * @param {Topic[]} topics
 * @param {(topic: Topic) => void} onTry
 */
export function addReference(topics, onTry) {
  const search = byId('search', HTMLInputElement);
  const show = () => {
    const query = search.value.trim().toLowerCase();
    const found = topics.filter((topic) => rank(topic, query) < Infinity)
      .sort((a, b) => rank(a, query) - rank(b, query));
    const groups = [...new Set(found.map(({ kind }) => kind))].map((kind) => element('div', {},
      element('h3', {}, GROUPS[kind][0]),
      ...found.filter((topic) => topic.kind === kind).map((topic) => articleFor(topic, onTry))));
    byId('topics').replaceChildren(...(groups.length > 0 ? groups : ['No builtin matches that.']));
    byId('topics').scrollTop = 0;
  };
  search.oninput = show;
  show();
}
