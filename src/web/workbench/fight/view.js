// The fight view: packs played on a pull of a log, on a fired trigger or on a run of a test.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { haltIfCancelled } from '../background.js';
import { showTab } from '../widgets.js';
import { Choices } from './choices.js';
import { Details } from './details.js';
import { Files } from './files.js';
import { Replay } from './replay.js';
import { TestPanel } from './test-panel.js';
import { Timeline } from './timeline.js';
import { Tree } from './tree.js';
import { isWorking, work, worker } from './work.js';

/** @import { Nodes } from './nodes.js' */
/** @import { Entry, Plan, Run } from './recorder.js' */

const NO_LOG = { id: 0, file: new File([], '') };
/** A note may be the reason for a silent pack, so a few are shown without a click. */
const MAX_OPEN_NOTES = 3;

/** @param {'timeline' | 'tree'} shown */
function showList(shown) {
  showTab(['timeline', 'tree'], shown, ['', '-kind', '-filter']);
}

export class FightView {
  /** @type {Nodes} */
  nodes = new Map();
  /** @type {Run | undefined} The one on show. */
  run;
  /** @type {{ key: string, run: Run } | undefined} The same choices without the user's edits. */
  #unedited;
  #test = new TestPanel((text) => this.#runTest(text), (trial) => this.try(trial));
  files = new Files({
    onTest: (name, text) => this.#test.open(name, text),
    onLog: (scan) => this.choices.setLog(scan),
    onChange: () => this.#refresh(),
    onOpened: (hasChanged, wasCancelled) => {
      if (hasChanged) this.#forgetRun();
      // Without a change there may still be a run to make, which the reading interrupted.
      if (!this.run && !wasCancelled) this.#refresh();
    },
  });
  choices = new Choices((isOtherFight) => {
    if (isOtherFight) this.replay.time = 0;
    this.#playAfresh();
  });
  replay = new Replay(
    (time) => this.#timeline.scrubTo(time), (shape) => this.#details.showShape(shape));
  #timeline = new Timeline((entry) => this.#details.showEntry(entry));
  #tree = new Tree((trigger) => this.#details.showTrigger(trigger));
  #details;

  /** @param {import('../formula/view.js').FormulaView} formula */
  constructor(formula) {
    this.#details = new Details(this, formula);
    byId('run-again').onclick = () => {
      byId('open-files').focus();
      this.#refresh();
    };
    byId('show-timeline').onclick = () => showList('timeline');
    byId('show-tree').onclick = () => showList('tree');
  }

  get #canPlay() {
    return (this.files.log ?? this.choices.trial) !== undefined;
  }

