// The host for tests/bindings/same_timeline.py.

import { readFileSync } from 'node:fs';

import { playCase } from './play-case.mjs';
import { createEngine, readLines } from './support.mjs';

const engine = await createEngine();
for (const line of readLines(0)) {
  const [pack, log, ...options] = line.split('\t');
  console.log(JSON.stringify(playCase(engine, readFileSync(pack), readFileSync(log), ...options)));
}
