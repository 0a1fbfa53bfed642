// All that the fight view asks of the library. It runs in a Worker, and keeps nothing between
// calls, so that cancelling one loses nothing.

import { isPlayer } from '../arena/entities.js';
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
 * @property {File} log
 * @property {number} pull 0 for the whole log.
 * @property {string} player An ID, or '' for whoever wrote the log.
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
 * Plays a log through a simulator, and tells the page how far it is.
 * @param {import('trigex').Simulator} simulator
 * @param {File} log
 * @param {() => boolean} afterLine Returns whether to go on.
 * @returns {Promise<boolean>} Whether it came to the end.
 */
async function playFile(simulator, log, afterLine) {
  let goesOn = true;
  const ask = () => (goesOn = afterLine());
  for (let done = 0; goesOn && done < log.size; done += CHUNK_BYTES) {
    postMessage({ progress: done / log.size });
    const chunk = await log.slice(done, done + CHUNK_BYTES).arrayBuffer().catch(() => {
      throw new Error(
        _('The log has changed since it was chosen. Open it again, or open a copy of it.'));
    });
    simulator.feedBytes(chunk, ask);
  }
  if (goesOn) simulator.feedBytes(null, ask);
  return goesOn;
}

/**
 * @param {Engine} engine
 * @param {PackFile} packFile
 */
async function openPack(engine, { file, edits }) {
  const pack = engine.pack(await file.arrayBuffer());
  return edits.length === 0 ? pack : engine.pack(editedText(pack, edits));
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

export class Session {
  #createEngine;

  /** @param {() => Promise<Engine>} createEngine */
  constructor(createEngine) {
    this.#createEngine = createEngine;
  }

  /** @param {PackFile[]} files */
  async #open(files) {
    const engine = await this.#createEngine();
    const packs = await Promise.all(files.map((file) => openPack(engine, file)));
    /** @type {Map<Part | undefined, string>} */
    const keys = new Map(packs.flatMap(({ parts }, i) =>
      parts.map((part, index) => [part, `${files[i].id}:${index}`])));
    return { engine, packs, keys };
  }

  /**
   * Throws if the file is no pack.
   * @param {File} file
   */
  async tryPack(file) {
    (await this.#createEngine()).pack(await file.arrayBuffer());
  }

  /** @param {PackFile} packFile */
  async editedFile({ file, edits }) {
    const bytes = await file.arrayBuffer();
    return encodedLike(bytes, editedText((await this.#createEngine()).pack(bytes), edits));
  }

  /**
   * Every part of the packs, with what `check` finds in it.
   * @param {PackFile[]} files
   * @returns {Promise<Node[]>}
   */
  async outline(files) {
    const { engine, packs, keys } = await this.#open(files);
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
    return [...nodes.values()];
  }

  /**
   * Lists a log's pulls, each with its players by ID. Throws if the file is no log.
   * @param {File} log
   */
  async scan(log) {
    const engine = await this.#createEngine();
    /** @type {string[]} */
    const warnings = [];
    let faultyLines = 0;
    const simulator = engine.simulator({
      onReport({ kind, logLine, text = '' }) {
        if (kind !== 'log-line' || ++faultyLines > MAX_WARNINGS) return;
        warnings.push(_('line %s: %s', logLine, text));
      },
    });
    /** @type {(import('trigex').Pull & { players: Map<string, string> })[]} */
    const pulls = [];
    /** @type {import('trigex').Line | undefined} */
    let first;
    const present = () => engine.state.entities(['ID', 'Name', 'InParty']).filter(isPlayer)
      .filter(({ InParty }) => InParty || simulator.party.length <= 1)
      .map(({ ID, Name }) => /** @type {[string, string]} */ ([ID, Name]));
    await playFile(simulator, log, () => {
      first ??= simulator.line;
      const { pull } = simulator;
      if (!pull) return true;
      const known = pulls[pull.number - 1] ??= { ...pull, players: new Map(present()) };
      if (known.outcome !== pull.outcome) known.players = new Map([...known.players, ...present()]);
      Object.assign(known, pull);
      return true;
    });
    if (!first) throw new Error(_('It is no pack, and no line of it is from an ACT log.'));
    const players = new Map([...pulls.flatMap((pull) => [...pull.players]), ...present()]);
    const { time: start, utcOffset } = first;
    return { pulls, players, warnings, faultyLines, utcOffset, start, length: simulator.time };
  }

  /**
   * Plays a pull as `trigex simulate --pull` does: from the log's first line, since what came
   * before may have set variables.
   * @param {Setup} setup
   * @param {import('./recorder.js').Plan} plan
   */
  async play({ packs: files, log, pull, player, anyZone }, plan) {
    const { engine, packs, keys } = await this.#open(files);
    const recorder = new Recorder(engine, await this.#createEngine(), keys, pull, plan);
    const simulator = engine.simulator({
      packs,
      player: player || undefined,
      anyZone,
      trace: pull <= 1,
      onReport: (report, firing) => recorder.hear(report, firing),
    });
    recorder.watch(simulator);
    if (await playFile(simulator, log, () => recorder.afterLine(simulator))) simulator.advance();
    return recorder.finish(simulator);
  }
}
