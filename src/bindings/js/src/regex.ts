import type { Pointer } from './exports.js';
import type { Machine } from './machine.js';
import { STORES } from './stores.js';

const CAPTURES = STORES.indexOf('captures');

const collector = new FinalizationRegistry((free: () => void) => free());

/** A trigger's regex, which is written for .NET. The garbage collector frees it. */
export class Regex {
  readonly pattern: string;
  readonly #machine: Machine;
  readonly #pointer: Pointer;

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
    const { library, scratch, callbacks } = this.#machine;
    const { c, output, error } = library;
    library.check(library.withText(subject, (text, size) =>
      c.tx_regex_match(this.#pointer, text, size, scratch, output, error)));
    if (library.bytes[output] === 0) return null;

    const captures: [string, string][] = [];
    const readCapture = (item: Pointer) => {
      const [name, , , , text, size] = library.words(item, 6);
      captures.push([library.text(name), library.text(text, size)]);
    };
    callbacks.visiting(readCapture, () =>
      c.tx_state_visit(scratch, CAPTURES, library.callback.visitItem, 0));
    return Object.fromEntries(captures);
  }
}
