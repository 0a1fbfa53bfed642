// The overlay's text. Names and chat lines are strangers' words: they go in as textContent only.

const MAX_CALLOUTS = 4;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text */
export function showStatus(text) {
  byId('status').textContent = text;
}

/**
 * @param {string} text
 * @param {number} seconds
 */
export function showCallout(text, seconds) {
  const list = byId('callouts');
  const item = Object.assign(document.createElement('li'), { textContent: text });
  list.prepend(item);
  list.children[MAX_CALLOUTS]?.remove();
  setTimeout(() => item.remove(), 1000 * seconds);
}

export function clearCallouts() {
  byId('callouts').replaceChildren();
}

/** @type {Map<string, HTMLElement>} */
const faults = new Map();

/**
 * Runs a task. If it fails, the latest fault under that name is shown, and the overlay goes on.
 * @template T
 * @param {string} name
 * @param {() => T} task
 */
export function showingFaults(name, task) {
  try {
    return task();
  } catch (error) {
    const item = faults.get(name) ?? byId('faults').appendChild(document.createElement('li'));
    faults.set(name, item);
    item.textContent = `${name}: ${error instanceof Error ? error.message : error}`;
    return undefined;
  }
}
