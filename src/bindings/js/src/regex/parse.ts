import { N_ } from '../error.js';
import { MAX_NESTING, readClass, readClassEscape, readUnit, WORD } from './characters.js';
import {
  ANYTHING, NOT_NEWLINE, range, toSource, unicodeClass, withEitherCase,
} from './charset.js';
import { Scanner } from './scanner.js';
import type { Capture, Node } from './tree.js';

const NAME = `[${WORD}]+`;
const GROUP_NAME = new RegExp(`\\?(?:<(${NAME})>|'(${NAME})')`, 'uy');
const NAMED_REFERENCE = new RegExp(`\\\\k?(?:<(${NAME})>|'(${NAME})')`, 'uy');
const QUANTIFIER = /([*+?])|\{(\d+)(,(\d*))?\}/y;
const MAX_COUNT = 0x7fffffff;

// The RegExp has no `m` flag, so in these ^ and $ are the two ends of the text.
const TEXT_END = '(?=\\n?$)';
const LINE_END = '(?![^\\n])';
const ENDS = [TEXT_END, LINE_END, '$'];
const ANCHORS: Record<string, string> = { A: '^', G: '^', Z: TEXT_END, z: '$' };

function wordBoundary(isNegated: boolean): string {
  const word = toSource(unicodeClass(`${WORD}\\u200c\\u200d`));
  const [afterWord, afterOther] = isNegated ? ['!', '='] : ['=', '!'];
  // This rules out the opposite, because only past a negative look-around does a RegExp see the
  // text that it can skip ahead to.
  return `(?!(?<=${word})(?${afterWord}${word})|(?<!${word})(?${afterOther}${word}))`;
}

class Parser extends Scanner {
  /** In the order in which they open. */
  readonly captures: Capture[] = [];
  /** The letters of the options that are on. */
  #options = '';
  #depth = 0;

  choice(): Node {
    const options = [this.#sequence()];
    while (this.skip('|')) options.push(this.#sequence());
    return options.length === 1 ? options[0] : { kind: 'choice', options };
  }

  #has(option: string): boolean {
    return this.#options.includes(option);
  }

  #skipComments(): void {
    const comment = this.#has('x') ? /\(\?#[^)]*\)|#[^\n]*|[ \t\n\f\r]+/y : /\(\?#[^)]*\)/y;
    while (this.take(comment));
  }

  /** Reads a switch such as `?i-s` up to its `)` or `:`, if one comes next. */
  #switchOptions(token: RegExp): boolean {
    const letters = this.take(token)?.[1].toLowerCase();
    let isOn = true;
    for (const letter of letters ?? '') {
      if (letter === '+' || letter === '-') isOn = letter === '+';
      else this.#options = this.#options.replace(letter, '') + (isOn ? letter : '');
    }
    return letters !== undefined;
  }

  #sequence(): Node {
    const items: Node[] = [];
    for (;;) {
      this.#skipComments();
      if (this.isAtEnd || this.isAt('|') || this.isAt(')')) return { kind: 'sequence', items };
      if (!this.#switchOptions(/\(\?([-+imnsx]+)\)/iy)) items.push(this.#repeated(this.#atom()));
    }
  }

  #repeated(body: Node): Node {
    this.#skipComments();
    const start = this.position;
    const match = this.take(QUANTIFIER);
    if (!match) return body;
    const [, sign, low, comma, high] = match;
    const min = sign ? Number(sign === '+') : Number(low);
    const isOpen = sign ? sign !== '?' : high === '';
    const max = isOpen ? Infinity : sign ? 1 : Number(comma ? high : low);
    if (min > max) throw this.fault(N_('the counts are in reverse order'), start);
    if ((isOpen ? min : max) > MAX_COUNT) throw this.fault(N_('the count is too large'), start);
    this.#skipComments();
    return { kind: 'repeat', body, min, max, isLazy: this.skip('?') };
  }

  #atom(): Node {
    const start = this.position;
    if (this.take(QUANTIFIER)) throw this.fault(N_('there is nothing to repeat'), start);
    if (this.skip('(')) return this.#group(start);
    if (this.skip('[')) return { kind: 'set', set: readClass(this, this.#has('i')) };
    if (this.skip('.')) return { kind: 'set', set: this.#has('s') ? ANYTHING : NOT_NEWLINE };
    const source = this.#anchor();
    if (source) return { kind: 'anchor', source, isEnd: ENDS.includes(source) };
    const name = this.#referenceName();
    if (name) {
      if (!this.#has('i')) return { kind: 'backreference', name, start };
      throw this.fault(N_('a backreference cannot ignore case'), start, 'unsupported');
    }
    const set = readClassEscape(this) ?? range(readUnit(this));
    return { kind: 'set', set: this.#has('i') ? withEitherCase(set) : set };
  }

  #anchor(): string | undefined {
    if (this.skip('^')) return this.#has('m') ? '(?<![^\\n])' : '^';
    if (this.skip('$')) return this.#has('m') ? LINE_END : TEXT_END;
    const letter = this.take(/\\([AGZzbB])/y)?.[1];
    return letter && (ANCHORS[letter] ?? wordBoundary(letter === 'B'));
  }

  #referenceName(): string | undefined {
    const start = this.position;
    const match = this.take(NAMED_REFERENCE) ?? this.take(/\\([1-9]\d*)/y);
    const name = match?.[1] ?? match?.[2];
    // \40 is a space in octal, unless there are that many groups.
    const isOctal = match?.[0] === `\\${name}` && Number(name) > Math.max(9, this.captures.length);
    if (!isOctal) return name;
    this.position = start;
    return undefined;
  }

  #group(start: number): Node {
    if (++this.#depth > MAX_NESTING) throw this.fault(N_('groups are nested too deeply'), start);
    const outerOptions = this.#options;
    const group = this.#groupContent(start);
    if (!this.skip(')')) throw this.fault(N_("unclosed '('"), start);
    this.#options = outerOptions;
    this.#depth--;
    return group;
  }

  #groupContent(start: number): Node {
    if (!this.isAt('?')) return this.#has('n') ? this.choice() : this.#capture(undefined);
    if (this.#switchOptions(/\?([-+imnsx]*):/iy)) return this.choice();
    if (this.skip('?>')) return { kind: 'atomic', body: this.choice() };
    const look = this.take(/\?(<?)([=!])/y);
    if (look) {
      const [isBehind, isNegated] = [look[1] === '<', look[2] === '!'];
      return { kind: 'look', isBehind, isNegated, body: this.choice() };
    }
    const named = this.take(GROUP_NAME);
    const name = named?.[1] ?? named?.[2];
    if (name && /^(?:\D|[1-9]\d*$)/.test(name)) return this.#capture(name);
    if (this.take(/\?\(|\?[<'][^>')-]*-/y)) {
      const message = N_('conditionals and balancing groups are not supported');
      throw this.fault(message, start, 'unsupported');
    }
    throw this.fault(name ? N_("bad group name '%s'", name) : N_('unknown kind of group'), start);
  }

  #capture(name: string | undefined): Node {
    const capture: Capture = { kind: 'capture', name, body: { kind: 'sequence', items: [] } };
    this.captures.push(capture);
    capture.body = this.choice();
    return capture;
  }
}

export function parse(pattern: string): { root: Node; captures: Capture[] } {
  const parser = new Parser(pattern);
  const root = parser.choice();
  if (parser.skip(')')) throw parser.fault(N_("unmatched ')'"), parser.position - 1);
  return { root, captures: parser.captures };
}
