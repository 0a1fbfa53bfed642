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
    ['', /not JSON/],
    ['[]', /expected an object/],
    [{ version: 2, future: 1 }, /^version: /],
    [{ version: '1' }, /a number as the version/],
    [{ entities: [{ Name: null }] }, /Name: expected a value/],
    [{ scalar: {} }, /^scalar: /],
    [{ persistent: { env: {} } }, /^persistent: env: /],
    [{ lists: { a: [1, null] } }, /^lists: a: expected text/],
    [{ scalars: { 'a\0b': 1 } }, /U\+0000/],
    [{ tables: { t: [Array(3000).fill(''), ...Array(3000).fill([])] } }, /^tables: t: past/],
    [{ names: { p: [1, 2, 3] } }, /^names: p: /],
    [{ names: { 'a+b': 1 } }, /a\+b/],
    [{ me: 10000001 }, /^me: .*hex/],
    [{ party: Array(9).fill('1') }, /^party: .*8/],
    [{ entities: [{}, { Height: 1 }] }, /^entities: entity 2: Height: /],
    [{ entities: [{ X: 'east' }] }, /^entities: entity 1: X: /],
    [{ entities: [{ OwnerID: 40000001 }] }, /OwnerID: .*hex/],
    [{ entities: [{ ID: 'A' }, { ID: '0a' }] }, /earlier entity/],
    [{ entities: [{ Statuses: [{ ID: 70000 }] }] }, /Statuses: .*65535/],
  ];
  for (const [file, message] of faults) {
    assert.throws(() => engine.state.load(file), { name: 'TrigexError', message });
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

test('entities are replaced, and the party has an order', async () => {
  const engine = await createEngine();
  const member = (ID, Name) => ({ ID, Name, InParty: true });
  engine.state.setEntity(member('10000009', 'Gone'));
  engine.state.setEntities([member('10000001', 'A'), member('10000002', 'B')]);
  assert.equal(engine.expand('${_party[1].Name}${_entity[Gone].Exist}'), 'A0');
  engine.state.setPartyOrder(['10000002', 0x10000001]);
  assert.equal(engine.expand('${_party[1].Name}'), 'B');
});
