// A pack's text overlays, which Triggernometry calls auras. The simulator reports each once, as it
// appears. Here it lives on as in Triggernometry: its text and its time to live are evaluated again
// and again, with its firing's captures.

/** @typedef {import('trigex').Report} Report */
/** @typedef {import('./callouts.js').Callout} Callout */
/** @typedef {Record<(typeof STORES)[number], Record<string, string>>} Scope */

const STORES = /** @type {const} */ (['captures', 'env', 'specials']);
/** How long an aura stays if its own time to live cannot be worked out. */
const FALLBACK_MS = 5000;

/**
 * Runs a task with a firing's values in the state, and then puts back what was there.
 * @template T
 * @param {import('trigex').State} state
 * @param {Scope} scope
 * @param {() => T} task
 */
function within(state, scope, task) {
  const before = STORES.flatMap((store) => Object.entries(scope[store]).map(([name, value]) => {
    const former = state.get(store, name);
    state.set(store, name, value);
    return { store, name, former };
  }));
  try {
    return task();
  } finally {
    for (const { store, name, former } of before) {
      if (former === undefined) state.unset(store, name);
      else state.set(store, name, former);
    }
  }
}

export class TextAuras {
  #engine;
  /** @type {WeakMap<Report, { scope: Scope, firedAt: number }>} */
  #firings = new WeakMap();
  /** @type {WeakMap<Callout, Report>} */
  #reports = new WeakMap();
  /** @type {Map<import('trigex').Attribute, import('trigex').Program<unknown> | undefined>} */
  #programs = new Map();

  /** @param {import('trigex').Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * Keeps what an aura will need of its firing.
   * @param {Report} report
   * @param {import('trigex').Firing} firing
   */
  remember(report, firing) {
    const layers = firing.save().slice(1).map((file) => JSON.parse(file));
    const scope = /** @type {Scope} */ (Object.fromEntries(STORES.map((store) =>
      [store, Object.assign({}, ...layers.map((layer) => layer[store]))])));
    const firedAt = report.time - Number(firing.expand('${_sincems}') ?? 0);
    this.#firings.set(report, { scope, firedAt });
  }

  /**
   * Turns a call-out into the aura of a report that was remembered.
   * @param {Report} report
   * @param {Callout} callout
   */
  animate(report, callout) {
    const firing = this.#firings.get(report);
    if (!firing) return;
    const { scope, firedAt } = firing;
    const life = report.part?.attributes.find(({ name, value }) =>
      name === 'TextAuraTTLTickExpression' && value.trim() !== '');
    this.#reports.set(callout, report);
    callout.isLasting = !life;
    callout.update = (now) => {
      scope.specials._sincems = String(now - firedAt);
      scope.specials._since = String(Math.floor((now - firedAt) / 1000));
      return within(this.#engine.state, scope, () => {
        callout.text = String(this.#evaluate(report.attribute) ?? callout.text);
        const left = life ? this.#evaluate(life) : 0;
        return typeof left === 'number' ? Math.trunc(left) >= 0 : now < report.time + FALLBACK_MS;
      });
    };
  }

  /**
   * Undefined if it fails.
   * @param {import('trigex').Attribute | undefined} attribute
   */
  #evaluate(attribute) {
    if (attribute && !this.#programs.has(attribute)) {
      const mode = attribute.use === 'formula' ? 'formula' : 'template';
      try {
        this.#programs.set(attribute, this.#engine[mode](attribute.value));
      } catch {
        this.#programs.set(attribute, undefined); // the pack's check names the fault
      }
    }
    return attribute && this.#programs.get(attribute)?.tryRun();
  }

  /**
   * A test for the call-outs that a report takes away. A new aura replaces one of the same name.
   * @param {Report} report
   * @returns {(callout: Callout) => boolean}
   */
  endedBy({ kind, name, text = '', trigger }) {
    const operation = kind === 'text-aura' ? '' : name;
    const regex = operation === 'DeactivateAuraRegex' ? this.#engine.regex(text) : undefined;
    return (callout) => {
      const aura = this.#reports.get(callout);
      if (!aura || operation === 'DeactivateAllAura') return Boolean(aura);
      if (operation === 'DeactivateAuraTrigger') return aura.trigger === trigger;
      if (regex) return regex.match(aura.name ?? '') !== null;
      return aura.name === (operation === 'DeactivateAura' ? text : name);
    };
  }
}
