import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { build, colourAt, eventually, isRed, newPage, screenshot, site } from './support.mjs';

const PAGE = `${site}/pages/playground/index.html`;
// Never change this fixture: people have links like it.
const LINK_V1 = readFileSync('tests/browser/link-v1.txt', 'utf8').trim();

/** Where a coordinate of the default arena, 80 to 120, lies in the plot. */
const toFraction = (coordinate) => 0.5 + (coordinate - 100) * 0.0216;

async function openPlayground(t, url = PAGE, viewport = { width: 1280, height: 940 }) {
  const page = await newPage(t, { viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  await page.goto(url);
  await page.waitForSelector('#result:not(:empty)');
  const plot = page.locator('#plot');
  return {
    page,
    type: (source) => page.fill('#source', source),
    result: () => page.textContent('#result'),
    legend: () => page.locator('#legend li').allTextContents(),
    colour: (x, y) => colourAt(plot, toFraction(x), toFraction(y)),
    /** Leaves the button down: the page has to follow during a drag, not after it. */
    drag: async (label, x, y) => {
      const box = await plot.boundingBox();
      await page.mouse.up();
      await page.getByLabel(label).hover();
      await page.mouse.down();
      await page.mouse.move(box.x + box.width * toFraction(x), box.y + box.height * toFraction(y));
    },
  };
}

test('dragging the player or the boss redraws the result and the plot', async (t) => {
  const { page, result, colour, drag } = await openPlayground(t);
  const hits = async () => [await colour(102, 112), await colour(114, 88)].map(isRed);
  assert.deepEqual([await result(), await hits()], ['1', [true, false]]);
  await screenshot(page, 'playground');

  await drag('Move Player', 92, 88);
  await eventually(result, '0');
  assert.equal(Math.round(await page.getByLabel('Player x').inputValue()), 92);
  await drag('Move Boss', 110, 84);
  await eventually(hits, [false, true]);
  await drag('Turn Boss', 95, 84);
  await eventually(async () => [await result(), await hits()], ['1', [false, false]]);
});

test('the arrow keys and the number fields move them too', async (t) => {
  const { page, type, result } = await openPlayground(t);
  await type('me - boss');
  await page.getByLabel('Move Player').press('ArrowRight');
  await page.getByLabel('Boss y').fill('100');
  await eventually(result, '7.5, 9');
});

test('a formula that reads the player as triggers do is plotted', async (t) => {
  const { type, colour } = await openPlayground(t);
  await type('${_me.Y} < 95');
  await eventually(async () => [await colour(104, 88), await colour(104, 112)].map(isRed),
    [true, false]);
});

test('the legend names sectors, texts, ranges and failures', async (t) => {
  const { page, type, legend, colour } = await openPlayground(t);
  await type('roundvec(x - 100, y - 100, -4)');
  await eventually(legend, ['0', '1', '2', '3']);
  assert.notDeepEqual(await colour(95, 87), await colour(105, 87));
  await type('sqrt(x - 100)');
  await eventually(async () => (await legend()).join('|'), /^0\.\d+4\.\d+\|fails$/);
  await screenshot(page, 'playground-heat');
  await page.selectOption('#samples', 'Call out my side of the boss');
  await eventually(legend, ['front', 'left', 'rear', 'right']);
  await screenshot(page, 'playground-template');
});

test('the error is underlined, also after wide characters and at the end', async (t) => {
  const { page, type, result } = await openPlayground(t);
  const marks = () => page.locator('mark.error').allTextContents();
  await type('len(😀目标) + distanse(me, boss)');
  await eventually(marks, ['distanse']);
  assert.match(await page.textContent('#messages'), /did you mean 'distance'/);
  assert.equal(await result(), '');
  await screenshot(page, 'playground-error');
  await type('1 *');
  await eventually(async () => (await marks()).length, 1);
  await type('θ(0, 0, 1, 0)');
  await eventually(() => page.textContent('#gloss'), '90.0°, east');
  assert.deepEqual(await marks(), []);
});

test('variables can be edited, added and removed', async (t) => {
  const { page, type, result } = await openPlayground(t);
  await type('${v:spread} + ${l:order.size}');
  await page.getByLabel('Value').first().fill('40');
  await eventually(result, '40');
  await page.click('#add-variable');
  const row = page.locator('#variables li').last();
  await row.getByLabel('Kind').selectOption('lists');
  await row.getByLabel('Name').fill('order');
  await row.getByLabel('Value').fill('MT, ST');
  await eventually(result, '42');
  await page.getByLabel('Remove').first().click();
  await eventually(result, '2');
  await page.getByLabel('Value').first().fill('nonsense(1)');
  await eventually(() => page.locator('.fault').first().textContent(), /nonsense/);
});

test("the reference is searched and tried, and Back restores the user's work", async (t) => {
  const { page, type, result } = await openPlayground(t);
  await type('6 * 7');
  await page.fill('#search', 'RadToDir');
  const topic = page.locator('#topics article').first();
  assert.match(await topic.textContent(), /^roundir\(/);
  await topic.getByRole('button').click();
  await eventually(result, (await topic.getByRole('button').textContent()).split(' → ')[1]);
  await page.goBack();
  await eventually(result, '42');
});

test("a builtin's example brings the variables that it reads", async (t) => {
  const { page, result } = await openPlayground(t);
  for (const name of ['joinall', 'vlookup', 'lastindexof', 'sum', '_since']) {
    await page.fill('#search', name);
    const button = page.locator('#topics button').first();
    await button.click();
    assert.equal(await result(), (await button.textContent()).split(' → ')[1]);
  }
});

test('every example runs', async (t) => {
  const { page, result } = await openPlayground(t);
  for (const title of (await page.locator('#samples option').allTextContents()).slice(1)) {
    await page.selectOption('#samples', title);
    assert.notEqual(await result(), '', title);
  }
  assert.equal(await page.locator('mark.warning').count(), 1);
  await page.click('summary');
  await screenshot(page, 'playground-steps');
});

test('a copied link brings everything back, and its text stays text', async (t) => {
  const { page, type, drag } = await openPlayground(t);
  await page.getByText('Template', { exact: true }).click();
  await type('<img src=x>😀 ${v:spread} ${n: round(x)}');
  await drag('Move Player', 90, 100);
  await page.mouse.up();
  await page.click('#share');
  await eventually(() => page.textContent('#share'), 'Copied');
  const other = await openPlayground(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(await other.result(), '<img src=x>😀 90 90');
  assert.equal(await other.page.locator('img').count(), 0);
});

test('the address follows the edits', async (t) => {
  const { page, type, result } = await openPlayground(t);
  await type('6 * 7');
  await page.waitForURL(/#v1\./);
  await page.reload();
  await eventually(result, '42');
});

test('a version 1 link opens, also from disk and on a phone', async (t) => {
  const url = pathToFileURL(`${build}/pages/playground/index.html`) + LINK_V1;
  const { page, result } = await openPlayground(t, url, { width: 390, height: 800 });
  assert.equal(await result(), '5432110.5');
  assert.equal(await page.getByLabel('Arena shape').inputValue(), 'square');
  assert.equal(await page.getByLabel('Arena radius').inputValue(), '15');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await screenshot(page, 'playground-phone');
});

test('a link that cannot be read says why, and stays in the address bar', async (t) => {
  const { page } = await openPlayground(t);
  const links = [[LINK_V1.slice(0, -9), /damaged/], ['#v2.e30', /newer/], ['#v1.e30', /damaged/]];
  for (const [fragment, notice] of links) {
    await page.goto(PAGE + fragment);
    await eventually(() => page.textContent('#notice'), notice);
    assert.equal(page.url(), PAGE + fragment);
  }
});

test('the package itself loads in a browser, with no bundler', async (t) => {
  const { page } = await openPlayground(t);
  assert.equal(await page.evaluate(async () => {
    const { createEngine } = await import('/js/trigex/index.js');
    return (await createEngine()).expand('${f:toupper:é}${f:match(北):^\\w$}');
  }), 'É1');
});
