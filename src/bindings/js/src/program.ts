import { type ColumnResults, type Columns, runColumns } from './columns.js';
import { TrigexError } from './error.js';
import type { Pointer } from './exports.js';
import {
  type Finding, findingReader, type Meaning, MEANINGS, type Read, readReader,
} from './inspect.js';
import type { Library } from './library.js';
import type { Compiled, Machine } from './machine.js';
import type { Vector } from './types.js';

/** In the order of tx_mode. */
export const MODES = ['formula', 'template'] as const;
export type Mode = (typeof MODES)[number];

const RESULT = { type: 0, x: 8, y: 16, text: 24, length: 28 };
const NUMBER = 0;
const VECTOR = 1;

/** @internal */
export function readResult(library: Library): number | Vector | string {
  const { view, output } = library;
  const type = view.getUint32(output + RESULT.type, true);
  const x = view.getFloat64(output + RESULT.x, true);
  if (type === NUMBER) return x;
  if (type === VECTOR) return [x, view.getFloat64(output + RESULT.y, true)];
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
  readonly #mode: number;
  readonly #compiled: Compiled = { pointer: 0 };
  #isDisposed = false;

  /** @internal */
  constructor(machine: Machine, mode: Mode, source: string) {
    this.source = source;
    this.machine = machine;
    this.#mode = MODES.indexOf(mode);
    this.pointerIn(machine);
    machine.collector.register(this, this.#compiled, this.#compiled);
  }

  /** @internal The tx_program, compiled again if the bare names or functions have changed. */
  pointerIn(machine: Machine): Pointer {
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
    const read = findingReader(library, this.source);
    const findings: Finding[] = [];
    try {
      machine.collect(this.source, (finding) => findings.push(read(finding)), () =>
        library.c.tx_explain(
          machine.core.vm, program, library.callback.visitItem, 0, library.output, library.error));
      return { value: readResult(library) as Value, error: undefined, findings };
    } catch (error) {
      if (!(error instanceof TrigexError)) throw error;
      return { value: undefined, error, findings };
    }
  }

  get meaning(): Meaning {
    return MEANINGS[this.machine.library.c.tx_program_meaning(this.pointerIn(this.machine))];
  }

  /** Each place where the source reads something, inner placeholders first. */
  reads(): Read[] {
    const { machine } = this;
    const { library } = machine;
    const program = this.pointerIn(machine);
    return machine.list(readReader(library, this.source), (visit) =>
      library.c.tx_program_reads(program, visit, 0));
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
