import { createEngine } from 'trigex';
import wasm from 'trigex/trigex.wasm';

import { addActorControls } from './actors.js';
import { byId } from './dom.js';
import { addEditor, showOutcome } from './editor.js';
import { sampleField } from './field.js';
import { fromFragment, toFragment } from './link.js';
import { evaluateScene } from './outcome.js';
import { drawPlot } from './plot.js';
import { addReference } from './reference.js';
import { SAMPLES, withExample } from './samples.js';
import { emptyScene, loadScene } from './scene.js';
import { addVariableEditor, showVariableFaults } from './variables.js';

/** @typedef {import('./scene.js').Scene} Scene */

// The address waits for a pause, since browsers limit how often it may change. So does the
// finest plot.
const PAUSE_MS = 250;
const PATIENCE_AT_REST = 6;
const CONFIRMATION_MS = 1500;

class Playground {
  #engine;
  #scene = emptyScene();
  #frame = 0;
  #pause = 0;
  #rest = 0;
  #showActors = addActorControls(this.#scene, () => this.#edited());
  #showSource = addEditor(this.#scene, () => this.#edited());
  #showVariables = addVariableEditor(this.#scene, () => this.#edited());

  /** @param {import('trigex').Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    addReference(engine.reference(), (topic) => {
      this.#visit(withExample(engine, this.#scene, topic));
      byId('source').focus();
    });
    const samples = byId('samples', HTMLSelectElement);
    samples.append(...Object.keys(SAMPLES).map((title) => new Option(title)));
    samples.onchange = () => {
      this.#visit({ ...emptyScene(), ...SAMPLES[samples.value] });
      samples.value = '';
    };
    byId('share').onclick = () => this.#share();
    addEventListener('hashchange', () => this.openLink());
    addEventListener('resize', () => this.#redrawSoon());
  }

  /** A link that cannot be read stays in the address bar until something is edited. */
  openLink() {
    let scene = { ...emptyScene(), ...Object.values(SAMPLES)[0] };
    try {
      if (location.hash !== '') scene = fromFragment(location.hash);
      showNotice('');
    } catch (error) {
      showNotice(/** @type {Error} */ (error).message);
    }
    this.#show(scene);
  }

  /**
   * Replaces the user's work, which the browser's Back button brings back.
   * @param {Scene} scene
   */
  #visit(scene) {
    this.#saveLink();
    history.pushState(null, '', toFragment(scene));
    this.#show(scene);
  }

  /** @param {Scene} scene */
  #show({ mode, source, variables, me, boss, arena }) {
    clearTimeout(this.#pause);
    Object.assign(this.#scene, structuredClone({ mode, source, variables, me, boss, arena }));
    this.#showSource();
    this.#showVariables();
    this.#redraw(PATIENCE_AT_REST);
  }

  #edited() {
    this.#redrawSoon();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#saveLink(), PAUSE_MS);
  }

  #redrawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#redraw(1));
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.#redraw(PATIENCE_AT_REST), PAUSE_MS);
  }

  /** @param {number} patience */
  #redraw(patience) {
    const [engine, scene] = [this.#engine, this.#scene];
    showVariableFaults(loadScene(engine, scene));
    const outcome = evaluateScene(engine, scene);
    const { program, value } = outcome;
    showOutcome(scene.source, outcome);
    this.#showActors();
    if (typeof value === 'object') {
      drawPlot(scene, { point: value });
    } else {
      const field = program && sampleField(engine, program, scene, patience);
      drawPlot(scene, { field, meaning: program?.meaning });
    }
    program?.dispose();
  }

  #saveLink() {
    history.replaceState(null, '', toFragment(this.#scene));
    showNotice('');
  }

  async #share() {
    const button = byId('share');
    this.#saveLink();
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = 'Copied';
      setTimeout(() => button.replaceChildren('Copy link'), CONFIRMATION_MS);
    } catch {
      showNotice('The browser did not allow copying. The link is in the address bar.');
    }
  }
}

/** @param {string} text */
function showNotice(text) {
  byId('notice').textContent = text;
}

createEngine({ wasm })
  .then((engine) => new Playground(engine).openLink())
  .catch((error) => showNotice(`The playground could not start: ${error.message}`));
