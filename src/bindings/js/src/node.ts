// The entry for Node, which can read files.

import { readFile } from 'node:fs/promises';

import { Engine } from './engine.js';
import { download, loadModule, type Reader } from './module.js';
import type { EngineOptions } from './types.js';

export { TrigexError } from './error.js';

const read: Reader = (location) => {
  if (/^https?:/.test(String(location))) return download(location);
  return readFile(String(location).startsWith('file:') ? new URL(location) : location);
};

export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return Engine.start(await loadModule(options.wasm, read), options);
}
