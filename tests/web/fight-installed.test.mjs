// The fight view runs a pack as it runs when installed: fired, seated, subscribed to and drawing.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { download, LOG, openFightView, packOf, trigger, write } from './fights.mjs';
import { colourAt, eventually, isRed, screenshot } from './support.mjs';

const REPOSITORY = 'tests/simulation/repository';

const acting = (name, regex, ...actions) => `<Trigger Name="${name}" Enabled="true"
  RegularExpression="${regex}" Sequential="true"><Actions>${actions.join('')}</Actions></Trigger>`;
const send = (text, inner = '') =>
  `<Action ActionType="LogMessage" LogProcess="true" LogMessageText="${text}">${inner}</Action>`;
const say = (text) => `<Action ActionType="UseTTS" UseTTSTextExpression="${text}" />`;
const draw = (text) => `<Action ActionType="NamedCallback" NamedCallbackName="PictoACT"
  NamedCallbackParam="${text.replaceAll('\n', '&#xD;&#xA;')}" />`;

async function pickTrigger(page, name) {
  await page.click('#show-tree');
  await page.locator('#tree').getByRole('button', { name }).click();
}

test('a pack alone is enough to fire a trigger, for any seat', async (t) => {
  const { page, open, texts } = await openFightView(t);
  await open(write('debug.xml', packOf(acting('Debug Log', '', send('towers')),
    trigger('Towers', '^towers', 'Tower ${v:myIdx} for ${_me.Name}'))));
  await pickTrigger(page, /^Debug Log/);
  await page.getByRole('button', { name: 'Fire', exact: true }).click();
  await eventually(texts, ['Tower 1 for MT']);
  await page.selectOption('#player', { label: 'H2' });
  await eventually(texts, ['Tower 4 for H2']);
  await page.getByLabel('D1', { exact: true }).selectOption({ label: 'H2' });
  await eventually(texts, ['Tower 5 for H2']);
  assert.equal(await page.getByLabel('H2', { exact: true }).inputValue(), '10FF0005');
  assert.doesNotMatch(await page.innerText('#fight-view'), /--seats/);
  await screenshot(page, 'fight-fired');
  await page.click('#reset-seats');
  await eventually(texts, ['Tower 4 for H2']);
});

test("a trigger is fired at the slider's moment of a pull, with typed captures", async (t) => {
  const pack = write('both.xml', packOf(trigger('Swing', ' 14:', 'swing'),
    trigger('Late', ' 1A:', 'late'),
    trigger('Try', '^try (?&lt;side&gt;.) (.)', '${_me.Name} ${_entity[Warden].X} ${v:Swing} ${1}${side}')));
  const { page, texts, timeline, details } = await openFightView(t, [pack, LOG]);
  await page.fill('#scrubber', '3000');
  await pickTrigger(page, /^Try/);
  await page.getByRole('button', { name: 'Fire', exact: true }).click();
  await eventually(texts, ['swing', "unknown capture 'side'"]);
  assert.deepEqual(await page.locator('#captures label').allTextContents(), ['${1}', '${side}']);
  await page.getByLabel('${1}').fill('7');
  await page.keyboard.press('Tab');
  await page.keyboard.type('N');
  await page.keyboard.press('Enter');
  await eventually(texts, ['swing', 'Alpha Tank 102 2 7N']);
  assert.equal((await timeline())[1][0], 'PT3.25S');
  await screenshot(page, 'fight-fired-in-pull');
  await page.selectOption('#pull', '2');
  await eventually(texts, ['swing', 'late']);
  assert.equal(await page.isVisible('#captures'), false);
  await page.click('#timeline .entry');
  await eventually(details, /^swing.*Line \d+ of the log.*Variables/is);
  assert.doesNotMatch(await details(), /side/);
});

test('the slider of a fired trigger lasts as long as its shapes', async (t) => {
  const { page, open } = await openFightView(t);
  await open(write('ring.xml', packOf(acting('Ring', '', draw('Omen: Circle\nPos: 0, 5\nScale: 3\nt: 5')))));
  await pickTrigger(page, /^Ring/);
  await page.getByRole('button', { name: 'Fire', exact: true }).click();
  await page.waitForSelector('#shapes li');
  await page.press('#scrubber', 'End');
  assert.deepEqual(await page.locator('#clock, #shapes').allTextContents(), ['0:05.0', '']);
});

test('waymarks are shown, and stay', async (t) => {
  const place = draw('Action: Circle\nO: 100, 100, 0\nWaymarks: A\nR: 10').replace('PictoACT', 'AdvWm');
  const { page, texts } = await openFightView(t, [write('marks.xml', packOf(acting('Marks', ' 14:', place))), LOG]);
  const pictureAt = async (time) => {
    await page.fill('#scrubber', time);
    return page.$eval('#replay', (canvas) => canvas.toDataURL());
  };
  assert.deepEqual(await texts(), ['places A']);
  const [before, placed, later] = [await pictureAt('1900'), await pictureAt('2000'), await pictureAt('3500')];
  assert.ok(placed !== before && later === placed);
});

