import { putEntity } from './entity.js';
import type { Machine } from './machine.js';
import { asEntityId, asNameValue } from './shapes.js';
import { parseInOrder, readStateFile } from './state-file.js';
import { StateWriter } from './stores.js';
import type { Entity, EntityId, Keyed, StateFile, Store, Stores, Text, Vector } from './types.js';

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

  /** Replaces everything with a state file, as text or parsed. A faulty one changes nothing. */
  load(file: StateFile | string): void {
    const machine = this.#machine;
    machine.refuseIfRunning();
    const parsed = typeof file === 'string' ? parseInOrder(file) : file;
    const state = machine.createState();
    try {
      machine.replaceNames(readStateFile(parsed, new StateWriter(machine.library, state)));
    } catch (error) {
      machine.library.c.tx_state_free(state);
      throw error;
    }
    machine.replaceState(state);
  }

  /** Sets a bare name, such as the x of `x^2`. Set it before compiling a formula that reads it. */
  setName(name: string, value: number | Vector): void {
    this.#machine.refuseIfRunning();
    this.#machine.setName(name, asNameValue(value));
  }

  unsetName(name: string): void {
    this.#machine.refuseIfRunning();
    const names = this.#machine.names();
    if (names.delete(name)) this.#machine.replaceNames(names);
  }

  /** Sets a capture or a variable: `set('lists', 'order', ['MT', 'ST'])`. */
  set<S extends Store>(store: S, name: string, value: Stores[S]): void {
    this.#writer.set(store, name, value);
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
    this.#machine.refuseIfRunning();
    putEntity(this.#machine.library, this.#machine.state, entity);
  }

  /** Replaces all entities. */
  setEntities(entities: readonly Entity[]): void {
    const { library, state } = this.#machine;
    const writer = this.#writer;
    library.checkStatus(library.c.tx_entity_remove_all(state), 'cannot remove the entities');
    writer.putEntities(entities);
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

  /** The order that `${_party[1]}` counts in. If empty, that of the entities with InParty. */
  setPartyOrder(ids: readonly EntityId[]): void {
    this.#writer.setPartyOrder(ids);
  }
}
