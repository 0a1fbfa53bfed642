import { TrigexError } from '../error.js';
import { unexpected } from '../shapes.js';
import { findForks, type Fork, mayExceed } from './backtracking.js';
import { parse } from './parse.js';
import { type Group, translate } from './translate.js';

const STEPS_PER_MILLISECOND = 100_000;
/** A repeat that allows more passes than this is as good as endless. */
const ENDLESS = 100;

/** Runs a task, and throws if it has not finished in time. */
export type Watchdog = <T>(task: () => T, milliseconds: number) => T;

/** Where a group matched, by its number; undefined if it took no part or does not exist. */
type SpanOf = (group: number) => [start: number, end: number] | undefined;

/** A trigger's regex: written for .NET, and translated to run as a RegExp. */
export class Regex {
  readonly pattern: string;
  readonly #regExp: RegExp;
  readonly #groups: Map<number, Group>;
  readonly #forks: Fork[];
  readonly #exponentialForks: Fork[];
  readonly #steps: number;
  readonly #watchdog: Watchdog | undefined;

  /** @internal */
  constructor(pattern: string, steps: number, watchdog: Watchdog | undefined) {
    if (typeof pattern !== 'string') throw unexpected('the pattern as a string', pattern);
    const { root, captures } = parse(pattern);
    const { regExp, groups } = translate(root, captures);
    this.pattern = pattern;
    this.#regExp = regExp;
    this.#groups = new Map(groups.map((group) => [group.number, group]));
    this.#forks = findForks(root);
    this.#exponentialForks = this.#forks.filter((fork) => fork.passes > ENDLESS);
    this.#steps = steps;
    this.#watchdog = watchdog;
  }

  /**
   * The groups of the first match, each under its .NET number and its name, ready for
   * `state.setCaptures`; or null. A group that took no part is ''.
   */
  match(subject: string): Record<string, string> | null {
    if (typeof subject !== 'string') throw unexpected('a string', subject);
    const spanOf = this.search(subject, this.#steps);
    if (!spanOf) return null;
    return Object.fromEntries([...this.#groups.values()].flatMap(({ number, name }) => {
      const text = subject.slice(...(spanOf(number) ?? [0, 0]));
      return [[number, text], [name, text]];
    }));
  }

  /** @internal -1 if there is no such group. */
  groupNumber(name: string): number {
    return [...this.#groups.values()].find((group) => group.name === name)?.number ?? -1;
  }

  /** @internal */
  search(subject: string, steps: number): SpanOf | undefined {
    const spans = this.#execute(subject, steps)?.indices;
    // Of several groups with one name, the last to capture holds the value.
    return spans && ((number) =>
      this.#groups.get(number)?.indices.map((index) => spans[index]).filter(Boolean).at(-1));
  }

  #execute(subject: string, steps: number): RegExpExecArray | null {
    const watchdog = this.#watchdog;
    if (!watchdog && mayExceed(this.#exponentialForks, subject, steps)) {
      throw new TrigexError('limit', 'the regex could backtrack exponentially on this text');
    }
    try {
      // Each path may run the length of the subject, from each place in it.
      if (watchdog && mayExceed(this.#forks, subject, steps / subject.length ** 2)) {
        return watchdog(() => this.#regExp.exec(subject), Math.ceil(steps / STEPS_PER_MILLISECOND));
      }
      return this.#regExp.exec(subject);
    } catch (cause) {
      throw new TrigexError('limit', 'the regex ran out of time or memory', { cause });
    }
  }
}
