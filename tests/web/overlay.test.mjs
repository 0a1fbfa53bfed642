import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { combatant, StandIn } from './stand-in.mjs';
import { build, colourAt, eventually, isRed, newPage, screenshot, site } from './support.mjs';

const SERVED = `${site}/pages/overlay/index.html`;
const ON_DISK = pathToFileURL(`${build}/pages/overlay/index.html`).href;
const RELEASED_RULES = readFileSync('tests/web/overlay-rules-v1.js', 'utf8');
/** OverlayPlugin's default. */
const SIZE = { width: 300, height: 300 };
const RADAR_SPAN = 50;
const [TANK, HEALER, GOLEM] = [0x10ff0001, 0x10ff0002, 0x40000001];
const ENEMY = [255, 182, 72];

/** A game that the overlay joins in the middle of a zone. */
async function startGame(t, { hasPlayer = true, centre = 100 } = {}) {
  const game = new StandIn();
  await game.start();
  t.after(() => game.stop());
  game.combatants = [
    { ID: TANK, Name: 'Tank', Job: 19, PosX: centre, PosY: centre + 8, Heading: 3.1 },
    { ID: HEALER, Name: 'Healer', Job: 24, PosX: centre + 12, PosY: centre - 4, Heading: -1.2 },
    { ID: GOLEM, Name: 'Golem', PosX: centre, PosY: centre },
  ].map(combatant);
  game.emit({ type: 'ChangeZone', zoneID: 999, zoneName: 'The Clock Tower' });
  if (hasPlayer) game.emit({ type: 'ChangePrimaryPlayer', charID: TANK, charName: 'Tank' });
  const party = ['10FF0001', '10FF0002'].map((id) => ({ id, inParty: true }));
  game.emit({ type: 'PartyChanged', party });
  return game;
}

/** What a test does in the game, and sees on the page. */
function controls(game, page) {
  const stamp = () => new Date().toISOString().replace('Z', '0000+00:00');
  const log = (type, ...fields) => game.send([type, stamp(), ...fields, '0'.repeat(16)].join('|'));
  const colour = (x, y) => colourAt(page.locator('#radar'),
    0.5 + (x - game.find(TANK).PosX) / RADAR_SPAN, 0.5 + (y - game.find(TANK).PosY) / RADAR_SPAN);
  const isLive = async () =>
    String(await colourAt(page.locator('#radar'), 0.5, 0.5)) === '255,255,255';
  return {
    game, page, log, colour, isLive,
    callouts: () => page.locator('#callouts li').allTextContents(),
    faults: () => page.locator('#all-faults li').allTextContents(),
    status: () => page.textContent('#status'),
    isDanger: async (x, y) => isRed(await colour(x, y)),
    chat: (text) => log('00', '0038', '', text),
    director: (order) => log('33', '80030000', order, '00', '00', '00', '00'),
    echo: (text) => log('00', '0038', '', `trigex ${text}`),
    cast(id, { by = '40000001', target = by, seconds = '600.0', place = [100, 100, 0, 0] } = {}) {
      log('20', by, 'Golem', id, 'Cleave', target, '', seconds, ...place);
    },
    /** Waits for that many readings of the memory, each of which is followed by a drawing. */
    async frames(count = 4) {
      const readings = () => game.calls.filter(({ call }) => call === 'getCombatants').length;
      const wanted = readings() + count;
      await eventually(() => readings() >= wanted, true);
    },
  };
}

/** `rules` is the text of rules.js, or an array. Without it, the page has its own, from disk. */
async function openOverlay(t, { game, rules, waits = true, ...options } = {}) {
  game ??= await startGame(t);
  const page = await newPage(t, { viewport: SIZE, ...options });
  if (rules) {
    // The page does not hush an error in rules.js, because its line belongs in the console.
    await page.addInitScript(() => addEventListener('error', (event) => {
      if (event.filename.endsWith('/rules.js')) event.preventDefault();
    }));
    const body = Array.isArray(rules) ? `window.trigexRules = ${JSON.stringify(rules)};` : rules;
    const contentType = 'text/javascript; charset=utf-8';
    await page.route('**/rules.js', (route) => route.fulfill({ body, contentType }));
  }
  await page.goto(`${rules ? SERVED : ON_DISK}?OVERLAY_WS=${game.address}`);
  const scenery = 'linear-gradient(#7a94b0, #56604a) 0 0 / 100vw 100vh';
  await page.addStyleTag({ content: `html { background: ${scenery} }` });
  const overlay = controls(game, page);
  await eventually(() => game.isHeard, true);
  if (waits) await eventually(overlay.isLive, true);
  return overlay;
}

/** The overlay as OverlayPlugin's own browser opens it. */
async function embedOverlay(t) {
  const game = await startGame(t);
  const page = await newPage(t, { viewport: SIZE });
  const overlay = controls(game, page);
  await page.goto(ON_DISK);
  await game.setLocked(page, false);
  await eventually(overlay.status, /Waiting/);
  await game.embed(page);
  await eventually(overlay.isLive, true);
  return overlay;
}

/** A pack of triggers, each given as its regex and the attributes of its actions. */
function packOf(name, triggers) {
  const xml = Object.entries(triggers).map(([regex, actions]) => `
    <Trigger Name="On ${regex.match(/\w+/)}" Enabled="true" RegularExpression="${regex}"><Actions>
      ${actions.map((action, i) => `<Action OrderNumber="${i + 1}" ${action} />`).join('')}
    </Actions></Trigger>`);
  const buffer = Buffer.from(`<TriggernometryExport><ExportedFolder Name="Test" Enabled="true">
    <Triggers>${xml.join('')}</Triggers></ExportedFolder></TriggernometryExport>`);
  return { name, mimeType: 'text/xml', buffer };
}

const says = (text) => `ActionType="UseTTS" UseTTSTextExpression="${text}"`;
const calls = (name, text) =>
  `ActionType="NamedCallback" NamedCallbackName="${name}" NamedCallbackParam="${text.replaceAll('\n', '&#xA;')}"`;
