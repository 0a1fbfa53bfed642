import { type ColumnResults, type Columns, runColumns } from './columns.js';
import { TrigexError } from './error.js';
import { type Finding, type Meaning, type Read, SourceReader } from './inspect.js';
import { collector, type Library, undisposed } from './library.js';
import type { Machine } from './machine.js';
import { LAYOUTS, type Pointer, TxMeaning, TxMode, TxType } from './native.js';
import type { Vector } from './types.js';

export type Mode = keyof typeof TxMode;

export interface CompileOptions {
  /** Refuses what Triggernometry would not run, such as vectors and bare names. */
  forGame?: boolean;
}

const RESULT = LAYOUTS.tx_result.offsets;

/** @internal Only the fields that the result's type has are read, as this runs in frame loops. */
export function readResult(library: Library): number | Vector | string {
  const { bytes, numbers, output } = library;
  const type = bytes[output + RESULT.type];
  const x = numbers[(output + RESULT.x) >> 3];
  if (type === TxType.number) return x;
  if (type === TxType.vector) return [x, numbers[(output + RESULT.y) >> 3]];
  return library.text(library.word(output + RESULT.text), library.word(output + RESULT.length));
}

/** How a run went: its value or its error, and what happened on the way. */
export interface Explanation<Value> {
  value: Value | undefined;
  error: TrigexError | undefined;
  findings: Finding[];
}

/** A compiled expression. The garbage collector frees it, unless `dispose` has. */
export class Program<Value> {
  readonly source: string;
  /** @internal */
  protected readonly machine: Machine;
  readonly #mode: TxMode;
  readonly #isForGame: boolean;
  /** It is 0 once the program has been disposed of. */
  #pointer: Pointer<'tx_program'> = 0;
  /** The `version` of the bare names and functions that it was compiled with. */
  #version = -1;
  /** The same for a formula that `machine.runPlain` can run, and otherwise -1. */
  #plainVersion = -1;

  /** @internal */
  constructor(machine: Machine, mode: Mode, source: string, { forGame }: CompileOptions = {}) {
    this.source = source;
    this.#isForGame = Boolean(forGame);
    this.machine = machine;
    this.#mode = TxMode[mode];
    this.#compile();
  }

