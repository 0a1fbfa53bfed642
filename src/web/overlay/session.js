import { _ } from '../i18n.js';
import { isCacheName } from '../repositories.js';
import { Callouts } from './callouts.js';
import { attempt, clearFault, describe, reportFault } from './faults.js';
import { Fight } from './fight.js';
import { compileRules } from './rulebook.js';
import { PERSISTENT, restoreVariables } from './storage.js';

/** @import { Aura, Engine, Pack, Report } from 'trigex' */

/** How long spoken words are also shown. */
const CAPTION_MS = 4000;
/** How long a pack's text stays if its own time to live cannot be worked out. */
const FALLBACK_MS = 5000;
/** Texts are shown from the simulator's own list, messages stay in it, and no image is on show. */
const NOTHING_TO_DO = ['text-aura', 'text-aura-off', 'log', 'image-aura-off'];

/** The rules and the packs, running on one engine. */
export class Session {
  callouts = new Callouts();
  /** @type {Map<string, Pack>} By file name, in the order of loading. */
  packs = new Map();
  /** @type {Map<string, number>} How often each kind of effect was not carried out. */
  skipped = new Map();
  /** @type {(() => void) | undefined} Keeps the persistent variables for the next visit. */
  saveVariables;
  /** @type {Map<number, Aura>} The packs' texts, by their serial numbers. */
  #texts = new Map();
  #rules;
  #speak;

  /**
   * @param {Engine} engine
   * @param {unknown[]} rules
   * @param {(text: string) => void} speak
   */
  constructor(engine, rules, speak) {
    this.engine = engine;
    this.#speak = speak;
    engine.state.setName('x', 0);
    engine.state.setName('y', 0);
    this.fight = new Fight(engine, {
      onReport: (report) => this.#carryOut(report),
      onCancel: (line) => this.callouts.remove(({ logLine }) => logLine === line),
      onReset: () => this.callouts.remove(() => true),
    });
    this.#rules = compileRules(this, rules);
  }

  /** @param {Map<string, ArrayBuffer>} files They take the place of the packs that are running. */
  setPacks(files) {
    const { engine } = this;
    const old = [...this.packs.values()];
    attempt(restoreVariables, 'localStorage', () => this.saveVariables?.());
    for (const store of PERSISTENT) engine.state.unset(store);
    for (const pack of old) pack.parts.forEach(clearFault);
    this.packs = new Map();
    this.#readPacks(files);
    this.fight.changePacks(old, [...this.packs.values()]);
    for (const pack of old) pack.dispose();
    this.saveVariables =
      attempt(restoreVariables, 'localStorage', () => restoreVariables(engine.state));
  }

  /**
   * Each configuration file is followed by its repositories. A repository's file is a pack in its
   * own right only while no such file is there to say whether it is enabled.
   * @param {Map<string, ArrayBuffer>} files
   */
  #readPacks(files) {
    /** @type {(name: string, read: (bytes: ArrayBuffer) => Pack) => void} */
    const load = (name, read) => {
      const bytes = files.get(name);
      if (!bytes || this.packs.has(name)) return;
      attempt(name, name, () => this.packs.set(name, read(bytes)));
    };
    const names = [...files.keys()].sort();
    for (const name of names.filter((each) => !isCacheName(each))) {
      load(name, (bytes) => this.engine.pack(bytes));
      for (const repository of this.packs.get(name)?.repositories ?? []) {
        load(repository.file, (bytes) => repository.read(bytes));
      }
    }
    if (this.repositories.length > 0) return;
    for (const name of names.filter(isCacheName)) load(name, (bytes) => this.engine.pack(bytes));
  }

  /** Those that the configuration files enable. */
  get repositories() {
    return [...this.packs.values()].flatMap((pack) => pack.repositories);
  }

  /**
   * What the player knows a file as.
   * @param {string} file
   */
  titleOf(file) {
    return this.repositories.find((repository) => repository.file === file)?.name ?? file;
  }

  /** @param {import('./connection.js').Message} event */
  handle(event) {
    const { type, rawLine } = event;
    if (type === 'LogLine') this.#play(String(rawLine));
    else attempt(type, String(type), () => this.fight.learn(type, event));
    this.#readTexts();
    this.callouts.show();
  }

  /** @param {import('./connection.js').Call} call */
  async readMemory(call) {
    await this.fight.readMemory(call).then(
      () => clearFault(call), (error) => reportFault(call, `getCombatants: ${describe(error)}`));
  }

  tick() {
    this.fight.tick();
    this.#readTexts();
    const now = this.fight.time;
    this.callouts.remove((callout) => !callout.update(now));
    this.callouts.show();
  }

  /** @param {string} line */
  #play(line) {
    const logLine = attempt('LogLine', 'LogLine', () => this.fight.play(line)) ?? 0;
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
    const { type, kind = '' } = report;
    if (kind === 'error' || (type === 'note' && report.pack)) this.#complain(report);
    else if (type !== 'effect' || NOTHING_TO_DO.includes(kind)) return;
    else if (report.isDrawing) return; // the radar shows it
    else if (kind === 'callback' && report.verb) this.#showBanner(report);
    else if (kind !== 'tts') this.skipped.set(kind, (this.skipped.get(kind) ?? 0) + 1);
    else if (report.verb) {
      this.#speak(report.words ?? '');
      this.#caption(report, CAPTION_MS);
    }
  }

  /** @param {Report} report Of the callback hint or warn, whose first line is its seconds. */
  #showBanner(report) {
    const [seconds] = String(report.text).split('\n');
    this.#caption(report, 1000 * Number(this.engine.evaluate(seconds.trim() || '0')));
  }

  /**
   * @param {Report} report
   * @param {number} milliseconds
   */
  #caption({ words = '', time, logLine, event }, milliseconds) {
    const update = (/** @type {number} */ now) => now < time + milliseconds;
    this.callouts.add({ text: words, logLine, isOwn: this.#namesPlayer(event), update });
  }

  /** Gives each new text of the packs a call-out, which follows it until it ends. */
  #readTexts() {
    const before = this.#texts;
    this.#texts = new Map(this.fight.simulator.auras()
      .filter(({ kind }) => kind === 'text-aura').map((aura) => [aura.serial, aura]));
    for (const { serial, logLine, event, timeToLive } of this.#texts.values()) {
      if (before.has(serial)) continue;
      /** @type {import('./callouts.js').Callout} */
      const callout = {
        text: '', logLine, isOwn: this.#namesPlayer(event), isLasting: timeToLive === Infinity,
        update: (now) => {
          const aura = this.#texts.get(serial);
          if (!aura) return false;
          callout.text = aura.opacity > 0 ? aura.text : '';
          return !Number.isNaN(aura.timeToLive) || now < aura.time + FALLBACK_MS;
        },
      };
      callout.update(this.fight.time);
      this.callouts.add(callout);
    }
  }

  /** @param {Report} report */
  #complain({ type, kind, text, error, pack, part, trigger, attribute }) {
    if (kind === 'missing-repository') return; // the panel lists those
    const [file = ''] = [...this.packs].find(([, each]) => each === pack) ?? [];
    const place = _('%s, line %s', this.titleOf(file), attribute?.line ?? part?.line ?? 1);
    const problem = error ? describe(error) : '';
    const note = [place, text, problem].filter(Boolean).join(': ');
    if (type === 'note') reportFault(part, note, { isNote: true });
    else reportFault(part, `${trigger?.name}: ${problem} (${place})`);
  }
}