const after = (milliseconds, action) => `${action} ExecutionDelayExpression="${milliseconds}"`;
const keeps = (name, text) => `ActionType="Variable" VariableOp="SetString" VariableName="${name}"
  VariableExpression="${text}" VariablePersist="true"`;
const shows = (name, text) =>
  `ActionType="TextAura" TextAuraName="${name}" TextAuraExpression="${text}"`;

/** Does something in the panel that changes the packs, and waits until it lists them anew. */
async function changePacks({ page }, change) {
  if (await page.isHidden('#settings')) await page.click('#open');
  const listed = await page.waitForSelector('#packs li');
  await change();
  await listed.waitForElementState('hidden');
}

async function choose(page, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#add')]);
  await chooser.setFiles(files);
}

async function addPacks(overlay, ...files) {
  await changePacks(overlay, () => choose(overlay.page, files));
  await overlay.page.click('#close');
  await overlay.frames(2);
}

/** The texts of those elements that lie wholly within the window. */
function inView(page, selector) {
  return page.locator(selector).evaluateAll((all) => all.filter((each) => {
    const { left, top, right, bottom, height } = each.getBoundingClientRect();
    return height > 0 && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight
      && left < each.parentElement.getBoundingClientRect().right;
  }).map((each) => each.textContent));
}

// ---- Packs ----

test("a whole log gives the call-outs of 'trigex simulate'", async (t) => {
  const [log, pack] = ['tests/web/overlay-raid.log', 'examples/pack.xml'];
  const expected = execFileSync(`${build}/trigex`, ['simulate', log, pack, '--json'])
    .toString().trim().split('\n').map((line) => JSON.parse(line))
    .filter(({ kind }) => kind === 'tts' || kind === 'text-aura');
  const speech = expected.filter(({ kind }) => kind === 'tts');
  assert.deepEqual([expected.length, speech.length], [10, 8]);

  const game = new StandIn();
  await game.start();
  t.after(() => game.stop());
  const overlay = await openOverlay(t, { game, waits: false });
  const { page, callouts, status } = overlay;
  await addPacks(overlay, pack);
  await page.evaluate(() => {
    window.seen = [];
    let before = [];
    new MutationObserver((changes) => changes.forEach(({ addedNodes }) => {
      const now = [...addedNodes].map((item) => item.textContent);
      window.seen.push(...now.filter((text) => !before.includes(text)).reverse());
      before = now;
    })).observe(document.getElementById('callouts'), { childList: true });
  });

  for (const line of readFileSync(log, 'utf8').trim().split('\n')) {
    if (line.includes('the socket drops')) {
      const spoken = speech.filter((effect) => effect.t < 275_000);
      await eventually(() => game.said.length, spoken.length);
      await game.stop();
      await eventually(status, /No connection/);
    } else if (line.includes('the socket is back')) {
      await game.start();
      await eventually(() => game.isHeard, true);
      await eventually(status, '');
    }
    game.play(line);
    if (/^(23|33|01)\|/.test(line)) {
      await overlay.frames(2);
      assert.deepEqual(await callouts(), [], line);
    }
  }
  await overlay.frames();
  assert.deepEqual(game.said, speech.map(({ text }) => text));
  assert.deepEqual(await page.evaluate(() => window.seen), expected.map(({ text }) => text));
  assert.deepEqual(await overlay.faults(), []);
});

test('packs are kept across reloads, replaced by name, and removed', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log, frames } = overlay;
  const ping = async () => {
    await frames();
    const before = game.said.length;
    log('00', '0038', '', 'ping');
    await frames();
    return game.said.slice(before);
  };
  await addPacks(overlay,
    packOf('b.xml', { ping: [says('b')] }), packOf('a.xml', { ping: [says('a')] }));
  await page.reload();
  assert.deepEqual(await ping(), ['a', 'b']);
  await addPacks(overlay, packOf('b.xml', { ping: [says('new b')] }));
  assert.deepEqual(await ping(), ['a', 'new b']);
  await changePacks(overlay, () => page.locator('#packs button').first().click());
  assert.deepEqual(await ping(), ['new b']);
  await page.uncheck('#speaks');
  await page.reload();
  assert.deepEqual(await ping(), []);
  assert.deepEqual(await overlay.callouts(), ['new b']);
});

test('a pack that is updated in mid-fight finds its variables', async (t) => {
  const overlay = await openOverlay(t);
  const count = 'ActionType="Variable" VariableOp="Increment" VariableName="n"';
  for (const [version, said] of [['old', ['old 1']], ['new', ['old 1', 'new 2']]]) {
    await addPacks(overlay, packOf('a.xml', { ping: [count, says(`${version} \${v:n}`)] }));
    overlay.log('00', '0038', '', 'ping');
    await eventually(() => overlay.game.said, said);
  }
});

test('persistent variables outlast a reload, and others do not', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log, frames } = overlay;
  const scalar = 'ActionType="Variable" VariableOp="SetString" VariableName="role" VariableExpression="${1}"';
  const entry = (key) => `ActionType="DictVariable" DictVariableOp="Set" DictSourcePersist="true"
    DictVariableName="order" DictVariableKey="${key}" DictVariableValue="x"`;
  await addPacks(overlay, packOf('role.xml', {
    'I am (\\w+)': [scalar, `${scalar} VariablePersist="true"`, entry(9), entry(2)],
    ask: [says('${pv:role} (${v:role}) ${pd:order.joinkeys}')],
  }));
  log('00', '0038', '', 'I am H1');
  await eventually(() => page.evaluate(() => JSON.stringify(localStorage)), /H1/);
  await page.reload();
  await frames();
  log('00', '0038', '', 'ask');
  await eventually(() => game.said, ['H1 () 9,2']);
});

