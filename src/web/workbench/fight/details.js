// The panel that tells all about one call-out, or one trigger.

import { button, element } from '../../dom.js';
import { remarkItem, tableRows } from '../formula/view.js';
import { _ } from '../../i18n.js';
import { formatTime, verbOf } from './timeline.js';
import { findingsIn, pathOf } from './tree.js';

/** @typedef {import('./recorder.js').Entry} Entry */
/** @typedef {import('./session.js').Node} Node */
/** @typedef {import('trigex').Attribute} Attribute */
/**
 * @typedef {object} Context
 * @property {import('./timeline.js').Nodes} nodes
 * @property {(node: Node, attribute: Attribute) => void} open Goes to the formula view.
 * @property {(node: Node, attribute: Attribute, value: string) => void} edit Also reruns the pull.
 */

const MAX_SHOWN_LENGTH = 2000;
/** The settings that say what a part does. The rest are colours, fonts and leftovers. */
const TELLING_SETTING = /^(?:Grouping|Source|.*Op)$/;

/** @type {Map<string, string>} Regexes that were typed and not yet put in, by their places. */
const drafts = new Map();

/**
 * The mode in which the formula view can show an attribute, if any.
 * @param {Attribute | undefined} attribute
 * @returns {import('trigex').Mode | undefined}
 */
export function modeOf(attribute) {
  if (attribute?.use === 'formula') return 'formula';
  return ['template', 'regexTemplate'].includes(attribute?.use ?? '') ? 'template' : undefined;
}

/**
 * @param {string} title
 * @param {globalThis.Node[]} content Without any, there is no heading either.
 */
function chapter(title, ...content) {
  return content.length > 0 ? [element('h3', {}, title), ...content] : [];
}

/**
 * @param {string[][]} rows
 * @param {string} className
 */
function table(rows, className = '') {
  return rows.length > 0 ? [element('table', { className }, ...tableRows(rows))] : [];
}

/** @param {import('../formula/evaluator.js').Remark[]} remarks */
function remarkList(remarks) {
  const items = remarks.map(remarkItem);
  return items.length > 0 ? [element('ul', { className: 'remarks' }, ...items)] : [];
}

/**
 * A regex has no result to try out, so it is edited where it stands.
 * @param {Context} context
 * @param {Node} node
 * @param {Attribute} attribute
 */
function regexEditor({ edit }, node, attribute) {
  const { name, value } = attribute;
  const place = `${node.key} ${name}`;
  const field = element('textarea', {
    className: 'expression', ariaLabel: name, spellcheck: false, value: drafts.get(place) ?? value,
  });
  // A line break at either end comes with a copied line, and with it the regex matches nothing.
  const apply = () => {
    drafts.delete(place);
    edit(node, attribute, field.value.replace(/^\n+|\n+$/g, ''));
  };
  const rerun = button(_('Put in the pack and rerun'), apply,
    { className: 'primary', hidden: !drafts.has(place) });
  field.oninput = () => {
    drafts.set(place, field.value);
    rerun.hidden = field.value === value;
  };
  field.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    apply();
  };
  return element('div', {}, field, rerun);
}

/**
 * @param {Context} context
 * @param {Node} node
 * @param {Attribute} attribute
 */
function valueItem(context, node, attribute) {
  const { use, value } = attribute;
  const shown = value.length > MAX_SHOWN_LENGTH ? `${value.slice(0, MAX_SHOWN_LENGTH)}…` : value;
  if (use === 'regex' && shown === value) return regexEditor(context, node, attribute);
  if (!modeOf(attribute)) return element('code', {}, shown);
  return button(shown || _('(empty)'), () => context.open(node, attribute),
    { className: 'expression', title: _('Try and change this expression') });
}

/**
 * @param {Context} context
 * @param {Node} node
 * @param {Attribute} attribute
 */
function attributeItem(context, node, attribute) {
  return element('div', {}, element('span', { className: 'note' }, attribute.name), ' ',
    valueItem(context, node, attribute));
}

/**
 * An empty side of a comparison has a meaning. Other empty attributes are unused options.
 * @param {Node} node
 */
function shownAttributes({ kind, attributes }) {
  return attributes.filter(({ name, value, use }) => (value !== '' || kind === 'comparison')
    && (use !== 'none' || TELLING_SETTING.test(name)));
}

/**
 * @param {Context} context
 * @param {Node} node
 */
