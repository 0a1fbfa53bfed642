import { COMBATANT_FIELDS, describeCombatant, describeStatuses, FACTS, lineOf } from './catch-up.js';

/** @import { Engine, Pack, Report } from 'trigex' */
/** @import { Combatant } from './catch-up.js' */
/** @import { Call, Message } from './connection.js' */

/**
 * @typedef {object} Listener
 * @property {(report: Report) => void} onReport
 * @property {(logLine: number) => void} onCancel The cast that this line began will not land.
 * @property {() => void} onReset The pull is over, or the player is somewhere else.
 */

const LINE = { zone: 1, add: 3, remove: 4, cast: 20, cancel: 23, death: 25, gain: 26, loss: 30,
  statuses: 38, combat: 260, memory: 261, move: 270, place: 271 };
/** A reading of memory that takes longer than this is out of date when it comes. */
const SLOWEST_READING_MS = 1000;
/** Any other holds for this long, which leaves time for the next. */
const FRESH_MS = 1300;
/** The game turns or moves an entity a moment after the server has said so. */
const SETTLING_MS = 300;
/** A line that is older than this comes from a recording. */
const RECORDING_AGE_MS = 24 * 3600_000;
/** After this long, OverlayPlugin's word on combat is a change, which the log will bring. */
const GREETING_MS = 2000;

/**
 * The library's simulator, run live: the log drives it, the game's memory fills it in, and real
 * time moves its clock.
 */
export class Fight {
  #state;
  #listener;
  /** What the simulator's clock reads, less `performance.now()`. */
  #lead = -performance.now();
  /** @type {number | undefined} A recording's time at which the simulator's clock read 0. */
  #origin;
  /** @type {{ caster: number, ability: number, hasPlace: boolean, line: number, end: number }[]} */
  #casts = [];
  /** @type {Set<number>} Those who were in memory at the last reading. */
  #listed = new Set();
  /** @type {Map<number, number>} Until when the log knows better than memory where each one is. */
  #placedByLog = new Map();
  #readAt = -Infinity;
  #lacksStatuses = true;
  /** @type {string[] | undefined} The lines on statuses since memory was asked for those. */
  #statusLines;
  #greetingEnds = 0;
  #hasHadGap = false;

  /**
   * @param {Engine} engine
   * @param {Listener} listener
   */
  constructor(engine, listener) {
    this.#state = engine.state;
    this.#listener = listener;
    this.simulator = engine.simulator({ live: true, seed: Date.now() });
  }

  /**
   * Puts other packs in the place of those that are running. What is known of the fight stays.
   * @param {Pack[]} old
   * @param {Pack[]} packs
   */
  changePacks(old, packs) {
    for (const pack of old) this.simulator.replace(pack, undefined);
    for (const pack of packs) this.#tell(this.simulator.add(pack));
  }

  /** In milliseconds. */
  get time() {
    return this.simulator.time;
  }

  get isFresh() {
    return performance.now() - this.#readAt < FRESH_MS;
  }

  /** @param {number} id */
  isListed(id) {
    return this.#listed.has(id);
  }

  /**
   * Whether an entity's position is known. One that a line has only named stands at (0, 0).
   * @param {number} id
   */
  isPlaced(id) {
    const { X, Y } = this.#state.entity(id, ['X', 'Y']) ?? {};
    return X !== undefined && (X !== 0 || Y !== 0 || this.#listed.has(id)
      || this.#casts.some(({ caster, hasPlace }) => caster === id && hasPlace));
  }

  // ---- The clock ----

  tick() {
    this.#tell(this.simulator.advance(Math.max(0, performance.now() + this.#lead - this.time)));
    this.#casts = this.#casts.filter(({ end }) => end > this.time);
  }

  /** @param {Report[]} reports */
  #tell(reports) {
    for (const report of reports) this.#listener.onReport(report);
  }