test("a stranger's placeholder in a persistent variable stays text after a reload", async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log, frames } = overlay;
  await addPacks(overlay, packOf('chat.xml', {
    'keep (.*)': [`ActionType="Variable" VariableOp="SetString" VariableName="said"
      VariableExpression="\${1}" VariablePersist="true"`],
    ask: [says('${pv:said}')],
  }));
  log('00', '0038', '', 'keep ${_me.Name}');
  await eventually(() => page.evaluate(() => JSON.stringify(localStorage)), /Name/);
  await page.reload();
  await frames();
  log('00', '0038', '', 'ask');
  await eventually(() => game.said, ['${_me.Name}']);
});

test("a pack's faults are named, and a file that is no pack replaces nothing", async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log, faults } = overlay;
  await addPacks(overlay, packOf('raid.xml', {
    ping: [says('pong')], slip: [says('${n:distanse(1, 2)}')], 'bad(': [says('never')],
  }));
  log('00', '0038', '', 'slip');
  await eventually(async () => (await inView(page, '#faults li')).join('\n'),
    /^On slip: .*did you mean 'distance'.*raid.xml, line 7\)$/);
  assert.match((await faults())[1], /^raid.xml, line 9: .*match nothing/);
  await page.click('#open');
  await page.click('summary');
  assert.match(await page.textContent('#packs'),
    /Triggers: 3.*Errors: 2.*On slip, line 7: unknown/);
  await choose(page, { ...packOf('raid.xml', {}), buffer: Buffer.from('<TriggernometryExport><') });
  await eventually(async () => (await faults())[0], /^raid.xml was not added: line 1/);
  await screenshot(page, 'overlay-packs');
  log('00', '0038', '', 'ping');
  await eventually(() => game.said, ['pong']);
});

test('nothing but speech, text and drawings is carried out', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log } = overlay;
  await addPacks(overlay, packOf('busy.xml', { ping: [
    `ActionType="GenericJson" JsonEndpointExpression="${site}/secret"`,
    `ActionType="PlaySound" PlaySoundFileExpression="${site}/bell.wav"`,
    'ActionType="ExecuteScript" ExecScriptExpression="alert(1)"',
    says('done'),
  ] }));
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  log('00', '0038', '', 'ping');
  await eventually(() => game.said, ['done']);
  await page.click('#open');
  await eventually(() => page.textContent('#skipped'), /http ×1, sound ×1, script ×1/);
  assert.deepEqual(requests, []);
  assert.deepEqual(new Set(game.calls.map(({ call }) => call)),
    new Set(['subscribe', 'getLanguage', 'getCombatants', 'say']));
});

test('the clock runs between lines: delays, countdowns and times to live', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log, callouts } = overlay;
  await addPacks(overlay, packOf('clock.xml', { 'wait (\\d+)': [
    `${shows('count', '${n:floor((${1} - ${_since}) / 100)} left')} TextAuraTTLTickExpression="\${1} - \${_since}"`,
    `${says('now')} ExecutionDelayExpression="200000"`,
  ] }));
  await page.clock.install();
  log('00', '0038', '', 'wait 390');
  await eventually(callouts, ['3 left']);
  await page.clock.fastForward(100_000);
  await eventually(callouts, ['2 left']);
  assert.deepEqual(game.said, []);
  await page.clock.fastForward(300_000);
  await eventually(async () => [await callouts(), game.said], [[], ['now']]);
});

test('text stays until the pack replaces it or takes it away', async (t) => {
  const overlay = await openOverlay(t);
  const hides = (how, name) => `${shows(name, '')} TextAuraOp="Deactivate${how}"`;
  await addPacks(overlay, packOf('auras.xml', {
    'show (\\w+) (\\w+)': [shows('${1}', '${2}')],
    'hide (\\w+)': [hides('Aura', '${1}')],
    pattern: [hides('AuraRegex', '^b')],
    own: [hides('AuraTrigger', ''), shows('${_sincems}', 'mine')],
    all: [hides('AllAura', '')],
  }));
  for (const [text, expected] of [
    ['show a one', ['one']], ['show b two', ['two', 'one']], ['show a three', ['three', 'two']],
    ['pattern', ['three']], ['own', ['mine', 'three']], ['hide a', ['mine']], ['all', []],
  ]) {
    overlay.log('00', '0038', '', text);
    await eventually(overlay.callouts, expected);
  }
});

test('opened in mid-fight, it knows the zone, the party, the combat and the statuses', async (t) => {
  const game = await startGame(t);
  game.find(TANK).Effects = [{ BuffID: 0xe01, Stack: 2, Timer: 500, ActorID: GOLEM }];
  game.emit({ type: 'InCombat', inACTCombat: true, inGameCombat: true });
  const overlay = await openOverlay(t, { game });
  await addPacks(overlay, 'examples/pack.xml');
  await addPacks(overlay, packOf('ask.xml', { ask: [says(
    '${_zone} ${_party[2].Job} ${_incombat} ${_me.StatusStack(0xE01)} ${_ffxivlanguage}')] }));
  overlay.cast('9A01');
  overlay.log('00', '0038', '', 'ask');
  await eventually(() => game.said, ['Swing 1, get behind', 'The Clock Tower WHM 1 2 EN']);
});

test("a status still lasts after the log's clock has stepped back", async (t) => {
  const rules = [{ name: 'Bomb', regex: 'trigex', callout: '${_me.HasStatus(0xE01)}' }];
  const { game, log, echo, callouts } = await openOverlay(t, { rules });
  game.send('00|2999-01-01T00:00:00.0000000+01:00|0038||from the future|0123456789abcdef');
  log('26', 'E01', 'Bomb', '600.00', '40000001', 'Golem', '10FF0001', 'Tank', '00', 1, 1);
  echo('');
  await eventually(callouts, ['1']);
});

test('a persistent variable that was set just before a reload is kept', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, chat, frames } = overlay;
  await addPacks(overlay, packOf('a.xml', { set: [keeps('role', 'H2')], ask: [says('${pv:role}')] }));
  await page.evaluate(() => (window.setTimeout = () => 0)); // no saving comes round again
  await page.waitForTimeout(1100);
  chat('set');
  chat('ask');
  await eventually(() => game.said, ['H2']);
  await page.reload();
  await frames();
  chat('ask');
  await eventually(() => game.said, ['H2', 'H2']);
});

