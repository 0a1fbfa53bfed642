import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import { createEngine, failure } from './support.mjs';

const spanOf = (source, { start, end }) => source.slice(start, end);

test('gives numbers, vectors and text', async () => {
  const engine = await createEngine();
  assert.equal(engine.evaluate('roundir(0.8, -4)'), 2);
  assert.deepEqual(engine.evaluate('vec(1, 2) * 3'), [3, 6]);
  assert.equal(engine.expand('\uFEFF北 😀\0 ${n: 1/4}'), '\uFEFF北 😀\0 0.25');
  assert.equal(engine.expand('a\uD800'), 'a\uFFFD');
  assert.equal(engine.format([1 / 3, 1e20]), '0.333333333333333, 100000000000000000000');
});

test('spans are string offsets, at compile time and at run time', async () => {
  const engine = await createEngine();
  const source = '😀目标 ${n: distanse(0, 0, 3, 4)}';
  const error = failure('unknown-name', () => engine.expand(source));
  assert.equal(spanOf(source, error), 'distanse');
  assert.match(error.hint, /distance/);

  const late = '😀 ${!v:北}';
  const template = engine.template(late);
  assert.match(spanOf(late, failure('value', () => template.run())), /^(\$\{!v:北\}|北)$/);
});

test('an error in pasted text has a span in that text', async () => {
  const engine = await createEngine();
  engine.state.set('captures', 'a', 'π + 北');
  assert.throws(() => engine.evaluate('1 + ${a}'), ({ pasted }) => {
    assert.equal(spanOf(pasted.text, pasted), '北');
    return true;
  });
});

test('a program follows names that change, appear, change type and go', async () => {
  const engine = await createEngine();
  const formula = engine.formula('e * 2');
  assert.equal(formula.run(), 5.4365636569181);
  engine.state.setName('other', 5);
  for (const [value, result] of [[1, 2], [4, 8], [[1, 2], [2, 4]]]) {
    engine.state.setName('e', value);
    assert.deepEqual(formula.run(), result);
  }
  engine.state.unsetName('e');
  assert.equal(formula.run(), 5.4365636569181);
  assert.equal(engine.evaluate('other'), 5);
});

test('a choice or a pasted value may make a vector, and a twentieth name is set too', async () => {
  const engine = await createEngine();
  const names = Array.from({ length: 20 }, (_, at) => `n${at}`);
  names.forEach((name) => engine.state.setName(name, 0));
  engine.state.unsetName('n3');
  names.forEach((name, at) => engine.state.setName(name, at));
  assert.equal(engine.evaluate(names.map((name) => `${name} * ${name}`).join('+')), 2470);
  engine.state.setCaptures({ 1: 'vec(1, 2)' });
  for (const source of ['n1 ? vec(2, 4) : vec(0, 0)', '2 * $1', '2 * ${1}', '-vec(-2, -4)']) {
    assert.deepEqual([engine.evaluate(source), engine.formula(source).tryRun()], [[2, 4], [2, 4]]);
  }
});

test('columns take any typed array, and a failed row is NaN', async () => {
  const engine = await createEngine();
  engine.state.load({ names: { k: 6, x: 0, y: 0 }, captures: { c: '1' } });
  const results = engine.formula('k / x + y + ${c}')
    .runColumns({ x: Int16Array.of(1, 0, 3), y: Float32Array.of(0.5, 0, 1) });
  assert.deepEqual(results, { x: Float64Array.of(7.5, NaN, 4), y: undefined, failed: 1 });
});

test('columns take and give vectors', async () => {
  const engine = await createEngine();
  engine.state.setName('p', [0, 0]);
  const formula = engine.formula('perp(p)');
  assert.deepEqual(formula.runColumns({ p: { x: [1, 2], y: [3, 4] } }),
    { x: Float64Array.of(3, 4), y: Float64Array.of(-1, -2), failed: 0 });
  assert.equal(formula.runColumns({ p: { x: [], y: [] } }).x.length, 0);
  failure('usage', () => formula.runColumns({ p: { x: [1], y: [1, 2] } }));
  failure('usage', () => formula.runColumns({}));
  failure('unknown-name', () => formula.runColumns({ q: [1] }));
  failure('value', () => formula.runColumns({ p: [1, 2] }));
});

test('results outlast the growth of the memory', async () => {
  const engine = await createEngine();
  engine.state.setName('x', 0);
  const formula = engine.formula('2 * x');
  const few = formula.runColumns({ x: [21] }).x;
  const many = formula.runColumns({ x: Float64Array.from({ length: 1e6 }, (_, i) => i) }).x;
  assert.deepEqual([...few], [42]);
  assert.ok(many.length === 1e6 && many.every((value, i) => value === 2 * i));
});

