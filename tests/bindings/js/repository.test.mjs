import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createEngine } from './support.mjs';

const read = (path) => readFileSync(`tests/simulation/repository/${path}`);

test('a configuration file and its repositories say what the command says', async () => {
  const engine = await createEngine();
  const configuration = engine.pack(read('Triggernometry.config.xml'));
  const cached = configuration.repositories.map((each) => each.read(read(each.path)));
  const timeline = engine.simulator({ packs: [configuration, ...cached] }).timeline();
  timeline.start({});
  const rows = [...timeline.feed(read('fight.log')), ...timeline.feed(null)];
  assert.deepEqual(
    rows.filter(({ type }) => type === 'effect').map(({ time, text }) => `${time} ${text}`),
    ['7000 Use sprint', '7000 Pendulum, go to A', '17000 Raidwide', '22000 Cogs, spread']);
});
