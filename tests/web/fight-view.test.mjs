import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync, inflateSync } from 'node:zlib';

import {
  download, LOG, openFightView, PACK, PACK_TEXT, packOf, pullAt, simulate, trigger, write,
} from './fights.mjs';
import {
  build, clipboard, eventually, hangWorker, openWorkbench, paste, PHONE, pressUntil, screenshot,
} from './support.mjs';

test('the timeline is that of trigex simulate, for each pull and player', async (t) => {
  const { page, timeline, texts } = await openFightView(t, [PACK, LOG]);
  assert.deepEqual(await texts(), ['<script>alert(1)</script>', 'Swing 2 at 102']);
  assert.deepEqual(await timeline(), simulate(LOG, PACK, '--pull', '2'));
  assert.equal(await page.locator('main img[src], main script').count(), 0);
  await page.selectOption('#player', { label: 'Beta Healer' });
  await eventually(timeline, simulate(LOG, PACK, '--pull', '2', '--me', 'Beta Healer'));
  assert.match((await texts())[2], /^北 Beta Healer \d+$/);
  await page.selectOption('#pull', '1');
  await eventually(timeline, simulate(LOG, PACK, '--pull', '1', '--me', 'Beta Healer'));
  await page.selectOption('#pull', '0');
  await eventually(timeline, simulate(LOG, PACK, '--me', 'Beta Healer'));
  await page.fill('#timeline-filter', 'SWING');
  assert.deepEqual(await texts(), ['Swing 1 at 101', 'Swing 2 at 102']);
});

test('the built-in example runs, at desktop and at phone size', async (t) => {
  for (const [name, options] of [['fight', {}], ['fight-phone', { viewport: PHONE, colorScheme: 'light' }]]) {
    const { page, timeline, texts, details } = await openFightView(t, undefined, options);
    await screenshot(page, `${name}-empty`);
    await page.click('#load-example');
    await page.waitForSelector('#status:has-text("Call-outs: 8. Errors: 0. Messages and other effects: 1.")');
    assert.equal((await texts()).length, 8);
    await page.selectOption('#timeline-kind', 'all');
    // The command's JSON has a drawing's blocks, where the page describes it.
    const isText = ([, , caption]) => !caption.endsWith('PictoACT');
    assert.deepEqual((await timeline()).filter(isText),
      simulate('examples/fight.log', 'examples/pack.xml', '--pull', '1').filter(isText));
    await page.locator('#timeline .entry', { hasText: 'Spark' }).first().click();
    await eventually(details, /Captures/i);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth),
      page.viewportSize().width);
    await screenshot(page, name, { fullPage: true });
  }
});

test('scrubbing shows who stood where', async (t) => {
  const { page } = await openFightView(t, [PACK, LOG]);
  const standing = () => page.innerText('#standing');
  const picture = () => page.$eval('#replay', (canvas) => canvas.toDataURL());
  assert.match(await standing(), /Alpha Tank\s+100\.0, 94\.0/);
  assert.equal(await page.locator('#timeline .future').count(), 2);
  const before = await picture();
  await page.click('#scrubber');
  await page.keyboard.press('End');
  assert.match(await standing(), /Alpha Tank\s+106\.0, 101\.0/);
  assert.equal(await page.locator('#timeline .future').count(), 0);
  assert.notEqual(await picture(), before);
});

test('the rows after the slider can be read, in both themes', async (t) => {
  const { page } = await openFightView(t, [PACK, LOG]);
  const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0.05);
  for (const theme of ['dark', 'light']) {
    const looks = await page.$$eval('#timeline .future > *', (cells) => cells.map((cell) => ({
      colours: [getComputedStyle(cell).color, getComputedStyle(cell.closest('section')).backgroundColor],
      opacity: getComputedStyle(cell).opacity * getComputedStyle(cell.parentElement).opacity,
    })));
    assert.equal(looks.length, 6);
    for (const { colours, opacity } of looks) {
      const [a, b] = colours.map(luminance);
      assert.ok(opacity === 1 && Math.max(a / b, b / a) >= 4.5, `${colours} in the ${theme} theme`);
    }
    await page.click('#theme');
  }
});

