// Stands in for OverlayPlugin. It follows that project's EventDispatcher, WSServer, OverlayApi and
// event sources, and the fields and defaults of its Combatant.

import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

import { requireTool } from './support.mjs';

const { WebSocketServer } = requireTool('ws');

const CACHED_EVENTS = ['ChangeZone', 'ChangePrimaryPlayer', 'PartyChanged', 'InCombat'];

/** Only the enmity events fill in the distances. */
export function combatant(fields) {
  const isPlayer = fields.ID >> 28 === 1;
  return {
    ID: 0, OwnerID: 0, Type: isPlayer ? 1 : 2, MonsterType: isPlayer ? 0 : 4, Status: 191,
    ModelStatus: 0, AggressionStatus: 0, TargetID: 0xe0000000, IsTargetable: true, Job: 0, Name: '',
    CurrentHP: 1000, MaxHP: 1000, PosX: 0, PosY: 0, PosZ: 0, Heading: 0, Radius: 0.5,
    Distance: null, EffectiveDistance: null, Effects: [], BNpcID: 0, CurrentMP: 10000, MaxMP: 10000,
    Level: 100, BNpcNameID: 0, WorldID: 0xffff, CurrentWorldID: 0xffff, WorldName: null,
    CurrentGP: 0, MaxGP: 0, CurrentCP: 0, MaxCP: 0, IsCasting1: 0, CastBuffID: 0, CastTargetID: 0,
    TransformationId: 0, WeaponId: 0, ...fields,
  };
}

function placeAt(fields, index) {
  const [PosX, PosY, PosZ, Heading] = fields.slice(index).map(Number);
  return { PosX, PosY, PosZ, Heading };
}

export class StandIn {
  /** The game's memory. */
  combatants = [];
  /** How long getCombatants takes after it has read them. If Infinity, its handler throws. */
  memoryDelayMs = 0;
  /** Every call that has come. */
  calls = [];
  #cache = new Map();
  /** The events that each receiver has subscribed to. A receiver is a function that takes one. */
  #subscriptions = new Map();
  #server;
  #port = 0;

  get address() {
    return `ws://127.0.0.1:${this.#port}/ws`;
  }

  get isHeard() {
    return [...this.#subscriptions.values()].some((events) => events.has('LogLine'));
  }

  /** What ACT was asked to speak. */
  get said() {
    return this.calls.filter(({ call }) => call === 'say').map(({ text }) => text);
  }

  find(id) {
    return this.combatants.find(({ ID }) => ID === id);
  }

  // ---- The WebSocket server, on loopback ----

  /** After a stop, it comes back on the same port. */
  async start() {
    this.#server = new WebSocketServer({ host: '127.0.0.1', port: this.#port, path: '/ws' });
    this.#server.on('connection', (socket) => {
      const send = (message) => socket.send(JSON.stringify(message));
      socket.on('close', () => this.#subscriptions.delete(send));
      socket.on('message', (frame) => {
        const request = JSON.parse(frame);
        this.#handle(send, request).then((reply) => {
          if (request.call === 'subscribe') return;
          send({ ...reply ?? { $isNull: true }, rseq: request.rseq });
        }, () => 'a handler that throws never replies');
      });
    });
    await once(this.#server, 'listening');
    this.#port = this.#server.address().port;
  }

  async stop() {
    this.#server.clients.forEach((socket) => socket.terminate());
    this.#subscriptions.clear();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  sendFrame(frame) {
    this.#server.clients.forEach((socket) => socket.send(frame));
  }

  // ---- The API inside OverlayPlugin's own browser ----

  /** It becomes ready a moment after the page has started. */
  async embed(page) {
    const send = (event) => page.evaluate((e) => window.__OverlayCallback?.(e), event)
      .catch(() => 'the page has gone');
    await page.exposeFunction('answer', (json) => this.#handle(send, JSON.parse(json))
      .then((reply) => reply && JSON.stringify(reply), () => null));
    await page.evaluate(() => {
      const callHandler = (json, callback) => window.answer(json).then(callback);
      window.OverlayPluginApi = { ready: true, callHandler };
    });
  }

  setLocked(page, isLocked) {
    return page.evaluate((detail) =>
      document.dispatchEvent(new CustomEvent('onOverlayStateUpdate', { detail })), { isLocked });
  }

  // ---- Calls ----

  async #handle(receiver, request) {
    this.calls.push(request);
    if (request.call === 'subscribe') return this.#subscribe(receiver, request.events);
    if (request.call === 'getCombatants') return this.#getCombatants(request);
    if (request.call === 'getLanguage') return { language: 'English', languageId: '1' };
    if (request.call === 'say') return null;
    throw new Error(`no handler for ${request.call}`);
  }

  #subscribe(receiver, events) {
    const subscribed = this.#subscriptions.get(receiver) ?? new Set();
    this.#subscriptions.set(receiver, subscribed);
    for (const type of events) {
      if (this.#cache.has(type)) receiver(this.#cache.get(type));
      subscribed.add(type);
    }
    return null;
  }

  async #getCombatants({ props = [] }) {
    if (this.memoryDelayMs === Infinity) throw new Error('memory cannot be read');
    const combatants = this.combatants.map((each) => Object.fromEntries(
      Object.entries(each).filter(([key]) => props.length === 0 || props.includes(key))));
    if (this.memoryDelayMs > 0) await sleep(this.memoryDelayMs);
    return { combatants };
  }

  // ---- Events ----

  emit(event) {
    if (CACHED_EVENTS.includes(event.type)) this.#cache.set(event.type, event);
    for (const [receiver, events] of this.#subscriptions) {
      if (events.has(event.type)) receiver(event);
    }
  }

  /** Sends a network line, after the event that OverlayPlugin makes of it. */
  send(rawLine) {
    const line = rawLine.split('|');
    const [type, , id, name] = line;
    if (type === '01') this.emit({ type: 'ChangeZone', zoneID: parseInt(id, 16), zoneName: name });
    if (type === '02') {
      this.emit({ type: 'ChangePrimaryPlayer', charID: parseInt(id, 16), charName: name });
    }
    if (type === '11') {
      const party = line.slice(3, -1).map((each, place) => ({ id: each, inParty: place < id }));
      this.emit({ type: 'PartyChanged', party });
    }
    this.emit({ type: 'LogLine', line, rawLine });
    if (type === '260') {
      this.emit({ type: 'InCombat', inACTCombat: line[2] === '1', inGameCombat: line[3] === '1' });
    }
  }

  /** The same, as the game's memory comes to hold what the line says. */
  play(rawLine) {
    const fields = rawLine.split('|');
    const [type, , id, Name, job] = fields;
    const ID = parseInt(id, 16);
    if (type === '01') this.combatants = [];
    if (type === '04') this.combatants = this.combatants.filter((each) => each.ID !== ID);
    if (type === '03') {
      this.combatants.push(combatant({ ID, Name, Job: parseInt(job, 16), ...placeAt(fields, 17) }));
    }
    if (type === '20') Object.assign(this.find(ID) ?? {}, placeAt(fields, 9));
    if (type === '39') Object.assign(this.find(ID) ?? {}, placeAt(fields, 10));
    this.send(rawLine);
  }
}
