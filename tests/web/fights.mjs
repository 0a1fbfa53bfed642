// The packs and logs of the fight view's tests, and the way to open them.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

import { build, openWorkbench } from './support.mjs';

const folder = mkdtempSync(join(tmpdir(), 'trigex-'));
after(() => rmSync(folder, { recursive: true }));

export function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const trigger = (name, regex, text, rest = '') => `<Trigger Name="${name}" Enabled="true"
  RegularExpression="${regex}">${rest}<Actions>
  <Action OrderNumber="1" ActionType="Variable" VariableOp="Increment" VariableName="${name}" />
  <Action OrderNumber="2" ActionType="UseTTS" UseTTSTextExpression="${text}"
    ExecutionDelayExpression="250" /></Actions></Trigger>`;
export const packOf = (...triggers) => `<?xml version="1.0" encoding="utf-8"?><TriggernometryExport>
  <ExportedFolder Name="Tower" Enabled="true"><Triggers>${triggers.join('')}</Triggers>
  </ExportedFolder></TriggernometryExport>`;
export const PACK_TEXT = packOf(
  trigger('Swing', ' 14:(?&lt;id&gt;.{8}):[^:]*:9A01:', 'Swing ${v:Swing} at ${_entity[${id}].X}'),
  trigger('Bomb', ' 1A:E01:(?:[^:]*:){5}(?&lt;who&gt;[^:]*):', '北 ${who} ${n: random(1, 1000)}',
    `<Condition Enabled="true" Grouping="And"><ConditionSingle Enabled="true"
      ConditionType="StringEqualCase" ExpressionTypeL="String" ExpressionL="\${who}"
      ExpressionTypeR="String" ExpressionR="\${_me.Name}" /></Condition>`),
  trigger('Never', ' 14:.{8}:[^:]*:FFFF:', '${n: distanse(1)}'),
  trigger('&lt;img src=x&gt;', ' 00:0044:[^:]*:(?&lt;said&gt;.*)', '${said}'));

/** A pull that starts at that minute past eight. */
export function pullAt(minute, x) {
  const line = (second, type, fields) =>
    `${type}|2025-03-01T20:${minute}:${second}.0000000+01:00|${fields}|${'0'.repeat(16)}\n`;
  const add = (id, name, place) =>
    line(10, '03', `${id}|${name}|13|64|0000|49|World|0|0|9|9|1|1|||${place}|0.00|0.00`);
  return [
    line(10, '01', '3E7|Tower'), line(10, '02', '10FF0001|Alpha Tank'),
    add('10FF0001', 'Alpha Tank', '100.00|94.00'), add('10FF0002', 'Beta Healer', '100.00|110.00'),
    add('40000001', 'Warden', `${x}|100.00`), line(10, '11', '2|10FF0001|10FF0002'),
    line(11, '260', '1|1|1|1'),
    line(12, '00', '0044|Warden|<script>alert(1)</script>'),
    line(13, '20', `40000001|Warden|9A01|Swing|40000001|Warden|4.70|${x}|100.00|0.00|3.14`),
    line(15, '261', 'Change|10FF0001|PosX|106.0000|PosY|101.0000'),
    line(16, '26', 'E01|Bomb|12.00|40000001|Warden|10FF0002|Beta Healer|00|9|9'),
    line(20, '33', '80037569|40000005|00|00|00|00'), line(21, '260', '0|0|1|1'),
  ].join('');
}
export const [PACK, LOG] = [write('pack.xml', PACK_TEXT), write('two.log', pullAt(15, 101) + pullAt(17, 102))];

const VERBS = { tts: 'says', 'text-aura': 'shows' };

/** What the command says, in the form of `timeline()`. */
export function simulate(...args) {
  const { stdout } = spawnSync(join(build, 'trigex'), ['simulate', '--json', ...args], { encoding: 'utf8' });
  return stdout.trim().split('\n').map((line) => JSON.parse(line)).map((effect) => [
    `PT${(args.includes('--pull') ? effect.pull_t : effect.t) / 1000}S`,
    effect.text,
    [`${effect.folder.split(' / ').at(-1)} / ${effect.trigger}`, VERBS[effect.kind] ?? effect.kind, effect.name].filter(Boolean).join(' · '),
  ]);
}

export async function openFightView(t, files, options) {
  const page = await openWorkbench(t, '', options);
  const view = {
    page,
    timeline: () => page.$$eval('#timeline .entry', (rows) => rows.map(({ children: [time, text, caption] }) =>
      [time.dateTime, text.textContent, caption.textContent])),
    texts: async () => (await view.timeline()).map(([, text]) => text),
    details: () => page.innerText('#details'),
    notice: () => page.textContent('#notice'),
    open: (...paths) => page.setInputFiles('#file-picker', paths),
  };
  if (files) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#open-files')]);
    await chooser.setFiles(files);
    await page.waitForSelector('#status:has-text("Call-outs")');
  }
  return view;
}

/** Presses a button, and gives the path of the file that it saves. */
export async function download(page, label) {
  const [saved] = await Promise.all([
    page.waitForEvent('download'), page.getByRole('button', { name: label }).click()]);
  return saved.path();
}
