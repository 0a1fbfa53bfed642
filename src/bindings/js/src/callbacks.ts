import { CALLBACK_RESULTS, type Callbacks, type Pointer, TxAnswer } from './native.js';

/** The functions that stand behind one `user` pointer, each under the name of its C type. */
export type Handlers = Partial<Callbacks>;

/** What a callback returns to say that it failed, by its C type. For the other types it is 0. */
const FAILURES: Record<string, number> = { tx_answer: TxAnswer.failed, double: NaN };

/**
 * Takes the calls that C makes into JavaScript. The module has one function of each callback type,
 * and the `user` pointer that C hands back says whose handler is meant.
 *
 * An exception must not unwind through C, which would leave its stack pointer and its locks as they
 * were. So it is caught here, and kept for whoever called into C.
 */
export class Dispatcher {
  thrown: { cause: unknown } | undefined;
  readonly #users = new Map<Pointer, Handlers>();
  #lastUser = 0;

  readonly imports = Object.fromEntries(Object.entries(CALLBACK_RESULTS).map(([type, result]) => [
    type,
    (user: Pointer, ...args: number[]) =>
      this.#call(user, type as keyof Callbacks, args) ?? FAILURES[result] ?? 0,
  ]));

  /** Gives the `user` pointer for these handlers, which lasts until it is removed. */
  add(handlers: Handlers): Pointer {
    do this.#lastUser = (this.#lastUser + 1) | 0;
    while (this.#users.has(this.#lastUser));
    this.#users.set(this.#lastUser, handlers);
    return this.#lastUser;
  }

  remove(user: Pointer): void {
    this.#users.delete(user);
  }

  takeThrown(): { cause: unknown } | undefined {
    const { thrown } = this;
    this.thrown = undefined;
    return thrown;
  }

  /** After one exception the call into C is lost, so no handler is asked again. */
  #call(user: Pointer, type: keyof Callbacks, args: number[]): unknown {
    if (this.thrown) return undefined;
    try {
      return (this.#users.get(user)?.[type] as (...args: number[]) => unknown)(...args);
    } catch (cause) {
      this.thrown = { cause };
      return undefined;
    }
  }
}