test('what the first release stored opens whole', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, chat, callouts, frames } = overlay;
  const pack = packOf('old.xml', { ask: [says('${pv:a} ${pl:b.join} ${pd:c.joinkeys} ${pt:d[2][1]}')] });
  const variables = '[["persistent.scalars","a","北"],["persistent.lists","b",["x","y"]],'
    + '["persistent.dicts","c",[["9","p"],["2","q"]]],["persistent.tables","d",[["l","r"]]]]';
  await page.goto(new URL('style.css', ON_DISK).href);
  await page.evaluate(async ([bytes, saved]) => {
    localStorage.setItem('trigex-overlay-variables', saved);
    localStorage.setItem('trigex-overlay-speaks', 'false');
    localStorage.setItem('trigex-overlay-has-radar', 'false');
    await new Promise((done) => (indexedDB.deleteDatabase('trigex-overlay').onsuccess = done));
    const opening = indexedDB.open('trigex-overlay');
    opening.onupgradeneeded = () => opening.result.createObjectStore('packs', { keyPath: 'name' })
      .put({ name: 'old.xml', bytes: Uint8Array.from(bytes).buffer });
    await new Promise((done) => (opening.onsuccess = done));
    opening.result.close();
  }, [[...pack.buffer], variables]);
  await page.goto(`${ON_DISK}?OVERLAY_WS=${game.address}`);
  await frames();
  chat('ask');
  await eventually(callouts, ['北 x,y 9,2 r']);
  assert.deepEqual([game.said, await page.isHidden('#radar')], [[], true]);
  await page.reload();
  assert.equal(await page.evaluate(() => localStorage['trigex-overlay-variables']), variables);
});

test('a pack can be updated again and again', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, chat, faults } = overlay;
  await page.evaluate(async (xml) => {
    for (let version = 1; version <= 150; version++) {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([xml.replace('VERSION', version)], 'a.xml'));
      document.dispatchEvent(new DragEvent('drop', { dataTransfer }));
      await new Promise((resume) => setTimeout(resume, 5));
    }
  }, String(packOf('a.xml', { ping: [says('VERSION')] }).buffer));
  await eventually(() => (chat('ping'), game.said.at(-1)), '150');
  assert.deepEqual(await faults(), []);
});

// ---- Nothing stale ----

/** Its cast shows a text and draws at once, and does more of both after a minute. */
const LINGERING = packOf('lingering.xml', {
  '14:40000001:Golem:7A05': [
    shows('now', 'now'), calls('PictoACT', 'Omen: Circle\nPos: 88, 108\nScale: 4\nColor: 1, 0, 0'),
    after(60_000, shows('late', 'late')), says('late'), calls('hint', '600\nlate banner'),
    calls('PictoACT', 'Omen: Circle\nPos: 88, 108\nScale: 4\nColor: 1, 0, 0'),
    'ActionType="Variable" VariableOp="Increment" VariableName="ran"',
  ],
  ask: [says('${v:ran} ${_me.HasStatus(0xE01)}${_me.HasStatus(0xE02)} ${_incombat}')],
});

test('every victory, wipe and zone ends what is shown and what was still to come', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, log, chat, director, cast, callouts, isDanger, isLive } = overlay;
  await addPacks(overlay, LINGERING);
  await page.clock.install();
  const look = async () => [await callouts(), await isLive(), await isDanger(88, 108)];
  for (const end of [() => director('40000003'), () => director('40000003'),
    () => director('40000005'), () => log('01', '81', 'Harbour')]) {
    cast('7A05');
    await eventually(look, [['now'], true, true]);
    end();
    await eventually(look, [[], true, false]);
    await page.clock.fastForward(200_000);
    await overlay.frames(3);
    await eventually(look, [[], true, false]);
  }
  chat('ask');
  await eventually(() => game.said, ['4 00 0']);
});

test('after a gap, call-outs, statuses and combat are as the game has them', async (t) => {
  const game = await startGame(t);
  const status = (BuffID) => ({ BuffID, Stack: 0, Timer: 9999, ActorID: GOLEM });
  game.find(TANK).Effects = [status(0xe01)];
  const overlay = await openOverlay(t, { game });
  const { page, log, chat, echo, cast, callouts, isDanger, isLive, frames } = overlay;
  const ending = packOf('end.xml', { OnCombatEnd: [says('over')] });
  ending.buffer = Buffer.from(String(ending.buffer).replace('<Trigger ', '<Trigger Source="ACT" '));
  await addPacks(overlay, LINGERING, ending);
  await page.clock.install();
  log('260', 1, 1, 1, 1);
  cast('7A05');
  echo('hello');
  await eventually(callouts, ['hello', 'now']);

  await game.stop();
  overlay.director('4000000F');
  log('260', 0, 0, 1, 1);
  game.find(TANK).Effects = [status(0xe02)];
  await game.start();
  await eventually(async () => [await isLive(), game.said], [true, ['over']]);
  assert.deepEqual([await callouts(), await isDanger(88, 108), await isDanger(108, 108)],
    [['over'], false, false]);
  await page.clock.fastForward(200_000);
  await frames();
  chat('ask');
  await eventually(() => game.said, ['over', '1 01 0']);
});

test('a text that has faded to nothing goes', async (t) => {
  const overlay = await openOverlay(t);
  await addPacks(overlay, packOf('a.xml',
    { fade: [`${shows('a', 'faint')} TextAuraOTickExpression="100 - \${_since}"`] }));
  await overlay.page.clock.install();
  overlay.chat('fade');
  await eventually(overlay.callouts, ['faint']);
  await overlay.page.clock.fastForward(101_000);
  await eventually(overlay.callouts, []);
});

test('a line that is stamped ahead ends nothing early', async (t) => {
  const { game, cast, callouts, isDanger, frames } = await openOverlay(t);
  cast('7A01', { seconds: '60.0' });
  game.send(`00|${new Date(Date.now() + 80_000).toISOString()}|0039||ahead|0123456789abcdef`);
  await frames();
  await eventually(async () => [await callouts(), await isDanger(100, 114)],
    [['Cleave: get behind Golem'], true]);
});

