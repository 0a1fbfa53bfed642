// The entry of both Workers. A Worker's name says which service it runs; see background.js.

import { createEngine } from 'trigex';
import wasm from 'trigex/trigex.wasm';

import { Session } from './fight/session.js';
import { Evaluator } from './formula/evaluator.js';

/** @type {Promise<any>} */
const service = WebAssembly.compile(wasm).then(async (module) => (self.name === 'session'
  ? new Session(() => createEngine({ wasm: module }))
  : new Evaluator(await createEngine({ wasm: module }))));

let answered = Promise.resolve();

onmessage = ({ data: { method, args } }) => {
  answered = answered.then(async () => {
    try {
      postMessage({ value: await (await service)[method](...args) });
    } catch (error) {
      postMessage({ error: error instanceof Error ? error.message : String(error) });
    }
  });
};