test('Play moves the fight on, and shows the latest call-out', async (t) => {
  const { page } = await openFightView(t, [PACK, LOG]);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.click('#play');
  await page.clock.runFor(2500);
  assert.deepEqual(await page.locator('#latest, #play, #clock').allTextContents(),
    ['Swing 2 at 102', 'Pause', '0:02.5']);
  await page.clock.runFor(9000);
  assert.deepEqual(await page.locator('#latest, #play').allTextContents(), ['', 'Play']);
});

test('in a busy log, a call-out shows the places of its very moment', async (t) => {
  const line = (milliseconds, type, fields) =>
    `${type}|2025-03-01T20:15:12.${String(milliseconds).padStart(3, '0')}0000+01:00|${fields}|${'0'.repeat(16)}`;
  const lines = pullAt(15, 101).split('\n').slice(0, 7);
  for (let i = 0; i < 600; i++) lines.push(line(i, '261', `Change|10FF0001|PosX|${i}`));
  lines.push(line(600, '00', '0044|Warden|now'), line(900, '261', 'Change|10FF0001|PosX|1'));
  const { page } = await openFightView(t, [PACK, write('busy.log', lines.join('\n'))]);
  await page.click('#timeline .entry');
  assert.match(await page.innerText('#standing'), /Alpha Tank\s+599\.0/);
});

test('a call-out shows its line, captures, conditions, steps and variables', async (t) => {
  const { page, details } = await openFightView(t, [PACK, LOG]);
  await page.selectOption('#player', '10FF0002');
  await page.getByRole('button', { name: '北 Beta Healer' }).click();
  await eventually(details, /Line 24 of the log\s+\[20:17:16\.000\] StatusAdd 1A:E01:/i);
  for (const fact of [/who\s+Beta Healer/, /Conditions\s+true.*Beta Healer/is,
    /\$\{who\}\s+Beta Healer/, /v:Swing\s+2/]) {
    assert.match(await details(), fact);
  }
});

test("a call-out shows its own action's condition, and not another's", async (t) => {
  const say = (order, wanted) => `<Action OrderNumber="${order}" ActionType="UseTTS"
    UseTTSTextExpression="${wanted}"><Condition Enabled="true" Grouping="And">
    <ConditionSingle Enabled="true" ConditionType="StringEqualCase" ExpressionL="\${1}"
      ExpressionR="${wanted}" /></Condition></Action>`;
  const pack = packOf(`<Trigger Name="Either" Enabled="true" RegularExpression=":9A01:([^:]*)">
    <Actions>${say(1, 'Slam')}${say(2, 'Swing')}</Actions></Trigger>`);
  const { page, details } = await openFightView(t, [write('either.xml', pack), LOG]);
  await page.click('#timeline .entry');
  await eventually(details, /Conditions\s+true/i);
  assert.doesNotMatch(await details(), /Slam/);
  await page.getByText('Trigger: Either').click();
  await eventually(details, /What stopped it.*\nfalse .*Slam.*As written/is);
});

test('a silent trigger says why, and the tree has the findings', async (t) => {
  const { page, details } = await openFightView(t, [PACK, LOG]);
  await page.click('#show-tree');
  await page.getByRole('button', { name: /^Bomb.*silent/ }).click();
  await eventually(details, /stayed silent.*Line 24.*false.*Beta Healer.*Alpha Tank/is);
  await page.selectOption('#tree-kind', 'findings');
  await page.getByRole('button', { name: /^Never.*errors: 1/ }).click();
  await eventually(details, /no line matched.*:9A01:.*unknown function 'distanse'/s);
  await screenshot(page, 'fight-trigger');
});

test('a trigger is found by its regex, which is mended in place', async (t) => {
  const { page, texts } = await openFightView(t, [PACK, LOG]);
  await page.click('#show-tree');
  await page.fill('#tree-filter', '9a01');
  await page.getByText('Triggers found: 1').waitFor();
  await page.getByRole('button', { name: /^Swing/ }).click();
  await page.evaluate(() => navigator.clipboard.writeText(' 1A:E01:(?:[^:]*:){4}(?<id>.{8})\r\n'));
  await page.getByLabel('RegularExpression').click();
  for (const key of ['Control+a', 'Control+v', 'Enter']) await page.keyboard.press(key);
  await eventually(async () => (await texts()).slice(1), ['Swing 2 at 102', 'Swing 2 at 100']);
  assert.equal(await page.textContent('#notice'), '');
});

