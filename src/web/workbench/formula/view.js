// The formula view: one expression, its result where the player stands, and a plot of the rest.

import referenceState from '../../../../examples/state.json';
import { button, byId } from '../../dom.js';
import { _ } from '../../i18n.js';
import { drawPlot, PATH_COLOUR, savePicture, showLegend } from '../arena/plot.js';
import { Background, Cancelled, haltIfCancelled } from '../background.js';
import {
  copyText, moveWithArrows, remarkItem, showNotice, showView, tableRows,
} from '../widgets.js';
import { ActorControls } from './actors.js';
import { Editor } from './editor.js';
import { fromFragment, LINK_START, toFragment } from './link.js';
import { addReference } from './reference.js';
import { SAMPLES } from './samples.js';
import { emptyScene } from './scene.js';
import { addVariableEditor, showVariableFaults } from './variables.js';

/** @import { Answer, Evaluator } from './evaluator.js' */
/** @import { Scene } from './scene.js' */
/** @typedef {(source: string) => void} Apply Puts an expression back into the pack it came from. */

const SYMBOLS = 'θπ°√';
// The address waits for a pause, since browsers limit how often it may change. So does the
// finest plot.
const PAUSE_MS = 250;
const PATIENCE_AT_REST = 6;
/** A run that takes longer offers to be cancelled, and gives way to the next edit. */
const SLOW_MS = 1500;

