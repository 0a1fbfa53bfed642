// The entry of both Workers. A Worker's name says which service it runs; see background.js.

import { createEngine } from 'trigex';
import wasm from 'trigex/trigex.wasm';

import { Session } from './fight/session.js';
import { Evaluator } from './formula/evaluator.js';
import { language, OTHER_LANGUAGE } from '../i18n.js';

/** @type {Promise<any>} */
const service = WebAssembly.compile(wasm).then(async (module) => {
  const engineIn = (/** @type {string} */ tag) => createEngine({ wasm: module, language: tag });
  return self.name.startsWith('session')
    ? new Session(await engineIn(language), () => engineIn(language))
    : new Evaluator(await engineIn(language), () => engineIn(OTHER_LANGUAGE.lang));
});

let answered = Promise.resolve();

onmessage = ({ data: { method, args } }) => {
  if (method === 'interrupt') {
    service.then((session) => session.interrupt());
    return;
  }
  answered = answered.then(async () => {
    try {
      postMessage({ value: await (await service)[method](...args) });
    } catch (error) {
      postMessage({ error: error instanceof Error ? error.message : String(error) });
    }
  });
};
