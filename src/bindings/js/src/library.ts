import { type ErrorCode, TrigexError } from './error.js';
import type { Exports, Pointer, Status } from './exports.js';
import { toStringOffset } from './offsets.js';
import { asBytes } from './shapes.js';
import type { FileContent } from './types.js';

const ERROR = {
  code: 0, start: 4, end: 8, message: 12, hint: 268, pasted: 524, pastedStart: 780, pastedEnd: 784,
  size: 792,
};
const OUTPUT_SIZE = 40;
const ENGLISH = 0;
/** In the order of js_callback's table. */
const CALLBACKS = ['visitItem', 'visitText', 'writeBytes', 'warn', 'codePage', 'function'] as const;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** One instance of the WebAssembly module, and the passing of text and errors across its edge. */
export class Library {
  readonly c: Exports;
  /** The tx_error of every call. */
  readonly error: Pointer;
  /** Room for what a call gives back: a tx_result, a count, a printed number. */
  readonly output: Pointer;
  /** The addresses by which C calls the functions of callbacks.ts. */
  readonly callback: Record<(typeof CALLBACKS)[number], Pointer>;
  readonly #language: number;
  #bytes: Uint8Array;
  #view: DataView;

  constructor(instance: WebAssembly.Instance, language = 'en') {
    this.c = instance.exports as unknown as Exports;
    this.c._initialize();
    this.#bytes = new Uint8Array(this.c.memory.buffer);
    this.#view = new DataView(this.c.memory.buffer);
    this.error = allocated(this.c.malloc(ERROR.size));
    this.output = allocated(this.c.malloc(OUTPUT_SIZE));
    const addresses = CALLBACKS.map((name, index) => [name, this.c.js_callback(index)]);
    this.callback = Object.fromEntries(addresses);
    this.#language = this.withName(language, this.c.tx_language_of);
  }

  // Any call may grow the memory, which empties every view of it. Never keep one across a call.

  get bytes(): Uint8Array {
    this.#renewViews();
    return this.#bytes;
  }

  get view(): DataView {
    this.#renewViews();
    return this.#view;
  }

  #renewViews(): void {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.c.memory.buffer);
    this.#view = new DataView(this.c.memory.buffer);
  }

  doubles(pointer: Pointer, count: number): Float64Array {
    return new Float64Array(this.c.memory.buffer, pointer, count);
  }

  /** Reads a pointer, a size or an enum. */
  word(pointer: Pointer): number {
    return this.view.getUint32(pointer, true);
  }

  /** Reads the start of a struct that is made of such fields. */
  words(struct: Pointer, count: number): number[] {
    return [...new Uint32Array(this.c.memory.buffer, struct, count)];
  }

  setWord(pointer: Pointer, value: number): void {
    this.view.setUint32(pointer, value, true);
  }

  /** Without a size, the text ends at its NUL. */
  text(pointer: Pointer, size?: number): string {
    const end = size === undefined ? this.bytes.indexOf(0, pointer) : pointer + size;
    return decoder.decode(this.bytes.subarray(pointer, end));
  }

  /** One of the library's messages, in the engine's language. */
  translate(message: string): string {
    if (this.#language === ENGLISH) return message;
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
    if (typeof text !== 'string') {
      throw new TrigexError('usage', `expected a string, not ${typeof text}`);
    }
    const room = 3 * text.length;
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
    return this.withText(name, (pointer) => {
      if (name.includes('\0')) throw new TrigexError('value', 'a name cannot hold U+0000');
      return use(pointer);
    });
  }

  /** The failure that the last call left in `error`, with its span as offsets into `source`. */
  lastError(source = '', error = this.error): TrigexError {
    const offset = (text: string, field: number) => toStringOffset(text, this.word(error + field));
    const text = this.text(error + ERROR.pasted);
    const code = this.#codeOf(this.word(error + ERROR.code));
    return new TrigexError(code, this.translate(this.text(error + ERROR.message)), {
      start: offset(source, ERROR.start),
      end: offset(source, ERROR.end),
      hint: this.translate(this.text(error + ERROR.hint)),
      pasted: text === ''
        ? undefined
        : { text, start: offset(text, ERROR.pastedStart), end: offset(text, ERROR.pastedEnd) },
    });
  }

  /** A failure to read a pack has its line in place of a span. */
  get errorLine(): number {
    return this.word(this.error + ERROR.start);
  }

  /** Throws if a call that was given `error` failed. */
  check(status: Status): void {
    if (status !== 0) throw this.lastError();
  }

  /** Throws if a call that reports only a status failed. */
  checkStatus(status: Status, message: string): void {
    if (status !== 0) throw new TrigexError(this.#codeOf(status), message);
  }

  #codeOf(status: Status): ErrorCode {
    return this.text(this.c.tx_status_name(status)) as ErrorCode;
  }

  formatNumber(value: number): string {
    return this.text(this.output, this.c.tx_format_number(value, this.output));
  }
}

export function allocated(pointer: Pointer): Pointer {
  if (pointer === 0) throw new TrigexError('memory', 'out of memory');
  return pointer;
}
