import { TrigexError } from '../error.js';

/** A position in a pattern. */
export class Scanner {
  readonly pattern: string;
  position = 0;

  constructor(pattern: string) {
    this.pattern = pattern;
  }

  get isAtEnd(): boolean {
    return this.position >= this.pattern.length;
  }

  isAt(text: string): boolean {
    return this.pattern.startsWith(text, this.position);
  }

  /** Moves past the text if it comes next. */
  skip(text: string): boolean {
    const isThere = this.isAt(text);
    if (isThere) this.position += text.length;
    return isThere;
  }

  /** Moves past a token, whose RegExp is sticky, if it comes next. */
  take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.position;
    const match = token.exec(this.pattern);
    if (match) this.position = token.lastIndex;
    return match;
  }

  takeUnit(): number {
    return this.pattern.charCodeAt(this.position++);
  }

  /** An error about the text from `start` up to here. */
  fault(message: string, start: number, code: 'regex' | 'unsupported' = 'regex'): TrigexError {
    return new TrigexError(code, message, { start, end: this.position });
  }
}
