import { createEngine } from 'trigex';
import wasm from 'trigex/trigex.wasm';

import { COMBATANT_FIELDS, toEntity } from './combatants.js';
import { connect } from './connection.js';
import { clearCallouts, showCallout, showingFaults, showStatus } from './display.js';
import { Radar } from './radar.js';
import { Trigger } from './triggers.js';

/** @typedef {{ trigger: Trigger, captures: import('./triggers.js').Captures }} Match */

const REFRESH_MS = 100;

class Overlay {
  #state;
  #triggers;
  #call;
  #radar = new Radar(/** @type {HTMLCanvasElement} */ (document.getElementById('radar')));
  /** @type {import('./combatants.js').Combatant[]} */
  #combatants = [];
  #playerId = 0;
  /** @type {Set<number>} */
  #party = new Set();
  /** @type {(Match & { until: number })[]} */
  #dangers = [];

  /**
   * @param {import('trigex').Engine} engine
   * @param {import('./triggers.js').Rule[]} rules
   */
  constructor(engine, rules) {
    this.#state = engine.state;
    this.#state.setName('x', 0);
    this.#state.setName('y', 0);
    this.#triggers = rules.flatMap((rule) =>
      showingFaults(rule.name, () => new Trigger(engine, rule)) ?? []);
    this.#call = connect({
      events: ['LogLine', 'ChangePrimaryPlayer', 'ChangeZone', 'PartyChanged'],
      onEvent: (event) => showingFaults(String(event.type), () => this.#handle(event)),
      onStatus: showStatus,
    });
  }

  async run() {
    for (;;) {
      await this.#readCombatants();
      this.#draw();
      await new Promise((resume) => setTimeout(resume, REFRESH_MS));
    }
  }

  /** @param {import('./connection.js').Message} event */
  #handle(event) {
    if (event.type === 'LogLine') {
      this.#handleLine(event.rawLine);
    } else if (event.type === 'ChangePrimaryPlayer') {
      this.#state.setPlayer(event.charID);
      this.#playerId = event.charID;
    } else if (event.type === 'PartyChanged') {
      const members = /** @type {{ id: string, inParty: boolean }[]} */ (event.party);
      this.#party = new Set(members.filter((m) => m.inParty).map((m) => parseInt(m.id, 16)));
    } else if (event.type === 'ChangeZone') {
      this.#dangers = [];
      clearCallouts();
    }
  }

  /** @param {string} line */
  async #handleLine(line) {
    const matches = this.#triggers.flatMap((trigger) => {
      const captures = showingFaults(trigger.name, () => trigger.regex.match(line));
      return captures ? [{ trigger, captures }] : [];
    });
    if (matches.length === 0) return;
    // A boss often appears or turns just as it starts to cast.
    await this.#readCombatants();
    for (const match of matches) showingFaults(match.trigger.name, () => this.#fire(match));
    this.#draw();
  }

  /** @param {Match} match */
  #fire({ trigger, captures }) {
    const firing = trigger.fire(captures);
    if (!firing) return;
    if (firing.text !== '') showCallout(firing.text, firing.seconds);
    const until = performance.now() + 1000 * firing.seconds;
    if (trigger.danger) this.#dangers.push({ trigger, captures, until });
  }

  /** If no answer comes, the last one stands. */
  async #readCombatants() {
    const reply = await this.#call({ call: 'getCombatants', props: COMBATANT_FIELDS });
    if (!Array.isArray(reply?.combatants)) return;
    this.#combatants = reply.combatants.filter(Boolean);
    this.#state.setEntities([]);
    for (const combatant of this.#combatants) {
      showingFaults('Combatants', () => this.#state.setEntity(toEntity(combatant, this.#party)));
    }
  }

  #draw() {
    this.#dangers = this.#dangers.filter(({ until }) => until > performance.now());
    const me = this.#combatants.find(({ ID }) => ID === this.#playerId);
    this.#radar.draw(me, this.#combatants, this.#dangers.map(({ trigger, captures }) =>
      (points) => showingFaults(trigger.name, () => trigger.dangerAt(captures, points))));
  }
}

async function start() {
  const rules = Reflect.get(window, 'trigexRules');
  if (!Array.isArray(rules)) throw new Error('rules.js is missing, or has a syntax error');
  await new Overlay(await createEngine({ wasm }), rules).run();
}

start().catch((error) => showStatus(`The overlay has stopped: ${error.message}`));
