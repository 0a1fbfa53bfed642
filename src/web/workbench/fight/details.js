// The panel that tells all about one call-out, one shape or one trigger.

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
 * @property {(node: Node, attribute: Attribute, value: string) => Promise<string>} preview Draws
 *   the floor as it would be with that edit, and gives the error that the edit leads to, or ''.
 * @property {(trigger: Node) => void} showTrigger
 * @property {(trigger: Node) => void} fire
 * @property {((entry: Entry) => void) | undefined} makeTest Only a log has lines for a test.
 */

const MAX_SHOWN_LENGTH = 2000;
const TYPING_PAUSE_MS = 150;
/** The settings that say what a part does. The rest are colours, fonts and leftovers. */
const TELLING_SETTING = /^(?:Grouping|Source|.*Op)$/;

/** @type {Map<string, string>} What was typed and not yet put in, by its place. */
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
 * A field that edits an attribute where it stands, and the button that puts its text in.
 * @param {Context} context
 * @param {Node} node
 * @param {Attribute} attribute
 */
function fieldFor({ edit }, node, attribute) {
  const { name, value, use } = attribute;
  const place = `${node.key} ${name}`;
  const field = element('textarea',
    { className: 'expression', ariaLabel: name, spellcheck: false, value });
  const written = field.value; // with the browser's line breaks
  field.value = drafts.get(place) ?? value;
  const rerun = button(_('Put in the pack and rerun'), () => {
    drafts.delete(place);
    // A line break at either end comes with a copied line, and with it a regex matches nothing.
    edit(node, attribute, use === 'regex' ? field.value.replace(/^\n+|\n+$/g, '') : field.value);
  }, { className: 'primary', hidden: field.value === written });
  field.oninput = () => {
    rerun.hidden = field.value === written;
    if (rerun.hidden) drafts.delete(place);
    else drafts.set(place, field.value);
  };
  return { field, rerun };
}

/**
 * A regex has no result to try out in the formula view.
 * @param {Parameters<typeof fieldFor>} place
 */
function regexEditor(...place) {
  const { field, rerun } = fieldFor(...place);
  field.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    rerun.click();
  };
  return element('div', {}, field, rerun);
}

/**
 * The blocks of a drawing. Their result is the arena, which follows the typing.
 * @param {Context} context
 * @param {Node} node
 * @param {Attribute} attribute
 */
function blockEditor(context, node, attribute) {
  const { field, rerun } = fieldFor(context, node, attribute);
  const fault = element('p', { className: 'fault', role: 'status' });
  let pause = 0;
  const preview = () => {
    clearTimeout(pause);
    pause = setTimeout(async () => {
      if (!field.isConnected) return;
      fault.textContent = await context.preview(node, attribute, field.value);
    }, TYPING_PAUSE_MS);
  };
  field.addEventListener('input', preview);
  rerun.addEventListener('click', () => clearTimeout(pause));
  if (!rerun.hidden) preview();
  return { field, item: element('div', {}, field, fault, rerun) };
}

/**
 * @param {Context} context
 * @param {string} key
 * @param {string} label
 */
function triggerButton({ nodes, showTrigger }, key, label = _('Trigger: %s', nodes.get(key)?.name ?? '')) {
  const trigger = nodes.get(key);
  return trigger ? button(label, () => showTrigger(trigger), { title: pathOf(trigger) }) : '';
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
 */
export function describeEntry(context, entry, { captures, variables, answer }) {
  const { nodes, makeTest } = context;
  const [origin, part] = [entry.origin, entry.part].map((key) => nodes.get(key));
  const attributes = part ? shownAttributes(part) : [];
  const items = part ? attributeItems(context, part) : [];
  const own = attributes.findIndex(({ name }) => name === entry.attribute);
  const caption = [formatTime(entry.time), verbOf(entry), entry.name, origin && pathOf(origin)];
  const isCurrent = entry.change !== 'removed';
  return [
    element('h2', { className: entry.kind === 'error' ? 'error' : '' },
      entry.words.slice(0, MAX_SHOWN_LENGTH) || _('(empty)')),
    element('p', { className: 'note' }, caption.filter(Boolean).join(' · ')),
    element('p', { className: 'bar actions' }, triggerButton(context, entry.origin),
      entry.origin === entry.trigger
        ? ''
        : triggerButton(context, entry.trigger, _('Through: %s', nodes.get(entry.trigger)?.name ?? '')),
      makeTest && entry.verb && isCurrent ? button(_('Make a test'), () => makeTest(entry)) : ''),
    ...(part && entry.isDrawing && own >= 0
      ? [blockEditor(context, part, attributes[own]).item]
      : items.filter((_item, index) => index === own)),
    ...chapter(_('Steps'),
      ...remarkList(answer?.remarks ?? []), ...table(answer?.steps ?? [], 'steps')),
    ...eventItem(entry),
    ...chapter(_('Captures'), ...table(captures.filter(([name]) => name !== '0'))),
    ...chapter(_('Conditions'), ...conditionItems(context, entry)),
    ...chapter(_('Variables'), ...table(variables)),
    ...chapter(_('The rest of the action'), ...items.filter((_item, index) => index !== own)),
  ];
}

/**
 * @param {Context} context
 * @param {import('./recorder.js').Shape} shape
 */
export function describeShape(context, shape) {
  const [trigger, part] = [shape.trigger, shape.part].map((key) => context.nodes.get(key));
  const attribute = part?.attributes.find(({ name }) => name === shape.attribute);
  const editor = part && attribute && blockEditor(context, part, attribute);
  const [start, end] = [shape.start, shape.end].map((offset) =>
    attribute?.value.slice(0, offset).replaceAll('\r\n', '\n').length ?? 0);
  editor?.field.setSelectionRange(start, end);
  if (editor) editor.field.autofocus = true;
  return [
    element('h2', {}, shape.name),
    element('p', { className: 'note' }, trigger ? pathOf(trigger) : ''),
    element('p', { className: 'bar actions' }, triggerButton(context, shape.trigger)),
    ...chapter(_('Its block'), ...(editor ? [editor.item] : [])),
  ];
}

/**
 * @param {Context} context
 * @param {Node} trigger
 * @param {string} verdict How often it fired, in words.
 * @param {Entry[]} refusals
 */
export function describeTrigger(context, trigger, verdict, refusals) {
  const reasons = refusals.map((refusal) => {
    // The reasons of those who could have set it off follow its own, each after its sender.
    const isSender = refusal.kind === 'sender';
    return element('div', { className: isSender || refusal.trigger === trigger.key ? '' : 'part' },
      element('p', { className: isSender ? 'bar actions' : 'warning' }, refusal.text,
        isSender ? triggerButton(context, refusal.trigger) : ''),
      ...eventItem(refusal), ...conditionItems(context, refusal));
  });
  return [
    element('h2', {}, trigger.name || _('(no name)')),
    element('p', { className: 'note' }, pathOf(trigger)),
    element('p', { className: 'bar actions' },
      button(_('Fire'), () => context.fire(trigger), { title: _('Run it now, without a log') }),
      verdict),
    ...chapter(_('What stopped it'), ...reasons),
    ...chapter(_('Findings'), ...remarkList(findingsIn(trigger))),
    ...chapter(_('As written'), ...attributeItems(context, trigger),
      ...trigger.children.map((child) => partItem(context, child))),
  ];
}
