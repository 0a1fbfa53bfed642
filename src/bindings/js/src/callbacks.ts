import { mapCase } from './casing.js';
import { writeEntity } from './entity.js';
import type { Pointer } from './exports.js';
import type { Library } from './library.js';
import { asArray, asText, unexpected } from './shapes.js';
import type { Host } from './types.js';

const NOT_FOUND = 0;
const FOUND = 1;
const FAILED = 2;
const TO_UPPER = 0;
const TO_SIMPLIFIED = 2;
const SIZE_MAX = 0xffffffff;
const INVALID_BYTE = 0xff;

export type Visitor = (item: Pointer, size: number) => void;

/**
 * The functions that C calls. An exception must not unwind through C, which would leave its stack
 * pointer and its locks as they were; each is caught here and kept for the caller of the run.
 */
export class Callbacks {
  /** Set once the module, which needs `imports` first, has been instantiated. */
  library!: Library;
  readonly host: Host;
  /** The host's functions; C knows each by its index. */
  readonly functions: ((...args: number[]) => number)[] = [];
  /** Gets each struct or text that C hands over in the present call. */
  visit: Visitor = () => {};
  /** Gets the faults of a log's lines. */
  warn: (line: number, message: string) => void = () => {};

  #thrown: { cause: unknown } | undefined;
  #entities: unknown[] | undefined;

  constructor(host: Host) {
    this.host = host;
  }

  /** Forgets what was kept for the call into C that has just ended, and gives its exception. */
  finishCall(): { cause: unknown } | undefined {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    this.#entities = undefined;
    return thrown;
  }

  /** In the order and with the parameters of their declarations in glue.c. */
  readonly imports = {
    map_case: (_: Pointer, codePoint: number, conversion: number) =>
      this.#guard(codePoint, () => mapCase(codePoint, conversion === TO_UPPER ? 'upper' : 'lower')),
    convert_chinese: (_: Pointer, text: Pointer, size: number, to: number, reply: Pointer) =>
      this.#reply(reply, () => this.host.convertChinese?.(
        this.library.text(text, size), to === TO_SIMPLIFIED ? 'simplified' : 'traditional')),
    now: () => this.#guard(0, () => Date.now()),
    utc_offset: (_: Pointer, seconds: number) =>
      this.#guard(0, () => -60 * new Date(1000 * seconds).getTimezoneOffset() || 0),
    special: (_: Pointer, body: Pointer, size: number, reply: Pointer) =>
      this.#reply(reply, () => this.host.special?.(this.library.text(body, size))),
    entity_by_id: (_: Pointer, id: number, entity: Pointer) =>
      this.#fill(entity, () => this.host.entityById?.(id >>> 0)),
    entity_at: (_: Pointer, index: number, entity: Pointer) =>
      this.#fill(entity, () => (this.#entities ??= asArray(this.host.entities?.()))[index]),
    call_function: (index: number, args: Pointer, count: number) => this.#guard(NaN, () => {
      const result: unknown = this.functions[index](...this.library.doubles(args, count));
      // Left to WebAssembly, the conversion of anything else could throw outside this guard.
      if (typeof result !== 'number' && typeof result !== 'boolean') {
        throw unexpected('a number', result);
      }
      return Number(result);
    }),
    visit_item: (_: Pointer, item: Pointer) => this.#guard(undefined, () => this.visit(item, 0)),
    visit_text: (_: Pointer, text: Pointer, size: number) =>
      this.#guard(undefined, () => this.visit(text, size)),
    write_bytes: (_: Pointer, bytes: Pointer, size: number) => this.#guard(false, () => {
      this.visit(bytes, size);
      return true;
    }),
    warn: (_: Pointer, line: number, message: Pointer) =>
      this.#guard(undefined, () => this.warn(line, this.library.text(message))),
    convert_code_page: (_: Pointer, name: Pointer, bytes: Pointer, size: number, utf8: Pointer) =>
      this.#convertCodePage(this.library.text(name), bytes, size, utf8),
  };

  /** WASI's random_get. */
  readonly fillRandomly = (block: Pointer, size: number): number => {
    for (let at = block; at < block + size; at++) this.library.bytes[at] = 256 * Math.random();
    return 0;
  };

  /** Makes a call in which `visit` gets what C hands over. It may be within another such call. */
  visiting<T>(visit: Visitor, task: () => T): T {
    const outer = this.visit;
    this.visit = visit;
    try {
      return task();
    } finally {
      this.visit = outer;
    }
  }

  /** After one exception the call is lost, so the host is not asked again. */
  #guard<T>(failure: T, callback: () => T): T {
    if (this.#thrown) return failure;
    try {
      return callback();
    } catch (cause) {
      this.#thrown = { cause };
      return failure;
    }
  }

  #reply(reply: Pointer, ask: () => unknown): number {
    return this.#guard(FAILED, () => {
      const answer = ask();
      if (answer === undefined || answer === null) return NOT_FOUND;
      const { library } = this;
      library.withText(asText(answer), (text, size) =>
        library.c.tx_reply_text(reply, text, size));
      return FOUND;
    });
  }

  #fill(entity: Pointer, ask: () => unknown): number {
    return this.#guard(FAILED, () => {
      const properties = ask();
      if (properties === undefined || properties === null) return NOT_FOUND;
      writeEntity(this.library, entity, properties);
      return FOUND;
    });
  }

  #convertCodePage(name: string, bytes: Pointer, size: number, utf8: Pointer): number {
    const memory = this.library.bytes;
    let text;
    try {
      text = new TextDecoder(name).decode(memory.subarray(bytes, bytes + size));
    } catch {
      return SIZE_MAX; // no such code page
    }
    let end = utf8;
    text.split('\uFFFD').forEach((piece, index) => {
      if (index > 0) memory[end++] = INVALID_BYTE;
      end += new TextEncoder().encodeInto(piece, memory.subarray(end, utf8 + 3 * size)).written;
    });
    return end - utf8;
  }
}
