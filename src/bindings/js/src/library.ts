import { type ErrorCode, N_, TrigexError, within } from './error.js';
import {
  CALLBACK_RESULTS, type Callbacks, type Exports, Functions, LAYOUTS, type Pointer, READERS,
  type Structs, TxAnswer, TxLanguage, TxStatus,
} from './native.js';
import { toStringOffset } from './offsets.js';
import { asBytes } from './shapes.js';
import type { FileContent } from './types.js';

export const SIZE_MAX = 0xffffffff;

const OUTPUT_SIZE = 256;
const WASI_NOT_SUPPORTED = 52;
/** Up to these lengths, a loop copies ASCII sooner than TextEncoder and TextDecoder start. */
const [SHORT_TO_WRITE, SHORT_TO_READ] = [48, 12];
/** What a callback returns to say that it failed, by its C type. For the other types it is 0. */
const FAILURES: Record<string, number> = { tx_answer: TxAnswer.failed, double: NaN };

interface Runtime {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  free(block: Pointer): void;
  strlen(text: Pointer): number;
}

/** The functions that stand behind one `user` pointer, each under the name of its C type. */
export type Handlers = Partial<Callbacks>;

/** The argument of a C function that shows it one struct after another. */
export type Visitor = (struct: Pointer) => void;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Frees what was made in the module's memory, once the object that stands for it is garbage. */
export const collector = new FinalizationRegistry((free: () => void) => free());

/** One instance of the WebAssembly module, and the passing of data and errors across its edge. */
export class Library {
  /** The C functions as they are, and as the generated native.ts wraps them. */
  readonly raw: Exports & Runtime;
  readonly c = new Functions(this);
  /** The tx_error of every call. */
  readonly error: Pointer<'tx_error'>;
  /** Room for what a call gives back: a tx_result, a count, a printed number. */
  readonly output: Pointer;
  // Any call may grow the memory, which replaces these views. Never keep one across a call.
  bytes: Uint8Array;
  view: DataView;
  /** The memory as doubles, so an index is an address divided by 8. */
  numbers: Float64Array;
  /** The bytes in the text or file that was lent last. */
  lentSize = 0;
  /** What a handler threw. It must not unwind through C, so it waits for whoever called into C. */
  thrown: { cause: unknown } | undefined;
  readonly #loans: Pointer[] = [];
  readonly #handlers = new Map<Pointer, Handlers>();
  #language = TxLanguage.english;

  private constructor(instance: WebAssembly.Instance) {
    // V8 finds a prototype's functions at once, but searches the exports for each call.
    this.raw = Object.create({ ...instance.exports });
    this.raw._initialize();
    this.error = this.allocate(LAYOUTS.tx_error.size);
    this.output = this.allocate(OUTPUT_SIZE);
    [this.bytes, this.view, this.numbers] = this.#views();
  }

  static async start(module: WebAssembly.Module, language = 'en'): Promise<Library> {
    let library: Library | undefined = undefined;
    const renewViews = () => {
      if (library) [library.bytes, library.view, library.numbers] = library.#views();
    };
    const callbacks = Object.entries(CALLBACK_RESULTS).map(([type, result]) => [
      type, (user: Pointer, ...args: number[]) =>
        (library && library.#handle(user, type as keyof Callbacks, args)) ?? FAILURES[result] ?? 0,
    ]);
    // The C library links to a few system calls. Only Expat needs one, to salt its hash tables.
    const fillRandomly = (block: Pointer, size: number) => {
      library?.bytes.set(Array.from({ length: size }, () => 256 * Math.random()), block);
      return 0;
    };
    const system = new Proxy({}, {
      get: (_, name) => (name === 'random_get' ? fillRandomly : () => WASI_NOT_SUPPORTED),
    });
    const host = { renewViews, ...Object.fromEntries(callbacks) };
    const imports = { host, wasi_snapshot_preview1: system };
    const { c } = library = new Library(await WebAssembly.instantiate(module, imports));
    library.#language = within('language', () => c.tx_language_of(language));
    return library;
  }

  #views(): [Uint8Array, DataView, Float64Array] {
    const { buffer } = this.raw.memory;
    return [new Uint8Array(buffer), new DataView(buffer), new Float64Array(buffer)];
  }