  /**
   * Live lines are stamped by several clocks, which may be seconds apart, so their stamps are not
   * used. A recording may be sent faster than it happened, and the clock keeps up with it.
   * @param {string} stamp
   */
  #keepUpWithRecording(stamp) {
    const time = Date.parse(stamp);
    if (!(time < Date.now() - RECORDING_AGE_MS)) return;
    this.#origin ??= time - this.time;
    this.#lead = Math.max(this.#lead, time - this.#origin - performance.now());
  }

  // ---- The log ----

  /**
   * Plays a network log line, and gives the number that its reports have.
   * @param {string} line
   */
  play(line) {
    const fields = line.split('|');
    const type = Number(fields[0]);
    this.#keepUpWithRecording(fields[1]);
    this.tick();
    this.#endWhatIsOver(type, fields);
    const reports = this.simulator.feed(line);
    if (this.simulator.changes.includes('arenaCleared')) this.#listener.onReset();
    const number = this.simulator.line?.number ?? 0;
    this.#notePlace(type, fields);
    if (type === LINE.cast) this.#noteCast(fields, number);
    if ([LINE.gain, LINE.loss, LINE.statuses].includes(type)) this.#statusLines?.push(line);
    if (type === LINE.combat) this.#greetingEnds = 0;
    this.#tell(reports);
    return number;
  }

  /**
   * @param {number} type
   * @param {string[]} fields
   */
  #endWhatIsOver(type, fields) {
    const id = parseInt(fields[2], 16);
    if (type === LINE.zone) this.#leaveZone();
    else if (type === LINE.cancel) this.#cancelCasts(id, parseInt(fields[4], 16));
    else if (type === LINE.death || type === LINE.remove) this.#cancelCasts(id);
  }

  #leaveZone() {
    this.#casts = [];
    this.#listed = new Set();
    this.#placedByLog = new Map();
    this.#readAt = -Infinity;
    this.#listener.onReset();
  }

  /**
   * @param {number} type
   * @param {string[]} fields
   */
  #notePlace(type, fields) {
    const settles = type === LINE.cast || type === LINE.place;
    if (!settles && ![LINE.add, LINE.remove, LINE.move, LINE.memory].includes(type)) return;
    const id = parseInt(fields[type === LINE.memory ? 3 : 2], 16);
    const until = performance.now() + (settles ? SETTLING_MS : 0);
    this.#placedByLog.set(id, Math.max(until, this.#placedByLog.get(id) ?? 0));
  }

  /**
   * @param {string[]} fields
   * @param {number} line
   */
  #noteCast([, , caster, , ability, , , , seconds = '', , y = ''], line) {
    this.#casts.push({
      caster: parseInt(caster, 16),
      ability: parseInt(ability, 16),
      hasPlace: y !== '',
      line,
      end: this.time + 1000 * parseFloat(seconds.replace(',', '.')),
    });
  }

  /**
   * @param {number} caster
   * @param {number} [ability]
   */
  #cancelCasts(caster, ability) {
    for (const cast of this.#casts) {
      const isMeant = cast.caster === caster && cast.ability === (ability ?? cast.ability);
      if (isMeant && cast.end > this.time) this.#listener.onCancel(cast.line);
    }
  }

  // ---- What OverlayPlugin knows ----

  /** Lines may have been missed, and OverlayPlugin is about to say how things stand. */
  resume() {
    this.#lacksStatuses = true;
    this.#greetingEnds = performance.now() + GREETING_MS;
  }

  /** Lines are being missed, and a wipe may be among them, so nothing on show can be trusted. */
  suspend() {
    this.#hasHadGap ||= this.#state.player !== undefined;
    this.#casts = [];
    this.#readAt = -Infinity;
    // The next reading of memory then removes all who have left meanwhile.
    this.#listed = new Set(this.#state.entities(['ID']).map(({ ID }) => parseInt(String(ID), 16)));
    this.simulator.clear();
    this.#listener.onReset();
  }

  /**
   * Takes in an event. If it tells of a zone or a change of combat whose line was missed in a gap,
   * the packs get that line now, so that they set themselves up or reset.
   * @param {string} type A key of FACTS; any other is passed over.
   * @param {Message} message
   */
  learn(type, message) {
    const isGreeting = performance.now() < this.#greetingEnds;
    if (type === 'InCombat' && !(isGreeting && this.#changesCombat(message))) return;
    if (type === 'ChangeZone') {
      if (message.zoneID === this.simulator.zone.id) return;
      this.#leaveZone();
    }
    const fact = FACTS[type]?.(message);
    if (!fact) return;
    const wasMissed = this.#hasHadGap && isGreeting && ['ChangeZone', 'InCombat'].includes(type);
    if (wasMissed) this.#tell(this.simulator.feed(lineOf(fact)));
    else this.simulator.observe(lineOf(fact));
  }

  /** @param {Message} message */
  #changesCombat({ inACTCombat, inGameCombat }) {
    const isOn = (/** @type {string} */ name) => this.#state.get('specials', name) === '1';
    return inACTCombat !== isOn('_incombat') || inGameCombat !== isOn('_ffxivincombat');
  }

  /**
   * Reads the entities from the game's memory. No line ever waits for this.
   * @param {Call} call
   */
  async readMemory(call) {
    const askedAt = performance.now();
    const placedByLog = this.#placedByLog;
    placedByLog.forEach((until, id) => until < askedAt && placedByLog.delete(id));
    const props = this.#lacksStatuses ? [...COMBATANT_FIELDS, 'Effects'] : COMBATANT_FIELDS;
    this.#statusLines = this.#lacksStatuses ? [] : undefined;
    this.#lacksStatuses = false;

    const reply = await call({ call: 'getCombatants', props });
    /** @type {Combatant[]} */
    const combatants = reply?.combatants?.filter((/** @type {Combatant?} */ c) => c?.ID) ?? [];
    // The list is empty while memory cannot be read, and void if the zone has changed meanwhile.
    if (combatants.length === 0 || placedByLog !== this.#placedByLog) {
      this.#lacksStatuses ||= props !== COMBATANT_FIELDS;
      return;
    }
    this.#takeCombatants(combatants);
    this.#statusLines?.forEach((line) => this.simulator.observe(line)); // they are newer
    if (performance.now() - askedAt < SLOWEST_READING_MS) this.#readAt = performance.now();
  }

  /** @param {Combatant[]} combatants */
  #takeCombatants(combatants) {
    const me = combatants.find(({ ID }) => ID === parseInt(this.#state.player ?? '', 16));
    const listed = new Set(combatants.map(({ ID }) => ID));
    for (const combatant of combatants) {
      const isOutdated = this.#placedByLog.has(combatant.ID);
      if (isOutdated && !this.#state.entity(combatant.ID, [])) continue; // a line has removed it
      const withPlace = !isOutdated || !this.isPlaced(combatant.ID);
      this.simulator.observe(lineOf(describeCombatant(combatant, me, withPlace)));
      if (combatant.Effects) this.simulator.observe(lineOf(describeStatuses(combatant)));
    }
    for (const id of this.#listed) {
      // While the log knows better, a later reading has to decide whether it is gone.
      if (this.#placedByLog.has(id)) listed.add(id);
      if (listed.has(id)) continue;
      this.#cancelCasts(id);
      this.#state.removeEntity(id);
    }
    this.#listed = listed;
  }
}
