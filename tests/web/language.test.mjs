import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually, openWorkbench, PHONE, screenshot, WORKBENCH } from './support.mjs';

const CHINESE = /\p{Script=Han}/u;

async function type(page, source) {
  await page.click('#show-formula');
  await page.fill('#source', source);
}

test('a Chinese browser gets the page and the library in Chinese, and the same results', async (t) => {
  const page = await openWorkbench(t, '', { locale: 'zh-CN' });
  const text = (selector) => () => page.locator(selector).first().textContent();
  assert.equal(await page.getAttribute('html', 'lang'), 'zh-CN');
  const untranslated = await page.$$eval('[data-t]', (marked) => marked
    .map((it) => (it.childElementCount === 0 && it.textContent) || it.ariaLabel || '')
    .filter((label) => /^[ -~…]+$/.test(label)));
  assert.deepEqual(untranslated, []);

  await page.click('#load-example');
  await page.getByRole('button', { name: 'Spark NW, go SE' }).click();
  await eventually(text('#details h3'), CHINESE);
  await screenshot(page, 'fight-chinese');
  await page.selectOption('#player', { label: 'Gamma Melee' });
  await page.click('#show-tree');
  await page.getByRole('button', { name: /^Time Bomb.*未触发/ }).click();
  await eventually(text('#details .warning'), CHINESE);
  await page.setInputFiles('#file-picker', 'examples/faulty.xml');
  await eventually(text('#tree small.error'), CHINESE);
  await page.setInputFiles('#file-picker', { name: 'a.xml', mimeType: '', buffer: Buffer.from('<a') });
  await eventually(text('#notice'), /^没能打开 a\.xml。[^a-z]+$/);

  await type(page, 'distanse(me, boss)');
  await eventually(text('#messages .error'), /^\p{Script=Han}.*distanse/u);
  await type(page, 'θ(0, 0, 1, 0)');
  await eventually(text('#gloss'), '90.0°, 东');
  assert.match(await text('#topics p')(), CHINESE);
  await screenshot(page, 'formula-chinese');
});

test('the switch keeps the expression, is remembered, and gives way to the address', async (t) => {
  const page = await openWorkbench(t, '', { viewport: PHONE, colorScheme: 'light' });
  const state = async () => [await page.title(), await page.innerText('#result')];
  await type(page, '6 * 7');
  await Promise.all([page.waitForEvent('load'), page.press('#language', 'Enter')]);
  await eventually(state, ['trigex 工作台', '42']);
  await screenshot(page, 'formula-chinese-phone', { fullPage: true });
  await page.reload();
  await eventually(state, ['trigex 工作台', '42']);
  await page.goto(`${WORKBENCH}?lang=en`);
  assert.equal(await page.title(), 'trigex workbench');
});

test('the reference is searched in both languages, whichever it is shown in', async (t) => {
  for (const locale of ['en-GB', 'zh-CN']) {
    const page = await openWorkbench(t, '', { locale });
    await page.click('#show-formula');
    for (const word of ['弧度', 'radians']) {
      await page.fill('#search', word);
      await eventually(() => page.innerText('#topics'), /degtorad\(/i);
    }
  }
});
