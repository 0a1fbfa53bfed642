// What editors and checkers ask for. Each list of names is in the order of its enum in inspect.h.

import type { Span } from './error.js';
import type { Pointer } from './exports.js';
import type { Library } from './library.js';
import { stringOffsets, toStringOffset } from './offsets.js';
import { STORES } from './stores.js';
import type { Store } from './types.js';

export const MEANINGS = ['number', 'truth', 'heading', 'direction', 'vector', 'text'] as const;
const FINDING_KINDS = ['error', 'warning', 'note', 'pasted', 'bracketed', 'step'] as const;
export const TOPIC_KINDS = [
  'function', 'constant', 'prefix', 'stringFunction', 'listMethod', 'dictMethod', 'tableMethod',
  'entityMember', 'specialName',
] as const;
const SYNTAXES = [
  'text', 'number', 'operator', 'bracket', 'brace', 'function', 'constant', 'input', 'prefix',
  'variable', 'special', 'member',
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

/** What a piece of source is. 'input' is a bare name. Later releases may add more. */
export type Syntax = (typeof SYNTAXES)[number];

export interface Segment extends Span {
  syntax: Syntax;
  /** How many brackets and braces are open around it. A pair has the same. */
  depth: number;
}

export interface Completion {
  /** Replaces the source from `start` to the cursor: 'roundir('. */
  text: string;
  start: number;
  syntax: Syntax;
  /** Present if it is a builtin. */
  topic: Omit<Topic, 'kind'> | undefined;
}

/** A call of a builtin. Its span is that of the name. */
export interface Signature extends Span {
  topic: Topic;
  /** Which one the cursor is in, from 0. */
  argument: number;
  /** That argument's place in `topic.params`; empty if it is not known. */
  param: Span;
}

/** @internal */
export function readReader(library: Library, source: string): (read: Pointer) => Read {
  const offset = stringOffsets(source);
  return (read) => {
    const [kind, store, name, start, end] = library.words(read, 5);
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
    const [kind, code, text, detail, start, end] = library.words(finding, 6);
    const isMessage = kind < FINDING_KINDS.indexOf('pasted');
    const read = (pointer: Pointer) =>
      (isMessage ? library.translate(library.text(pointer)) : library.text(pointer));
    return {
      kind: FINDING_KINDS[kind],
      code: library.text(code),
      text: read(text),
      detail: read(detail),
      start: offset(start),
      end: offset(end),
    };
  };
}

/** @internal */
export function segmentReader(library: Library, source: string): (segment: Pointer) => Segment {
  const offset = stringOffsets(source);
  return (segment) => {
    const [syntax, start, end, depth] = library.words(segment, 4);
    return { syntax: SYNTAXES[syntax], start: offset(start), end: offset(end), depth };
  };
}

/** @internal */
export function completionReader(library: Library, source: string): (item: Pointer) => Completion {
  const offset = stringOffsets(source);
  return (completion) => {
    const [text, start, syntax, topic] = library.words(completion, 4);
    return {
      text: library.text(text),
      start: offset(start),
      syntax: SYNTAXES[syntax],
      topic: topic === 0 ? undefined : readTopic(library, topic),
    };
  };
}

/** @internal */
export function signatureReader(library: Library, source: string): (item: Pointer) => Signature {
  return (signature) => {
    const [row, kind, start, end, argument, paramStart, paramEnd] = library.words(signature, 7);
    const topic = { kind: TOPIC_KINDS[kind], ...readTopic(library, row) };
    const spanIn = (text: string, from: number, to: number) =>
      ({ start: toStringOffset(text, from), end: toStringOffset(text, to) });
    const param = spanIn(topic.params, paramStart, paramEnd);
    return { topic, argument, param, ...spanIn(source, start, end) };
  };
}

function readTopic(library: Library, topic: Pointer): Omit<Topic, 'kind'> {
  const [names, params, help, example, result] =
    library.words(topic, 5).map((text) => library.text(text));
  return { names: names.split(' '), params, help: library.translate(help), example, result };
}

/** @internal */
export function readTopics(library: Library): Topic[] {
  return TOPIC_KINDS.flatMap((kind, kindNumber) => {
    const topics: Topic[] = [];
    for (let topic; (topic = library.c.tx_topic_at(kindNumber, topics.length)) !== 0;) {
      topics.push({ kind, ...readTopic(library, topic) });
    }
    return topics;
  });
}
