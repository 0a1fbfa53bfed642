import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createEngine, failure } from './support.mjs';

const FILE = {
  version: 1,
  names: { θ: 0.5, boss: [100, 95] },
  captures: { 1: '7CD2', x: 103.5 },
  scalars: { phase: 2 },
  lists: { order: ['MT', 'ST'], none: [] },
  dicts: { side: { '7CD2': 'in' } },
  tables: { t: [['a', 'b'], ['c']] },
  persistent: { scalars: { phase: 'kept' } },
  env: { X0: '100' },
  specials: { _since: '3' },
  me: '10FF0001',
  party: ['10FF0002', '10FF0001'],
  entities: [
    { ID: '10FF0001', Name: 'Tank', X: 103.5, InParty: true, Statuses: [{ ID: 50, Timer: 9.5 }] },
    { ID: '10FF0002', Name: 'Healer', InParty: 1, TargetID: 'E0000000' },
  ],
};
const PROBE = '${n: θ + boss.y} $1 ${x} ${v:phase} ${l:order[2]} ${el:none} ${d:side[$1]} '
  + '${t:t[2][1]} ${pv:phase} ${env:x0} ${_since} ${_me.X} ${_me.StatusTimer(50)} '
  + '${_party[1].Name, TargetID}';
const ANSWER = '95.5 7CD2 103.5 2 ST 1 in b kept 100 3 103.5 9.5 Healer, E0000000';

