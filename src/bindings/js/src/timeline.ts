// A whole log played to packs, as `trigex simulate` and the workbench show it.

import { allocated, type Library, undisposed } from './library.js';
import type { Pointer, Structs, TxStatus } from './native.js';
import type { Pack } from './pack.js';
import { type Part, pointerOfPart } from './part.js';
import { describeReport, type Report } from './report.js';
import { asPieces } from './shapes.js';
import type { LogChunk } from './types.js';

export type TimelinePlan = Partial<Omit<Structs['tx_timeline_plan'], 'fire'> & { fire: Part }>;
export type TimelineSummary = Structs['tx_timeline_summary'];

/** An effect, a step of the trace, or the end of a pull, whose `text` is the outcome. */
export interface Row extends Report, Omit<Structs['tx_row'], 'report' | 'trigger'> {
  /** A removed row has this, and no `trigger`. */
  triggerName: string;
}

/** An effect of an earlier run. `trigger` is the trigger's name. */
export interface ExpectedEffect {
  time: number;
  kind: string;
  trigger?: string;
  name?: string;
  text?: string;
  player?: string;
}

/** @internal What a timeline needs of its simulator. */
export interface Stage {
  library: Library;
  simulator: Pointer<'tx_simulator'>;
  packs: readonly Pack[];
  run(task: () => TxStatus): void;
  onDispose(): void;
}

/** Plays one log any number of times. Each run starts from the simulator as it was at first. */
export class Timeline {
  readonly #stage: Stage;
  readonly #library: Library;
  #pointer: Pointer<'tx_timeline'>;

  /** @internal */
  constructor(stage: Stage) {
    this.#stage = stage;
    this.#library = stage.library;
    this.#pointer = allocated(stage.library.c.tx_timeline_new(stage.simulator));
  }

  get #self(): Pointer<'tx_timeline'> {
    return undisposed(this.#pointer, 'timeline');
  }

  /** Begins a run. Without a plan it is of the whole log, as the simulator's own player. */
  start(plan: TimelinePlan = {}): void {
    const fire = plan.fire && pointerOfPart(this.#stage.packs, plan.fire);
    this.#stage.run(() => this.#library.c.tx_timeline_start(this.#self, { ...plan, fire }));
  }

  /** Compares this run with an earlier one. Call it after `start` and before `feed`. */
  expect(effects: readonly ExpectedEffect[]): void {
    const library = this.#library;
    // An effect without a kind adds none, and stands for a run that had no effects.
    const all: Partial<ExpectedEffect>[] = [{}, ...effects];
    for (const { time = 0, trigger, kind, name, text, player } of all) {
      const status =
        library.c.tx_timeline_expect(this.#self, time, trigger, kind, name, text, player);
      library.checkStatus(status, 'effects are expected after the start and before the first line');
    }
  }

  /**
   * Plays the log's next bytes, from `summary.position` on and cut anywhere, and gives the rows
   * that came of them. `null` ends the log.
   */
  feed(chunk: LogChunk): Row[] {
    const library = this.#library;
    const { c, output } = library;
    for (const bytes of asPieces(chunk)) {
      this.#stage.run(() => c.tx_timeline_feed(this.#self, bytes));
    }
    return library.readAll('tx_row', c.tx_timeline_take_rows(this.#self, output)).map(
      ({ report, trigger: triggerName, ...row }) =>
        Object.assign(describeReport(library, this.#stage.packs, report), row, { triggerName }));
  }

  /** The log's pulls and players, and the counts of this run. */
  get summary(): TimelineSummary {
    const library = this.#library;
    return library.read('tx_timeline_summary', library.c.tx_timeline_summarize(this.#self));
  }

  /** How often a trigger has fired in what this run shows. */
  fireCount(trigger: Part): number {
    const pointer = pointerOfPart(this.#stage.packs, trigger);
    return this.#library.c.tx_timeline_fire_count(this.#self, pointer);
  }

  /** The simulator stays where the last run has taken it. */
  dispose(): void {
    if (this.#pointer === 0) return;
    this.#stage.onDispose();
    this.#library.c.tx_timeline_free(this.#pointer);
    this.#pointer = 0;
  }
}
