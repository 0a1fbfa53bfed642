// Finds where a pattern can backtrack.
//
// Backtracking multiplies only at a fork: a choice, or a repeat's "again or go on", that the next
// character does not settle. `[^:]*:` has none, `.*:` forks at every colon, `(a+)+` at every a.

import {
  ANYTHING, type CharSet, complement, intersection, NOT_NEWLINE, NOTHING, toSource, union,
} from './charset.js';
import type { Node, Repeat } from './tree.js';

const LONGEST_PREFIX = 16;

/** A set for each character of a piece of text. */
export type Sequence = readonly CharSet[];

export interface Fork {
  /** What the subject holds where more than one way is open. If empty, that is anywhere. */
  before: Sequence;
  ways: number;
  /** How often in one pass it can take a way: the most repetitions of a repeat, or 1. */
  length: number;
  /** How many passes the repeats around it allow. */
  passes: number;
}

/** What is known of a pattern from some point to its end. */
interface Rest {
  /** The characters that it can take first. */
  first: CharSet;
  /** Every match of it starts like this. */
  prefix: Sequence;
  /** It matches wherever its prefix does. */
  isSure: boolean;
  /** It matches at the end of the subject. */
  matchesAtEnd: boolean;
  /** After its prefix it only asks for some more of this character, as `.*?:.*?:` does. */
  separator?: string;
}

const END: Rest = { first: NOTHING, prefix: [], isSure: true, matchesAtEnd: true };

function unknown(first: CharSet): Rest {
  return { first, prefix: [], isSure: false, matchesAtEnd: false };
}

function cannotFail({ isSure, prefix }: Rest): boolean {
  return isSure && prefix.length === 0;
}

function either(ways: Rest[]): Rest {
  const length = ways.reduce((least, way) => Math.min(least, way.prefix.length), LONGEST_PREFIX);
  return {
    first: union(ways.map((way) => way.first)),
    prefix: Array.from({ length }, (_, index) => union(ways.map((way) => way.prefix[index]))),
    isSure: ways.some(cannotFail),
    matchesAtEnd: ways.some((way) => way.matchesAtEnd),
  };
}

/** The characters that more than one of the ways can take first. */
function overlap(ways: Rest[]): CharSet {
  let seen = NOTHING;
  let shared = NOTHING;
  for (const { first } of ways) {
    shared = union([shared, intersection(seen, first)]);
    seen = union([seen, first]);
  }
  return shared;
}

/** Whether the node matches every single character but a newline. */
function isWildcard(node: Node): boolean {
  if (node.kind === 'set') return intersection(NOT_NEWLINE, complement(node.set)).length === 0;
  if (node.kind === 'sequence') return node.items.length === 1 && isWildcard(node.items[0]);
  if (node.kind === 'repeat') return node.min <= 1 && node.max >= 1 && isWildcard(node.body);
  return node.kind === 'capture' && isWildcard(node.body);
}

function canBeEmpty(node: Node): boolean {
  if (node.kind === 'sequence') return node.items.every(canBeEmpty);
  if (node.kind === 'choice') return node.options.some(canBeEmpty);
  if (node.kind === 'repeat') return node.min === 0 || canBeEmpty(node.body);
  if (node.kind === 'capture' || node.kind === 'atomic') return canBeEmpty(node.body);
  return node.kind !== 'set';
}

/** Options that can all match nothing, as in `(?:a?|b?){40}`, multiply paths on any subject. */
function countEmptyPaths(node: Node): number {
  const product = (nodes: Node[]) => nodes.reduce((all, each) => all * countEmptyPaths(each), 1);
  if (node.kind === 'sequence') return product(node.items);
  if (node.kind === 'choice') {
    return product(node.options) * Math.max(1, node.options.filter(canBeEmpty).length);
  }
  if (node.kind === 'repeat') return countEmptyPaths(node.body) ** Math.max(1, node.min);
  return 'body' in node ? countEmptyPaths(node.body) : 1;
}

/** Trying each start, or running along the subject, multiplies the work as a repeat does. */
function scan(before: Sequence, length = Infinity): Fork {
  return { before, ways: 2, length, passes: 1 };
}

export class Analysis {
  readonly forks: Fork[] = [scan([])];
  /** Pieces that every match holds. The first is the one that it starts with. */
  readonly required: Sequence[] = [];
  readonly isAnchored: boolean;
  readonly emptyPaths: number;
  readonly #isOneLine: boolean;

