// The fight view: packs played on a pull of a log, on a fired trigger or on a run of a test.

import { Background, Cancelled } from '../background.js';
import { button, byId, element, showNotice } from '../../dom.js';
import { _ } from '../../i18n.js';
import { Choices } from './choices.js';
import { describeEntry, describeShape, describeTrigger, modeOf } from './details.js';
import { copyOf, listenForFiles, looksLikePack, textOf } from './files.js';
import { Packs } from './packs.js';
import { Replay } from './replay.js';
import { TestPanel } from './test-panel.js';
import { formatTime, Timeline } from './timeline.js';
import { Tree } from './tree.js';

/** @typedef {import('./recorder.js').Entry} Entry */
/** @typedef {import('./session.js').Node} Node */
/** @typedef {import('./session.js').Session} Session */
/** @typedef {Awaited<ReturnType<Session['play']>>} Run */
/** @typedef {import('./bench.js').PackFile} PackFile */

/** As the library's limit, so that a larger file is refused before it is read into memory. */
const MAX_PACK_BYTES = 256 * 1024 * 1024;
/** A choice that was made in one of these while files are read would cancel the reading. */
const WAIT_FOR_FILES =
  ['choices', 'files', 'seating', 'edits', 'test-panel', 'list-panel', 'details', 'replay-panel'];
const NO_LOG = { id: 0, file: new File([], '') };
/** A note may be the reason for a silent pack, so a few are shown without a click. */
const MAX_OPEN_NOTES = 3;

/** @param {Blob[] | undefined} state */
function readState(state = []) {
  return Promise.all(state.map((file) => file.text()));
}

