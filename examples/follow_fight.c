/* Checks a pack, then follows a log and calls out each cast: follow_fight PACK.xml LOG */
#include <stdio.h>

#include <trigex/fight.h>
#include <trigex/pack.h>

static void print_finding(void *user, const tx_pack_finding *found)
{
    printf("%s:%zu: %s\n", (const char *)user, found->line, found->finding->text);
}

int main(int argc, char **argv)
{
    static char bytes[1 << 24];
    FILE *pack_file = fopen(argc > 2 ? argv[1] : "examples/pack.xml", "rb");
    FILE *log_file = fopen(argc > 2 ? argv[2] : "examples/fight.log", "rb");
    tx_error error = {.message = "cannot open the files"};
    tx_engine *engine = tx_engine_new(NULL);
    size_t length = pack_file && log_file ? fread(bytes, 1, sizeof bytes, pack_file) : 0;
    tx_pack *pack = length ? tx_pack_read(engine, bytes, length, NULL, NULL, &error) : NULL;
    bool ok = pack && tx_check(engine, &pack, 1, print_finding, "pack", &error) == TX_OK;

    const char *call_out = "${_entity[${id}].Name} casts from ${_entity[${id}].XY}";
    tx_regex *regex = tx_regex_new(engine, "^.{15}\\S+ 14:(?<id>4.{7}):", TX_STRLEN, &error);
    tx_program *program = tx_compile(engine, TX_TEMPLATE, call_out, TX_STRLEN, &error);
    tx_state *state = tx_state_new(engine);
    tx_vm *vm = tx_vm_new(engine, state);
    tx_log *log = tx_log_new(engine, NULL, NULL);
    tx_world *world = tx_world_new(state, NULL, NULL);
    ok = ok && regex && program && vm && log && world;

    while (ok && length > 0) {
        length = fread(bytes, 1, 1 << 16, log_file); /* the last read gives 0, which ends the log */
        ok = tx_log_feed(log, bytes, length, &error) == TX_OK;
        for (const tx_line *line; ok && (line = tx_log_next(log));) {
            const char *event = tx_line_parsed(line, NULL);
            bool matched = false;
            tx_result result;
            ok = tx_world_apply(world, line, &error) == TX_OK &&
                 tx_regex_match(regex, event, TX_STRLEN, state, &matched, &error) == TX_OK;
            if (matched && (ok = tx_run(vm, program, &result, &error) == TX_OK))
                printf("%.14s %s\n", event, result.text);
        }
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);

    tx_world_free(world);
    tx_log_free(log);
    tx_vm_free(vm);
    tx_state_free(state);
    tx_program_free(program);
    tx_regex_free(regex);
    tx_pack_free(pack);
    tx_engine_free(engine);
    return !ok;
}
