import { describeThrown, TrigexError } from './error.js';
import type { EngineOptions } from './types.js';

/** Reads the file at a path or URL. */
export type Reader = (location: string | URL) => Promise<ArrayBuffer | ArrayBufferView>;

let packagedModule: WebAssembly.Module | undefined;

export async function download(location: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(location);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** The package's own trigex.wasm is compiled once, however many engines there are. */
export async function loadModule(
  wasm: EngineOptions['wasm'], read: Reader,
): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (wasm === undefined) {
    packagedModule ??= await loadModule(new URL('./trigex.wasm', import.meta.url), read);
    return packagedModule;
  }
  const isLocation = typeof wasm === 'string' || wasm instanceof URL;
  try {
    return await WebAssembly.compile((isLocation ? await read(wasm) : wasm) as BufferSource);
  } catch (cause) {
    const message = `cannot load ${isLocation ? wasm : 'trigex.wasm'}: ${describeThrown(cause)}`;
    throw new TrigexError('usage', message, { cause });
  }
}
