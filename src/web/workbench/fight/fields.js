// A part's attributes in the details, each with the means to change it.

import { button, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { shorten } from '../text.js';

/** @import { Attribute, Mode, Span } from 'trigex' */
/** @import { Node } from './nodes.js' */
/**
 * An attribute of a part, and what the user can do to it.
 * @typedef {object} Field
 * @property {Attribute} attribute
 * @property {string | undefined} draft What was typed and not yet put in the pack.
 * @property {(text: string) => void} keepDraft
 * @property {(text: string) => void} edit Also reruns the pull.
 * @property {(text: string) => Promise<string>} preview Draws the floor as it would be with that
 *   edit, and gives the error that the edit leads to, or ''.
 * @property {() => void} open Goes to the formula view.
 */
/** @typedef {(node: Node, attribute: Attribute) => Field} FieldOf */

export const MAX_SHOWN_LENGTH = 2000;
const TYPING_PAUSE_MS = 150;
/** The settings that say what a part does. The rest are colours, fonts and leftovers. */
const TELLING_SETTING = /^(?:Grouping|Source|.*Op)$/;

/**
 * The mode in which the formula view can show an attribute, if any.
 * @param {Attribute | undefined} attribute
 * @returns {Mode | undefined}
 */
export function modeOf(attribute) {
  if (attribute?.use === 'formula') return 'formula';
  return ['template', 'regexTemplate'].includes(attribute?.use ?? '') ? 'template' : undefined;
}

/**
 * An empty side of a comparison has a meaning. Other empty attributes are unused options.
 * @param {Node} node
 */
export function shownAttributes({ kind, attributes }) {
  return attributes.filter(({ name, value, use }) => (value !== '' || kind === 'comparison')
    && (use !== 'none' || TELLING_SETTING.test(name)));
}

/**
 * A box that edits an attribute where it stands, and the button that puts its text in.
 * @param {Field} field
 */
function editorFor({ attribute: { name, value }, draft, keepDraft, edit }) {
  const box = element('textarea',
    { className: 'expression', ariaLabel: name, spellcheck: false, value });
  const written = box.value; // with the browser's line breaks
  box.value = draft ?? value;
  const rerun = button(_('Put in the pack and rerun'), () => edit(box.value),
    { className: 'primary', hidden: box.value === written });
  box.oninput = () => {
    rerun.hidden = box.value === written;
    keepDraft(box.value);
  };
  return /** @type {const} */ ([box, rerun]);
}

/** @param {Field} field A regex has no result to try out in the formula view. */
function regexEditor(field) {
  const [box, rerun] = editorFor(field);
  box.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    rerun.click();
  };
  return element('div', {}, box, rerun);
}

/**
 * The blocks of a drawing. Their result is the arena, which follows the typing.
 * @param {Field} field
 * @param {Span} [block] It gets selected.
 */
export function blockEditor(field, block) {
  const [box, rerun] = editorFor(field);
  const fault = element('p', { className: 'fault', role: 'status' });
  let pause = 0;
  const preview = () => {
    clearTimeout(pause);
    pause = setTimeout(async () => {
      if (box.isConnected) fault.textContent = await field.preview(box.value);
    }, TYPING_PAUSE_MS);
  };
  box.addEventListener('input', preview);
  if (!rerun.hidden) preview();
  if (block) {
    const [start, end] = [block.start, block.end].map((offset) =>
      field.attribute.value.slice(0, offset).replaceAll('\r\n', '\n').length);
    box.setSelectionRange(start, end);
    box.autofocus = true;
  }
  return element('div', {}, box, fault, rerun);
}

/** @param {Field} field */
function valueItem(field) {
  const { attribute, draft, open } = field;
  const shown = shorten(attribute.value, MAX_SHOWN_LENGTH);
  if (attribute.use === 'regex' && shown === attribute.value) return regexEditor(field);
  if (draft !== undefined) return element('div', {}, ...editorFor(field));
  if (!modeOf(attribute)) return element('code', {}, shown);
  return button(shown || _('(empty)'), open,
    { className: 'expression', title: _('Try and change this expression') });
}

/**
 * @param {FieldOf} fieldOf
 * @param {Node} node
 */
export function attributeItems(fieldOf, node, attributes = shownAttributes(node)) {
  return attributes.map((attribute) => element('div', {},
    element('span', { className: 'note' }, attribute.name), ' ',
    valueItem(fieldOf(node, attribute))));
}

/**
 * A part's attributes, and then its conditions and actions with theirs.
 * @param {FieldOf} fieldOf
 * @param {Node} node
 * @returns {HTMLElement[]}
 */
export function contentItems(fieldOf, node) {
  return [...attributeItems(fieldOf, node), ...node.children.map((child) => {
    const title = child.name || (child.kind === 'group' ? _('Conditions') : _('Condition'));
    return element('div', { className: 'part' },
      element('b', {}, child.enabled ? title : _('%s (disabled)', title)),
      ...contentItems(fieldOf, child));
  })];
}