test('a memory that is steadily slow does not make the radar blink', async (t) => {
  const { game, page, frames } = await openOverlay(t);
  await page.evaluate(() => new MutationObserver(() => (window.blinked = true))
    .observe(document.getElementById('status'), { childList: true }));
  game.memoryDelayMs = 500;
  await frames(5);
  assert.equal(await page.evaluate(() => window.blinked), undefined);
});

test("countdowns hide no boss's call-out, and what is out of sight is counted", async (t) => {
  const overlay = await openOverlay(t);
  const { page, chat, cast } = overlay;
  const countdown = `${shows('${1}', 'Bomb ${1}: ${n:600 - ${_since}}')} TextAuraTTLTickExpression="600"`;
  await addPacks(overlay, packOf('a.xml',
    { 'bomb (\\d)': [countdown], 'bad(': [says('a')], 'worse(': [says('b')] }));
  for (let n = 1; n <= 6; n++) chat(`bomb ${n} on 10FF0001`);
  cast('7A01');
  await eventually(async () => String(await inView(page, '#callouts li')), /^Bomb 6: \d+,Cleave/);
  const hidden = 7 - (await inView(page, '#callouts li')).length;
  assert.equal(await page.getAttribute('#callouts', 'data-more'), `+${hidden}`);
  assert.deepEqual([(await overlay.faults()).length, await inView(page, '#faults li')], [2, []]);
  await screenshot(page, 'overlay-crowded');
});

// ---- Drawings, seats and repositories ----

test("a pack's shapes and marks are on the radar, and only its banners in the list", async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, chat, colour, callouts } = overlay;
  await addPacks(overlay, packOf('a.xml', { draw: [
    calls('PictoACT', 'Omen: gl_sircle_1005bf\nPos: 10FF0002\nScale: 8\nColor: 0, 1, 0\nt: 100\n---\n'
      + 'Omen: knockback\nPos: 88, 98'),
    calls('AdvWm', 'A: 90, 120'),
    calls('mark', '{&quot;ActorID&quot;: 0x10FF0002, &quot;MarkType&quot;: &quot;attack1&quot;}'),
    calls('warn', '50 * 2\nStay out \ue071\ue093'),
  ] }));
  await page.clock.install();
  const isGreen = async (x, y) => colour(x, y).then(([red, green]) => green > 2 * red + 40);
  const look = async () => [await callouts(), await isGreen(112, 102), await isGreen(112, 98.5)];
  chat('draw');
  await eventually(look, [['Stay out A④'], true, false]);
  await eventually(() => overlay.isDanger(92, 120), true); // the rim of waymark A
  await screenshot(page, 'overlay-drawings');
  game.find(HEALER).PosY -= 3.5;
  await eventually(look, [['Stay out A④'], false, true]);
  await page.clock.fastForward(101_000);
  await eventually(async () => [await overlay.isLive(), await look()], [true, [[], false, false]]);
  assert.deepEqual([game.said, await overlay.faults()], [[], []]);
});

test("the example pack draws its mechanics, as in the manual's picture", async (t) => {
  const game = await startGame(t);
  Object.assign(game.find(TANK), { PosX: 102, PosY: 95, Heading: -0.4 });
  game.combatants.push(
    combatant({ ID: 0x40000002, Name: 'Spark', PosX: 83, PosY: 90, Heading: 1 }));
  const overlay = await openOverlay(t, { game, deviceScaleFactor: 1.5 });
  const { page, log, cast, colour, callouts } = overlay;
  await addPacks(overlay, 'examples/pack.xml');
  [[100, 80], [120, 100], [100, 115], [80, 100]].forEach(([x, y], mark) =>
    log('28', 'Add', mark, '10FF0001', 'Tank', x, y, 0));
  cast('9A02', { by: '40000002', place: [83, 90, 0, 1] });
  cast('9A01');
  await eventually(async () => (await callouts()).length, 2);
  const isReddish = async (x, y) => colour(x, y).then(([red, , blue]) => red > blue);
  await eventually(() => Promise.all([isReddish(104, 110), isReddish(110, 88)]), [true, false]);
  await page.mouse.move(-1, -1);
  await screenshot(page, 'overlay-example');
});

test('the player gets a seat, sees it, and can claim another', async (t) => {
  const game = await startGame(t);
  game.combatants.push(...[21, 28, 34, 30, 23, 25].map((Job, n) =>
    combatant({ ID: 0x10ff0003 + n, Name: `Player ${n}`, Job })));
  const party = [1, 2, 3, 4, 5, 6, 7, 8].map((n) => ({ id: `10FF000${n}`, inParty: true }));
  const overlay = await openOverlay(t, { game });
  await addPacks(overlay, packOf('a.xml', {
    ask: [says('${v:myIdx}')],
    again: [says('still ${v:myIdx}')], // The same words would be dropped as a repeat.
    '01:514:': ['ActionType="Variable" VariableOp="Unset" VariableName="myIdx"'],
  }));
  game.emit({ type: 'PartyChanged', party });
  await eventually(() => inView(overlay.page, '#seat'), ['ST']);
  ['ask', 'mt', 'ask'].forEach(overlay.chat);
  await eventually(async () => [game.said, await inView(overlay.page, '#seat')],
    [['2', '1'], ['MT']]);
  overlay.log('01', '514', 'The next duty');
  game.emit({ type: 'PartyChanged', party });
  await overlay.frames();
  overlay.chat('again');
  await eventually(() => game.said, ['2', '1', 'still 1']);
});

