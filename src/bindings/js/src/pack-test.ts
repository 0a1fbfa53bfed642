// Tests for packs: running one, and making one from a log.

import { formatId, listEntities, listPlayers } from './entity.js';
import { collectDrawings, type Drawing } from './floor.js';
import { allocated, listed, undisposed } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, type Structs, TxSimulatorOption } from './native.js';
import { type Pack, pointerOf } from './pack.js';
import { locate, type Located, type Part, pointerOfPart } from './part.js';
import { hear, type Listener } from './report.js';
import { asInteger, asPieces } from './shapes.js';
import type { Entity, FileContent, LogChunk } from './types.js';

export type TestFailure = Located<Structs['tx_test_failure']>;

/** One combination of the varied values. It has passed if it has no failure. */
export type TestRun = Omit<Structs['tx_test_run'], 'failure'> & { failure?: TestFailure };

export interface TestSummary extends Omit<Structs['tx_test_summary'], 'groups'> {
  /** Failures that are alike, each with the first run that had it. */
  groups: (Omit<Structs['tx_test_group'], 'failure'> & { failure: TestFailure })[];
}

/** A test in the format of `trigex test`. It has a state of its own, and must be disposed of. */
export class PackTest {
  /** The files to `add`, with paths from the test's folder. */
  readonly wantedPacks: Structs['tx_test_pack'][];
  /** Whether it is just as `makeTest` wrote it, so that replacing it loses no one's work. */
  readonly isUnedited: boolean;
  readonly #machine: Machine;
  readonly #packs: Pack[] = [];
  #pointer: Pointer<'tx_test'>;

  /** @internal */
  constructor(machine: Machine, file: FileContent) {
    const { library, plainEngine } = machine;
    const { c } = library;
    machine.refuseIfRunning();
    this.#machine = machine;
    this.#pointer = c.tx_test_read(plainEngine, file);
    if (this.#pointer === 0) throw library.lastFileError();
    this.isUnedited = c.tx_test_is_unedited(file) !== 0;
    this.wantedPacks = listed((index) => c.tx_test_wanted_pack(this.#pointer, index))
      .map((pack) => library.read('tx_test_pack', pack));
    machine.packsInUse.add(this.#packs);
  }

  get #self(): Pointer<'tx_test'> {
    return undisposed(this.#pointer, 'test');
  }

  get #simulator(): Pointer<'tx_simulator'> {
    return this.#machine.library.c.tx_test_simulator(this.#self);
  }

  /** Add all packs before the first run. */
  add(pack: Pack): void {
    const machine = this.#machine;
    machine.play(() => machine.library.c.tx_test_add_pack(this.#self, pointerOf(machine, pack)));
    this.#packs.push(pack);
  }

  /**
   * Plays one run, from 0. A listener hears the trace too, and at each 'tick' may look at the floor
   * and the entities.
   */
  play(index: number, onReport?: Listener): TestRun {
    const machine = this.#machine;
    const { library } = machine;
    const report = onReport && ((at: Pointer) =>
      hear(machine, this.#packs, this.#simulator, library.read('tx_report', at), onReport));
    let played = 0;
    machine.play(() => {
      library.c.tx_simulator_set_option(this.#simulator, TxSimulatorOption.trace, Boolean(report));
      played = library.c.tx_test_play(this.#self, asInteger(index, 0, 2 ** 31), report);
      if (played === 0) throw library.lastFileError();
      return 0;
    });
    const { failure, ...run } = library.read('tx_test_run', played);
    return failure === 0
      ? run
      : { ...run, failure: this.#describe(library.read('tx_test_failure', failure)) };
  }

  /** How many runs there are, and how those went that have been played. */
  get summary(): TestSummary {
    const { library } = this.#machine;
    const { groups, ...counts } =
      library.read('tx_test_summary', library.c.tx_test_summarize(this.#self));
    return {
      ...counts,
      groups: groups.map((group) => ({ ...group, failure: this.#describe(group.failure) })),
    };
  }

  // These show the latest run, as far as it has come.

  floor(): Drawing[] {
    const { library } = this.#machine;
    return collectDrawings(library, this.#packs, (visit) =>
      library.c.tx_simulator_floor(this.#simulator, visit));
  }

  entities(properties?: readonly string[]): Entity[] {
    const { library } = this.#machine;
    return listEntities(library, library.c.tx_simulator_state(this.#simulator), properties);
  }

  get player(): string {
    const { c } = this.#machine.library;
    return formatId(c.tx_player(c.tx_simulator_state(this.#simulator)));
  }

  get seats(): string[] {
    const { library } = this.#machine;
    return listPlayers(library, (ids) => library.c.tx_simulator_seats(this.#simulator, ids));
  }

  dispose(): void {
    this.#machine.refuseIfBusy();
    this.#machine.library.c.tx_test_free(this.#pointer);
    this.#machine.packsInUse.delete(this.#packs);
    this.#pointer = 0;
  }

  #describe(failure: Structs['tx_test_failure']): TestFailure {
    const { library } = this.#machine;
    const [message, hint] = [failure.message, failure.hint].map((text) => library.translate(text));
    return locate(library, this.#packs, { ...failure, message, hint });
  }
}

export interface TestPlan extends Partial<Omit<Structs['tx_test_plan'], 'trigger' | 'state'>> {
  /** Each with the path for its `pack` line. A repository needs none. */
  packs: ReadonlyMap<Pack, string | undefined>;
  /** Only this trigger's call-outs; with `logLine`, only those that the line led to. */
  trigger?: Part;
  /** The log begins with the variables of `engine.state`. */
  withState?: boolean;
}

/** The bytes of a log from its start, cut anywhere: a stream, or `[bytes]`. */
export type LogChunks = AsyncIterable<ArrayBufferView> | Iterable<ArrayBuffer | ArrayBufferView>;

/** @internal */
export async function makeTest(machine: Machine, log: LogChunks, plan: TestPlan): Promise<string> {
  const { library, plainEngine } = machine;
  const { c } = library;
  const packs = [...plan.packs.keys()];
  const trigger = plan.trigger && pointerOfPart(packs, plan.trigger);
  const state = plan.withState ? machine.state : 0;
  // The maker keeps these pointers between the chunks.
  const [player, seats] = [plan.player, plan.seats].map((name) =>
    (name === undefined ? 0 : library.copyText(name)));
  const maker = c.tx_test_maker_new(plainEngine, { ...plan, player, seats, trigger, state });
  const feed = (chunk: LogChunk) =>
    asPieces(chunk).forEach((bytes) => machine.play(() => c.tx_test_maker_feed(maker, bytes)));
  machine.packsInUse.add(packs);
  try {
    allocated(maker);
    plan.packs.forEach((path, pack) => machine.play(() =>
      c.tx_test_maker_add_pack(maker, pointerOf(machine, pack), path)));
    for await (const chunk of log) {
      feed(chunk);
      if (c.tx_test_maker_has_enough(maker)) break;
    }
    if (!c.tx_test_maker_has_enough(maker)) feed(null);
    let text = '';
    machine.play(() => Number((text = c.tx_test_maker_write(maker)) === undefined));
    return text;
  } finally {
    c.tx_test_maker_free(maker);
    [player, seats].forEach((copy) => library.release(copy));
    machine.packsInUse.delete(packs);
  }
}
