// The packed tarball, installed in a folder of its own as a user would.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import {
  copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { build, createEngine } from './support.mjs';

const { version } = await createEngine();
const folder = mkdtempSync(join(tmpdir(), 'trigex user '));
const options = { cwd: folder, encoding: 'utf8' };
const examples = [...readFileSync('docs/javascript.md', 'utf8').matchAll(/```js\n(.*?)```/gs)]
  .map(([, code]) => code);
const [firstExample] = examples;

before(() => {
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  ['pack.xml', 'fight.log'].forEach((name) => copyFileSync(`examples/${name}`, join(folder, name)));
  const tarball = `${build}/js/trigex-${version}.tgz`;
  execFileSync('npm', ['install', '--offline', '--no-audit', '--no-fund', tarball], options);
});
after(() => rmSync(folder, { recursive: true }));

test('the WebAssembly is under 2 MB', () => {
  const { size } = statSync(join(folder, 'node_modules/trigex/trigex.wasm'));
  assert.ok(size < 2_000_000, `${size} bytes`);
});

test("the manual's first example prints what its comments say", () => {
  writeFileSync(join(folder, 'main.js'), firstExample);
  const promised = [...firstExample.matchAll(/\/\/ (.*\n)/g)].map(([, line]) => line).join('');
  assert.equal(execFileSync(process.execPath, ['main.js'], options), promised);
});

test("the manual's live host runs the example pack", () => {
  writeFileSync(join(folder, 'live.js'), examples.find((code) => code.includes('simulator.feed')));
  const input = `\uFEFF${readFileSync('examples/fight.log', 'utf8')}\ncut short\n`;
  const said = execFileSync(process.execPath, ['live.js'], { ...options, input });
  assert.match(said, /^Swing 1, get behind\nSecond bomb\n/);
});

test("the manual's painter draws the example pack", () => {
  writeFileSync(join(folder, 'paint.js'), examples.find((code) => code.includes('.floor()')));
  const pictures = execFileSync(process.execPath, ['paint.js'], options);
  assert.match(pictures, /^<svg .*<path d="M[\d.,]{99,}z/m);
});

test('the declarations accept that example, and catch a wrong call', () => {
  const wrongCall = "// @ts-expect-error\nengine.state.set('lists', 'order', 'MT');\n";
  writeFileSync(join(folder, 'typed.ts'), firstExample + wrongCall);
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  const { status, stdout } =
    spawnSync(`${build}/js/tools/node_modules/.bin/tsc`, [...flags, 'typed.ts'], options);
  assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
});
