// Sets of UTF-16 units. .NET matches unit by unit, as a RegExp does without its `u` flag; but only
// that flag gives a RegExp Unicode's classes. So classes are worked out here, as plain ranges.

import { mapCase } from '../casing.js';

/** Ranges in rising order, ends included, that neither touch nor overlap. */
export type CharSet = readonly (readonly [first: number, last: number])[];

const LAST_UNIT = 0xffff;
const SURROGATES: CharSet = [[0xd800, 0xdfff]];

export const NOTHING: CharSet = [];
export const ANYTHING: CharSet = [[0, LAST_UNIT]];
export const NOT_NEWLINE: CharSet = [[0, 9], [11, LAST_UNIT]];

export function range(first: number, last = first): CharSet {
  return [[first, last]];
}

export function union(sets: readonly CharSet[]): CharSet {
  const merged: [number, number][] = [];
  for (const [first, last] of sets.flat().sort((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export function complement(set: CharSet): CharSet {
  const firsts = [0, ...set.map(([, last]) => last + 1)];
  return firsts
    .map((first, index) => [first, (set[index]?.[0] ?? LAST_UNIT + 1) - 1] as const)
    .filter(([first, last]) => first <= last);
}

export function intersection(a: CharSet, b: CharSet): CharSet {
  return complement(union([complement(a), complement(b)]));
}

export function isOneUnit(set: CharSet): boolean {
  return set.length === 1 && set[0][0] === set[0][1];
}

function contains(set: CharSet, unit: number): boolean {
  return set.some(([first, last]) => first <= unit && unit <= last);
}

let everyUnit: string | undefined;
const knownClasses = new Map<string, CharSet>();

/** The units that a class such as `\p{L}\p{Nd}` holds, by the runtime's own Unicode tables. */
export function unicodeClass(members: string): CharSet {
  let set = knownClasses.get(members);
  if (!set) {
    // Two surrogates in a row would be read as one character, so each is scanned as the first.
    everyUnit ??= Array.from({ length: LAST_UNIT + 1 }, (_, unit) =>
      String.fromCharCode(contains(SURROGATES, unit) ? SURROGATES[0][0] : unit)).join('');
    set = [...everyUnit.matchAll(new RegExp(`[${members}]+`, 'gu'))]
      .map((run) => [run.index, run.index + run[0].length - 1] as const);
    knownClasses.set(members, set);
  }
  return set;
}

let casePairs: (readonly [capital: number, small: number])[] | undefined;

/** Adds each unit that has the same lower case as a member. */
export function withEitherCase(set: CharSet): CharSet {
  casePairs ??= unicodeClass('\\p{Changes_When_Lowercased}')
    .flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i))
    .map((capital) => [capital, mapCase(capital, 'lower')] as const);
  const met = casePairs.filter((pair) => contains(set, pair[0]) || contains(set, pair[1]));
  return union([set, ...met.flat().map((unit) => range(unit))]);
}

function escapeUnit(unit: number): string {
  return `\\u${unit.toString(16).padStart(4, '0')}`;
}

/** The set in a RegExp's syntax. */
export function toSource(set: CharSet): string {
  const ranges = set.map(([first, last]) =>
    (first === last ? escapeUnit(first) : `${escapeUnit(first)}-${escapeUnit(last)}`));
  // A RegExp finds plain text faster than the same text as classes.
  return isOneUnit(set) ? ranges[0] : `[${ranges.join('')}]`;
}
