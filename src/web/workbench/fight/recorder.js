// Writes down one run: its call-outs, what led to each, who stood where and what was drawn.

import { TrigexError } from 'trigex';

import { _ } from '../../i18n.js';
import { actorOf, arenaAround, likelyBoss } from '../arena/entities.js';

/** @import { Drawing, Engine, Entity, Firing, PackTest, Part, Report, Row } from 'trigex' */
/**
 * @typedef {object} Plan
 * @property {number} pull 0 for the whole log.
 * @property {string} player An ID, or '' for whoever wrote the log.
 * @property {number} start When the pull starts, in milliseconds since the log's first line.
 * @property {number} length
 * @property {string} [fire] The key of a trigger that is fired when that length has been played.
 * @property {[group: string, text: string][]} [captures] Those of the fired trigger.
 * @property {boolean} [allowsProvisional] Earlier pulls need not be played again for an edit.
 * @property {Entry[]} [earlier] Those of another run, to compare this one with.
 * @property {boolean} [isPreview] Only the floor and the errors are wanted.
 * @property {string} [whyTrigger] The key of a trigger whose silence is to be explained.
 * @property {number} [stateOfEntry] An entry whose state is wanted, whatever the budget.
 * @property {number} [stateAtTime] A time in the pull whose state is wanted.
 */
/**
 * @typedef {object} Entry A call-out, or a trigger's refusal to fire.
 * @property {number} index
 * @property {number} time In milliseconds since the pull began.
 * @property {string} kind
 * @property {string} verb What a player hears or sees of it, or '' if it is no call-out.
 * @property {string} name
 * @property {string} text
 * @property {string} words What is shown of it: mostly the text, but a drawing is described.
 * @property {boolean} isDrawing
 * @property {string} trigger The key of a node, as are `origin` and `part`.
 * @property {string} origin The trigger to credit, which is another if this one is a relay.
 * @property {string} part
 * @property {string} attribute
 * @property {string} event
 * @property {number} logLine
 * @property {{ part: string, holds: boolean, text: string }[]} conditions
 * @property {string[]} [state] State files, each laid over the one before.
 * @property {'added' | 'removed'} [change] What the user's edits did to it.
 */
/** @typedef {{ time: number, figures: import('../arena/entities.js').Figure[] }} Frame */
/**
 * Something on the floor. `inside` has the names of those who stand in it, `part` is the key of its
 * action, and `start` and `end` are its block in that attribute.
 * @typedef {import('../../painter.js').Painted & { inside: string[], endTime: number,
 *   trigger: string, part: string, attribute: string, start: number, end: number }} Shape
 */
/**
 * @typedef {ReturnType<Recorder['finish']> & Outcome} Run
 * @typedef {object} Outcome
 * @property {string} verdict
 * @property {string[]} lastState It answers the plan's `stateAtTime`.
 * @property {Entry[]} [why] It answers the plan's `whyTrigger`.
 * @property {number} [failureTime] Only a test's run has this, and it has none of the rest.
 * @property {boolean} [isProvisional]
 * @property {{ id: number, name: string }[]} [players]
 * @property {string[]} [seats]
 * @property {string[]} [groups] Those of the fired trigger's regex.
 * @property {Map<string, number>} [fired] How often each trigger fired, by its key.
 */

const MAX_ENTRIES = 100_000;
const MAX_CONDITIONS = 50;
const MAX_NOTES = 50;
/** Past this many characters of state, the page asks for each further one when it is needed. */
const STATE_BUDGET = 32 * 1024 * 1024;
const MIN_FRAME_MS = 200;
/** Frames at even times, and as many again for the very moments of call-outs. */
const MAX_FRAMES = 3000;
const MAX_ENEMIES = 12;
/** The page has its own place for each of these, with the means to mend it. */
const NOTES_SHOWN_ELSEWHERE = ['log-line', 'missing-repository', 'seats', 'no-seats'];
const SHOWN_PROPERTIES = ['ID', 'Name', 'X', 'Y', 'Heading', 'MaxHP', 'OwnerID'];