test('a configuration file asks for its repositories, and runs those it enables', async (t) => {
  const overlay = await openOverlay(t);
  const { game, page, chat, faults, frames } = overlay;
  const fileOf = (name) => `${createHash('md5').update(name).digest('hex')}.xml`;
  const folder = `${build}/overlay-test/TriggernometryRepoBackups`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/other.xml`, '<Other />');
  for (const name of ['Raids', 'Off']) {
    writeFileSync(`${folder}/${fileOf(name)}`, packOf('', { ping: [says(name)] }).buffer);
  }
  const repositories = ['Raids', 'Off', 'Trials'].map((name) =>
    `<Repository Name="${name}" Address="${name}" Enabled="${name !== 'Off'}" />`);
  await addPacks(overlay, { name: 'config.xml', mimeType: 'text/xml', buffer: Buffer.from(`
    <Configuration><Root Enabled="true" /><RepositoryRoot Enabled="true">
    <Repositories>${repositories.join('')}</Repositories></RepositoryRoot></Configuration>`) });
  await eventually(() => inView(page, '#faults li'), ['Missing repositories: Raids, Trials']);
  await changePacks(overlay, async () => {
    const [chooser] =
      await Promise.all([page.waitForEvent('filechooser'), page.click('#choose-folder')]);
    await chooser.setFiles(folder);
  });
  await eventually(faults, ['Missing repositories: Trials']);
  await screenshot(page, 'overlay-repositories');

  writeFileSync(`${folder}/${fileOf('Trials')}`, packOf('', { ping: [says('Trials')] }).buffer);
  const browser = await page.context().newCDPSession(page);
  const drop = { x: 150, y: 150, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await browser.send('Input.dispatchDragEvent', { type, ...drop });
  }
  await eventually(faults, []);
  await page.reload();
  await frames();
  chat('ping');
  await eventually(() => game.said, ['Raids', 'Trials']);
  await changePacks(overlay, () => page.locator('#packs button').first().click());
  assert.match(await page.textContent('#packs'), /^Add the XML files/);
});

test("a settings form's defaults are not kept as the player's choices", async (t) => {
  const overlay = await openOverlay(t);
  const { game, chat } = overlay;
  const form = (side) => ('ActionType="ExecuteScript" ExecScriptExpression="'
    + `new ConfigInfo('t', '1', 'a', 'cfg'); new OptionTxt('l', 'side', '${side}');"`)
    .replaceAll("'", '&quot;');
  const choice = `ActionType="DictVariable" DictVariableOp="Set" DictSourcePersist="true"
    DictVariableName="cfg" DictVariableKey="\${1}" DictVariableValue="mine"`;
  for (const side of ['left', 'right']) {
    await addPacks(overlay, packOf('a.xml', {
      never: [form(side)], 'choose (.*)': [choice], ask: [says('${pd:cfg[side]} ${pd:cfg.size}')],
    }));
    chat(`choose \${${side}}`);
    chat('ask');
    await eventually(() => game.said.at(-1), side === 'left' ? 'left 4' : 'right 5');
  }
});

// ---- Rules ----

for (const [edition, rules] of [["today's", undefined], ["the first release's", RELEASED_RULES]]) {
  test(`${edition} rules.js gives call-outs, and areas that follow the entities`, async (t) => {
    const { game, page, callouts, faults, isDanger, cast, echo } = await openOverlay(t, { rules });
    const sample = () => Promise.all([isDanger(100, 114), isDanger(100, 92), isDanger(115, 96)]);
    assert.deepEqual(await sample(), [false, false, false]);
    cast('7A02', { by: '40000009', place: [100, 60, 0, 0] });
    cast('7A01', { seconds: '600,5' });
    cast('7A03', { target: '10FF0002' });
    await eventually(callouts, ['Avoid Healer', 'Cleave: get behind Golem']);
    await eventually(sample, [true, false, true]);
    await screenshot(page, 'overlay');
    game.find(GOLEM).Heading = Math.PI;
    await eventually(sample, [false, true, true]);

    cast('7A02', { by: '40000009', place: [105, 113, 0, 0] });
    cast('7A03', { target: '10FF0001' });
    echo('hello');
    await eventually(async () => (await callouts()).slice(0, 3),
      ['Spread', 'hello', 'Out! Run northwest']);
    assert.deepEqual(await faults(), []);
  });
}

test('the call-out and the area end with the cast', async (t) => {
  const { page, callouts, isDanger, cast, isLive } = await openOverlay(t);
  const look = async () => [await callouts(), await isLive(), await isDanger(100, 114)];
  await page.clock.install();
  cast('7A01', { seconds: '100,5' });
  await eventually(look, [['Cleave: get behind Golem'], true, true]);
  await page.clock.fastForward(101_000);
  await eventually(look, [[], true, false]);
});

test('everything fits a window of any size', async (t) => {
  const rules = [{ name: 'Echo', regex: String.raw`trigex (?<m>[^|]*)`, callout: '${m}',
    danger: 'd(${_me.XY}, x, y) > 15', seconds: '600' }, { regex: 'trigex', callout: '${oops}' }];
  const { game, page, echo, status, callouts } = await openOverlay(t, { rules });
  echo('hello');
  await eventually(callouts, ['hello']);
  game.memoryDelayMs = Infinity;
  await eventually(status, /out of date/);
  for (const [width, height] of [[300, 300], [160, 160], [600, 150], [200, 600], [1280, 720]]) {
    await page.setViewportSize({ width, height });
    echo('hello'); // a fault shows only for a while
    await eventually(
      async () => (await inView(page, '#callouts li, #radar, #status, #faults li')).length, 4);
    await screenshot(page, `overlay-${width}x${height}`);
  }
});

test('an interrupt, a death, a wipe and a new zone end the call-out and the area', async (t) => {
  const { game, log, callouts, isDanger, isLive, cast, frames } = await openOverlay(t);
  const look = async () => [await callouts(), await isLive(), await isDanger(100, 114)];
  const shown = [['Cleave: get behind Golem'], true, true];
  for (const end of [
    () => log('23', '40000001', 'Golem', '7A01', 'Cleave', 'Interrupted'),
    () => log('25', '40000001', 'Golem', '10FF0001', 'Tank'),
    () => log('33', '80030000', '40000005', '00', '00', '00', '00'),
    () => log('33', '80030000', '4000000F', '00', '00', '00', '00'),
    () => log('01', '3E7', 'The Clock Tower'),
    () => game.emit({ type: 'ChangeZone', zoneID: 1, zoneName: 'Elsewhere' }),
  ]) {
    cast('7A01');
    log('23', '40000001', 'Golem', '7A09', 'Another cast', 'Interrupted');
    log('23', '40000002', 'Another caster', '7A01', 'Cleave', 'Interrupted');
    await frames(2);
    await eventually(look, shown);
    end();
    await eventually(look, [[], true, false]);
  }
});