  /** In a subject without a newline, `.*$` cannot fail. */
  constructor(root: Node, isOneLine: boolean) {
    const opening = root.kind === 'sequence' ? root.items[0] : undefined;
    this.#isOneLine = isOneLine;
    this.emptyPaths = countEmptyPaths(root);
    this.isAnchored = opening?.kind === 'anchor' && opening.source === '^';
    this.required.push(this.#rest(root, END).prefix);
    if (!this.isAnchored) this.forks.push(scan(this.required[0]));
    this.#visit(root, END, 1, true);
  }

  /** The node followed by `next`. */
  #rest(node: Node, next: Rest): Rest {
    switch (node.kind) {
      case 'set': {
        const prefix = [node.set, ...next.prefix].slice(0, LONGEST_PREFIX);
        const isSure = next.isSure && next.prefix.length < LONGEST_PREFIX;
        return { first: node.set, prefix, isSure, matchesAtEnd: false, separator: next.separator };
      }
      case 'anchor': {
        const matchesAtEnd = node.isEnd && next.matchesAtEnd;
        return { first: next.first, prefix: next.prefix, isSure: false, matchesAtEnd };
      }
      case 'look':
        return unknown(next.first);
      case 'backreference':
        return unknown(ANYTHING);
      case 'sequence':
        return node.items.reduceRight((after, item) => this.#rest(item, after), next);
      case 'choice':
        return either(node.options.map((option) => this.#rest(option, next)));
      case 'repeat': {
        const after = this.#afterPass(node, next);
        const again = this.#rest(node.body, after);
        const rest = node.min === 0 ? either([again, after]) : again;
        const separator = this.#separator(node, next);
        return separator ? { ...unknown(rest.first), separator } : rest;
      }
      case 'atomic':
        return this.#rest(node.body, unknown(next.first));
      case 'capture':
        return this.#rest(node.body, next);
    }
  }

  /** What follows one pass of a repeat. Its `first` leaves out that of a further pass. */
  #afterPass(node: Repeat, next: Rest): Rest {
    if (node.max <= 1) return next;
    if (node.min > 1) return unknown(next.first);
    const { first, matchesAtEnd } = next;
    const isSure = cannotFail(next) || (matchesAtEnd && this.#goesAnywhere(node));
    return { first, prefix: [], isSure, matchesAtEnd };
  }

  #goesAnywhere(node: Repeat): boolean {
    return this.#isOneLine && node.max === Infinity && isWildcard(node);
  }

  /** The `:` of the `.*?` in a pattern that ends in `.*?:`, or in `.*?:.*?:` and so on. */
  #separator(node: Repeat, next: Rest): string | undefined {
    if (next.prefix.length !== 1 || !this.#goesAnywhere(node)) return undefined;
    const separator = toSource(next.prefix[0]);
    return next.isSure || next.separator === separator ? separator : undefined;
  }

  #visit(node: Node, next: Rest, passes: number, isRequired: boolean): void {
    if (node.kind === 'sequence') {
      node.items.reduceRight((after, item) => {
        if (isRequired && item.kind !== 'set') this.required.push(after.prefix);
        this.#visit(item, after, passes, isRequired);
        return this.#rest(item, after);
      }, next);
    } else if (node.kind === 'choice') {
      const before = [overlap(node.options.map((option) => this.#rest(option, next)))];
      this.#add({ before, ways: node.options.length, length: 1, passes }, cannotFail(next));
      node.options.forEach((option) => this.#visit(option, next, passes, false));
    } else if (node.kind === 'repeat') {
      this.#visitRepeat(node, next, passes, isRequired);
    } else if (node.kind === 'capture') {
      this.#visit(node.body, next, passes, isRequired);
    } else if (node.kind !== 'set' && node.kind !== 'anchor') {
      this.#addRescan(passes);
      if (node.kind === 'backreference') return;
      // Nothing outside backtracks into these. A look-behind runs backward, so assume the worst.
      const isBehind = node.kind === 'look' && node.isBehind;
      this.#visit(node.body, isBehind ? unknown(ANYTHING) : END, 1, false);
    }
  }

  #visitRepeat(node: Repeat, next: Rest, passes: number, isRequired: boolean): void {
    const { body, min, max } = node;
    if (max === 0) return;
    const again = this.#rest(body, END);
    const before = [overlap([again, next]), ...next.prefix.slice(1)];
    // A row of separators fails only for want of more, which is at the last few of them.
    const length = this.#separator(node, next) ? min + 1 : max - min;
    if (max > min) this.#add({ before, ways: 2, length, passes }, next.isSure);
    const first = max > 1 ? union([again.first, next.first]) : next.first;
    const after = { ...this.#afterPass(node, next), first };
    this.#visit(body, after, passes * max, isRequired && min > 0);
  }

  /** No match comes back to a fork once it has gone on to a rest that is sure. */
  #add(fork: Fork, isFinal: boolean): void {
    if (fork.before[0].length === 0) return;
    if (isFinal) this.#addRescan(fork.passes);
    else this.forks.push(fork);
  }

  /** Each pass may run along the subject without getting anywhere. */
  #addRescan(passes: number): void {
    if (passes > 1) this.forks.push(scan([], passes));
  }
}
