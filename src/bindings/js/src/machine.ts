import { describeThrown, TrigexError, within } from './error.js';
import { functionHandler, hostHandlers } from './host.js';
import { allocated, type Library } from './library.js';
import { LAYOUTS, type Pointer, TxLimit, TxOption, type TxStatus } from './native.js';
import { asArray, asEntries, asInteger, enumNames, enumValue } from './shapes.js';
import { withStructs } from './structs.js';
import type { EngineOptions, Host, Vector } from './types.js';

export type Names = ReadonlyMap<string, number | Vector>;

interface Input {
  slot: number;
  isVector: boolean;
}

interface HostFunction {
  name: string;
  minArgs: number;
  maxArgs: number;
  user: Pointer;
}

/** A tx_engine, its VM, and the bare names that are bound in it. */
interface Core {
  engine: Pointer;
  vm: Pointer;
  inputs: Map<string, Input>;
}

/** Holds a tx_program, or 0 when the source has to be compiled again. */
export interface Compiled {
  pointer: Pointer;
}

interface Follower {
  world: Pointer;
  packs: Set<unknown>;
}

/**
 * Owns the C objects behind an Engine.
 *
 * C fixes the bare names of a program when it is compiled, and cannot unbind one. To let a
 * program always see today's names, a change in which names exist drops the compiled programs,
 * and losing a name also replaces the tx_engine.
 */
export class Machine {
  readonly library: Library;
  core: Core;
  readonly state: Pointer;
  /** Where a change is tried first, so that one that fails leaves nothing half made. */
  readonly scratch: Pointer;
  /** The engine of packs and simulators. They have no bare names, so it is never replaced. */
  readonly plainEngine: Pointer;
  /** The simulator that keeps the state, if any. Holding it here keeps its packs alive. */
  follower: Follower | undefined;
  readonly #options: EngineOptions;
  readonly #functions: HostFunction[] = [];
  readonly #compiled = new Set<Compiled>();
  readonly collector = new FinalizationRegistry((compiled: Compiled) => this.release(compiled));
  readonly #host: Host;
  /** The `user` of the services and of the host's callbacks. */
  readonly #user: Pointer;
  /** What `host.entities` has given during the present call. */
  #entities: unknown[] | undefined;
  #seed = 0n;
  #isRunning = false;

  constructor(library: Library, options: EngineOptions) {
    const { c } = library;
    const { seed = Math.floor(Math.random() * 2 ** 53) } = options;
    const host = options.host ?? {};
    this.library = library;
    this.#host = host;
    this.#options = { ...options, limits: { ...options.limits } };
    this.#user = library.dispatcher.add({
      ...hostHandlers(library, host, () => (this.#entities ??= asArray(host.entities?.()))),
      tx_host_parsed_special: (...args) => c.tx_world_answer(this.follower?.world ?? 0, ...args),
    });
    this.plainEngine = this.#createEngine();
    this.#setLimits(this.plainEngine);
    this.state = allocated(c.tx_state_new(this.plainEngine));
    this.scratch = allocated(c.tx_state_new(this.plainEngine));
    this.core = this.#createCore(new Map());
    this.seed(seed);
  }

  seed(seed: number): void {
    this.#seed = BigInt(within('seed', () => asInteger(seed, -(2 ** 53), 2 ** 53)));
    this.library.c.tx_vm_seed(this.core.vm, this.#seed++);
  }

  // ---- Calls that may reach the host ----

  refuseIfRunning(): void {
    if (this.#isRunning) {
      throw new TrigexError('busy', 'a callback cannot use the engine that called it');
    }
  }

  /** Makes a call that fills the library's error if it fails, with spans in `source`. */
  call(source: string, task: () => TxStatus): void {
    this.refuseIfRunning();
    this.#isRunning = true;
    let status, thrown;
    try {
      status = task();
    } finally {
      this.#isRunning = false;
      thrown = this.#finishCall();
    }
    if (status === 0 && !thrown) return;
    const error = status === 0 ? undefined : this.library.lastError(source);
    throw thrown ? callbackError(thrown.cause, error) : error;
  }

  /** The same for a call that is given no error. It makes no exception, which would be slow. */
  succeeds(task: () => TxStatus): boolean {
    this.refuseIfRunning();
    this.#isRunning = true;
    try {
      return task() === 0 && !this.#finishCall();
    } finally {
      this.#isRunning = false;
      this.#finishCall();
    }
  }

  /** Forgets what was kept for the call that has just ended, and gives a callback's exception. */
  #finishCall(): { cause: unknown } | undefined {
    this.#entities = undefined;
    return this.library.dispatcher.takeThrown();
  }

  // ---- Programs ----

  compile(compiled: Compiled, mode: number, source: string): void {
    const { library } = this;
    library.withText(source, (text, size) => this.call(source, () => {
      compiled.pointer = library.c.tx_compile(this.core.engine, mode, text, size, library.error);
      if (compiled.pointer !== 0) this.#compiled.add(compiled);
      return compiled.pointer === 0 ? 1 : 0;
    }));
  }

  release(compiled: Compiled): void {
    this.library.c.tx_program_free(compiled.pointer);
    compiled.pointer = 0;
    this.#compiled.delete(compiled);
  }

  #releasePrograms(): void {
    for (const compiled of this.#compiled) this.release(compiled);
  }

  // ---- Names and functions ----

  setName(name: string, value: number | Vector): void {
    const input = this.core.inputs.get(name);
    if (!input) {
      this.#bindName(this.core, name, value);
      this.#releasePrograms();
    } else if (input.isVector === (typeof value !== 'number')) {
      this.#writeInput(this.core, input, value);
    } else {
      this.replaceNames(this.names().set(name, value));
    }
  }

