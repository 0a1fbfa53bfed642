import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { PLAYER, StandIn } from './stand-in.mjs';
import { build, colourAt, eventually, isRed, newPage, screenshot, site } from './support.mjs';

const PAGE = `${site}/pages/overlay/index.html`;
const RADAR_SPAN = 50;

async function openOverlay(t, { url = PAGE, rules } = {}) {
  const game = new StandIn();
  await game.start();
  t.after(() => game.stop());
  const page = await newPage(t, { viewport: { width: 420, height: 420 } });
  if (rules) {
    const body = `window.trigexRules = ${JSON.stringify(rules)};`;
    await page.route('**/rules.js', (route) => route.fulfill({ body }));
  }
  await page.goto(`${url}?OVERLAY_WS=${game.address}`);
  await eventually(() => colourAt(page.locator('#radar'), 0.5, 0.5), [255, 255, 255]);
  return {
    game,
    page,
    callouts: () => page.locator('#callouts li').allTextContents(),
    isDanger: async (x, y) => isRed(await colourAt(page.locator('#radar'),
      0.5 + (x - PLAYER.PosX) / RADAR_SPAN, 0.5 + (y - PLAYER.PosY) / RADAR_SPAN)),
    cast: (id, ability, { target = '40000001', seconds = '600.0' } = {}) =>
      game.log('20', '40000001', 'Golem', id, ability, target, '', seconds, 100, 100, 0, 0),
    echo: (text) => game.log('00', '0038', '', `trigex ${text}`),
  };
}

test('a cast brings a call-out, and a danger area that turns with the boss', async (t) => {
  const { game, page, callouts, isDanger, cast } = await openOverlay(t);
  assert.equal(await isDanger(100, 114), false);
  cast('7A01', 'Cleave');
  cast('7A03', 'Flare', { target: '10FF0002' });
  await eventually(callouts, ['Avoid Healer', 'Cleave: get behind Golem']);
  const sample = () => Promise.all([isDanger(100, 114), isDanger(100, 92), isDanger(115, 96)]);
  await eventually(sample, [true, false, true]);
  await page.addStyleTag({ content: 'html { background: linear-gradient(#7a94b0, #56604a) }' });
  await screenshot(page, 'overlay');

  game.combatants[3].Heading = Math.PI;
  await eventually(sample, [false, true, true]);
  game.emit({ type: 'ChangeZone', zoneID: 1, zoneName: 'Elsewhere' });
  await eventually(sample, [false, false, false]);
  assert.deepEqual(await callouts(), []);
});

test('a rule fires only if its condition holds, on fresh positions', async (t) => {
  const { game, callouts, cast } = await openOverlay(t);
  game.combatants[3].PosY = 60;
  cast('7A02', 'Quake');
  cast('7A03', 'Flare', { target: '10FF0001' });
  await eventually(callouts, ['Spread']);
  Object.assign(game.combatants[3], { PosX: 105, PosY: 113 });
  cast('7A02', 'Quake');
  await eventually(callouts, ['Out! Run northwest', 'Spread']);
});

test('the call-out and the area end with the cast, whose time may have a comma', async (t) => {
  const { page, callouts, isDanger, cast } = await openOverlay(t);
  await page.clock.install();
  cast('7A01', 'Cleave', { seconds: '100,5' });
  await eventually(async () => [await callouts(), await isDanger(100, 114)],
    [['Cleave: get behind Golem'], true]);
  await page.clock.fastForward(101_000);
  await eventually(async () => [await callouts(), await isDanger(100, 114)], [[], false]);
});

test('game text stays text: neither HTML nor a template', async (t) => {
  const { game, page, callouts, cast, echo } = await openOverlay(t);
  game.combatants[1].Name = '<b>北</b>';
  cast('7A03', 'Flare', { target: '10FF0002' });
  echo('<img src=x> ${_me.Name}');
  await eventually(callouts, ['<img src=x> ${_me.Name}', 'Avoid <b>北</b>']);
  assert.equal(await page.locator('b, img').count(), 0);
});

test('it says when the socket drops, reconnects and subscribes again', async (t) => {
  const { game, page, callouts, echo } = await openOverlay(t);
  await game.stop();
  await eventually(() => page.textContent('#status'), /No connection/);
  await game.start();
  await eventually(() => game.subscriptions, 2);
  echo('back');
  await eventually(callouts, ['back']);
  assert.equal(await page.textContent('#status'), '');
});

test('it outlasts bad frames and calls that get no reply', async (t) => {
  const { game, callouts, cast } = await openOverlay(t);
  game.isMute = true;
  for (const frame of ['{', 'null', '{"rseq": -1}', '{"type": "PartyChanged"}']) {
    game.sendFrame(frame);
  }
  cast('7A03', 'Flare', { target: '10FF0002' });
  await eventually(callouts, ['Avoid Healer']);
});

test('a faulty rule is named, and the others go on', async (t) => {
  const rules = [
    { name: 'Typo', regex: 'trigex', condition: 'distanse(1, 2)' },
    { name: 'Late', regex: 'trigex', callout: '${!v:absent}' },
    { name: 'Sound', regex: 'trigex', callout: '${_party[IsH = 1].Name} ${_me.Job}' },
  ];
  const { game, page, callouts, echo } = await openOverlay(t, { rules });
  game.emit({ type: 'PartyChanged', party: [{ id: '10FF0002', inParty: true }] });
  echo('');
  await eventually(callouts, ['Healer PLD']);
  assert.match(await page.textContent('#faults'), /^Typo: .*distanse.*Late: .*absent/);
});

test('it works when opened from disk', async (t) => {
  const url = pathToFileURL(`${build}/pages/overlay/index.html`);
  const { callouts, echo } = await openOverlay(t, { url });
  echo('hello');
  await eventually(callouts, ['hello']);
});

test('without a socket, it uses the in-process API once that is ready', async (t) => {
  const page = await newPage(t);
  await page.goto(PAGE);
  await eventually(() => page.textContent('#status'), /Waiting/);
  await page.evaluate((combatants) => {
    const callHandler = (json, reply) => {
      const isSubscription = JSON.parse(json).call === 'subscribe';
      reply(isSubscription ? null : JSON.stringify({ combatants }));
      const rawLine = '20||40000001|Golem|7A03|Flare|10FF0002|Healer|600|';
      if (isSubscription) window.__OverlayCallback({ type: 'LogLine', rawLine });
    };
    window.OverlayPluginApi = { ready: true, callHandler };
  }, new StandIn().combatants);
  await eventually(() => page.locator('#callouts li').allTextContents(), ['Avoid Healer']);
});
