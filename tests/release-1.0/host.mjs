// A JavaScript host written for release 1.0. host-js.txt is what that release printed for it.

import { createEngine, TrigexError } from 'trigex';

const show = (label, value) => console.log(label, JSON.stringify(value));

function attempt(label, task) {
  try {
    show(label, task());
  } catch (error) {
    show(label, [error instanceof TrigexError, error.code, error.start, error.end]);
  }
}

const adds = [{ ID: 0x40000002, Name: 'Add', X: 90, Y: 100 }];
const engine = await createEngine({
  seed: 7,
  limits: { nesting: 20, regexSteps: 1_000_000 },
  expandGameText: false,
  alwaysPaste: false,
  host: {
    special: (body) => (body === '_zone' ? 'Tower' : undefined),
    entityById: (id) => adds.find(({ ID }) => ID === id),
    entities: () => adds,
    convertChinese: (text, to) => `${to} ${text}`,
  },
});
const { state } = engine;

state.load({
  version: 1,
  names: { x: 0, boss: [100, 95] },
  scalars: { phase: 2 },
  persistent: { dicts: { roles: new Map([['7', 'MT'], ['1', 'ST']]) } },
  me: '10FF0001',
  entities: [{ ID: '10FF0001', Name: 'Tank', JobID: 19, X: 103.5, Y: 100, InParty: true }],
});
state.set('lists', 'order', ['MT', 'ST']);
state.set('tables', 'grid', [[1, 2], [3, 4]]);
state.setEntity({ ID: 0x10ff0002, Name: 'Healer', InParty: true, Statuses: [{ ID: 48, Timer: 5 }] });
state.setPartyOrder(['10FF0002', '10FF0001']);
show('stores', engine.expand('${v:phase} ${l:order[2]} ${t:grid[2][1]} ${pd:roles[7]}'));
show('entities', engine.expand('${_me.Job} ${_party[1].Name} ${_entity[40000002].X}'));
show('host', engine.expand('${_zone} ${f:tosimpcn:北}'));

state.unset('scalars', 'phase');
state.removeEntity('10FF0002');
state.setEntities([{ ID: 'A', Name: 'Alone' }]);
state.setPlayer(10);
show('changed', engine.expand('[${v:phase}] ${_me.Name}'));

const cast = engine.regex('(?<=casts +)(?<spell>\\w+) at (\\d+)');
const captures = cast.match('Golem casts  北风 at 115');
show('captures', [cast.pattern, captures, cast.match('nothing')]);
state.setCaptures(captures);
const callout = engine.template('${spell} ${n:${1} - 100}');
show('template', [callout.source, callout.run(), callout.reads(), callout.meaning]);
show('compare', engine.compare('NumericGreater', engine.formula('${1}'), engine.formula('100')));

engine.defineFunction('twice', (value) => 2 * value, { minArgs: 1, maxArgs: 1 });
const formula = engine.formula('twice(x) + 1');
state.setName('x', 4);
const { value, findings } = formula.explain();
show('formula', [formula.run(), value, findings.length > 0]);
const { x, failed } = formula.runColumns({ x: Float32Array.of(1, 2) });
show('columns', [[...x], failed]);
show('vector', [engine.evaluate('boss'), engine.format(engine.evaluate('boss'))]);

show('lint', engine.lint('distanse(1)').map(({ kind, code, start, end }) => [kind, code, start, end]));
show('reference', Object.keys(engine.reference().find(({ names }) => names.includes('roundir'))));

attempt('syntax', () => engine.evaluate('(1 + 2'));
attempt('regex', () => engine.regex('[a'));
attempt('runaway', () => engine.regex('(a+)+$').match(`${'a'.repeat(60)}!`));
state.unsetName('x');
attempt('unset', () => formula.run());
callout.dispose();
attempt('disposed', () => callout.run());