  // ---- Reading the memory ----

  /** A pointer, a size or an enum. */
  word(pointer: Pointer): number {
    return this.view.getUint32(pointer, true);
  }

  doubles(first: Pointer, count: number): Float64Array {
    return this.numbers.subarray(first >> 3, (first >> 3) + count);
  }

  /** Without a size, the text ends at its NUL. NULL gives undefined. */
  text(pointer: Pointer, size?: number): string {
    if (pointer === 0) return undefined as unknown as string;
    const { bytes } = this;
    const end = pointer + (size ?? this.raw.strlen(pointer));
    let [text, at] = ['', pointer];
    while (end - pointer <= SHORT_TO_READ && at < end && bytes[at] < 0x80) {
      text += String.fromCharCode(bytes[at++]);
    }
    return at === end ? text : decoder.decode(bytes.subarray(pointer, end));
  }

  read<S extends keyof Structs>(name: S, struct: Pointer<S>): Structs[S] {
    return READERS[name](this, struct);
  }

  list<T>(first: Pointer, count: number, step: number, read: (item: Pointer) => T): T[] {
    const items = [];
    while (items.length < count) items.push(read(first + items.length * step));
    return items;
  }

  /** An array of structs from a call that has left their count in `output`. */
  readAll<S extends keyof Structs>(name: S, first: Pointer<S>): Structs[S][] {
    const count = this.word(this.output);
    return this.list(first, count, LAYOUTS[name].size, (at) => this.read(name, at));
  }

  // ---- Lending to C. The wrapper of a function ends the loans that it has made. ----

  allocate(size: number): Pointer {
    // A larger size would wrap round on its way into C.
    return allocated(size < 2 ** 31 ? this.raw.malloc(size || 1) : 0);
  }

  get loanCount(): number {
    return this.#loans.length;
  }

  endLoans(countBefore: number): void {
    while (this.#loans.length > countBefore) this.release(this.#loans.pop() as Pointer);
  }

  release(block: Pointer): void {
    this.#handlers.delete(block);
    this.raw.free(block);
  }

  #lend(block: Pointer): Pointer {
    this.#loans.push(block);
    return block;
  }

  setWord(pointer: Pointer, value: number): void {
    this.view.setUint32(pointer, value, true);
  }

  /** A copy with a NUL, which the caller releases. */
  copyText(text: string): Pointer {
    const { length } = checkText(text);
    const block = this.allocate(3 * length + 1);
    const { bytes } = this;
    let size = 0;
    while (length <= SHORT_TO_WRITE && size < length && text.charCodeAt(size) < 0x80) {
      bytes[block + size] = text.charCodeAt(size++);
    }
    if (size < length) {
      size = encoder.encodeInto(text, bytes.subarray(block, block + 3 * length)).written;
    }
    bytes[block + size] = 0;
    this.lentSize = size;
    return block;
  }

  lendText(text: string): Pointer {
    return this.#lend(this.copyText(text));
  }

  /** For text that C takes without a size, and that a NUL would silently cut short. */
  lendName(name: string): Pointer {
    const block = this.lendText(name);
    if (this.raw.strlen(block) === this.lentSize) return block;
    throw new TrigexError('value', 'a name cannot hold U+0000');
  }

  /** A struct's text may also be NULL, or a copy that is to last longer than the call. */
  lendField(name: string | Pointer): Pointer {
    return typeof name === 'number' ? name : this.lendName(name);
  }

  lendFile(content: FileContent): Pointer {
    if (typeof content === 'string') return this.lendText(content);
    const bytes = asBytes(content);
    const block = this.#lend(this.allocate(this.lentSize = bytes.length));
    this.bytes.set(bytes, block);
    return block;
  }

  lendArray<T>(items: readonly T[], step: number, write: (at: Pointer, item: T) => void): Pointer {
    const first = this.#lend(this.allocate(items.length * step));
    this.bytes.fill(0, first, first + items.length * step);
    items.forEach((item, index) => write(first + index * step, item));
    return first;
  }

  // ---- Calls from C. The `user` pointer that it hands back says whose handler is meant. ----

  /** Gives the `user` pointer for these handlers, which lasts until it is released. */
  addHandlers(handlers: Handlers): Pointer {
    const user = this.allocate(1);
    this.#handlers.set(user, handlers);
    return user;
  }

