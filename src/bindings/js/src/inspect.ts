// What editors and checkers ask for. Each list of names is in the order of its enum in inspect.h.

import type { Span } from './error.js';
import type { Pointer } from './exports.js';
import type { Library } from './library.js';
import { stringOffsets } from './offsets.js';
import { STORES } from './stores.js';
import type { Store } from './types.js';

export const MEANINGS = ['number', 'truth', 'heading', 'direction', 'vector', 'text'] as const;
const FINDING_KINDS = ['error', 'warning', 'note', 'pasted', 'bracketed', 'step'] as const;
export const TOPIC_KINDS = [
  'function', 'constant', 'prefix', 'stringFunction', 'listMethod', 'dictMethod', 'tableMethod',
  'entityMember', 'specialName',
] as const;

/** What a result stands for, as far as the formula's outermost step shows. */
export type Meaning = (typeof MEANINGS)[number];

/** A place where an expression reads something. */
export interface Read extends Span {
  from: Store | 'entities' | 'names';
  /** For an entity: what stands in the brackets, '_me' or '_tgt'. Undefined if it is computed. */
  name: string | undefined;
}

/** A fault or a trap in an expression, or one stage of a run that is being explained. */
export interface Finding extends Span {
  kind: (typeof FINDING_KINDS)[number];
  /** An error's code, or a warning's, such as 'pasted-sign'. */
  code: string;
  /** The message; or the formula after pasting, with its brackets, or one step of it. */
  text: string;
  /** A hint, or a step's value. */
  detail: string;
}

/** One builtin in the reference. */
export interface Topic {
  kind: (typeof TOPIC_KINDS)[number];
  /** The usual name, then its aliases. */
  names: string[];
  params: string;
  help: string;
  /** A formula for functions and constants, otherwise a template. */
  example: string;
  result: string;
}

/** The structs here are all made of four-byte fields. */
function fields(library: Library, struct: Pointer, count: number): number[] {
  return Array.from({ length: count }, (_, index) => library.word(struct + 4 * index));
}

/** @internal */
export function readReader(library: Library, source: string): (read: Pointer) => Read {
  const offset = stringOffsets(source);
  return (read) => {
    const [kind, store, name, start, end] = fields(library, read, 5);
    return {
      from: ([STORES[store], 'entities', 'names'] as const)[kind],
      name: name === 0 ? undefined : library.text(name),
      start: offset(start),
      end: offset(end),
    };
  };
}

/** @internal */
export function findingReader(library: Library, source: string): (finding: Pointer) => Finding {
  const offset = stringOffsets(source);
  return (finding) => {
    const [kind, code, text, detail, start, end] = fields(library, finding, 6);
    return {
      kind: FINDING_KINDS[kind],
      code: library.text(code),
      text: library.text(text),
      detail: library.text(detail),
      start: offset(start),
      end: offset(end),
    };
  };
}

/** @internal */
export function readTopics(library: Library): Topic[] {
  return TOPIC_KINDS.flatMap((kind, kindNumber) => {
    const topics: Topic[] = [];
    for (let topic; (topic = library.c.tx_topic_at(kindNumber, topics.length)) !== 0;) {
      const [names, params, help, example, result] =
        fields(library, topic, 5).map((text) => library.text(text));
      topics.push({ kind, names: names.split(' '), params, help, example, result });
    }
    return topics;
  });
}
