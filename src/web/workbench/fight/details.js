// The panel that tells all about one call-out, one shape or one trigger.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { formatTime, joinFacts, shorten } from '../text.js';
import { chooseView, remarkItem, tableRows } from '../widgets.js';
import {
  attributeItems, blockEditor, contentItems, MAX_SHOWN_LENGTH, modeOf, shownAttributes,
} from './fields.js';
import { findingsIn, lineageOf, pathOf } from './nodes.js';
import { verbOf } from './timeline.js';

/** @import { Attribute } from 'trigex' */
/** @import { Node } from './nodes.js' */
/** @import { Entry, Shape } from './recorder.js' */

/**
 * @param {string} title
 * @param {(HTMLElement | undefined)[]} content Without any, there is no heading either.
 */
function chapter(title, ...content) {
  const items = content.filter((item) => item !== undefined);
  return items.length > 0 ? [element('h3', {}, title), ...items] : [];
}

/** @param {string[][]} rows */
function table(rows = [], className = '') {
  return rows.length > 0 ? element('table', { className }, ...tableRows(rows)) : undefined;
}

/** @param {import('../widgets.js').Remark[]} remarks */
function remarkList(remarks = []) {
  const items = remarks.map(remarkItem);
  return items.length > 0 ? element('ul', { className: 'remarks' }, ...items) : undefined;
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {(HTMLElement | string)[]} actions
 */
function head(title, caption, actions, className = '') {
  return [element('h2', { className }, title), element('p', { className: 'note' }, caption),
    element('p', { className: 'bar actions' }, ...actions)];
}

/** @param {Entry} entry */
function eventChapter({ event, logLine }) {
  const title = logLine > 0 ? _('Line %s of the log', logLine) : _('Event');
  return event === '' ? [] : chapter(title, element('code', {}, event));
}

export class Details {
  #view;
  #formula;
  /** Counts what was picked, so that a late answer does not replace a later one. */
  #pick = 0;
  /** @type {string | undefined} The key of the trigger on show, which outlasts a run. */
  #shownTrigger;

  /**
   * @param {import('./view.js').FightView} view
   * @param {import('../formula/view.js').FormulaView} formula
   */
  constructor(view, formula) {
    this.#view = view;
    this.#formula = formula;
  }

  clear() {
    this.#pick++;
    byId('details').replaceChildren(element('p', { className: 'note' },
      _('Pick a call-out or a trigger to see how it came about.')));
  }

  forgetTrigger() {
    this.#shownTrigger = undefined;
  }

  /**
   * Begins to show something. The function that this gives shows it, unless the user has moved on.
   * @param {string} [trigger]
   */
  #begin(trigger) {
    const pick = ++this.#pick;
    this.#shownTrigger = trigger;
    return (/** @type {HTMLElement[]} */ ...content) => {
      if (pick !== this.#pick) return;
      const panel = byId('details');
      const hadFocus = panel.contains(document.activeElement);
      this.#view.replay.forgetPick();
      panel.replaceChildren(...content);
      panel.scrollTop = 0;
      const box = panel.querySelector('textarea[autofocus]');
      if (box instanceof HTMLElement) box.focus();
      else if (hadFocus) panel.focus();
      if (panel.getBoundingClientRect().top > innerHeight / 2) panel.scrollIntoView();
    };
  }

  /** @param {Entry} entry */
  async showEntry(entry) {
    const view = this.#view;
    const show = this.#begin();
    view.replay.moveTo(entry.time);
    const states = await this.#statesOf(entry);
    const part = view.nodes.get(entry.part);
    const own = part?.attributes.find(({ name }) => name === entry.attribute);
    // The pack no longer has the expression that gave a call-out which is gone.
    const mode = entry.change === 'removed' ? undefined : modeOf(own);
    const { captures, variables, answer } =
      await this.#formula.inspect(states, mode, own?.value);
    const fieldOf = this.#fieldsAt(entry);
    const attributes = part ? shownAttributes(part) : [];
    const items = part ? attributeItems(fieldOf, part, attributes) : [];
    const [ownItem] = items.filter((_item, index) => attributes[index] === own);
    const source = part && own && entry.isDrawing ? blockEditor(fieldOf(part, own)) : ownItem;
    show(...this.#headOf(entry), ...(source ? [source] : []),
      ...chapter(_('Steps'), remarkList(answer?.remarks), table(answer?.steps, 'steps')),
      ...eventChapter(entry),
      ...chapter(_('Captures'), table(captures.filter(([name]) => name !== '0'))),
      ...chapter(_('Conditions'), ...this.#conditionItems(entry)),
      ...chapter(_('Variables'), table(variables)),
      ...chapter(_('The rest of the action'), ...items.filter((item) => item !== ownItem)));
  }

  /** @param {Entry} entry A state that the run did not keep is fetched by another run. */
  async #statesOf(entry) {
    const view = this.#view;
    const packs = entry.change === 'removed' ? view.files.packs.unedited : undefined;
    entry.state ??= (await view.simulate(_('Going back to that moment…'),
      { stateOfEntry: entry.index }, packs)).entries[entry.index].state;
    return entry.state ?? [];
  }

  /** @param {Entry} entry */
  #headOf(entry) {
    const { nodes, choices } = this.#view;
    const { time, name, kind, verb, words, change, origin, trigger } = entry;
    const relay = _('Through: %s', nodes.get(trigger)?.name ?? '');
    const canMakeTest = !choices.trial && verb && change !== 'removed';
    return head(shorten(words, MAX_SHOWN_LENGTH) || _('(empty)'),
      joinFacts(formatTime(time), verbOf(entry), name, pathOf(nodes.get(origin))),
      [this.#triggerButton(origin), origin === trigger ? '' : this.#triggerButton(trigger, relay),
        canMakeTest ? button(_('Make a test'), () => this.#view.makeTest(entry)) : ''],
      kind === 'error' ? 'error' : '');
  }

  /** @param {Shape} shape */
  showShape(shape) {
    const [trigger, part] = [shape.trigger, shape.part].map((key) => this.#view.nodes.get(key));
    const attribute = part?.attributes.find(({ name }) => name === shape.attribute);
    const editor = part && attribute && blockEditor(this.#fieldsAt()(part, attribute), shape);
    this.#begin()(...head(shape.name, pathOf(trigger), [this.#triggerButton(shape.trigger)]),
      ...chapter(_('Its block'), editor));
  }

  showTriggerAgain() {
    const trigger = this.#view.nodes.get(this.#shownTrigger ?? '');
    if (trigger) this.showTrigger(trigger);
  }

  /** @param {Node} trigger */
  async showTrigger(trigger) {
    const view = this.#view;
    const [{ key }, { run, replay, choices }] = [trigger, view];
    const showContent = this.#begin(key);
    const count = run?.fired?.get(key) ?? 0;
    const refusals = run?.refusals.get(key) ?? [];
    const entries = run?.entries.filter((it) => it.trigger === key) ?? [];
    const sample = entries.filter(({ time }) => time <= replay.time).at(-1)
      ?? entries[0] ?? refusals.find(({ state }) => state);
    const fire = button(_('Fire'), () => view.try(choices.firingOf(trigger, replay.time)), {
      title: choices.usesLog ? _("Run it at the slider's moment") : _('Run it now, without a log'),
    });
    const show = (/** @type {string} */ verdict, reasons = refusals) => showContent(
      ...head(trigger.name || _('(no name)'), pathOf(trigger), [fire, verdict]),
      ...chapter(_('What stopped it'), ...reasons.map((it) => this.#reasonItem(it, key, sample))),
      ...chapter(_('Findings'), remarkList(findingsIn(trigger))),
      ...chapter(_('As written'), ...contentItems(this.#fieldsAt(sample), trigger)));
    if (!run?.fired) return show('');
    if (count > 0) return show(_('Times fired: %s', count));
    if (refusals.length > 0) return show(_('It stayed silent.'));
    show(_('It stayed silent. Looking for the reason…'));
    const { why } = await view.simulate(_('Looking for the reason…'), { whyTrigger: key },
      undefined, () => show(_('It stayed silent. Click it again to look for the reason.')));
    return show(_('It stayed silent.'), why);
  }

  /**
   * The reasons of those who could have set a trigger off follow its own, each after its sender.
   * @param {Entry} refusal
   * @param {string} silent The trigger's key.
   * @param {Entry | undefined} sample
   */
  #reasonItem(refusal, silent, sample) {
    const isSender = refusal.kind === 'sender';
    return element('div', { className: isSender || refusal.trigger === silent ? '' : 'part' },
      element('p', { className: isSender ? 'bar actions' : 'warning' }, refusal.text,
        isSender ? this.#triggerButton(refusal.trigger) : ''),
      ...eventChapter(refusal), ...this.#conditionItems(refusal, this.#fieldsAt(sample)));
  }

  /**
   * A firing also tests the conditions of the trigger's other actions, which would mislead here.
   * @param {Entry} entry
   */
  #conditionItems(entry, fieldOf = this.#fieldsAt(entry)) {
    const { nodes } = this.#view;
    const own = lineageOf(nodes.get(entry.part));
    return entry.conditions.flatMap(({ part, holds, text }) => {
      const node = nodes.get(part);
      if (lineageOf(node).some((it) => it.kind === 'action' && !own.includes(it))) return [];
      return element('div', { className: 'part' },
        element('b', { className: holds ? 'good' : 'error' }, holds ? _('true') : _('false')), ' ',
        element('code', {}, text),
        ...(node ? attributeItems(fieldOf, node, node.attributes.filter(modeOf)) : []));
    });
  }

  /**
   * @param {string} key
   * @param {string} [label]
   */
  #triggerButton(key, label) {
    const trigger = this.#view.nodes.get(key);
    return trigger ? button(label ?? _('Trigger: %s', trigger.name),
      () => this.showTrigger(trigger), { title: pathOf(trigger) }) : '';
  }

  /**
   * @param {Entry} [entry] Expressions open in its state, or else at the slider's time.
   * @returns {import('./fields.js').FieldOf}
   */
  #fieldsAt(entry) {
    const view = this.#view;
    const { packs } = view.files;
    return (node, attribute) => {
      const edit = (/** @type {string} */ text) => {
        packs.edit(node, attribute, text);
        chooseView('fight');
        byId('show-timeline').focus();
      };
      const preview = async (/** @type {string} */ text) => {
        const pick = this.#pick;
        const { floors, entries } = await view.simulate(_('Drawing…'),
          { isPreview: true, allowsProvisional: true }, packs.withEdit(node, attribute, text));
        if (pick === this.#pick) view.replay.preview(floors);
        return entries.find(({ kind, part }) => kind === 'error' && part === node.key)?.text ?? '';
      };
      return {
        attribute, edit, preview,
        draft: packs.draftOf(node, attribute),
        keepDraft: (text) => packs.edit(node, attribute, text, { isDraft: true }),
        open: () => this.#open(attribute, entry, edit),
      };
    };
  }

  /**
   * @param {Attribute} attribute
   * @param {Entry | undefined} entry
   * @param {(text: string) => void} edit
   */
  async #open(attribute, entry, edit) {
    const view = this.#view;
    const time = entry?.time ?? view.replay.time;
    const states = entry ? await this.#statesOf(entry) : view.run
      && (await view.simulate(_('Going back to that moment…'), { stateAtTime: time })).lastState;
    await this.#formula.open({
      mode: modeOf(attribute) ?? 'template',
      source: attribute.value,
      title: view.run ? _('the fight at %s', formatTime(time)) : _('no fight'),
      states: states ?? [],
      event: entry?.event,
    }, edit);
  }
}
