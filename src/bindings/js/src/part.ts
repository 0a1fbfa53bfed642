// The parts of a pack. A run touches few of them, so each becomes an object when it is first met.

import { TrigexError } from './error.js';
import { type Library, listed } from './library.js';
import { LAYOUTS, type Pointer, type Structs } from './native.js';
import type { Pack } from './pack.js';

export type Attribute = Readonly<Omit<Structs['tx_attribute'], 'start' | 'end'>>;

const LINKS = LAYOUTS.tx_part.offsets;

/** @internal The part that has each attribute. */
export const owners = new WeakMap<object, Part>();

/** An element of a pack. A 'group' holds conditions, and a 'comparison' is a single one. */
export class Part {
  readonly kind: Structs['tx_part']['kind'];
  /** Its own flag, whatever those of the parts around it say. */
  readonly enabled: boolean;
  readonly line: number;
  readonly element: string;
  /** A folder's or trigger's name, an action's type, or ''. */
  readonly name: string;
  readonly id: string;
  readonly parent: Part | undefined;
  /** @internal */
  readonly pointer: Pointer<'tx_part'>;
  readonly #library: Library;
  readonly #pack: Pack;
  #children: readonly Part[] | undefined;
  #attributes: readonly Attribute[] | undefined;
  readonly #attributeAt = new Map<Pointer, Attribute>();

  /** @internal */
  constructor(library: Library, pack: Pack, pointer: Pointer<'tx_part'>, parent?: Part) {
    ({
      kind: this.kind, enabled: this.enabled, line: this.line,
      element: this.element, name: this.name, id: this.id,
    } = library.read('tx_part', pointer));
    this.pointer = pointer;
    this.parent = parent;
    this.#library = library;
    this.#pack = pack;
    pack.partAt.set(pointer, this);
  }

  /** @internal */
  get pack(): Pack {
    return this.#pack;
  }

  get children(): readonly Part[] {
    return this.#children ??= readSiblings(
      this.#library, this.#pack, this.#library.word(this.pointer + LINKS.firstChild), this);
  }

  get attributes(): readonly Attribute[] {
    return this.#attributes ??= listed((index) =>
      this.#library.c.tx_part_attribute(this.pointer, index)).map((at) => this.#attribute(at));
  }

  /** @internal */
  attributeAt(pointer: Pointer<'tx_attribute'>): Attribute | undefined {
    return pointer === 0 ? undefined : this.#attribute(pointer);
  }

  #attribute(pointer: Pointer<'tx_attribute'>): Attribute {
    const known = this.#attributeAt.get(pointer);
    if (known) return known;
    const { name, value, line, use } = this.#library.read('tx_attribute', pointer);
    const attribute = { name, value, line, use };
    this.#attributeAt.set(pointer, attribute);
    owners.set(attribute, this);
    return attribute;
  }
}

/** @internal */
export function readSiblings(library: Library, pack: Pack, first: Pointer, parent?: Part): Part[] {
  const parts = [];
  for (let at = first; at !== 0; at = library.word(at + LINKS.next)) {
    parts.push(pack.partAt.get(at) ?? new Part(library, pack, at, parent));
  }
  return parts;
}

/** @internal A pack has its outermost parts from the start, so they tell whose a part is. */
export function findPart(library: Library, packs: readonly Pack[], at: Pointer): Part | undefined {
  if (at === 0) return undefined;
  for (const { partAt } of packs) if (partAt.has(at)) return partAt.get(at);
  const parent = findPart(library, packs, library.word(at + LINKS.parent));
  return parent && new Part(library, parent.pack, at, parent);
}

/** @internal */
export function pointerOfPart(packs: readonly Pack[], part: Part): Pointer<'tx_part'> {
  if (part instanceof Part && packs.includes(part.pack)) return part.pointer;
  throw new TrigexError('usage', 'expected a part of a pack that was added');
}

const PART_KEYS = ['origin', 'trigger', 'action', 'part'] as const;
type Places = Record<(typeof PART_KEYS)[number], Part> & Record<'pack' | 'originPack', Pack>
  & { attribute: Attribute };

/** A struct of the C API, with objects in place of its pointers into packs. */
export type Located<Struct> = {
  [Key in keyof Struct]: Key extends keyof Places ? Places[Key] | undefined : Struct[Key];
};

/** @internal The pack and the attribute are those of the struct's innermost part. */
export function locate<Struct extends object>(
  library: Library, packs: readonly Pack[], struct: Struct,
): Located<Struct> {
  const fields = struct as Record<string, unknown>;
  let part: Part | undefined;
  for (const key of PART_KEYS) {
    if (key in fields) fields[key] = part = findPart(library, packs, fields[key] as Pointer);
    if (key === 'origin' && key in fields) fields.originPack = part?.pack;
  }
  if ('pack' in fields) fields.pack = part?.pack;
  if ('attribute' in fields) fields.attribute = part?.attributeAt(fields.attribute as Pointer);
  return struct as Located<Struct>;
}
