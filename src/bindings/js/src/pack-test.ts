// Tests for packs: running one, and making one from a log.

import { formatId, listEntities, listPlayers } from './entity.js';
import { TrigexError } from './error.js';
import { collectDrawings, type Drawing } from './floor.js';
import { allocated, listed } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, type Structs, TxSimulatorOption } from './native.js';
import { locate, type Located, type Pack, type Part, pointerOf, pointerOfPart } from './pack.js';
import { describeReport, type Listener, tell } from './report.js';
import { asBytes, asInteger } from './shapes.js';
import { withStructs } from './structs.js';
import type { Entity, FileContent } from './types.js';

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
    const { c, error } = library;
    machine.refuseIfRunning();
    this.#machine = machine;
    this.#pointer =
      library.withBytes(file, (...bytes) => c.tx_test_read(plainEngine, ...bytes, error));
    if (this.#pointer === 0) throw library.lastFileError();
    this.isUnedited = library.withBytes(file, c.tx_test_is_unedited) !== 0;
    this.wantedPacks = listed((index) => c.tx_test_wanted_pack(this.#pointer, index))
      .map((pack) => library.read('tx_test_pack', pack));
    machine.packsInUse.add(this.#packs);
  }

  get #self(): Pointer<'tx_test'> {
    if (this.#pointer === 0) throw new TrigexError('usage', 'the test has been disposed of');
    return this.#pointer;
  }

  get #simulator(): Pointer<'tx_simulator'> {
    return this.#machine.library.c.tx_test_simulator(this.#self);
  }

  /** Add all packs before the first run. */
  add(pack: Pack): void {
    const machine = this.#machine;
    const { c, error } = machine.library;
    machine.play(() => c.tx_test_add_pack(this.#self, pointerOf(machine, pack), error));
    this.#packs.push(pack);
  }

  /**
   * Plays one run, from 0. A listener hears the trace too, and at each 'tick' may look at the floor
   * and the entities.
   */
  play(index: number, onReport?: Listener): TestRun {
    const machine = this.#machine;
    const { library } = machine;
    const hear = (pointer: Pointer) => {
      const struct = library.read('tx_report', pointer);
      const { context } = struct;
      const report = describeReport(library, this.#packs, struct);
      tell(machine, onReport, report, this.#simulator, context);
    };
    machine.refuseIfBusy();
    library.c.tx_simulator_set_option(this.#simulator, TxSimulatorOption.trace, Boolean(onReport));
    let played = 0;
    library.withCallback('tx_report_fn', hear, (report, user) => machine.play(() => {
      played = library.c.tx_test_play(
        this.#self, asInteger(index, 0, 2 ** 31), onReport ? report : 0, user, library.error);
      if (played === 0) throw library.lastFileError();
      return 0;
    }));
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
    return collectDrawings(library, this.#packs, (...visit) =>
      library.c.tx_simulator_floor(this.#simulator, ...visit));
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
    return locate(this.#packs, { ...failure, message, hint });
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
  const { library } = machine;
  const { c, error } = library;
  const packs = [...plan.packs.keys()];
  const trigger = plan.trigger && pointerOfPart(packs, plan.trigger);
  const state = plan.withState ? machine.state : 0;
  // The maker keeps these pointers between the chunks.
  const [player, seats] = [plan.player, plan.seats].map((name) => library.keepName(name));
  const maker = withStructs(library, 'tx_test_plan', [{ ...plan, player, seats, trigger, state }],
    (struct) => c.tx_test_maker_new(machine.plainEngine, struct));
  const feed = (bytes: Uint8Array) => library.withBytes(bytes, (...chunk) =>
    machine.play(() => c.tx_test_maker_feed(maker, ...chunk, error)));
  machine.packsInUse.add(packs);
  try {
    allocated(maker);
    plan.packs.forEach((path, pack) => library.withNames([path], ([text]) =>
      machine.play(() => c.tx_test_maker_add_pack(maker, pointerOf(machine, pack), text, error))));
    for await (const chunk of log) {
      if (chunk.byteLength !== 0) feed(asBytes(chunk));
      if (c.tx_test_maker_has_enough(maker)) break;
    }
    if (!c.tx_test_maker_has_enough(maker)) feed(new Uint8Array());
    let text = 0;
    machine.play(() => Number((text = c.tx_test_maker_write(maker, error)) === 0));
    return library.text(text);
  } finally {
    c.tx_test_maker_free(maker);
    [player, seats].forEach(c.free);
    machine.packsInUse.delete(packs);
  }
}
