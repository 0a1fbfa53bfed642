import { describeThrown, TrigexError, within } from './error.js';
import { hostHandlers } from './host.js';
import { allocated, type Library } from './library.js';
import { BareNames } from './names.js';
import { type Exports, type Pointer, TxLimit, TxOption, type TxStatus } from './native.js';
import { asArray, asEntries, asInteger, enumNames, enumValue } from './shapes.js';
import type { EngineOptions, Host } from './types.js';

interface Follower {
  simulator: Pointer<'tx_simulator'>;
  world: Pointer<'tx_world'>;
}

function refuseCallback(): never {
  throw new TrigexError('busy', 'a callback cannot use the engine that called it');
}

/** Owns the C objects behind an Engine, and keeps a callback from using them again. */
export class Machine {
  readonly library: Library;
  readonly engine: Pointer<'tx_engine'>;
  readonly vm: Pointer<'tx_vm'>;
  readonly state: Pointer<'tx_state'>;
  readonly names: BareNames;
  /** Where a change is tried first, so that one that fails leaves nothing half made. */
  readonly scratch: Pointer<'tx_state'>;
  /** The engine of packs and simulators, which see no bare names and no functions of the host. */
  readonly plainEngine: Pointer<'tx_engine'>;
  /** The simulator that keeps the state, if any. */
  follower: Follower | undefined;
  /** The packs of each simulator and test. Holding them here keeps them alive. */
  readonly packsInUse = new Set<unknown[]>();
  readonly #host: Host;
  readonly #runNumber: Exports['tx_run_number'];
  /** The `user` of the services and of the host's callbacks. */
  readonly #user: Pointer;
  /** What `host.entities` has given during the present call. */
  #entities: unknown[] | undefined;
  #isRunning = false;
  #isReporting = false;
  /** What a listener threw is held until the call ends, so that other triggers get their turn. */
  #heldFailure: { cause: unknown } | undefined;

  constructor(library: Library, options: EngineOptions) {
    const { c, raw } = library;
    const host = options.host ?? {};
    this.library = library;
    this.#host = host;
    this.#runNumber = raw.tx_run_number;
    this.#user = library.addHandlers({
      ...hostHandlers(library, host, () => (this.#entities ??= asArray(host.entities?.()))),
      tx_host_parsed_special: (...args) => raw.tx_world_answer(this.follower?.world ?? 0, ...args),
    });
    this.engine = this.#createEngine(options.limits);
    this.plainEngine = this.#createEngine(options.limits);
    this.state = allocated(c.tx_state_new(this.plainEngine));
    this.scratch = allocated(c.tx_state_new(this.plainEngine));
    this.vm = allocated(c.tx_vm_new(this.engine, this.state));
    this.names = new BareNames(library, this.engine, this.vm);
    for (const name of enumNames(TxOption)) {
      c.tx_vm_set_option(this.vm, TxOption[name], Boolean(options[name]));
    }
    this.seed(options.seed ?? Math.floor(Math.random() * 2 ** 53));
    this.follow(undefined);
  }

  // ---- Calls that may reach the host ----

  refuseIfRunning(): void {
    if (this.#isRunning) refuseCallback();
  }

  /** The engine is busy for as long as the task runs. */
  attempt<T>(task: () => T): T {
    this.refuseIfRunning();
    this.#isRunning = true;
    try {
      return task();
    } finally {
      this.#isRunning = false;
      this.#entities = undefined;
    }
  }

  /** Makes a call that fills the library's error if it fails, with spans in `source`. */
  call(source: string | ((side: number) => string), task: () => TxStatus): void {
    const status = this.attempt(task);
    if (status !== 0 || this.library.thrown) throw this.#failure(status, source);
  }

  /** The same for a call that gives NULL if it fails. */
  make<P extends Pointer>(source: string, task: () => P): P {
    let made = 0 as P;
    this.call(source, () => Number((made = task()) === 0));
    return made;
  }

  /**
   * Runs a formula that gives a number. This takes no longer than `attempt` would, so it does
   * without that, which only a formula with placeholders needs. Any other calls back only to the
   * host's functions, and those go through `answer`.
   */
  runPlain(program: Pointer<'tx_program'>, source: string): number {
    const { library } = this;
    const status = this.#runNumber(this.vm, program, library.output, library.error);
    if (status !== 0 || library.thrown) throw this.#failure(status, source);
    return library.numbers[library.output >> 3];
  }

  answer<T>(callback: () => T): T {
    return this.#isRunning ? callback() : this.attempt(callback);
  }

  /** C knows where a callback failed, and the callback's exception knows why. */
  #failure(status: TxStatus, source: string | ((side: number) => string)): TrigexError {
    const { library } = this;
    const thrown = library.takeThrown();
    const { side } = library.read('tx_error', library.error);
    const error = status === 0
      ? new TrigexError('host', 'a callback failed')
      : library.lastError(typeof source === 'string' ? source : source(side));
    if (!thrown) return error;
    const message = `${error.message}: ${describeThrown(thrown.cause)}`;
    return new TrigexError('host', message, { start: error.start, end: error.end, ...thrown });
  }

  // ---- Calls that may reach a listener ----

  get hasListenerFailed(): boolean {
    return this.#heldFailure !== undefined;
  }

  get isReporting(): boolean {
    return this.#isReporting;
  }

  refuseIfBusy(): void {
    this.refuseIfRunning();
    if (this.#isReporting) throw new TrigexError('busy', 'onReport cannot change what is played');
  }

  /** Makes a call that moves a simulator on, and then throws if a listener did. */
  play(task: () => TxStatus): void {
    this.refuseIfBusy();
    this.#heldFailure = undefined;
    this.call('', task);
    const held = this.#heldFailure as { cause: unknown } | undefined;
    if (held) throw new TrigexError('host', `onReport failed: ${describeThrown(held.cause)}`, held);
  }

  /** No program is running at a report, so the listener may use the engine and its state. */
  tell(listener: () => void): void {
    const [wasRunning, wasReporting] = [this.#isRunning, this.#isReporting];
    [this.#isRunning, this.#isReporting] = [false, true];
    try {
      listener();
    } catch (cause) {
      this.#heldFailure ??= { cause };
    }
    [this.#isRunning, this.#isReporting] = [wasRunning, wasReporting];
  }

  // ---- Settings ----

  seed(seed: number): void {
    const checked = within('seed', () => asInteger(seed, -(2 ** 53), 2 ** 53));
    this.library.c.tx_vm_seed(this.vm, BigInt(checked));
  }

  /** Lets the engine's programs read the special names that only a log knows. */
  follow(follower: Follower | undefined): void {
    const { special, entityById, entities: entityAt } = this.#host;
    const host = { user: this.#user, special, entityById, entityAt, parsedSpecial: follower };
    this.follower = follower;
    this.library.c.tx_vm_set_host(this.vm, host);
  }

  #createEngine(limits: EngineOptions['limits']): Pointer<'tx_engine'> {
    const { c } = this.library;
    const { convertChinese } = this.#host;
    const engine = allocated(c.tx_engine_new({
      services: { user: this.#user, mapCase: true, convertChinese, now: true, utcOffset: true },
    }));
    for (const [name, value] of asEntries(limits ?? {})) {
      if (value === undefined) continue;
      const limit = enumValue(TxLimit, name, 'limit');
      c.tx_engine_set_limit(engine, limit, within(name, () => asInteger(value, 1, 2 ** 30)));
    }
    return engine;
  }
}