  names(): Map<string, number | Vector> {
    const start = this.library.c.tx_vm_inputs(this.core.vm);
    const read = (slot: number) => this.library.view.getFloat64(start + 8 * slot, true);
    return new Map([...this.core.inputs].map(([name, { slot, isVector }]) =>
      [name, isVector ? [read(slot), read(slot + 1)] : read(slot)]));
  }

  /** Changes nothing if it fails. */
  replaceNames(names: Names): void {
    const { inputs } = this.core;
    const areSame = names.size === inputs.size && [...names].every(([name, value]) =>
      inputs.get(name)?.isVector === (typeof value !== 'number'));
    if (areSame) {
      names.forEach((value, name) => this.setName(name, value));
      return;
    }
    const core = this.#createCore(names);
    this.#releasePrograms();
    this.#freeCore(this.core);
    this.core = core;
  }

  defineFunction(
    name: string, minArgs: number, maxArgs: number, body: (...args: number[]) => number,
  ): void {
    const { library } = this;
    const user = library.dispatcher.add({ tx_function_fn: functionHandler(library, body) });
    const definition = { name, minArgs, maxArgs, user };
    this.#bindFunction(this.core, definition);
    this.#functions.push(definition);
    this.#releasePrograms();
  }

  #bindName(core: Core, name: string, value: number | Vector): void {
    const { library } = this;
    const isVector = typeof value !== 'number';
    const bind = isVector ? library.c.tx_bind_vector : library.c.tx_bind_number;
    const slot = library.withName(name, (text) => bind(core.engine, text, library.error));
    if (slot < 0) throw library.lastError();
    core.inputs.set(name, { slot, isVector });
    this.#writeInput(core, { slot, isVector }, value);
  }

  #writeInput(core: Core, { slot }: Input, value: number | Vector): void {
    const place = this.library.c.tx_vm_inputs(core.vm) + 8 * slot;
    const { view } = this.library;
    view.setFloat64(place, typeof value === 'number' ? value : value[0], true);
    if (typeof value !== 'number') view.setFloat64(place + 8, value[1], true);
  }

  #bindFunction(core: Core, { name, minArgs, maxArgs, user }: HostFunction): void {
    const { library } = this;
    library.withName(name, (text) => library.check(library.c.tx_bind_function(
      core.engine, text, minArgs, maxArgs, library.c.tx_function_fn(), user, library.error)));
  }

  // ---- The C objects ----

  /** Lets the engine's programs read the special names that only a log knows. */
  follow(follower: Follower | undefined): void {
    this.follower = follower;
    this.#setHost(this.core.vm);
  }

  #setHost(vm: Pointer): void {
    const { c } = this.library;
    const { special, entityById, entities } = this.#host;
    const host = {
      size: LAYOUTS.tx_host.size,
      user: this.#user,
      special: special && c.tx_host_special(),
      entityById: entityById && c.tx_host_entity_by_id(),
      entityAt: entities && c.tx_host_entity_at(),
      parsedSpecial: this.follower && c.tx_host_parsed_special(),
    };
    withStructs(this.library, 'tx_host', [host], (struct) => c.tx_vm_set_host(vm, struct));
  }

  #createEngine(): Pointer<'tx_engine'> {
    const { library } = this;
    const { c } = library;
    const table = {
      size: LAYOUTS.tx_services.size,
      user: this.#user,
      mapCase: c.tx_services_map_case(),
      convertChinese: this.#host.convertChinese && c.tx_services_convert_chinese(),
      now: c.tx_services_now(),
      utcOffset: c.tx_services_utc_offset(),
    };
    return allocated(withStructs(library, 'tx_services', [table], (services) => withStructs(
      library, 'tx_config', [{ size: LAYOUTS.tx_config.size, services }], c.tx_engine_new)));
  }

  #createCore(names: Names): Core {
    const { c } = this.library;
    const engine = this.#createEngine();
    const core: Core = { engine, vm: 0, inputs: new Map() };
    try {
      this.#setLimits(engine);
      core.vm = allocated(c.tx_vm_new(engine, this.state));
      this.#setHost(core.vm);
      enumNames(TxOption).forEach((name) =>
        c.tx_vm_set_option(core.vm, TxOption[name], Boolean(this.#options[name])));
      c.tx_vm_seed(core.vm, this.#seed++);
      this.#functions.forEach((definition) => this.#bindFunction(core, definition));
      names.forEach((value, name) => this.#bindName(core, name, value));
      return core;
    } catch (error) {
      this.#freeCore(core);
      throw error;
    }
  }

  #setLimits(engine: Pointer): void {
    for (const [name, value] of asEntries(this.#options.limits)) {
      if (value === undefined) continue;
      const limit = enumValue(TxLimit, name, 'limit');
      const checked = within(name, () => asInteger(value, 1, 2 ** 30));
      this.library.checkStatus(
        this.library.c.tx_engine_set_limit(engine, limit, checked), `cannot set the ${name} limit`);
    }
  }

  #freeCore({ engine, vm }: Core): void {
    this.library.c.tx_vm_free(vm);
    this.library.c.tx_engine_free(engine);
  }
}

/** C knows where a callback failed, and the exception knows why. */
function callbackError(cause: unknown, error: TrigexError | undefined): TrigexError {
  const message = `${error?.message ?? 'a callback failed'}: ${describeThrown(cause)}`;
  return new TrigexError('host', message, { start: error?.start, end: error?.end, cause });
}
