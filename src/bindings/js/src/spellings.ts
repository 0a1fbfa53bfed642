import type { Library } from './library.js';
import type { Names } from './machine.js';

/** What bare names stand for in the game, as formulas: `{ me: 'vec(${_me.XY})' }`. */
export type Spellings = Readonly<Record<string, string>>;

/** Lends the list that tx_convert() takes. A name without a spelling stands for its value. */
export function withSpellings<T>(
  library: Library, names: Names, spellings: Spellings, use: (list: number) => T,
): T {
  const texts = [...names].flatMap(([name, value]) => {
    if (Object.hasOwn(spellings, name)) return [name, spellings[name]];
    if (![value].flat().every(Number.isFinite)) return [];
    return [name, typeof value === 'number' ? String(value) : `vec(${value.join(', ')})`];
  });
  // The texts lie in one block, each ended by a NUL, and the list points into it.
  return library.withText(texts.join('\0'), (block) =>
    library.withBlock(4 * (texts.length + 1), (list) => {
      for (let i = 0, text = block; i < texts.length; i++) {
        library.setWord(list + 4 * i, text);
        text = library.bytes.indexOf(0, text) + 1;
      }
      library.setWord(list + 4 * texts.length, 0);
      return use(list);
    }));
}