  /** Takes away what is shown, since it is of other files or choices. */
  #forgetRun() {
    this.run = undefined;
    this.replay.clear();
    this.#timeline.show([], this.nodes);
    this.#tree.show(this.nodes, undefined);
    this.#details.clear();
    byId('timeline').replaceChildren();
    byId('status').replaceChildren();
    byId('list-panel').hidden = byId('details').hidden = this.files.packs.all.length === 0;
    byId('replay-panel').hidden = !this.#canPlay;
    byId('log-wanted').hidden = this.#canPlay;
  }

  /** Reads the packs again, and plays them. */
  async #refresh() {
    this.#forgetRun();
    this.#test.outdate();
    this.nodes = await work(_('Checking the packs…'),
      () => worker.call('outline', this.files.packs.all)).catch(haltIfCancelled);
    const { fire } = this.choices.trial ?? {};
    if (this.nodes.size === 0 || (fire && !this.nodes.has(fire))) this.choices.dropTrial();
    showList(this.#canPlay ? 'timeline' : 'tree');
    await this.#play();
  }

  /** @param {import('./choices.js').Trial} trial It opens at its failure or its first call-out. */
  async try(trial) {
    this.choices.setTrial(trial);
    showList('timeline');
    byId('show-timeline').focus({ preventScroll: true });
    if (trial.test) this.#details.forgetTrigger();
    await this.#playAfresh();
    const { failureTime, entries = [] } = this.run ?? {};
    const begins = trial.moment?.time ?? 0;
    const first = entries.find(({ verb, time }) => verb && time >= begins);
    this.replay.moveTo(failureTime ?? first?.time ?? begins);
    this.#timeline.scrubTo(this.replay.time);
    byId('replay-panel').scrollIntoView({ block: 'nearest' });
  }

  /** Whether the packs are still being read or played, which another call would cut short. */
  get #isUnfinished() {
    return isWorking() && !this.run;
  }

  #playAfresh() {
    return this.#isUnfinished ? this.#refresh() : this.#play();
  }

  /** @param {boolean} allowsProvisional Whether edits may count from this pull on only. */
  async #play(allowsProvisional = true) {
    this.#forgetRun();
    this.#details.showTriggerAgain();
    if (!this.#canPlay) return;
    const label = _('Playing the pull…');
    const { choices: { trial, options, plan }, files: { packs, log } } = this;
    const key = JSON.stringify([packs.all.map(({ id }) => id), log?.id, trial, options, plan]);
    if (this.#unedited?.key !== key) {
      this.#unedited = { key, run: await this.simulate(label, {}, packs.unedited) };
    }
    let { run } = this.#unedited;
    if (packs.haveEdits) {
      run = await this.simulate(label, { earlier: run.entries, allowsProvisional });
    }
    this.run = run;
    this.#timeline.show(run.entries, this.nodes);
    this.#tree.show(this.nodes, run.fired);
    this.choices.showRun(run);
    this.replay.show(run, plan.length);
    this.#showStatus(run);
    this.#details.showTriggerAgain();
  }

  /** @param {import('./bench.js').PackFile[]} packs */
  #setupWith(packs) {
    const { usesLog, options } = this.choices;
    return { packs, options, log: (usesLog && this.files.log) || NO_LOG };
  }

  /**
   * Plays what the menus have chosen, and leaves the run on show as it is.
   * @param {string} label
   * @param {Partial<Plan>} question
   */
  simulate(label, question, packs = this.files.packs.all, onFailure = () => {}) {
    const { test } = this.choices.trial ?? {};
    const allowsProvisional = this.run?.isProvisional && packs.some(({ edits }) => edits.length);
    const plan = { ...this.choices.plan, allowsProvisional, ...question };
    return work(label, () => (test
      ? worker.call('playTest', packs, test, plan)
      : worker.call('play', this.#setupWith(packs), plan))).catch((error) => {
      onFailure();
      return haltIfCancelled(error);
    });
  }

  /** @param {Run} run */
  #showStatus({ entries, verdict, failureTime, isProvisional, isCutShort, notes: [...notes] }) {
    const status = byId('status');
    status.replaceChildren(
      element('span', { className: failureTime === undefined ? '' : 'error' }, verdict));
    if (this.files.packs.haveEdits && !this.choices.trial?.test) {
      const [added, removed] =
        ['added', 'removed'].map((it) => entries.filter(({ change }) => change === it).length);
      status.append(element('b', {}, _('By your edits, new: %s, gone: %s.', added, removed)));
    }
    if (isProvisional) {
      status.append(element('span', {}, _('Earlier pulls were played without your latest edits.')),
        button(_('Play those too'), () => this.#play(false)));
    }
    if (isCutShort) notes.unshift(_('There are more call-outs than these. Pick one pull.'));
    if (notes.length === 0) return;
    const open = isCutShort || notes.length <= MAX_OPEN_NOTES;
    status.append(element('details', { className: 'warning', open },
      element('summary', {}, _('Notes: %s', notes.length)),
      ...notes.map((note) => element('p', {}, note))));
  }

  /** @param {Entry} entry */
  async makeTest({ trigger, origin, logLine }) {
    const text = await work(_('Making the test…'), () => worker.call('makeTest',
      this.#setupWith(this.files.packs.all), this.choices.plan, { trigger, logLine }))
      .catch(haltIfCancelled);
    const name = `${this.nodes.get(origin)?.name.trim() || 'test'}.trigex`;
    if (this.#test.open(name, text)) await this.#test.run();
  }

  /** @param {string} text A pull that was still being played is played after it. */
  async #runTest(text) {
    const wasUnfinished = this.#isUnfinished;
    const results = await work(_('Running the test…'),
      () => worker.call('runTest', this.files.packs.all, text)).catch(haltIfCancelled);
    if (wasUnfinished) this.#refresh();
    return results;
  }
}
