// The two ways in which a page talks to OverlayPlugin: a WebSocket, or its in-process API.

/** @typedef {Record<string, any>} Message */

/**
 * @typedef {object} Listener
 * @property {() => void} onOpen Also after each reconnection, which forgets all subscriptions.
 * @property {() => void} onClose
 * @property {(event: Message) => void} onEvent
 */

/**
 * Makes a call, and gives its reply, or undefined if none comes.
 * @typedef {(request: Message) => Promise<Message | undefined>} Call
 */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 2000;
// Over a socket, a handler that throws never replies.
const REPLY_TIMEOUT_MS = 3000;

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
 * @param {(settle: (reply?: any) => void) => void} ask
 * @returns {Promise<any>}
 */
function replyTo(ask) {
  return new Promise((settle) => {
    setTimeout(settle, REPLY_TIMEOUT_MS);
    ask(settle);
  });
}

/**
 * @param {string} address
 * @param {Listener} listener
 * @returns {Call}
 */
function connectSocket(address, { onOpen, onClose, onEvent }) {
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
      onOpen();
    };
    socket.onmessage = ({ data }) => {
      const message = parse(data);
      if (message?.rseq !== undefined) waiting.get(message.rseq)?.(message);
      else if (message) onEvent(message);
    };
    socket.onclose = () => {
      waiting.forEach((settle) => settle());
      onClose();
      setTimeout(open, retryMs);
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    };
  }

  open();
  return async (request) => {
    if (socket.readyState !== WebSocket.OPEN) return undefined;
    const rseq = ++lastSequence;
    socket.send(JSON.stringify({ ...request, rseq }));
    const reply = await replyTo((settle) => waiting.set(rseq, settle));
    waiting.delete(rseq);
    return reply;
  };
}

/**
 * @param {Listener} listener
 * @returns {Call}
 */
function connectInProcess({ onOpen, onEvent }) {
  const page = /** @type {any} */ (window);
  const poll = setInterval(() => {
    if (!page.OverlayPluginApi?.ready) return;
    clearInterval(poll);
    page.__OverlayCallback = onEvent;
    onOpen();
  }, FIRST_RETRY_MS);

  return async (request) => {
    if (!page.OverlayPluginApi?.ready) return undefined;
    const json = JSON.stringify(request);
    return parse(await replyTo((settle) => page.OverlayPluginApi.callHandler(json, settle)));
  };
}

/**
 * Connects, and stays connected.
 * @param {Listener} listener
 */
export function connect(listener) {
  const address = new URLSearchParams(location.search).get('OVERLAY_WS');
  return address ? connectSocket(address, listener) : connectInProcess(listener);
}
