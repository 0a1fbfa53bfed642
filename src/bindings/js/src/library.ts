import { Dispatcher } from './callbacks.js';
import { type ErrorCode, N_, TrigexError, within } from './error.js';
import {
  type Callbacks, type Functions, LAYOUTS, type Pointer, type Structs, TxLanguage, TxStatus,
} from './native.js';
import { toStringOffset } from './offsets.js';
import { asBytes } from './shapes.js';
import { readStruct, type StructName } from './structs.js';
import type { FileContent } from './types.js';

export const SIZE_MAX = 0xffffffff;
const OUTPUT_SIZE = 256;
const WASI_NOT_SUPPORTED = 52;

/** Under the name of each callback type is a function that gives the pointer to pass for it. */
type Exports = Functions & { [Type in keyof Callbacks]: () => Pointer<Type> } & {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  strdup(text: Pointer): Pointer;
  free(block: Pointer): void;
};

/** A struct tx_x that the API shows to callbacks of the type tx_x_fn. */
type Visited = { [S in StructName]: `${S}_fn` extends keyof Callbacks ? S : never }[StructName];

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Frees what was made in the module's memory, once the object that stands for it is garbage. */
export const collector = new FinalizationRegistry((free: () => void) => free());

/** One instance of the WebAssembly module, and the passing of data and errors across its edge. */
export class Library {
  readonly c: Exports;
  /** `c.tx_run`. To find it among all the others would take as long as a formula does. */
  readonly run: Functions['tx_run'];
  readonly dispatcher: Dispatcher;
  /** The tx_error of every call. */
  readonly error: Pointer<'tx_error'>;
  /** Room for what a call gives back: a tx_result, a count, a printed number. */
  readonly output: Pointer;
  readonly #language: TxLanguage;
  #bytes: Uint8Array;
  #view: DataView;
  #numbers: Float64Array;

  private constructor(instance: WebAssembly.Instance, dispatcher: Dispatcher, language: string) {
    this.c = instance.exports as unknown as Exports;
    this.c._initialize();
    this.run = this.c.tx_run;
    this.dispatcher = dispatcher;
    this.#bytes = new Uint8Array(this.c.memory.buffer);
    this.#view = new DataView(this.c.memory.buffer);
    this.#numbers = new Float64Array(this.c.memory.buffer);
    this.error = allocated(this.c.malloc(LAYOUTS.tx_error.size));
    this.output = allocated(this.c.malloc(OUTPUT_SIZE));
    this.#language = within('language', () => this.withName(language, this.c.tx_language_of));
  }

  static async start(module: WebAssembly.Module, language = 'en'): Promise<Library> {
    const dispatcher = new Dispatcher();
    // The C library links to a few system calls. Only Expat needs one, to salt its hash tables.
    const fillRandomly = (block: Pointer, size: number) => {
      for (let at = block; at < block + size; at++) library.bytes[at] = 256 * Math.random();
      return 0;
    };
    const system = new Proxy({}, {
      get: (_, name) => (name === 'random_get' ? fillRandomly : () => WASI_NOT_SUPPORTED),
    });
    const imports = { host: dispatcher.imports, wasi_snapshot_preview1: system };
    const instance = await WebAssembly.instantiate(module, imports);
    const library: Library = new Library(instance, dispatcher, language);
    return library;
  }

  // Any call may grow the memory, which empties every view of it. Never keep one across a call.
  // V8 reads a view's first item sooner than its length.

