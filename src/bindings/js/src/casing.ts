const DOTLESS_I = 0x131;

/** Changes case one character for one and in no language, as .NET does: ß, ı and İ stay. */
export function mapCase(codePoint: number, to: 'upper' | 'lower'): number {
  if (codePoint === DOTLESS_I) return codePoint;
  const character = String.fromCodePoint(codePoint);
  const [mapped, more] = to === 'upper' ? character.toUpperCase() : character.toLowerCase();
  return more === undefined ? (mapped.codePointAt(0) ?? codePoint) : codePoint;
}
