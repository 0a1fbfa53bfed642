import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createEngine, failure } from './support.mjs';

const PACK = `<?xml version="1.0" encoding="utf-8"?>
<TriggernometryExport><ExportedFolder Name="Tower" Enabled="true"
  RawEnvironmentVariables="who=boss"><Triggers>
<Trigger Name="Cast" Enabled="true" RegularExpression=" 14:(?&lt;id&gt;.{8}):[^:]*:9A01:"><Actions>
  <Action OrderNumber="1" ActionType="Variable" VariableOp="Increment" VariableName="casts" />
  <Action OrderNumber="2" ActionType="UseTTS" ExecutionDelayExpression="1500"
      UseTTSTextExpression="北 \${v:casts} \${_entity[\${id}].Name}" />
</Actions></Trigger>
<Trigger Name="Never" Enabled="true" RegularExpression=" 14:.{8}:[^:]*:FFFF:"><Actions>
  <Action OrderNumber="1" ActionType="UseTTS" UseTTSTextExpression="北 \${n: distanse(1)}" />
</Actions></Trigger>
</Triggers></ExportedFolder></TriggernometryExport>`;
const at = (seconds) => `2025-03-01T20:15:0${seconds}.0000000+01:00`;
const LINES = [
  `01|${at(0)}|3E7|Tower|0`,
  `02|${at(0)}|10FF0001|Tank|0`,
  `03|${at(0)}|10FF0001|Tank|13|64|0000|49|World|0|0|1|1|1|1|||100.00|94.00|0.00|0.00|0`,
  `03|${at(0)}|40000001|守卫|00|64|0000|00||9001|17001|5|5|1|1|||100.00|100.00|0.00|3.14|0`,
  `260|${at(1)}|1|1|1|1|0`,
  `20|${at(2)}|40000001|守卫|9A01|Swing|40000001|守卫|4.70|100.00|100.00|0.00|3.14|0`,
];

const effectsOf = (reports) => reports.filter(({ type }) => type === 'effect')
  .map(({ time, trigger, kind, text }) => [time, trigger.name, kind, text]);
const EFFECTS = [[3500, 'Cast', 'tts', '北 1 守卫']];

async function start(options) {
  const engine = await createEngine();
  const pack = engine.pack(PACK);
  return { engine, pack, simulator: engine.simulator({ packs: [pack], ...options }) };
}

test('a pack runs on live lines, and the host moves the clock', async () => {
  const { engine, simulator } = await start();
  assert.deepEqual(effectsOf(LINES.flatMap((line) => simulator.feed(line))), []);
  assert.equal(simulator.nextDue - simulator.time, 1500);
  assert.deepEqual(simulator.advance(1499), []);
  assert.deepEqual(effectsOf(simulator.advance(1)), EFFECTS);
  assert.equal(simulator.nextDue, undefined);
  assert.equal(engine.state.get('scalars', 'casts'), '1');
});

test('an observed line changes the fight, fires nothing and leaves the clock alone', async () => {
  const { engine, simulator } = await start();
  simulator.feed(LINES[0]);
  const now = engine.expand('${_systemtimems}');
  LINES.slice(1).forEach((line) => simulator.observe(line));
  assert.equal(engine.expand('${_me.Name} ${_entity[40000001].Name}'), 'Tank 守卫');
  assert.deepEqual([simulator.time, engine.expand('${_systemtimems}')], [0, now]);
  assert.deepEqual(effectsOf(simulator.advance()), []);
  assert.throws(() => simulator.observe('rubbish'), { name: 'TrigexError' });
});

test("a log file's bytes may be cut anywhere, and a faulty line is a note", async () => {
  const { simulator } = await start();
  const bytes = Buffer.from(`\uFEFF${[...LINES, 'rubbish'].join('\r\n')}`, 'utf16le');
  const reports = [...bytes].flatMap((byte) => simulator.feedBytes(Uint8Array.of(byte)));
  reports.push(...simulator.feedBytes(null), ...simulator.advance());
  assert.deepEqual(effectsOf(reports), EFFECTS);
  assert.deepEqual(reports.filter(({ kind }) => kind === 'log-line').map((it) => it.logLine), [7]);
  assert.throws(() => simulator.feed('rubbish'), { name: 'TrigexError' });
});

