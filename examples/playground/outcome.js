// Runs the scene's expression where the player stands, and puts what happened into words.

import { TrigexError } from 'trigex';

/** @typedef {import('trigex').Span & { kind: string, text: string, details: string[] }} Remark */
/**
 * @typedef {object} Outcome
 * @property {import('./field.js').Program} [program] Absent if it does not compile.
 * @property {number | string | import('trigex').Vector} [value]
 * @property {string} result The value, printed.
 * @property {string} gloss The value in other words.
 * @property {Remark[]} remarks
 * @property {string[][]} steps Each a piece of the expression, and its value.
 */

const COMPASS = [
  'south', 'southeast', 'east', 'northeast', 'north', 'northwest', 'west', 'southwest',
];
/** @type {Record<string, string | undefined>} */
const STAGES = { pasted: 'after pasting', bracketed: 'as it is read' };

/**
 * @param {Outcome['value']} value
 * @param {import('trigex').Meaning} meaning
 */
function glossOf(value, meaning) {
  if (value === '') return 'empty text';
  if (typeof value !== 'number') return '';
  if (meaning === 'truth') return value === 0 ? 'false' : 'true';
  if (meaning !== 'heading') return '';
  const point = COMPASS.at(Math.round(value / (Math.PI / 4)) % COMPASS.length);
  return `${(value * 180 / Math.PI).toFixed(1)}°, ${point}`;
}

/**
 * @param {TrigexError} error
 * @returns {Remark}
 */
function remarkOn({ message, hint, pasted, start, end }) {
  const details = [hint, pasted ? `after pasting: ${pasted.text}` : ''].filter(Boolean);
  return { kind: 'error', text: message, details, start, end };
}

/**
 * The caller disposes of the outcome's program.
 * @param {import('trigex').Engine} engine
 * @param {import('./scene.js').Scene} scene
 * @returns {Outcome}
 */
export function evaluateScene(engine, { mode, source }) {
  let program;
  try {
    program = mode === 'formula' ? engine.formula(source) : engine.template(source);
  } catch (error) {
    if (!(error instanceof TrigexError)) throw error;
    return { result: '', gloss: '', remarks: [remarkOn(error)], steps: [] };
  }
  const { value, error, findings } = program.explain();
  const warnings = findings.filter(({ kind }) => kind === 'warning')
    .map((warning) => ({ ...warning, details: [warning.detail].filter(Boolean) }));
  return {
    program,
    value,
    result: value === undefined ? '' : engine.format(value),
    gloss: glossOf(value, program.meaning),
    remarks: [...(error ? [remarkOn(error)] : []), ...warnings],
    steps: findings.filter(({ kind }) => kind === 'step' || STAGES[kind])
      .map(({ kind, text, detail }) => [text, STAGES[kind] ?? detail]),
  };
}
