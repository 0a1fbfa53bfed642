import type { CharSet } from './charset.js';

export interface Capture {
  kind: 'capture';
  body: Node;
  /** Undefined for a plain `( )`. */
  name: string | undefined;
}

export interface Repeat {
  kind: 'repeat';
  body: Node;
  min: number;
  max: number;
  isLazy: boolean;
}

export interface Backreference {
  kind: 'backreference';
  /** A group's name or number. */
  name: string;
  start: number;
}

/** A parsed .NET pattern. Its options, such as `(?i)`, are already worked into the nodes. */
export type Node =
  | { kind: 'set'; set: CharSet }
  | { kind: 'anchor'; source: string; isEnd: boolean } // the source is in a RegExp's syntax
  | { kind: 'sequence'; items: Node[] }
  | { kind: 'choice'; options: Node[] }
  | { kind: 'atomic'; body: Node }
  | { kind: 'look'; body: Node; isBehind: boolean; isNegated: boolean }
  | Capture
  | Repeat
  | Backreference;
