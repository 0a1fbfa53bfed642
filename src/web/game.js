// What both pages know of the game.

export const SEATS = ['MT', 'ST', 'H1', 'H2', 'D1', 'D2', 'D3', 'D4'];

/** @param {number} id Gives it as a log writes it. */
export function hex(id) {
  return id.toString(16).toUpperCase();
}
