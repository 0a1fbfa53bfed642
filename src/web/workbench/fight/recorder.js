// Writes down one run of a pull: its call-outs, what led to each, and who stood where.

import { TrigexError } from 'trigex';

import { actorOf, arenaAround, likelyBoss } from '../arena/entities.js';
import { isCallOut } from './kinds.js';

/** @typedef {import('trigex').Engine} Engine */
/** @typedef {import('trigex').Part} Part */
/** @typedef {import('trigex').Report} Report */
/** @typedef {import('trigex').Simulator} Simulator */
/**
 * @typedef {object} Plan
 * @property {number} start When the pull starts, in milliseconds since the log's first line.
 * @property {number} length
 * @property {string} [whyTrigger] The key of a trigger whose silence is to be explained.
 * @property {number} [stateOfEntry] An entry whose state is wanted, whatever the budget.
 * @property {number} [stateAtTime] A time in the pull whose state is wanted.
 */
/**
 * @typedef {object} Entry A call-out, or a trigger's refusal to fire.
 * @property {number} index
 * @property {number} time In milliseconds since the pull began.
 * @property {string} kind
 * @property {string} name
 * @property {string} text
 * @property {string} trigger The key of a node, as is `part`.
 * @property {string} part
 * @property {string} attribute
 * @property {string} event
 * @property {number} logLine
 * @property {{ part: string, holds: boolean, text: string }[]} conditions
 * @property {Blob[]} [state] State files, each laid over the one before.
 * @property {'added' | 'removed'} [change] What the user's edits did to it.
 */
/** @typedef {{ time: number, figures: import('../arena/entities.js').Figure[] }} Frame */

const MAX_ENTRIES = 100_000;
const MAX_CONDITIONS = 50;
const MAX_NOTES = 50;
/** Past this many characters of state, the page asks for each further one when it is needed. */
const STATE_BUDGET = 32 * 1024 * 1024;
const MIN_FRAME_MS = 200;
/** Frames at even times, and as many again for the very moments of call-outs. */
const MAX_FRAMES = 3000;
/** A log written by hand may have seconds between lines, so each of the first gets a frame. */
const EVERY_LINE_FRAMES = 500;
const MAX_ENEMIES = 12;
const SHOWN_PROPERTIES = ['ID', 'Name', 'X', 'Y', 'Heading', 'MaxHP', 'OwnerID'];