test('without packs it follows the log for the engine', async () => {
  const engine = await createEngine();
  const simulator = engine.simulator();
  const where = engine.template('${_me.Name} ${_entity[守卫].Y} ${_duration}');
  LINES.forEach((line) => simulator.feed(line));
  engine.state.setName('late', 1);
  assert.equal(where.run(), 'Tank 100 1');
  assert.match(simulator.line.parsed, /^\[20:15:02\.000\] StartsCasting 14:40000001:/);
  assert.deepEqual([simulator.zone, simulator.party], [{ name: 'Tower', id: 999 }, ['10FF0001']]);
  assert.deepEqual([simulator.pull.number, simulator.pull.outcome], [1, 'running']);
  simulator.dispose();
  assert.equal(engine.expand('${_me.Name}'), 'Tank');
});

test('onReport sees what the firing sees, for that call only', async () => {
  let seen;
  const onReport = (report, firing) => {
    if (report.type === 'effect') seen = { firing, since: firing.expand('${_sincems}'), files: firing.save() };
  };
  const { simulator } = await start({ onReport });
  LINES.forEach((line) => simulator.feed(line));
  simulator.advance();
  const other = await createEngine();
  other.state.load(...seen.files);
  assert.deepEqual([seen.since, other.expand('${id} ${env:who} ${v:casts}')], ['1500', '40000001 boss 1']);
  failure('usage', () => seen.firing.save());
});

test('a silent trigger says why', async () => {
  const { pack, simulator } = await start();
  const never = pack.parts.find(({ name }) => name === 'Never');
  simulator.watch(never);
  LINES.forEach((line) => simulator.feed(line));
  const [{ kind, event }] = simulator.why(never);
  assert.deepEqual([kind, event.includes('9A01')], ['no-match', true]);
  failure('usage', () => simulator.watch(pack.parts[0]));
});

test('check points into an attribute, and an edit mends it', async () => {
  const engine = await createEngine();
  const errorsIn = (pack) => engine.check(pack).filter(({ kind }) => kind === 'error');
  const pack = engine.pack(Buffer.from(`\uFEFF${PACK.replace('utf-8', 'utf-16')}`, 'utf16le'));
  const [{ trigger, attribute, start: from, end, part }] = errorsIn(pack);
  assert.deepEqual([trigger, part.kind, attribute.value.slice(from, end)], ['Never', 'action', 'distanse']);
  const value = '<"北\'> &\r\n\t';
  const mended = engine.pack(pack.edit(new Map([[attribute, value]])));
  assert.deepEqual(errorsIn(mended), []);
  assert.equal(mended.parts.at(-1).attributes.at(-1).value, value);
  const edits = new Map([[{ part, name: 'Enabled' }, 'false'], [{ part, name: attribute.name }, 'x']]);
  const { enabled, attributes } = engine.pack(pack.edit(edits)).parts.at(-1);
  assert.deepEqual([enabled, attributes.at(-2).value], [false, 'x']);
});

test('a part is one object however it is met, and outlasts its pack', async () => {
  const { pack, simulator } = await start();
  const cast = simulator.find('Cast');
  assert.deepEqual([cast.parent.name, cast.parent.children[0] === cast], ['Tower', true]);
  simulator.dispose();
  pack.dispose();
  assert.deepEqual([pack.parts[1] === cast, cast.children[1].attributes[1].value], [true, 'UseTTS']);
});

test('a listener that throws loses none of the bytes that were fed', async () => {
  let isFirst = true;
  const onReport = () => isFirst && !(isFirst = false) && assert.fail('once');
  const { simulator } = await start({ onReport });
  const chat = Array(5000).fill(`00|${at(9)}|0038||filler|0\n`).join('');
  failure('host', () => simulator.feedBytes(Buffer.from(`${LINES.join('\n')}\n${chat}${LINES[5].replace(at(2), at(9))}`)));
  assert.equal(effectsOf([...simulator.feedBytes(null), ...simulator.advance()]).length, 2);
});

test('a pack is read in its code page, and a damaged one names the line', async () => {
  const engine = await createEngine();
  const north = '\xB1\xB1';
  const bytes = Buffer.from(PACK.replace('utf-8', 'gb2312').replaceAll('北', north), 'latin1');
  assert.match(engine.pack(bytes).parts.at(-1).attributes.at(-1).value, /^北 /);
  assert.match(failure('syntax', () => engine.pack(PACK.replace('</Actions>', ''))).message, /^line 8: /);
  assert.ok(engine.pack(readFileSync('examples/pack.xml')).parts.length > 1);
});

