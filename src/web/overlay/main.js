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

const radar = new Radar(byId('radar', HTMLCanvasElement));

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

/**
 * Why the radar is empty although events come, or '' if it is not.
 * @param {Session} session
 */
function troubleOf({ engine: { state }, fight }) {
  if (!state.player) return _('OverlayPlugin has not said who you are. Log in, or change zone.');
  if (!fight.isFresh) return _("Positions are out of date: the game's memory is slow or silent.");
  return fight.isListed(parseInt(state.player, 16)) ? ''
    : _("Your character is not in the game's memory.");
}

/**
 * @param {Session} session
 * @param {boolean} isEmpty
 */
function drawRadar({ engine: { state }, fight, callouts }, isEmpty) {
  const entities = isEmpty ? [] : state.entities(RADAR_PROPERTIES)
    .filter(({ ID }) => fight.isListed(parseInt(String(ID), 16)));
  const me = entities.find(({ ID }) => ID === state.player);
  radar.draw(me, entities.filter((other) => other !== me), callouts.areas, fight.simulator.floor());
}

/** @param {Session} session A wrong seat gives wrong call-outs, so it is always in sight. */
function showSeat({ engine: { state }, fight: { simulator: { seats } } }) {
  const number = seats.length === SEATS.length ? Number(state.get('scalars', 'myIdx')) : 0;
  const seat = SEATS[number - 1] ?? '';
  showText('seat', seat);
  showText('seat-help',
    seat && _('Your seat is %s. To take another, type /e mt, /e h1, /e d3 or the like.', seat));
}

async function start() {
  translatePage();
  const [{ rules, fault }, engine] =
    await Promise.all([loadRules(), createEngine({ wasm, language })]);
  if (fault) reportFault('rules.js', fault);
  /** @type {import('./connection.js').Call} */
  let call = async () => undefined;
  /** Why no events come, or '' if they do. */
  let silence = _('Waiting for OverlayPlugin…');
  const session =
    new Session(engine, rules, (text) => settings.speaks.checked && call({ call: 'say', text }));
  const settings = new Settings(session);
  await settings.load();

  call = connect({
    async onOpen() {
      silence = '';
      session.fight.resume();
      call({ call: 'subscribe', events: EVENTS });
      const reply = await call({ call: 'getLanguage' });
      if (reply) session.handle({ ...reply, type: 'getLanguage' });
    },
    onClose() {
      silence = _('No connection to OverlayPlugin. Trying again…');
      session.fight.suspend();
    },
    onEvent: (event) => session.handle(event),
  });
  repeat(TICK_MS, () => session.tick());
  repeat(REFRESH_MS, () => session.readMemory(call));
  repeat(REFRESH_MS, () => {
    const trouble = silence || troubleOf(session);
    if (settings.hasRadar.checked) drawRadar(session, trouble !== '');
    showSeat(session);
    showText('status', trouble);
    showFaults();
    settings.show();
  });
  repeat(SAVE_MS, () => session.saveVariables?.());
  addEventListener('pagehide', () => session.saveVariables?.());
}

start().catch((error) => showText('status', _('The overlay has stopped: %s', describe(error))));
