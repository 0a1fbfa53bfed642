import { type ColumnResults, type Columns, runColumns } from './columns.js';
import { TrigexError } from './error.js';
import { type Finding, type Meaning, type Read, SourceReader } from './inspect.js';
import type { Library } from './library.js';
import type { Compiled, Machine } from './machine.js';
import { LAYOUTS, type Pointer, TxMeaning, TxMode, TxType } from './native.js';
import type { Vector } from './types.js';

export type Mode = keyof typeof TxMode;

const TYPE_OFFSET = LAYOUTS.tx_result.fields.type.offset;
const X_OFFSET = LAYOUTS.tx_result.fields.x.offset;

/** @internal A number is read by itself, since formulas run many times in each frame. */
export function readResult(library: Library): number | Vector | string {
  const { view, output } = library;
  if (view.getUint32(output + TYPE_OFFSET, true) === TxType.number) {
    return view.getFloat64(output + X_OFFSET, true);
  }
  const { type, x, y, text } = library.read('tx_result', output);
  return type === 'vector' ? [x, y] : text;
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
  readonly #compiled: Compiled = { pointer: 0 };
  #isDisposed = false;

  /** @internal */
  constructor(machine: Machine, mode: Mode, source: string) {
    this.source = source;
    this.machine = machine;
    this.#mode = TxMode[mode];
    this.pointerIn(machine);
    machine.collector.register(this, this.#compiled, this.#compiled);
  }

  /** @internal The tx_program, compiled again if the bare names or functions have changed. */
  pointerIn(machine: Machine): Pointer<'tx_program'> {
    if (machine !== this.machine) throw new TrigexError('usage', 'the program has another engine');
    if (this.#isDisposed) throw new TrigexError('usage', 'the program has been disposed of');
    if (this.#compiled.pointer === 0) machine.compile(this.#compiled, this.#mode, this.source);
    return this.#compiled.pointer;
  }

  run(): Value {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    machine.call(this.source, () =>
      library.c.tx_run(machine.core.vm, program, library.output, library.error));
    return readResult(library) as Value;
  }

  /** Gives undefined where `run` would throw. For frame loops, where exceptions are slow. */
  tryRun(): Value | undefined {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    const isDone = machine.succeeds(() =>
      library.c.tx_run(machine.core.vm, program, library.output, 0));
    return isDone ? readResult(library) as Value : undefined;
  }

  /** Runs slowly, and reports each step and each trap that changed a value, even if it fails. */
  explain(): Explanation<Value> {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    const { finding } = new SourceReader(library, this.source);
    const findings: Finding[] = [];
    try {
      library.collect('tx_finding', (each) => findings.push(finding(each)), (visit, user) =>
        machine.call(this.source, () => library.c.tx_explain(
          machine.core.vm, program, visit, user, library.output, library.error)));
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
    return library.collect('tx_read', new SourceReader(library, this.source).read, (visit, user) =>
      library.checkStatus(library.c.tx_program_reads(program, visit, user)));
  }

  /** Frees the program now. Disposing of it again does nothing. */
  dispose(): void {
    this.machine.refuseIfRunning();
    this.#isDisposed = true;
    this.machine.collector.unregister(this.#compiled);
    this.machine.release(this.#compiled);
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
}
