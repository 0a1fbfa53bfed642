// The menus that say what is played and for whom: a pull or a fired trigger, the player, the seats.

import { byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { formatTime } from './timeline.js';

/** @typedef {Awaited<ReturnType<import('./session.js').Session['scan']>>} Scan */
/** @typedef {{ id: number, name: string }} Player */
/**
 * What is played without the log: the key of a trigger to fire, or one run of a pack's test.
 * @typedef {{ label: string, fire?: string, test?: { text: string, index: number } }} Trial
 */

/** The value of a trial in the menu of pulls. */
const TRIAL = 'trial';
const SEATS = ['MT', 'ST', 'H1', 'H2', 'D1', 'D2', 'D3', 'D4'];
const LIGHT_PARTY = 4;

/** @param {Player} player */
function optionFor({ id, name }) {
  const hex = id.toString(16).toUpperCase();
  return new Option(name || hex, hex);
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
      const facts = [clock, pull.zone, length, outcome].filter(Boolean);
      return new Option(`${pull.number}. ${facts.join(' · ')}`, `${pull.number}`);
    });
    this.#pull.replaceChildren(...(pulls ? [new Option(_('The whole log'), '0'), ...pulls] : []));
    this.#pull.value = `${pulls?.length}`;
    this.#update();
  }

  /** @param {Trial} trial It joins the pulls, in place of the last trial, and is chosen. */
  setTrial(trial) {
    this.#trial = trial;
    this.#pull.querySelector(`[value=${TRIAL}]`)?.remove();
    this.#pull.add(new Option(trial.label, TRIAL, false, true));
    this.#update();
  }

  dropTrial() {
    if (this.#trial) this.setLog(this.#log);
  }

  get trial() {
    return this.#pull.value === TRIAL ? this.#trial : undefined;
  }

  /** The options of the simulator. */
  get options() {
    return { anyZone: this.#anyZone.checked, seats: this.#seats.join(',') };
  }

  /** The part of a plan that the menus decide. */
  get plan() {
    const player = this.#player.value;
    if (this.trial) return { pull: 0, player, start: 0, length: 0, fire: this.trial.fire };
    const { pulls = [], length = 0 } = this.#log ?? {};
    const pull = Number(this.#pull.value);
    const { time = 0, pull: { start = 0, end = length } = {} } = pulls[pull - 1] ?? {};
    return { pull, player, start: time, length: end - start };
  }

  /**
   * Shows what only a run can tell: the party that stood in for a log's, and the seats.
   * @param {{ players: Player[], seats: string[], lacksSeats: boolean }} run
   */
  showRun({ players, seats, lacksSeats }) {
    if (this.trial?.fire) this.#listPlayers(this.#standIns = players);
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
    // A test chooses its own player, and without a log every zone filter passes.
    this.#player.disabled = trial?.test !== undefined;
    this.#anyZone.disabled = trial !== undefined;
    const { players = [] } = this.#log?.pulls[Number(this.#pull.value) - 1] ?? this.#log ?? {};
    if (trial) this.#listPlayers(trial.fire ? this.#standIns : []);
    else this.#listPlayers(players);
  }

  /** @param {Player[]} players A player or seats that were chosen stay, if they are among these. */
  #listPlayers(players) {
    const chosen = this.#player.value;
    const options = players.map(optionFor);
    const isListed = (/** @type {string} */ id) => options.some(({ value }) => value === id);
    this.#players = players;
    this.#player.replaceChildren(
      new Option(this.trial ? _('The default') : _('Whoever wrote the log'), ''), ...options);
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
