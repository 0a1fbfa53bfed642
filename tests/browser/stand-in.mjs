import { once } from 'node:events';

import { requireTool } from './support.mjs';

const { WebSocketServer } = requireTool('ws');

export const PLAYER = { ID: 0x10ff0001, Name: 'Tank', Type: 1, PosX: 100, PosY: 108, Heading: 3.1 };

/** Stands in for OverlayPlugin's WebSocket server, on loopback. */
export class StandIn {
  combatants = [
    { ...PLAYER, Job: 19, WorldName: null },
    { ID: 0x10ff0002, Name: 'Healer', Type: 1, Job: 24, PosX: 112, PosY: 96, Heading: -1.2 },
    { ID: 0x10ff0003, Name: 'Archer', Type: 1, Job: 23, PosX: 90, PosY: 93, Heading: 1 },
    { ID: 0x40000001, Name: 'Golem', Type: 2, PosX: 100, PosY: 100, Heading: 0 },
  ];
  isMute = false;
  subscriptions = 0;
  #server;
  #port = 0;
  #events = new Map();

  get address() {
    return `ws://127.0.0.1:${this.#port}/ws`;
  }

  /** After a stop, it comes back on the same port. */
  async start() {
    this.#server = new WebSocketServer({ host: '127.0.0.1', port: this.#port, path: '/ws' });
    this.#server.on('connection', (socket) =>
      socket.on('message', (frame) => this.#answer(socket, JSON.parse(frame))));
    await once(this.#server, 'listening');
    this.#port = this.#server.address().port;
  }

  async stop() {
    this.#server.clients.forEach((socket) => socket.terminate());
    this.#events.clear();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  sendFrame(frame) {
    this.#server.clients.forEach((socket) => socket.send(frame));
  }

  /** An event reaches only those who subscribed to it. */
  emit(event) {
    for (const [socket, events] of this.#events) {
      if (events.includes(event.type)) socket.send(JSON.stringify(event));
    }
  }

  log(type, ...fields) {
    const line = [type, '2025-03-01T20:15:07.1230000+01:00', ...fields, '0123456789abcdef'];
    this.emit({ type: 'LogLine', line, rawLine: line.join('|') });
  }

  #answer(socket, { call, events, rseq }) {
    if (call === 'subscribe') {
      this.#events.set(socket, events);
      this.emit({ type: 'ChangePrimaryPlayer', charID: PLAYER.ID, charName: PLAYER.Name });
      this.subscriptions++;
    } else if (call === 'getCombatants' && !this.isMute) {
      socket.send(JSON.stringify({ rseq, combatants: this.combatants }));
    }
  }
}
