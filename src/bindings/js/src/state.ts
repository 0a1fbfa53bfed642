import { formatId, listEntities, propertyNames, putEntity, readEntity } from './entity.js';
import type { Machine } from './machine.js';
import type { Pointer } from './native.js';
import { asEntityId, enumValue } from './shapes.js';
import { loadStateFiles, writeStateFile } from './state-file.js';
import { readStored, StateWriter, STORES } from './stores.js';
import type {
  Entity, EntityId, FileContent, Keyed, StateFile, Store, Stored, Stores, Text, Vector,
} from './types.js';

/** What expressions read. A program that was compiled once sees every later change. */
export class State {
  readonly #machine: Machine;

  /** @internal */
  constructor(machine: Machine) {
    this.#machine = machine;
  }

  get #writer(): StateWriter {
    this.#machine.refuseIfRunning();
    return new StateWriter(this.#machine.library, this.#machine.state);
  }

  /** Throws whatever the change would throw, and changes nothing. */
  #rehearse(change: (scratch: Pointer) => void): void {
    const { library, scratch } = this.#machine;
    this.#machine.refuseIfRunning();
    library.c.tx_state_clear(scratch);
    change(scratch);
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
    return readStored(library, state, store, name, toStore) as Stored<S> | undefined;
  }

  /** A variable as the one line of text that `setTyped` reads. */
  getTyped(store: Store, name: string): string {
    const { library, state } = this.#machine;
    const { c, error } = library;
    return library.withName(name, (pointer) => library.collectText((...write) => library.check(
      c.tx_get_typed(state, enumValue(STORES, store, 'store'), pointer, ...write, error)))) ?? '';
  }

  /** The names that a store has, in the order in which they were first set. */
  keys(store: Store): string[] {
    const { library, state } = this.#machine;
    return [...new Set(library.collect('tx_item', ({ name }) => name, (...visit) =>
      library.c.tx_state_visit(state, enumValue(STORES, store, 'store'), ...visit)))];
  }

  /** Copies of the entities. Naming the properties that are wanted makes this much quicker. */
  entities(properties?: readonly string[]): Entity[] {
    return listEntities(this.#machine.library, this.#machine.state, properties);
  }

  entity(
    id: EntityId, properties: readonly string[] = propertyNames(this.#machine.library),
  ): Entity | undefined {
    const { library, state } = this.#machine;
    const entity = library.c.tx_entity_find(state, asEntityId(id));
    return entity === 0 ? undefined : readEntity(library, entity, properties);
  }

  /** The ID of `${_me}`, as 8 hex digits. */
  get player(): string | undefined {
    const id = this.#machine.library.c.tx_player(this.#machine.state);
    return id === 0 ? undefined : formatId(id);
  }

  /** Sets a bare name, such as the x of `x^2`. Set it before compiling a formula that reads it. */
  setName(name: string, value: number | Vector): void {
    this.#machine.refuseIfRunning();
    this.#machine.names.set(name, value);
  }

  unsetName(name: string): void {
    this.#machine.refuseIfRunning();
    this.#machine.names.unset(name);
  }

  /** Sets a capture or a variable: `set('lists', 'order', ['MT', 'ST'])`. */
  set<S extends Store>(store: S, name: string, value: Stores[S]): void {
    this.#writer.set(store, name, value);
  }

  /** Sets a variable as people type it: 'a, b', 'a=1, b=2' or 'a, b | c, d'. */
  setTyped(store: Store, name: string, text: string): void {
    const { library, state } = this.#machine;
    const { c, error } = library;
    this.#machine.refuseIfRunning();
    library.check(library.withName(name, (pointer) => library.withText(text, (...typed) =>
      c.tx_set_typed(state, enumValue(STORES, store, 'store'), pointer, ...typed, error))));
  }

  /** Removes one name from a store, or without a name all of them. */
  unset(store: Store, name?: string): void {
    this.#writer.unset(store, name);
  }

  /** Replaces all captures, as with what `Regex.match` gives. */
  setCaptures(captures: Keyed<Text>): void {
    const writer = this.#writer;
    writer.unset('captures');
    writer.setAll('captures', captures);
  }

  /** Adds an entity, or changes the given properties of the one that has its ID. */
  setEntity(entity: Entity): void {
    const { library, state } = this.#machine;
    this.#rehearse((scratch) => putEntity(library, scratch, entity));
    putEntity(library, state, entity);
  }

  /** Replaces all entities. */
  setEntities(entities: readonly Entity[]): void {
    const { library, state } = this.#machine;
    this.#rehearse((scratch) => new StateWriter(library, scratch).putEntities(entities));
    library.checkStatus(library.c.tx_entity_remove_all(state), 'cannot remove the entities');
    this.#writer.putEntities(entities);
  }

  removeEntity(id: EntityId): void {
    const { library, state } = this.#machine;
    this.#machine.refuseIfRunning();
    library.checkStatus(
      library.c.tx_entity_remove(state, asEntityId(id)), 'cannot remove the entity');
  }

  /** Who `${_me}` is. 0 is no one. */
  setPlayer(id: EntityId): void {
    this.#writer.setPlayer(id);
  }

  /** The order that `${_party[1]}` counts in. If empty, the player and then by job. */
  setPartyOrder(ids: readonly EntityId[]): void {
    this.#writer.setPartyOrder(ids);
  }
}