test('misuse is refused, and leaves all usable', async () => {
  const { engine, pack, simulator } = await start({
    onReport: ({ type }) => type === 'effect' && simulator.advance(1),
  });
  failure('usage', () => engine.simulator());
  failure('usage', () => pack.dispose());
  failure('value', () => simulator.add(PACK));
  const stranger = (await createEngine()).pack(PACK);
  failure('usage', () => simulator.add(stranger));
  LINES.forEach((line) => simulator.feed(line));
  assert.equal(failure('host', () => simulator.advance()).cause.code, 'busy');
  engine.state.load({ scalars: { casts: 5 } });
  simulator.feed(LINES[0]);
  simulator.dispose();
  failure('usage', () => simulator.feed(LINES[0]));
  pack.dispose();
  failure('usage', () => engine.simulator({ packs: [pack] }));
  assert.deepEqual(engine.simulator().feed(LINES[0]), []);
});

const LOG = Buffer.from(LINES.join('\n'));

function play(timeline, plan, expected) {
  timeline.start(plan);
  if (expected) timeline.expect(expected);
  return [...timeline.feed(LOG), ...timeline.feed(null)].filter(({ type }) => type === 'effect');
}

test('a timeline counts call-outs, and shows what a replaced pack changes', async () => {
  const { engine, pack, simulator } = await start();
  const timeline = simulator.timeline();
  failure('usage', () => simulator.timeline());
  const rows = play(timeline);
  assert.deepEqual([effectsOf(rows), rows[0].verb], [EFFECTS, 'says']);
  const { callOuts, pulls } = timeline.summary;
  assert.deepEqual([callOuts, timeline.fireCount(rows[0].trigger)], [1, 1]);
  assert.deepEqual(pulls.map(({ pull, players }) => [pull.zone, players]),
    [['Tower', [{ name: 'Tank', id: 0x10ff0001 }]]]);

  simulator.replace(pack, engine.pack(pack.edit(new Map([[rows[0].attribute, '"南"']]))));
  pack.dispose();
  const earlier = rows.map((row) => ({ ...row, trigger: row.triggerName }));
  assert.deepEqual(play(timeline, { pull: 1 }, earlier).map((row) => [row.change, row.text]).sort(),
    [['added', '"南"'], ['removed', '北 1 守卫']]);
  assert.equal(pack.parts.at(-1).attributes[0].name, 'OrderNumber');
  simulator.dispose();
  failure('usage', () => timeline.summary);
});

test('an overlay lives until it is cleared, and its text follows the state', async () => {
  const engine = await createEngine();
  const pack = engine.pack(`<TriggernometryExport>
    <ExportedTrigger Name="Show" Enabled="true" RegularExpression=":9A01:"><Actions>
      <Action OrderNumber="1" ActionType="TextAura" TextAuraName="a" TextAuraExpression="\${v:x}" />
    </Actions></ExportedTrigger></TriggernometryExport>`);
  const simulator = engine.simulator({ packs: [pack] });
  LINES.forEach((line) => simulator.feed(line));
  engine.state.set('scalars', 'x', 'now');
  assert.deepEqual(simulator.auras().map((aura) => [aura.trigger.name, aura.text]),
    [['Show', 'now']]);
  simulator.clear();
  assert.deepEqual(simulator.auras(), []);
});

test("a review's baseline hides what it lists", async () => {
  const { engine, pack } = await start();
  const { findings, errors, baseline } = engine.review([pack], { off: ['all'] });
  assert.deepEqual([errors, findings.map(({ trigger }) => trigger)], [1, ['Never']]);
  const again = engine.review([pack], { off: ['all'], baseline });
  assert.deepEqual([again.findings, again.known], [[], 1]);
  failure('unknown-name', () => engine.review([pack], { on: ['no-such-code'] }));
});

const CHAIN = readFileSync('tests/bindings/chain.xml');
const spoken = (reports) => reports.filter(({ kind }) => kind === 'tts').map(({ text }) => text);

