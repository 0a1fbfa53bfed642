// The expression's box, and what is said about it: the result, the faults and the steps.

import { byId, element } from './dom.js';

/** @typedef {import('./outcome.js').Outcome} Outcome */
/** @typedef {import('./outcome.js').Remark} Remark */

const SYMBOLS = 'θπ°√';
const MAX_ROWS = 200;
const MAX_RESULT_LENGTH = 10000;

/**
 * @param {import('./scene.js').Scene} scene
 * @param {() => void} onChange
 * @returns {() => void} Shows a scene that was replaced.
 */
export function addEditor(scene, onChange) {
  const box = byId('source', HTMLTextAreaElement);
  const modes = [...document.querySelectorAll('input')].filter(({ name }) => name === 'mode');
  const readControls = () => {
    scene.source = box.value;
    scene.mode = modes[0].checked ? 'formula' : 'template';
    onChange();
  };
  for (const control of [box, ...modes]) control.oninput = readControls;
  byId('symbols').append(...[...SYMBOLS].map((symbol) => element('button', {
    onclick: () => {
      box.setRangeText(symbol, box.selectionStart, box.selectionEnd, 'end');
      box.focus();
      readControls();
    },
  }, symbol)));
  return () => {
    box.value = scene.source;
    for (const mode of modes) mode.checked = mode.value === scene.mode;
  };
}

/**
 * @param {string} source
 * @param {Remark[]} remarks
 */
function underline(source, remarks) {
  // The space gives a fault at the very end something to underline, and a last line its height.
  const text = `${source} `;
  const errors = remarks.filter(({ kind }) => kind === 'error');
  const marked = errors.length > 0 ? errors : [...remarks];
  const pieces = [];
  let done = 0;
  for (const remark of marked.sort((a, b) => a.start - b.start)) {
    const { start, kind } = remark;
    if (start < done) continue;
    const [character = ''] = text.slice(start, start + 2);
    const end = Math.max(remark.end, start + character.length);
    const mark = element('mark', { className: kind }, text.slice(start, end));
    pieces.push(text.slice(done, start), mark);
    done = end;
  }
  byId('marks').replaceChildren(...pieces, text.slice(done));
  byId('source').ariaInvalid = String(errors.length > 0);
}

/**
 * @param {string} source
 * @param {Outcome} outcome
 */
export function showOutcome(source, { result, gloss, remarks, steps }) {
  const shown = remarks.slice(0, MAX_ROWS);
  underline(source, shown);
  byId('result').textContent =
    result.length > MAX_RESULT_LENGTH ? `${result.slice(0, MAX_RESULT_LENGTH)}…` : result;
  byId('gloss').textContent = gloss;
  byId('messages').replaceChildren(...shown.map(({ kind, text, details }) => element(
    'li', { className: kind }, text, ...details.map((detail) => element('span', {}, detail)))));
  byId('steps').replaceChildren(...steps.slice(0, MAX_ROWS).map((cells) =>
    element('tr', {}, ...cells.map((cell) => element('td', {}, cell)))));
}
