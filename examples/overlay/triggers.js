/**
 * @typedef {object} Rule See rules.js.
 * @property {string} name
 * @property {string} regex
 * @property {string} [condition]
 * @property {string} [callout]
 * @property {string} [danger]
 * @property {string} [seconds]
 */

/** @typedef {Record<string, string>} Captures */

/** A rule, compiled once. */
export class Trigger {
  /**
   * @param {import('trigex').Engine} engine
   * @param {Rule} rule
   */
  constructor(engine, { name, regex, condition = '1', callout = '', danger, seconds = '5' }) {
    this.state = engine.state;
    this.name = name;
    this.regex = engine.regex(regex);
    this.condition = engine.formula(condition);
    this.callout = engine.template(callout);
    this.danger = danger === undefined ? undefined : engine.formula(danger);
    this.seconds = engine.formula(seconds);
  }

  /**
   * What to say and for how long, or undefined if the condition does not hold.
   * @param {Captures} captures
   */
  fire(captures) {
    this.state.setCaptures(captures);
    if (this.condition.run() === 0) return undefined;
    return { text: this.callout.run(), seconds: Number(this.seconds.run()) };
  }

  /**
   * For each point, whether it is in danger now. The area follows the entities as they move.
   * @param {Captures} captures
   * @param {{ x: Float64Array, y: Float64Array }} points
   */
  dangerAt(captures, points) {
    this.state.setCaptures(captures);
    return this.danger?.runColumns(points).x;
  }
}
