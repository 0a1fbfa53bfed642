// Small ways with text that the page and its Workers share.

/**
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** @param {(string | undefined)[]} facts Empty ones are left out. */
export function joinFacts(...facts) {
  return facts.filter(Boolean).join(' · ');
}

/**
 * As in 1:07.5.
 * @param {number} milliseconds
 */
export function formatTime(milliseconds) {
  const tenths = Math.floor(Math.abs(milliseconds) / 100);
  const seconds = (tenths % 600 / 10).toFixed(1).padStart(4, '0');
  return `${milliseconds < 0 ? '-' : ''}${Math.floor(tenths / 600)}:${seconds}`;
}