test('a listener sets, switches, sends and fires, as a callback does in the game', async () => {
  const engine = await createEngine();
  const onReport = ({ kind }) => {
    if (kind !== 'callback') return;
    engine.state.set('scalars', 'side', 'left');
    simulator.enable(simulator.find('chain/answer'));
    assert.deepEqual([simulator.send('answer'), simulator.fire(simulator.find('Shout'))], [[], []]);
  };
  const seats = 'ST,MT,H1,H2,D1,D2,D3,D4';
  const simulator = engine.simulator({ packs: [engine.pack(CHAIN)], seats, onReport });
  simulator.standIn();
  assert.deepEqual(simulator.seats.slice(0, 2), ['10FF0002', '10FF0001']);
  assert.deepEqual(spoken(simulator.send('ask')).sort(), ['Hey', 'MT', 'left 2']);
  simulator.enable(simulator.find('Chain', 'folder'), false);
  assert.deepEqual(spoken([...simulator.send('ask'), ...simulator.runUntilIdle()]), []);
  failure('unknown-name', () => simulator.find('Nothing'));
});

test('a timeline fires a trigger with no log', async () => {
  const engine = await createEngine();
  const simulator = engine.simulator({ packs: [engine.pack(CHAIN)] });
  const timeline = simulator.timeline();
  timeline.start({ fire: simulator.find('Answer'), player: 'H2' });
  assert.deepEqual(spoken(timeline.feed(null)), ['H2']);
});

test("a configuration's repository is read with the player's switches", async () => {
  const engine = await createEngine();
  const configuration = engine.pack(readFileSync('tests/bindings/configuration.xml'));
  const [repository] = configuration.repositories;
  assert.equal(repository.path, 'TriggernometryRepoBackups/9951112f8dd2b0e52597c27197f1121c.xml');
  const simulator = engine.simulator({ packs: [configuration, repository.read(CHAIN)] });
  simulator.standIn();
  assert.deepEqual(spoken(simulator.send('answer')), ['MT']);
});

test('the floor lists a shape, and says what it covers until it ends', async () => {
  const engine = await createEngine();
  const simulator = engine.simulator({ packs: [engine.pack(CHAIN)] });
  simulator.standIn();
  assert.equal(simulator.fire(simulator.find('Ring')).find((each) => each.isDrawing).verb, 'draws');
  const [{ shape, radius, inside, trigger, attribute, start: from, end }] = simulator.floor();
  assert.deepEqual([shape, radius, inside[0], trigger.name], ['circle', 5, '10FF0001', 'Ring']);
  assert.match(attribute.value.slice(from, end), /^Omen.*t: 2$/s);
  assert.deepEqual([108, 108.1].map((y) => simulator.covering(100, y).length), [1, 0]);
  simulator.advance(2001);
  assert.deepEqual(simulator.floor(), []);
});

test('a pack test fails just the runs that differ, and shows one as it is played', async () => {
  const engine = await createEngine();
  const pack = engine.pack(CHAIN);
  const trial = engine.test('pack chain.xml\nvary _me = party\nfire Ring\nfire Answer\nsays H1');
  assert.deepEqual(trial.wantedPacks, [{ path: 'chain.xml', line: 1 }]);
  trial.add(pack);
  const runs = Array.from({ length: trial.summary.runCount }, (_, index) => trial.play(index));
  assert.deepEqual(runs.filter((run) => !run.failure).map(({ seat }) => seat), ['H1']);
  const { passed, groups: [{ count, failure: { line, came, trigger } }] } = trial.summary;
  assert.deepEqual([passed, count, line, came, trigger.name], [1, 7, 5, 'MT', 'Answer']);

  const seen = new Set();
  trial.play(0, () => seen.add(`${trial.floor().length} on ${trial.entities(['Name']).length}`));
  assert.ok(seen.has('1 on 8'));
  failure('usage', () => pack.dispose());
  trial.dispose();
  pack.dispose();
  assert.equal(failure('syntax', () => engine.test('pack a.xml\nsyas H1')).line, 2);
});

test('a test that is made from a pull passes, and hides the players', async () => {
  const engine = await createEngine();
  const pack = engine.pack(PACK);
  const chunks = [LOG.subarray(0, 99), Buffer.of(), LOG.subarray(99)];
  const text = await engine.makeTest(chunks, { packs: new Map([[pack, 'tower.xml']]), pull: 1 });
  assert.match(text, /^pack tower\.xml$.*^says 北 1 守卫$/ms);
  assert.doesNotMatch(text, /Tank/);
  const made = engine.test(text);
  made.add(pack);
  assert.deepEqual([made.isUnedited, made.play(0).failure], [true, undefined]);
});
