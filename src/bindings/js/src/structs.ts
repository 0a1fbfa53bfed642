// Any struct of the C API as a plain object and back, by the layouts in the generated native.ts.

import type { Library } from './library.js';
import { LAYOUTS, type Pointer, type Structs } from './native.js';

export type StructName = keyof Structs;

interface Field {
  offset: number;
  /** An enum, the name of an inner struct, a type of DataView's, or one of the cases below. */
  kind: string | Readonly<Record<string, string | number>>;
  /** For a text: the offset of its length, if it has one. */
  length?: number;
  /** For a pointer to an array of that kind: the offset of its count, and the size of an item. */
  count?: number;
  step?: number;
}

/** To write a struct, a text is the pointer to it. */
export type Fields<S extends StructName> = {
  [Key in keyof Structs[S]]?: string extends Structs[S][Key] ? Pointer : Structs[S][Key];
};

const FIELDS = Object.fromEntries(Object.entries(LAYOUTS).map(([name, { fields }]) =>
  [name, Object.entries<Field>(fields)]));

function readField(library: Library, struct: Pointer, field: Field): unknown {
  const { offset, kind, length, count, step = 0 } = field;
  const at = struct + offset;
  if (count !== undefined) {
    return Array.from({ length: library.word(struct + count) }, (_, index) =>
      readField(library, library.word(at), { offset: index * step, kind }));
  }
  if (typeof kind !== 'string') return kind[library.word(at)];
  switch (kind) {
    case 'text': {
      const text = library.word(at);
      return text === 0 ? undefined : library.text(text, length && library.word(struct + length));
    }
    case 'chars': return library.text(at);
    case 'bool': return library.bytes[at] !== 0;
    case 'address': return at;
    case 'Uint32': return library.word(at);
    default: return kind in LAYOUTS
      ? readStruct(library, kind as StructName, at)
      : library.view[`get${kind}` as 'getFloat64'](at, true);
  }
}

/** An enum reads as its member's name, and a text that is NULL as undefined. */
export function readStruct<S extends StructName>(
  library: Library, name: S, struct: Pointer<S>,
): Structs[S] {
  const plain: Record<string, unknown> = {};
  for (const [key, field] of FIELDS[name]) plain[key] = readField(library, struct, field);
  return plain as unknown as Structs[S];
}

export function readStructs<S extends StructName>(
  library: Library, name: S, first: Pointer<S>, count: number,
): Structs[S][] {
  return Array.from({ length: count }, (_, index) =>
    readStruct(library, name, first + index * LAYOUTS[name].size));
}

function writeField(library: Library, at: Pointer, kind: Field['kind'], value: unknown): void {
  if (typeof kind !== 'string') library.setWord(at, kind[value as string] as number);
  else if (kind === 'text') library.setWord(at, value as Pointer);
  else if (kind === 'bool') library.bytes[at] = Number(value);
  else library.view[`set${kind}` as 'setFloat64'](at, value as number, true);
}

/** Lends an array of structs to `use`. A field that is left out is zero. */
export function withStructs<S extends StructName, T>(
  library: Library, name: S, items: readonly Fields<S>[], use: (first: Pointer<S>) => T,
): T {
  const { size } = LAYOUTS[name];
  return library.withBlock(size * items.length, (first) => {
    library.bytes.fill(0, first, first + size * items.length);
    items.forEach((item: Record<string, unknown>, index) => {
      for (const [key, { offset, kind }] of FIELDS[name]) {
        const value = item[key];
        if (value !== undefined) writeField(library, first + index * size + offset, kind, value);
      }
    });
    return use(first);
  });
}
