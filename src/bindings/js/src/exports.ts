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
  tx_language_of(tag: Pointer): number;
  tx_translate(language: number, message: Pointer, text: Pointer, size: number): number;

  js_callback(index: number): Pointer;
  js_engine_new(convertsChinese: boolean): Pointer;
  tx_engine_free(engine: Pointer): void;
  tx_engine_set_limit(engine: Pointer, limit: number, value: number): Status;
  tx_bind_number(engine: Pointer, name: Pointer, error: Pointer): number;
  tx_bind_vector(engine: Pointer, name: Pointer, error: Pointer): number;
  tx_bind_function(
    engine: Pointer, name: Pointer, minArgs: number, maxArgs: number, call: Pointer, user: number,
    error: Pointer,
  ): Status;

  tx_compile(engine: Pointer, mode: number, text: Pointer, size: number, error: Pointer): Pointer;
  tx_program_free(program: Pointer): void;

  tx_vm_new(engine: Pointer, state: Pointer): Pointer;
  tx_vm_free(vm: Pointer): void;
  tx_vm_inputs(vm: Pointer): Pointer;
  tx_vm_set_option(vm: Pointer, option: number, on: boolean): Status;
  tx_vm_seed(vm: Pointer, seed: bigint): void;
  js_vm_set_host(
    vm: Pointer, special: boolean, entityById: boolean, entityAt: boolean, world: Pointer,
  ): Status;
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

  tx_regex_new(engine: Pointer, pattern: Pointer, size: number, error: Pointer): Pointer;
  tx_regex_free(regex: Pointer): void;
  tx_regex_match(
    regex: Pointer, text: Pointer, size: number, state: Pointer, matched: Pointer, error: Pointer,
  ): Status;

  tx_state_new(engine: Pointer): Pointer;
  tx_state_free(state: Pointer): void;
  tx_state_clear(state: Pointer): Status;
  tx_state_base(state: Pointer): Pointer;
  tx_state_visit(state: Pointer, store: number, visit: Pointer, user: 0): void;
  tx_size(state: Pointer, store: number, name: Pointer, columns: Pointer, rows: Pointer): number;
  tx_get(
    state: Pointer, store: number, name: Pointer, column: number, row: number, item: Pointer,
  ): number;
  tx_state_read(
    state: Pointer, bytes: Pointer, size: number, visit: Pointer, user: 0, error: Pointer,
  ): Status;
  tx_state_write(
    state: Pointer, names: Pointer, count: number, write: Pointer, user: 0, error: Pointer,
  ): Status;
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
  tx_property_name(property: number): Pointer;
  tx_player(state: Pointer): number;
  tx_entity_find(state: Pointer, id: number): Pointer;
  tx_entity_next(state: Pointer, entity: Pointer): Pointer;
  tx_entity_number(entity: Pointer, property: number): number;
  tx_entity_text(entity: Pointer, property: number): Pointer;
  tx_entity_effects(entity: Pointer, count: Pointer): Pointer;

  tx_program_reads(program: Pointer, visit: Pointer, user: 0): Status;
  tx_program_meaning(program: Pointer): number;
  tx_lint(
    engine: Pointer, mode: number, text: Pointer, size: number, report: Pointer, visit: 0, user: 0,
  ): Status;
  tx_explain(
    vm: Pointer, program: Pointer, report: Pointer, user: 0, result: Pointer, error: Pointer,
  ): Status;
  tx_topic_at(kind: number, index: number): Pointer;
  tx_complete(
    engine: Pointer, state: Pointer, mode: number, text: Pointer, size: number, offer: Pointer,
    user: 0,
  ): Status;
  tx_highlight(
    engine: Pointer, mode: number, text: Pointer, size: number, visit: Pointer, user: 0,
  ): Status;
  tx_signature_help(
    engine: Pointer, mode: number, text: Pointer, size: number, visit: Pointer, user: 0,
  ): Status;
  tx_convert(
    engine: Pointer, inputs: Pointer, mode: number, text: Pointer, size: number, write: Pointer,
    user: 0, error: Pointer,
  ): Status;

  tx_pack_read(
    engine: Pointer, bytes: Pointer, size: number, convert: Pointer, user: 0, error: Pointer,
  ): Pointer;
  tx_pack_free(pack: Pointer): void;
  tx_pack_text(pack: Pointer, size: Pointer): Pointer;
  tx_pack_root(pack: Pointer): Pointer;
  tx_part_attribute(part: Pointer, index: number): Pointer;
  tx_check(
    engine: Pointer, packs: Pointer, count: number, report: Pointer, user: 0, error: Pointer,
  ): Status;

  tx_log_new(engine: Pointer, warn: Pointer, user: 0): Pointer;
  tx_log_free(log: Pointer): void;
  tx_log_feed(log: Pointer, bytes: Pointer, size: number, error: Pointer): Status;
  tx_log_next(log: Pointer): Pointer;
  tx_log_read_line(log: Pointer, text: Pointer, size: number, error: Pointer): Pointer;
  tx_line_number(line: Pointer): number;
  tx_line_type(line: Pointer): number;
  tx_line_time(line: Pointer): number;
  tx_line_utc_offset(line: Pointer): number;
  tx_line_network(line: Pointer, size: 0): Pointer;
  tx_line_parsed(line: Pointer, size: 0): Pointer;
  tx_world_set_player(world: Pointer, nameOrId: Pointer, error: Pointer): Status;
  tx_world_set_zone(world: Pointer, name: Pointer, id: number, error: Pointer): Status;
  tx_world_apply(world: Pointer, line: Pointer, error: Pointer): Status;
  tx_world_time(world: Pointer): number;
  tx_world_set_time(world: Pointer, time: number): void;
  tx_world_zone(world: Pointer): Pointer;
  tx_world_zone_id(world: Pointer): number;
  tx_world_party(world: Pointer, ids: Pointer): number;
  tx_world_pull(world: Pointer): Pointer;

  tx_simulator_new(engine: Pointer, state: Pointer, world: 0, report: Pointer, user: 0): Pointer;
  tx_simulator_free(simulator: Pointer): void;
  tx_simulator_add_pack(simulator: Pointer, pack: Pointer, error: Pointer): Status;
  tx_simulator_set_option(simulator: Pointer, option: number, on: boolean): Status;
  tx_simulator_seed(simulator: Pointer, seed: bigint): void;
  tx_simulator_world(simulator: Pointer): Pointer;
  tx_simulator_vm(simulator: Pointer): Pointer;
  tx_simulator_play(simulator: Pointer, line: Pointer, error: Pointer): Status;
  tx_simulator_run_until(simulator: Pointer, time: number, error: Pointer): Status;
  tx_simulator_time(simulator: Pointer): number;
  tx_simulator_next_due(simulator: Pointer): number;
  tx_simulator_watch(simulator: Pointer, trigger: Pointer): Status;
  tx_simulator_why(simulator: Pointer, trigger: Pointer, report: Pointer, user: 0): Status;
}