function attributeItems(context, node) {
  return shownAttributes(node).map((attribute) => attributeItem(context, node, attribute));
}

/**
 * @param {Context} context
 * @param {Node} node
 * @returns {HTMLElement}
 */
function partItem(context, node) {
  const title = node.name || (node.kind === 'group' ? _('Conditions') : _('Condition'));
  return element('div', { className: 'part' },
    element('b', {}, node.enabled ? title : _('%s (disabled)', title)),
    ...attributeItems(context, node), ...node.children.map((child) => partItem(context, child)));
}

/**
 * @param {Node | undefined} node
 * @returns {Node[]} The action that it is or is in, and the loops around that.
 */
function actionsAround(node) {
  return node ? [...(node.kind === 'action' ? [node] : []), ...actionsAround(node.parent)] : [];
}

/**
 * A firing also tests the conditions of the trigger's other actions, which would mislead here.
 * @param {Context} context
 * @param {Entry} entry
 */
function conditionItems(context, entry) {
  const own = actionsAround(context.nodes.get(entry.part));
  const conditions = entry.conditions.filter(({ part }) =>
    actionsAround(context.nodes.get(part)).every((action) => own.includes(action)));
  return conditions.map(({ part, holds, text }) => {
    const node = context.nodes.get(part);
    const sides = node?.attributes.filter(modeOf) ?? [];
    return element('div', { className: 'part' },
      element('b', { className: holds ? 'good' : 'error' }, holds ? _('true') : _('false')), ' ',
      element('code', {}, text),
      ...sides.flatMap((side) => (node ? [attributeItem(context, node, side)] : [])));
  });
}

/** @param {Entry} entry */
function eventItem({ event, logLine }) {
  const title = logLine > 0 ? _('Line %s of the log', logLine) : _('Event');
  return event === '' ? [] : chapter(title, element('code', {}, event));
}

/**
 * @param {Context} context
 * @param {Entry} entry
 * @param {ReturnType<import('../formula/evaluator.js').Evaluator['inspect']>} moment
 * @param {(trigger: Node) => void} showTrigger
 */
export function describeEntry(context, entry, { captures, variables, answer }, showTrigger) {
  const [trigger, part] = [entry.trigger, entry.part].map((key) => context.nodes.get(key));
  const attributes = part ? shownAttributes(part) : [];
  const items = part ? attributeItems(context, part) : [];
  const caption = [formatTime(entry.time), verbOf(entry), entry.name].filter(Boolean).join(' · ');
  return [
    element('h2', { className: entry.kind === 'error' ? 'error' : '' },
      entry.text.slice(0, MAX_SHOWN_LENGTH) || _('(empty)')),
    element('p', { className: 'bar' }, element('span', { className: 'note' }, caption),
      ...(trigger ? [button(_('Trigger: %s', trigger.name), () => showTrigger(trigger))] : [])),
    ...items.filter((_item, index) => attributes[index].name === entry.attribute),
    ...chapter(_('Steps'),
      ...remarkList(answer?.remarks ?? []), ...table(answer?.steps ?? [], 'steps')),
    ...eventItem(entry),
    ...chapter(_('Captures'), ...table(captures.filter(([name]) => name !== '0'))),
    ...chapter(_('Conditions'), ...conditionItems(context, entry)),
    ...chapter(_('Variables'), ...table(variables)),
    ...chapter(_('The rest of the action'),
      ...items.filter((_item, index) => attributes[index].name !== entry.attribute)),
  ];
}

/**
 * @param {Context} context
 * @param {Node} trigger
 * @param {string} verdict How often it fired, in words.
 * @param {Entry[]} refusals
 */
export function describeTrigger(context, trigger, verdict, refusals) {
  const reasons = refusals.map((refusal) => element('div', {},
    element('p', { className: 'warning' }, refusal.text),
    ...eventItem(refusal), ...conditionItems(context, refusal)));
  return [
    element('h2', {}, trigger.name || _('(no name)')),
    element('p', { className: 'note' }, pathOf(trigger)),
    element('p', {}, verdict),
    ...chapter(_('What stopped it'), ...reasons),
    ...chapter(_('Findings'), ...remarkList(findingsIn(trigger))),
    ...chapter(_('As written'), ...attributeItems(context, trigger),
      ...trigger.children.map((child) => partItem(context, child))),
  ];
}
