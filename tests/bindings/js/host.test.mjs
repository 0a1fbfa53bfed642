import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createEngine, failure } from './support.mjs';

test('the host answers special names that the state lacks', async () => {
  const answers = { _since: 3, '_const[端口]': '五'.repeat(1e6) };
  const engine = await createEngine({ host: { special: (body) => answers[body] } });
  assert.equal(engine.expand('${_since}|${f:length:${_const[端口]}}|${_const[no]}'), '3|1000000|');
  engine.state.set('specials', '_since', 9);
  assert.equal(engine.expand('${_since}'), '9');
  const alone = await createEngine();
  failure('host', () => alone.expand('${_since}'));
});

test('the host supplies entities, listing them once in a run', async (t) => {
  const all = [{ ID: 0xe0000001, Name: 'Boss', X: 3 }, { ID: '10000001', Name: 'Tank', JobID: 19 }];
  const entities = t.mock.fn(() => all);
  const entityById = (id) => all.find(({ ID }) => ID === id);
  const engine = await createEngine({ host: { entities, entityById } });
  assert.equal(engine.expand('${_entity[E0000001].X} ${_entity[E0000002].Exist}'), '3 0');
  const template = engine.template('${_entity[Tank].Job} ${_entity[X > 1].Name}');
  assert.equal(template.run(), 'PLD Boss');
  assert.equal(entities.mock.callCount(), 1);
  all[0].Name = 'Add';
  assert.equal(template.run(), 'PLD Add');
});

test('the host converts Chinese', async () => {
  const engine = await createEngine({ host: { convertChinese: (text, to) => `${to} ${text}` } });
  assert.equal(engine.expand('${f:tosimpcn:東}, ${f:totradcn:东}'), 'simplified 東, traditional 东');
});

test('the host defines functions', async () => {
  const engine = await createEngine();
  engine.defineFunction('Twice', (x) => 2 * x);
  engine.defineFunction('count', (...args) => args.length, { maxArgs: Infinity });
  engine.state.load({ names: { x: 4 } });
  assert.equal(engine.evaluate('twice(x) + count(1, 2, 3)'), 11);
  assert.deepEqual([...engine.formula('twice(x)').runColumns({ x: [1, 2] }).x], [2, 4]);
  failure('argument-count', () => engine.evaluate('twice(1, 2)'));
});

const USES = ['${_since}', '${_entity[40000001].X}', '${_entity[Boss].X}', '${f:tosimpcn:東}',
  '${n: f()}'];

async function engineThatCalls(callback) {
  const engine = await createEngine({
    host: { special: callback, entityById: callback, entities: callback, convertChinese: callback },
  });
  engine.defineFunction('f', callback, { minArgs: 0, maxArgs: 0 });
  return engine;
}

test("a callback's exception is the error's cause, and never unwinds through C", async () => {
  for (const thrown of [new RangeError('no answer'), undefined, Object.create(null)]) {
    const engine = await engineThatCalls(() => {
      throw thrown;
    });
    // Unwinding would leak some of C's stack each time, and leave the state locked.
    for (let round = 0; round < 500; round++) {
      for (const use of USES) {
        assert.equal(failure('host', () => engine.expand(use)).cause, thrown);
      }
    }
    engine.state.load({ names: { x: 0 }, scalars: { a: 'well' } });
    assert.equal(engine.expand('${v:a}'), 'well');
    failure('host', () => engine.formula('x + f()').runColumns({ x: [1, 2] }));
  }
});

test('the error says what was thrown, and where', async () => {
  const engine = await engineThatCalls(() => {
    throw new Error('no answer');
  });
  const { message, start, end } = failure('host', () => engine.expand('北 ${_since}'));
  assert.match(message, /no answer/);
  assert.match('北 ${_since}'.slice(start, end), /^(\$\{)?_since\}?$/);
});

test("a host's function cannot use its engine, even from a formula without placeholders", async () => {
  const engine = await createEngine();
  let task;
  engine.defineFunction('f', () => task());
  engine.state.setName('x', 1);
  const [outer, inner] = [engine.formula('x + f()'), engine.formula('x')];
  inner.run();
  for (task of [() => inner.run(), () => outer.dispose(), () => engine.state.setName('x', 2)]) {
    assert.equal(failure('host', () => outer.run()).cause.code, 'busy');
  }
  task = () => 2;
  assert.equal(outer.run(), 3);
});

test('a promise is not an answer', async () => {
  const engine = await engineThatCalls(async () => 1);
  for (const use of USES) assert.match(failure('host', () => engine.expand(use)).message, /promise/);
});

test('a callback may use another engine, but not its own', async () => {
  let task;
  const engine = await createEngine({ host: { special: () => task() } });
  const other = await createEngine();
  const template = engine.template('${_since}');
  const forbidden = [
    () => template.run(),
    () => template.dispose(),
    () => engine.evaluate('1'),
    () => engine.state.load({}),
    () => engine.state.setName('x', 1),
    () => engine.state.set('scalars', 'a', 1),
    () => engine.state.setEntities([]),
    () => engine.defineFunction('g', () => 1),
  ];
  for (task of forbidden) assert.equal(failure('host', () => template.run()).cause.code, 'busy');
  task = () => other.evaluate('6 * 7');
  assert.equal(template.run(), '42');
});
