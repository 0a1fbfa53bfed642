// All that the fight view asks of the library. It runs in a Worker. Each call brings all that it
// needs, so stopping the Worker loses only the states that make a rerun quick.

import { TrigexError } from 'trigex';

import { _ } from '../../i18n.js';
import { Bench, editedText, keysOf, partOf, withPacks } from './bench.js';
import { encodedLike } from './encoding.js';
import { Recorder } from './recorder.js';

/** @typedef {import('trigex').Engine} Engine */
/** @typedef {import('trigex').Part} Part */
/** @typedef {import('./bench.js').PackFile} PackFile */
/** @typedef {import('./recorder.js').Plan} Plan */
/**
 * @typedef {object} Setup
 * @property {PackFile[]} packs
 * @property {{ id: number, file: File }} log A fired trigger has an empty one.
 * @property {{ anyZone: boolean, seats: string }} options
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
/** A test's runs pause this often, so that the Worker hears of an interruption. */
const SLICE_MS = 100;

/**
 * The sides that a comparison's XML leaves out. They count as empty, and can be filled in.
 * @param {Part} part
 * @returns {import('trigex').Attribute[]}
 */
function absentSides({ kind, name, attributes, line }) {
  if (kind !== 'comparison') return [];
  const has = (/** @type {string} */ wanted) => attributes.some((it) => it.name === wanted);
  const prefix = ['Op', 'L', 'R'].some(has) ? '' : 'Expression';
  const sides = ['NumericTrue', 'NumericFalse'].includes(name) ? ['L'] : ['L', 'R'];
  return sides.filter((side) => !has(prefix + side))
    .map((side) => ({ name: prefix + side, value: '', line, use: 'template' }));
}

/**
 * The packs that a test names, each followed by its repositories. A page knows no folders, so they
 * go by the names of their files.
 * @param {import('trigex').PackTest} test
 * @param {PackFile[]} files
 */