export class FormulaView {
  /** @type {Background<Evaluator>} */
  #worker = new Background('evaluator');
  /** @type {Background<Evaluator>['call']} */
  #ask = (...call) => this.#worker.call(...call).catch(haltIfCancelled);
  #scene = emptyScene();
  /** @type {Apply | undefined} */
  #apply;
  /** @type {ReturnType<Evaluator['evaluate']> | undefined} */
  #outcome;
  /** @type {Map<number | undefined, Apply | undefined>} By the tickets in the browser's history. */
  #applies = new Map();
  #hasScene = false;
  /** Counts the changes of the scene, so that a late answer can be told. */
  #version = 0;
  /** The patience of the run that is waiting for the Worker, or 0. */
  #wanted = 0;
  #isRunning = false;
  #pause = 0;
  /** Changes to the address are made one after another, since each takes a moment to prepare. */
  #addressing = Promise.resolve();
  #modes = [...document.querySelectorAll('input')].filter(({ name }) => name === 'mode');
  #showVariables = addVariableEditor(this.#scene, () => this.#edited());
  #actors = new ActorControls(this.#scene, () => this.#edited(),
    (source) => this.#ask('number', source));
  #editor = new Editor({
    edited: (source) => {
      if (source === this.#scene.source) return;
      this.#scene.source = source;
      this.#edited();
    },
    complete: (left) => this.#worker.call('complete', left, this.#scene).catch(() => []),
    signature: (left) => this.#ask('signature', left, this.#scene.mode),
  });

  constructor() {
    for (const mode of this.#modes) {
      mode.onchange = () => {
        this.#scene.mode = mode.value === 'formula' ? 'formula' : 'template';
        this.#edited();
      };
    }
    byId('symbols').append(...[...SYMBOLS].map((it) => button(it, () => this.#editor.insert(it))));
    byId('share').onclick = () => this.#share();
    byId('convert').onclick = () => this.#convert((text) => copyText(text, byId('convert')));
    byId('apply').onclick = () => this.#convert((text) => this.#apply?.(text));
    byId('drop-moment').onclick = () => this.#visit({ ...this.#scene, moment: undefined });
    byId('stop').onclick = () => this.#stop();
    byId('save-picture').onclick = () =>
      savePicture(this.#drawing, this.#scene.source, this.#legend);
    new ResizeObserver(() => this.redraw()).observe(byId('arena'));
    this.#addSamples();
    this.#ask('reference').then((topics) => addReference(topics, (it) => this.#try(it)));
  }

  /**
   * Shows the scene that the browser's history has, or else the one in the address. A link that
   * cannot be read stays there until an edit.
   */
  async openLink() {
    const { scene: saved, ticket } = history.state ?? {};
    let scene = saved ?? { ...emptyScene(), ...SAMPLES[0][1] };
    clearTimeout(this.#pause);
    try {
      if (!saved && location.hash !== '') scene = await fromFragment(location.hash);
      showNotice();
    } catch (error) {
      showNotice(/** @type {Error} */ (error).message);
      if (this.#hasScene) return;
    }
    this.#replace(scene, this.#applies.get(ticket));
  }

  /**
   * Shows an expression in a state.
   * @param {Parameters<Evaluator['sceneOf']>[0]} request
   * @param {Apply} [apply]
   */
  async open(request, apply) {
    const scene = await this.#ask('sceneOf', request, apply !== undefined);
    showView('formula');
    this.#visit(scene, apply);
  }

  /**
   * What a state holds, and how an expression comes out in it.
   * @param {Parameters<Evaluator['inspect']>} request
   */
  inspect(...request) {
    return this.#ask('inspect', ...request);
  }

  redraw() {
    this.#actors.refresh(false);
    drawPlot(byId('plot', HTMLCanvasElement), this.#drawing);
    showLegend(byId('legend'), this.#legend);
  }

  #addSamples() {
    const menu = byId('samples', HTMLDetailsElement);
    const list = byId('sample-list');
    list.append(...SAMPLES.map(([title, scene]) =>
      button(title, () => this.#visit({ ...emptyScene(), ...scene }), { tabIndex: -1 })));
    moveWithArrows(list);
    menu.addEventListener('focusout', ({ relatedTarget }) => {
      menu.open &&= relatedTarget instanceof Node && menu.contains(relatedTarget);
    });
    const summary = menu.querySelector('summary');
    menu.onkeydown = (event) => {
      if (event.key === 'Escape') {
        summary?.focus();
        menu.open = false;
      } else if (event.key === 'ArrowDown' && event.target === summary) {
        event.preventDefault();
        menu.open = true;
        list.querySelector('button')?.focus();
      }
    };
  }

  /** @param {import('trigex').Topic} topic */
  #try({ kind, example }) {
    const mode = kind === 'function' || kind === 'constant' ? 'formula' : 'template';
    const title = _("the reference's examples");
    return this.open({ mode, source: example, title, states: [JSON.stringify(referenceState)] });
  }

  /**
   * Replaces the user's work, which undo or the browser's Back button brings back.
   * @param {Scene} scene
   * @param {Apply} [apply]
   */
  #visit(scene, apply) {
    this.saveLink();
    this.#replace(scene, apply);
    this.saveLink('pushState');
    this.#editor.focus();
  }

  /**
   * Undo and redo swap the two scenes, each as it was left. They also leave it in the browser's
   * history, since typing after an undo ends the way to a redo.
   * @param {Scene} scene
   * @param {Apply | undefined} apply
   */
  #replace(scene, apply) {
    // The editor would turn other line breaks into these, and so move every underline.
    const source = scene.source.replace(/\r\n?/g, '\n');
    let other = { scene: { ...scene, source }, apply };
    let isUndoOrRedo = false;
    this.#editor.replace(source, () => {
      const left = { scene: structuredClone(this.#scene), apply: this.#apply };
      if (isUndoOrRedo) this.saveLink();
      this.#show(other.scene, other.apply);
      if (isUndoOrRedo) this.saveLink('pushState');
      other = left;
      isUndoOrRedo = true;
    }, this.#hasScene);
    this.#hasScene = true;
  }

  /**
   * @param {Scene} scene
   * @param {Apply | undefined} apply
   */
  #show({ mode, source, variables, me, boss, arena, moment, words }, apply) {
    clearTimeout(this.#pause);
    this.#outdate();
    Object.assign(this.#scene,
      structuredClone({ mode, source, variables, me, boss, arena, moment, words }));
    this.#apply = apply;
    this.#outcome = undefined;
    this.#showAnswer({});
    for (const radio of this.#modes) {
      // The place in the pack decides how an expression from there is read.
      Object.assign(radio, { checked: radio.value === mode, disabled: apply !== undefined });
    }
    byId('moment').hidden = !moment;
    byId('moment-title').textContent = moment ? _('In the state of %s', moment.title) : '';
    byId('apply').hidden = !apply;
    this.#showVariables();
    this.#actors.refresh(true);
    this.#run(1);
    this.#pause = setTimeout(() => this.#run(PATIENCE_AT_REST), PAUSE_MS);
  }

  /** Takes away what the buttons gave for the scene as it was. */
  #outdate() {
    this.#version++;
    byId('converted').replaceChildren();
    byId('refusal').replaceChildren();
  }

  #edited() {
    this.#outdate();
    this.redraw();
    this.#run(1);
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      showNotice();
      this.saveLink();
      this.#run(PATIENCE_AT_REST);
    }, PAUSE_MS);
  }

  /**
   * Evaluates the scene. Of the edits made while the Worker is busy, only the last is run.
   * @param {number} patience
   */
  async #run(patience) {
    this.#wanted = patience;
    if (!byId('slow').hidden) this.#worker.cancel();
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#wanted > 0) {
      const { source } = this.#scene;
      const call = this.#worker.call('evaluate', this.#scene, this.#wanted);
      const slow = setTimeout(() => byId('slow').removeAttribute('hidden'), SLOW_MS);
      this.#wanted = 0;
      await call.then((outcome) => this.#showOutcome(source, outcome))
        .catch((error) => error instanceof Cancelled || this.#showFailure(error.message));
      clearTimeout(slow);
      byId('slow').hidden = true;
    }
    this.#isRunning = false;
  }

  #stop() {
    clearTimeout(this.#pause);
    this.#wanted = 0;
    this.#worker.cancel();
    this.#showFailure(_('Cancelled. The next edit runs it again.'));
    this.#editor.focus();
  }

  /** @param {string} text */
  #showFailure(text) {
    this.#outcome = undefined;
    this.#showAnswer({ remarks: [{ kind: 'error', text }] });
    this.redraw();
  }

  /**
   * @param {string} source
   * @param {ReturnType<Evaluator['evaluate']>} outcome
   */
  #showOutcome(source, outcome) {
    if (source !== this.#scene.source) return;
    const isBlank = source.trim() === '';
    const remarks = isBlank ? [] : outcome.answer.remarks;
    this.#outcome = outcome;
    this.#editor.annotate(source, outcome.segments, remarks);
    this.#showAnswer({ ...outcome.answer, remarks });
    showVariableFaults(outcome.faults);
    this.redraw();
  }

  /** @param {Partial<Answer>} answer */
  #showAnswer({ result = '', gloss = '', remarks = [], steps = [] }) {
    byId('result').textContent = byId('arena-result').textContent = result;
    byId('gloss').textContent = gloss;
    byId('messages').replaceChildren(...remarks.map(remarkItem));
    byId('steps').replaceChildren(...tableRows(steps));
  }

  /** @returns {import('../arena/plot.js').Drawing} */
  get #drawing() {
    const { arena, me, boss } = this.#scene;
    const value = this.#outcome?.answer.value;
    return {
      arena,
      picture: this.#outcome?.picture,
      path: typeof value === 'object' ? [me, { x: value[0], y: value[1] }] : undefined,
      figures: [
        ...this.#outcome?.others ?? [],
        { ...boss, kind: 'boss', label: _('B'), isToken: true },
        { ...me, kind: 'me', label: _('P'), isToken: true },
      ],
    };
  }

  get #legend() {
    const { path, picture } = this.#drawing;
    if (path) return [{ label: _('the result, as a place'), colours: [PATH_COLOUR] }];
    return picture?.legend ?? [];
  }

  /** @param {(text: string) => void} use Gets the expression in Triggernometry's own language. */
  async #convert(use) {
    this.#outdate();
    const version = this.#version;
    const converted = await this.#ask('convert', this.#scene);
    if (version !== this.#version) return;
    if (typeof converted === 'string') {
      byId('converted').textContent = converted;
      use(converted);
    } else {
      byId('refusal').replaceChildren(remarkItem(converted));
    }
  }

  async #share() {
    const fragment = await toFragment(await this.#ask('shareable', this.#scene));
    await copyText(LINK_START + fragment, byId('share'));
    byId('converted').textContent = _('Whoever gets the link pastes it anywhere in their workbench.');
  }

  /**
   * Writes the scene into the browser's history. It also goes into the address, unless it has a
   * moment: people pass addresses on, and a moment's whole state is private.
   * @param {'replaceState' | 'pushState'} how
   */
  saveLink(how = 'replaceState') {
    const scene = structuredClone(this.#scene);
    const ticket = this.#apply && Math.random();
    this.#applies.set(ticket, this.#apply);
    const address = scene.moment ? location.href.split('#')[0] : toFragment(scene);
    this.#addressing = Promise.all([address, this.#addressing]).then(([url]) => {
      const view = how === 'pushState' ? 'formula' : history.state?.view;
      history[how]({ view, scene, ticket }, '', url);
    });
    return this.#addressing;
  }
}
