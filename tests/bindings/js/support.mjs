import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export const build = resolve(process.env.TRIGEX_BUILD ?? 'build');

/** Imports a file of the built package. */
export function importBuilt(file) {
  return import(pathToFileURL(resolve(build, 'js/trigex', file)));
}

export const { createEngine, TrigexError } = await importBuilt('node.js');

export function readLines(path) {
  return readFileSync(path, 'utf8').split('\n').filter((line) => line.trim() !== '');
}

/** Checks that the task throws a TrigexError with this code, and returns the error. */
export function failure(code, task) {
  let caught;
  assert.throws(task, (error) => (caught = error) instanceof TrigexError);
  assert.equal(caught.code, code, caught.message);
  return caught;
}
