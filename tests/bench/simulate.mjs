// simulate.mjs LOG PACK...: prints a line for each effect, for hosts.c.

import { createReadStream, readFileSync } from 'node:fs';

import { createEngine } from '../bindings/js/support.mjs';

const [log, ...paths] = process.argv.slice(2);
const engine = await createEngine();
const packs = paths.map((path) => engine.pack(readFileSync(path)));
const simulator = engine.simulator({ packs, anyZone: true });

function print(reports) {
  const effects = reports.filter(({ type }) => type === 'effect');
  const lines = effects.map(({ time, kind, text }) => `${JSON.stringify([time, kind, text])}\n`);
  if (lines.length > 0) process.stdout.write(lines.join(''));
}

const chunks = createReadStream(log, { highWaterMark: 1 << 20 });
for await (const bytes of chunks) print(simulator.feedBytes(bytes));
print([...simulator.feedBytes(null), ...simulator.advance()]);
