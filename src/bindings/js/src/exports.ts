/** An address in the module's memory; 0 is NULL. */
export type Pointer = number;
/** A tx_status; 0 is success. */
export type Status = number;

/**
 * The C functions in use: those of include/trigex, and of glue.c. js.mk reads the names from this
 * list, so declaring a function here also exports it.
 */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  free(block: Pointer): void;

  tx_version(): Pointer;
  tx_status_name(status: Status): Pointer;
  tx_format_number(value: number, text: Pointer): number;

  js_engine_new(convertsChinese: boolean): Pointer;
  tx_engine_free(engine: Pointer): void;
  tx_engine_set_limit(engine: Pointer, limit: number, value: number): Status;
  tx_engine_limit(engine: Pointer, limit: number): number;
  tx_bind_number(engine: Pointer, name: Pointer, error: Pointer): number;
  tx_bind_vector(engine: Pointer, name: Pointer, error: Pointer): number;
  js_bind_function(
    engine: Pointer, name: Pointer, minArgs: number, maxArgs: number, handle: number,
    error: Pointer,
  ): Status;

  tx_compile(engine: Pointer, mode: number, text: Pointer, size: number, error: Pointer): Pointer;
  tx_program_free(program: Pointer): void;

  tx_vm_new(engine: Pointer, state: Pointer): Pointer;
  tx_vm_free(vm: Pointer): void;
  tx_vm_set_state(vm: Pointer, state: Pointer): Status;
  tx_vm_inputs(vm: Pointer): Pointer;
  tx_vm_set_option(vm: Pointer, option: number, on: boolean): Status;
  tx_vm_seed(vm: Pointer, seed: bigint): void;
  js_vm_set_host(vm: Pointer, special: boolean, entityById: boolean, entityAt: boolean): Status;
  tx_reply_text(reply: Pointer, text: Pointer, size: number): Status;
  tx_reply_error(reply: Pointer, message: Pointer): void;

  tx_run(vm: Pointer, program: Pointer, result: Pointer, error: Pointer): Status;
  tx_run_columns(
    vm: Pointer, program: Pointer, inputs: Pointer, inputCount: number, rows: number,
    xs: Pointer, ys: Pointer, failed: Pointer, error: Pointer,
  ): Status;
  tx_comparison(name: Pointer): number;
  tx_compare(
    vm: Pointer, comparison: number, left: Pointer, right: Pointer, holds: Pointer, error: Pointer,
  ): Status;

  tx_state_new(engine: Pointer): Pointer;
  tx_state_free(state: Pointer): void;
  tx_set(
    state: Pointer, store: number, name: Pointer, text: Pointer, size: number, error: Pointer,
  ): Status;
  tx_set_empty(state: Pointer, store: number, name: Pointer, error: Pointer): Status;
  tx_list_push(
    state: Pointer, store: number, name: Pointer, text: Pointer, size: number, error: Pointer,
  ): Status;
  tx_dict_set(
    state: Pointer, store: number, name: Pointer, key: Pointer, text: Pointer, size: number,
    error: Pointer,
  ): Status;
  tx_table_set(
    state: Pointer, store: number, name: Pointer, column: number, row: number, text: Pointer,
    size: number, error: Pointer,
  ): Status;
  tx_unset(state: Pointer, store: number, name: Pointer): Status;
  tx_unset_all(state: Pointer, store: number): Status;

  tx_entity_add(state: Pointer, id: number, error: Pointer): Pointer;
  tx_entity_remove(state: Pointer, id: number): Status;
  tx_entity_remove_all(state: Pointer): Status;
  tx_set_player(state: Pointer, id: number): Status;
  tx_set_party_order(state: Pointer, ids: Pointer, count: number): Status;
  tx_property(name: Pointer): number;
  tx_entity_set_number(entity: Pointer, property: number, value: number, error: Pointer): Status;
  tx_entity_set_text(
    entity: Pointer, property: number, text: Pointer, size: number, error: Pointer,
  ): Status;
  tx_entity_set_effects(entity: Pointer, effects: Pointer, count: number, error: Pointer): Status;
  tx_property_type_of(property: number): number;

  js_program_reads(program: Pointer): Status;
  tx_program_meaning(program: Pointer): number;
  js_lint(engine: Pointer, mode: number, text: Pointer, size: number): Status;
  js_explain(vm: Pointer, program: Pointer, result: Pointer, error: Pointer): Status;
  tx_topic_at(kind: number, index: number): Pointer;
}
