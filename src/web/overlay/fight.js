import { COMBATANT_FIELDS, describeCombatant, describeStatuses, FACTS } from './catch-up.js';

/** @typedef {import('./catch-up.js').Combatant} Combatant */

/**
 * @typedef {object} Listener
 * @property {(report: import('trigex').Report) => void} onReport
 * @property {(logLine: number) => void} onCancel The cast that this line began will not land.
 * @property {() => void} onReset The pull is over, or the player is somewhere else.
 */

const LINE = { zone: 1, add: 3, remove: 4, cast: 20, cancel: 23, death: 25, combat: 260,
  memory: 261, move: 270, place: 271 };
/** Positions that were asked for longer ago than this are out of date. */
const FRESH_MS = 1000;
/** The game turns or moves an entity a moment after the server has said so. */
const SETTLING_MS = 300;
/** A line that is stamped earlier than this comes from another clock than those before it. */
const MOST_LAG_MS = 2000;
/** After this long, OverlayPlugin's word on combat is a change, which the log will bring. */
const GREETING_MS = 2000;

/**
 * The library's simulator, run live: the log drives it, the game's memory fills it in, and real
 * time moves its clock between lines.
 */
export class Fight {
  #state;
  #simulator;
  #listener;
  /** What the simulator's clock reads, less `performance.now()`. */
  #lead = -performance.now();
  /** @type {number | undefined} The log's time at which the simulator's clock read 0. */
  #origin;
  /** @type {{ caster: number, ability: number, hasPlace: boolean, line: number, end: number }[]} */
  #casts = [];
  /** @type {Set<number>} Those who were in memory at the last reading. */
  #listed = new Set();
  /** @type {Map<number, number>} Until when the log knows better than memory where each one is. */
  #placedByLog = new Map();
  #readAt = -Infinity;
  #lacksStatuses = true;
  #greetingEnds = 0;

  /**
   * @param {import('trigex').Engine} engine
   * @param {Listener} listener
   */
  constructor(engine, listener) {
    this.#state = engine.state;
    this.#listener = listener;
    this.#simulator = engine.simulator({ seed: Date.now() });
  }

  /**
   * Puts other packs in the place of those that are running. What is known of the fight stays.
   * @param {import('trigex').Pack[]} old
   * @param {import('trigex').Pack[]} packs
   */
  changePacks(old, packs) {
    for (const pack of old) this.#simulator.replace(pack, undefined);
    for (const pack of packs) this.#tell(this.#simulator.add(pack));
  }

  /** The packs' texts that are on the screen now, oldest first. */
  texts() {
    return this.#simulator.auras().filter(({ kind }) => kind === 'text-aura');
  }

  /** In milliseconds. */
  get time() {
    return this.#simulator.time;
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
    this.#runUntil(performance.now() + this.#lead);
    this.#casts = this.#casts.filter(({ end }) => end > this.time);
  }

  /** @param {number} time */
  #runUntil(time) {
    this.#tell(this.#simulator.advance(Math.max(0, time - this.time)));
  }

  /** @param {import('trigex').Report[]} reports */
  #tell(reports) {
    for (const report of reports) this.#listener.onReport(report);
  }

  /**
   * Brings the clock up to a line's stamp. Live, the clock cannot wait for a log whose time has
   * stepped back, so such a line gets a new stamp; else its statuses would be over at once.
   * @param {string} stamp
   */
  #meet(stamp) {
    const time = Date.parse(stamp);
    if (Number.isNaN(time)) return stamp;
    this.#lacksStatuses ||= this.#origin === undefined; // their timers need the log's clock
    this.#origin ??= time - this.time;
    this.#runUntil(time - this.#origin);
    this.#lead = Math.max(this.#lead, this.time - performance.now());
    const lag = this.#origin + this.time - time;
    if (lag < MOST_LAG_MS) return stamp;
    const local = Date.parse(`${stamp.slice(0, 23)}Z`);
    return new Date(local + lag).toISOString().slice(0, 23) + stamp.slice(23);
  }

  // ---- The log ----

  /**
   * Plays a network log line, and gives the number that its reports have.
   * @param {string} line
   */
  play(line) {
    const fields = line.split('|');
    const type = Number(fields[0]);
    fields[1] = this.#meet(fields[1]);
    this.#endWhatIsOver(type, fields);
    const reports = this.#simulator.feed(fields.join('|'));
    if (this.#simulator.changes.includes('arenaCleared')) this.#reset();
    const number = this.#simulator.line?.number ?? 0;
    this.#notePlace(type, fields);
    if (type === LINE.cast) this.#noteCast(fields, number);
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
    this.#reset();
  }

  #reset() {
    this.#simulator.clear(false);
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

  /** No line will say what becomes of the casts under way. */
  suspend() {
    this.#casts.splice(0).forEach(({ line }) => this.#listener.onCancel(line));
    this.#readAt = -Infinity;
  }

  /**
   * @param {string} type A key of FACTS; any other is passed over.
   * @param {import('./connection.js').Message} message
   */
  learn(type, message) {
    if (type === 'InCombat' && performance.now() > this.#greetingEnds) return;
    if (type === 'ChangeZone') {
      if (message.zoneID === this.#simulator.zone.id) return;
      this.#leaveZone();
    }
    const fact = FACTS[type]?.(message);
    if (fact) this.#observe(fact);
  }

  /** @param {import('./catch-up.js').Fact} fact */
  #observe([type, ...fields]) {
    const stamp = new Date(this.#origin === undefined ? Date.now() : this.#origin + this.time);
    const hash = '0'.repeat(16);
    this.#simulator.observe(
      [String(type).padStart(2, '0'), stamp.toISOString(), ...fields, hash].join('|'));
  }

  /**
   * Reads the entities from the game's memory. No line ever waits for this.
   * @param {import('./connection.js').Call} call
   */
  async readMemory(call) {
    const askedAt = performance.now();
    const placedByLog = this.#placedByLog;
    placedByLog.forEach((until, id) => until < askedAt && placedByLog.delete(id));
    const props = this.#lacksStatuses ? [...COMBATANT_FIELDS, 'Effects'] : COMBATANT_FIELDS;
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
    this.#readAt = askedAt;
  }

  /** @param {Combatant[]} combatants */
  #takeCombatants(combatants) {
    const me = combatants.find(({ ID }) => ID === parseInt(this.#state.player ?? '', 16));
    const listed = new Set(combatants.map(({ ID }) => ID));
    for (const combatant of combatants) {
      const isOutdated = this.#placedByLog.has(combatant.ID);
      if (isOutdated && !this.#state.entity(combatant.ID, [])) continue; // a line has removed it
      this.#observe(describeCombatant(combatant, me, !isOutdated || !this.isPlaced(combatant.ID)));
      describeStatuses(combatant).forEach((fact) => this.#observe(fact));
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
