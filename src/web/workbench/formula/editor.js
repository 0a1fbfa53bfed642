// The expression's editor: CodeMirror, told by the library what the text means.

import { acceptCompletion, autocompletion } from '@codemirror/autocomplete';
import {
  defaultKeymap, history, historyKeymap, invertedEffects, isolateHistory,
} from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { EditorState, StateEffect, StateField, Transaction } from '@codemirror/state';
import { Decoration, EditorView, keymap, placeholder } from '@codemirror/view';

import { byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { aroundParams } from './reference.js';

/** @import { Completion, Segment, Signature } from 'trigex' */
/**
 * @typedef {object} Listener
 * @property {(source: string) => void} edited
 * @property {(left: string) => Promise<Completion[]>} complete
 * @property {(left: string) => Promise<Signature | undefined>} signature
 */

/** @type {import('@codemirror/state').StateEffectType<Segment[]>} */
const setSegments = StateEffect.define();

/**
 * Rides with a change of the whole text, and is called again at each undo and redo of it.
 * @type {import('@codemirror/state').StateEffectType<() => void>}
 */
const sideEffect = StateEffect.define();

const repeatSideEffects =
  invertedEffects.of(({ effects }) => effects.filter((effect) => effect.is(sideEffect)));

/** The colours. Until the Worker has seen an edit, the old ones move along with the text. */
const colours = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    const segments = effects.find((effect) => effect.is(setSegments))?.value;
    if (!segments) return marks.map(changes);
    return Decoration.set(segments.map((/** @type {Segment} */ { syntax, depth, start, end }) =>
      Decoration.mark({ class: `syntax-${syntax}`, syntax, depth }).range(start, end)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const PAIR = Decoration.mark({ class: 'pair' });

const bracketMatching = EditorView.decorations.compute([colours, 'selection'], (state) => {
  /** @type {{ from: number, to: number, depth: number, opens: boolean }[]} */
  const brackets = [];
  state.field(colours).between(0, state.doc.length, (from, to, { spec: { syntax, depth } }) => {
    if (syntax !== 'bracket' && syntax !== 'brace') return;
    brackets.push({ from, to, depth, opens: /[([{]/.test(state.sliceDoc(from, to)) });
  });
  const { head } = state.selection.main;
  const near = brackets.find(({ from, to }) => from <= head && head <= to);
  if (!near) return Decoration.none;
  const peers = brackets.filter(({ depth }) => depth === near.depth);
  const partner = peers[peers.indexOf(near) + (near.opens ? 1 : -1)];
  if (!partner || partner.opens === near.opens) return Decoration.none;
  return Decoration.set([near, partner].map(({ from, to }) => PAIR.range(from, to)), true);
});

/** @param {Signature | undefined} signature */
function showSignature(signature) {
  if (!signature) return byId('signature').replaceChildren();
  const { topic, param: { start, end } } = signature;
  const [before, after] = aroundParams(topic);
  const active = element('b', {}, topic.params.slice(start, end));
  return byId('signature').replaceChildren(
    element('code', {},
      before + topic.params.slice(0, start), active, topic.params.slice(end) + after),
    ` ${topic.help}`);
}

export class Editor {
  #view;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#view = new EditorView({
      parent: byId('editor'),
      extensions: [
        history(),
        repeatSideEffects,
        colours,
        bracketMatching,
        autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
        keymap.of([{ key: 'Tab', run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
        placeholder(_('Type an expression, or pick an example')),
        EditorState.phrases.of({ Completions: _('Completions') }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({
          id: 'source', 'aria-label': _('Expression'), 'aria-describedby': 'messages',
        }),
        EditorView.updateListener.of((update) => this.#updated(update)),
      ],
    });
  }

  focus() {
    this.#view.focus();
  }

  /** @param {string} text */
  insert(text) {
    const view = this.#view;
    view.dispatch(view.state.replaceSelection(text), { annotations: isolateHistory.of('full') });
    view.focus();
  }

  /**
   * Replaces the text, as one step for undo.
   * @param {string} source
   * @param {() => void} swap Does the rest of the replacement, and reverses it when called again.
   * @param {boolean} canUndo
   */
  replace(source, swap, canUndo) {
    const { state } = this.#view;
    const insert = state.toText(source);
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert },
      selection: { anchor: insert.length },
      effects: sideEffect.of(swap),
      annotations: canUndo ? isolateHistory.of('full') : Transaction.addToHistory.of(false),
    });
  }

  /**
   * Colours and underlines the text, if it is still the one that was examined.
   * @param {string} source
   * @param {Segment[]} segments
   * @param {import('../widgets.js').Remark[]} remarks
   */
  annotate(source, segments, remarks) {
    const { state } = this.#view;
    if (source !== state.doc.toString()) return;
    /** @type {import('@codemirror/lint').Diagnostic[]} */
    const diagnostics = remarks.map(({ kind, text, details = [], start = 0, end = 0 }) => ({
      severity: kind === 'note' ? 'info' : kind,
      message: [text, ...details].filter(Boolean).join('\n'), from: start, to: end,
    }));
    this.#view.dispatch(setDiagnostics(state, diagnostics), { effects: setSegments.of(segments) });
  }

  /** @param {import('@codemirror/view').ViewUpdate} update */
  #updated({ state, transactions, docChanged, selectionSet, focusChanged }) {
    const sideEffects = transactions.flatMap(({ effects }) => effects)
      .filter((effect) => effect.is(sideEffect));
    for (const { value: swap } of sideEffects) swap();
    if (docChanged || sideEffects.length > 0) this.#listener.edited(state.doc.toString());
    if (docChanged || selectionSet || focusChanged) {
      this.#listener.signature(state.sliceDoc(0, state.selection.main.head)).then(showSignature);
    }
  }

  /** @param {import('@codemirror/autocomplete').CompletionContext} context */
  async #complete({ state, pos, explicit }) {
    const left = state.sliceDoc(0, pos);
    const found = await this.#listener.complete(left);
    const from = found[0]?.start ?? pos;
    if (!explicit && from === pos && !/[{:.[]$/.test(left)) return null;
    // A name that is complete needs no list, which would take the next Enter or Tab.
    if (!explicit && found.some(({ text }) => text === left.slice(from))) return null;
    const options = found.sort((a, b) => a.text.localeCompare(b.text)).map(({ text, topic }) =>
      ({ label: text, detail: topic?.params, info: topic?.help }));
    return { from, options, filter: false };
  }
}