  lendHandlers(handlers: Handlers): Pointer {
    return this.#lend(this.addHandlers(handlers));
  }

  /** After one exception the call into C is lost, so no handler is asked again. */
  #handle(user: Pointer, type: keyof Callbacks, args: number[]): unknown {
    if (this.thrown) return undefined;
    try {
      return (this.#handlers.get(user)?.[type] as (...args: number[]) => unknown)(...args);
    } catch (cause) {
      this.thrown = { cause };
      return undefined;
    }
  }

  takeThrown(): { cause: unknown } | undefined {
    const { thrown } = this;
    this.thrown = undefined;
    return thrown;
  }

  /** Makes a call that shows structs to a callback, and gives what `make` makes of each. */
  collect<S extends keyof Structs, T>(
    name: S, make: (struct: Structs[S]) => T, call: (visit: Visitor) => unknown,
  ): T[] {
    const items: T[] = [];
    call((struct) => void items.push(make(this.read(name, struct))));
    const thrown = this.takeThrown();
    if (thrown) throw thrown.cause;
    return items;
  }

  /** Makes a call that shows one text to a callback, and gives that. */
  collectText(call: (write: Callbacks['tx_text_fn']) => unknown): string {
    let written = '';
    call((text, size) => (written = this.text(text, size) ?? ''));
    return written;
  }

  // ---- Messages and errors ----

  /** One of the library's messages, in the engine's language. */
  translate(message: string): string {
    if (this.#language === TxLanguage.english) return message;
    const english = message.replaceAll('\0', '\uFFFD');
    const size = this.c.tx_translate(this.#language, english, 0, 0) + 1;
    const block = this.allocate(size);
    const text = this.text(block, this.c.tx_translate(this.#language, english, block, size));
    this.release(block);
    return text;
  }

  /** The failure that the last call left in `error`, with its span as offsets into `source`. */
  lastError(source = '', error = this.error): TrigexError {
    const { code, message, hint, start, end, pasted, pastedStart, pastedEnd, side } =
      this.read('tx_error', error);
    const span = (text: string, from: number, to: number) =>
      ({ start: toStringOffset(text, from), end: toStringOffset(text, to) });
    return new TrigexError(this.#codeOf(TxStatus[code]), this.translate(message), {
      ...span(source, start, end),
      hint: this.translate(hint),
      side: ([undefined, 'left', 'right'] as const)[side],
      pasted: pasted === '' ? undefined : { text: pasted, ...span(pasted, pastedStart, pastedEnd) },
    });
  }

  /** The same for a call on a pack or a test, whose error has a line in place of a span. */
  lastFileError(): TrigexError {
    const { code, message, hint } = this.lastError();
    const line = this.read('tx_error', this.error).start;
    const place = line > 0 ? `${this.translate(N_('line %s', String(line)))}: ` : '';
    return new TrigexError(code, place + message, { hint, line });
  }

  /** Throws if a call that fills the error failed. */
  check(status: TxStatus): void {
    if (status !== 0) throw this.lastError();
  }

  /** Throws if a call that reports only a status failed. */
  checkStatus(status: TxStatus, message = 'out of memory'): void {
    if (status !== 0) throw new TrigexError(this.#codeOf(status), message);
  }

  #codeOf(status: TxStatus): ErrorCode {
    return this.c.tx_status_name(status) as ErrorCode;
  }
}

function checkText(text: unknown): string {
  if (typeof text === 'string') return text;
  throw new TrigexError('usage', `expected a string, not ${typeof text}`);
}

export function allocated<P extends Pointer>(pointer: P): P {
  if (pointer === 0) throw new TrigexError('memory', 'out of memory');
  return pointer;
}

/** An object's pointer is 0 once it has been disposed of. */
export function undisposed<P extends Pointer>(pointer: P, noun: string): P {
  if (pointer === 0) throw new TrigexError('usage', `the ${noun} has been disposed of`);
  return pointer;
}

/** All that a function gives from index 0 on, until it gives NULL. */
export function listed<T extends Pointer | string>(at: (index: number) => T): T[] {
  const items: T[] = [];
  for (let item; (item = at(items.length));) items.push(item);
  return items;
}
