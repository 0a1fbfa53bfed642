/** The kind of a failure. Later releases may add more. */
export type ErrorCode =
  | 'syntax' | 'unknown-name' | 'argument-count' | 'type' | 'math' | 'value' | 'regex'
  | 'encoding' | 'limit' | 'host' | 'memory' | 'busy' | 'usage' | 'unsupported' | 'not-in-game';

/** A part of a string, in the offsets that `slice` takes. */
export interface Span {
  start: number;
  end: number;
}

/** The text that failed once values had been pasted in, cut down to the part around the fault. */
export interface PastedText extends Span {
  text: string;
}

interface Details extends Partial<Span> {
  hint?: string;
  pasted?: PastedText;
  side?: 'left' | 'right';
  line?: number;
  cause?: unknown;
}

/** What trigex throws. If a callback threw first, that exception is the `cause`. */
export class TrigexError extends Error implements Span {
  override readonly name = 'TrigexError';
  readonly code: ErrorCode;
  /** `source.slice(start, end)` is at fault. They are equal where something is missing. */
  readonly start: number;
  readonly end: number;
  /** A likely spelling or a signature, or ''. */
  readonly hint: string;
  readonly pasted: PastedText | undefined;
  /** The side of a comparison that failed, in whose source the span is. */
  readonly side: Details['side'];
  /** The line at fault in a pack or a test, from 1; otherwise 0. */
  readonly line: number;

  constructor(code: ErrorCode, message: string, details: Details = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.start = details.start ?? 0;
    this.end = details.end ?? this.start;
    this.hint = details.hint ?? '';
    this.pasted = details.pasted;
    this.side = details.side;
    this.line = details.line ?? 0;
  }
}

/** @internal Fills each `%s` of an English message. The name marks it for the catalogue. */
export function N_(format: string, ...values: string[]): string {
  return format.replace(/%s/g, () => values.shift() ?? '');
}

/** @internal Anything can be thrown, even an object that throws when it is printed. */
export function describeThrown(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown);
  } catch {
    return 'an exception was thrown';
  }
}

/** @internal Says where in a larger structure, such as a state, the task failed. */
export function within<T>(place: string, task: () => T): T {
  try {
    return task();
  } catch (error) {
    if (!(error instanceof TrigexError)) throw error;
    throw new TrigexError(error.code, `${place}: ${error.message}`, { hint: error.hint });
  }
}
