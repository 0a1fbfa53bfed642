// The two ways in which a page talks to OverlayPlugin: a WebSocket, or its in-process API.

/** @typedef {Record<string, any>} Message */

/**
 * @typedef {object} Listener
 * @property {string[]} events The events to subscribe to.
 * @property {(event: Message) => void} onEvent
 * @property {(problem: string) => void} onStatus Gets '' while all is well.
 */

/** @typedef {(request: Message) => Promise<Message | undefined>} Call */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;
// A handler that throws never replies.
const REPLY_TIMEOUT_MS = 1000;

/**
 * @param {unknown} json
 * @returns {Message | undefined}
 */
function parse(json) {
  try {
    const message = JSON.parse(String(json));
    return typeof message === 'object' && message !== null ? message : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} address
 * @param {Listener} listener
 * @returns {Call}
 */
function connectSocket(address, { events, onEvent, onStatus }) {
  /** @type {Map<number, (reply?: Message) => void>} */
  const waiting = new Map();
  /** @type {WebSocket} */
  let socket;
  let lastSequence = 0;
  let retryMs = FIRST_RETRY_MS;

  function open() {
    socket = new WebSocket(address);
    socket.onopen = () => {
      retryMs = FIRST_RETRY_MS;
      socket.send(JSON.stringify({ call: 'subscribe', events }));
      onStatus('');
    };
    socket.onmessage = ({ data }) => {
      const message = parse(data);
      if (message?.rseq !== undefined) waiting.get(message.rseq)?.(message);
      else if (message) onEvent(message);
    };
    socket.onclose = () => {
      waiting.forEach((settle) => settle());
      onStatus('No connection to OverlayPlugin. Trying again…');
      setTimeout(open, retryMs);
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    };
  }

  open();
  return async (request) => {
    if (socket.readyState !== WebSocket.OPEN) return undefined;
    const rseq = ++lastSequence;
    socket.send(JSON.stringify({ ...request, rseq }));
    const reply = await withTimeout(new Promise((settle) => waiting.set(rseq, settle)));
    waiting.delete(rseq);
    return reply;
  };
}

/**
 * @param {Listener} listener
 * @returns {Call}
 */
function connectInProcess({ events, onEvent, onStatus }) {
  const page = /** @type {any} */ (window);

  /** @type {Call} */
  async function call(request) {
    if (!page.OverlayPluginApi?.ready) return undefined;
    return parse(await withTimeout(new Promise((settle) => {
      page.OverlayPluginApi.callHandler(JSON.stringify(request), settle);
    })));
  }

  const poll = setInterval(() => {
    if (!page.OverlayPluginApi?.ready) return;
    clearInterval(poll);
    page.__OverlayCallback = onEvent;
    call({ call: 'subscribe', events });
    onStatus('');
  }, FIRST_RETRY_MS);
  return call;
}

/**
 * @template T
 * @param {Promise<T>} reply
 * @returns {Promise<T | undefined>}
 */
function withTimeout(reply) {
  return Promise.race([reply, new Promise((settle) => setTimeout(settle, REPLY_TIMEOUT_MS))]);
}

/**
 * Subscribes, and stays connected. The function that it returns makes a call, and gives its
 * reply, or undefined if none comes.
 * @param {Listener} listener
 * @returns {Call}
 */
export function connect(listener) {
  const address = new URLSearchParams(location.search).get('OVERLAY_WS');
  listener.onStatus('Waiting for OverlayPlugin…');
  return address ? connectSocket(address, listener) : connectInProcess(listener);
}
