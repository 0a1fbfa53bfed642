// The shapes, waymarks and head markers that packs draw.

import { formatId } from './entity.js';
import type { Library, Visitor } from './library.js';
import type { Structs } from './native.js';
import { toStringOffset } from './offsets.js';
import type { Pack } from './pack.js';
import { locate, type Located } from './part.js';

/**
 * Its `kind` is 'shape', 'waymark' or 'marker'. `outline` and `hole` are x, y, x, y and so on, and
 * `start` and `end` are its block in the attribute's value.
 */
export interface Drawing extends Located<Omit<Structs['tx_drawing'], 'bearer' | 'inside'>> {
  /** The ID of the entity that has a marker. */
  bearer: string | undefined;
  /** The IDs of the players who stand in a shape. */
  inside: string[];
}

/** @internal Gives what `list` shows to its callback. */
export function collectDrawings(
  library: Library, packs: readonly Pack[], list: (visit: Visitor) => unknown,
): Drawing[] {
  return library.collect('tx_drawing', (struct) => {
    const drawing = locate(library, packs, struct);
    const source = drawing.attribute?.value ?? '';
    return {
      ...drawing,
      bearer: drawing.bearer === 0 ? undefined : formatId(drawing.bearer),
      inside: drawing.inside.map(formatId),
      start: toStringOffset(source, drawing.start),
      end: toStringOffset(source, drawing.end),
    };
  }, list);
}
