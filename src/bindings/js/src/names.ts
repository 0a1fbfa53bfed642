import { TrigexError } from './error.js';
import type { Library } from './library.js';
import type { Pointer } from './native.js';
import { asNameValue } from './shapes.js';
import type { Vector } from './types.js';

export type Names = ReadonlyMap<string, number | Vector>;

/** What bare names stand for in the game, as formulas: `{ me: 'vec(${_me.XY})' }`. */
export type Spellings = Readonly<Record<string, string>>;

interface Input {
  slot: number;
  /** Where its value is in `library.numbers`. */
  index: number;
  isVector: boolean;
}

interface Link {
  name: string;
  index: number;
  next: Link | undefined;
}

/** Comparing a name with so many others takes less time than one look-up in a Map. */
const FEW_NAMES = 8;

/** An engine's bare names, with their values in its VM. */
export class BareNames {
  /** Rises when a name or function comes or goes, so that programs know to compile again. */
  version = 0;
  /** The first few names that are numbers. */
  few: Link | undefined;
  readonly #library: Library;
  readonly #engine: Pointer<'tx_engine'>;
  readonly #firstIndex: number;
  /** The engine knows these too, but asking it would take longer than a formula does. */
  readonly #inputs = new Map<string, Input>();

  constructor(library: Library, engine: Pointer<'tx_engine'>, vm: Pointer<'tx_vm'>) {
    this.#library = library;
    this.#engine = engine;
    this.#firstIndex = library.c.tx_vm_inputs(vm) >> 3;
  }

  find(name: string): Input {
    const input = this.#inputs.get(name);
    if (input) return input;
    const hint = 'call state.setName first';
    throw new TrigexError('unknown-name', `'${name}' is not a bare name`, { hint });
  }

  values(): Map<string, number | Vector> {
    const { numbers } = this.#library;
    return new Map([...this.#inputs].map(([name, { index, isVector }]) =>
      [name, isVector ? [numbers[index], numbers[index + 1]] : numbers[index]]));
  }

  set(name: string, value: number | Vector): void {
    const isVector = typeof value !== 'number';
    if (isVector) asNameValue(value);
    const known = this.#inputs.get(name);
    const { index } = known?.isVector === isVector ? known : this.#bind(name, isVector);
    if (isVector) this.#library.numbers.set(value, index);
    else this.#library.numbers[index] = value;
  }

  #bind(name: string, isVector: boolean): Input {
    const { c } = this.#library;
    this.unset(name);
    const slot = c[isVector ? 'tx_bind_vector' : 'tx_bind_number'](this.#engine, name);
    if (slot < 0) throw this.#library.lastError();
    const input = { slot, index: this.#firstIndex + slot, isVector };
    this.#inputs.set(name, input);
    this.#chainFew();
    this.version++;
    return input;
  }

  unset(name: string): void {
    if (!this.#inputs.delete(name)) return;
    this.#chainFew();
    this.#library.c.tx_unbind(this.#engine, name);
    this.version++;
  }

  #chainFew(): void {
    const numbers = [...this.#inputs].filter(([, input]) => !input.isVector).slice(0, FEW_NAMES);
    this.few = undefined;
    for (const [name, { index }] of numbers.reverse()) this.few = { name, index, next: this.few };
  }

  /** Changes nothing if it fails. */
  replace(names: Names): void {
    const before = this.values();
    try {
      this.#become(names);
    } catch (error) {
      this.#become(before);
      throw error;
    }
  }

  #become(names: Names): void {
    for (const name of this.#inputs.keys()) if (!names.has(name)) this.unset(name);
    names.forEach((value, name) => this.set(name, value));
  }

  /** The list that tx_convert() takes. A name without a spelling stands for its value. */
  spell(spellings: Spellings): string[] {
    return [...this.values()].flatMap(([name, value]) => {
      if (Object.hasOwn(spellings, name)) return [name, spellings[name]];
      if (![value].flat().every(Number.isFinite)) return [];
      return [name, typeof value === 'number' ? String(value) : `vec(${value.join(', ')})`];
    });
  }
}
