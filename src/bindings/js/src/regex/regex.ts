import { N_, TrigexError } from '../error.js';
import { unexpected } from '../shapes.js';
import { Analysis } from './backtracking.js';
import { Bound, type Verdict } from './bound.js';
import { parse } from './parse.js';
import { type Group, translate } from './translate.js';
import type { Node } from './tree.js';

const STEPS_PER_MILLISECOND = 100_000;
/** A RegExp runs along about so many characters in the time of one step. */
const CHARACTERS_PER_STEP = 3;
/** A repeat that allows more passes than this is as good as endless. */
const ENDLESS = 100;

/** Runs a task, and throws if it has not finished in time. */
export type Watchdog = <T>(task: () => T, milliseconds: number) => T;

/** @internal What an engine's regexes have in common. */
export interface RegexSettings {
  steps: number;
  watchdog: Watchdog | undefined;
  /** Puts a message into the user's language. */
  localise(message: string): string;
}

/** Where a group matched, by its number; undefined if it took no part or does not exist. */
type SpanOf = (group: number) => [start: number, end: number] | undefined;

/** Of several groups with one name, the last to capture holds the value. */
function lastCapture<T>(indices: number[], captures: (T | undefined)[]): T | undefined {
  let capture;
  for (const index of indices) capture = captures[index] ?? capture;
  return capture;
}

function runTimed(watchdog: Watchdog, steps: number, regExp: RegExp, subject: string) {
  return watchdog(() => regExp.exec(subject), Math.ceil(steps / STEPS_PER_MILLISECOND));
}

/** A trigger's regex: written for .NET, and translated to run as a RegExp. */
export class Regex {
  readonly pattern: string;
  readonly #settings: RegexSettings;
  readonly #root: Node;
  readonly #groups: Group[];
  readonly #namedGroups: Group[];
  readonly #regExp: RegExp;
  /** The same with the places of its groups, which make a match several times slower. */
  #indexedRegExp: RegExp | undefined;
  // These wait until they are needed, since most regexes of a pack never meet a line.
  #anyBound: Bound | undefined;
  #oneLineBound: Bound | undefined;

  /** @internal */
  constructor(pattern: string, settings: RegexSettings) {
    if (typeof pattern !== 'string') throw unexpected('the pattern as a string', pattern);
    this.pattern = pattern;
    this.#settings = settings;
    try {
      const { root, captures } = parse(pattern);
      this.#root = root;
      ({ regExp: this.#regExp, groups: this.#groups } = translate(root, captures));
    } catch (error) {
      if (!(error instanceof TrigexError)) throw error;
      throw new TrigexError(error.code, settings.localise(error.message), error);
    }
    this.#namedGroups = this.#groups.filter(({ number, name }) => name !== String(number));
  }

  /**
   * The groups of the first match, each under its .NET number and its name, ready for
   * `state.setCaptures`; or null. A group that took no part is ''.
   */
  match(subject: string): Record<string, string> | null {
    if (typeof subject !== 'string') throw unexpected('a string', subject);
    const texts = this.#execute(this.#regExp, subject);
    if (!texts) return null;
    let captures: Record<string, string> = {};
    for (const { number, indices } of this.#groups) {
      captures[number] = lastCapture(indices, texts) ?? '';
    }
    for (const { number, name } of this.#namedGroups) {
      // An assignment to this one name would set no property.
      if (name === '__proto__') captures = { ...captures, [name]: captures[number] };
      else captures[name] = captures[number];
    }
    return captures;
  }

  /** @internal -1 if there is no such group. */
  groupNumber(name: string): number {
    return this.#groups.find((group) => group.name === name)?.number ?? -1;
  }

  /** @internal */
  search(subject: string): SpanOf | undefined {
    this.#indexedRegExp ??= new RegExp(this.#regExp, 'd');
    const spans = this.#execute(this.#indexedRegExp, subject)?.indices;
    return spans && ((number) =>
      lastCapture(this.#groups.find((group) => group.number === number)?.indices ?? [], spans));
  }

  #execute(regExp: RegExp, subject: string): RegExpExecArray | null {
    const verdict = this.#judge(subject);
    if (verdict === 'cannot match') return null;
    const { watchdog, steps } = this.#settings;
    try {
      if (verdict === 'quick') return regExp.exec(subject);
      if (watchdog) return runTimed(watchdog, steps, regExp, subject);
    } catch (cause) {
      throw this.#limit(N_('the regex ran out of time or memory'), { cause });
    }
    throw this.#limit(N_('the regex could backtrack exponentially on this text'));
  }

  #judge(subject: string): Verdict {
    const bound = (this.#anyBound ??= this.#makeBound(false));
    if (subject.length <= bound.safeLength || subject.includes('\n')) return bound.judge(subject);
    return (this.#oneLineBound ??= this.#makeBound(true)).judge(subject);
  }

  #makeBound(isOneLine: boolean): Bound {
    const { watchdog, steps } = this.#settings;
    const analysis = new Analysis(this.#root, isOneLine);
    if (watchdog) return new Bound(analysis, analysis.forks, steps * CHARACTERS_PER_STEP);
    // Here what may be slow is refused, so only what may be exponential counts.
    return new Bound(analysis, analysis.forks.filter((fork) => fork.passes > ENDLESS), steps);
  }

  #limit(message: string, details?: { cause: unknown }): TrigexError {
    return new TrigexError('limit', this.#settings.localise(message), details);
  }
}
