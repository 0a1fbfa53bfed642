import { check, type PackFinding, review, type Review, type ReviewOptions } from './check.js';
import { TrigexError } from './error.js';
import { functionHandler } from './host.js';
import {
  type Completion, type Finding, readTopics, type Segment, type Signature, SourceReader, type Topic,
} from './inspect.js';
import { Library, SIZE_MAX, type Visitor } from './library.js';
import { Machine } from './machine.js';
import type { Spellings } from './names.js';
import { type Structs, TxLimit, TxMode, type TxStatus } from './native.js';
import { Pack } from './pack.js';
import { type LogChunks, makeTest, PackTest, type TestPlan } from './pack-test.js';
import { type CompileOptions, Formula, type Mode, Program, type Template } from './program.js';
import { Regex } from './regex.js';
import { asInteger, enumValue, unexpected } from './shapes.js';
import { Simulator, type SimulatorOptions } from './simulator.js';
import { State } from './state.js';
import type { EngineOptions, FileContent, Vector } from './types.js';

/** How many arguments a host's function takes. Both default to the function's `length`. */
export interface Arity {
  minArgs?: number;
  /** May be Infinity. */
  maxArgs?: number;
}

function modeOf(mode: Mode): TxMode {
  return enumValue(TxMode, mode, 'mode');
}

function runOnce<Value>(program: Program<Value>): Value {
  try {
    return program.run();
  } finally {
    program.dispose();
  }
}

/**
 * Compiles and runs expressions against one state. Each engine has a WebAssembly memory of its
 * own, which the garbage collector frees with it. Every failure is a TrigexError.
 */
export class Engine {
  readonly state: State;
  readonly #machine: Machine;

  private constructor(machine: Machine) {
    this.#machine = machine;
    this.state = new State(machine);
  }

  /** @internal */
  static async start(module: WebAssembly.Module, options: EngineOptions): Promise<Engine> {
    return new Engine(new Machine(await Library.start(module, options.language), options));
  }

  get version(): string {
    return this.#machine.library.c.tx_version();
  }

  /** The present value of one of the `limits`. */
  limit(name: keyof typeof TxLimit): number {
    const { library, engine } = this.#machine;
    return library.c.tx_engine_limit(engine, enumValue(TxLimit, name, 'limit'));
  }

  /** How often a value of an unexpected shape has forced pasting and parsing. */
  get pasteCount(): number {
    return Number(this.#machine.library.c.tx_vm_paste_count(this.#machine.vm));
  }

  /** Starts the numbers of `random()` and `randjoin` afresh, as the option `seed` does. */
  seed(seed: number): void {
    this.#machine.refuseIfRunning();
    this.#machine.seed(seed);
  }

  /** Computes a formula once. To run one often, compile it with `formula`. */
  evaluate(source: string): number | Vector {
    return runOnce(this.formula(source));
  }

  /** Expands a template once. To run one often, compile it with `template`. */
  expand(source: string): string {
    return runOnce(this.template(source));
  }

  /** The value of one placeholder, given what would stand between `${` and `}`. It stays text. */
  lookUp(body: string): string {
    const { library, vm } = this.#machine;
    this.#machine.call(body, () => library.c.tx_look_up(vm, body, library.output));
    return library.read('tx_result', library.output).text;
  }

  /** Changes the state as the command's `:set` does: 'l:order = MT, ST' or '_me.XY = 100, 95'. */
  assign(line: string): void {
    const { library, vm } = this.#machine;
    this.#machine.call('', () => library.c.tx_assign_line(vm, line));
  }

  formula(source: string, options?: CompileOptions): Formula {
    return new Formula(this.#machine, 'formula', source, options);
  }

  template(source: string, options?: CompileOptions): Template {
    return new Program(this.#machine, 'template', source, options);
  }

  /** Compiles a trigger's regex, which is written for .NET. */
  regex(pattern: string): Regex {
    return new Regex(this.#machine, pattern);
  }

  /**
   * Tests a trigger's condition, by Triggernometry's name for it: 'NumericGreater',
   * 'StringEqualNocase', 'RegexMatch'... It throws where Triggernometry would fail and give false.
   * The error's `side` says whose source its span is in.
   */
  compare(type: string, left: Formula | Template, right?: Formula | Template): boolean {
    const machine = this.#machine;
    const { library } = machine;
    const comparison = library.c.tx_comparison(type);
    if (comparison < 0) throw new TrigexError('unknown-name', `unknown comparison '${type}'`);
    const sides = [left.pointerIn(machine), right?.pointerIn(machine) ?? 0] as const;
    machine.call((side) => [undefined, left, right][side]?.source ?? '', () =>
      library.c.tx_compare(machine.vm, comparison, ...sides, library.output));
    return library.bytes[library.output] !== 0;
  }

  /** Adds a function for formulas. Its name ignores case and hides a builtin's. NaN fails it. */
  defineFunction(
    name: string, body: (...args: number[]) => number | boolean, arity: Arity = {},
  ): void {
    this.#machine.refuseIfRunning();
    if (typeof body !== 'function') throw unexpected('a function', body);
    const { minArgs = body.length, maxArgs = Math.max(minArgs, body.length) } = arity;
    const least = asInteger(minArgs, 0, SIZE_MAX);
    const most = asInteger(Math.min(maxArgs, SIZE_MAX), 0, SIZE_MAX);
    const { library, engine, names } = this.#machine;
    const guarded = (...args: number[]) => this.#machine.answer(() => body(...args));
    const user = library.addHandlers({ tx_function_fn: functionHandler(library, guarded) });
    const call = library.raw.tx_function_fn();
    library.check(library.c.tx_bind_function(engine, name, least, most, call, user));
    names.version++;
  }

  /** Finds faults and traps without running anything. */
  lint(source: string, mode: Mode = 'formula'): Finding[] {
    const { library, engine } = this.#machine;
    return this.#inspect('tx_finding', new SourceReader(library, source).finding, (visit) =>
      library.c.tx_lint(engine, modeOf(mode), source, visit, undefined));
  }

  /** Says what each piece of the source is, for colouring. The source may be faulty. */
  highlight(source: string, mode: Mode = 'formula'): Segment[] {
    const { library, engine } = this.#machine;
    return this.#inspect('tx_segment', new SourceReader(library, source).segment, (visit) =>
      library.c.tx_highlight(engine, modeOf(mode), source, visit));
  }

  /** The ways to finish the name at the cursor, given what stands left of it. */
  complete(left: string, mode: Mode = 'formula'): Completion[] {
    const { library, engine, state } = this.#machine;
    return this.#inspect('tx_completion', new SourceReader(library, left).completion, (visit) =>
      library.c.tx_complete(engine, state, modeOf(mode), left, visit));
  }

  /** The innermost call that is open at the cursor, given what stands left of it. */
  signature(left: string, mode: Mode = 'formula'): Signature | undefined {
    const { library, engine } = this.#machine;
    return this.#inspect('tx_signature', new SourceReader(library, left).signature, (visit) =>
      library.c.tx_signature_help(engine, modeOf(mode), left, visit)).at(0);
  }

