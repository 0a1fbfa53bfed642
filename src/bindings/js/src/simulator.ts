// Following a log, and running packs on it.

import { listPlayers } from './entity.js';
import { TrigexError, within } from './error.js';
import { collectDrawings, type Drawing } from './floor.js';
import { allocated, type Library, undisposed } from './library.js';
import type { Machine } from './machine.js';
import {
  type Functions, type Pointer, type Structs, TX_RUN_ON, TxPartKind, TxSimulatorOption, TxStatus,
  TxWorldChange,
} from './native.js';
import { type Pack, pointerOf } from './pack.js';
import { findPart, locate, type Located, type Part, pointerOfPart } from './part.js';
import { describeReport, hear, type Listener, type Report } from './report.js';
import { asInteger, asPieces, enumNames, enumValue, unexpected } from './shapes.js';
import { Timeline } from './timeline.js';
import type { LogChunk } from './types.js';

/** A chunk is played piece by piece, so that its lines are still in the processor's cache. */
const LARGEST_PIECE = 1 << 16;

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
  readonly #library: Library;
  readonly #c: Functions;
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
    const { library, plainEngine } = machine;
    const { c, raw } = library;
    const { onReport } = options;
    machine.refuseIfBusy();
    if (machine.follower) {
      const hint = 'dispose of that one, or make another engine';
      throw new TrigexError('usage', 'this engine already has a simulator', { hint });
    }
    this.#machine = machine;
    [this.#library, this.#c] = [library, c];
    const tell = (struct: Structs['tx_report']) => {
      // A listener's deeds may be reported before it returns, and go after this report.
      const place = this.#reports?.length ?? 0;
      const report = hear(machine, this.#packs, this.#self, struct, onReport);
      this.#reports?.splice(place, 0, report);
    };
    this.#user = library.addHandlers({
      tx_report_fn: (at) => (this.#reports || onReport) && tell(library.read('tx_report', at)),
      tx_warning_fn: (logLine, message) => tell(this.#noteOnLine(logLine, library.text(message))),
    });
    this.#log = allocated(c.tx_log_new(plainEngine, raw.tx_warning_fn(), this.#user));
    this.#pointer = allocated(
      c.tx_simulator_new(plainEngine, machine.state, 0, raw.tx_report_fn(), this.#user));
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
    const c = this.#c;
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
    return undisposed(this.#pointer, 'simulator');
  }

  get #world(): Pointer {
    return this.#c.tx_simulator_world(this.#self);
  }

  // ---- Setting up ----

  /** Adds a pack's triggers after those that are there. */
  add(pack: Pack): Report[] {
    const [self, pointer] = [this.#self, pointerOf(this.#machine, pack)];
    return this.#play(() => {
      this.#packs.push(pack);
      return this.#c.tx_simulator_add_pack(self, pointer);
    });
  }

  /**
   * Puts a pack in another's place, or without `next` removes that. The old pack's waiting actions
   * and overlays end. Variables stay.
   */
  replace(old: Pack, next?: Pack): Report[] {
    const [from, to] = [pointerOf(this.#machine, old), next ? pointerOf(this.#machine, next) : 0];
    return this.#play(() => {
      if (next) this.#packs.push(next);
      const status = this.#c.tx_simulator_replace_pack(this.#self, from, to);
      const unused = status === TxStatus.ok ? old : next;
      if (unused) this.#packs.splice(this.#packs.indexOf(unused), 1);
      return status;
    });
  }

  setPlayer(nameOrId: string): void {
    this.#machine.play(() => this.#c.tx_world_set_player(this.#world, nameOrId));
  }

  /** Seats 4 or 8 names or IDs, as in 'A,B,C,D', in the order MT, ST, H1, H2, D1 to D4. */
  setSeats(players: string): void {
    this.#machine.play(() => this.#c.tx_simulator_set_seats(this.#self, players));
  }

  /** For a host that starts in the middle of a zone. */
  setZone(name: string, id: number): void {
    const zoneId = asInteger(id, 0, 0xffffffff);
    this.#machine.play(() => this.#c.tx_world_set_zone(this.#world, name, zoneId));
  }

  setTrace(isOn: boolean): void {
    this.#c.tx_simulator_set_option(this.#self, TxSimulatorOption.trace, isOn);
  }

  // ---- Running ----

  /** Plays one line, in the network form or ACT's parsed form. Any other text is an error. */
  feed(line: string): Report[] {
    const self = this.#self;
    return this.#play(() => this.#read(line) || this.#c.tx_simulator_play(self, this.#line));
  }

  /**
   * Applies a line to the fight, but shows it to no trigger and leaves the clock alone. That is how
   * a host which starts in the middle of a zone catches up.
   */
  observe(line: string): void {
    const self = this.#self;
    this.#machine.play(() => this.#read(line) || this.#c.tx_simulator_observe(self, this.#line));
  }

  #read(line: string): TxStatus {
    this.#line = this.#c.tx_log_read_line(this.#log, line);
    return this.#line === 0 ? TxStatus.errorSyntax : TxStatus.ok;
  }

  /** Plays the next bytes of a log file; `null` ends the file. A faulty line is a note. */
  feedBytes(chunk: LogChunk): Report[] {
    const self = this.#self;
    return this.#play(() => {
      let status = TxStatus.ok;
      for (const bytes of asPieces(chunk, LARGEST_PIECE)) {
        [this.#line, this.#holdsLines] = [0, true];
        status ||= this.#c.tx_log_feed(this.#log, bytes) || this.#playFedLines(self);
      }
      return status;
    });
  }

  /** Once a listener has failed, the remaining lines wait for the next call. */
  #playFedLines(self: Pointer): TxStatus {
    const { raw, error } = this.#library;
    let status = TxStatus.ok;
    while (status === TxStatus.ok && !this.#machine.hasListenerFailed) {
      if ((this.#line = raw.tx_log_next(this.#log)) === 0) break;
      status = raw.tx_simulator_play(self, this.#line, error);
    }
    return status;
  }

  /** Moves the clock on by that many milliseconds: by default, the wait after a log's last line. */
  advance(milliseconds = TX_RUN_ON): Report[] {
    if (!Number.isFinite(milliseconds)) throw unexpected('milliseconds', milliseconds);
    const self = this.#self;
    if (this.#holdsLines) {
      this.#machine.play(() => {
        this.#c.tx_log_flush(this.#log);
        return this.#playFedLines(self);
      });
    }
    this.#holdsLines = false;
    return this.#play(() => this.#c.tx_simulator_run_until(self, this.time + milliseconds));
  }

  /** Runs until nothing is queued, for at most twenty minutes. */
  runUntilIdle(): Report[] {
    return this.#play(() => this.#c.tx_simulator_run_until_idle(this.#self));
  }

  /** For running without a log: brings in a party of eight, named MT, ST, H1, H2 and D1 to D4. */
  standIn({ time = Date.now(), inCombat = true } = {}): Report[] {
    return this.#play(() => this.#c.tx_simulator_stand_in(this.#self, time, inCombat));
  }

  /** Milliseconds since the first line. */
  get time(): number {
    return this.#c.tx_simulator_time(this.#self);
  }

  /** The time of the next action, so that a live host can sleep until then. */
  get nextDue(): number | undefined {
    const due = this.#c.tx_simulator_next_due(this.#self);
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
    const wanted = enumValue(TxPartKind, kind, 'kind');
    const part = this.#c.tx_simulator_find(this.#self, wanted, name, undefined);
    if (part === 0) throw this.#library.lastError();
    return findPart(this.#library, this.#packs, part) as Part;
  }

  /** Offers a message to the triggers of the parsed log, or to those of the network log. */
  send(message: string, { network = false } = {}): Report[] {
    return this.#act(() => this.#c.tx_simulator_send(this.#self, message, network));
  }

  /** Fires a trigger whatever its regex, its folders and its own flag say. Its condition counts. */
  fire(trigger: Part): Report[] {
    return this.#act(() => this.#c.tx_simulator_fire(this.#self, this.#pointerOf(trigger)));
  }

  /** Switches a trigger or a folder on or off. */
  enable(part: Part, isOn = true): Report[] {
    return this.#act(() => this.#c.tx_simulator_enable(this.#self, this.#pointerOf(part), isOn));
  }

  /** From `onReport` the deed takes its turn, so its reports come with the running call's. */
  #act(task: () => TxStatus): Report[] {
    if (!this.#machine.isReporting) return this.#play(task);
    this.#machine.call('', task);
    return [];
  }

  // ---- The floor and the screen ----

  /** What is on the floor now, in the order to paint it. */
  floor(): Drawing[] {
    return collectDrawings(this.#library, this.#packs, (visit) =>
      this.#c.tx_simulator_floor(this.#self, visit));
  }

  /** The shapes that cover a point, edges included. */
  covering(x: number, y: number): Drawing[] {
    return collectDrawings(this.#library, this.#packs, (visit) =>
      this.#c.tx_simulator_covering(this.#self, x, y, visit));
  }

  /** The overlays that are on the screen now, oldest first, with their texts evaluated anew. */
  auras(): Aura[] {
    const library = this.#library;
    const describe = (aura: Structs['tx_aura']) => locate(library, this.#packs, aura) as Aura;
    return library.collect('tx_aura', describe, (visit) => this.#machine.play(() => {
      library.checkStatus(this.#c.tx_simulator_auras(this.#self, visit));
      return TxStatus.ok;
    }));
  }

  /** Ends all overlays and shapes, as after a wipe. With `cancels`, waiting actions go too. */
  clear(cancels = false): void {
    this.#machine.refuseIfBusy();
    this.#library.checkStatus(this.#c.tx_simulator_clear(this.#self, cancels));
  }

  // ---- The fight ----

  /** The line of the last `feed`, or the one that `onReport` is called during. */
  get line(): Line | undefined {
    const [c, line] = [this.#c, this.#line];
    return line === 0 ? undefined : {
      number: c.tx_line_number(line),
      type: c.tx_line_type(line),
      time: c.tx_line_time(line),
      utcOffset: c.tx_line_utc_offset(line),
      network: c.tx_line_network(line, 0),
      parsed: c.tx_line_parsed(line, 0),
    };
  }

  /** The running pull, or else the last one. */
  get pull(): Pull | undefined {
    const pull = this.#c.tx_world_pull(this.#world);
    return pull === 0 ? undefined : this.#library.read('tx_pull', pull);
  }

  /** What the last line did, such as 'pullEnded' or 'arenaCleared'. */
  get changes(): (keyof typeof TxWorldChange)[] {
    const changes = this.#c.tx_world_changes(this.#world);
    return enumNames(TxWorldChange).filter((name) => changes & TxWorldChange[name]);
  }

  get zone(): { name: string; id: number } {
    return { name: this.#c.tx_world_zone(this.#world), id: this.#c.tx_world_zone_id(this.#world) };
  }

  /** The IDs of the party, in the log's order. */
  get party(): string[] {
    return listPlayers(this.#library, (ids) => this.#c.tx_world_party(this.#world, ids));
  }

  /** The IDs by seat, from MT to D4, or none if no pack has asked for seats. */
  get seats(): string[] {
    return listPlayers(this.#library, (ids) => this.#c.tx_simulator_seats(this.#self, ids));
  }

  // ---- Why a trigger stayed silent ----

  /** From now on, notes what stops this trigger. Watching it again starts afresh. */
  watch(trigger: Part): void {
    this.#machine.refuseIfBusy();
    const status = this.#c.tx_simulator_watch(this.#self, this.#pointerOf(trigger));
    this.#library.checkStatus(status, 'cannot watch that part');
  }

  /** A 'refusal' for each kind of thing that has stopped a watched trigger. */
  why(trigger: Part): Report[] {
    const library = this.#library;
    const describe = (report: Structs['tx_report']) => describeReport(library, this.#packs, report);
    return library.collect('tx_report', describe, (visit) => this.#machine.call('', () => {
      const status = this.#c.tx_simulator_why(this.#self, this.#pointerOf(trigger), visit);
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
    this.#machine.refuseIfBusy();
    this.#timeline?.dispose();
    this.#machine.follow(undefined);
    this.#machine.packsInUse.delete(this.#packs);
    this.#c.tx_simulator_free(this.#pointer);
    this.#c.tx_log_free(this.#log);
    this.#library.release(this.#user);
    this.#pointer = this.#line = 0;
  }

  // ---- Reports ----

  /** Moves the simulator on, and gives the reports that have come since that was last done. */
  #play(task: () => TxStatus): Report[] {
    this.#machine.play(task);
    return this.#reports?.length ? this.#reports.splice(0) : [];
  }

  #runUnrecorded(task: () => TxStatus): void {
    const reports = this.#reports;
    this.#reports = undefined;
    try {
      this.#machine.play(task);
    } finally {
      this.#reports = reports;
    }
  }

  #noteOnLine(logLine: number, text: string): Structs['tx_report'] {
    const note = { type: 'note', kind: 'log-line', text, time: this.time, logLine };
    return { ...note, pull: 0, pullTime: 0, firing: 0, error: 0 } as Structs['tx_report'];
  }
}
