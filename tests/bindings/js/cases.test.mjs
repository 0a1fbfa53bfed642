// The language's cases, compiled and also with every placeholder pasted.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

import { createEngine, readLines, TrigexError } from './support.mjs';

const FOLDER = 'tests/cases';
const DECIMAL = /-?\d+(?:\.\d+)?/g;
const LONG_FRACTION = /\.\d{10}/;

// The last digits of libm's functions differ from one target to another.
function isClose(a, b) {
  return Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(a), Math.abs(b));
}

function isSameText(expected, actual) {
  const [wanted, got] = [expected, actual].map((text) => text.match(DECIMAL) ?? []);
  return expected.replace(DECIMAL, '0') === actual.replace(DECIMAL, '0')
    && wanted.every((number, i) => number === got[i]
      || (LONG_FRACTION.test(`${number} ${got[i]}`) && isClose(Number(number), Number(got[i]))));
}

function isSame(expected, actual) {
  if (typeof expected !== typeof actual) return false;
  if (Array.isArray(expected)) return expected.every((part, i) => isSame(part, actual[i]));
  return typeof expected === 'string' ? isSameText(expected, actual) : isClose(expected, actual);
}

/**
 * Reads JSON with each object as a Map. A dict's order is part of its value, and JSON.parse would
 * move keys such as "7" to the front; with a mark before each key, none looks like a number.
 */
function parseInOrder(json) {
  const marked = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g, (string, colon) =>
    (colon ? `"_${string.slice(1)}` : string));
  return JSON.parse(marked, (_, value) => (value?.constructor === Object
    ? new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item]))
    : value));
}

function mismatch(engine, line) {
  const { id, mode, expr, expect, error: mustFail, state } = Object.fromEntries(parseInOrder(line));
  engine.state.load(state ?? {});
  try {
    const value = mode === 'text' ? engine.expand(expr) : engine.evaluate(expr);
    return !mustFail && isSame(expect, value) ? [] : [{ id, expr, expect, value }];
  } catch (error) {
    if (!(error instanceof TrigexError)) throw error;
    return mustFail ? [] : [{ id, expr, expect, error: error.message }];
  }
}

const files = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.jsonl') && name !== 'vec2-library.jsonl');

test('there are cases to run', () => assert.notEqual(files.length, 0));

for (const name of files) {
  for (const alwaysPaste of [false, true]) {
    test(`${name}${alwaysPaste ? ', always pasting' : ''}`, async () => {
      const engine = await createEngine({ alwaysPaste });
      const lines = readLines(`${FOLDER}/${name}`);
      const mismatches = lines.flatMap((line) => mismatch(engine, line));
      assert.deepEqual(mismatches.slice(0, 10), [], JSON.stringify(mismatches.slice(0, 10)));
    });
  }
}
