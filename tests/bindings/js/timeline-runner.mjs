// The host for tests/bindings/same_timeline.py.

import { readFileSync } from 'node:fs';

import { playCase } from './play-case.mjs';
import { createEngine, readLines } from './support.mjs';

const engine = await createEngine();
for (const line of readLines(0)) {
  const files = line.split('\t').map((path) => readFileSync(path));
  console.log(JSON.stringify(playCase(engine, ...files)));
}