  #compile(): void {
    const { machine, source } = this;
    const { c, raw } = machine.library;
    const pointer = machine.make(source, () => (this.#isForGame
      ? c.tx_compile_for_game(machine.engine, this.#mode, source)
      : c.tx_vm_compile(machine.vm, this.#mode, source)));
    this.dispose();
    this.#pointer = pointer;
    this.#version = machine.names.version;
    const isPlain = !/[$¤]/.test(source) && !['vector', 'text'].includes(this.meaning);
    this.#plainVersion = isPlain ? this.#version : -1;
    collector.register(this, raw.tx_program_free.bind(undefined, pointer), this);
  }

  /** @internal The tx_program, compiled again if the bare names or functions have changed. */
  pointerIn(machine: Machine): Pointer<'tx_program'> {
    if (machine !== this.machine) throw new TrigexError('usage', 'the program has another engine');
    undisposed(this.#pointer, 'program');
    if (this.#version !== machine.names.version) this.#compile();
    return this.#pointer;
  }

  run(): Value {
    const { machine } = this;
    if (this.#plainVersion !== machine.names.version) return this.#runInFull('tx_run');
    return machine.runPlain(this.#pointer, this.source) as Value;
  }

  /** As `run`, for a text that goes into a variable: a stranger's `${...}` in it stays text. */
  runToStore(): Value {
    return this.#runInFull('tx_run_to_store');
  }

  #runInFull(run: 'tx_run' | 'tx_run_to_store'): Value {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    machine.call(this.source, () => library.c[run](machine.vm, program, library.output));
    return readResult(library) as Value;
  }

  /** @internal Any other result is an error. */
  runNumber(): number {
    const { machine } = this;
    if (this.#plainVersion !== machine.names.version) return this.#runNumberInFull();
    return machine.runPlain(this.#pointer, this.source);
  }

  #runNumberInFull(): number {
    const program = this.pointerIn(this.machine);
    return this.machine.attempt(() => this.machine.runPlain(program, this.source));
  }

  /** Gives undefined where `run` would throw. For frame loops, where exceptions are slow. */
  tryRun(): Value | undefined {
    const { machine } = this;
    const { library, vm } = machine;
    const program = this.pointerIn(machine);
    const status = machine.attempt(() => library.raw.tx_run(vm, program, library.output, 0));
    return library.takeThrown() || status !== 0 ? undefined : readResult(library) as Value;
  }

  /** Runs slowly, and reports each step and each trap that changed a value, even if it fails. */
  explain(): Explanation<Value> {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    const { finding } = new SourceReader(library, this.source);
    const findings: Finding[] = [];
    try {
      library.collect('tx_finding', (each) => findings.push(finding(each)), (visit) => machine.call(
        this.source, () => library.c.tx_explain(machine.vm, program, visit, library.output)));
      return { value: readResult(library) as Value, error: undefined, findings };
    } catch (error) {
      if (!(error instanceof TrigexError)) throw error;
      return { value: undefined, error, findings };
    }
  }

  get meaning(): Meaning {
    const program = this.pointerIn(this.machine);
    return TxMeaning[this.machine.library.c.tx_program_meaning(program)] as Meaning;
  }

  /** Each place where the source reads something, inner placeholders first. */
  reads(): Read[] {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    return library.collect('tx_read', new SourceReader(library, this.source).read, (visit) =>
      library.checkStatus(library.c.tx_program_reads(program, visit)));
  }

  /** The first 16 look-ups that found nothing. Ask straight after a run of this program. */
  misses(): Read[] {
    const { library, vm } = this.machine;
    return library.collect('tx_read', new SourceReader(library, this.source).read, (visit) =>
      library.c.tx_vm_misses(vm, visit));
  }

  /** Frees the program now. Disposing of it again does nothing. */
  dispose(): void {
    this.machine.refuseIfRunning();
    collector.unregister(this);
    this.machine.library.c.tx_program_free(this.#pointer);
    [this.#pointer, this.#plainVersion] = [0, -1];
  }
}

/** Placeholders are pasted, and that is all: `go ${v:side}`. */
export type Template = Program<string>;

/** Placeholders are pasted, then the text is computed: `${x} + 1`. */
export class Formula extends Program<number | Vector> {
  /**
   * Runs the formula once per row. Bare names without a column keep their value, and placeholders
   * are read once for all rows, unless one reads a bare name. A row that fails gets NaN, and the
   * others go on.
   */
  runColumns(columns: Columns): ColumnResults {
    return runColumns(this.machine, this.pointerIn(this.machine), this.source, columns);
  }

  /**
   * The formula as a function of these bare names, which is the quickest way to run it once. A call
   * sets the names to its arguments. A missing one that is read is an error, as is any result but
   * a number.
   */
  asFunction(...parameters: string[]): (...values: number[]) => number {
    const { machine } = this;
    const { library, names } = machine;
    const indexOf = (name: string) => {
      const { index, isVector } = names.find(name);
      if (isVector) throw new TrigexError('type', `'${name}' is a vector`);
      return index;
    };
    // V8 passes named arguments far sooner than a rest array. Any of the four that the formula does
    // not take goes where the result is about to be written.
    const prepare = () => {
      const spare = library.output >> 3;
      const [a = spare, b = spare, c = spare, d = spare] = parameters.map(indexOf);
      return { machine, formula: this, version: names.version, a, b, c, d };
    };
    let call = prepare();
    const withFour: (...values: number[]) => number = (first, second, third, fourth) => {
      if (call.version !== call.machine.names.version) call = prepare();
      const { machine, formula, a, b, c, d } = call;
      const { numbers } = machine.library;
      machine.refuseIfRunning();
      numbers[a] = first;
      numbers[b] = second;
      numbers[c] = third;
      numbers[d] = fourth;
      return formula.runNumber();
    };
    return parameters.length <= 4 ? withFour : (...values) => {
      machine.refuseIfRunning();
      parameters.forEach((name, at) => (library.numbers[indexOf(name)] = values[at]));
      return withFour(...values);
    };
  }
}
