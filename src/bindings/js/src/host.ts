// What the library asks of JavaScript: the services that libc lacks, and the host's own answers.

import { writeEntity } from './entity.js';
import { type Handlers, type Library, SIZE_MAX } from './library.js';
import { type Callbacks, type Pointer, TxAnswer, TxConversion } from './native.js';
import { asEntries, asText, unexpected } from './shapes.js';
import type { Host } from './types.js';

const DOTLESS_I = 0x131;
const INVALID_BYTE = 0xff;

/** Changes case one character for one and in no language, as .NET does: ß, ı and İ stay. */
function mapCase(codePoint: number, to: TxConversion): number {
  if (codePoint === DOTLESS_I) return codePoint;
  const text = String.fromCodePoint(codePoint);
  const [mapped, more] = to === TxConversion.upper ? text.toUpperCase() : text.toLowerCase();
  return more === undefined ? (mapped.codePointAt(0) ?? codePoint) : codePoint;
}

function reply(library: Library, to: Pointer<'tx_reply'>, answer: unknown): TxAnswer {
  if (answer === undefined || answer === null) return TxAnswer.notFound;
  library.c.tx_reply_text(to, asText(answer));
  return TxAnswer.found;
}

function fill(library: Library, entity: Pointer<'tx_entity'>, properties: unknown): TxAnswer {
  if (properties === undefined || properties === null) return TxAnswer.notFound;
  writeEntity(library, entity, asEntries(properties));
  return TxAnswer.found;
}

/** `listEntities` stands for `host.entities`, which is to be called only once in a run. */
export function hostHandlers(
  library: Library, host: Host, listEntities: () => unknown[],
): Handlers {
  return {
    tx_services_map_case: mapCase,
    tx_services_now: () => Date.now(),
    tx_services_utc_offset: (seconds) => -60 * new Date(1000 * seconds).getTimezoneOffset() || 0,
    tx_services_convert_chinese: (text, size, to, answer) => {
      const script = to === TxConversion.simplified ? 'simplified' : 'traditional';
      return reply(library, answer, host.convertChinese?.(library.text(text, size), script));
    },
    tx_host_special: (body, size, answer) =>
      reply(library, answer, host.special?.(library.text(body, size))),
    tx_host_entity_by_id: (id, entity) => fill(library, entity, host.entityById?.(id >>> 0)),
    tx_host_entity_at: (index, entity) => fill(library, entity, listEntities()[index]),
  };
}

export function functionHandler(
  library: Library, body: (...args: number[]) => unknown,
): Callbacks['tx_function_fn'] {
  return (args, count) => {
    const result = body(...library.doubles(args, count));
    // Left to WebAssembly, the conversion of anything else could throw where nothing catches it.
    if (typeof result !== 'number' && typeof result !== 'boolean') {
      throw unexpected('a number', result);
    }
    return Number(result);
  };
}

export function codePageHandler(library: Library): Callbacks['tx_code_page_fn'] {
  return (name, bytes, size, utf8) => {
    const memory = library.bytes;
    let text;
    try {
      text = new TextDecoder(library.text(name)).decode(memory.subarray(bytes, bytes + size));
    } catch {
      return SIZE_MAX; // no such code page
    }
    let end = utf8;
    text.split('\uFFFD').forEach((piece, index) => {
      if (index > 0) memory[end++] = INVALID_BYTE;
      end += new TextEncoder().encodeInto(piece, memory.subarray(end, utf8 + 3 * size)).written;
    });
    return end - utf8;
  };
}
