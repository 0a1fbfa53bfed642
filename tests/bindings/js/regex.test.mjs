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
    if (error) assert.throws(() => engine.regex(pattern), { code: 'regex' }, line);
    else assert.deepEqual(engine.regex(pattern).match(subject), groups, line);
  }
});

test('what a RegExp cannot do is refused, with its place', () => {
  for (const pattern of ['😀(?(a)b|c)', '😀(?<a-b>c)', '😀\\1(a)', '😀\\p{IsThai}']) {
    assert.equal(failure('unsupported', () => engine.regex(pattern)).start, 2);
  }
  failure('regex', () => engine.regex('('.repeat(100_000)));
  failure('regex', () => engine.regex('[a-'.repeat(100_000)));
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
  assert.match(failure('regex', () => engine.expand('${f:match(a):[a}')).message, /unclosed/);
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

test('options that all match nothing are exponential on any text', async () => {
  for (const host of [engine, await createBrowserEngine()]) {
    for (const pattern of ['(?:a?|b?){40}$', '^(?:(?:|x*)y?){40}(?!)']) {
      failure('limit', () => host.regex(pattern).match('zz'));
    }
    failure('limit', () => host.regex('(?:a?|b?){40}(?!)').match(''));
    assert.equal(host.regex('^(?:a?|b?){4}$').match('ab')[0], 'ab');
  }
});

test('Node also stops a polynomial one', () => {
  failure('limit', () => engine.regex(`${'.*a'.repeat(12)}b`).match('a'.repeat(200)));
  failure('limit', () => engine.regex('(?:.*?:){40}').match(':'.repeat(39)));
  failure('limit', () => engine.regex('.*?:'.repeat(40)).match('a:'.repeat(39)));
});

test('a wildcard that runs to the end is exponential only before a newline', async () => {
  const value = '1.5 '.repeat(50);
  for (const host of [engine, await createBrowserEngine()]) {
    for (const ending of ['(?<fov>.+)*$', '(?<fov>.+)+$', '(?<fov>.+)+\\z']) {
      const regex = host.regex(`^fov ${ending}`);
      assert.equal(regex.match(`fov ${value}`).fov, value);
      failure('limit', () => regex.match(`fov ${value}\nmore`));
    }
    assert.equal(host.regex('(a+)+').match(BAIT)[1], BAIT.slice(0, -1));
  }
});

// Starting the watchdog takes a hundred times as long as such a match.
test('ordinary patterns need no watchdog, whether they match or not', async (t) => {
  const { Regex } = await importBuilt('regex/regex.js');
  const watchdog = t.mock.fn((task) => task());
  const settings = { steps: 10_000_000, watchdog };
  const lines = ['14:40000001:Golem:9B00:Swing:', '15:40000001:Golem:9B00:Swing:', '14:1:Tank:7:']
    .map((start) => `[20:14:07.120] Event ${start}${'348652:'.repeat(50)}`);
  for (const pattern of [
    '14:(.*?):(.*?):9B00:(.*?):',
    '1[56]:(.+?):(.+?):(?:9B00|9B01):(.+?):(.+?):(.+?):(.+?):(.+?):',
    '^.{15}\\S+ 14:(.*):(.*):9B00:(.*)$',
    '14:[^:]*:[^:]*:9B01:(.*):(.*):(.*):(.*):(.*):(.*):x',
    '.*\\bGolem\\b.*Swing.*',
  ]) {
    for (const line of lines) {
      const captures = new Regex(pattern, settings).match(line);
      assert.deepEqual(Object.values(captures ?? {}), [...line.match(pattern) ?? []], pattern);
      assert.equal(watchdog.mock.callCount(), 0, `${pattern} on ${line}`);
    }
  }
});

test('blocks and POSIX names are read as the C library reads them', () => {
  assert.equal(engine.regex('\\p{IsArrows}\\p{IsGeometricShapes}').match('go →■')[0], '→■');
  assert.equal(engine.regex('[[:alpha:]]').match('a:[')[0], '[');
});

test('the patterns that triggers use are not refused in a browser', async () => {
  const host = await createBrowserEngine();
  const line = `${'field:'.repeat(60)}end`;
  for (const pattern of ['^(?:[^:]*:)*end$', '^(?:.*?:){30}', '(.*):(.*):(.*):(.*)', '(?:\\w|:)+$']) {
    assert.notEqual(host.regex(pattern).match(line), null);
  }
});