test('loads a state file: parsed, as text, and as Windows saves it', async () => {
  const engine = await createEngine();
  const text = JSON.stringify(FILE, null, '\t');
  for (const file of [FILE, text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
    engine.state.load(file);
    assert.equal(engine.expand(PROBE), ANSWER);
    engine.state.load({});
    assert.equal(engine.expand('${v:phase}${n: θ ?? 0}'), '0');
  }
});

test("a dict keeps the file's order, also for keys that look like numbers", async () => {
  const engine = await createEngine();
  engine.state.load('{"dicts": {"d": {"9": "\\": \\\\", "a" : 2, "1": 3, "__proto__": 4}}}');
  assert.equal(engine.expand('${d:d.joinall}'), '9=": \\,a=2,1=3,__proto__=4');
});

test('a faulty state names the place, and changes nothing', async () => {
  const engine = await createEngine();
  engine.state.load(FILE);
  const template = engine.template(PROBE);
  const faults = [
    ['', 'syntax', /JSON/],
    ['[]', 'value', /expected an object/],
    [{ version: 2, future: 1 }, 'unsupported', /^version: /],
    [{ version: '1' }, 'value', /^version: .*number/],
    [{ entities: [{ Name: null }] }, 'value', /Name: expected/],
    [{ scalar: {} }, 'unknown-name', /^scalar: /],
    [{ persistent: { env: {} } }, 'unknown-name', /^persistent\.env: /],
    [{ lists: { a: [1, null] } }, 'value', /^lists\.a\[1\]: expected/],
    [{ scalars: { 'a\0b': 1 } }, 'syntax', /NUL/],
    [{ tables: { t: [Array(3000).fill(''), ...Array(3000).fill([])] } }, 'limit', /^tables\.t: past/],
    [{ names: { p: [1, 2, 3] } }, 'value', /^names: p: /],
    [{ names: { 'a+b': 1 } }, 'unknown-name', /a\+b/],
    [{ me: 10000001 }, 'value', /^me: .*hex/],
    [{ party: Array(9).fill('1') }, 'value', /^party: .*8/],
    [{ entities: [{}, { Height: 1 }] }, 'unknown-name', /^entities\[1\]\.Height: /],
    [{ entities: [{ X: 'east' }] }, 'value', /^entities\[0\]\.X: /],
    [{ entities: [{ OwnerID: 40000001 }] }, 'value', /OwnerID: .*hex/],
    [{ entities: [{ ID: 'A' }, { ID: '0a' }] }, 'value', /earlier entity/],
    [{ entities: [{ Statuses: [{ ID: 70000 }] }] }, 'value', /Statuses.*65535/],
  ];
  for (const [file, code, message] of faults) {
    assert.match(failure(code, () => engine.state.load(file)).message, message);
    assert.equal(template.run(), ANSWER);
  }
});

test('a compiled program sees each change', async () => {
  const engine = await createEngine();
  const { state } = engine;
  const template = engine.template('$1|${l:a.join}|${pd:a[k]}|${_me.XY}');
  state.setCaptures({ 1: 'old', 2: 'gone' });
  state.set('lists', 'a', [1, 2, 3]);
  state.set('persistent.dicts', 'a', new Map([['K', 'v']]));
  state.setEntity({ ID: 0xe0000001, PosX: 1, PosY: 2 });
  state.setPlayer('e0000001');
  assert.equal(template.run(), 'old|1,2,3|v|1, 2');

  state.setCaptures({ 1: 'new' });
  state.set('lists', 'a', [4]);
  state.unset('persistent.dicts', 'a');
  state.setEntity({ ID: 'E0000001', X: 5 });
  assert.equal(template.run() + engine.expand('$2'), 'new|4||5, 2');

  failure('value', () => state.set('lists', 'a', [5, {}]));
  failure('usage', () => state.set('list', 'a', []));
  state.removeEntity('E0000001');
  assert.equal(template.run(), 'new|4||0, 0');
});

test('what was set can be read back, and saved', async () => {
  const [engine, other] = [await createEngine(), await createEngine()];
  const { state } = engine;
  state.load(FILE, { dicts: { side: new Map([['9', 'a'], ['1', 'b']]) } });
  assert.equal(state.get('scalars', 'phase'), '2');
  assert.equal(state.get('scalars', 'none'), undefined);
  assert.deepEqual(state.keys('lists').map((name) => state.get('lists', name)), [['MT', 'ST'], []]);
  assert.deepEqual([...state.get('dicts', 'side')], [['9', 'a'], ['1', 'b']]);
  assert.deepEqual(state.get('tables', 't'), [['a', 'b'], ['c', '']]);
  assert.deepEqual(state.entity(state.player, ['Name', 'PosX', 'InParty', 'Statuses']),
    { Name: 'Tank', PosX: 103.5, InParty: true, Statuses: [{ ID: 50, Stack: 0, Timer: 9.5 }] });
  assert.deepEqual(state.entities().map(({ TargetID }) => TargetID), ['00000000', 'E0000000']);

  state.load(FILE);
  other.state.load(Buffer.from(`\uFEFF${state.save()}`, 'utf16le'));
  assert.equal(other.expand(PROBE), ANSWER);
  other.state.setEntities(state.entities());
  assert.equal(other.expand(PROBE), ANSWER);
});

test('an entity that is refused changes nothing', async () => {
  const engine = await createEngine();
  const { state } = engine;
  state.load({ entities: [{ ID: 'A', Name: 'Old', X: '1.5' }] });
  const before = state.save();
  failure('value', () => state.setEntity({ ID: 'B', Name: 'Half', X: NaN }));
  failure('value', () => state.setEntity({ ID: 'A', Name: 'New', X: NaN }));
  failure('value', () => state.setEntities([{ ID: 'C' }, { ID: 'D', Job: 'no such job' }]));
  assert.equal(state.save(), before);
});

test('Job is a key, by name or by number', async () => {
  const engine = await createEngine();
  engine.state.setEntities([{ ID: 'A', Name: 'A', Job: 'WHM' }, { ID: 'B', Name: 'B', job: 19 }]);
  assert.equal(engine.expand('${_entity[A].JobID} ${_entity[B].Job}'), '24 PLD');
});

test('entities are replaced, and the party has an order', async () => {
  const engine = await createEngine();
  const member = (ID, Name) => ({ ID, Name, InParty: true });
  engine.state.setEntity(member('10000009', 'Gone'));
  engine.state.setEntities([member('10000001', 'A'), member('10000002', 'B')]);
  engine.state.setPlayer('10000001');
  assert.equal(engine.expand('${_party[1].Name}${_entity[Gone].Exist}'), 'A0');
  engine.state.setPartyOrder(['10000002', 0x10000001]);
  assert.equal(engine.expand('${_party[1].Name}'), 'B');
});
