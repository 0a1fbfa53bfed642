import { formatId, listEntities, propertyNames, putEntity, readEntity } from './entity.js';
import { within } from './error.js';
import type { Library } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, TxStore } from './native.js';
import { asArray, asEntityId, asEntries } from './shapes.js';
import { loadStateFiles, writeStateFile } from './state-file.js';
import { readStored, storeOf, writeStored } from './stores.js';
import type {
  Entity, EntityId, FileContent, Keyed, StateFile, Store, Stored, Stores, Text, Vector,
} from './types.js';

/** What expressions read. A program that was compiled once sees every later change. */
export class State {
  readonly #machine: Machine;
  readonly #library: Library;

  /** @internal */
  constructor(machine: Machine) {
    this.#machine = machine;
    this.#library = machine.library;
  }

  /** The tx_state, for a change, which a callback must not make. */
  get #target(): Pointer<'tx_state'> {
    this.#machine.refuseIfRunning();
    return this.#machine.state;
  }

  /** Makes a change to the scratch state first, so that one that throws changes nothing. */
  #rehearse(change: (state: Pointer<'tx_state'>) => void): void {
    const [target, { scratch }] = [this.#target, this.#machine];
    this.#library.c.tx_entity_remove_all(scratch);
    change(scratch);
    change(target);
  }

  /**
   * Replaces everything with a state file: its text, its bytes or the parsed object. Further files
   * are laid over the first. If one is faulty, nothing changes.
   */
  load(file: StateFile | FileContent, ...more: (StateFile | FileContent)[]): void {
    this.#machine.refuseIfRunning();
    loadStateFiles(this.#machine, [file, ...more]);
  }

  /** The text of a state file: everything but the defaults of packs' settings. */
  save(): string {
    const { library, state, names, follower } = this.#machine;
    return writeStateFile(library, state, names.values(), follower?.simulator);
  }

  /**
   * Reads a capture or a variable back. Undefined if it is not set. A value that will be set again
   * should be read `toStore`, which keeps the marks by which a stranger's `${...}` stays text.
   */
  get<S extends Store>(store: S, name: string, { toStore = false } = {}): Stored<S> | undefined {
    const { library, state } = this.#machine;
    return readStored(library, state, storeOf(store), name, toStore) as Stored<S> | undefined;
  }

  /** A variable as the one line of text that `setTyped` reads. */
  getTyped(store: Store, name: string): string {
    const { library, state } = this.#machine;
    return library.collectText((write) =>
      library.check(library.c.tx_get_typed(state, storeOf(store), name, write)));
  }

  /** The names that a store has, in the order in which they were first set. */
  keys(store: Store): string[] {
    const { library, state } = this.#machine;
    return [...new Set(library.collect('tx_item', ({ name }) => name, (visit) =>
      library.c.tx_state_visit(state, storeOf(store), visit)))];
  }

  /** Copies of the entities. Naming the properties that are wanted makes this much quicker. */
  entities(properties?: readonly string[]): Entity[] {
    return listEntities(this.#library, this.#machine.state, properties);
  }

  entity(
    id: EntityId, properties: readonly string[] = propertyNames(this.#library),
  ): Entity | undefined {
    const { library, state } = this.#machine;
    const entity = library.c.tx_entity_find(state, asEntityId(id));
    return entity === 0 ? undefined : readEntity(library, entity, properties);
  }

  /** The ID of `${_me}`, as 8 hex digits. */
  get player(): string | undefined {
    const id = this.#library.c.tx_player(this.#machine.state);
    return id === 0 ? undefined : formatId(id);
  }

  /** Sets a bare name, such as the x of `x^2`. Set it before compiling a formula that reads it. */
  setName(name: string, value: number | Vector): void {
    const machine = this.#machine;
    machine.refuseIfRunning();
    // V8 inlines only so much code into a host's loop, so the usual case is kept short, and here.
    let link = machine.names.few;
    while (link !== undefined && link.name !== name) link = link.next;
    if (link === undefined || typeof value !== 'number') machine.names.set(name, value);
    else machine.library.numbers[link.index] = value;
  }

  unsetName(name: string): void {
    this.#machine.refuseIfRunning();
    this.#machine.names.unset(name);
  }

  /** Sets a capture or a variable: `set('lists', 'order', ['MT', 'ST'])`. */
  set<S extends Store>(store: S, name: string, value: Stores[S]): void {
    writeStored(this.#library, this.#target, storeOf(store), name, value);
  }

  /** Sets a variable as people type it: 'a, b', 'a=1, b=2' or 'a, b | c, d'. */
  setTyped(store: Store, name: string, text: string): void {
    this.#library.check(this.#library.c.tx_set_typed(this.#target, storeOf(store), name, text));
  }

  /** Removes one name from a store, or without a name all of them. */
  unset(store: Store, name?: string): void {
    const { c } = this.#library;
    const status = name === undefined
      ? c.tx_unset_all(this.#target, storeOf(store))
      : c.tx_unset(this.#target, storeOf(store), name);
    this.#library.checkStatus(status, `cannot remove from ${store}`);
  }

  /** Replaces all captures, as with what `Regex.match` gives. */
  setCaptures(captures: Keyed<Text>): void {
    this.unset('captures');
    for (const [name, value] of asEntries(captures)) {
      if (value === undefined) continue;
      within(name, () => writeStored(this.#library, this.#target, TxStore.captures, name, value));
    }
  }

  /** Adds an entity, or changes the given properties of the one that has its ID. */
  setEntity(entity: Entity): void {
    this.#rehearse((state) => putEntity(this.#library, state, entity));
  }

  /** Replaces all entities. */
  setEntities(entities: readonly Entity[]): void {
    const library = this.#library;
    this.#rehearse((state) => {
      library.checkStatus(library.c.tx_entity_remove_all(state), 'cannot remove the entities');
      asArray(entities).forEach((entity, index) =>
        within(`entity ${index + 1}`, () => putEntity(library, state, entity)));
    });
  }

  removeEntity(id: EntityId): void {
    const status = this.#library.c.tx_entity_remove(this.#target, asEntityId(id));
    this.#library.checkStatus(status, 'cannot remove the entity');
  }

  /** Who `${_me}` is. 0 is no one. */
  setPlayer(id: EntityId): void {
    const status = this.#library.c.tx_set_player(this.#target, asEntityId(id));
    this.#library.checkStatus(status, 'cannot set the player');
  }

  /** The order that `${_party[1]}` counts in. If empty, the player and then by job. */
  setPartyOrder(ids: readonly EntityId[]): void {
    const status = this.#library.c.tx_set_party_order(this.#target, asArray(ids).map(asEntityId));
    this.#library.checkStatus(status, 'a party has at most 8 members');
  }
}
