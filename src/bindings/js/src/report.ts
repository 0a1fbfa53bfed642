// What a simulator tells of a pack's doings.

import { TrigexError } from './error.js';
import type { Library } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, type Structs, TxMode } from './native.js';
import type { Attribute, Pack, Part } from './pack.js';
import { readResult } from './program.js';
import { writeStateFile } from './state-file.js';

/** The reports whose text is the library's own, and not a pack's. */
const MESSAGES = ['note', 'refusal'];

/** Something that a pack did. What a report does not have is undefined, or 0. */
export interface Report {
  /**
   * An 'effect' is said, shown or sent, a 'note' is a doubt about a pack or the log, and a 'pull'
   * has the kind 'start' or 'end'. The rest come with `trace`. Later releases may add more.
   */
  type: Structs['tx_report']['type'];
  /** For an effect: 'tts', 'text-aura', 'log', 'callback', 'error'... */
  kind: string | undefined;
  name: string | undefined;
  text: string | undefined;
  /** Only a call-out has one: 'says', 'shows', 'image', 'plays', 'beeps' or 'box'. */
  verb: string | undefined;
  /** Whose report it is, in a timeline for the whole party. */
  player: string | undefined;
  /** Milliseconds since the first line. */
  time: number;
  /** The number of the pull that is running, and the milliseconds since it began. */
  pull: number;
  pullTime: number;
  /** All that one match leads to has the same number. */
  firing: number;
  /** The text that fired the trigger, and the number of the line that led to it. */
  event: string | undefined;
  logLine: number;
  pack: Pack | undefined;
  trigger: Part | undefined;
  /** The action or comparison, or else the trigger or folder. */
  part: Part | undefined;
  /** The one that gave the text, or failed. */
  attribute: Attribute | undefined;
  error: TrigexError | undefined;
}

/** @internal `pack` is the one that has the report's part. */
export function describeReport(
  library: Library, report: Structs['tx_report'], pack: Pack | undefined,
): Report {
  const { type, kind, name, text, time, pull, pullTime, firing, logLine, event, error } = report;
  const part = pack?.partAt.get(report.part);
  const attribute = pack?.attributeOf(part, report.attribute);
  const isMessage = text !== undefined && (error !== 0 || MESSAGES.includes(type));
  return {
    type, kind, name, time, pull, pullTime, firing, logLine, event, pack, part, attribute,
    verb: report.verb,
    player: report.player,
    text: isMessage ? library.translate(text) : text,
    trigger: pack?.partAt.get(report.trigger),
    error: error === 0 ? undefined : library.lastError(attribute?.value, error),
  };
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
    const program = library.withText(source, (text, size) =>
      c.tx_compile(plainEngine, TxMode.template, text, size, 0));
    const vm = c.tx_simulator_vm(this.#simulator);
    const isDone = program !== 0 && c.tx_run(vm, program, output, 0) === 0;
    const text = isDone ? String(readResult(library)) : undefined;
    c.tx_program_free(program);
    return text;
  };

  /** State files for `state.load(...files)`: the variables and entities, then env and captures. */
  readonly save = (): string[] => {
    const machine = this.#use();
    const files = [];
    for (let state = this.#context; state !== 0; state = machine.library.c.tx_state_base(state)) {
      files.unshift(writeStateFile(machine, state));
    }
    return files;
  };

  /** @internal */
  end(): void {
    this.#machine = undefined;
  }
}
