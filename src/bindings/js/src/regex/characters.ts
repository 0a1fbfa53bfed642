// The parts of a .NET pattern that stand for one character: escapes and classes.

import { N_ } from '../error.js';
import {
  type CharSet, complement, intersection, range, unicodeClass, union, withEitherCase,
} from './charset.js';
import type { Scanner } from './scanner.js';

export const WORD = '\\p{L}\\p{Mn}\\p{Nd}\\p{Pc}';
export const MAX_NESTING = 200;

const SHORTHANDS: Record<string, string> = { d: '\\p{Nd}', s: '\\p{White_Space}', w: WORD };
const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const CATEGORY = /^(?:L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfson]?)$/;
const WORD_CHARACTER = new RegExp(`[${WORD}]`, 'u');

/** A RegExp knows no Unicode blocks. These are those of the game's languages and glyphs. */
const BLOCKS = new Map<string, CharSet>([
  ['IsBasicLatin', range(0x0000, 0x007f)],
  ['IsLatin-1Supplement', range(0x0080, 0x00ff)],
  ['IsLatinExtended-A', range(0x0100, 0x017f)],
  ['IsLatinExtended-B', range(0x0180, 0x024f)],
  ['IsGreek', range(0x0370, 0x03ff)],
  ['IsGreekandCoptic', range(0x0370, 0x03ff)],
  ['IsCyrillic', range(0x0400, 0x04ff)],
  ['IsHangulJamo', range(0x1100, 0x11ff)],
  ['IsGeneralPunctuation', range(0x2000, 0x206f)],
  ['IsArrows', range(0x2190, 0x21ff)],
  ['IsEnclosedAlphanumerics', range(0x2460, 0x24ff)],
  ['IsGeometricShapes', range(0x25a0, 0x25ff)],
  ['IsMiscellaneousSymbols', range(0x2600, 0x26ff)],
  ['IsCJKSymbolsandPunctuation', range(0x3000, 0x303f)],
  ['IsHiragana', range(0x3040, 0x309f)],
  ['IsKatakana', range(0x30a0, 0x30ff)],
  ['IsBopomofo', range(0x3100, 0x312f)],
  ['IsHangulCompatibilityJamo', range(0x3130, 0x318f)],
  ['IsCJKUnifiedIdeographsExtensionA', range(0x3400, 0x4dbf)],
  ['IsCJKUnifiedIdeographs', range(0x4e00, 0x9fff)],
  ['IsHangulSyllables', range(0xac00, 0xd7af)],
  ['IsPrivateUse', range(0xe000, 0xf8ff)],
  ['IsPrivateUseArea', range(0xe000, 0xf8ff)],
  ['IsCJKCompatibilityIdeographs', range(0xf900, 0xfaff)],
  ['IsHalfwidthandFullwidthForms', range(0xff00, 0xffef)],
]);

function namedSet(scanner: Scanner, name: string, start: number): CharSet {
  const set = CATEGORY.test(name) ? unicodeClass(`\\p{${name}}`) : BLOCKS.get(name);
  if (set) return set;
  throw name.startsWith('Is')
    ? scanner.fault(N_("the Unicode block '%s' is not supported", name), start, 'unsupported')
    : scanner.fault(N_("unknown Unicode category '%s'", name), start);
}

/** Reads `\d`, `\W`, `\p{Lu}` or the like, if one comes next. */
export function readClassEscape(scanner: Scanner): CharSet | undefined {
  const start = scanner.position;
  const match = scanner.take(/\\(?:([dsw])|(p)\{([^}]*)\})/iy);
  if (!match) return undefined;
  const letter = match[1] ?? match[2];
  const set = match[1]
    ? unicodeClass(SHORTHANDS[letter.toLowerCase()])
    : namedSet(scanner, match[3], start);
  return letter === letter.toLowerCase() ? set : complement(set);
}

/** Reads one unit, plain or escaped. */
export function readUnit(scanner: Scanner): number {
  const start = scanner.position;
  if (!scanner.skip('\\')) return scanner.takeUnit();
  if (scanner.isAtEnd) throw scanner.fault(N_("the pattern ends in '\\'"), start);

  const [, hex2, hex4, octal, control] =
    scanner.take(/x([\da-fA-F]{2})|u([\da-fA-F]{4})|([0-7]{1,3})|c([@-_a-z])/y) ?? [];
  if (hex2 ?? hex4) return parseInt(hex2 ?? hex4, 16);
  if (octal) return parseInt(octal, 8) & 0xff;
  if (control) return control.charCodeAt(0) & 0x1f;

  const unit = scanner.takeUnit();
  const character = String.fromCharCode(unit);
  if (character in CONTROLS) return CONTROLS[character];
  if (!WORD_CHARACTER.test(character)) return unit;
  throw scanner.fault(N_("bad escape '%s'", `\\${character}`), start);
}

/** Reads `a` or `a-z`. A hyphen is itself where it cannot make a range, as in `[\w-']`. */
function readRange(scanner: Scanner): CharSet {
  const start = scanner.position;
  // .NET reads [:alpha:] as its bracket alone.
  const first = scanner.take(/\[:\w*:\]/y) ? '['.charCodeAt(0) : readUnit(scanner);
  if (!scanner.take(/-(?=[^[\]])/y)) return range(first);
  if (readClassEscape(scanner)) throw scanner.fault(N_('a range cannot end in a class'), start);
  const last = readUnit(scanner);
  if (last < first) throw scanner.fault(N_('the range is in reverse order'), start);
  return range(first, last);
}

/** Reads the rest of a class whose `[` has been read. */
export function readClass(scanner: Scanner, ignoresCase: boolean, depth = 0): CharSet {
  const start = scanner.position - 1;
  if (depth > MAX_NESTING) throw scanner.fault(N_('classes are nested too deeply'), start);
  const isNegated = scanner.skip('^');
  const members: CharSet[] = [];
  let removed: CharSet | undefined;
  while (members.length === 0 || !scanner.skip(']')) {
    if (scanner.isAtEnd) throw scanner.fault(N_("unclosed '['"), start);
    if (removed) throw scanner.fault(N_('a subtraction must come last in its class'), start);
    if (members.length > 0 && scanner.skip('-[')) {
      removed = readClass(scanner, ignoresCase, depth + 1);
    } else {
      members.push(readClassEscape(scanner) ?? readRange(scanner));
    }
  }
  const listed = ignoresCase ? withEitherCase(union(members)) : union(members);
  const set = isNegated ? complement(listed) : listed;
  return removed ? intersection(set, complement(removed)) : set;
}
