// A Vite project without any configuration, outside the checkout, that installs the packed tarball.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { eventually, newPage } from '../web/support.mjs';

const CALL_OUTS = 'Swing 1, get behind\nSecond bomb\nSwing 2, get behind\nMove out';
const LOCAL = { host: '127.0.0.1', port: 0 };

const root = mkdtempSync(join(tmpdir(), 'trigex-vite-'));
after(() => rmSync(root, { recursive: true }));
cpSync('tests/hosts/vite', root, { recursive: true });
for (const file of ['pack.xml', 'fight.log']) cpSync(join('examples', file), join(root, file));
const flags = ['--ignore-scripts', '--no-audit', '--no-fund'];
execFileSync('npm', ['install', ...flags, resolve(process.env.TRIGEX_TARBALL)], { cwd: root });
const vite = await import(pathToFileURL(join(root, 'node_modules/vite/dist/node/index.js')));

async function visit(t, server) {
  t.after(() => server.close());
  const page = await newPage(t);
  await page.goto(server.resolvedUrls.local[0]);
  await eventually(() => page.textContent('pre'), CALL_OUTS);
}

test('the development server runs the example pack', async (t) => {
  const server = await vite.createServer({ root, server: LOCAL });
  await visit(t, await server.listen());
});

test('so does the build, which has the WebAssembly as a file of its own', async (t) => {
  // The development server has set this for the whole process.
  process.env.NODE_ENV = 'production';
  await vite.build({ root, logLevel: 'warn' });
  assert.ok(readdirSync(join(root, 'dist/assets')).some((name) => name.endsWith('.wasm')));
  await visit(t, await vite.preview({ root, preview: LOCAL }));
});