  /** Collects from one of the calls that fail only for want of memory. */
  #inspect<S extends keyof Structs, T>(
    name: S, make: (struct: Structs[S]) => T, call: (visit: Visitor) => TxStatus,
  ): T[] {
    const { library } = this.#machine;
    this.#machine.refuseIfRunning();
    return library.collect(name, make, (visit) => library.checkStatus(call(visit)));
  }

  /**
   * Writes the same expression in Triggernometry's own language. A bare name becomes its formula in
   * `spellings`, or else its value, or if that is NaN the capture of the same name.
   */
  convert(source: string, mode: Mode = 'formula', spellings: Spellings = {}): string {
    const machine = this.#machine;
    const { library, engine, names } = machine;
    return library.collectText((write) => machine.call(source, () =>
      library.c.tx_convert(engine, names.spell(spellings), modeOf(mode), source, write)));
  }

  /** Reads an export of Triggernometry, or its configuration file. */
  pack(file: FileContent): Pack {
    return new Pack(this.#machine, file);
  }

  /** The faults of packs that are used together: one may set the variables that another reads. */
  check(...packs: Pack[]): PackFinding[] {
    return check(this.#machine, packs);
  }

  /** The same as `trigex check` shows them: chosen, grouped and counted. */
  review(packs: readonly Pack[], options: ReviewOptions = {}): Review {
    return review(this.#machine, packs, options);
  }

  /**
   * Starts to follow a log in this engine's state, and to run packs on it. An engine has one
   * simulator at a time.
   */
  simulator(options: SimulatorOptions = {}): Simulator {
    return new Simulator(this.#machine, options);
  }

  /** Reads a test for packs. If it is faulty, the error has its `line`. */
  test(file: FileContent): PackTest {
    return new PackTest(this.#machine, file);
  }

  /** The text of a test that passes, has only the lines that mattered, and is safe to publish. */
  makeTest(log: LogChunks, plan: TestPlan): Promise<string> {
    return makeTest(this.#machine, log, plan);
  }

  /** Every builtin, from the tables that define the language. */
  reference(): Topic[] {
    return readTopics(this.#machine.library);
  }

  /** One of the library's English words or messages, such as a verb, in the engine's language. */
  translate(message: string): string {
    return this.#machine.library.translate(message);
  }

  /** Prints a result as `${n:}` does. */
  format(value: number | Vector | string): string {
    if (typeof value === 'string') return value;
    if (Array.isArray(value)) return value.map((number) => this.format(number)).join(', ');
    const { library } = this.#machine;
    const { c, output } = library;
    return library.text(output, c.tx_format_number(value as number, output));
  }
}
