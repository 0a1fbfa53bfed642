/* A host written for release 1.0. Like all in this folder, it is never brought up to date. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "prototypes.h"

static void *allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    *(size_t *)user += new_size - old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static double now(void *user)
{
    (void)user;
    return 1700000000000.0;
}

static double twice(void *user, const double *args, size_t count)
{
    (void)user, (void)count;
    return 2 * args[0];
}

static tx_answer special(void *user, const char *body, size_t length, tx_reply *reply)
{
    (void)user;
    if (strcmp(body, "_since") != 0 && strcmp(body, "_const[Port]") != 0)
        return TX_NOT_FOUND;
    tx_reply_text(reply, body, length);
    return TX_FOUND;
}

static tx_answer entity_by_id(void *user, uint32_t id, tx_entity *entity)
{
    (void)user;
    tx_entity_set_number(entity, tx_property("X"), id % 256, NULL);
    return TX_FOUND;
}

static void print_item(void *user, const tx_item *item)
{
    (void)user;
    printf("item %s %zu %zu %.*s\n", item->name, item->column, item->row, (int)item->length,
           item->text ? item->text : "");
}

static void print_read(void *user, const tx_read *read)
{
    (void)user;
    printf("read %d %d %s\n", (int)read->kind, read->store, read->name);
}

static void print_finding(void *user, const tx_finding *finding)
{
    (void)user;
    printf("finding %d %s %zu %zu\n", (int)finding->kind, finding->code, finding->start,
           finding->end);
}

static void show(tx_engine *engine, tx_vm *vm, tx_mode mode, const char *source)
{
    tx_error error;
    tx_result result;
    tx_program *program = tx_compile(engine, mode, source, TX_STRLEN, &error);
    if (!program || tx_run(vm, program, &result, &error) != TX_OK)
        printf("error %d at %zu to %zu\n", (int)error.code, error.start, error.end);
    else if (result.type == TX_TEXT)
        puts(result.text);
    else
        printf("%g %g\n", result.x, result.type == TX_VECTOR ? result.y : 0);
    tx_program_free(program);
}

static void use_formulas(tx_engine *engine, tx_vm *vm)
{
    int x = tx_bind_number(engine, "x", NULL), me = tx_bind_vector(engine, "me", NULL);
    tx_bind_function(engine, "twice", 1, 1, twice, NULL, NULL);
    tx_vm_inputs(vm)[x] = 0.8;
    tx_vm_inputs(vm)[me] = 103;
    tx_vm_inputs(vm)[me + 1] = 104;
    show(engine, vm, TX_FORMULA, "twice(roundir(x, -4))");
    show(engine, vm, TX_FORMULA, "knockback(me, vec(100, 100), 10)");
    show(engine, vm, TX_FORMULA, "1 + distanse(0, 0, 3, 4)");

    tx_program *square = tx_compile(engine, TX_FORMULA, "x * x", TX_STRLEN, NULL);
    const double xs[] = {2, 3}, *inputs[] = {xs};
    double squares[2] = {0};
    size_t failed = 0;
    tx_run_columns(vm, square, inputs, 1, 2, squares, NULL, &failed, NULL);
    printf("columns %g %g, %zu failed\n", squares[0], squares[1], failed);
    tx_program_free(square);

    tx_vec2 point = tx_vec2_make(3, 4);
    printf("geometry %g %g\n", tx_vec2_length(point), tx_heading_sector(0.5, 4));
}

static void use_variables(tx_engine *engine, tx_state *state, tx_vm *vm)
{
    tx_set(state, TX_SCALARS, "side", "east", TX_STRLEN, NULL);
    tx_set(state, TX_ENV, "Range", "8", TX_STRLEN, NULL);
    tx_set_capture(state, tx_capture_slot(state, "x", NULL), "103.5", 5, NULL);
    tx_list_push(state, TX_LISTS, "order", "first", TX_STRLEN, NULL);
    tx_dict_set(state, TX_PERSISTENT_DICTS, "sides", "7CD2", "in", TX_STRLEN, NULL);
    tx_table_set(state, TX_TABLES, "spots", 1, 1, "北", TX_STRLEN, NULL);
    const char *all = "${v:side} ${env:Range} ${n:${x} - 100} ${l:order[1]} ${pd:sides[7CD2]} "
                      "${t:spots[1][1]} [${v:missing}]";
    show(engine, vm, TX_TEMPLATE, all);
    tx_vm_misses(vm, print_read, NULL);
    tx_state_visit(state, TX_LISTS, print_item, NULL);
    tx_lint(engine, TX_FORMULA, "${v:side} + sqr(2)", TX_STRLEN, print_finding, print_read, NULL);
}

static void use_entities(tx_engine *engine, tx_state *state, tx_vm *vm)
{
    tx_entity *player = tx_entity_add(state, 0x10000001, NULL);
    tx_entity_set_text(player, tx_property("Name"), "Alpha", TX_STRLEN, NULL);
    tx_entity_set_number(player, tx_property("X"), 104, NULL);
    tx_entity_set_effects(player, &(tx_effect){0xE01, 2, 7.5F}, 1, NULL);
    tx_set_player(state, 0x10000001);
    show(engine, vm, TX_TEMPLATE, "${_me} ${_me.X} ${_me.StatusTimer(0xE01)}");

    /* The size is that of release 1.0's struct. */
    tx_host host = {.size = offsetof(tx_host, entity_at) + sizeof host.entity_at,
                    .special = special,
                    .entity_by_id = entity_by_id};
    tx_vm_set_host(vm, &host);
    show(engine, vm, TX_TEMPLATE, "${_since} ${_const[Port]} ${_entity[40000011].X}");
}

int main(void)
{
    size_t bytes = 0;
    tx_services services = {.size = offsetof(tx_services, reserved) + sizeof(void *), .now = now};
    tx_config config = {.size = offsetof(tx_config, services) + sizeof(void *),
                        .allocate = allocate,
                        .allocate_user = &bytes,
                        .services = &services};
    tx_engine *engine = tx_engine_new(&config);
    tx_state *state = tx_state_new(engine);
    tx_vm *vm = tx_vm_new(engine, state);
    use_formulas(engine, vm);
    use_variables(engine, state, vm);
    use_entities(engine, state, vm);
    show(engine, vm, TX_FORMULA, "nextETms(0)");
    tx_vm_free(vm);
    tx_state_free(state);
    tx_engine_free(engine);
    printf("%zu bytes left\n", bytes);
    return 0;
}