test('compares as conditions do', async () => {
  const engine = await createEngine();
  const [five, text] = [engine.formula('2 + 3'), engine.template('Été')];
  assert.equal(engine.compare('NumericGreater', five, engine.formula('4')), true);
  assert.equal(engine.compare('NumericFalse', five), false);
  assert.equal(engine.compare('StringEqualNocase', text, engine.template('éTÉ')), true);
  assert.equal(engine.compare('RegexMatch', text, engine.template('^\\w+$')), true);
  failure('unknown-name', () => engine.compare('Alike', text, text));
  const other = await createEngine();
  failure('usage', () => other.compare('NumericTrue', five));
});

test("changes case by the runtime's tables, one character for one", async () => {
  const engine = await createEngine();
  assert.equal(engine.expand('${f:toupper:straße ıé𐐨}'), 'STRAßE ıÉ𐐀');
  assert.equal(engine.expand('${f:tolower:İΟΔΟΣ}'), 'İοδοσ');
});

test("tells the time by the runtime's clock and zone", async (t) => {
  const engine = await createEngine();
  t.mock.method(Date, 'now', () => 175_000); // one Eorzean hour
  assert.equal(engine.evaluate('nextETms(02:00)'), 175_000);
  process.env.TZ = 'Asia/Tokyo';
  assert.equal(engine.expand('${f:localtime(HH):0}'), '09');
});

test('limits, the seed and the options hold after the names are replaced', async () => {
  const options = { limits: { nesting: 3 }, seed: 7, expandGameText: true };
  const engines = [await createEngine(options), await createEngine(options)];
  for (const engine of engines) {
    engine.state.load({ names: { x: 1 }, captures: { chat: '${n: 1 + 1}' } });
    failure('limit', () => engine.evaluate('((((((x))))))'));
    assert.equal(engine.expand('${chat}'), '2');
  }
  assert.equal(...engines.map((engine) => engine.evaluate('random(0, 1e9)')));
  await assert.rejects(createEngine({ limits: { nesting: 0 } }), { code: 'value' });
  await assert.rejects(createEngine({ limits: { depth: 1 } }), { code: 'usage' });
});

test('engines without a seed differ', async () => {
  const draw = async () => (await createEngine()).expand('${n: random(0, 1e9)}'.repeat(3));
  assert.notEqual(await draw(), await draw());
});

test('the deepest nesting fits the stack, and deeper is an error', async () => {
  const engine = await createEngine();
  const nest = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;
  assert.equal(engine.evaluate(nest('abs(', ')', 199)), 1);
  assert.equal(engine.expand(nest('${n:', '}', 199)), '1');
  failure('limit', () => engine.evaluate(nest('(', ')', 100_000)));
  failure('limit', () => engine.expand(nest('${n:', '}', 100_000)));
});

test('lints, explains and lists what is read', async () => {
  const engine = await createEngine();
  const source = 'θ(0, 0, ${北}^2, 1)';
  assert.ok(engine.lint(source).some(({ code }) => code === 'pasted-sign'));
  const formula = engine.formula(source);
  assert.equal(formula.meaning, 'heading');
  assert.deepEqual(formula.reads().map((read) => [read.from, read.name, spanOf(source, read)]),
    [['captures', '北', '${北}']]);
  assert.equal(formula.explain().error.code, 'unknown-name');
  engine.state.set('captures', '北', -3);
  const { value, findings } = formula.explain();
  assert.equal(value, formula.run());
  assert.ok(findings.some(({ kind, detail }) => kind === 'step' && detail === '-9'));
});

test('the reference has names, aliases and examples that run', async () => {
  const engine = await createEngine();
  const topic = engine.reference().find(({ names }) => names.includes('angle'));
  assert.equal(topic.kind, 'function');
  assert.ok(topic.names.includes('θ'));
  assert.equal(engine.format(engine.evaluate(topic.example)), topic.result);
});

test('wrong calls are errors', async () => {
  const engine = await createEngine();
  const formula = engine.formula('1');
  formula.dispose();
  formula.dispose();
  failure('usage', () => formula.run());
  failure('usage', () => engine.evaluate(5));
  failure('usage', () => engine.lint('1', 'numeric'));
  await assert.rejects(createEngine({ wasm: 'absent.wasm' }), /cannot load absent\.wasm/);
});

test('programs that are dropped are freed, and those that are kept still run', async (t) => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const instantiate = t.mock.method(WebAssembly, 'instantiate');
  const engine = await createEngine();
  const { memory } = (await instantiate.mock.calls[0].result).exports;
  const kept = engine.formula('6 * 7');
  const source = 'x'.repeat(100_000);
  for (let round = 0; round < 40; round++) {
    for (let i = 0; i < 10; i++) engine.template(source).run();
    collectGarbage();
    await setImmediate();
  }
  assert.ok(memory.buffer.byteLength < 20e6, `${memory.buffer.byteLength} bytes for 40 MB of text`);
  assert.equal(kept.run(), 42);
});