test('an expression is changed in its moment, and the rerun shows what changed', async (t) => {
  const { page, timeline, texts } = await openFightView(t, [PACK, LOG]);
  await page.getByRole('button', { name: 'Swing 2' }).click();
  await page.getByRole('button', { name: 'Swing ${v:Swing}' }).click();
  await eventually(() => page.textContent('#result'), 'Swing 2 at 102');
  await page.keyboard.insertText(' after ${_sincems} "<${n: d(me, boss) < 7}');
  await eventually(() => page.textContent('#result'), 'Swing 2 at 102 after 250 "<1');
  await screenshot(page, 'formula-moment');
  await page.click('#convert');
  await eventually(() => clipboard(page), /\$\{_me\.X\}.*\$\{_entity\[\$\{id\}\]\.X\}/);
  await page.click('#apply');
  await page.waitForSelector('#status:has-text("new: 1, gone: 1")');
  await page.selectOption('#timeline-kind', 'changes');
  assert.deepEqual((await timeline()).map(([, text, caption]) => [caption.split(' ')[0], text]),
    [['gone', 'Swing 2 at 102'], ['new', 'Swing 2 at 102 after 250 "<1']]);

  const saved = await download(page, 'Save with my edits');
  assert.equal(simulate(LOG, saved, '--pull', '2')[1][1], (await texts())[1]);
  await page.selectOption('#timeline-kind', 'all');
  await page.getByRole('button', { name: 'Undo' }).click();
  await eventually(timeline, simulate(LOG, PACK, '--pull', '2'));
});

/** Opens the expression of the last call-out, and gives a function that replaces it. */
async function openLastExpression(page) {
  await page.locator('#timeline .entry').last().click();
  await page.locator('#details button.expression').first().click();
  await page.waitForSelector('#apply');
  return async (source, result) => {
    await page.fill('#source', source);
    await eventually(() => page.textContent('#result'), result);
  };
}