test('a cast just before a change of zone does not show in the new one', async (t) => {
  const { game, log, callouts, isDanger, cast, frames, isLive } = await openOverlay(t);
  game.memoryDelayMs = 200;
  cast('7A01');
  log('01', '81', 'Harbour');
  await frames();
  game.memoryDelayMs = 0;
  await eventually(isLive, true);
  assert.deepEqual([await callouts(), await isDanger(100, 114)], [[], false]);
});

test('nothing is drawn or said from a missing entity', async (t) => {
  const game = await startGame(t, { centre: 0 });
  const { callouts, faults, isDanger, cast, frames } =
    await openOverlay(t, { game, rules: RELEASED_RULES });
  cast('7A03', { target: 'E0000000', place: [0, 0, 0, 0] });
  await eventually(faults,
    ['Spread: callout: the entity in ${_entity[${target}].Name} is not there']);
  cast('7A02', { by: '40000008', place: ['', '', '', ''] });
  await eventually(async () => (await faults())[0], /^Point-blank circle: condition: the entity/);
  assert.deepEqual([await callouts(), await isDanger(-3, 3)], [[], false]);

  cast('7A02', { by: '40000009', place: [-11, 8, 0, 0] });
  await frames();
  await eventually(async () => [await callouts(), await isDanger(-15, 8), await isDanger(3, 3)],
    [['Out! Run east'], true, false]);

  cast('7A01', { place: [0, 0, 0, 0] });
  await eventually(() => isDanger(5, 16), true);
  game.combatants.pop();
  await eventually(async () => [await callouts(), await isDanger(5, 16)],
    [['Out! Run east'], false]);
});

test('a caster that leaves memory as its cast begins takes the cast with it', async (t) => {
  const { game, callouts, isDanger, cast, frames } = await openOverlay(t);
  cast('7A01');
  game.combatants.pop();
  await frames();
  await eventually(async () => [await callouts(), await isDanger(105, 116)], [[], false]);
});

test('old positions are never shown as live', async (t) => {
  const { game, page, status, isLive, isDanger, cast, callouts } = await openOverlay(t);
  for (const delay of [1200, Infinity]) {
    game.memoryDelayMs = delay;
    await eventually(async () => [await isLive(), /out of date/.test(await status())],
      [false, true]);
  }
  cast('7A02');
  await eventually(() => page.locator('.doubtful').allTextContents(), ['Out! Run south']);
  await screenshot(page, 'overlay-stale');
  game.memoryDelayMs = 0;
  await eventually(async () => [await isDanger(95, 100), await status()], [true, '']);

  await game.stop();
  await eventually(async () => [await isLive(), await callouts(), await status()],
    [false, [], 'No connection to OverlayPlugin. Trying again…']);
  await game.start();
  await eventually(async () => [await isLive(), await status()], [true, '']);
});

test("a slow reading of memory neither delays a line nor undoes the line's heading", async (t) => {
  const rules = [{ name: 'Facing', regex: String.raw`7A01|trigex`,
    callout: '${_entity[Golem].Heading, Level}', seconds: '600' }];
  const { game, cast, echo, callouts, frames } = await openOverlay(t, { rules });
  Object.assign(game, { memoryDelayMs: 1200 }).find(GOLEM).Level = 90;
  await frames(1);
  Object.assign(game, { memoryDelayMs: Infinity }).find(GOLEM).Heading = 2;
  cast('7A01', { place: [100, 100, 0, 2] });
  await frames(1);
  echo('');
  await eventually(callouts, ['2, 90', '2, 100']);
});

test("the player's own call-out stays on top of a crowd", async (t) => {
  const game = await startGame(t);
  const others = [3, 4, 5, 6, 7, 8].map((n) =>
    combatant({ ID: 0x10ff0000 + n, Name: `Player ${n}`, PosX: 67 + 6 * n, PosY: 120 }));
  game.combatants.push(...others);
  const { page, cast, callouts, frames } = await openOverlay(t, { game, rules: RELEASED_RULES });
  for (let n = 1; n <= 8; n++) cast('7A03', { target: `10FF000${n}` });
  await eventually(async () => (await callouts()).length, 8);
  assert.deepEqual((await inView(page, '#callouts li')).slice(0, 2), ['Spread', 'Avoid Player 8']);
  await frames();
  await screenshot(page, 'overlay-spread');
});

test('sixteen cones at once are all called without waiting for the radar', async (t) => {
  const { page, callouts, isDanger } = await embedOverlay(t);
  const lines = Array.from({ length: 16 }, (_, n) => ['20', '2025-03-01T20:15:07.1230000+01:00',
    `4000001${n.toString(16).toUpperCase()}`, `Add ${n}`, '7A01', 'Cleave', 'E0000000', '', 600,
    80 + n, 115, 0, 0, '0'.repeat(16)].join('|'));
  const [count, drawings] = await page.evaluate((rawLines) => {
    let clearings = 0;
    const context = document.getElementById('radar').getContext('2d');
    context.clearRect = () => clearings++;
    rawLines.forEach((rawLine) => window.__OverlayCallback({ type: 'LogLine', rawLine }));
    delete context.clearRect;
    return [document.querySelectorAll('#callouts li').length, clearings];
  }, lines);
  assert.deepEqual([count, drawings], [16, 0]);
  assert.equal((await callouts())[0], 'Cleave: get behind Add 15');
  await eventually(() => isDanger(95, 125), true);
});

