// Following a log, and running packs on it.

import { listPlayers } from './entity.js';
import { TrigexError, within } from './error.js';
import { collectDrawings, type Drawing } from './floor.js';
import { allocated } from './library.js';
import type { Machine } from './machine.js';
import {
  type Pointer, type Structs, TX_RUN_ON, TxPartKind, TxSimulatorOption, TxStatus, TxWorldChange,
} from './native.js';
import { locate, type Located, type Pack, type Part, pointerOf, pointerOfPart } from './pack.js';
import { describeReport, type Listener, type Report, tell } from './report.js';
import { asBytes, asInteger, enumNames, enumValue, unexpected } from './shapes.js';
import { Timeline } from './timeline.js';

export interface SimulatorOptions {
  packs?: readonly Pack[];
  /** The name or ID of `${_me}`, in place of whoever wrote the log. */
  player?: string;
  /** As for `setSeats`. */
  seats?: string;
  /** The zone until a line names another. */
  zone?: { name: string; id: number };
  /** Every zone filter passes. */
  anyZone?: boolean;
  /** Packs may use what trigex adds to the language, which fails in the game. */
  allowAdditions?: boolean;
  /** Beside the game: only `advance` moves the clock, and a wipe or the like acts as `clear`. */
  live?: boolean;
  /** Also reports matches, captures, conditions, changes to variables and refusals. */
  trace?: boolean;
  /** For `random()` and `randjoin`. The default is 0, so that runs repeat. */
  seed?: number;
  /** Hears each report as it happens. It may use the engine, and `send`, `fire` and `enable`. */
  onReport?: Listener;
}

/** One attempt at a fight. Times are milliseconds since 1970. */
export type Pull = Structs['tx_pull'];

/** A text or image that a trigger has put on the screen. */
export type Aura = Located<Structs['tx_aura']> & { trigger: Part; action: Part };

export interface Line {
  number: number;
  /** 20 for StartsCasting. */
  type: number;
  /** Milliseconds since 1970, and how many the log's own clock is ahead of UTC. */
  time: number;
  utcOffset: number;
  /** The two forms that triggers see. */
  network: string;
  parsed: string;
}

/**
 * Keeps `engine.state` as the log has shown it, and runs packs as Triggernometry would. Without
 * packs it only follows the log. Each call that moves it on gives the reports that came of that.
 */
export class Simulator {
  readonly #machine: Machine;
  readonly #onReport: SimulatorOptions['onReport'];
  readonly #packs: Pack[] = [];
  #pointer: Pointer;
  readonly #log: Pointer;
  readonly #user: Pointer;
  #line: Pointer = 0;
  /** The log holds the last lines of `feedBytes` back, in case later ones bring positions. */
  #holdsLines = false;
  #timeline: Timeline | undefined;
  /** Undefined while a timeline plays, which gives rows in their place. */
  #reports: Report[] | undefined = [];