test('a link from a fight holds only what is read or shown, and opens elsewhere', async (t) => {
  const set = (name, value, rest = '') => `<Action ActionType="Variable" VariableOp="SetString"
    VariableName="${name}" VariableExpression="${value}" ${rest} />`;
  const put = (key, value) => `<Action ActionType="DictVariable" DictVariableOp="Set"
    DictVariableName="d" DictVariableKey="${key}" DictVariableValue="${value}" />`;
  const pack = packOf(`<Trigger Name="Keep" Enabled="true" RegularExpression=" 00:0044:"><Actions>
    ${set('token', 'SECRET1', 'VariablePersist="true"')}${set('tell', 'SECRET2')}
    ${set('side0', 'west')}${set('side1', 'east')}${set('side2', 'SECRET3')}
    ${put('hook', 'SECRET4')}${put('9', 'nine')}${put('1', 'one')}</Actions></Trigger>`,
  trigger('Swing', ' 14:(?&lt;id&gt;.{8}):[^:]*:9A01:(?&lt;rest&gt;.*)', 'Swing'))
    .replace('Name="Tower"', '$& RawEnvironmentVariables="hook = SECRET5&#10;centre = 100"');
  const { page } = await openFightView(t, [write('private.xml', pack), LOG]);
  const type = await openLastExpression(page);
  const result = /^west nine one 102 Tank \d+$/;
  await type('${v:side${n: x > ${env:centre}}} ${d:d[9]} ${d:d[1]} ${_entity[${id}].X} '
    + '${_me.Role} ${n: round(random(1, 1000))}${v:tel}', result);
  await page.click('#share');
  await eventually(() => clipboard(page), /^trigex-workbench#v\d\.[\w-]+$/);
  const link = await clipboard(page);
  const shared = inflateSync(Buffer.from(link.split('.')[1], 'base64url')).toString();
  assert.doesNotMatch(shared, /SECRET|token|hook|tell|rest|World|HP|Level|Alpha|9A01/);
  assert.match(shared, /nine.*one/s);
  assert.match(shared, /Beta Healer/);
  assert.doesNotMatch(page.url(), /#/);

  const other = await openWorkbench(t);
  await paste(other, link);
  await eventually(() => other.innerText('#result'), result);
  await eventually(() => other.locator('#legend li').first().textContent(), /./);
  await other.getByLabel('Player x').fill('110');
  await eventually(() => other.innerText('#result'), /^east nine/);
  await page.reload();
  await eventually(() => page.innerText('#result'), result);
});

test("a word of a pack's expression stays a word", async (t) => {
  const source = '${if: ${axis} == x ? across : along}';
  const pack = packOf(trigger('Axis', ' 00:0044:[^:]*:(?&lt;axis&gt;.*)', source));
  const log = pullAt(15, 101).replace(/<script>.*<\/script>/, 'x');
  const { page, texts } = await openFightView(t, [write('axis.xml', pack), write('axis.log', log)]);
  const type = await openLastExpression(page);
  await eventually(() => page.textContent('#result'), 'across');
  await page.click('#convert');
  await eventually(() => clipboard(page), source);
  await type(`${source} \${if: \${axis} == y ? 1 : 0} \${n: me.y}`, 'across 0 94');
  await page.click('#apply');
  await eventually(texts, ['across', 'across 0 94']);
});

test('the boss is not taken for a helper of its name, or else the copy is refused', async (t) => {
  const log = (helperHp) => pullAt(15, 101).replace(/^03\|.*\|40000001\|.*\n/m, (boss) =>
    boss.replace('40000001', '40000002').replace('|9|9|', helperHp).replace('|101|', '|90|')
    + boss.replace('|9|9|', '|99|99|'));
  const pack = write('boss.xml', packOf(trigger('Where', ' 14:', 'here')));
  const { page, open, texts } = await openFightView(t, [pack, write('twin.log', log('|99|99|'))]);
  await (await openLastExpression(page))('${n: boss.x}', '101');
  await page.click('#apply');
  await eventually(() => page.textContent('#refusal'), /would give 0, not 101.*capture its ID/);

  await open(write('helper.log', log('|1|1|')));
  await page.waitForSelector('#files:has-text("helper.log")', { state: 'attached' });
  await (await openLastExpression(page))('${n: boss.x}', '101');
  await page.click('#apply');
  await eventually(texts, ['here', '101']);
});

test('edits are undone one by one, and outlast a reload and a slip', async (t) => {
  const { page, texts, open } = await openFightView(t, [PACK, LOG]);
  const edits = () => page.locator('#edits code').allTextContents();
  for (const text of ['first', 'second']) {
    await (await openLastExpression(page))(text, text);
    await page.click('#apply');
    await eventually(async () => (await texts()).at(-1), text);
  }
  await screenshot(page, 'fight-edits');
  await page.getByLabel('Remove pack.xml').click(); // and the question is dismissed
  await page.reload();
  await eventually(edits, ['first', 'second']);
  await open(PACK, LOG);
  await eventually(async () => (await texts()).at(-1), 'second');
  await page.getByRole('button', { name: 'Undo' }).last().click();
  await eventually(async () => [await edits(), (await texts()).at(-1)], [['first'], 'first']);
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByLabel('Remove pack.xml').click();
  await eventually(edits, []);
});

test('a rerun of a late pull starts from its kept state, until all is asked for', async (t) => {
  const filler = `00|2025-03-01T20:16:00.0000000+01:00|0038||${'.'.repeat(200)}|${'0'.repeat(16)}\n`;
  const log = write('long.log', pullAt(15, 101) + filler.repeat(6000) + pullAt(17, 102));
  const { page, texts } = await openFightView(t, [PACK, log]);
  await page.click('#show-tree');
  await page.getByRole('button', { name: /^Swing/ }).click();
  await page.getByLabel('RegularExpression').fill(' 14:(?<id>.{8}):.*:102');
  await page.keyboard.press('Enter');
  await page.waitForSelector('#status:has-text("new: 0, gone: 0")');
  await page.getByText('Play those too').click();
  await eventually(async () => (await texts()).slice(1).sort(), ['Swing 1 at 102', 'Swing 2 at 102']);
  assert.doesNotMatch(await page.textContent('#status'), /Earlier pulls/);
});

test('the page counts the call-outs that the command counts', async (t) => {
  const pack = write('blank.xml', packOf(trigger('Blank', ' 14:', '${v:none}'), trigger('Said', ' 14:', 'go')));
  const { page, texts } = await openFightView(t, [pack, LOG]);
  assert.deepEqual(await texts(), ['go']);
  assert.match(await page.textContent('#status'), /Call-outs: 1\./);
});

test('a typed regex outlasts a change of the player', async (t) => {
  const { page, details } = await openFightView(t, [PACK, LOG]);
  await page.click('#show-tree');
  await page.getByRole('button', { name: /^Bomb/ }).click();
  await page.getByLabel('RegularExpression').fill('half typed');
  await page.selectOption('#player', { label: 'Beta Healer' });
  await eventually(details, /Times fired: 1/);
  assert.equal(await page.getByLabel('RegularExpression').inputValue(), 'half typed');
});

test('a saved pack differs only by the edit', async (t) => {
  for (const [encoding, declared] of [['utf8', 'UTF-8'], ['utf16le', 'utf-16']]) {
    const fileOf = (text) => Buffer.from(
      `\uFEFF${packOf(trigger('北', ' 14:', text)).replace('utf-8', declared)}`, encoding);
    const { page } = await openFightView(t, [write('lines.xml', fileOf('a&#xD;&#xA;b')), LOG]);
    await openLastExpression(page);
    await page.click('#apply');
    await openLastExpression(page);
    assert.equal(await page.locator('#edits li').count(), 0);
    await eventually(() => page.textContent('#result'), 'a\nb');
    await page.type('#source', '>');
    await page.click('#apply');
    assert.equal(readFileSync(await download(page, 'Save with my edits'), encoding),
      fileOf('a&#xD;&#xA;b&gt;').toString(encoding));
  }
});

test('a pack in GBK is saved in GBK, with references for what that lacks', async (t) => {
  const fileOf = (text) => Buffer.from(
    packOf(trigger('\xB1\xB1', ' 14:', text)).replace('utf-8', 'gb2312'), 'latin1');
  const { page, texts } = await openFightView(t, [write('gbk.xml', fileOf('\xB1\xB1')), LOG]);
  await (await openLastExpression(page))('南😀', '南😀');
  await page.click('#apply');
  await eventually(texts, ['北', '南😀']);
  assert.deepEqual(readFileSync(await download(page, 'Save with my edits')), fileOf('\xC4\xCF&#128512;'));
});

test('a fault names its own place, and an empty side has a field', async (t) => {
  const pack = packOf(trigger('Broken', '(a', 'never'),
    trigger('Late', ' 14:', 'late', `<Condition Enabled="true" Grouping="And"><ConditionSingle
      Enabled="true" ConditionType="StringEqualCase" ExpressionL="\${v:none}" ExpressionR="" />
      </Condition>`).replace('"250"', '"1 / ${v:none}"'));
  const { page, details } = await openFightView(t, [write('late.xml', pack), LOG]);
  assert.match(await page.innerText('#status'), /Broken: this regex will match nothing.*not closed/);
  await page.click('#timeline .entry');
  await eventually(details, /ExecutionDelayExpression\s+1 \/ \$\{v:none\}.*ExpressionR\s+\(empty\)/s);
});

test('a side that the XML leaves out can be filled in', async (t) => {
  const fileOf = (side) => packOf(trigger('Who', ' 14:.{8}:([^:]*)', 'him', `<Condition Enabled="true"
    Grouping="And"><ConditionSingle Enabled="true" ConditionType="StringEqualCase"
    ExpressionL="\${1}"${side} /></Condition>`));
  const { page, texts } = await openFightView(t, [write('side.xml', fileOf('')), LOG]);
  await page.click('#show-tree');
  await page.getByRole('button', { name: /^Who/ }).click();
  await page.getByRole('button', { name: '(empty)' }).first().click();
  await page.fill('#source', 'Warden');
  await eventually(() => page.textContent('#result'), 'Warden');
  await page.click('#apply');
  await eventually(texts, ['him']);
  assert.equal(readFileSync(await download(page, 'Save with my edits'), 'utf8'), fileOf(' ExpressionR="Warden"'));
});

test("the browser's Back button returns from an expression to the fight", async (t) => {
  const { page, texts } = await openFightView(t, [PACK, LOG]);
  await page.getByRole('button', { name: 'Swing 2' }).click();
  const entries = await page.evaluate(() => history.length);
  await page.getByRole('button', { name: 'Swing ${v:Swing}' }).click();
  await eventually(() => page.evaluate(() => history.length), entries + 1);
  await page.goBack();
  await page.waitForSelector('#timeline');
  assert.equal((await texts()).length, 2);
  await page.goForward();
  await page.waitForSelector('#apply');
});

test('the keyboard alone does the whole job', async (t) => {
  const { page, texts, details } = await openFightView(t);
  const { keyboard } = page;
  const goTo = (locator, key = 'Tab') => pressUntil(page, key, locator);
  const press = async (locator, key) => {
    await goTo(locator, key);
    await keyboard.press('Enter');
  };
  for (const text of [PACK_TEXT, readFileSync(LOG, 'utf8')]) {
    await paste(page, text);
    await page.waitForSelector('#files li');
  }
  await eventually(async () => (await texts())[1], 'Swing 2 at 102');
  await goTo(page.locator('#pull'));
  await keyboard.press('ArrowUp');
  await eventually(async () => (await texts())[1], 'Swing 1 at 101');

  await goTo(page.locator('#timeline .entry').first());
  await press(page.locator('#timeline .entry').last(), 'ArrowDown');
  await press(page.getByRole('button', { name: 'Swing ${v:Swing}' }));
  await eventually(() => page.textContent('#result'), 'Swing 1 at 101');
  await keyboard.type('!');
  await press(page.locator('#apply'));
  await eventually(async () => (await texts()).at(-1), 'Swing 1 at 101!');

  await goTo(page.locator('#scrubber'));
  await keyboard.press('ArrowRight');
  assert.equal(await page.textContent('#clock'), '0:02.4');
  await press(page.locator('#show-tree'), 'Shift+Tab');
  await goTo(page.locator('#tree summary'));
  await press(page.getByRole('button', { name: /^Never/ }), 'ArrowDown');
  await eventually(details, /no line matched/);
});

test('files are dropped in any encoding, and a wrong one loses nothing', async (t) => {
  const { page, open, notice, timeline } = await openFightView(t);
  const utf16 = (text) => [...Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')];
  const dataTransfer = await page.evaluateHandle((files) => {
    const dropped = new DataTransfer();
    for (const [name, bytes] of files) dropped.items.add(new File([Uint8Array.from(bytes)], name));
    return dropped;
  }, [['a.txt', utf16(readFileSync(LOG, 'utf8'))], ['pack.xml', utf16(PACK_TEXT)]]);
  await page.dispatchEvent('#source', 'drop', { dataTransfer });
  const expected = simulate(LOG, PACK, '--pull', '2');
  await eventually(timeline, expected);

  const wrongFiles = [
    [write('cut.xml', PACK_TEXT.slice(0, -99)), /^cut\.xml was not opened\. line \d+: /],
    [write('page.html', '<html></html>'), /^page\.html was not opened\. /],
    [write('pack.zip', gzipSync(PACK_TEXT)), /^pack\.zip was not opened\. /],
    [write('empty.log', ''), /^empty\.log was not opened\. .*no line/],
    [write('trigex.exe', readFileSync(join(build, 'trigex')).subarray(0, 50_000)), /^trigex\.exe was not opened/],
  ];
  for (const [path, message] of wrongFiles) {
    await open(path);
    await eventually(notice, message);
    assert.deepEqual(await timeline(), expected);
  }
  await open(write('torn.log', `${pullAt(15, 101)}20|2025-0\n${pullAt(17, 102)}`));
  await eventually(notice, /^torn\.log: line 14: /);
  await eventually(timeline, expected);
});

test('a pack may be in GBK, and a log that is says so', async (t) => {
  const gbk = (text) => Buffer.from(text.replaceAll('北', '\xB1\xB1'), 'latin1');
  const { page, texts, open, notice } =
    await openFightView(t, [write('gbk.xml', gbk(PACK_TEXT.replace('utf-8', 'gb2312'))), LOG]);
  await page.selectOption('#player', { label: 'Beta Healer' });
  await eventually(async () => (await texts()).at(-1), /^北 Beta Healer \d+$/);
  await open(write('gbk.log', gbk(pullAt(15, 101).replaceAll('Beta Healer', '北'))));
  await eventually(notice, /^gbk\.log: line 4: .*save the log as UTF-8/);
});

test('markup and very long names stay text, and within the page', async (t) => {
  const markup = `<img src=x onerror=alert(1)>\u202E%s$&${'W'.repeat(3000)}`;
  const escaped = markup.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const pack = packOf(trigger(escaped, ' 00:0044:(?&lt;who&gt;[^:]*):(?&lt;said&gt;.*)', '${said}'));
  const log = pullAt(15, 101).replace(/Tower|Alpha Tank|Warden|<script>.*<\/script>/g, () => markup);
  const { page, texts } = await openFightView(t,
    [write('<img src=x>.xml', pack.replace('Tower', () => escaped)), write('markup.log', log)], { viewport: PHONE });
  assert.deepEqual(await texts(), [`${markup.slice(0, 200)}…`]);
  for (const next of ['#timeline .entry', '#details .bar button[title]', '#show-tree', '#details button.expression']) {
    await page.locator(next).last().click();
    await page.waitForSelector('#details h2', { state: 'attached' });
    assert.equal(await page.locator('body img[src]').count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  }
});

test('a log that ACT goes on writing to stays readable', async (t) => {
  const live = write('live.log', readFileSync(LOG));
  const { page, timeline } = await openFightView(t, [PACK, live]);
  appendFileSync(live, pullAt(19, 103));
  await page.selectOption('#pull', '1');
  await eventually(timeline, simulate(LOG, PACK, '--pull', '1'));
});

test('a long timeline is shown in pages, which the slider turns', async (t) => {
  const chat = Array.from({ length: 700 }, (_, index) =>
    `00|2025-03-01T20:15:${10 + Math.floor(index / 20)}.0000000+01:00|0044|Warden|say ${index}|${'0'.repeat(16)}`);
  const { page, texts, details } = await openFightView(t, [PACK, write('chat.log', chat.join('\n'))]);
  await page.getByText('Later…').click();
  assert.equal((await texts())[0], 'say 300');
  await page.press('#scrubber', 'End');
  await page.getByRole('button', { name: 'say 699' }).click();
  await eventually(details, /said\s+say 699/);
});

/** Its regexes use up all the steps that one run may take, which lasts about a second. */
const SLOW_TEMPLATE = `\${f:match(${'a'.repeat(40)}):${'.*'.repeat(5)}[bc]}`.repeat(3000);

/** Adds a pack whose run takes many seconds, and waits until that has begun. */
async function startSlowRun({ page, open }) {
  const slow = [1, 2, 3, 4, 5, 6].map((n) => trigger(`Slow ${n}`, ' 14:', SLOW_TEMPLATE));
  await open(write('slow.xml', packOf(...slow)));
  await page.waitForSelector('#task:has-text("Playing"):visible');
}

test('a trigger that is clicked during a run gets its reason once a run has ended', async (t) => {
  const view = await openFightView(t, [PACK, LOG]);
  const { page, texts, details } = view;
  await startSlowRun(view);
  await page.click('#show-tree');
  await page.getByRole('button', { name: /^Never/ }).click();
  await page.click('#cancel');
  await page.waitForSelector('#cancelled');
  assert.doesNotMatch(await details(), /Looking for/);
  await page.getByLabel('Remove slow.xml').click();
  await eventually(async () => (await texts()).length, 2);
  await eventually(details, /no line matched/);
});

test('a search for the reason is cancelled, and can be made again', async (t) => {
  const { page, details } = await openFightView(t, [PACK, LOG]);
  await page.click('#show-tree');
  await hangWorker(page, 'session');
  await page.getByRole('button', { name: /^Never/ }).click();
  await eventually(details, /Looking for the reason/);
  await page.click('#cancel');
  await eventually(details, /Click it again/);
  await page.getByRole('button', { name: /^Never.*silent/ }).click();
  await eventually(details, /no line matched/);
});

test('edits are saved during a run, even if that is cancelled at once', async (t) => {
  const view = await openFightView(t, [PACK, LOG]);
  const { page } = view;
  await (await openLastExpression(page))('mended', 'mended');
  await page.click('#apply');
  await startSlowRun(view);
  const saving = page.waitForEvent('download');
  await page.getByText('Save with my edits').click();
  await page.click('#cancel');
  assert.match(readFileSync(await (await saving).path(), 'utf8'), /Expression="mended"/);
});
