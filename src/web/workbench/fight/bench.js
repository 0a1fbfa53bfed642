// The open packs as the library holds them, with the user's edits in. It runs in the Worker.

/** @import { Engine, Pack, SimulatorOptions } from 'trigex' */
/** @import { Keys } from './nodes.js' */
/**
 * A new value for an attribute. A draft has been typed, and is not yet put in the pack.
 * @typedef {{ part: number, attribute: string, value: string, trigger: string,
 *   isDraft?: boolean }} Edit
 */
/**
 * @typedef {object} PackFile
 * @property {number} id
 * @property {File} file
 * @property {Edit[]} edits
 * @property {{ name: string, file: string }[]} [repositories] Those of a configuration file.
 */

/**
 * @param {Pack} pack
 * @param {Edit[]} edits
 */
export function editedText(pack, edits) {
  const latest = new Map(edits.map((edit) => [`${edit.part} ${edit.attribute}`, edit]));
  return pack.edit(new Map([...latest.values()].map(({ part: index, attribute: name, value }) => {
    const part = pack.parts[index];
    return [part.attributes.find((it) => it.name === name) ?? { part, name }, value];
  })));
}

/**
 * @param {Engine} engine
 * @param {PackFile} packFile
 * @param {Pack[]} earlier If one of these subscribes to it, it has that player's switches.
 */
async function openPack(engine, { file, edits }, earlier) {
  const { read = engine.pack.bind(engine) } =
    earlier.flatMap(({ repositories }) => repositories).find((it) => it.file === file.name) ?? {};
  const pack = read(await file.arrayBuffer());
  if (edits.length === 0) return pack;
  const text = editedText(pack, edits);
  pack.dispose();
  return read(text);
}

/**
 * Opens packs for the length of one job.
 * @template T
 * @param {Engine} engine
 * @param {PackFile[]} files
 * @param {(packs: Pack[], keys: Keys) => T} job
 * @returns {Promise<Awaited<T>>}
 */
export async function withPacks(engine, files, job) {
  /** @type {Pack[]} */
  const packs = [];
  try {
    for (const file of files) packs.push(await openPack(engine, file, packs));
    return await job(packs, keysOf(files, packs));
  } finally {
    for (const pack of packs) pack.dispose();
  }
}

/**
 * @param {PackFile[]} files
 * @param {Pack[]} packs
 * @returns {Keys}
 */
export function keysOf(files, packs) {
  return new Map(packs.flatMap(({ parts }, i) =>
    parts.map((part, index) => [part, `${files[i].id}:${index}`])));
}

/**
 * @param {Keys} keys
 * @param {string | undefined} key
 */
export function partOf(keys, key) {
  return [...keys].find(([, it]) => it === key)?.[0];
}

/** A set of packs on one log. Its timeline keeps the state from before each pull. */
export class Bench {
  /** @type {Pack[]} */
  packs = [];
  /** @type {string[]} The edits that each pack has, as JSON. */
  #edits = [];
  /** @type {import('./recorder.js').Recorder | undefined} */
  recorder;

  /**
   * @param {Engine} engine
   * @param {SimulatorOptions} options
   */
  constructor(engine, options) {
    this.engine = engine;
    this.simulator = engine.simulator({
      ...options, trace: true, onReport: (report, firing) => this.recorder?.hear(report, firing),
    });
    this.timeline = this.simulator.timeline();
  }

  /** @param {PackFile[]} files Only one whose edits have changed is read again. */
  async load(files) {
    this.recorder = undefined;
    for (const [i, file] of files.entries()) {
      const [edits, old] = [JSON.stringify(file.edits), this.packs[i]];
      if (edits === this.#edits[i]) continue;
      const pack = await openPack(this.engine, file, this.packs.slice(0, i));
      if (old) this.simulator.replace(old, pack);
      else this.simulator.add(pack);
      old?.dispose();
      [this.packs[i], this.#edits[i]] = [pack, edits];
    }
  }

  // A recorder looks at a bench as it does at a pack's test, which has these three too.

  floor() {
    return this.simulator.floor();
  }

  /** @param {string[]} properties */
  entities(properties) {
    return this.engine.state.entities(properties);
  }

  get player() {
    return this.engine.state.player;
  }
}
