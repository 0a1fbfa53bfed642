import { createEngine } from 'trigex';
import wasm from 'trigex/trigex.wasm';

import { _, language } from '../i18n.js';
import { Callouts } from './callouts.js';
import { clearFault, describe, reportFault } from './faults.js';
import { Fight } from './fight.js';
import { compileRules } from './rulebook.js';
import { restoreVariables } from './storage.js';
import { TextAuras } from './text-auras.js';

/** @typedef {import('trigex').Report} Report */

/** How long spoken words are also shown. */
const CAPTION_MS = 4000;
/** Effects that no one misses: messages stay inside the simulator, and no image is on show. */
const UNNOTICED = ['log', 'image-aura-off'];

export function newEngine() {
  return createEngine({ wasm, language });
}

/** The rules and one set of packs, running on one engine. */
export class Session {
  callouts = new Callouts();
  /** @type {Map<string, import('trigex').Pack>} By the name of the file. */
  packs = new Map();
  /** @type {Map<string, number>} How often each kind of effect was not carried out. */
  skipped = new Map();
  #auras;
  #rules;
  #speak;

  /**
   * @param {import('trigex').Engine} engine
   * @param {unknown[]} rules
   * @param {Map<string, ArrayBuffer>} files
   * @param {(text: string) => void} speak
   */
  constructor(engine, rules, files, speak) {
    this.engine = engine;
    this.#speak = speak;
    this.#auras = new TextAuras(engine);
    engine.state.setName('x', 0);
    engine.state.setName('y', 0);
    for (const name of [...files.keys()].sort()) {
      this.#guard(name, name, () => this.packs.set(name, engine.pack(files.get(name) ?? '')));
    }
    this.fight = new Fight(engine, [...this.packs.values()], {
      onFiring: (report, firing) => {
        if (report.kind === 'text-aura') this.#auras.remember(report, firing);
      },
      onReport: (report) => this.#carryOut(report),
      onCancel: (line) => this.callouts.remove(({ logLine }) => logLine === line),
      onReset: () => this.callouts.remove(() => true),
    });
    this.saveVariables =
      this.#guard(restoreVariables, 'localStorage', () => restoreVariables(engine.state));
    this.#rules = compileRules(this, rules);
  }

  /** @param {import('./connection.js').Message} event */
  handle(event) {
    const { type, rawLine } = event;
    if (type === 'LogLine') this.#play(String(rawLine));
    else this.#guard(type, String(type), () => this.fight.learn(type, event));
    this.callouts.show();
  }

  /** @param {import('./connection.js').Call} call */
  async readMemory(call) {
    await this.fight.readMemory(call).then(
      () => clearFault(call), (error) => reportFault(call, `getCombatants: ${describe(error)}`));
  }

  tick() {
    this.fight.tick();
    const now = this.fight.time;
    this.callouts.remove((callout) => !callout.update(now));
    this.callouts.show();
  }

  /**
   * @template T
   * @param {unknown} cause
   * @param {string} name
   * @param {() => T} task
   */
  #guard(cause, name, task) {
    try {
      const result = task();
      clearFault(cause);
      return result;
    } catch (error) {
      reportFault(cause, `${name}: ${describe(error)}`);
      return undefined;
    }
  }

  /** @param {string} line */
  #play(line) {
    const logLine = this.#guard('LogLine', 'LogLine', () => this.fight.play(line)) ?? 0;
    for (const rule of this.#rules) {
      const shown = rule.apply(line);
      if (shown) this.callouts.add({ ...shown, logLine, isOwn: this.#namesPlayer(line) });
    }
  }

  /** @param {string} [line] */
  #namesPlayer(line = '') {
    const { player } = this.engine.state;
    return player !== undefined && line.includes(player);
  }

  /** @param {Report} report */
  #carryOut(report) {
    const { type, kind = '', trigger } = report;
    if (kind === 'error' || (type === 'note' && report.pack)) this.#complain(report);
    else if (type !== 'effect' || UNNOTICED.includes(kind)) return;
    else if (!['tts', 'text-aura', 'text-aura-off'].includes(kind)) this.#skip(kind);
    else this.#guard(report.part, trigger?.name ?? '', () => this.#callOut(report));
  }

  /** @param {Report} report */
  #callOut(report) {
    const { kind, text = '', time, logLine } = report;
    if (kind === 'tts' && text.trim() !== '') this.#speak(text);
    if (kind !== 'tts') this.callouts.remove(this.#auras.endedBy(report));
    if (kind === 'text-aura-off') return;
    const update = (/** @type {number} */ now) => now < time + CAPTION_MS;
    const callout = { text, logLine, isOwn: this.#namesPlayer(report.event), update };
    this.#auras.animate(report, callout);
    this.callouts.add(callout);
  }

  /** @param {string} kind */
  #skip(kind) {
    this.skipped.set(kind, (this.skipped.get(kind) ?? 0) + 1);
  }

  /** @param {Report} report */
  #complain({ type, text, error, pack, part, trigger, attribute }) {
    const [file = ''] = [...this.packs].find(([, each]) => each === pack) ?? [];
    const place = _('%s, line %s', file, attribute?.line ?? part?.line ?? 1);
    const problem = error ? describe(error) : '';
    if (type === 'note') reportFault(Symbol(), [place, text, problem].filter(Boolean).join(': '));
    else reportFault(part, `${trigger?.name}: ${problem} (${place})`);
  }
}