  get bytes(): Uint8Array {
    if (this.#bytes[0] === undefined) this.#renewViews();
    return this.#bytes;
  }

  get view(): DataView {
    if (this.#bytes[0] === undefined) this.#renewViews();
    return this.#view;
  }

  /** The memory as doubles, so an index is an address divided by 8. */
  get numbers(): Float64Array {
    if (this.#numbers[0] === undefined) this.#renewViews();
    return this.#numbers;
  }

  #renewViews(): void {
    this.#bytes = new Uint8Array(this.c.memory.buffer);
    this.#view = new DataView(this.c.memory.buffer);
    this.#numbers = new Float64Array(this.c.memory.buffer);
  }

  doubles(pointer: Pointer, count: number): Float64Array {
    return new Float64Array(this.c.memory.buffer, pointer, count);
  }

  /** Reads a pointer, a size or an enum. */
  word(pointer: Pointer): number {
    return this.view.getUint32(pointer, true);
  }

  /** Reads an array of those. */
  words(first: Pointer, count: number): number[] {
    return [...new Uint32Array(this.c.memory.buffer, first, count)];
  }

  setWord(pointer: Pointer, value: number): void {
    this.view.setUint32(pointer, value, true);
  }

  /** Without a size, the text ends at its NUL. */
  text(pointer: Pointer, size?: number): string {
    const end = size === undefined ? this.bytes.indexOf(0, pointer) : pointer + size;
    return decoder.decode(this.bytes.subarray(pointer, end));
  }

  read<S extends StructName>(name: S, struct: Pointer<S>): Structs[S] {
    return readStruct(this, name, struct);
  }

  /** One of the library's messages, in the engine's language. */
  translate(message: string): string {
    if (this.#language === TxLanguage.english) return message;
    return this.withText(message, (english) => {
      const size = this.c.tx_translate(this.#language, english, 0, 0) + 1;
      return this.withBlock(size, (text) =>
        this.text(text, this.c.tx_translate(this.#language, english, text, size)));
    });
  }

  withBlock<T>(size: number, use: (block: Pointer) => T): T {
    // A larger size would wrap round on its way into C.
    const block = allocated(size < 2 ** 31 ? this.c.malloc(Math.max(size, 1)) : 0);
    try {
      return use(block);
    } finally {
      this.c.free(block);
    }
  }

  withText<T>(text: string, use: (pointer: Pointer, size: number) => T): T {
    const room = 3 * checkText(text).length;
    return this.withBlock(room + 1, (block) => {
      const { written } = encoder.encodeInto(text, this.bytes.subarray(block, block + room));
      this.bytes[block + written] = 0;
      return use(block, written);
    });
  }

  /** For a file's content. */
  withBytes<T>(content: FileContent, use: (pointer: Pointer, size: number) => T): T {
    if (typeof content === 'string') return this.withText(content, use);
    const bytes = asBytes(content);
    return this.withBlock(bytes.length, (block) => {
      this.bytes.set(bytes, block);
      return use(block, bytes.length);
    });
  }

  /** For text that C takes without a size, and that a NUL would silently cut short. */
  withName<T>(name: string, use: (pointer: Pointer) => T): T {
    return this.withText(checkName(name), use);
  }

  /** A copy that the caller frees. Undefined becomes NULL. */
  keepName(name: string | undefined): Pointer {
    return name === undefined ? 0 : allocated(this.withName(name, this.c.strdup));
  }

  /** Lends an array of pointers, sizes or IDs to `use`. */
  withWords<T>(words: readonly number[], use: (first: Pointer) => T): T {
    return this.withBytes(Uint32Array.from(words), use);
  }

  /** Lends a pointer to each name. Undefined becomes NULL. */
  withNames<T>(names: readonly (string | undefined)[], use: (pointers: Pointer[]) => T): T {
    names.forEach((name) => name === undefined || checkName(name));
    return this.withText(names.join('\0'), (first) => {
      let next = first;
      return use(names.map((name) => {
        const pointer = next;
        next = this.bytes.indexOf(0, pointer) + 1;
        return name === undefined ? 0 : pointer;
      }));
    });
  }

  /** Lends `use` the two arguments by which C calls a handler. */
  withCallback<Type extends keyof Callbacks, T>(
    type: Type, handler: Callbacks[Type], use: (callback: Pointer<Type>, user: Pointer) => T,
  ): T {
    const user = this.dispatcher.add({ [type]: handler });
    try {
      return use(this.c[type]() as Pointer, user);
    } finally {
      this.dispatcher.remove(user);
    }
  }

  /** Makes a call that shows structs to a callback, and gives what `make` makes of each. */
  collect<S extends Visited, T>(
    name: S, make: (struct: Structs[S]) => T,
    call: (visit: Pointer<`${S}_fn`>, user: Pointer) => void,
  ): T[] {
    const items: T[] = [];
    const visit = (struct: Pointer) => void items.push(make(this.read(name, struct)));
    this.withCallback(`${name}_fn` as 'tx_item_fn', visit, call as (...args: Pointer[]) => void);
    const thrown = this.dispatcher.takeThrown();
    if (thrown) throw thrown.cause;
    return items;
  }

  /** Makes a call that shows one text to a callback, and gives that. */
  collectText(call: (write: Pointer<'tx_text_fn'>, user: Pointer) => void): string | undefined {
    let written;
    this.withCallback('tx_text_fn', (text, size) => (written = this.text(text, size)), call);
    return written;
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

  /** Throws if a call that was given `error` failed. */
  check(status: TxStatus): void {
    if (status !== 0) throw this.lastError();
  }

  /** Throws if a call that reports only a status failed. */
  checkStatus(status: TxStatus, message = 'out of memory'): void {
    if (status !== 0) throw new TrigexError(this.#codeOf(status), message);
  }

  #codeOf(status: TxStatus): ErrorCode {
    return this.text(this.c.tx_status_name(status)) as ErrorCode;
  }

  formatNumber(value: number): string {
    return this.text(this.output, this.c.tx_format_number(value, this.output));
  }
}

function checkText(text: unknown): string {
  if (typeof text === 'string') return text;
  throw new TrigexError('usage', `expected a string, not ${typeof text}`);
}

function checkName(name: string): string {
  if (checkText(name).includes('\0')) throw new TrigexError('value', 'a name cannot hold U+0000');
  return name;
}

export function allocated<P extends Pointer>(pointer: P): P {
  if (pointer === 0) throw new TrigexError('memory', 'out of memory');
  return pointer;
}

/** All that a function gives from index 0 on, until it gives NULL. */
export function listed<P extends Pointer>(at: (index: number) => P): P[] {
  const pointers = [];
  for (let pointer; (pointer = at(pointers.length)) !== 0;) pointers.push(pointer);
  return pointers;
}
