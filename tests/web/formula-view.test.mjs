import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';

import {
  clipboard, colourAt, eventually, hangWorker, isRed, newPage, openWorkbench, paste, PHONE,
  pressUntil, screenshot, site, WORKBENCH,
} from './support.mjs';

// Never change these fixtures: people have links like them.
const [LINK_V1, LINK_V2] = [1, 2].map((version) =>
  readFileSync(`tests/web/link-v${version}.txt`, 'utf8').trim());
const PLOT_MARGIN = 32;

async function openFormulaView(t, fragment, options) {
  const page = await openWorkbench(t, fragment, options);
  if (!fragment) await page.press('#show-formula', 'Enter');
  const plot = page.locator('#plot');
  /** Where a place in the default arena, 80 to 120, lies: in fractions of the plot. */
  const toFractions = async (...place) => {
    const { width } = await plot.boundingBox();
    return place.map((at) => 0.5 + (at - 100) / 20 * (0.5 - PLOT_MARGIN / width));
  };
  const field = (label) => page.getByLabel(label, { exact: true });
  return {
    page,
    field,
    type: async (source) => {
      await page.focus('#source');
      await page.keyboard.press('Control+a');
      await page.keyboard.insertText(source);
    },
    source: () => page.textContent('#source'),
    result: () => page.textContent('#result'),
    legend: () => page.locator('#legend li').allTextContents(),
    colour: async (x, y) => colourAt(plot, ...await toFractions(x, y)),
    pick: async (example) => {
      await page.click('#samples summary');
      await page.locator('#sample-list').getByText(example).click();
    },
    addVariable: async (kind, name, value) => {
      await page.click('#add-variable');
      const row = page.locator('#variables li').last();
      await row.getByLabel('Kind').selectOption(kind);
      await row.getByLabel('Name').fill(name);
      await row.getByLabel('Value').fill(value);
    },
    /** Leaves the button down: the page has to follow during a drag, not after it. */
    drag: async (label, ...place) => {
      const [box, [x, y]] = [await plot.boundingBox(), await toFractions(...place)];
      await page.mouse.up();
      await field(label).hover();
      await page.mouse.down();
      await page.mouse.move(box.x + box.width * x, box.y + box.height * y);
    },
  };
}

test('dragging the player or the boss redraws the result and the plot', async (t) => {
  const { page, field, result, colour, drag } = await openFormulaView(t);
  const hits = async () => [await colour(102, 112), await colour(114, 88)].map(isRed);
  assert.deepEqual([await result(), await hits()], ['1', [true, false]]);
  await screenshot(page, 'formula');

  await drag('Move the player', 92, 88);
  await eventually(result, '0');
  assert.equal(Math.round(await field('Player x').inputValue()), 92);
  await drag('Move the boss', 110, 84);
  await eventually(hits, [false, true]);
  await drag('Turn the boss', 95, 84);
  await eventually(async () => [await result(), await hits()], ['1', [false, false]]);
});

test('the keyboard alone picks an example, edits it and moves the player', async (t) => {
  const { page, field, source, result } = await openFormulaView(t);
  const work = await source();
  await pressUntil(page, 'Tab', page.locator('#samples summary'));
  await page.keyboard.press('ArrowDown');
  assert.equal(await source(), work);
  await pressUntil(page, 'ArrowDown', page.getByRole('button', { name: 'How far' }));
  await page.keyboard.press('Enter');
  await eventually(source, 'd(me, boss)');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('me - boss ');
  assert.ok(await pressUntil(page, 'Tab', field('Move the player')) < 10);
  await page.keyboard.press('ArrowRight');
  await pressUntil(page, 'Tab', field('Boss y'));
  await page.keyboard.type('100');
  await eventually(result, '7.5, 9');
  await pressUntil(page, 'Tab', page.locator('#topics button').first());
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await eventually(source, await page.locator('#topics button').nth(1).textContent()
    .then((text) => text.split(' → ')[0]));
});

