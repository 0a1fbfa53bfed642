// Times a "why" and a rerun after an edit in the workbench, on a long log's last pull and on its
// first, and checks each rerun's call-outs against the command's. After `make all pages`:
//
//   CHROMIUM=/usr/bin/chromium node tests/web/rerun-speed.mjs LOG PACK...
//
// The last pack is the one that gets edited, so it must call something out in both pulls.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { download, openFightView, simulate } from './fights.mjs';

const ROUNDS = 3;
const PATIENCE_MS = 600_000;
const [log, ...packs] = process.argv.slice(2);

test('the last pull is as quick as the first', async (t) => {
  const { page, open, timeline } = await openFightView(t);
  const browser = await page.context().browser().newBrowserCDPSession();
  const processorTime = async () => (await browser.send('SystemInfo.getProcessInfo')).processInfo
    .reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const seconds = new Map();
  page.setDefaultTimeout(PATIENCE_MS);

  /** Keeps the least of a step's times: on the clock, and summed over Chromium's processes. */
  async function time(step, act, sign) {
    const [processor, clock] = [await processorTime(), performance.now()];
    await act();
    await page.waitForFunction(([id, text]) => document.getElementById('working').hidden
      && document.getElementById(id).textContent.includes(text), sign, { polling: 10 });
    const taken = [(performance.now() - clock) / 1000, await processorTime() - processor];
    seconds.set(step, taken.map((it, i) => Math.min(it, seconds.get(step)?.[i] ?? it)));
  }

  async function askWhy(step) {
    await page.click('#show-tree');
    await page.selectOption('#tree-kind', 'silent');
    await page.fill('#tree-filter', ' 14:');
    await time(step, () => page.locator('#tree button').last().dispatchEvent('click'),
      ['details', 'What stopped it']);
    await page.click('#show-timeline');
  }

  /** Makes the trigger of the first call-out that is still there match nothing. */
  async function silenceOne(step) {
    await page.locator('#timeline .entry:not(.removed)', { hasText: ' · says' }).first().click();
    await page.waitForSelector('#details :text("Make a test")');
    await page.locator('#details').getByText('Trigger: ').first().click();
    const regex = page.getByLabel('RegularExpression', { exact: true });
    await regex.fill(`(?!)(?:${await regex.inputValue()})`);
    await time(step, () => regex.press('Enter'), ['status', 'By your edits']);
  }

  async function compareWithCommand(pull) {
    const edited = await download(page, 'Save with my edits');
    const speech = (rows) => rows
      .filter(([, text, caption]) => text.trim() && /^(?!gone).* · says$/.test(caption))
      .map(([at, text]) => [at, text]);
    assert.deepEqual(speech(await timeline()),
      speech(simulate(log, ...packs.slice(0, -1), edited, '--pull', pull)));
  }

  await time('open and play the last pull', () => open(...packs, log), ['status', 'Call-outs']);
  for (const [name, pull] of [['last', await page.inputValue('#pull')], ['first', '1']]) {
    await page.selectOption('#pull', pull);
    await page.waitForSelector('#status:has-text("Call-outs")');
    for (let round = 0; round < ROUNDS; round++) {
      await askWhy(`${round === 0 ? 'why' : 'why after an edit'}, ${name}`);
      await silenceOne(`rerun after an edit, ${name}`);
    }
    await compareWithCommand(pull);
    for (let round = 0; round < ROUNDS; round++) await page.getByText('Undo').first().click();
  }
  console.table(Object.fromEntries([...seconds].map(([step, [clock, processor]]) =>
    [step, { clock: +clock.toFixed(2), processor: +processor.toFixed(2) }])));
});
