import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { download, LOG, openFightView, packOf, trigger, write } from './fights.mjs';
import { eventually, screenshot } from './support.mjs';

/** It has a slip: the side is wrong from 100 to 110. */
const SIDES = write('sides.xml', packOf(trigger('Side', ' 14:(?:[^:]*:){7}(?&lt;at&gt;[^:]*)',
  '${if: ${at} &lt; 110 ? west : east}')));
const VARIED = `pack ../packs/sides.xml
vary place = 90, 105, 115
vary _me = party
[20:15:13.000] StartsCasting 14:40000001:Warden:9A01:Swing:40000001:Warden:4.70:\${place}:100:0:0
says \${if: place < 100 ? west : east}
`;

test('a test is made from a call-out, varied and saved, and a failed run is opened', async (t) => {
  const { page, texts, details } = await openFightView(t, [SIDES, LOG]);
  const results = () => page.innerText('#test-results');
  await page.click('#timeline .entry');
  await page.getByText('Make a test').click();
  await eventually(results, /Passed: 1\. Failed: 0\./);
  assert.match(await page.inputValue('#test-text'), /^pack sides\.xml$.*:9A01:.*^says west$/ms);

  await page.fill('#test-text', VARIED);
  assert.equal(await results(), '');
  await page.click('#run-test');
  await eventually(results, /Passed: 16\. Failed: 8\..*line 5: .*east.*All have place=105/s);
  assert.deepEqual(await page.locator('#test-results tr').allTextContents(), [
    'MTSTH1H2D1D2D3D4', `place=90${'✓'.repeat(8)}`, `place=105${'✗'.repeat(8)}`, `place=115${'✓'.repeat(8)}`,
  ]);
  assert.equal(readFileSync(await download(page, 'Save the test'), 'utf8'), VARIED);

  await page.getByLabel('Failed: place=105 · H1').click();
  await eventually(() => page.textContent('#status'), /fails at line 5/);
  assert.deepEqual(await texts(), ['west']);
  assert.match(await page.locator('#standing tr').first().innerText(), /^H1/);
  await page.click('#timeline .entry');
  await eventually(details, /at\s+105/);
  await screenshot(page, 'fight-test', { fullPage: true });

  await page.locator('#details button.expression').first().click();
  await page.fill('#source', '${if: ${at} < 100 ? west : east}');
  await eventually(() => page.textContent('#result'), 'east');
  await page.click('#apply');
  await eventually(() => page.textContent('#status'), /This run passes/);
  assert.equal(await results(), '');
  await page.click('#run-test');
  await eventually(results, /Passed: 24\. Failed: 0\./);
});

test('a test is opened, names its faults, and outlasts a slip and the language switch', async (t) => {
  const { page, open } = await openFightView(t);
  const results = () => page.innerText('#test-results');
  await open(write('sides.trigex', Buffer.from(`\uFEFF${VARIED.replaceAll('\n', '\r\n')}`, 'utf16le')));
  await page.click('#run-test');
  await eventually(results, /^line 1: sides\.xml is not open/);
  await page.fill('#test-text', `${VARIED}sais north`);
  await page.keyboard.press('Control+Enter');
  await eventually(results, /^line 6: .*says/s);

  await page.click('#close-test'); // and the question is dismissed
  await Promise.all([page.waitForEvent('load'), page.click('#language')]);
  assert.equal(await page.inputValue('#test-text'), `${VARIED}sais north`);
  page.once('dialog', (dialog) => dialog.accept());
  await page.click('#close-test');
  await page.reload();
  assert.equal(await page.isVisible('#test-panel'), false);
});