export class Recorder {
  #engine;
  #reader;
  #keys;
  #pull;
  #plan;
  #watched;
  #hasStarted;
  #stateSize = 0;
  #callOutCount = 0;
  #commonSpecials;
  /** @type {Map<Part, string[]>} */
  #specials = new Map();
  /** @type {Map<number, Entry['conditions']>} By firing. */
  #conditions = new Map();
  #run = {
    /** @type {Entry[]} */
    entries: [],
    isCutShort: false,
    /** @type {Map<string, number>} How often each trigger fired, by its key. */
    fired: new Map(),
    /** @type {Map<string, Entry[]>} The first refusal of each kind, by the trigger's key. */
    refusals: new Map(),
    /** @type {Set<string>} */
    notes: new Set(),
    /** @type {Frame[]} */
    frames: [],
    /** @type {Blob[] | undefined} */
    stateAtTime: undefined,
  };

  /**
   * @param {Engine} engine The simulator's.
   * @param {Engine} reader Another one, since that one compiles nothing during a report.
   * @param {Map<Part | undefined, string>} keys
   * @param {number} pull
   * @param {Plan} plan
   */
  constructor(engine, reader, keys, pull, plan) {
    this.#engine = engine;
    this.#reader = reader;
    this.#keys = keys;
    this.#pull = pull;
    this.#plan = plan;
    this.#hasStarted = pull === 0;
    this.#watched = [...keys].find(([, key]) => key === plan.whyTrigger)?.[0];
    this.#commonSpecials = reader.reference().filter(({ kind }) => kind === 'specialName')
      .flatMap(({ names: [name] }) => this.#specialsIn(`\${${name}}`));
  }

  /** @param {Simulator} simulator */
  watch(simulator) {
    if (this.#watched) simulator.watch(this.#watched);
  }

  /**
   * @param {Report} report
   * @param {import('trigex').Firing} firing
   */
  hear(report, firing) {
    const { entries, fired, notes } = this.#run;
    const { type, kind, text = '' } = report;
    if (type === 'note' && kind !== 'log-line' && notes.size < MAX_NOTES) {
      notes.add([report.trigger?.name, text].filter(Boolean).join(': '));
    }
    if (type === 'condition') this.#hearCondition(report);
    if (this.#pull !== 0 && report.pull !== this.#pull) return;
    const trigger = this.#keys.get(report.trigger) ?? '';
    if (type === 'match') {
      fired.set(trigger, (fired.get(trigger) ?? 0) + 1);
    } else if (type === 'refusal') {
      this.#hearRefusal(trigger, report, firing);
    } else if (type === 'effect' && entries.length >= MAX_ENTRIES) {
      this.#run.isCutShort = true;
    } else if (type === 'effect') {
      const isWanted = entries.length === this.#plan.stateOfEntry;
      const entry = this.#entryOf(report, isWanted || this.#hasRoom ? firing : undefined);
      entries.push(entry);
      if (isCallOut(entry) && ++this.#callOutCount <= MAX_FRAMES) this.#addFrame(entry.time);
    }
  }

  /**
   * @param {Simulator} simulator
   * @returns {boolean} Whether the pull has yet to end.
   */
  afterLine(simulator) {
    if (this.#pull !== 0) {
      const { number = 0, outcome = 'running' } = simulator.pull ?? {};
      const hasEnded = outcome !== 'running';
      if (number > this.#pull || (number === this.#pull && hasEnded)) return false;
      // The line that starts a pull belongs to it, so tracing has to be on before that.
      if (number + Number(hasEnded) >= this.#pull) simulator.setTrace(true);
      if (number < this.#pull) return true;
    }
    if (!this.#hasStarted) this.watch(simulator);
    this.#hasStarted = true;
    const { frames } = this.#run;
    const { start, length, stateAtTime = Infinity } = this.#plan;
    const time = simulator.time - start;
    const due = (frames.at(-1)?.time ?? -Infinity) + Math.max(MIN_FRAME_MS, length / MAX_FRAMES);
    if (time >= due || frames.length < EVERY_LINE_FRAMES) this.#addFrame(time);
    if (time >= stateAtTime) this.#run.stateAtTime ??= [new Blob([this.#engine.state.save()])];
    return true;
  }

  /** @param {Simulator} simulator */
  finish(simulator) {
    const run = this.#run;
    if (this.#plan.stateAtTime !== undefined) {
      run.stateAtTime ??= [new Blob([this.#engine.state.save()])];
    }
    const places = run.frames.flatMap(({ figures }) => figures)
      .filter(({ kind }) => kind !== 'enemy');
    const why = this.#watched ? simulator.why(this.#watched).map((it) => this.#entryOf(it)) : [];
    return { ...run, why, arena: arenaAround(places) };
  }

  /** A run that is made to answer one question needs no other states. */
  get #hasRoom() {
    const { whyTrigger, stateOfEntry, stateAtTime } = this.#plan;
    return (whyTrigger ?? stateOfEntry ?? stateAtTime) === undefined
      && this.#stateSize < STATE_BUDGET;
  }

  /** @param {Report} report */
  #hearCondition({ firing, part, kind, text = '' }) {
    const condition = { part: this.#keys.get(part) ?? '', holds: kind === 'true', text };
    const earlier = this.#conditions.get(firing) ?? [];
    this.#conditions.set(firing, [...earlier.slice(1 - MAX_CONDITIONS), condition]);
  }

  /**
   * @param {string} trigger
   * @param {Report} report
   * @param {import('trigex').Firing} firing
   */
  #hearRefusal(trigger, report, firing) {
    const { fired, refusals } = this.#run;
    const earlier = refusals.get(trigger) ?? [];
    if (!earlier.some(({ kind }) => kind === report.kind)) {
      const refusal = this.#entryOf(report, this.#hasRoom ? firing : undefined);
      refusals.set(trigger, [...earlier, refusal]);
    }
    // A filter stops a trigger before its match is reported, and such a refusal has no firing.
    if (report.firing === 0 || report.kind === 'action-condition') return;
    fired.set(trigger, Math.max((fired.get(trigger) ?? 0) - 1, 0));
    this.#conditions.delete(report.firing);
  }

  /**
   * @param {Report} report
   * @param {import('trigex').Firing} [firing] Given if its state is to be kept.
   * @returns {Entry}
   */
  #entryOf(report, firing) {
    const { kind = '', name = '', event = '', logLine, trigger, error } = report;
    const text = report.text ?? error?.message ?? '';
    return {
      index: this.#run.entries.length,
      time: this.#pull === 0 ? report.time : report.pullTime,
      kind, name, text, event, logLine,
      trigger: this.#keys.get(trigger) ?? '',
      part: this.#keys.get(report.part) ?? '',
      attribute: report.attribute?.name ?? '',
      conditions: this.#conditions.get(report.firing) ?? [],
      state: firing && this.#stateOf(firing, trigger),
    };
  }

  /**
   * Names such as _since are worked out when they are read, so a state file has to be told them.
   * @param {import('trigex').Firing} firing
   * @param {Part | undefined} trigger
   */
  #stateOf(firing, trigger) {
    const specials = Object.fromEntries([...this.#commonSpecials, ...this.#specialsOf(trigger)]
      .map((name) => [name, firing.expand(`\${${name}}`)]));
    const files = [...firing.save(), JSON.stringify({ specials })];
    for (const file of files) this.#stateSize += file.length;
    return files.map((file) => new Blob([file]));
  }

  /**
   * @param {Part | undefined} part
   * @returns {string[]}
   */
  #specialsOf(part) {
    if (!part) return [];
    const names = this.#specials.get(part) ?? [...new Set([
      ...part.attributes.flatMap(({ value }) => this.#specialsIn(value)),
      ...part.children.flatMap((child) => this.#specialsOf(child)),
    ])];
    this.#specials.set(part, names);
    return names;
  }

  /** @param {string} source */
  #specialsIn(source) {
    if (!source.includes('${_')) return [];
    try {
      const template = this.#reader.template(source);
      const reads = template.reads();
      template.dispose();
      return reads.flatMap(({ from, name }) => (from === 'specials' && name ? [name] : []));
    } catch (error) {
      if (error instanceof TrigexError) return [];
      throw error;
    }
  }

  /** @param {number} time */
  #addFrame(time) {
    this.#run.frames.push({ time, figures: this.#figures() });
  }

  /** The players, and the strongest enemies: a fight has dozens of unseen helpers. */
  #figures() {
    const { state } = this.#engine;
    const entities = state.entities(SHOWN_PROPERTIES).filter(({ OwnerID }) =>
      !String(OwnerID).startsWith('1'));
    const me = entities.find(({ ID }) => ID === state.player);
    const boss = likelyBoss(entities, me, '');
    const others = entities.filter((entity) => entity !== me && entity !== boss)
      .sort((a, b) => Number(b.MaxHP) - Number(a.MaxHP)).map(actorOf);
    return [
      ...others.filter(({ kind }) => kind === 'enemy').slice(0, MAX_ENEMIES),
      ...others.filter(({ kind }) => kind === 'player'),
      ...(boss ? [{ ...actorOf(boss), kind: /** @type {const} */ ('boss') }] : []),
      ...(me ? [{ ...actorOf(me), kind: /** @type {const} */ ('me') }] : []),
    ];
  }
}
