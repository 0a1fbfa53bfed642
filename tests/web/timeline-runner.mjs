// Chromium, as a host for tests/bindings/same_timeline.py.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

import { playCase } from '../bindings/js/play-case.mjs';

const build = resolve(process.env.TRIGEX_BUILD ?? 'build');
const { chromium } = createRequire(join(build, 'js/tools/package.json'))('playwright-core');

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.route('**/*', (route) =>
  route.fulfill({ path: join(build, 'js/trigex', new URL(route.request().url()).pathname) }));
await page.goto('http://localhost/package.json');
await page.evaluate(`globalThis.playCase = ${playCase}`);
const engine = await page.evaluateHandle(async () => (await import('/index.js')).createEngine());

for (const line of readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
  const [pack, log, ...options] = line.split('\t');
  const files = [pack, log].map((path) => readFileSync(path, 'latin1'));
  console.log(await engine.evaluate((inPage, [texts, playerAndSeats]) => {
    const bytes = texts.map((text) => Uint8Array.from(text, (byte) => byte.charCodeAt(0)));
    return JSON.stringify(globalThis.playCase(inPage, ...bytes, ...playerAndSeats));
  }, [files, options]));
}
await browser.close();
