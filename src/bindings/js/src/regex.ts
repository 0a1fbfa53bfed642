import { collector } from './library.js';
import type { Machine } from './machine.js';
import { LAYOUTS, type Pointer, TxStore } from './native.js';

const ITEM = LAYOUTS.tx_item.offsets;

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
    this.#pointer = library.c.tx_regex_new(plainEngine, pattern);
    if (this.#pointer === 0) throw library.lastError(pattern);
    collector.register(this, library.raw.tx_regex_free.bind(undefined, this.#pointer));
  }

  /**
   * The groups of the first match, each under its .NET number and its name, ready for
   * `state.setCaptures`; or null. A group that took no part is ''.
   */
  match(subject: string): Record<string, string> | null {
    const { library, scratch } = this.#machine;
    const { c, output } = library;
    library.check(c.tx_regex_match(this.#pointer, subject, scratch, output));
    if (library.bytes[output] === 0) return null;
    const captures: [string, string][] = [];
    c.tx_state_visit(scratch, TxStore.captures, (item) => captures.push([
      library.text(library.word(item + ITEM.name)),
      library.text(library.word(item + ITEM.text), library.word(item + ITEM.length)),
    ]));
    return Object.fromEntries(captures);
  }
}
