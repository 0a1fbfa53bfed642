import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { extname, join, resolve } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

export const build = resolve(process.env.TRIGEX_BUILD ?? 'build');
export const requireTool = createRequire(join(build, 'js/tools/package.json'));

const PATIENCE_MS = 30_000;
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

const browser = await requireTool('playwright-core').chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
});

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://localhost');
  const body = await readFile(join(build, pathname)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(pathname)] ?? 'text/html' });
  response.end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

/** Where the build folder is served. */
export const site = `http://127.0.0.1:${server.address().port}`;

after(async () => {
  await browser.close();
  server.close();
});

/** A page for one test, which fails if a script in it throws. */
export async function newPage(t, options) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

/** The workbench, as a user opens it. */
export const WORKBENCH = pathToFileURL(join(build, 'pages/workbench/index.html')).href;
export const DESKTOP = { width: 1360, height: 900 };
export const PHONE = { width: 390, height: 800 };

/** Makes a Worker of the workbench hang at its next call, which then cannot end before a click. */
export async function hangWorker(page, service) {
  const names = await Promise.all(page.workers().map((it) => it.evaluate(() => self.name)));
  await page.workers()[names.findIndex((name) => name.startsWith(service))].evaluate(() => {
    self.onmessage = () => {};
  });
}

/** Opens the workbench. The test fails if the page asks for anything but itself. */
export async function openWorkbench(t, fragment = '', options = {}) {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await newPage(t,
    { viewport: DESKTOP, colorScheme: 'dark', locale: 'en-GB', permissions, ...options });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  t.after(() => assert.deepEqual(
    requests.filter((url) => !url.startsWith(WORKBENCH) && !/^(blob|data):/.test(url)), []));
  await page.goto(WORKBENCH + fragment);
  await page.waitForSelector('#result:not(:empty)', { state: 'attached' });
  return page;
}

export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('Control+v');
}

/** Presses a key until the element has the focus, and gives how often that took. */
export async function pressUntil(page, key, locator) {
  for (let presses = 0; presses < 40; presses++) {
    if (await locator.evaluate((element) => element === document.activeElement)) return presses;
    await page.keyboard.press(key);
  }
  return assert.fail(`${key} does not reach ${locator}`);
}

/** Reads until the value is the expected one, or matches it if that is a RegExp. */
export async function eventually(read, expected) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return check(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The red, green and blue of a canvas at a place given in fractions of its size. */
export function colourAt(canvas, x, y) {
  return canvas.evaluate((element, place) => [...element.getContext('2d')
    .getImageData(place.x * element.width, place.y * element.height, 1, 1).data.slice(0, 3)],
  { x, y });
}

export function isRed([red, green, blue]) {
  return red > 1.8 * Math.max(green, blue);
}

export function screenshot(page, name, options) {
  return page.screenshot({ path: join(build, 'screenshots', `${name}.png`), ...options });
}