function filesFor({ wantedPacks }, files) {
  const named = (/** @type {string} */ name) =>
    files.filter(({ file }) => file.name.toLowerCase() === name.toLowerCase());
  return wantedPacks.flatMap(({ path, line }) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    const [found] = named(name);
    if (found) return [found, ...found.repositories?.flatMap(({ file }) => named(file)) ?? []];
    const message = _('%s is not open. Drop it on this page.', name);
    throw new TrigexError('usage', _('line %s: %s', line, message), { line });
  });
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
   * Lists the repositories that a pack subscribes to. Throws if the file is no pack.
   * @param {File} file
   */
  tryPack(file) {
    return withPacks(this.#engine, [{ id: 0, file, edits: [] }], ([{ repositories }]) =>
      repositories.map((it) => ({ name: it.name, file: it.file })));
  }

  /** @param {PackFile} packFile */
  async editedFile({ file, edits }) {
    const bytes = await file.arrayBuffer();
    return encodedLike(bytes, editedText(this.#engine.pack(bytes), edits));
  }

  /**
   * Every part of the packs, with what `check` finds in it.
   * @param {PackFile[]} files
   */
  outline(files) {
    return withPacks(this.#engine, files, (packs) => this.#nodesOf(packs, keysOf(files, packs)));
  }

  /**
   * @param {import('trigex').Pack[]} packs
   * @param {Map<Part | undefined, string>} keys
   */
  #nodesOf(packs, keys) {
    /** @type {Map<Part | undefined, Node>} */
    const nodes = new Map();
    for (const part of packs.flatMap(({ parts }) => parts)) {
      const { kind, name, enabled } = part;
      const attributes = [...part.attributes, ...absentSides(part)];
      const [key = '', parent] = [keys.get(part), nodes.get(part.parent)];
      /** @type {Node} */
      const node = { key, kind, name, enabled, attributes, findings: [], parent, children: [] };
      parent?.children.push(node);
      nodes.set(part, node);
    }
    for (const finding of this.#engine.check(...packs)) {
      const { part, kind, text, detail, attribute, line, start, end } = finding;
      const place = attribute ? _('%s, line %s', attribute.name, line) : _('line %s', line);
      const severity = kind === 'error' || kind === 'warning' ? kind : 'note';
      nodes.get(part)?.findings
        .push({ kind: severity, text, details: [detail, place].filter(Boolean), start, end });
    }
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
   * Plays a pull as `trigex simulate --pull` does, or a trigger as `--fire` does.
   * @param {Setup} setup
   * @param {Plan} plan
   */
  async play({ packs: files, log, options }, plan) {
    const key = JSON.stringify([files.map(({ id }) => id), log.id, options]);
    if (this.#last?.key !== key) {
      this.#last = { key, bench: new Bench(await this.#createEngine(), options) };
    }
    const { bench, bench: { engine, simulator, timeline } } = this.#last;
    await bench.load(files);
    const keys = keysOf(files, bench.packs);
    const { pull, player, start, allowsProvisional, earlier, stateAtTime } = plan;
    const recorder = bench.recorder = new Recorder(bench, this.#engine, keys, plan);
    timeline.start({
      pull,
      player: player || undefined,
      fire: partOf(keys, plan.fire),
      tick: recorder.tick,
      stopTime: stateAtTime === undefined ? 0 : Math.max(start + stateAtTime, 1),
      keepsStates: true,
      allowsProvisional,
    });
    if (earlier) timeline.expect(earlier.map((it) => ({ ...it, time: start + it.time })));
    const watched = partOf(keys, plan.whyTrigger);
    if (watched) simulator.watch(watched);
    await this.#feed(timeline, log.file, (rows) => recorder.takeRows(rows));
    const { callOuts, errors, otherEffects, isProvisional, players } = timeline.summary;
    /** @type {Map<string, number> | undefined} How often each trigger fired, by its key. */
    const fired = new Map([...keys].flatMap(([part, it]) =>
      (part?.kind === 'trigger' ? [[it, timeline.fireCount(part)]] : [])));
    return {
      ...recorder.finish(), isProvisional, players, seats: simulator.seats,
      failureTime: /** @type {number | undefined} */ (undefined),
      verdict: _('Call-outs: %s. Errors: %s. Messages and other effects: %s.',
        callOuts, errors, otherEffects),
      fired: /** @type {typeof fired | undefined} */ (fired),
      why: watched ? simulator.why(watched).map((it) => recorder.entryOf(it)) : [],
      lastState: stateAtTime === undefined ? [] : [new Blob([engine.state.save()])],
    };
  }

  // ---- Tests ----

  /**
   * Writes a test of what one line of the log made one trigger call out.
   * @param {Setup} setup
   * @param {Plan} plan
   * @param {{ trigger: string, logLine: number }} callOut
   */
  makeTest({ packs: files, log, options }, { pull, player }, { trigger, logLine }) {
    const subscribed = files.flatMap(({ repositories = [] }) => repositories.map((it) => it.file));
    const paths = files.map(({ file: { name } }) => (subscribed.includes(name) ? undefined : name));
    this.#isInterrupted = false;
    return withPacks(this.#engine, files, (packs) => this.#engine.makeTest(this.#chunks(log.file), {
      ...options, pull, logLine,
      player: player || undefined,
      packs: new Map(packs.map((pack, i) => [pack, paths[i]])),
      trigger: partOf(keysOf(files, packs), trigger),
    }));
  }

  /**
   * Plays every run of a test, or says what is wrong with it.
   * @param {PackFile[]} files
   * @param {string} text
   */
  runTest(files, text) {
    this.#isInterrupted = false;
    return this.#withTest(files, text, async (test) => {
      const { runCount } = test.summary;
      const runs = [];
      for (let index = 0, paused = performance.now(); index < runCount; index++) {
        const { seat, label, failure } = test.play(index);
        runs.push({ index, seat, label, failure: failure?.message });
        if (performance.now() - paused < SLICE_MS) continue;
        await new Promise((resume) => setTimeout(resume));
        this.#tellProgress(index / runCount);
        paused = performance.now();
      }
      const { passed, failed, groups } = test.summary;
      return {
        runs, passed, failed,
        groups: groups.map(({ failure: { line, message, hint }, ...group }) =>
          ({ ...group, failure: { line, message, hint } })),
      };
    }).catch((error) => {
      if (!(error instanceof TrigexError)) throw error;
      const { line = 0, message, hint } = error;
      return { fault: { line, message, hint } };
    });
  }

  /**
   * Records one run of a test, as `play` does a pull.
   * @param {PackFile[]} files
   * @param {{ text: string, index: number }} run
   * @param {Plan} plan
   * @returns {ReturnType<Session['play']>}
   */
  playTest(files, { text, index }, plan) {
    return this.#withTest(files, text, (test, keys) => {
      const recorder = new Recorder(test, this.#engine, keys, plan);
      /** @type {string[]} */
      let state = [];
      const { failure } = test.play(index, (report, firing) => {
        recorder.hear(report, firing);
        if (report.type !== 'tick') return;
        // Only a timeline tells when the floor changes.
        recorder.hear({ ...report, type: 'floor' }, firing);
        if (report.time <= (plan.stateAtTime ?? -1)) state = firing.save();
      });
      recorder.takeAll();
      return {
        ...recorder.finish(),
        isProvisional: false, players: [], seats: [], lacksSeats: false, fired: undefined, why: [],
        verdict: failure
          ? _('This run fails at line %s: %s', failure.line, failure.message)
          : _('This run passes.'),
        failureTime: failure?.time,
        lastState: state.map((file) => new Blob([file])),
      };
    });
  }

  /**
   * @template T
   * @param {PackFile[]} files
   * @param {string} text
   * @param {(test: import('trigex').PackTest, keys: Map<Part | undefined, string>) => T} job
   */
  async #withTest(files, text, job) {
    const test = this.#engine.test(text);
    try {
      const wanted = filesFor(test, files);
      return await withPacks(this.#engine, wanted, async (packs) => {
        try {
          for (const pack of packs) test.add(pack);
          return await job(test, keysOf(wanted, packs));
        } finally {
          test.dispose(); // before its packs
        }
      });
    } finally {
      test.dispose();
    }
  }

  // ---- Reading the log ----

  /**
   * Gives a timeline the bytes that it asks for.
   * @param {import('trigex').Timeline} timeline
   * @param {File} log
   * @param {(rows: import('trigex').Row[]) => void} takeRows
   */
  async #feed(timeline, log, takeRows) {
    this.#isInterrupted = false;
    while (!timeline.summary.isOver) {
      const chunk = await this.#chunkAt(log, timeline.summary.position);
      takeRows(timeline.feed(chunk.byteLength > 0 ? chunk : null));
    }
  }

  /** @param {File} log */
  async *#chunks(log) {
    for (let position = 0; position < log.size; position += CHUNK_BYTES) {
      yield await this.#chunkAt(log, position);
    }
  }

  /**
   * @param {File} log
   * @param {number} position
   */
  async #chunkAt(log, position) {
    const chunk = await log.slice(position, position + CHUNK_BYTES).arrayBuffer().catch(() => {
      throw new Error(
        _('The log has changed since it was chosen. Open it again, or open a copy of it.'));
    });
    this.#tellProgress(position / (log.size || 1));
    return new Uint8Array(chunk);
  }

  /** @param {number} progress From 0 to 1. Throws if the page has interrupted the call. */
  #tellProgress(progress) {
    if (this.#isInterrupted) throw new Error(_('Cancelled.'));
    postMessage({ progress });
  }
}
