import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { build, createEngine, failure, importBuilt, readLines } from './support.mjs';

const engine = await createEngine();

async function createBrowserEngine() {
  const browserEntry = await importBuilt('index.js');
  return browserEntry.createEngine({ wasm: readFileSync(`${build}/js/trigex/trigex.wasm`) });
}

// The expected groups come from running each pattern in Mono's System.Text.RegularExpressions.
test('matches, numbers groups and refuses patterns as .NET does', () => {
  for (const line of readLines('tests/bindings/js/dotnet-regexes.jsonl')) {
    const { pattern, subject, groups, error } = JSON.parse(line);
    if (subject?.includes('😀')) continue; // one character here, and two in .NET
    if (error) assert.throws(() => engine.regex(pattern), { code: 'regex' }, line);
    else assert.deepEqual(engine.regex(pattern).match(subject), groups, line);
  }
});

test('what cannot be translated is refused, with its place', () => {
  for (const pattern of ['😀(?<a-b>c)', '😀\\p{IsThai}']) {
    assert.equal(failure('unsupported', () => engine.regex(pattern)).start, 2);
  }
});

test("a match's groups become the captures", () => {
  engine.state.setCaptures(engine.regex('(?<id>\\w+):(\\d+)(?<tail>!)?').match('> 北方:42'));
  assert.equal(engine.expand('$0 $1 $2 ${id} [${tail}]'), '北方:42 42 北方 北方 []');
});

test('templates use the same regexes, on text of any width', () => {
  assert.equal(engine.expand('${f:capture(é😀北y, 1):(?<a>北)(y)}'), 'y');
  assert.equal(engine.expand('${f:capture(é😀北y, a):(?<a>😀.)(y)}'), '😀北');
  assert.equal(engine.expand('${f:capture(x, 1):x(y)?}${f:capture(x, b):x}${f:capture(x, 7):x}'), '');
  assert.equal(engine.expand('${f:match(É):(?i)é}${f:match(a):b}'), '10');
  assert.match(failure('regex', () => engine.expand('${f:match(a):[a}')).message, /not closed/);
});

const RUNAWAYS = ['(a+)+$', '^(a|a)*$', '^(a|aa)+$', '^(\\w+\\s?)*$', '^(?:a*)*$', '^(?:a?a?)*$'];
const BAIT = `${'a'.repeat(60)}!`;

test('an exponential pattern ends in an error, in Node and as in a browser', async () => {
  for (const host of [engine, await createBrowserEngine()]) {
    for (const pattern of RUNAWAYS) {
      failure('limit', () => host.regex(pattern).match(BAIT));
      assert.equal(host.regex(pattern).match('aaaa')[0], 'aaaa');
    }
    failure('limit', () => host.expand(`\${f:match(${BAIT}):(a+)+$}`));
    assert.equal(host.expand('${f:match(a):a}'), '1');
  }
});

test('a polynomial one ends in an error too', () => {
  failure('limit', () => engine.regex(`${'.*a'.repeat(12)}[bc]`).match('a'.repeat(200)));
  failure('limit', () => engine.regex('(?:.*?:){40}').match('a:'.repeat(39)));
});

test('patterns that only look dangerous run on a long line', async () => {
  const host = await createBrowserEngine();
  const line = `${'first last|'.repeat(60)}end`;
  for (const pattern of ['^(?:.*?\\|){30}', '(?<p>\\w+ \\w+)+\\|', '^(?:fi|f|\\w| |\\|)*$']) {
    assert.notEqual(host.regex(pattern).match(line), null);
  }
});

test('a callback may match a regex of the engine that called it', async () => {
  const inner = await createEngine({
    host: { special: (body) => inner.regex('(zone)').match(body)[1] },
  });
  assert.equal(inner.expand('${_ffxivzoneid}'), 'zone');
});
