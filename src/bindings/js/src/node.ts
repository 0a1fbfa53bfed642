// The entry for Node, which can read files and, unlike a browser, can stop a running RegExp.

import { readFile } from 'node:fs/promises';
import { type Context, createContext, Script } from 'node:vm';

import { Engine } from './engine.js';
import { download, loadModule, type Reader } from './module.js';
import type { Watchdog } from './regex/regex.js';
import type { EngineOptions } from './types.js';

export { TrigexError } from './error.js';

const read: Reader = (location) => {
  if (/^https?:/.test(String(location))) return download(location);
  return readFile(String(location).startsWith('file:') ? new URL(location) : location);
};

const runTask = new Script('task()');
let context: Context | undefined;

const watchdog: Watchdog = (task, milliseconds) => {
  context ??= createContext();
  context.task = task;
  try {
    return runTask.runInContext(context, { timeout: milliseconds });
  } finally {
    context.task = undefined;
  }
};

export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return Engine.start(await loadModule(options.wasm, read), options, watchdog);
}