test('fields take formulas, and due east is exact', async (t) => {
  const { page, field, type, result, drag } = await openFormulaView(t);
  await type('bossHeading');
  for (const [typed, value] of [['π/2', '1.5707963267949'], ['45°', '0.785398163397448']]) {
    await field('Boss heading').fill(typed);
    await eventually(result, value);
  }
  await field('Boss heading').fill('east');
  await eventually(() => page.textContent('#place-fault'), /^Boss heading: .*east/);

  await field('Boss y').fill('100');
  await type('IsPointInCone(boss, bossHeading, 90°, 20, 105, 95) + IsPointInCone(boss, bossHeading, 90°, 20, 105, 105)');
  await drag('Turn the boss', 115, 100);
  await eventually(result, '2');
  assert.equal(await field('Boss heading').inputValue(), '90°');
});

test('a faulty field moves nothing and keeps its message, and 90 is degrees', async (t) => {
  const { page, field, type, result } = await openFormulaView(t);
  const faults = () => page.locator('#place-fault li').allTextContents();
  await type('boss.x + bossHeading / (1°)');
  await field('Boss heading').fill('90');
  await eventually(result, '190');
  await field('Boss x').press('End');
  for (const shown of ['100', '91', '190']) {
    await page.keyboard.press('Backspace');
    await eventually(result, shown);
  }
  await field('Arena radius').fill('-1');
  await eventually(faults, ['Boss x: Type a number.', 'Arena radius: This must be more than 0.']);
  await field('Arena radius').fill('15');
  await eventually(faults, ['Boss x: Type a number.']);
});

