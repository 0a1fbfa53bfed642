import { createEngine } from 'trigex';
import wasm from 'trigex/trigex.wasm';

import { byId } from '../dom.js';
import { SEATS } from '../game.js';
import { _, language, translatePage } from '../i18n.js';
import { connect } from './connection.js';
import { describe, reportFault, showFaults } from './faults.js';
import { Radar, RADAR_PROPERTIES } from './radar.js';
import { loadRules } from './rulebook.js';
import { Session } from './session.js';
import { Settings } from './settings.js';

/** Each of the first four brings its latest value at once, so the lines come last. */
const EVENTS = ['ChangeZone', 'ChangePrimaryPlayer', 'PartyChanged', 'InCombat', 'LogLine'];
const TICK_MS = 40;
const REFRESH_MS = 100;
const SAVE_MS = 1000;

/**
 * @param {string} id
 * @param {string} text
 */
function showText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Pauses between runs, so that a slow task leaves time for the log.
 * @param {number} pauseMs
 * @param {() => unknown} task
 */
async function repeat(pauseMs, task) {
  for (;;) {
    try {
      await task();
    } catch (error) {
      reportFault(task, describe(error));
    }
    await new Promise((resume) => setTimeout(resume, pauseMs));
  }
}

class Overlay {
  #session;
  #settings;
  #radar = new Radar(byId('radar', HTMLCanvasElement));
  /** @type {import('./connection.js').Call} */
  #call = async () => undefined;
  /** Why no events come, or '' if they do. */
  #silence = _('Waiting for OverlayPlugin…');

  /**
   * @param {import('trigex').Engine} engine
   * @param {unknown[]} rules
   */
  constructor(engine, rules) {
    this.#session = new Session(engine, rules, (text) => {
      if (this.#settings.speaks) this.#call({ call: 'say', text });
    });
    this.#settings = new Settings(this.#session);
  }

  async start() {
    await this.#settings.load();
    this.#call = connect({
      onOpen: () => {
        this.#silence = '';
        this.#subscribe();
      },
      onClose: () => {
        this.#silence = _('No connection to OverlayPlugin. Trying again…');
        this.#session.fight.suspend();
      },
      onEvent: (event) => this.#session.handle(event),
    });
    repeat(TICK_MS, () => this.#session.tick());
    repeat(REFRESH_MS, () => this.#session.readMemory(this.#call));
    repeat(REFRESH_MS, () => this.#draw());
    repeat(SAVE_MS, () => this.#session.saveVariables?.());
    addEventListener('pagehide', () => this.#session.saveVariables?.());
  }

  async #subscribe() {
    this.#session.fight.resume();
    this.#call({ call: 'subscribe', events: EVENTS });
    const reply = await this.#call({ call: 'getLanguage' });
    if (reply) this.#session.handle({ ...reply, type: 'getLanguage' });
  }

  /** Why the radar is empty, or '' if it is not. */
  #trouble() {
    const { engine: { state }, fight } = this.#session;
    if (this.#silence) return this.#silence;
    if (!state.player) return _('OverlayPlugin has not said who you are. Log in, or change zone.');
    if (!fight.isFresh) return _("Positions are out of date: the game's memory is slow or silent.");
    return fight.isListed(parseInt(state.player, 16)) ? ''
      : _("Your character is not in the game's memory.");
  }

  #draw() {
    const { engine: { state }, fight, callouts } = this.#session;
    const trouble = this.#trouble();
    if (this.#settings.hasRadar) {
      const entities = trouble ? [] : state.entities(RADAR_PROPERTIES)
        .filter(({ ID }) => fight.isListed(parseInt(String(ID), 16)));
      const me = entities.find(({ ID }) => ID === state.player);
      this.#radar.draw(me, entities.filter((other) => other !== me), callouts.areas,
        fight.simulator.floor());
    }
    this.#showSeat();
    showText('status', trouble);
    showFaults();
    this.#settings.show();
  }

  /** A wrong seat gives wrong call-outs, so it is always in sight. */
  #showSeat() {
    const { engine: { state }, fight: { simulator: { seats } } } = this.#session;
    const number = seats.length === SEATS.length ? Number(state.get('scalars', 'myIdx')) : 0;
    const seat = SEATS[number - 1] ?? '';
    showText('seat', seat);
    showText('seat-help',
      seat && _('Your seat is %s. To take another, type /e mt, /e h1, /e d3 or the like.', seat));
  }
}

async function start() {
  translatePage();
  const [{ rules, fault }, engine] =
    await Promise.all([loadRules(), createEngine({ wasm, language })]);
  if (fault) reportFault('rules.js', fault);
  await new Overlay(engine, rules).start();
}

start().catch((error) => showText('status', _('The overlay has stopped: %s', describe(error))));
