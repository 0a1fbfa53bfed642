// Trigger packs and their check. Each list of names is in the order of its enum in pack.h.

import { N_, TrigexError } from './error.js';
import type { Pointer } from './exports.js';
import { type Finding, findingReader } from './inspect.js';
import type { Machine } from './machine.js';
import { asText, unexpected } from './shapes.js';
import type { FileContent } from './types.js';

const PART_KINDS = ['folder', 'trigger', 'action', 'group', 'comparison', 'unknown'] as const;
const USES = [
  'none', 'template', 'formula', 'regex', 'regexTemplate', 'sortKeys', 'literal',
] as const;

export interface Attribute {
  readonly name: string;
  readonly value: string;
  readonly line: number;
  /** How Triggernometry uses the value. 'none' is a setting, or a leftover. */
  readonly use: (typeof USES)[number];
}

/** An element of a pack. A 'group' holds conditions, and a 'comparison' is a single one. */
export interface Part {
  readonly kind: (typeof PART_KINDS)[number];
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
      c.tx_pack_read(plainEngine, bytes, size, library.callback.codePage, 0, library.error));
    if (this.#pointer === 0) {
      const { code, message, hint } = library.lastError();
      const line = code === 'syntax' ? library.errorLine : 0;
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
      const [kind, flag, line, element, name, id, , firstChild, next] = library.words(pointer, 9);
      const part = {
        kind: PART_KINDS[kind],
        enabled: (flag & 0xff) !== 0,
        line,
        element: library.text(element),
        name: library.text(name),
        id: library.text(id),
        attributes: this.#readAttributes(pointer),
        parent,
        children: [] as Part[],
      };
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
      const [name, value, size, line, , , use] = library.words(pointer, 7);
      const attribute =
        { name: library.text(name), value: library.text(value, size), line, use: USES[use] };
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
      const [, , , , start, end] = library.words(pointer, 6);
      pieces.push(library.text(text + done, start - done), escape(asText(values.get(attribute))));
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

/** A reader would turn a bare tab or line break into a space. */
function escape(value: string): string {
  return value.replace(/[&<>"'\t\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @internal */
export function pointerOf(machine: Machine, pack: unknown): Pointer {
  if (!(pack instanceof Pack)) throw unexpected('a pack from engine.pack()', pack);
  return pack.pointerIn(machine);
}

/** @internal */
export function check(machine: Machine, packs: readonly Pack[]): PackFinding[] {
  const { library } = machine;
  const read = (item: Pointer): PackFinding => {
    const [finding, index, part, place, line, folder, trigger, cause] = library.words(item, 8);
    const pack = packs[index];
    const attribute = pack.attributeAt.get(place);
    return {
      ...findingReader(library, attribute?.value ?? '')(finding),
      pack,
      part: pack.partAt.get(part) as Part,
      attribute,
      line,
      folder: library.text(folder),
      trigger: library.text(trigger),
      cause: library.text(cause),
    };
  };
  return library.withBlock(4 * packs.length, (array) => {
    packs.forEach((pack, index) => library.setWord(array + 4 * index, pointerOf(machine, pack)));
    return machine.collect('', read, () => library.c.tx_check(
      machine.plainEngine, array, packs.length, library.callback.visitItem, 0, library.error));
  });
}