export class Recorder {
  #stage;
  #reader;
  #keys;
  #plan;
  #stateSize = 0;
  #callOutCount = 0;
  #commonSpecials;
  /** @type {Entry[]} The effects, as they happened. */
  #heard = [];
  /** @type {Map<Part, string[]>} */
  #specials = new Map();
  /** @type {Map<number, Entry['conditions']>} By firing. */
  #conditions = new Map();
  /** @type {Map<string, Shape>} By their JSON, so that floors share what has not changed. */
  #shapes = new Map();
  #run = {
    /** @type {Entry[]} */
    entries: [],
    isCutShort: false,
    /** @type {Map<string, Entry[]>} The first refusal of each kind, by the trigger's key. */
    refusals: new Map(),
    /** @type {Set<string>} */
    notes: new Set(),
    /** @type {Frame[]} */
    frames: [],
    /** @type {{ time: number, floor: Shape[] }[]} Each holds until the next, at most. */
    floors: [],
    lacksSeats: false,
  };

  /**
   * @param {import('./bench.js').Bench | PackTest} stage
   * @param {Engine} reader It compiles and translates.
   * @param {import('./nodes.js').Keys} keys
   * @param {Plan} plan
   */
  constructor(stage, reader, keys, plan) {
    this.#stage = stage;
    this.#reader = reader;
    this.#keys = keys;
    this.#plan = plan;
    this.#commonSpecials = reader.reference().filter(({ kind }) => kind === 'specialName')
      .flatMap(({ names: [name] }) => this.#specialsIn(`\${${name}}`));
  }

  /** How often it wants to look at the entities, in milliseconds. */
  get tick() {
    return Math.max(MIN_FRAME_MS, this.#plan.length / MAX_FRAMES);
  }

  /**
   * @param {Report} report
   * @param {Firing} firing
   */
  hear(report, firing) {
    const { type } = report;
    if (type === 'note') this.#hearNote(report);
    else if (type === 'condition') this.#hearCondition(report);
    else if (type === 'refusal') this.#hearRefusal(report, firing);
    else if (type === 'effect') this.#hearEffect(report, firing);
    else if (type === 'tick') this.#addFrame(report.time);
    else if (type === 'floor') this.#addFloor(report.time);
  }

  /** @param {Row[]} rows They put the effects in order, and mark the changes. */
  takeRows(rows) {
    for (const { change, index } of rows.filter(({ type }) => type === 'effect')) {
      const entry = change === 'removed' ? this.#plan.earlier?.[index] : this.#heard[index];
      if (entry) this.#run.entries.push(change === 'same' ? entry : { ...entry, change });
      else this.#run.isCutShort = true;
    }
  }

  /** For a test's run, which has no rows. */
  takeAll() {
    this.#run.entries = this.#heard;
  }

  finish() {
    const { entries, frames } = this.#run;
    const isKept = (/** @type {Entry} */ { change }) => Number(change !== 'removed');
    entries.sort((a, b) => a.time - b.time || isKept(a) - isKept(b));
    if (frames.length === 0) this.#addFrame(this.#plan.start);
    const players = frames.flatMap(({ figures }) => figures).filter(({ kind }) => kind !== 'enemy');
    // Without a log the players only stand in, and the shapes tell where the arena is. Waymarks do
    // not, since packs park the spare ones far outside.
    const shapes = [...this.#shapes.values()].filter(({ kind }) => kind === 'shape');
    const places = this.#plan.length === 0 && shapes.length > 0 ? shapes : players;
    return { ...this.#run, arena: arenaAround(places) };
  }

  /** A run that is made to answer one question needs no other states. */
  get #hasRoom() {
    const { isPreview, whyTrigger, stateOfEntry, stateAtTime } = this.#plan;
    return (isPreview ?? whyTrigger ?? stateOfEntry ?? stateAtTime) === undefined
      && this.#stateSize < STATE_BUDGET;
  }

  /** @param {Report} report */
  #hearNote({ kind = '', trigger, part, text, error }) {
    const { notes } = this.#run;
    this.#run.lacksSeats ||= kind === 'no-seats';
    if (NOTES_SHOWN_ELSEWHERE.includes(kind) || notes.size >= MAX_NOTES) return;
    // The library's words for this name the command's arguments.
    const words = kind === 'no-captures'
      ? _('it was fired without a line; type its captures above')
      : text;
    notes.add([(trigger ?? part)?.name, words, error?.message].filter(Boolean).join(': '));
  }

  /**
   * @param {Report} report
   * @param {Firing} firing
   */
  #hearEffect(report, firing) {
    const { length } = this.#heard;
    if (length >= MAX_ENTRIES) return;
    // Writing states is most of a run's time, and most effects are messages that no one clicks.
    const isWanted =
      length === this.#plan.stateOfEntry || ((report.verb || report.error) && this.#hasRoom);
    this.#heard.push(this.entryOf(report, isWanted ? firing : undefined));
    if (report.verb && ++this.#callOutCount <= MAX_FRAMES) this.#addFrame(report.time);
  }

  /** @param {Report} report */
  #hearCondition({ firing, part, kind, text = '' }) {
    const condition = { part: this.#keys.get(part) ?? '', holds: kind === 'true', text };
    const earlier = this.#conditions.get(firing) ?? [];
    this.#conditions.set(firing, [...earlier.slice(1 - MAX_CONDITIONS), condition]);
  }

  /**
   * @param {Report} report
   * @param {Firing} firing
   */
  #hearRefusal(report, firing) {
    const { refusals } = this.#run;
    const trigger = this.#keys.get(report.trigger) ?? '';
    const earlier = refusals.get(trigger) ?? [];
    if (!earlier.some(({ kind }) => kind === report.kind)) {
      const refusal = this.entryOf(report, this.#hasRoom ? firing : undefined);
      refusals.set(trigger, [...earlier, refusal]);
    }
    if (report.kind !== 'action-condition') this.#conditions.delete(report.firing);
  }

  /**
   * @param {Report} report
   * @param {Firing} [firing] Given if its state is to be kept.
   * @returns {Entry}
   */
  entryOf(report, firing) {
    const { kind = '', name = '', event = '', logLine, trigger, error } = report;
    const text = report.text ?? error?.message ?? '';
    const { isDrawing, words = text, origin = trigger } = report;
    const verb = this.#reader.translate(report.verb ?? '');
    return {
      index: this.#heard.length,
      time: report.time - this.#plan.start,
      kind, name, text, event, logLine, isDrawing, verb,
      words: isDrawing ? `${verb} ${words}` : words,
      trigger: this.#keys.get(trigger) ?? '',
      origin: this.#keys.get(origin) ?? '',
      part: this.#keys.get(report.part) ?? '',
      attribute: report.attribute?.name ?? '',
      conditions: this.#conditions.get(report.firing) ?? [],
      state: firing && this.#stateOf(firing, trigger),
    };
  }

  /**
   * Names such as _since are worked out when they are read, so a state file has to be told them.
   * @param {Firing} firing
   * @param {Part | undefined} trigger
   */
  #stateOf(firing, trigger) {
    const specials = Object.fromEntries([...this.#commonSpecials, ...this.#specialsOf(trigger)]
      .map((name) => [name, firing.expand(`\${${name}}`)]));
    const files = [...firing.save(), JSON.stringify({ specials })];
    for (const file of files) this.#stateSize += file.length;
    return files;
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

  /** @param {number} time Since the log's first line. */
  #addFrame(time) {
    this.#run.frames.push({ time: time - this.#plan.start, figures: this.#figures() });
  }

  /** @param {number} time Since the log's first line. */
  #addFloor(time) {
    const { floors } = this.#run;
    const drawings = this.#stage.floor();
    const players = drawings.some(({ inside }) => inside.length > 0)
      ? this.#stage.entities(['ID', 'Name'])
      : [];
    const floor = drawings.map((drawing) => this.#shapeOf(drawing, players));
    const moment = { time: time - this.#plan.start, floor };
    if (floors.at(-1)?.time === moment.time) floors.pop();
    if (floors.length < MAX_ENTRIES) floors.push(moment);
    else this.#run.isCutShort = true;
  }

  /**
   * @param {Drawing} drawing
   * @param {Entity[]} players
   * @returns {Shape}
   */
  #shapeOf(drawing, players) {
    const { kind, name, shape, x, y, color, isHollow, outline, hole, start, end } = drawing;
    const facts = {
      kind, name, x, y, color, isHollow, start, end,
      endTime: kind === 'shape' ? drawing.endTime - this.#plan.start : Infinity,
      inside: drawing.inside.map((id) => String(players.find(({ ID }) => ID === id)?.Name || id)),
      trigger: this.#keys.get(drawing.trigger) ?? '',
      part: this.#keys.get(drawing.action) ?? '',
      attribute: drawing.attribute?.name ?? '',
    };
    // These few numbers decide the outline, and are much shorter.
    const { heading, radius, inner, angle, stretch, width, ahead, behind } = drawing;
    const key = JSON.stringify(
      [facts, shape === 'polygon' && outline, heading, radius, inner, angle, stretch, width, ahead, behind]);
    const known = this.#shapes.get(key) ?? { ...facts, outline, hole };
    this.#shapes.set(key, known);
    return known;
  }

  /** The players, and the strongest enemies: a fight has dozens of unseen helpers. */
  #figures() {
    const { player } = this.#stage;
    const entities = this.#stage.entities(SHOWN_PROPERTIES).filter(({ OwnerID }) =>
      !String(OwnerID).startsWith('1'));
    const me = entities.find(({ ID }) => ID === player);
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
