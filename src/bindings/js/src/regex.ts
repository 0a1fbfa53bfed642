import { collector } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, TxStore } from './native.js';

/** A trigger's regex, which is written for .NET. The garbage collector frees it. */
export class Regex {
  readonly pattern: string;
  readonly #machine: Machine;
  readonly #pointer: Pointer<'tx_regex'>;

  /** @internal */
  constructor(machine: Machine, pattern: string) {
    const { library, plainEngine } = machine;
    this.pattern = pattern;
    this.#machine = machine;
    this.#pointer = library.withText(pattern, (text, size) =>
      library.c.tx_regex_new(plainEngine, text, size, library.error));
    if (this.#pointer === 0) throw library.lastError(pattern);
    collector.register(this, library.c.tx_regex_free.bind(undefined, this.#pointer));
  }

  /**
   * The groups of the first match, each under its .NET number and its name, ready for
   * `state.setCaptures`; or null. A group that took no part is ''.
   */
  match(subject: string): Record<string, string> | null {
    const { library, scratch } = this.#machine;
    const { c, output, error } = library;
    library.check(library.withText(subject, (text, size) =>
      c.tx_regex_match(this.#pointer, text, size, scratch, output, error)));
    if (library.bytes[output] === 0) return null;
    return Object.fromEntries(library.collect('tx_item', ({ name, text }) => [name, text],
      (...visit) => c.tx_state_visit(scratch, TxStore.captures, ...visit)));
  }
}
