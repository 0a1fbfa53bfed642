// All that the fight view asks of the library. It runs in a Worker. Each call brings all that it
// needs, so stopping the Worker loses only the states that make a rerun quick.

import { TrigexError } from 'trigex';

import { _ } from '../../i18n.js';
import { Bench, editedText, keysOf, partOf, withPacks } from './bench.js';
import { encodedLike } from './encoding.js';
import { nodesOf } from './nodes.js';
import { Recorder } from './recorder.js';

/** @import { Engine, PackTest, Part, Row, Timeline } from 'trigex' */
/** @import { PackFile } from './bench.js' */
/** @import { Plan, Run } from './recorder.js' */
/**
 * @typedef {object} Setup
 * @property {PackFile[]} packs
 * @property {{ id: number, file: File }} log It is empty if none is played.
 * @property {{ anyZone: boolean, seats: string }} options
 */

const CHUNK_BYTES = 1024 * 1024;
const MAX_WARNINGS = 5;
/** A test's runs pause this often, so that the Worker hears of an interruption. */
const SLICE_MS = 100;

/**
 * The packs that a test names, each followed by its repositories. A page knows no folders, so they
 * go by the names of their files.
 * @param {PackTest} test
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

/**
 * The name of each group of a trigger's regex, or its number if it has none.
 * @param {Engine} engine
 * @param {Part | undefined} trigger
 */
function groupsOf(engine, trigger) {
  const pattern = trigger?.attributes.find(({ use }) => use === 'regex')?.value;
  try {
    // The empty choice matches at once, and gives every group by number and then by name.
    const [, ...groups] = Object.keys(engine.regex(`|${pattern ?? ''}`).match('') ?? {});
    const names = groups.filter((group) => !/^\d/.test(group));
    return [...groups.slice(0, groups.length - 2 * names.length), ...names];
  } catch (error) {
    if (error instanceof TrigexError) return []; // the run has a note on that regex
    throw error;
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
    return withPacks(this.#engine, files, (packs, keys) =>
      nodesOf(keys, this.#engine.check(...packs)));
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
    if (faultyLines > MAX_WARNINGS) warnings.push(_('%s lines in all are faulty.', faultyLines));
    return { pulls, players, utcOffset, length, warnings };
  }

  /**
   * Plays a pull as `trigex simulate --pull` does, or a trigger as `--fire` does.
   * @param {Setup} setup
   * @param {Plan} plan
   * @returns {Promise<Run>}
   */
  async play({ packs: files, log, options }, plan) {
    const key = JSON.stringify([files.map(({ id }) => id), log.id, options]);
    if (this.#last?.key !== key) {
      this.#last = { key, bench: new Bench(await this.#createEngine(), options) };
    }
    const { bench, bench: { engine, simulator, timeline } } = this.#last;
    await bench.load(files);
    const keys = keysOf(files, bench.packs);
    const { pull, start, length, captures = [], allowsProvisional, earlier, stateAtTime } = plan;
    const recorder = bench.recorder = new Recorder(bench, this.#engine, keys, plan);
    // A trigger is fired at the plan's end, and a time to stop then counts from the firing.
    const fire = (stateAtTime ?? length) >= length ? partOf(keys, plan.fire) : undefined;
    const stopTime = (stateAtTime ?? 0) + (fire ? -length : start);
    timeline.start({
      pull, fire, allowsProvisional,
      player: plan.player || undefined,
      tick: recorder.tick,
      fireTime: Math.max(start + length, 1),
      stopTime: stateAtTime === undefined ? 0 : Math.max(stopTime, 1),
      keepsStates: captures.length === 0, // or they would stay for later runs
    });
    for (const [group, text] of captures) engine.state.set('captures', group, text);
    if (earlier) timeline.expect(earlier.map((it) => ({ ...it, time: start + it.time })));
    const watched = partOf(keys, plan.whyTrigger);
    if (watched) simulator.watch(watched);
    await this.#feed(timeline, log.file, (rows) => recorder.takeRows(rows));
    const { callOuts, errors, otherEffects, isProvisional, players } = timeline.summary;
    return {
      ...recorder.finish(), isProvisional, players,
      seats: simulator.seats,
      verdict: _('Call-outs: %s. Errors: %s. Messages and other effects: %s.',
        callOuts, errors, otherEffects),
      fired: new Map([...keys].flatMap(([part, it]) =>
        (part?.kind === 'trigger' ? [[it, timeline.fireCount(part)]] : []))),
      groups: groupsOf(this.#engine, fire),
      why: watched && simulator.why(watched).map((it) => recorder.entryOf(it)),
      lastState: stateAtTime === undefined ? [] : [engine.state.save()],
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
    const chunks = this.#chunks(log.file);
    return withPacks(this.#engine, files, (packs, keys) => this.#engine.makeTest(chunks, {
      ...options, pull, logLine,
      player: player || undefined,
      packs: new Map(packs.map((pack, i) => [pack, paths[i]])),
      trigger: partOf(keys, trigger),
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
   * @returns {Promise<Run>}
   */
  playTest(files, { text, index }, plan) {
    return this.#withTest(files, text, (test, keys) => {
      const recorder = new Recorder(test, this.#engine, keys, plan);
      /** @type {string[]} */
      let lastState = [];
      const { failure } = test.play(index, (report, firing) => {
        recorder.hear(report, firing);
        if (report.type !== 'tick') return;
        // Only a timeline tells when the floor changes.
        recorder.hear({ ...report, type: 'floor' }, firing);
        if (report.time <= (plan.stateAtTime ?? -1)) lastState = firing.save();
      });
      recorder.takeAll();
      return {
        ...recorder.finish(),
        lacksSeats: false,
        verdict: failure
          ? _('This run fails at line %s: %s', failure.line, failure.message)
          : _('This run passes.'),
        failureTime: failure?.time,
        lastState,
      };
    });
  }

  /**
   * @template T
   * @param {PackFile[]} files
   * @param {string} text
   * @param {(test: PackTest, keys: import('./nodes.js').Keys) => T} job
   */
  async #withTest(files, text, job) {
    const test = this.#engine.test(text);
    try {
      return await withPacks(this.#engine, filesFor(test, files), async (packs, keys) => {
        try {
          for (const pack of packs) test.add(pack);
          return await job(test, keys);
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
   * @param {Timeline} timeline
   * @param {File} log
   * @param {(rows: Row[]) => void} takeRows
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