test('pets, dead adds and untargetable helpers are not drawn as enemies', async (t) => {
  const game = await startGame(t);
  const kinds = [{}, { OwnerID: HEALER }, { CurrentHP: 0 }, { IsTargetable: false }, { Type: 3 }];
  game.combatants.push(...kinds.map((kind, n) =>
    combatant({ ID: 0x40000010 + n, PosX: 88 + 6 * n, PosY: 120, ...kind })));
  const { colour } = await openOverlay(t, { game });
  const colours = await Promise.all(kinds.map((_, n) => colour(88 + 6 * n, 120)));
  assert.deepEqual(colours.map((each) => String(each) === String(ENEMY)),
    [true, false, false, false, false]);
});

test('an entity has all that memory tells of it', async (t) => {
  const game = await startGame(t);
  Object.assign(game.find(HEALER),
    { Level: 90, CurrentMP: 4200, WorldName: 'Adamantoise', TargetID: GOLEM, BNpcID: 300 });
  const callout =
    '${_party[IsH = 1].Level, CurrentMP, IsTargetable, Distance, WorldName, TargetID, BNpcID}';
  const { echo, callouts } = await openOverlay(t, { game, rules: [{ regex: 'trigex', callout }] });
  echo('');
  await eventually(callouts, ['90, 4200, 1, 16, Adamantoise, 40000001, 300']);
});

test('a faulty rule is named, the others go on, and a fault goes once it is mended', async (t) => {
  const regex = String.raw`trigex (?<n>\w+)`;
  const rules = [
    null,
    { name: 'Key', regex: 'never', conditon: '0' },
    { name: 'Typo', regex, condition: '1 + distanse(1, 2)' },
    { name: 'Bare' },
    { name: 'Zero', regex, danger: 'x/0 < 3', seconds: 600 },
    { name: 'Arrow', regex, danger: 'vec(x, y)', seconds: 600 },
    { name: 'Share', regex, condition: '${n} != 7', callout: '${n:12 / ${n}}' },
    { name: 'Quotes', regex: '^20|[^|]*|7A01|' },
  ];
  const { page, echo, callouts, faults, frames } = await openOverlay(t, { rules });
  const lasting = [
    'Arrow: danger: it gives a vector, not a number',
    'Bare: regex: it is missing',
    "Key: unknown key 'conditon'; the keys are name, regex, condition, callout, danger, seconds",
    'Quotes: regex: it has lost its backslashes; write it as String.raw`…`, not in quotes',
    'Rule 1: a rule must stand in { }, and this is null',
    "Typo: condition, character 5: unknown function 'distanse'; did you mean 'distance'?",
    'Zero: danger, character 1: division by zero',
  ];
  const sorted = async () => (await faults()).sort();
  echo('0');
  echo('7');
  await frames();
  await eventually(sorted, [...lasting, 'Share: callout, character 5: division by zero'].sort());
  await screenshot(page, 'overlay-faults');
  echo('4');
  await eventually(callouts, ['3']);
  await eventually(sorted, lasting);
});

test('an error in rules.js is named with its line, and packs still run', async (t) => {
  const overlay = await openOverlay(t, { rules: 'const rules = [\n  { name: "a" "b" },\n];' });
  await eventually(async () => String(await overlay.faults()), /^rules.js, line 2: .*SyntaxError/);
  await addPacks(overlay, packOf('a.xml', { trigex: [says('pong')] }));
  overlay.echo('');
  await eventually(() => overlay.game.said, ['pong']);
});

test('game text stays text: no HTML, no template, no field, and a colon is a colon', async (t) => {
  const { game, page, log, callouts, faults, cast, echo, frames } = await openOverlay(t);
  game.find(HEALER).Name = '2P: <b>北</b>';
  await frames();
  cast('7A03', { target: '10FF0002' });
  log('00', '000E', 'Stranger', 'a|40000005|\n33|b|4000000F|${n:1/0}');
  echo('<img src=x> ${_me.Name}');
  await eventually(callouts, ['<img src=x> ${_me.Name}', 'Avoid 2P: <b>北</b>']);
  assert.equal(await page.locator('b, img').count(), 0);
  assert.deepEqual(await faults(), []);
});

// ---- OverlayPlugin ----

test('it says why the radar is empty', async (t) => {
  const game = await startGame(t, { hasPlayer: false });
  const { status, isLive, log } = await openOverlay(t, { game, waits: false });
  await eventually(status, /has not said who you are/);
  log('02', '10FF0009', 'Absent');
  await eventually(status, /not in the game's memory/);
  log('02', '10FF0001', 'Tank');
  await eventually(async () => [await isLive(), await status()], [true, '']);
});

test('it outlasts bad frames', async (t) => {
  const { game, callouts, cast } = await openOverlay(t);
  for (const frame of ['{', 'null', '{"rseq": -1}', '{"type": "PartyChanged"}', '{"type": "LogLine"}']) {
    game.sendFrame(frame);
  }
  cast('7A03', { target: '10FF0002' });
  await eventually(callouts, ['Avoid Healer']);
});

test('inside OverlayPlugin it speaks, and shows no controls while it is locked', async (t) => {
  const overlay = await embedOverlay(t);
  const { game, page } = overlay;
  await changePacks(overlay, () => choose(page, packOf('a.xml', { ping: [says('${_me}')] })));
  await game.setLocked(page, true);
  assert.equal(await page.locator('button:visible').count(), 0);
  await overlay.frames();
  overlay.log('00', '0038', '', 'ping');
  await eventually(async () => [game.said, await overlay.callouts()], [['Tank'], ['Tank']]);
});

test('it speaks Chinese to a browser that does, until it is switched', async (t) => {
  const rules = [{ name: 'Typo', regex: 'a', condition: 'distanse(1)' }];
  const { page, faults } = await openOverlay(t, { rules, locale: 'zh-CN' });
  await eventually(async () => String(await faults()), /\p{Script=Han}.*distanse/u);
  await page.click('#open');
  await eventually(() => page.textContent('#packs'), /\p{Script=Han}/u);
  await screenshot(page, 'overlay-chinese');
  await page.click('#language');
  await eventually(() => page.textContent('#open'), 'Packs');
});