test("a configuration file asks for its repositories' files, and plays them as set", async (t) => {
  const { page, texts } =
    await openFightView(t, [`${REPOSITORY}/Triggernometry.config.xml`, `${REPOSITORY}/fight.log`]);
  assert.deepEqual(await texts(), ['Use sprint']);
  assert.equal(await page.textContent('#missing'), 'Clock Tower ad1acf13234b17ccfbc5b76160c6ad2b.xml');
  await screenshot(page, 'fight-repositories');
  const [chooser] =
    await Promise.all([page.waitForEvent('filechooser'), page.click('#choose-repositories')]);
  await chooser.setFiles(REPOSITORY);
  await eventually(texts, ['Use sprint', 'Pendulum, go to A', 'Raidwide', 'Cogs, spread']);
  assert.equal(await page.isVisible('#repositories-wanted'), false);

  await pickTrigger(page, /^Raidwide/);
  await page.getByLabel('RegularExpression').fill(' 14:.*:9A04:');
  await page.keyboard.press('Enter');
  await page.waitForSelector('#status:has-text("new: 1, gone: 1")');
});

test('a call-out is credited to its origin, and silence is traced to its sender', async (t) => {
  const never = `<Condition Enabled="true" Grouping="And"><ConditionSingle Enabled="true"
    ConditionType="StringEqualCase" ExpressionL="\${v:phase}" ExpressionR="2" /></Condition>`;
  const pack = packOf(acting('Cleave', ' 14:', send('tts:Go behind')), acting('TTS', '^tts:(.*)', say('${1}')),
    acting('Send', ' 14:', send('safe:N', never)), acting('Hear', '^safe:(.)', say('${1}')));
  const { page, timeline, details } = await openFightView(t, [write('chain.xml', pack), LOG]);
  assert.deepEqual(await timeline(), [['PT2S', 'Go behind', 'Tower / Cleave · says']]);
  await page.click('#timeline .entry');
  await eventually(details, /Tower.*Trigger: Cleave\s+Through: TTS/s);
  await pickTrigger(page, /^Hear/);
  await eventually(details, /waits for never came.*Trigger: Send.*condition/s);
  await screenshot(page, 'fight-chain');
  await page.getByText('Trigger: Send').click();
  await eventually(details, /^Send.*false/s);
});

test('the arena shows the floor, and a shape leads to its block, which is redrawn', async (t) => {
  const blocks = (x) => `Omen: Circle\nPos: 100, 110\nScale: 3\nt: 3\nColor: 0, 0, 1\n---\n`
    + `Omen: Circle\nPos: ${x}, 103\nScale: 4\nt: 3\nColor: 1, 0, 0`;
  const pack = write('draws.xml', packOf(acting('Puddles', ' 14:', draw(blocks(88)))));
  const { page, details, texts } = await openFightView(t, [pack, LOG]);
  const arena = page.locator('#replay');
  const { width } = await arena.boundingBox();
  const fractions = (...place) => place.map((at) => 0.5 + (at - 100) / 20 * (0.5 - 32 / width));
  const areRed = () =>
    Promise.all([88, 112].map(async (x) => isRed(await colourAt(arena, ...fractions(x, 103)))));
  assert.match((await texts())[0], /circle of 3.*\n.*circle of 4/);
  assert.deepEqual(await areRed(), [false, false]);
  await page.fill('#scrubber', '5100');
  assert.deepEqual(await areRed(), [false, false]);
  await page.fill('#scrubber', '3000');
  assert.deepEqual(await areRed(), [true, false]);
  assert.deepEqual(await page.locator('#shapes li').allTextContents(),
    ['Circleinside: Beta Healer', 'Circleno one is inside']);

  const [x, y] = fractions(88, 103).map((fraction) => fraction * width);
  await arena.click({ position: { x, y } });
  await eventually(details, /Trigger: Puddles/);
  const field = page.getByLabel('NamedCallbackParam');
  assert.match(await field.evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)),
    /^\s*Omen: Circle\nPos: 88.*1, 0, 0$/s);
  await field.fill(blocks('88 +'));
  await eventually(() => page.textContent('#details .fault'), /./);
  await field.fill(blocks(112));
  await eventually(areRed, [false, true]);
  assert.equal(await page.textContent('#details .fault'), '');
  await screenshot(page, 'fight-shape');
  assert.equal(readFileSync(await download(page, 'Save picture'), 'latin1').slice(1, 4), 'PNG');

  await page.getByText('Trigger: Puddles').click();
  await eventually(areRed, [true, false]); // the edit is not in the pack yet
  await page.locator('#shapes button').last().click();
  await page.getByRole('button', { name: 'Put in the pack and rerun' }).click();
  await page.waitForSelector('#status:has-text("new: 1, gone: 1")');
  assert.deepEqual(await areRed(), [false, true]);
});

test('a block that is typed but not put in the pack outlasts a reload', async (t) => {
  const block = (scale) => `Omen: Circle\nPos: 100, 110\nScale: ${scale}\nt: 3`;
  const pack = write('typed.xml', packOf(acting('Puddle', ' 14:', draw(block(3)))));
  const { page, open, texts } = await openFightView(t, [pack, LOG]);
  const field = page.getByLabel('NamedCallbackParam');
  await page.click('#timeline .entry');
  await field.fill(block(9));
  await page.waitForSelector('#edits:has-text("not in the pack yet")');
  // The page asks before it is left, until the browser has stored the text.
  await page.waitForFunction(() => dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await page.reload();
  await pickTrigger(page, /^Puddle/);
  assert.equal(await field.inputValue(), block(9));
  await open(LOG);
  await eventually(async () => (await texts()).join(), /^draws a circle of 3 [^,]*, 110, for 3 s$/);
  assert.equal(await page.getByText('Save with my edits').count(), 0);
  await page.getByText('Put it in').click();
  await eventually(async () => (await texts()).at(-1), /circle of 9/);
  assert.doesNotMatch(await page.textContent('#edits'), /not in the pack/);
});
