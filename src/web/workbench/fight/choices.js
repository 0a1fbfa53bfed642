// The menus that say what is played and for whom: a pull or a fired trigger, the player, the seats.

import { byId, element } from '../../dom.js';
import { hex, SEATS } from '../../game.js';
import { _ } from '../../i18n.js';
import { formatTime, joinFacts } from '../text.js';

/** @typedef {Awaited<ReturnType<import('./session.js').Session['scan']>>} Scan */
/** @typedef {{ id: number, name: string }} Player */
/**
 * What is played in place of a pull: a fired trigger, or one run of a pack's test.
 * @typedef {object} Trial
 * @property {string} label
 * @property {string} [fire] The trigger's key.
 * @property {{ pull: number, time: number }} [moment] The log is played up to here before that.
 * @property {{ text: string, index: number }} [test]
 */

/** The value of a trial in the menu of pulls. */
const TRIAL = 'trial';
const LIGHT_PARTY = 4;

/** @param {Player} player */
function optionFor({ id, name }) {
  return new Option(name || hex(id), hex(id));
}

export class Choices {
  #pull = byId('pull', HTMLSelectElement);
  #player = byId('player', HTMLSelectElement);
  #anyZone = byId('any-zone', HTMLInputElement);
  /** @type {Scan | undefined} */
  #log;
  /** @type {Trial | undefined} */
  #trial;
  /** @type {Player[]} */
  #players = [];
  /** @type {Player[]} The party of every fired trigger, once one has been played. */
  #standIns = [];
  /** @type {string[]} The IDs by seat, if the user has chosen them. */
  #seats = [];
  /** @type {Map<string, string>} What was typed for the groups of the fired trigger's regex. */
  #captures = new Map();
  #onChange;

  /** @param {(isOtherFight: boolean) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#pull.onchange = () => {
      this.#update();
      onChange(true);
    };
    this.#player.onchange = this.#anyZone.onchange = () => onChange(false);
    byId('reset-seats').onclick = () => {
      this.#seats = [];
      this.#player.focus();
      onChange(false);
    };
  }

  /** @param {Scan | undefined} log Its last pull is chosen. */
  setLog(log) {
    this.#log = log;
    this.#trial = undefined;
    const pulls = log?.pulls.map(({ pull, outcome }) => {
      const clock = new Date(pull.start + log.utcOffset).toISOString().slice(11, 16);
      const length = formatTime(pull.end - pull.start).slice(0, -2);
      const facts = joinFacts(clock, pull.zone, length, outcome);
      return new Option(`${pull.number}. ${facts}`, `${pull.number}`);
    });
    this.#pull.replaceChildren(...(pulls ? [new Option(_('The whole log'), '0'), ...pulls] : []));
    this.#pull.value = `${pulls?.length}`;
    this.#update();
  }

