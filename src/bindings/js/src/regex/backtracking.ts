// A RegExp has no step limit, so the cost of a match is bounded before it starts.
//
// Backtracking multiplies only at a fork: a choice, or a repeat's "again or go on", that the next
// character does not settle. `[^:]*:` has none, `.*:` forks at every colon, `(a+)+` at every a.

import { ANYTHING, type CharSet, contains, intersection, NOTHING, union } from './charset.js';
import type { Node } from './tree.js';

export interface Fork {
  /** The characters before which more than one way is open. */
  before: CharSet;
  ways: number;
  /** How often in one pass it can take a way: the most repetitions of a repeat, or 1. */
  length: number;
  /** How many passes the repeats around it allow. */
  passes: number;
}

/** The characters that can come first in `node` followed by one of `next`. */
function firstOf(node: Node, next: CharSet): CharSet {
  switch (node.kind) {
    case 'set':
      return node.set;
    case 'anchor':
    case 'look':
      return next;
    case 'backreference':
      return ANYTHING;
    case 'sequence':
      return node.items.reduceRight((after, item) => firstOf(item, after), next);
    case 'choice':
      return union(node.options.map((option) => firstOf(option, next)));
    case 'repeat':
      return union([firstOf(node.body, next), node.min === 0 ? next : NOTHING]);
    case 'atomic':
    case 'capture':
      return firstOf(node.body, next);
  }
}

/** The characters that are in more than one of the sets. */
function overlap(sets: CharSet[]): CharSet {
  let seen = NOTHING;
  let shared = NOTHING;
  for (const set of sets) {
    shared = union([shared, intersection(seen, set)]);
    seen = union([seen, set]);
  }
  return shared;
}

export function findForks(root: Node): Fork[] {
  const forks: Fork[] = [];
  const add = (ways: CharSet[], length: number, passes: number) => {
    const before = overlap(ways);
    if (before.length > 0) forks.push({ before, ways: ways.length, length, passes });
  };
  const visit = (node: Node, next: CharSet, passes: number): void => {
    if (node.kind === 'sequence') {
      node.items.reduceRight((after, item) => {
        visit(item, after, passes);
        return firstOf(item, after);
      }, next);
    } else if (node.kind === 'choice') {
      add(node.options.map((option) => firstOf(option, next)), 1, passes);
      node.options.forEach((option) => visit(option, next, passes));
    } else if (node.kind === 'repeat' && node.max > 0) {
      const again = firstOf(node.body, NOTHING);
      if (node.max > node.min) add([again, next], node.max - node.min, passes);
      visit(node.body, node.max > 1 ? union([again, next]) : next, passes * node.max);
    } else if (node.kind === 'capture') {
      visit(node.body, next, passes);
    } else if (node.kind === 'look' || node.kind === 'atomic') {
      // Nothing outside backtracks into these. A look-behind runs backward, so assume the worst.
      visit(node.body, node.kind === 'look' && node.isBehind ? ANYTHING : NOTHING, 1);
    }
  };
  visit(root, NOTHING, 1);
  return forks;
}

function countPaths(forks: Fork[], countPlaces: (fork: Fork) => number): number {
  return forks.reduce((paths, fork) => {
    const places = countPlaces(fork);
    const perPass = (fork.ways - 1) * Math.min(fork.length, places) + 1;
    return paths * Math.min(fork.ways ** places, perPass ** Math.min(fork.passes, places));
  }, 1);
}

/** Whether these forks could open more than so many paths through the subject. */
export function mayExceed(forks: Fork[], subject: string, paths: number): boolean {
  const countPlaces = (fork: Fork) => {
    let count = 0;
    for (let i = 0; i < subject.length; i++) count += +contains(fork.before, subject.charCodeAt(i));
    return count;
  };
  // The first estimate is rougher, but does not have to read the subject.
  return countPaths(forks, () => subject.length) > paths && countPaths(forks, countPlaces) > paths;
}
