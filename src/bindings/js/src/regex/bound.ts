// A RegExp has no step limit, so the cost of a match is bounded before it starts. Most subjects
// are short enough for their length to tell. In the others, the places of each fork are counted.

import type { Analysis, Fork, Sequence } from './backtracking.js';
import { isOneUnit, toSource } from './charset.js';

const LONGEST_SUBJECT = 2 ** 30;
/** A shorter piece is in nearly every subject, so it is not worth a search. */
const SHORTEST_PIECE = 3;

/** A search for the places of some forks, or for a piece that a match needs. */
interface Probe {
  regExp: RegExp;
  length: number;
  /** The higher it is, the more the search is likely to tell. */
  worth: number;
  isRequired: boolean;
  forks: Fork[];
}

/** How many paths the forks can open, if they all share so many places. */
function countPaths(forks: Fork[], places: number): number {
  let paths = 1;
  let inRow = 0;
  for (const { ways, length, passes } of forks) {
    if (passes === 1 && length === Infinity) {
      // Such repeats leave off in the order of their places, which gives a binomial coefficient.
      paths *= (places + ++inRow) / inRow;
    } else {
      const perPass = (ways - 1) * Math.min(length, places) + 1;
      if (passes === 1) paths *= perPass;
      else paths *= Math.min(ways ** places, perPass ** Math.min(passes, places));
    }
  }
  return paths;
}

/** Without forks to count for, one place is as good as many. */
function countPlaces({ regExp, length, forks }: Probe, subject: string): number {
  let places = 0;
  regExp.lastIndex = 0;
  while ((places === 0 || forks.length > 0) && regExp.test(subject)) {
    places++;
    regExp.lastIndex -= length - 1; // places may overlap
  }
  return places;
}

function makeProbes({ required, isAnchored }: Analysis, forks: Fork[]): Probe[] {
  const probes = new Map<string, Probe>();
  const probeFor = (sets: Sequence, anchor = '') => {
    const source = anchor + sets.map(toSource).join('');
    const probe = probes.get(source) ?? {
      regExp: new RegExp(source, 'g'),
      length: sets.length,
      worth: anchor ? Infinity : sets.filter(isOneUnit).length,
      isRequired: false,
      forks: [],
    };
    probes.set(source, probe);
    return probe;
  };
  required.forEach((sets, index) => {
    const anchor = isAnchored && index === 0 ? '^' : '';
    if (anchor || sets.length >= SHORTEST_PIECE) probeFor(sets, anchor).isRequired = true;
  });
  for (const fork of forks) if (fork.before.length > 0) probeFor(fork.before).forks.push(fork);
  return [...probes.values()].sort((a, b) => b.worth - a.worth);
}

export type Verdict = 'cannot match' | 'quick' | 'may be slow';

export class Bound {
  /** No subject up to this length can open too many paths. */
  readonly safeLength: number = -1;
  readonly #probes: Probe[];
  /** The forks that may be anywhere. */
  readonly #scans: Fork[];
  readonly #mostPaths: number;

  /** The forks are those of the analysis that count. */
  constructor(analysis: Analysis, forks: Fork[], mostPaths: number) {
    this.#mostPaths = mostPaths / analysis.emptyPaths;
    for (let step = LONGEST_SUBJECT; step >= 1; step /= 2) {
      if (countPaths(forks, this.safeLength + step) <= this.#mostPaths) this.safeLength += step;
    }
    this.#probes = makeProbes(analysis, forks);
    this.#scans = forks.filter((fork) => fork.before.length === 0);
  }

  /** Searches the subject no more than it takes to tell. */
  judge(subject: string): Verdict {
    const { length } = subject;
    if (length <= this.safeLength) return 'quick';
    const probes = this.#probes;
    let counted = countPaths(this.#scans, length);
    for (let done = 0; done < probes.length;) {
      const probe = probes[done++];
      const places = countPlaces(probe, subject);
      if (places === 0 && probe.isRequired) return 'cannot match';
      counted *= countPaths(probe.forks, places);
      let paths = counted;
      for (let i = done; i < probes.length; i++) paths *= countPaths(probes[i].forks, length);
      if (paths <= this.#mostPaths) return 'quick';
    }
    return 'may be slow';
  }
}
