import { createEngine } from 'trigex';

import log from './fight.log?raw';
import pack from './pack.xml?raw';

const engine = await createEngine();
const simulator = engine.simulator({ packs: [engine.pack(pack)] });
const reports = log.trim().split(/\r?\n/).flatMap((line) => simulator.feed(line));
document.querySelector('pre').textContent = [...reports, ...simulator.advance()]
  .filter(({ kind }) => kind === 'tts').map(({ text }) => text).join('\n');
