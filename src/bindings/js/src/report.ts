// What a simulator tells of a pack's doings.

import { TrigexError } from './error.js';
import type { Library } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, type Structs, TxMode } from './native.js';
import type { Pack } from './pack.js';
import { locate, type Located } from './part.js';
import { readResult } from './program.js';
import { writeStateFile } from './state-file.js';

/** The reports whose text is the library's own, and not a pack's. */
const MESSAGES = ['note', 'refusal'];

type Fields = Located<Omit<Structs['tx_report'], 'context' | 'error'>>;

/**
 * Something that a pack did. An 'effect' is said, shown or sent, a 'note' is a doubt about a pack
 * or the log, and a 'pull' has the kind 'start' or 'end'; later releases may add more types. What a
 * report does not have is undefined, or 0.
 */
export type Report = { error: TrigexError | undefined } & {
  [Key in keyof Fields]: string extends Fields[Key] ? string | undefined : Fields[Key];
};

/** @internal */
export function describeReport(
  library: Library, packs: readonly Pack[], struct: Structs['tx_report'],
): Report {
  const report = locate(library, packs, struct);
  const { error } = report;
  if (report.text && (error !== 0 || MESSAGES.includes(report.type))) {
    report.text = library.translate(report.text);
  }
  if (report.isDrawing) {
    report.words = report.words.replace(/.+/g, (line) => library.translate(line));
  }
  const fault = error === 0 ? undefined : library.lastError(report.attribute?.value, error);
  return Object.assign(report, { error: fault, context: undefined });
}

export type Listener = (report: Report, firing: Firing) => unknown;

/** @internal Describes a tx_report, and lets any listener hear it. */
export function hear(
  machine: Machine, packs: readonly Pack[], simulator: Pointer<'tx_simulator'>,
  struct: Structs['tx_report'], listener: Listener | undefined,
): Report {
  const { context } = struct;
  const report = describeReport(machine.library, packs, struct);
  if (!listener) return report;
  const firing = new Firing(machine, simulator, context);
  machine.tell(() => listener(report, firing));
  firing.end();
  return report;
}

/** What a trigger sees at the moment of a report. It lasts for that call of `onReport`. */
export class Firing {
  #machine: Machine | undefined;
  readonly #simulator: Pointer<'tx_simulator'>;
  readonly #context: Pointer<'tx_state'>;

  /** @internal */
  constructor(machine: Machine, simulator: Pointer<'tx_simulator'>, context: Pointer<'tx_state'>) {
    this.#machine = machine;
    this.#simulator = simulator;
    this.#context = context || machine.library.c.tx_simulator_state(simulator);
  }

  #use(): Machine {
    if (this.#machine) return this.#machine;
    throw new TrigexError('usage', 'a firing lasts only for its call of onReport');
  }

  /** Expands a template as the trigger would. Undefined if it fails. */
  readonly expand = (source: string): string | undefined => {
    const { library, plainEngine } = this.#use();
    const { c, output } = library;
    const program = c.tx_compile(plainEngine, TxMode.template, source);
    const vm = c.tx_simulator_vm(this.#simulator);
    const isDone = program !== 0 && c.tx_run(vm, program, output) === 0;
    const text = isDone ? String(readResult(library)) : undefined;
    c.tx_program_free(program);
    return text;
  };

  /** State files for `state.load(...files)`: the variables and entities, then env and captures. */
  readonly save = (): string[] => {
    const { library } = this.#use();
    const files = [];
    for (let state = this.#context; state !== 0; state = library.c.tx_state_base(state)) {
      files.unshift(writeStateFile(library, state));
    }
    return files;
  };

  /** @internal */
  end(): void {
    this.#machine = undefined;
  }
}
