import { TrigexError } from './error.js';
import { codePageHandler } from './host.js';
import { collector, listed, undisposed } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, type Structs, TX_REPOSITORY_FOLDER } from './native.js';
import { type Attribute, owners, type Part, readSiblings } from './part.js';
import { asText, unexpected } from './shapes.js';
import type { FileContent } from './types.js';

/** A pack that a player subscribes to. */
export type Repository = Structs['tx_repository'] & {
  /** Where Triggernometry caches it, from the configuration file's folder. */
  path: string;
  /** Reads that file, or an edited copy, with the player's switches and permissions. */
  read(file: FileContent): Pack;
};

/** A pack never changes. The garbage collector frees it, unless `dispose` has. */
export class Pack {
  /** @internal The parts that have been met so far. */
  readonly partAt = new Map<Pointer, Part>();
  readonly #machine: Machine;
  readonly #outermost: Part[];
  #parts: Part[] | undefined;
  #pointer: Pointer;

  /** @internal */
  constructor(machine: Machine, file: FileContent, repository: Pointer = 0) {
    const { library, plainEngine } = machine;
    const { c, raw } = library;
    machine.refuseIfRunning();
    this.#machine = machine;
    this.#pointer = repository
      ? c.tx_pack_read_repository(repository, file, codePageHandler(library))
      : c.tx_pack_read(plainEngine, file, codePageHandler(library));
    if (this.#pointer === 0) throw library.lastFileError();
    collector.register(this, raw.tx_pack_free.bind(undefined, this.#pointer), this);
    this.#outermost = readSiblings(library, this, c.tx_pack_root(this.#pointer));
  }

  /** Every part in the file's order, so the first is the outermost. */
  get parts(): readonly Part[] {
    const withInner = (part: Part): Part[] => [part, ...part.children.flatMap(withInner)];
    return this.#parts ??= this.#outermost.flatMap(withInner);
  }

  /** Those that a configuration file has enabled. They go after it, in this order. */
  get repositories(): Repository[] {
    const machine = this.#machine;
    const at = (index: number) =>
      machine.library.c.tx_pack_repository(this.pointerIn(machine), index);
    return listed(at).map((pointer, index) => {
      const repository = machine.library.read('tx_repository', pointer);
      const read = (file: FileContent) => new Pack(machine, file, at(index));
      return { ...repository, path: `${TX_REPOSITORY_FOLDER}/${repository.file}`, read };
    });
  }

  /** @internal */
  pointerIn(machine: Machine): Pointer {
    if (machine !== this.#machine) throw new TrigexError('usage', 'the pack has another engine');
    return undisposed(this.#pointer, 'pack');
  }

  /**
   * The file's text with new values for some attributes, and all else as it was. `engine.pack`
   * reads it. A key may also be a part and a name, which is added if the part lacks it.
   */
  edit(values: ReadonlyMap<Attribute | { part: Part; name: string }, string>): string {
    const { library } = this.#machine;
    const edits = [...values].map(([key, value]) => {
      const part = 'part' in key ? key.part : owners.get(key);
      if (part?.pack !== this) throw new TrigexError('usage', 'an attribute is of another pack');
      return { part: part.pointer, name: key.name, value: asText(value) };
    });
    return library.collectText((write) =>
      library.check(library.c.tx_pack_edit(this.pointerIn(this.#machine), edits, write)));
  }

  /** Frees the pack now. Its parts can still be read. */
  dispose(): void {
    this.#machine.refuseIfRunning();
    if ([...this.#machine.packsInUse].flat().includes(this)) {
      throw new TrigexError('usage', 'dispose of the simulator or test before its packs');
    }
    this.parts.forEach((part) => part.attributes); // while they can still be read
    collector.unregister(this);
    this.#machine.library.c.tx_pack_free(this.#pointer);
    this.#pointer = 0;
  }
}

/** @internal */
export function pointerOf(machine: Machine, pack: unknown): Pointer {
  if (!(pack instanceof Pack)) throw unexpected('a pack from engine.pack()', pack);
  return pack.pointerIn(machine);
}
