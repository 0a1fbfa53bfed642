// Trigger packs and their check.

import { N_, TrigexError } from './error.js';
import { codePageHandler } from './host.js';
import { type Finding, SourceReader } from './inspect.js';
import type { Machine } from './machine.js';
import type { Pointer, Structs } from './native.js';
import { asText, unexpected } from './shapes.js';
import type { FileContent } from './types.js';

export interface Attribute {
  readonly name: string;
  readonly value: string;
  readonly line: number;
  /** How Triggernometry uses the value. 'none' is a setting, or a leftover. */
  readonly use: Structs['tx_attribute']['use'];
}

/** An element of a pack. A 'group' holds conditions, and a 'comparison' is a single one. */
export interface Part {
  readonly kind: Structs['tx_part']['kind'];
  /** Its own flag, whatever those of the parts around it say. */
  readonly enabled: boolean;
  readonly line: number;
  readonly element: string;
  /** A folder's or trigger's name, an action's type, or ''. */
  readonly name: string;
  readonly id: string;
  readonly attributes: readonly Attribute[];
  readonly parent: Part | undefined;
  readonly children: readonly Part[];
}

/** An error, a warning or a note. Its span is in the attribute's value. */
export interface PackFinding extends Finding {
  pack: Pack;
  part: Part;
  /** Undefined if the finding is about the whole part. */
  attribute: Attribute | undefined;
  line: number;
  /** 'Raids / Floor 1' */
  folder: string;
  /** Its name, or '' outside a trigger. */
  trigger: string;
  /** Equal for the findings of a pack that one change would mend. */
  cause: string;
}

const collector = new FinalizationRegistry((free: () => void) => free());

/** A pack never changes. The garbage collector frees it, unless `dispose` has. */
export class Pack {
  /** Every part in the file's order, so the first is the outermost. */
  readonly parts: readonly Part[];
  /** @internal */
  readonly partAt = new Map<Pointer, Part>();
  /** @internal */
  readonly attributeAt = new Map<Pointer, Attribute>();
  readonly #machine: Machine;
  #pointer: Pointer = 0;

  /** @internal */
  constructor(machine: Machine, file: FileContent) {
    const { library, plainEngine } = machine;
    const { c } = library;
    machine.refuseIfRunning();
    this.#machine = machine;
    this.#pointer = library.withBytes(file, (bytes, size) =>
      library.withCallback('tx_code_page_fn', codePageHandler(library), (...convert) =>
        c.tx_pack_read(plainEngine, bytes, size, ...convert, library.error)));
    if (this.#pointer === 0) {
      const { code, message, hint } = library.lastError();
      const line = code === 'syntax' ? library.read('tx_error', library.error).start : 0;
      const place = line > 0 ? `${library.translate(N_('line %s', String(line)))}: ` : '';
      throw new TrigexError(code, place + message, { hint });
    }
    collector.register(this, c.tx_pack_free.bind(c, this.#pointer), this);
    this.#readParts(c.tx_pack_root(this.#pointer), undefined);
    this.parts = [...this.partAt.values()];
  }

  #readParts(first: Pointer, parent: Part | undefined): Part[] {
    const { library } = this.#machine;
    const parts = [];
    for (let pointer = first; pointer !== 0;) {
      const { firstChild, next, ...fields } = library.read('tx_part', pointer);
      const attributes = this.#readAttributes(pointer);
      const part = { ...fields, attributes, parent, children: [] as Part[] };
      this.partAt.set(pointer, part);
      part.children = this.#readParts(firstChild, part);
      parts.push(part);
      pointer = next;
    }
    return parts;
  }

  #readAttributes(part: Pointer): Attribute[] {
    const { library } = this.#machine;
    const attributes: Attribute[] = [];
    for (let pointer; (pointer = library.c.tx_part_attribute(part, attributes.length)) !== 0;) {
      const { name, value, line, use } = library.read('tx_attribute', pointer);
      const attribute = { name, value, line, use };
      this.attributeAt.set(pointer, attribute);
      attributes.push(attribute);
    }
    return attributes;
  }

  /** @internal */
  pointerIn(machine: Machine): Pointer {
    if (machine !== this.#machine) throw new TrigexError('usage', 'the pack has another engine');
    if (this.#pointer === 0) throw new TrigexError('usage', 'the pack has been disposed of');
    return this.#pointer;
  }

  /**
   * The file's text with new values for some attributes, and all else as it was. `engine.pack`
   * reads it.
   */
  edit(values: ReadonlyMap<Attribute, string>): string {
    const { library } = this.#machine;
    const text = library.c.tx_pack_text(this.pointerIn(this.#machine), library.output);
    const size = library.word(library.output);
    const pieces = [];
    let done = 0;
    for (const [pointer, attribute] of this.attributeAt) {
      if (!values.has(attribute)) continue;
      const { start, end } = library.read('tx_attribute', pointer);
      const value = escape(asText(values.get(attribute)), library.text(text + end, 1));
      pieces.push(library.text(text + done, start - done), value);
      done = end;
    }
    if (pieces.length < 2 * values.size) {
      throw new TrigexError('usage', 'an attribute is of another pack');
    }
    // The text is no longer in whatever encoding the file's declaration names.
    return [...pieces, library.text(text + done, size - done)].join('')
      .replace(/^(<\?xml[^>]*?encoding\s*=\s*["'])[^"']*/, '$1utf-8');
  }

  /** Frees the pack now. Its parts can still be read. */
  dispose(): void {
    this.#machine.refuseIfRunning();
    if (this.#machine.follower?.packs.has(this)) {
      throw new TrigexError('usage', 'dispose of the simulator before its packs');
    }
    collector.unregister(this);
    this.#machine.library.c.tx_pack_free(this.#pointer);
    this.#pointer = 0;
  }
}

/** As .NET writes them. A reader would turn a bare tab or line break into a space. */
const ESCAPES: Record<string, string> = {
  '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;',
  '\t': '&#x9;', '\r': '&#xD;', '\n': '&#xA;',
};

function escape(value: string, quote: string): string {
  return value.replace(new RegExp(`[&<>"\t\r\n${quote}]`, 'g'), (character) => ESCAPES[character]);
}

/** @internal */
export function pointerOf(machine: Machine, pack: unknown): Pointer {
  if (!(pack instanceof Pack)) throw unexpected('a pack from engine.pack()', pack);
  return pack.pointerIn(machine);
}

/** @internal */
export function check(machine: Machine, packs: readonly Pack[]): PackFinding[] {
  const { library } = machine;
  const read = ({ finding, ...found }: Structs['tx_pack_finding']): PackFinding => {
    const pack = packs[found.pack];
    const attribute = pack.attributeAt.get(found.attribute);
    const reader = new SourceReader(library, attribute?.value ?? '');
    const part = pack.partAt.get(found.part) as Part;
    const fault = reader.finding(library.read('tx_finding', finding));
    return { ...fault, ...found, pack, part, attribute };
  };
  return library.withWords(packs.map((pack) => pointerOf(machine, pack)), (array) =>
    library.collect('tx_pack_finding', read, (...report) => machine.call('', () =>
      library.c.tx_check(machine.plainEngine, array, packs.length, ...report, library.error))));
}
