// The library counts UTF-8 bytes, and JavaScript counts UTF-16 units. A lone surrogate reaches the
// library as U+FFFD, which is three bytes like the rest of its range.

function byteSize(codePoint: number): number {
  return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
}

/** Walks whole characters until `isDone`, so an offset inside one moves to its end. */
function advance(text: string, isDone: (units: number, bytes: number) => boolean) {
  let units = 0;
  let bytes = 0;
  while (units < text.length && !isDone(units, bytes)) {
    const size = byteSize(text.codePointAt(units) ?? 0);
    units += size === 4 ? 2 : 1;
    bytes += size;
  }
  return { units, bytes };
}

export function toStringOffset(text: string, byteOffset: number): number {
  return advance(text, (_, bytes) => bytes >= byteOffset).units;
}

/** For many offsets into one text: walks it once, and then answers at once. */
export function stringOffsets(text: string): (byteOffset: number) => number {
  if (!/\P{ASCII}/u.test(text)) return (byteOffset) => Math.min(byteOffset, text.length);
  const table = new Uint32Array(3 * text.length + 1);
  const { bytes: size } = advance(text, (units, bytes) => {
    table[bytes] = units;
    return false;
  });
  return (byteOffset) => (byteOffset < size ? table[byteOffset] : text.length);
}