  /** @internal */
  constructor(machine: Machine, options: SimulatorOptions) {
    const { c, dispatcher } = machine.library;
    machine.refuseIfBusy();
    if (machine.follower) {
      const hint = 'dispose of that one, or make another engine';
      throw new TrigexError('usage', 'this engine already has a simulator', { hint });
    }
    this.#machine = machine;
    this.#onReport = options.onReport;
    this.#user = dispatcher.add({
      tx_report_fn: (pointer) => {
        if (!this.#reports && !this.#onReport) return;
        const report = machine.library.read('tx_report', pointer);
        const { context } = report;
        this.#tell(this.#describe(report), context);
      },
      tx_warning_fn: (line, message) => this.#warn(line, machine.library.text(message)),
    });
    this.#log = allocated(c.tx_log_new(machine.plainEngine, c.tx_warning_fn(), this.#user));
    this.#pointer = allocated(
      c.tx_simulator_new(machine.plainEngine, machine.state, 0, c.tx_report_fn(), this.#user));
    machine.follow({ simulator: this.#pointer, world: this.#world });
    machine.packsInUse.add(this.#packs);
    try {
      this.#configure(options);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  #configure(options: SimulatorOptions): void {
    const { packs = [], player, seats, zone, seed = 0 } = options;
    const { c } = this.#machine.library;
    for (const name of ['anyZone', 'allowAdditions', 'live', 'trace'] as const) {
      c.tx_simulator_set_option(this.#self, TxSimulatorOption[name], Boolean(options[name]));
    }
    c.tx_simulator_seed(this.#self, BigInt(within('seed', () => asInteger(seed, 0, 2 ** 53))));
    if (player !== undefined) this.setPlayer(player);
    if (seats !== undefined) this.setSeats(seats);
    if (zone !== undefined) this.setZone(zone.name, zone.id);
    // What loading has to say comes with the first line's reports.
    this.#reports = packs.flatMap((pack) => this.add(pack));
  }

  get #self(): Pointer {
    if (this.#pointer === 0) throw new TrigexError('usage', 'the simulator has been disposed of');
    return this.#pointer;
  }

  get #world(): Pointer {
    return this.#machine.library.c.tx_simulator_world(this.#self);
  }

  // ---- Setting up ----

  /** Adds a pack's triggers after those that are there. */
  add(pack: Pack): Report[] {
    const machine = this.#machine;
    const { c, error } = machine.library;
    const [self, pointer] = [this.#self, pointerOf(machine, pack)];
    machine.refuseIfBusy();
    this.#packs.push(pack);
    this.#run(() => c.tx_simulator_add_pack(self, pointer, error));
    return this.#takeReports();
  }

  /**
   * Puts a pack in another's place, or without `next` removes that. The old pack's waiting actions
   * and overlays end. Variables stay.
   */
  replace(old: Pack, next?: Pack): Report[] {
    const machine = this.#machine;
    const { c, error } = machine.library;
    const [from, to] = [pointerOf(machine, old), next ? pointerOf(machine, next) : 0];
    machine.refuseIfBusy();
    if (next) this.#packs.push(next);
    this.#run(() => c.tx_simulator_replace_pack(this.#self, from, to, error));
    this.#packs.splice(this.#packs.indexOf(old), 1);
    return this.#takeReports();
  }

  setPlayer(nameOrId: string): void {
    const { library } = this.#machine;
    library.withName(nameOrId, (text) =>
      this.#run(() => library.c.tx_world_set_player(this.#world, text, library.error)));
  }

  /** Seats 4 or 8 names or IDs, as in 'A,B,C,D', in the order MT, ST, H1, H2, D1 to D4. */
  setSeats(players: string): void {
    const { library } = this.#machine;
    library.withName(players, (text) =>
      this.#run(() => library.c.tx_simulator_set_seats(this.#self, text, library.error)));
  }

  /** For a host that starts in the middle of a zone. */
  setZone(name: string, id: number): void {
    const { library } = this.#machine;
    const zoneId = asInteger(id, 0, 0xffffffff);
    library.withName(name, (text) =>
      this.#run(() => library.c.tx_world_set_zone(this.#world, text, zoneId, library.error)));
  }

  setTrace(isOn: boolean): void {
    this.#machine.library.c.tx_simulator_set_option(this.#self, TxSimulatorOption.trace, isOn);
  }

  // ---- Running ----

  /** Plays one line, in the network form or ACT's parsed form. Any other text is an error. */
  feed(line: string): Report[] {
    const { library } = this.#machine;
    const { c, error } = library;
    const self = this.#self;
    library.withText(line, (text, size) => this.#run(() => {
      this.#line = c.tx_log_read_line(this.#log, text, size, error);
      return this.#line === 0 ? 1 : c.tx_simulator_play(self, this.#line, error);
    }));
    return this.#takeReports();
  }

  /**
   * Applies a line to the fight, but shows it to no trigger and leaves the clock alone. That is how
   * a host which starts in the middle of a zone catches up.
   */
  observe(line: string): void {
    const { library } = this.#machine;
    const { c, error } = library;
    const self = this.#self;
    library.withText(line, (text, size) => this.#run(() => {
      this.#line = c.tx_log_read_line(this.#log, text, size, error);
      return this.#line === 0 ? 1 : c.tx_simulator_observe(self, this.#line, error);
    }));
  }

  /**
   * Plays the next bytes of a log file, cut anywhere; `null` ends the file. A faulty line is a
   * note. `afterLine` is called after each line, and may return false to leave the rest unplayed.
   */
  feedBytes(bytes: ArrayBuffer | ArrayBufferView | null, afterLine?: () => unknown): Report[] {
    const { library } = this.#machine;
    const { c, error } = library;
    const chunk = bytes === null ? new Uint8Array() : asBytes(bytes);
    this.#machine.refuseIfBusy();
    if (this.#self && (bytes === null || chunk.length > 0)) {
      this.#line = 0;
      library.withBytes(chunk, (block, size) =>
        this.#run(() => c.tx_log_feed(this.#log, block, size, error)));
    }
    this.#playFedLines(afterLine);
    this.#holdsLines = this.#line === 0;
    return this.#takeReports();
  }

  #playFedLines(afterLine?: () => unknown): void {
    const { c, error } = this.#machine.library;
    // Without `afterLine`, all of the lines are played in one call.
    const play = () => {
      const self = this.#self;
      let status = TxStatus.ok;
      while (status === TxStatus.ok && (this.#line = c.tx_log_next(this.#log)) !== 0) {
        status = c.tx_simulator_play(self, this.#line, error);
        if (afterLine || this.#machine.hasListenerFailed) break;
      }
      return status;
    };
    do this.#run(play);
    while (this.#line !== 0 && afterLine?.() !== false);
  }

  /** Moves the clock on by that many milliseconds: by default, the wait after a log's last line. */
  advance(milliseconds = TX_RUN_ON): Report[] {
    const { c, error } = this.#machine.library;
    if (!Number.isFinite(milliseconds)) throw unexpected('milliseconds', milliseconds);
    if (this.#self && this.#holdsLines) {
      this.#machine.refuseIfBusy();
      c.tx_log_flush(this.#log);
      this.#playFedLines();
    }
    this.#holdsLines = false;
    this.#run(() => c.tx_simulator_run_until(this.#self, this.time + milliseconds, error));
    return this.#takeReports();
  }

  /** Runs until nothing is queued, for at most twenty minutes. */
  runUntilIdle(): Report[] {
    const { c, error } = this.#machine.library;
    this.#run(() => c.tx_simulator_run_until_idle(this.#self, error));
    return this.#takeReports();
  }

  /** For running without a log: brings in a party of eight, named MT, ST, H1, H2 and D1 to D4. */
  standIn({ time = Date.now(), inCombat = true } = {}): Report[] {
    const { c, error } = this.#machine.library;
    this.#run(() => c.tx_simulator_stand_in(this.#self, time, inCombat, error));
    return this.#takeReports();
  }

  /** Milliseconds since the first line. */
  get time(): number {
    return this.#machine.library.c.tx_simulator_time(this.#self);
  }

  /** The time of the next action, so that a live host can sleep until then. */
  get nextDue(): number | undefined {
    const due = this.#machine.library.c.tx_simulator_next_due(this.#self);
    return due < 0 ? undefined : due;
  }

  /** For playing a whole log, as the command does. A simulator has one timeline at a time. */
  timeline(): Timeline {
    const machine = this.#machine;
    machine.refuseIfBusy();
    if (this.#timeline) throw new TrigexError('usage', 'this simulator already has a timeline');
    return this.#timeline = new Timeline({
      library: machine.library,
      simulator: this.#self,
      packs: this.#packs,
      run: (task) => this.#runUnrecorded(task),
      onDispose: () => {
        machine.refuseIfBusy();
        this.#timeline = undefined;
      },
    });
  }

  // ---- Acting as a trigger would ----

  /** Finds a trigger or folder by its ID, its name or the end of its path. Just one must fit. */
  find(name: string, kind: 'trigger' | 'folder' = 'trigger'): Part {
    const { library } = this.#machine;
    const part = library.withName(name, (text) => library.c.tx_simulator_find(
      this.#self, enumValue(TxPartKind, kind, 'kind'), text, 0, 0, library.error));
    if (part === 0) throw library.lastError();
    return locate(this.#packs, { part }).part as Part;
  }

  /** Offers a message to the triggers of the parsed log, or to those of the network log. */
  send(message: string, { network = false } = {}): Report[] {
    const { library } = this.#machine;
    return library.withText(message, (text, size) => this.#act(() =>
      library.c.tx_simulator_send(this.#self, text, size, network, library.error)));
  }

  /** Fires a trigger whatever its regex, its folders and its own flag say. Its condition counts. */
  fire(trigger: Part): Report[] {
    const { c, error } = this.#machine.library;
    return this.#act(() => c.tx_simulator_fire(this.#self, this.#pointerOf(trigger), error));
  }

  /** Switches a trigger or a folder on or off. */
  enable(part: Part, isOn = true): Report[] {
    const { c, error } = this.#machine.library;
    return this.#act(() => c.tx_simulator_enable(this.#self, this.#pointerOf(part), isOn, error));
  }

  /** From `onReport` the deed takes its turn, so its reports come with the running call's. */
  #act(task: () => TxStatus): Report[] {
    if (this.#machine.isReporting) {
      this.#machine.call('', task);
      return [];
    }
    this.#run(task);
    return this.#takeReports();
  }

  // ---- The floor and the screen ----

  /** What is on the floor now, in the order to paint it. */
  floor(): Drawing[] {
    const { library } = this.#machine;
    return collectDrawings(library, this.#packs, (...visit) =>
      library.c.tx_simulator_floor(this.#self, ...visit));
  }

  /** The shapes that cover a point, edges included. */
  covering(x: number, y: number): Drawing[] {
    const { library } = this.#machine;
    return collectDrawings(library, this.#packs, (...visit) =>
      library.c.tx_simulator_covering(this.#self, x, y, ...visit));
  }

  /** The overlays that are on the screen now, oldest first, with their texts evaluated anew. */
  auras(): Aura[] {
    const { library } = this.#machine;
    const describe = (aura: Structs['tx_aura']) => locate(this.#packs, aura) as Aura;
    return library.collect('tx_aura', describe, (...visit) => this.#run(() => {
      library.checkStatus(library.c.tx_simulator_auras(this.#self, ...visit));
      return TxStatus.ok;
    }));
  }

  /** Ends all overlays and shapes, as after a wipe. With `cancels`, waiting actions go too. */
  clear(cancels = false): void {
    const { library } = this.#machine;
    this.#machine.refuseIfBusy();
    library.checkStatus(library.c.tx_simulator_clear(this.#self, cancels));
  }

  // ---- The fight ----

  /** The line of the last `feed`, or the one that `afterLine` is called for. */
  get line(): Line | undefined {
    const { library } = this.#machine;
    const { c } = library;
    const line = this.#line;
    return line === 0 ? undefined : {
      number: c.tx_line_number(line),
      type: c.tx_line_type(line),
      time: c.tx_line_time(line),
      utcOffset: c.tx_line_utc_offset(line),
      network: library.text(c.tx_line_network(line, 0)),
      parsed: library.text(c.tx_line_parsed(line, 0)),
    };
  }

  /** The running pull, or else the last one. */
  get pull(): Pull | undefined {
    const { library } = this.#machine;
    const pull = library.c.tx_world_pull(this.#world);
    return pull === 0 ? undefined : library.read('tx_pull', pull);
  }

  /** What the last line did, such as 'pullEnded' or 'arenaCleared'. */
  get changes(): (keyof typeof TxWorldChange)[] {
    const changes = this.#machine.library.c.tx_world_changes(this.#world);
    return enumNames(TxWorldChange).filter((name) => changes & TxWorldChange[name]);
  }

  get zone(): { name: string; id: number } {
    const { library } = this.#machine;
    const name = library.text(library.c.tx_world_zone(this.#world));
    return { name, id: library.c.tx_world_zone_id(this.#world) };
  }

  /** The IDs of the party, in the log's order. */
  get party(): string[] {
    const { library } = this.#machine;
    return listPlayers(library, (ids) => library.c.tx_world_party(this.#world, ids));
  }

  /** The IDs by seat, from MT to D4, or none if no pack has asked for seats. */
  get seats(): string[] {
    const { library } = this.#machine;
    return listPlayers(library, (ids) => library.c.tx_simulator_seats(this.#self, ids));
  }

  // ---- Why a trigger stayed silent ----

  /** From now on, notes what stops this trigger. Watching it again starts afresh. */
  watch(trigger: Part): void {
    const { library } = this.#machine;
    this.#machine.refuseIfBusy();
    library.checkStatus(
      library.c.tx_simulator_watch(this.#self, this.#pointerOf(trigger)), 'cannot watch that part');
  }

  /** A 'refusal' for each kind of thing that has stopped a watched trigger. */
  why(trigger: Part): Report[] {
    const pointer = this.#pointerOf(trigger);
    const { library } = this.#machine;
    return library.collect('tx_report', (report) => this.#describe(report), (...visit) =>
      this.#machine.call('', () => {
        const status = library.c.tx_simulator_why(this.#self, pointer, ...visit);
        library.checkStatus(status, 'that trigger is not being watched');
        return status;
      }));
  }

  #pointerOf(part: Part): Pointer {
    return pointerOfPart(this.#packs, part);
  }

  /** Stops following. The state keeps its variables and entities. */
  dispose(): void {
    if (this.#pointer === 0) return;
    const { c } = this.#machine.library;
    this.#machine.refuseIfBusy();
    this.#timeline?.dispose();
    this.#machine.follow(undefined);
    this.#machine.packsInUse.delete(this.#packs);
    c.tx_simulator_free(this.#pointer);
    c.tx_log_free(this.#log);
    this.#machine.library.dispatcher.remove(this.#user);
    this.#pointer = this.#line = 0;
  }

  // ---- Reports ----

  #run(task: () => TxStatus): void {
    this.#machine.play(task);
  }

  #runUnrecorded(task: () => TxStatus): void {
    const reports = this.#reports;
    this.#reports = undefined;
    try {
      this.#run(task);
    } finally {
      this.#reports = reports;
    }
  }

  #takeReports(): Report[] {
    return this.#reports?.splice(0) ?? [];
  }

  #warn(logLine: number, message: string): void {
    const text = this.#machine.library.translate(message);
    const note = { type: 'note', kind: 'log-line', text, time: this.time, logLine } as const;
    this.#tell({ ...note, pull: 0, pullTime: 0, firing: 0 } as Report, 0);
  }

  #tell(report: Report, context: Pointer): void {
    this.#reports?.push(report);
    tell(this.#machine, this.#onReport, report, this.#self, context);
  }

  #describe(report: Structs['tx_report']): Report {
    return describeReport(this.#machine.library, this.#packs, report);
  }
}