  /** @param {Trial} trial It joins the pulls, in place of the last trial, and is chosen. */
  setTrial(trial) {
    if (trial.fire !== this.#trial?.fire) this.#captures.clear();
    this.#trial = trial;
    this.#pull.querySelector(`[value=${TRIAL}]`)?.remove();
    this.#pull.add(new Option(trial.label, TRIAL, false, true));
    this.#update();
  }

  /**
   * A trigger is fired into the pull on show. A trigger that was fired before has ended the log at
   * its own moment, and a pull's last line has ended the fight, so the moment is not after those.
   * @param {import('./nodes.js').Node} trigger
   * @param {number} sliderTime
   * @returns {Trial}
   */
  firingOf({ key: fire, name }, sliderTime) {
    const label = _('Fired: %s', name);
    if (!this.usesLog) return { label, fire };
    const { pull, length } = this.plan;
    const time = Math.max(0, Math.min(sliderTime, this.trial || pull === 0 ? length : length - 1));
    const place = pull === 0 ? formatTime(time) : _('%s of pull %s', formatTime(time), pull);
    return { label: joinFacts(label, place), fire, moment: { pull, time } };
  }

  dropTrial() {
    if (this.#trial) this.setLog(this.#log);
  }

  get trial() {
    return this.#pull.value === TRIAL ? this.#trial : undefined;
  }

  get usesLog() {
    return (this.trial ? this.trial.moment : this.#log) !== undefined;
  }

  /** 0 is the whole log, or none. */
  get #pullNumber() {
    return this.trial ? this.trial.moment?.pull ?? 0 : Number(this.#pull.value);
  }

  /** The options of the simulator. */
  get options() {
    return { anyZone: this.#anyZone.checked, seats: this.#seats.join(',') };
  }

  /** The part of a plan that the menus decide. */
  get plan() {
    const { pulls = [], length = 0 } = this.#log ?? {};
    const pull = this.#pullNumber;
    const { time = 0, pull: { start = 0, end = length } = {} } = pulls[pull - 1] ?? {};
    const plan = { pull, player: this.#player.value, start: time, length: end - start };
    if (!this.trial) return plan;
    const captures = [...this.#captures].filter(([, text]) => text !== '');
    return { ...plan, length: this.trial.moment?.time ?? 0, fire: this.trial.fire, captures };
  }

  /**
   * Shows what only a run can tell: the party that stood in for a log's, the seats and the groups.
   * @param {import('./recorder.js').Run} run
   */
  showRun({ players = [], seats = [], groups = [], lacksSeats }) {
    if (this.trial?.fire && !this.usesLog) this.#listPlayers(this.#standIns = players);
    this.#listCaptures(groups);
    byId('seating').hidden = seats.length === 0 && !lacksSeats;
    byId('no-seats').hidden = seats.length > 0;
    byId('reset-seats').hidden = this.#seats.length === 0;
    const count = seats.length || (this.#players.length > LIGHT_PARTY ? SEATS.length : LIGHT_PARTY);
    this.#listSeats(Array.from({ length: count }, (_item, i) => seats[i] ?? this.#seats[i] ?? ''));
  }

  #update() {
    const { trial } = this;
    byId('choices').hidden = this.#pull.length === 0;
    byId('seating').hidden = true;
    byId('captures').replaceChildren();
    // A test chooses its own player, and without a log every zone filter passes.
    this.#player.disabled = trial?.test !== undefined;
    this.#anyZone.disabled = !this.usesLog;
    const { players = [] } = this.#log?.pulls[this.#pullNumber - 1] ?? this.#log ?? {};
    this.#listPlayers(this.usesLog ? players : trial?.fire ? this.#standIns : []);
  }

  /** @param {string[]} groups Their fields stay as they are during a rerun, and keep the focus. */
  #listCaptures(groups) {
    const labels = groups.map((group) => `\${${group}}`);
    if (byId('captures').textContent === labels.join('')) return;
    byId('captures').replaceChildren(...groups.map((group, index) => {
      const value = this.#captures.get(group) ?? '';
      const input = element('input', { type: 'text', spellcheck: false, value });
      input.onchange = () => {
        this.#captures.set(group, input.value);
        this.#onChange(false);
      };
      return element('label', {}, labels[index], input);
    }));
  }

  /** @param {Player[]} players A player or seats that were chosen stay, if they are among these. */
  #listPlayers(players) {
    const chosen = this.#player.value;
    const options = players.map(optionFor);
    const isListed = (/** @type {string} */ id) => options.some(({ value }) => value === id);
    this.#players = players;
    this.#player.replaceChildren(
      new Option(this.usesLog ? _('Whoever wrote the log') : _('The default'), ''), ...options);
    this.#player.value = isListed(chosen) ? chosen : '';
    if (!this.#seats.every(isListed)) this.#seats = [];
  }

  /** @param {string[]} ids By seat, with '' for an empty one. */
  #listSeats(ids) {
    const list = byId('seats');
    const focused = [...list.querySelectorAll('select')].findIndex((it) => it.matches(':focus'));
    list.replaceChildren(...ids.map((id, seat) => {
      const name = ids.length === SEATS.length ? SEATS[seat] : `${seat + 1}`;
      const menu = element('select', { ariaLabel: name },
        ...(id ? [] : [new Option()]), ...this.#players.map(optionFor));
      menu.value = id;
      menu.onchange = () => {
        // Whoever had this seat takes the one that its new holder leaves.
        const next = ids.map((it, i) => (i === seat ? menu.value : it === menu.value ? id : it));
        this.#listSeats(next);
        if (next.includes('')) return;
        this.#seats = next;
        this.#onChange(false);
      };
      return element('label', {}, name, menu);
    }));
    list.querySelectorAll('select')[focused]?.focus();
  }
}
