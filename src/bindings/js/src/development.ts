// The entry for a bundler's development server. Vite's moves a package's code into a cache, away
// from trigex.wasm, so this entry has the WebAssembly inside.

import embedded from './embedded.js';
import { Engine } from './engine.js';
import { download, loadModule } from './module.js';
import type { EngineOptions } from './types.js';

export { TrigexError } from './error.js';

export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  const read = options.wasm === undefined ? async () => embedded : download;
  return Engine.start(await loadModule(options.wasm, read), options);
}