/**
 * Lets the Cancel button end a wait for something that is not the Worker's doing.
 * @template T
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
function unlessCancelled(promise) {
  return new Promise((resolve, reject) => {
    byId('cancel').addEventListener('click', () => reject(new Cancelled()), { once: true });
    promise.then(resolve, reject);
  });
}

export class FightView {
  /** @type {Background<Session>} */
  #worker = new Background('session');
  #formula;
  #show;
  #packs = new Packs(() => this.#refresh());
  /** @type {{ id: number, file: File } | undefined} */
  #log;
  /** @type {import('./timeline.js').Nodes} */
  #nodes = new Map();
  /** @type {Run | undefined} */
  #run;
  /** @type {{ key: string, run: Run } | undefined} The same choices without the user's edits. */
  #unedited;
  /** Files are opened one batch after another. */
  #opening = this.#packs.restore().then(() => {
    if (this.#packs.haveEdits) this.#refresh();
  });
  #task = 0;
  #isBusy = false;
  /** Counts what was picked, so that a late answer does not replace a later one. */
  #pick = 0;
  /** @type {string | undefined} The key of the trigger on show, which outlasts a run. */
  #shownTrigger;
  #choices = new Choices((isOtherFight) => {
    if (isOtherFight) this.#replay.time = 0;
    this.#playAfresh();
  });
  #test = new TestPanel(
    (text) => this.#interject(_('Running the test…'), () =>
      this.#worker.call('runTest', this.#packs.all, text)),
    (trial) => this.#try(trial));
  #timeline = new Timeline((entry) => this.#showEntry(entry));
  #tree = new Tree((trigger) => this.#showTrigger(trigger));
  #replay = new Replay((time) => this.#timeline.scrubTo(time), (shape) => {
    this.#shownTrigger = undefined;
    this.#showDetails(++this.#pick, describeShape(this.#contextAt(undefined), shape));
  });

  /**
   * @param {import('../formula/view.js').FormulaView} formula
   * @param {Record<'formula' | 'fight', () => void>} show Each brings that view to the front.
   */
  constructor(formula, show) {
    this.#formula = formula;
    this.#show = show;
    this.#worker.onProgress = (fraction) => byId('progress').setAttribute('value', `${fraction}`);
    listenForFiles((files) => {
      show.fight();
      const copies = files.map((file) => ({ name: file.name, copy: copyOf(file) }));
      this.#opening = this.#opening.then(() => this.#open(copies));
    });
    byId('cancel').onclick = () => {
      this.#worker.interrupt();
      byId('open-files').focus();
      byId('cancelled').hidden = false;
    };
    byId('run-again').onclick = () => {
      byId('open-files').focus();
      this.#refresh();
    };
    byId('show-timeline').onclick = () => this.#showList('timeline');
    byId('show-tree').onclick = () => this.#showList('tree');
  }

  redraw() {
    this.#replay.redraw();
  }

  /** @param {'timeline' | 'tree'} shown */
  #showList(shown) {
    for (const list of ['timeline', 'tree']) {
      for (const id of [list, `${list}-kind`, `${list}-filter`]) byId(id).hidden = list !== shown;
      byId(`show-${list}`).ariaPressed = String(list === shown);
    }
  }

  /**
   * Makes a long call with a progress bar, in place of any that is running.
   * @template T
   * @param {string} label
   * @param {() => Promise<T>} call
   */
  async #work(label, call) {
    const task = ++this.#task;
    this.#isBusy = true;
    byId('task').textContent = label;
    byId('progress').removeAttribute('value');
    byId('working').hidden = false;
    byId('cancelled').hidden = true;
    try {
      await this.#worker.interrupt();
      if (task !== this.#task) throw new Cancelled();
      return await call();
    } finally {
      if (task === this.#task) {
        this.#isBusy = false;
        byId('working').hidden = true;
      }
    }
  }

  /**
   * Makes a long call beside the run on show. If that was still being played, it is played after.
   * @template T
   * @param {string} label
   * @param {() => Promise<T>} call
   */
  async #interject(label, call) {
    const wasUnfinished = this.#isBusy && !this.#run;
    const result = await this.#work(label, call);
    if (wasUnfinished) this.#refresh();
    return result;
  }

  // ---- Files ----

  /**
   * A file that cannot be read changes nothing.
   * @param {{ name: string, copy: Promise<File> }[]} files
   */
  async #open(files) {
    const messages = [];
    let hasChanged = false;
    let isCancelled = false;
    showNotice(...(files.length > 0 ? [] : [_("That folder holds no repository's file.")]));
    if (files.length === 0) return;
    for (const id of WAIT_FOR_FILES) byId(id).inert = true;
    for (const { name, copy } of files) {
      try {
        const warnings = await this.#work(_('Reading %s…', name), async () => {
          const file = await unlessCancelled(copy);
          if (/\.trigex$/i.test(name)) return this.#openTest(file);
          const isPack = await unlessCancelled(looksLikePack(file));
          return isPack ? this.#addPack(file) : this.#setLog(file);
        });
        messages.push(...warnings.map((warning) => `${name}: ${warning}`));
        hasChanged = true;
      } catch (error) {
        isCancelled = error instanceof Cancelled;
        if (isCancelled) break;
        messages.push(_('%s was not opened. %s', name, /** @type {Error} */ (error).message));
      }
    }
    showNotice(...messages);
    for (const id of WAIT_FOR_FILES) byId(id).inert = false;
    this.#listFiles();
    if (hasChanged) this.#forgetRun();
    // Without a change there may still be a run to make, which the reading interrupted.
    if (!this.#run && !isCancelled) this.#refresh();
  }

  /**
   * @param {File} file
   * @returns {Promise<string[]>} Warnings.
   */
  async #addPack(file) {
    if (file.size > MAX_PACK_BYTES) throw new Error(_('A pack may have at most 256 MB.'));
    await this.#packs.add(file, await this.#worker.call('tryPack', file));
    return [];
  }

  /**
   * @param {File} file
   * @returns {Promise<string[]>} Warnings.
   */
  async #openTest(file) {
    this.#test.open(file.name, await textOf(file));
    return [];
  }

  /**
   * @param {File} file
   * @returns {Promise<string[]>} Warnings.
   */
  async #setLog(file) {
    const log = await this.#worker.call('scan', file);
    this.#log = { id: this.#task, file };
    this.#choices.setLog(log);
    const { warnings, faultyLines } = log;
    const total = _('%s lines in all are faulty.', faultyLines);
    return faultyLines > warnings.length ? [...warnings, total] : warnings;
  }

  #listFiles() {
    const items = this.#packs.fileItems();
    if (this.#log) {
      const { name } = this.#log.file;
      items.push(element('li', {}, name, button('×', () => {
        this.#log = undefined;
        this.#choices.setLog(undefined);
        byId('open-files').focus();
        this.#refresh();
      }, { ariaLabel: _('Remove %s', name) })));
    }
    byId('files').replaceChildren(...items);
    byId('edits').replaceChildren(...this.#packs.editItems());
    const { missing } = this.#packs;
    byId('repositories-wanted').hidden = missing.length === 0;
    byId('missing').replaceChildren(...missing.map(({ name, file }) =>
      element('li', {}, name, ' ', element('small', {}, file))));
    byId('load-example').hidden = items.length > 0;
    byId('pack-wanted').hidden = this.#packs.all.length > 0;
    byId('log-wanted').hidden = this.#canPlay;
  }

  // ---- Playing ----

  get #canPlay() {
    return (this.#log ?? this.#choices.trial) !== undefined;
  }

  /** Takes away what is shown, since it is of other files or choices. */
  #forgetRun() {
    this.#run = undefined;
    this.#pick++;
    this.#replay.clear();
    this.#timeline.show([], this.#nodes);
    this.#tree.show([...this.#nodes.values()], undefined);
    byId('timeline').replaceChildren();
    byId('status').replaceChildren();
    byId('details').replaceChildren(element('p', { className: 'note' },
      _('Pick a call-out or a trigger to see how it came about.')));
    byId('list-panel').hidden = byId('details').hidden = this.#packs.all.length === 0;
    byId('replay-panel').hidden = !this.#canPlay;
  }

  /** Reads the packs again, and plays them. */
  async #refresh() {
    this.#listFiles();
    this.#forgetRun();
    this.#test.outdate();
    const nodes = await this.#work(_('Checking the packs…'), () =>
      this.#worker.call('outline', this.#packs.all));
    this.#nodes = new Map(nodes.map((node) => [node.key, node]));
    const { fire } = this.#choices.trial ?? {};
    if (nodes.length === 0 || (fire && !this.#nodes.has(fire))) this.#choices.dropTrial();
    this.#listFiles();
    this.#showList(this.#canPlay ? 'timeline' : 'tree');
    await this.#play();
  }

  /** @param {import('./choices.js').Trial} trial It opens at its failure or its first call-out. */
  async #try(trial) {
    this.#choices.setTrial(trial);
    this.#listFiles();
    this.#showList('timeline');
    byId('show-timeline').focus({ preventScroll: true });
    if (trial.test) this.#shownTrigger = undefined;
    await this.#playAfresh();
    const { failureTime, entries = [] } = this.#run ?? {};
    this.#replay.moveTo(failureTime ?? entries.find(({ verb }) => verb)?.time ?? 0);
    this.#timeline.scrubTo(this.#replay.time);
    byId('replay-panel').scrollIntoView({ block: 'nearest' });
  }

  async #playAfresh() {
    await (this.#isBusy && !this.#run ? this.#refresh() : this.#play());
  }

  /** @param {boolean} allowsProvisional Whether edits may count from this pull on only. */
  async #play(allowsProvisional = true) {
    this.#forgetRun();
    this.#showTriggerAgain();
    if (!this.#canPlay) return;
    const label = _('Playing the pull…');
    const { trial, options, plan } = this.#choices;
    const ids = this.#packs.all.map(({ id }) => id);
    const key = JSON.stringify([ids, this.#log?.id, trial, options, plan]);
    if (this.#unedited?.key !== key) {
      this.#unedited = { key, run: await this.#simulate(label, {}, this.#uneditedPacks) };
    }
    let { run } = this.#unedited;
    if (this.#packs.haveEdits) {
      run = await this.#simulate(label, { earlier: run.entries, allowsProvisional });
    }
    this.#run = run;
    this.#timeline.show(run.entries, this.#nodes);
    this.#tree.show([...this.#nodes.values()], run.fired);
    this.#choices.showRun(run);
    this.#replay.show(run, plan.length);
    this.#showStatus(run);
    this.#showTriggerAgain();
  }

  get #uneditedPacks() {
    return this.#packs.all.map((pack) => ({ ...pack, edits: [] }));
  }

  /** @param {PackFile[]} packs */
  #setupWith(packs) {
    const { trial, options } = this.#choices;
    return { packs, options, log: (!trial && this.#log) || NO_LOG };
  }

  /**
   * @param {string} label
   * @param {Partial<import('./recorder.js').Plan>} question
   * @param {PackFile[]} packs
   */
  #simulate(label, question, packs = this.#packs.all) {
    const { test } = this.#choices.trial ?? {};
    const allowsProvisional = this.#run?.isProvisional && packs.some(({ edits }) => edits.length);
    const plan = { ...this.#choices.plan, allowsProvisional, ...question };
    return this.#work(label, () => (test
      ? this.#worker.call('playTest', packs, test, plan)
      : this.#worker.call('play', this.#setupWith(packs), plan)));
  }

  /** @param {Run} run */
  #showStatus(run) {
    const { entries, verdict, failureTime } = run;
    const status = byId('status');
    status.replaceChildren(
      element('span', { className: failureTime === undefined ? '' : 'error' }, verdict));
    if (this.#packs.haveEdits && !this.#choices.trial?.test) {
      const [added, removed] =
        ['added', 'removed'].map((it) => entries.filter(({ change }) => change === it).length);
      status.append(element('b', {}, _('By your edits, new: %s, gone: %s.', added, removed)));
    }
    if (run.isProvisional) {
      status.append(element('span', {}, _('Earlier pulls were played without your latest edits.')),
        button(_('Play those too'), () => this.#play(false)));
    }
    const notes = [...run.notes];
    if (run.isCutShort) notes.unshift(_('There are more call-outs than these. Pick one pull.'));
    if (notes.length === 0) return;
    const open = run.isCutShort || notes.length <= MAX_OPEN_NOTES;
    status.append(element('details', { className: 'warning', open },
      element('summary', {}, _('Notes: %s', notes.length)),
      ...notes.map((note) => element('p', {}, note))));
  }

  // ---- Details ----

  /**
   * @param {number} pick
   * @param {globalThis.Node[]} content
   */
  #showDetails(pick, content) {
    if (pick !== this.#pick) return;
    const panel = byId('details');
    const hadFocus = panel.contains(document.activeElement);
    this.#replay.forgetPick();
    panel.replaceChildren(...content);
    panel.scrollTop = 0;
    const field = panel.querySelector('textarea[autofocus]');
    if (field instanceof HTMLElement) field.focus();
    else if (hadFocus) panel.focus();
    if (panel.getBoundingClientRect().top > innerHeight / 2) panel.scrollIntoView();
  }

  /** @param {Entry} entry */
  async #showEntry(entry) {
    const pick = ++this.#pick;
    this.#shownTrigger = undefined;
    this.#replay.moveTo(entry.time);
    entry.state ??= (await this.#simulate(_('Going back to that moment…'),
      { stateOfEntry: entry.index }, entry.change === 'removed' ? this.#uneditedPacks : undefined))
      .entries[entry.index].state;
    const attribute = this.#nodes.get(entry.part)?.attributes
      .find(({ name }) => name === entry.attribute);
    // The pack no longer has the expression that gave a call-out which is gone.
    const mode = entry.change === 'removed' ? undefined : modeOf(attribute);
    const states = await readState(entry.state);
    const moment = await this.#formula.inspect(states, mode, attribute?.value);
    this.#showDetails(pick, describeEntry(this.#contextAt(entry), entry, moment));
  }

  #showTriggerAgain() {
    const trigger = this.#nodes.get(this.#shownTrigger ?? '');
    if (trigger) this.#showTrigger(trigger);
  }

  /** @param {Node} trigger */
  async #showTrigger(trigger) {
    const pick = ++this.#pick;
    const key = this.#shownTrigger = trigger.key;
    const count = this.#run?.fired?.get(key) ?? 0;
    const refusals = this.#run?.refusals.get(key) ?? [];
    const entries = this.#run?.entries.filter((it) => it.trigger === key && it.state) ?? [];
    const sample = entries.filter(({ time }) => time <= this.#replay.time).at(-1)
      ?? entries[0] ?? refusals.find(({ state }) => state);
    const show = (/** @type {string} */ verdict, /** @type {Entry[]} */ reasons) =>
      this.#showDetails(pick, describeTrigger(this.#contextAt(sample), trigger, verdict, reasons));
    if (!this.#run?.fired) return show('', refusals);
    if (count > 0) return show(_('Times fired: %s', count), refusals);
    if (refusals.length > 0) return show(_('It stayed silent.'), refusals);
    show(_('It stayed silent. Looking for the reason…'), []);
    const search = this.#simulate(_('Looking for the reason…'), { whyTrigger: key });
    const { why } = await search.catch((error) => {
      show(_('It stayed silent. Click it again to look for the reason.'), []);
      throw error;
    });
    return show(_('It stayed silent.'), why);
  }

  /**
   * @param {Entry | undefined} entry Without one, expressions open at the slider's time.
   * @returns {import('./details.js').Context}
   */
  #contextAt(entry) {
    const open = async (/** @type {Node} */ node, /** @type {import('trigex').Attribute} */ it) => {
      const time = entry?.time ?? this.#replay.time;
      const state = entry?.state ?? (this.#run && (await this.#simulate(
        _('Going back to that moment…'), { stateAtTime: time })).lastState);
      const title = this.#run ? _('the fight at %s', formatTime(time)) : _('no fight');
      const request =
        { mode: modeOf(it) ?? 'template', source: it.value, title, event: entry?.event };
      await this.#formula.open({ ...request, states: await readState(state) },
        (value) => this.#edit(node, it, value), this.#show.formula);
    };
    return {
      nodes: this.#nodes,
      open,
      edit: (...edit) => this.#edit(...edit),
      preview: (...edit) => this.#preview(...edit),
      showTrigger: (trigger) => this.#showTrigger(trigger),
      fire: ({ key, name }) => this.#try({ label: _('Fired: %s', name), fire: key }),
      makeTest: this.#choices.trial ? undefined : (it) => this.#makeTest(it),
    };
  }

  /** @param {Entry} entry */
  async #makeTest({ trigger, origin, logLine }) {
    const text = await this.#work(_('Making the test…'), () => this.#worker.call('makeTest',
      this.#setupWith(this.#packs.all), this.#choices.plan, { trigger, logLine }));
    const name = `${this.#nodes.get(origin)?.name.trim() || 'test'}.trigex`;
    if (this.#test.open(name, text)) await this.#test.run();
  }

  /**
   * @param {Node} node
   * @param {import('trigex').Attribute} attribute
   * @param {string} value
   */
  async #preview(node, attribute, value) {
    const pick = this.#pick;
    const { floors, entries } = await this.#simulate(_('Drawing…'),
      { isPreview: true, allowsProvisional: true }, this.#packs.withEdit(node, attribute, value));
    if (pick === this.#pick) this.#replay.preview(floors);
    return entries.find(({ kind, part }) => kind === 'error' && part === node.key)?.text ?? '';
  }

  /**
   * @param {Node} node
   * @param {import('trigex').Attribute} attribute
   * @param {string} value
   */
  #edit(node, attribute, value) {
    this.#packs.edit(node, attribute, value);
    this.#show.fight();
    byId('show-timeline').focus();
  }
}
