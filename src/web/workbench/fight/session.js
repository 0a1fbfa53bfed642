// All that the fight view asks of the library. It runs in a Worker. Each call brings all that it
// needs, so stopping the Worker loses only the states that make a rerun quick.

import { _ } from '../../i18n.js';
import { Recorder } from './recorder.js';

/** @typedef {import('trigex').Engine} Engine */
/** @typedef {import('trigex').Part} Part */
/**
 * @typedef {object} PackFile
 * @property {number} id
 * @property {File} file
 * @property {{ part: number, attribute: string, value: string, trigger: string }[]} edits
 */
/**
 * @typedef {object} Setup
 * @property {PackFile[]} packs
 * @property {{ id: number, file: File }} log
 * @property {boolean} anyZone
 */
/**
 * @typedef {object} Node A part of a pack, as the page shows it.
 * @property {string} key The pack's id and the part's index. Edits change neither.
 * @property {Part['kind']} kind
 * @property {string} name
 * @property {boolean} enabled
 * @property {Part['attributes']} attributes
 * @property {import('../formula/evaluator.js').Remark[]} findings
 * @property {Node | undefined} parent
 * @property {Node[]} children
 */

const CHUNK_BYTES = 1024 * 1024;
const MAX_WARNINGS = 5;
/** By the first two bytes of a byte-order mark. */
const ENCODINGS = new Map([[0xEFBB, 'utf-8'], [0xFFFE, 'utf-16le'], [0xFEFF, 'utf-16be']]);

/**
 * @param {Engine} engine
 * @param {PackFile} packFile
 */
async function openPack(engine, { file, edits }) {
  const pack = engine.pack(await file.arrayBuffer());
  if (edits.length === 0) return pack;
  const text = editedText(pack, edits);
  pack.dispose();
  return engine.pack(text);
}

/**
 * @param {PackFile[]} files
 * @param {import('trigex').Pack[]} packs
 * @returns {Map<Part | undefined, string>} The key of each part's node.
 */
function keysOf(files, packs) {
  return new Map(packs.flatMap(({ parts }, i) =>
    parts.map((part, index) => [part, `${files[i].id}:${index}`])));
}

/**
 * @param {import('trigex').Pack} pack
 * @param {PackFile['edits']} edits
 */
function editedText(pack, edits) {
  return pack.edit(new Map(edits.flatMap(({ part, attribute, value }) =>
    pack.parts[part].attributes.filter(({ name }) => name === attribute)
      .map((it) => [it, value]))));
}

/**
 * A pack's text with the byte-order mark and the encoding of its original. A browser cannot write
 * a code page such as GBK, so that becomes UTF-8.
 * @param {ArrayBuffer} original
 * @param {string} text It declares itself as UTF-8, if at all.
 */
function encodedLike(original, text) {
  const mark = new DataView(original).getUint16(0);
  const encoding = ENCODINGS.get(mark);
  if (!encoding) return new Blob([text]);
  const declaration = /^<\?xml[^>]*>/;
  const [declared = ''] = declaration.exec(new TextDecoder(encoding).decode(original)) ?? [];
  const marked = `\uFEFF${text.replace(declaration, () => declared)}`;
  if (encoding === 'utf-8') return new Blob([marked]);
  const units = new DataView(new ArrayBuffer(2 * marked.length));
  for (let i = 0; i < marked.length; i++) {
    units.setUint16(2 * i, marked.charCodeAt(i), encoding === 'utf-16le');
  }
  return new Blob([units]);
}

/** A set of packs on one log. Its timeline keeps the state from before each pull. */
export class Bench {
  /** @type {import('trigex').Pack[]} */
  packs = [];
  /** @type {string[]} The edits that each pack has, as JSON. */
  #edits = [];
  /** @type {Recorder | undefined} */
  recorder;

  /**
   * @param {Engine} engine
   * @param {boolean} anyZone
   */
  constructor(engine, anyZone) {
    this.engine = engine;
    this.simulator = engine.simulator({
      anyZone, trace: true, onReport: (report, firing) => this.recorder?.hear(report, firing),
    });
    this.timeline = this.simulator.timeline();
  }

