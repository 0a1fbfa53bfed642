// What editors and checkers ask for. Every span is in the offsets that `slice` takes.

import type { Span } from './error.js';
import { type Library, listed } from './library.js';
import { type Pointer, type Structs, type TxMeaning, type TxSyntax, TxTopicKind } from './native.js';
import { stringOffsets } from './offsets.js';
import { enumNames } from './shapes.js';
import { storeName } from './stores.js';
import type { Store } from './types.js';

/** What a result stands for, as far as the formula's outermost step shows. */
export type Meaning = keyof typeof TxMeaning;

/** A place where an expression reads something. */
export interface Read extends Span {
  from: Store | 'entities' | 'names';
  /** For an entity: what stands in the brackets, '_me' or '_tgt'. Undefined if it is computed. */
  name: string | undefined;
  /** For a look-up that found nothing: the likely cause, or ''. */
  hint: string;
}

/** A fault or a trap in an expression, or one stage of a run that is being explained. */
export type Finding = Structs['tx_finding'];

/** One builtin in the reference. */
export interface Topic extends Omit<Structs['tx_topic'], 'names'> {
  kind: keyof typeof TxTopicKind;
  /** The usual name, then its aliases. */
  names: string[];
  /** In the reference: those of the names that Triggernometry lacks. */
  trigexOnlyNames?: string[];
}

/** What a piece of source is. 'input' is a bare name. Later releases may add more. */
export type Syntax = keyof typeof TxSyntax;

export type Segment = Structs['tx_segment'];

export interface Completion extends Omit<Structs['tx_completion'], 'topic'> {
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

/** @internal Makes what the library reports about one source into the types above. */
export class SourceReader {
  readonly #library: Library;
  readonly #offset: (byteOffset: number) => number;

  constructor(library: Library, source: string) {
    this.#library = library;
    this.#offset = stringOffsets(source);
  }

  #span({ start, end }: Span): Span {
    return { start: this.#offset(start), end: this.#offset(end) };
  }

  readonly read = ({ kind, store, name, hint, ...span }: Structs['tx_read']): Read => {
    const from = kind === 'store' ? storeName(store) : kind === 'entity' ? 'entities' : 'names';
    return { from, name, hint: this.#library.translate(hint), ...this.#span(span) };
  };

  readonly finding = (finding: Structs['tx_finding']): Finding => {
    const isMessage = ['error', 'warning', 'note'].includes(finding.kind);
    const [text, detail] = [finding.text, finding.detail]
      .map((each) => (isMessage ? this.#library.translate(each) : each));
    return { ...finding, ...this.#span(finding), text, detail };
  };

  readonly segment = (segment: Segment): Segment => ({ ...segment, ...this.#span(segment) });

  readonly completion = ({ start, topic, ...rest }: Structs['tx_completion']): Completion => ({
    ...rest,
    start: this.#offset(start),
    topic: topic === 0 ? undefined : readTopic(this.#library, topic),
  });

  readonly signature = (signature: Structs['tx_signature']): Signature => {
    const { kind, argument, paramStart: start, paramEnd: end } = signature;
    const topic = { kind, ...readTopic(this.#library, signature.topic) };
    const param = new SourceReader(this.#library, topic.params).#span({ start, end });
    return { topic, argument, param, ...this.#span(signature) };
  };
}

function readTopic(library: Library, pointer: Pointer<'tx_topic'>): Omit<Topic, 'kind'> {
  const topic = library.read('tx_topic', pointer);
  return { ...topic, names: topic.names.split(' '), help: library.translate(topic.help) };
}

/** @internal */
export function readTopics(library: Library): Topic[] {
  const { c } = library;
  return enumNames(TxTopicKind).flatMap((kind) =>
    listed((index) => c.tx_topic_at(TxTopicKind[kind], index)).map((topic, index) => {
      const row = readTopic(library, topic);
      const extras = c.tx_topic_extras(TxTopicKind[kind], index)?.split(' ') ?? [];
      return { kind, ...row, trigexOnlyNames: extras[0] === '*' ? row.names : extras };
    }));
}
