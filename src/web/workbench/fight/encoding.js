// Writes an edited pack in the encoding of its original. A browser can read any encoding, but it
// writes only UTF-8.

/** By the first two bytes of a byte-order mark. */
const MARKED_ENCODINGS = new Map([[0xEFBB, 'utf-8'], [0xFFFE, 'utf-16le'], [0xFEFF, 'utf-16be']]);
const DECLARATION = /^<\?xml[^>]*>/;

/**
 * @param {string} text
 * @param {boolean} isLittleEndian
 */
function inUtf16(text, isLittleEndian) {
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let i = 0; i < text.length; i++) units.setUint16(2 * i, text.charCodeAt(i), isLittleEndian);
  return units;
}

/**
 * Turns a decoder round, by reading each byte and each pair. A character that the code page lacks
 * is written as XML's reference to it.
 * @param {string} text
 * @param {TextDecoder} decoder
 */
function inCodePage(text, decoder) {
  /** @type {Map<string, string>} Each byte is held as the character of that number. */
  const spellings = new Map();
  // It counts down so that the lowest spelling wins, as it does on Windows.
  for (let code = 0xFFFF; code >= 0x80; code--) {
    const bytes = code > 0xFF ? [code >> 8, code & 0xFF] : [code];
    spellings.set(decoder.decode(Uint8Array.from(bytes)), String.fromCharCode(...bytes));
  }
  spellings.delete('\uFFFD');
  const spelt = text.replace(/\P{ASCII}/gu, (character) =>
    spellings.get(character) ?? `&#${character.codePointAt(0)};`);
  return Uint8Array.from(spelt, (byte) => byte.charCodeAt(0));
}

/**
 * @param {ArrayBuffer} original
 * @param {string} text It declares itself as UTF-8, if at all.
 */
export function encodedLike(original, text) {
  const marked = MARKED_ENCODINGS.get(new DataView(original).getUint16(0));
  const [declaration = ''] = DECLARATION.exec(new TextDecoder(marked).decode(original)) ?? [];
  const restored = text.replace(DECLARATION, () => declaration);
  if (marked === 'utf-8') return new Blob(['\uFEFF', restored]);
  if (marked) return new Blob([inUtf16(`\uFEFF${restored}`, marked === 'utf-16le')]);
  const [, declared = 'utf-8'] = /encoding\s*=\s*["']([^"']*)/.exec(declaration) ?? [];
  if (/^utf-?8$/i.test(declared)) return new Blob([declaration ? restored : text]);
  if (/^(utf|unicode)/i.test(declared)) return new Blob([text]);
  return new Blob([inCodePage(restored, new TextDecoder(declared))]);
}