test('tryRun gives undefined where run throws, and the engine goes on', async () => {
  const special = () => assert.fail('the host is down');
  const engine = await createEngine({ host: { special } });
  engine.state.setName('x', 0);
  const formula = engine.formula('1 / x');
  assert.equal(formula.tryRun(), undefined);
  assert.equal(engine.template('${_zone}').tryRun(), undefined);
  engine.state.setName('x', 4);
  assert.deepEqual([formula.tryRun(), formula.run()], [0.25, 0.25]);
});

test("an editor's calls count in string offsets", async () => {
  const engine = await createEngine();
  engine.state.set('lists', '顺序', ['MT']);
  const [completion] = engine.complete('😀 ${l:顺', 'template');
  assert.deepEqual([completion.start, completion.text.slice(0, 2)], [7, '顺序']);

  const source = '😀${n:θ(1, ';
  const pieces = engine.highlight(source, 'template').map((it) => [spanOf(source, it), it.syntax]);
  assert.deepEqual(pieces.slice(4, 7), [['θ', 'function'], ['(', 'bracket'], ['1', 'number']]);
  const { topic, param, argument } = engine.signature('roundir(0.8, ');
  assert.deepEqual([topic.kind, argument, spanOf(topic.params, param)], ['function', 1, 'n']);
  assert.equal(engine.signature('1 + '), undefined);
});

test('convert gives what Triggernometry takes, with the same value', async () => {
  const engine = await createEngine();
  engine.state.setName('boss', [100, 96]);
  const converted = engine.convert('d(boss, vec(103, 100))');
  assert.doesNotMatch(converted, /boss|vec/);
  assert.equal(engine.evaluate(converted), 5);
  failure('unsupported', () => engine.convert('boss * 2'));
  assert.equal(engine.convert('boss.y', 'formula', { boss: 'vec(${_tgt.XY})' }), '${_tgt.Y}');
});

test('messages come in the chosen language, and results stay as they are', async () => {
  const chinese = await createEngine({ language: 'zh-CN' });
  const { message, hint } = failure('unknown-name', () => chinese.evaluate('distanse(1)'));
  assert.match(message, /函数.*distanse/);
  assert.match(hint, /[\u4e00-\u9fff].*distance/);
  assert.equal(chinese.lint('distanse(1)')[0].text, message);
  assert.equal(chinese.expand("unknown function 'x'"), "unknown function 'x'");
  await assert.rejects(createEngine({ language: 7 }), { code: 'usage', message: /^language: / });
});

test('a formula as a function follows its names when their slots change', async () => {
  const engine = await createEngine();
  engine.state.load({ names: { a: 0, x: 0, y: 0 } });
  const quotient = engine.formula('x / y').asFunction('x', 'y');
  assert.equal(quotient(6, 3), 2);
  engine.state.load({ names: { y: 0 } });
  engine.state.setName('x', 0);
  assert.equal(quotient(8, 2), 4);
  failure('math', () => quotient(1, 0));
  failure('unknown-name', () => engine.formula('x').asFunction('z'));
  failure('math', () => quotient(1));
  engine.state.load({ names: { a: 0, b: 0, c: 0, x: 0, y: 0 } });
  const five = engine.formula('a + 2 * b + 3 * c + x / y').asFunction('a', 'b', 'c', 'x', 'y');
  assert.equal(five(1, 10, 100, 8, 2), 325);
});

test('a comparison says which side failed, and a look-up what it missed', async () => {
  const engine = await createEngine();
  engine.state.set('lists', 'order', ['MT']);
  const [left, right] = [engine.formula('1'), engine.formula('1 + ${l:order[1]} * 2')];
  const error = failure('unknown-name', () => engine.compare('NumericGreater', left, right));
  assert.deepEqual([error.side, error.end > error.start], ['right', true]);
  assert.equal(engine.lookUp('l:order[1]'), 'MT');
  const blank = engine.template('${l:order[0]}');
  assert.deepEqual([blank.run(), blank.misses().map(({ from }) => from)], ['', ['lists']]);
});

test("chat that is stored from a template's result stays text", async () => {
  const engine = await createEngine();
  engine.state.setCaptures({ chat: '${n:1+1}' });
  engine.state.set('scalars', 'kept', engine.template('${chat}').runToStore());
  engine.state.set('scalars', 'copy', engine.state.get('scalars', 'kept', { toStore: true }));
  assert.equal(engine.expand('${v:kept} ${v:copy}'), '${n:1+1} ${n:1+1}');
});

test('variables are set as people type them', async () => {
  const engine = await createEngine();
  engine.state.setTyped('lists', 'sides', '左，右');
  engine.assign('d:spot = MT=1, ST=2');
  assert.equal(engine.expand('${l:sides[2]} ${d:spot[ST]}'), '右 2');
  assert.equal(engine.state.getTyped('lists', 'sides'), '左, 右');
});

test('a formula for the game has none of the additions', async () => {
  const engine = await createEngine();
  assert.equal(engine.formula('2 * 3', { forGame: true }).run(), 6);
  failure('not-in-game', () => engine.formula('2π', { forGame: true }).run());
});
