// Checks on a host's data, which may come from a file or from code that no type checker saw.

import { TrigexError } from './error.js';
import type { LogChunk, Vector } from './types.js';

export function unexpected(wanted: string, value: unknown): TrigexError {
  return new TrigexError('value', `expected ${wanted}, not ${describe(value)}`);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Promise) return 'a promise';
  return Array.isArray(value) ? 'an array' : 'an object';
}

export function asEntries(value: unknown): [string, unknown][] {
  if (value instanceof Map) return [...value];
  const isRecord = Object.prototype.toString.call(value) === '[object Object]';
  if (!isRecord) throw unexpected('an object', value);
  // V8 does this in a third of the time of Object.entries.
  return Object.keys(value as object).map((key) => [key, (value as Record<string, unknown>)[key]]);
}

/** Holes become undefined, so that they are refused and not skipped. */
export function asArray(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw unexpected('an array', value);
  return [...value];
}

export function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Number.isFinite(value)) return String(value);
  throw unexpected('text or a finite number', value);
}

export function asBytes(value: unknown): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) throw unexpected('text or bytes', value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/** C ends a log at an empty piece, so only `null` gives that one. */
export function asPieces(chunk: LogChunk, largest = Infinity): Uint8Array[] {
  if (chunk === null) return [new Uint8Array()];
  const [bytes, pieces] = [asBytes(chunk), [] as Uint8Array[]];
  for (let at = 0; at < bytes.length; at += largest) pieces.push(bytes.subarray(at, at + largest));
  return pieces;
}

export function asInteger(value: unknown, min: number, max: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) {
    return value;
  }
  throw unexpected(`a whole number from ${min} to ${max}`, value);
}

export function asNameValue(value: unknown): number | Vector {
  if (typeof value === 'number') return value;
  if (Array.isArray(value) && value.length === 2) {
    const [x, y] = value as unknown[];
    if (typeof x === 'number' && typeof y === 'number') return [x, y];
  }
  throw unexpected('a number or [x, y]', value);
}

export function asEntityId(value: unknown): number {
  if (typeof value === 'number') return asInteger(value, 0, 0xffffffff);
  if (typeof value === 'string' && /^0*[0-9a-f]{1,8}$/i.test(value)) return parseInt(value, 16);
  throw unexpected('an ID of up to 8 hex digits', value);
}

/** The names of a generated enum, which also has its numbers as keys. */
export function enumNames<Enum extends object>(members: Enum): (keyof Enum & string)[] {
  return Object.values(members).filter((name) => typeof name === 'string') as never;
}

/** The number that a C enum gives to one of its names. */
export function enumValue<Enum extends object>(
  members: Enum, name: string, kind: string,
): Enum[keyof Enum & string] {
  const value = members[name as keyof Enum & string];
  if (typeof value === 'number') return value;
  const hint = `use ${Object.keys(members).filter((key) => isNaN(Number(key))).join(', ')}`;
  throw new TrigexError('usage', `unknown ${kind} '${name}'`, { hint });
}