  /** @param {PackFile[]} files Only one whose edits have changed is read again. */
  async load(files) {
    this.recorder = undefined;
    for (const [i, file] of files.entries()) {
      const [edits, old] = [JSON.stringify(file.edits), this.packs[i]];
      if (edits === this.#edits[i]) continue;
      const pack = await openPack(this.engine, file);
      if (old) this.simulator.replace(old, pack);
      else this.simulator.add(pack);
      old?.dispose();
      [this.packs[i], this.#edits[i]] = [pack, edits];
    }
  }
}

export class Session {
  /** The engine for all that needs no fight. */
  #engine;
  #createEngine;
  /** @type {{ key: string, bench: Bench } | undefined} */
  #last;
  #isInterrupted = false;

  /**
   * @param {Engine} engine
   * @param {() => Promise<Engine>} createEngine
   */
  constructor(engine, createEngine) {
    this.#engine = engine;
    this.#createEngine = createEngine;
  }

  /** Ends the run that is under way, at the log's next chunk. */
  interrupt() {
    this.#isInterrupted = true;
  }

  /**
   * Throws if the file is no pack.
   * @param {File} file
   */
  async tryPack(file) {
    this.#engine.pack(await file.arrayBuffer()).dispose();
  }

  /** @param {PackFile} packFile */
  async editedFile({ file, edits }) {
    const bytes = await file.arrayBuffer();
    return encodedLike(bytes, editedText(this.#engine.pack(bytes), edits));
  }

  /**
   * Every part of the packs, with what `check` finds in it.
   * @param {PackFile[]} files
   * @returns {Promise<Node[]>}
   */
  async outline(files) {
    const engine = this.#engine;
    const packs = await Promise.all(files.map((file) => openPack(engine, file)));
    const keys = keysOf(files, packs);
    /** @type {Map<Part | undefined, Node>} */
    const nodes = new Map();
    for (const part of packs.flatMap(({ parts }) => parts)) {
      const { kind, name, enabled, attributes } = part;
      const [key = '', parent] = [keys.get(part), nodes.get(part.parent)];
      /** @type {Node} */
      const node = { key, kind, name, enabled, attributes, findings: [], parent, children: [] };
      parent?.children.push(node);
      nodes.set(part, node);
    }
    for (const finding of engine.check(...packs)) {
      const { part, kind, text, detail, attribute, line, start, end } = finding;
      const place = attribute ? _('%s, line %s', attribute.name, line) : _('line %s', line);
      const severity = kind === 'error' || kind === 'warning' ? kind : 'note';
      nodes.get(part)?.findings
        .push({ kind: severity, text, details: [detail, place].filter(Boolean), start, end });
    }
    for (const pack of packs) pack.dispose();
    return [...nodes.values()];
  }

  /**
   * Lists a log's pulls and players. Throws if the file is no log.
   * @param {File} log
   */
  async scan(log) {
    /** @type {string[]} */
    const warnings = [];
    let faultyLines = 0;
    const timeline = (await this.#createEngine()).simulator({
      onReport({ kind, logLine, text = '' }) {
        if (kind !== 'log-line' || ++faultyLines > MAX_WARNINGS) return;
        warnings.push(_('line %s: %s', logLine, text));
      },
    }).timeline();
    timeline.start({});
    await this.#feed(timeline, log, () => {});
    const { lines, pulls, players, utcOffset, length } = timeline.summary;
    if (lines === 0) throw new Error(_('It is no pack, and no line of it is from an ACT log.'));
    for (const pull of pulls) pull.outcome = this.#engine.translate(pull.outcome);
    return { pulls, players, utcOffset, length, warnings, faultyLines };
  }

  /**
   * Plays a pull as `trigex simulate --pull` does.
   * @param {Setup} setup
   * @param {import('./recorder.js').Plan} plan
   */
  async play({ packs: files, log, anyZone }, plan) {
    const key = JSON.stringify([files.map(({ id }) => id), log.id, anyZone]);
    if (this.#last?.key !== key) {
      this.#last = { key, bench: new Bench(await this.#createEngine(), anyZone) };
    }
    const { bench } = this.#last;
    await bench.load(files);
    const recorder = new Recorder(bench, this.#engine, keysOf(files, bench.packs), plan);
    bench.recorder = recorder;
    recorder.start();
    await this.#feed(bench.timeline, log.file, (rows) => recorder.takeRows(rows));
    return recorder.finish();
  }

  /**
   * Gives a timeline the bytes that it asks for, and tells the page how far it is.
   * @param {import('trigex').Timeline} timeline
   * @param {File} log
   * @param {(rows: import('trigex').Row[]) => void} takeRows
   */
  async #feed(timeline, log, takeRows) {
    this.#isInterrupted = false;
    while (!timeline.summary.isOver) {
      const { position } = timeline.summary;
      postMessage({ progress: position / log.size });
      const chunk = await log.slice(position, position + CHUNK_BYTES).arrayBuffer().catch(() => {
        throw new Error(
          _('The log has changed since it was chosen. Open it again, or open a copy of it.'));
      });
      if (this.#isInterrupted) throw new Error(_('Cancelled.'));
      takeRows(timeline.feed(chunk.byteLength > 0 ? chunk : null));
    }
  }
}