test('slips of typing get the warnings that the command gives', async (t) => {
  const { page, type } = await openFormulaView(t);
  await page.getByText('Template', { exact: true }).click();
  for (const [source, warning] of [['去${lvar:dirs[1]｝', /｝/], ['go ${v:spread', /'\$\{'|\$\{ /]]) {
    await type(source);
    await eventually(() => page.textContent('#messages'), warning);
  }
});

test('undoing an example keeps what was entered since, for redo and for Back', async (t) => {
  const { page, field, pick, type, result, addVariable } = await openFormulaView(t);
  const work = async () => [await result(), await page.locator('#variables li').count()];
  await pick('How far');
  await addVariable('scalars', 'mine', '5');
  await field('Player x').fill('100');
  await eventually(work, ['13', 1]);
  for (const [key, shown] of [['z', ['1', 2]], ['y', ['13', 1]], ['z', ['1', 2]]]) {
    await page.press('#source', `Control+${key}`);
    await eventually(work, shown);
  }
  await type('6 * 7');
  await eventually(() => page.evaluate(() => history.state.scene.source), '6 * 7');
  await page.goBack();
  await eventually(work, ['13', 1]);
});

test('the tokens go with the centre of the arena', async (t) => {
  const { field, type, result } = await openFormulaView(t);
  await type('me + 100 * boss');
  await field('Arena x').fill('0');
  await field('Arena y').fill('0');
  await eventually(result, '7, -391');
});

test("bare names and placeholders read the arena, in the plot too", async (t) => {
  const { page, type, result, colour, addVariable } = await openFormulaView(t);
  await addVariable('names', 'bx', '${_tgt.X}');
  await addVariable('names', 'b', 'boss');
  await addVariable('names', 'north', '${_me.Y} < 95');
  await type('bx + b.y + ${_tgt.Distance}');
  await eventually(result, '210');
  const hits = async () => [await colour(104, 86), await colour(96, 112)].map(isRed);
  await type('north = 1');
  await eventually(hits, [true, false]);
  await type('${_tgt.Distance} > 12');
  await eventually(hits, [false, true]);
  await addVariable('names', 'bx', '1');
  await eventually(() => page.locator('#variables .fault').nth(2).textContent(), /also sets bx/);
});

test('variables can be edited, added and removed', async (t) => {
  const { page, type, result, addVariable } = await openFormulaView(t);
  await type('${v:spread} + ${l:order.size}');
  await page.getByLabel('Value').first().fill('40');
  await addVariable('lists', 'order', 'MT, ST');
  await eventually(result, '42');
  await page.getByLabel('Remove').first().click();
  await eventually(result, '2');
  await page.getByLabel('Value').first().fill('nonsense(1)');
  await eventually(() => page.locator('#variables .fault').first().textContent(), /nonsense/);
});

test('a list is typed as at the prompt, and one in an old link is read as it was', async (t) => {
  const { page, type, result, addVariable } = await openFormulaView(t);
  await page.getByText('Template', { exact: true }).click();
  await type('${l:a.size} ${l:a[1]} ${d:b[k]}');
  await addVariable('dicts', 'b', 'j＝0，k＝1');
  await addVariable('lists', 'a', '左，右');
  await eventually(result, '2 左 1');
  await page.getByLabel('Value').last().fill('"in, out", stay');
  await eventually(result, '2 in, out 1');

  const scene = JSON.parse(Buffer.from(LINK_V1.slice(4), 'base64url'));
  const variables =
    [{ kind: 'lists', name: 'a', value: '左，右' }, { kind: 'dicts', name: 'b', value: 'k="x=1"' }];
  const source = '${l:a.size} ${l:a[1]} ${d:b[k]}';
  const json = JSON.stringify({ ...scene, mode: 'template', source, variables });
  await page.goto(`${WORKBENCH}#v2.${deflateSync(json).toString('base64url')}`);
  await eventually(result, '1 左，右 "x=1"');
});

test('an error says how to mend it', async (t) => {
  const { page, type } = await openFormulaView(t);
  for (const [source, hint] of [
    ['radius * 2', /\$\{v:radius\}/], ['${foo}', /capture/], ['${v:sprad}', /spread/],
    ['Go north ${v:spread}', /template/i], ['d【me, boss】', /【/], ['boss.heading', /heading/],
  ]) {
    await type(source);
    await eventually(() => page.textContent('#messages'), hint);
  }
});

test('the legend names sectors, texts, ranges and failures', async (t) => {
  const { page, field, type, pick, legend, colour } = await openFormulaView(t);
  await type('roundvec(x - 100, y - 100, -4)');
  await eventually(legend, ['0', '1', '2', '3']);
  assert.notDeepEqual(await colour(95, 87), await colour(105, 87));
  await type('sqrt(x - 100)');
  await eventually(async () => (await legend()).join('|'), /^0\.\d+4\.\d+\|fails$/);
  await pick('Call out my side');
  await eventually(legend, ['front', 'left', 'rear', 'right']);
  await page.click('#theme');
  await screenshot(page, 'formula-light');

  await pick('knockback');
  await eventually(legend, ['the result, as a place']);
  await field('Player x').fill('100');
  await field('Player y').fill('96');
  await page.waitForSelector('#messages .error');
  assert.deepEqual(await legend(), []);
});

test('the editor colours, pairs, completes, helps and underlines', async (t) => {
  const { page, type, source } = await openFormulaView(t);
  const texts = (selector) => () => page.locator(selector).allTextContents();
  await type('len(😀目标) + distanse(me, boss)');
  await eventually(texts('.cm-lintRange-error'), ['distanse']);
  assert.match(await page.textContent('#messages'), /did you mean 'distance'/);
  assert.deepEqual(await texts('.syntax-input')(), ['me', 'boss']);
  assert.deepEqual(await texts('.pair')(), ['(', ')']);

  await type('1 + ');
  await page.keyboard.type('roundv');
  await page.locator('.cm-tooltip-autocomplete').getByText('roundvec(').click();
  await page.keyboard.type('3, ${v:sp');
  await page.getByRole('option', { name: 'spread' }).waitFor();
  await screenshot(page, 'formula-editor');
  await page.getByRole('option', { name: 'spread' }).click();
  assert.match(await source(), /^1 \+ roundvec\(3, \$\{v:spread/);
  await type('θ(0, 0, 1');
  await eventually(texts('#signature b'), ['x2']);
  await page.keyboard.type(', 0)');
  await eventually(() => page.textContent('#gloss'), '90.0°, east');
});

test('the steps show what pasting and brackets did, and repeat nothing', async (t) => {
  const { page, type } = await openFormulaView(t);
  const steps = () => page.locator('#steps td').allTextContents();
  await type('6 * 7');
  await eventually(steps, ['6 * 7', '42']);
  await type('${v:spread} + 2 * 3');
  await eventually(async () => (await steps()).slice(0, 6),
    ['${v:spread}', '90', '90 + 2 * 3', '← after pasting', '90 + (2 * 3)', '← as it is read']);
});

test('an input method composes undisturbed', async (t) => {
  const { page, type, result } = await openFormulaView(t);
  await page.getByText('Template', { exact: true }).click();
  await type('${n:1+1} ');
  const input = await page.context().newCDPSession(page);
  for (const text of ['b', 'be', 'bei']) {
    await input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    await eventually(result, `2 ${text}`);
  }
  await input.send('Input.insertText', { text: '北' });
  await eventually(result, '2 北');
});

test("undo and Back take back a symbol, and an example with the user's variables", async (t) => {
  const { page, type, source, result } = await openFormulaView(t);
  await type('${v:spread} * ');
  await page.getByRole('button', { name: 'π', exact: true }).click();
  await eventually(result, /^282\.7/);
  await page.keyboard.press('Control+z');
  assert.equal(await source(), '${v:spread} * ');
  await page.keyboard.type('2');

  assert.equal(await page.locator('#topics h3').first().textContent(), 'The arena');
  await page.fill('#search', 'RadToDir');
  const example = page.locator('#topics button').first();
  const [, printed] = (await example.textContent()).split(' → ');
  for (const goBack of [() => page.keyboard.press('Control+z'), () => page.goBack()]) {
    await example.click();
    await eventually(result, printed);
    await eventually(async () => page.evaluate(() => history.length > 2), true);
    await goBack();
    await eventually(async () => [await source(), await result()], ['${v:spread} * 2', '180']);
  }
});

test('every example of the reference gives what it prints', async (t) => {
  // A small plot is quicker to draw.
  const { page } = await openFormulaView(t, '', { viewport: PHONE });
  await page.waitForSelector('#topics button');
  const wrong = await page.evaluate(async () => {
    const byId = (id) => document.getElementById(id);
    const found = [];
    for (const button of document.querySelectorAll('#topics button')) {
      button.click();
      while (!button.textContent.startsWith(`${byId('source').textContent} → `)
        || !(byId('result').textContent || byId('gloss').textContent || byId('messages').textContent)) {
        await new Promise((resolve) => setTimeout(resolve, 2));
      }
      const shown = `${byId('source').textContent} → ${byId('result').textContent}`;
      if (shown !== button.textContent) found.push([button.textContent, shown]);
    }
    return found;
  });
  assert.deepEqual(wrong, []);
});

test('every example of the menu runs', async (t) => {
  const { page, pick } = await openFormulaView(t);
  for (const title of await page.locator('#sample-list button').allTextContents()) {
    await pick(title);
    await page.waitForSelector('#result:not(:empty)');
  }
  assert.equal(await page.locator('.cm-lintRange-warning').count() > 0, true);
});

test('the copy for Triggernometry reads the game, not the tokens', async (t) => {
  const { page, type, result, field } = await openFormulaView(t);
  await type('d(me, boss) < reach');
  await page.click('#convert');
  await eventually(() => page.textContent('#convert'), 'Copied');
  const converted = await clipboard(page);
  assert.doesNotMatch(converted, /vec|boss|reach/);
  await type(converted);
  await eventually(result, '1');
  await field('Player y').fill('119');
  await eventually(result, '0');
});

test('the copy leaves alone a word that only looks like a bare name', async (t) => {
  const { page, type, result } = await openFormulaView(t);
  await type('0x${v:spread} + x');
  await eventually(result, '251');
  await page.click('#convert');
  await eventually(() => clipboard(page), /^0x\$\{v:spread\} \+ \(?\$\{_me\.X\}\)?$/);
});

test('the copy has the value that the page shows, wherever the player then stands', async (t) => {
  const { page, type, result, field, addVariable } = await openFormulaView(t);
  await addVariable('names', 'r', '8');
  await addVariable('names', 'back', '-r / 4');
  for (const [source, here, there] of [
    ['2r + back^2 + me.y', '129', '117'],
    ['0${_entity[d(vec(X, Y), me) < r && Type = 2].Y}', '0', '96'],
  ]) {
    await field('Player y').fill('109');
    await type(source);
    await eventually(result, here);
    await page.click('#convert');
    const converted = await page.textContent('#converted:not(:empty)');
    assert.doesNotMatch(converted, /\b(r|back|me|vec)\b/);
    await field('Player y').fill('97');
    await type(converted);
    await eventually(result, there);
  }
});

test('a double click copies the expression, which goes away with it', async (t) => {
  const { page, type, pick } = await openFormulaView(t);
  await type('6 * 7');
  const { x, y, width } = await page.locator('#convert').boundingBox();
  for (let click = 0; click < 2; click++) {
    await page.mouse.click(x + width - 20, y + 10);
    await eventually(() => page.textContent('#convert'), 'Copied');
  }
  await eventually(() => page.textContent('#converted'), '6 * 7');
  assert.equal(await clipboard(page), '6 * 7');
  await pick('How far');
  await eventually(() => page.textContent('#converted'), '');
});

test('a picture is saved', async (t) => {
  const { page } = await openFormulaView(t);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save-picture')]);
  const png = readFileSync(await download.path());
  assert.deepEqual([png.toString('latin1', 1, 4), png.readUInt32BE(16)], ['PNG', 1280]);
});

test('a slow expression can be cancelled, and the page goes on', async (t) => {
  const { page, type, result } = await openFormulaView(t);
  await hangWorker(page, 'evaluator');
  await type('1 + 1');
  await page.click('#stop');
  assert.match(await page.textContent('#messages'), /Cancelled/);
  await type('6 * 7');
  await eventually(result, '42');
});

test('a copied link brings everything back, and its text stays text', async (t) => {
  const { page, type, drag } = await openFormulaView(t);
  await page.getByText('Template', { exact: true }).click();
  await type('<img src=x>😀 ${v:spread} ${n: round(x)}');
  await drag('Move the player', 90, 100);
  await page.mouse.up();
  await page.click('#share');
  await eventually(() => page.textContent('#share'), 'Copied');
  const link = await clipboard(page);
  assert.match(link, /^trigex-workbench#v\d\.[\w-]+$/);
  const other = await openFormulaView(t);
  await other.page.focus('#source');
  await paste(other.page, `look: ${link} `);
  await eventually(other.result, '<img src=x>😀 90 90');
  assert.equal(await other.page.locator('img[src]').count(), 0);
  await other.page.goBack();
  await eventually(other.result, '1');
});

test("an old link with someone's path opens when it is pasted", async (t) => {
  const page = await openWorkbench(t);
  await paste(page, `file:///C:/Users/A%20B/workbench.html?lang=zh${LINK_V2}`);
  await eventually(() => page.innerText('#result'), '5432110.5');
  assert.equal(await page.locator('#files li').count(), 0);
  await page.goBack();
  await page.waitForSelector('#open-files');
});

test('the address follows the edits', async (t) => {
  const { page, type, result } = await openFormulaView(t);
  await type('6 * 7');
  await page.waitForURL(/#v3\./);
  await page.reload();
  await eventually(result, '42');
});

test('links of both versions open, also over a field that has the focus', async (t) => {
  const { page, field, result } = await openFormulaView(t, LINK_V2);
  assert.equal(await result(), '5432110.5');
  await field('Arena radius').fill('30');
  await page.goto(WORKBENCH + LINK_V1);
  await eventually(() => field('Arena radius').inputValue(), '15');
  await eventually(result, '5432110.5');
  assert.equal(await field('Arena shape').inputValue(), 'square');
});

test('a link that cannot be read says why, and stays in the address bar', async (t) => {
  const { page, result } = await openFormulaView(t);
  const bomb = `#v2.${deflateSync(Buffer.alloc(70 << 20, ' ')).toString('base64url')}`;
  const changed = [2, 30, 99, 180, 240, LINK_V2.length - 3].map((at) =>
    LINK_V2.slice(0, at) + (LINK_V2[at] === '1' ? '2' : '1') + LINK_V2.slice(at + 1));
  const links = [LINK_V1.slice(0, -9), LINK_V2.slice(0, -4), '#v1.e30', bomb, ...changed]
    .flatMap((fragment) => [[fragment, /damaged/], ['#v4.e30', /newer/]]);
  for (const [fragment, notice] of links) {
    await page.goto(WORKBENCH + fragment);
    await eventually(() => page.textContent('#notice'), notice);
    assert.deepEqual([page.url(), await result()], [WORKBENCH + fragment, '1']);
  }
});

test('on a phone nothing overflows, and a finger can hit the arrow', async (t) => {
  const { page, field } = await openFormulaView(t, '', { viewport: PHONE, hasTouch: true });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  assert.ok((await field('Turn the boss').boundingBox()).width >= 44);
  await screenshot(page, 'formula-phone', { fullPage: true });
});

test('on a phone the help leaves the completions free, and the arena has the result', async (t) => {
  const { page, type } = await openFormulaView(t, '', { viewport: PHONE, colorScheme: 'light' });
  await type('1 + ');
  await page.keyboard.type('roun');
  const bottomOf = ({ y, height }) => Math.floor(y + height);
  await eventually(async () => (await page.locator('.cm-completionInfo').boundingBox()).y + 2
    >= bottomOf(await page.getByRole('listbox').boundingBox()), true);
  await screenshot(page, 'formula-phone-help');
  await type('me - boss');
  await eventually(() => page.innerText('#arena-result'), '7, 13');
});

test('long labels stay in their regions, and whole in the legend', async (t) => {
  const { page, type, legend } = await openFormulaView(t, '', { colorScheme: 'light' });
  const texts = ['left', 'right'].map((side) => `Stand between the two towers on the ${side}`);
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.spans = {};
    CanvasRenderingContext2D.prototype.fillText = function note(text, x, y) {
      const half = this.measureText(text).width / 2;
      const middle = this.canvas.clientWidth / 2;
      if (text.startsWith('Stand')) globalThis.spans[x > middle] = Math.abs(x - middle) - half;
      fillText.call(this, text, x, y);
    };
  });
  await page.getByText('Template', { exact: true }).click();
  await type(`\${if: x < 100 ? ${texts.join(' : ')}}`);
  await eventually(legend, texts);
  const gaps = await page.evaluate(() => Object.values(globalThis.spans));
  assert.deepEqual(gaps.map((gap) => gap > -12), [true, true]);
  await screenshot(page, 'formula-labels');
});

test('the package itself loads in a browser, with no bundler', async (t) => {
  const page = await newPage(t);
  await page.goto(`${site}/js/trigex/package.json`);
  assert.equal(await page.evaluate(async () => {
    const { createEngine } = await import('/js/trigex/index.js');
    return (await createEngine()).expand('${f:toupper:é}${f:match(北):^\\w$}');
  }), 'É1');
});
