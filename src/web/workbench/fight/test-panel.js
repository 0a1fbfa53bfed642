// A pack's test: its text, which the browser keeps, and its runs as a grid of values against seats.

import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { readSetting, writeSetting } from '../../settings.js';
import { joinFacts } from '../text.js';
import { moveWithArrows, remarkItem, saveFile, showNotice } from '../widgets.js';

/** @typedef {Awaited<ReturnType<import('./session.js').Session['runTest']>>} Results */
/** @typedef {Extract<Results, { runs: unknown }>['runs'][number]} TestRun */

const MAX_ROWS = 256;
const MAX_GROUPS = 20;

/** @param {TestRun} run */
function nameOf({ seat, label }) {
  return joinFacts(label, seat) || _('the only run');
}

export class TestPanel {
  #field = byId('test-text', HTMLTextAreaElement);
  #name = '';
  /** The text as it was last made, opened or saved, which replacing it would not lose. */
  #safeText = '';
  #isKept = true;
  #run;
  #openRun;

  /**
   * @param {(text: string) => Promise<Results>} run
   * @param {(trial: import('./choices.js').Trial) => void} openRun
   */
  constructor(run, openRun) {
    this.#run = run;
    this.#openRun = openRun;
    this.#field.oninput = () => {
      this.outdate();
      this.#keep();
    };
    this.#field.onkeydown = ({ key, ctrlKey }) => key === 'Enter' && ctrlKey ? this.run() : true;
    byId('run-test').onclick = () => this.run();
    byId('save-test').onclick = () => {
      this.#safeText = this.#field.value;
      saveFile(new Blob([this.#safeText]), this.#name);
      this.#keep();
    };
    byId('close-test').onclick = () => this.open('', '') && byId('open-files').focus();
    addEventListener('beforeunload', (event) =>
      !this.#isKept && this.#field.value !== this.#safeText && event.preventDefault());
    moveWithArrows(byId('test-results'));
    const { name = '', text = '', safeText = '' } = JSON.parse(readSetting('test') ?? '{}');
    this.#show(name, text);
    this.#safeText = safeText;
  }

  /**
   * Replaces the test, unless the user wants to keep their changes to it.
   * @param {string} name Of its file; '' closes the panel.
   * @param {string} text
   */
  open(name, text) {
    const question = _('Lose your changes to %s, which you have not saved?', this.#name);
    if (this.#field.value !== this.#safeText && !confirm(question)) return false;
    this.#show(name, text);
    this.#safeText = this.#field.value;
    this.#keep();
    if (name) this.#field.focus();
    return true;
  }

  async run() {
    const text = this.#field.value;
    this.outdate();
    const results = await this.#run(text);
    if (text !== this.#field.value) return;
    byId('test-results').replaceChildren(
      ...('fault' in results ? [this.#faultItem(results.fault)] : this.#resultItems(results, text)));
  }

  /** Takes the results away, since they are of another text or other packs. */
  outdate() {
    byId('test-results').replaceChildren();
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  #show(name, text) {
    this.#name = byId('test-name').textContent = name;
    this.#field.value = text;
    byId('test-panel').hidden = name === '';
    this.outdate();
  }

  #keep() {
    const wasKept = this.#isKept;
    this.#isKept = writeSetting('test',
      JSON.stringify({ name: this.#name, text: this.#field.value, safeText: this.#safeText }));
    if (wasKept && !this.#isKept) {
      showNotice(_('This browser does not keep your edits. Save them before you leave.'));
    }
  }

  /** @param {{ line: number, message: string, hint: string }} fault Its line gets selected. */
  #faultItem({ line, message, hint }) {
    const lines = this.#field.value.split('\n');
    const end = lines.slice(0, line).join('\n').length;
    if (line > 0) this.#field.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
    this.#field.focus();
    return element('ul', { className: 'remarks' },
      remarkItem({ kind: 'error', text: message, details: [hint] }));
  }

  /**
   * @param {Extract<Results, { runs: unknown }>} results
   * @param {string} text
   */
  #resultItems({ runs, passed, failed, groups }, text) {
    const failures = groups.slice(0, MAX_GROUPS).map(({ failure, count, shared, firstRun }) =>
      remarkItem({
        kind: 'error',
        text: _('line %s: %s', failure.line, failure.message),
        details: [failure.hint, _('Runs that fail so: %s. The first: %s.', count, nameOf(runs[firstRun])),
          shared && _('All have %s.', shared)],
      }));
    return [
      element('b', { className: failed > 0 ? 'error' : 'good' },
        _('Passed: %s. Failed: %s.', passed, failed)),
      element('ul', { className: 'remarks' }, ...failures),
      ...this.#grid(runs, text),
    ];
  }

  /**
   * @param {TestRun[]} runs
   * @param {string} text
   */
  #grid(runs, text) {
    /** @type {Map<string, TestRun[]>} */
    const byValues = new Map();
    for (const run of runs) byValues.set(run.label, [...byValues.get(run.label) ?? [], run]);
    const rows = [...byValues.values()];
    const passes = (/** @type {TestRun[]} */ row) => Number(row.every(({ failure }) => !failure));
    const isCut = rows.length > MAX_ROWS;
    if (isCut) rows.sort((a, b) => passes(a) - passes(b));
    const open = (/** @type {TestRun} */ run) =>
      this.#openRun({ label: _('Test: %s', nameOf(run)), test: { text, index: run.index } });
    const cellOf = (/** @type {TestRun} */ run) => element('td', {},
      button(run.failure ? '✗' : '✓', () => open(run), {
        className: run.failure ? 'error' : 'good', tabIndex: -1, title: run.failure ?? '',
        ariaLabel: run.failure ? _('Failed: %s', nameOf(run)) : _('Passed: %s', nameOf(run)),
      }));
    const heading = (/** @type {string} */ label) => element('th', {}, label);
    return [
      isCut ? _('Only %s of %s rows are shown, those that fail first.', MAX_ROWS, rows.length) : '',
      element('table', {},
        element('tr', {}, heading(''), ...rows[0].map(({ seat }) => heading(seat))),
        ...rows.slice(0, MAX_ROWS).map((row) =>
          element('tr', {}, heading(row[0].label), ...row.map(cellOf)))),
    ];
  }
}
