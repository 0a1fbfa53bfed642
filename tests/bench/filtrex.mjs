// One formula from JavaScript against npm's filtrex, on the lines of formulas.txt that both can
// compute. Each way is called from one place for all formulas, as a host's list of rules is.

import { createRequire } from 'node:module';

import { build, createEngine, readLines } from '../bindings/js/support.mjs';

const { compileExpression } = createRequire(`${build}/js/tools/`)('filtrex');
const [ROWS, ROUNDS] = [4096, 15];
const between = (low, high) => low + (high - low) * Math.random();
const rows = Array.from({ length: ROWS }, () =>
  ({ x: between(80, 120), y: between(80, 120), h: between(-3, 3), t: between(0, 30) }));
const NAMES = Object.keys(rows[0]);
const reads = (source, name) => new RegExp(`\\b${name}\\b`).test(source);
const { sin, cos, exp } = Math;
const engine = await createEngine();
const { state } = engine;
state.load({ names: rows[0] });

const WAYS = {
  filtrex(source) {
    const spelt = source.replaceAll('&&', 'and').replaceAll('||', 'or').replaceAll('%%', 'mod');
    return compileExpression(spelt, { extraFunctions: { sin, cos, exp } });
  },
  as_function(source) {
    const compute = engine.formula(source).asFunction('x', 'y', 'h', 't');
    return ({ x, y, h, t }) => compute(x, y, h, t);
  },
  set_name(source) {
    const formula = engine.formula(source);
    const [hasX, hasY, hasH, hasT] = NAMES.map((name) => reads(source, name));
    return ({ x, y, h, t }) => {
      if (hasX) state.setName('x', x);
      if (hasY) state.setName('y', y);
      if (hasH) state.setName('h', h);
      if (hasT) state.setName('t', t);
      return formula.run();
    };
  },
  // The loop and `row[name]` alone take a fifth of filtrex's time.
  set_name_in_loop(source) {
    const formula = engine.formula(source);
    const names = NAMES.filter((name) => reads(source, name));
    return (row) => {
      for (const name of names) state.setName(name, row[name]);
      return formula.run();
    };
  },
};

function agrees(source) {
  try {
    const [theirs, ours] = [WAYS.filtrex(source), WAYS.as_function(source)];
    return rows.every((row) => Math.abs(theirs(row) - ours(row)) < 1e-6);
  } catch {
    return false; // filtrex cannot read it
  }
}

/** The best round's nanoseconds for a row. */
function time(compute) {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    for (const row of rows) compute(row);
    best = Math.min(best, performance.now() - start);
  }
  return 1e6 * best / ROWS;
}

console.warn = () => {}; // filtrex would rather see `if` than `?`
const sources = readLines('tests/bench/formulas.txt').filter(agrees);
const times = sources.map((source) => Object.values(WAYS).map((way) => time(way(source))));
const means = Object.keys(WAYS).map((_, way) =>
  Math.exp(times.reduce((sum, each) => sum + Math.log(each[way]), 0) / times.length));
console.log(`${sources.length} formulas from JavaScript: ns`);
Object.keys(WAYS).forEach((name, way) => console.log(name.padEnd(24), means[way].toFixed(0)));
Object.keys(WAYS).slice(1).forEach((name, way) =>
  console.log(`${name}_vs_filtrex ${(means[0] / means[way + 1]).toFixed(2)}`));
