/* Prints what a pack says as log lines arrive: simulate_pack PACK.xml < LOG */
#include <stdio.h>
#include <string.h>

#include <trigex/simulate.h>

static void print_speech(void *user, const tx_report *report)
{
    (void)user;
    if (report->type == TX_REPORT_EFFECT && strcmp(report->kind, "tts") == 0)
        printf("%s: %s\n", report->trigger->name, report->text);
}

int main(int argc, char **argv)
{
    static char text[1 << 24];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    tx_error error = {.message = "cannot open the pack"};
    tx_engine *engine = tx_engine_new(NULL);
    tx_state *state = tx_state_new(engine);
    tx_simulator *simulator = tx_simulator_new(engine, state, NULL, print_speech, NULL);
    size_t length = file ? fread(text, 1, sizeof text, file) : 0;
    tx_pack *pack = file ? tx_pack_read(engine, text, length, NULL, NULL, &error) : NULL;
    bool ok = simulator && pack && tx_simulator_add_pack(simulator, pack, &error) == TX_OK;

    while (ok && fgets(text, sizeof text, stdin))
        ok = tx_simulator_feed(simulator, text, strcspn(text, "\r\n"), &error) == TX_OK;
    ok = ok && tx_simulator_run_until(simulator, tx_simulator_time(simulator) + TX_RUN_ON,
                                      &error) == TX_OK;
    if (!ok)
        fprintf(stderr, "%s\n", error.message);

    tx_simulator_free(simulator);
    tx_pack_free(pack);
    tx_state_free(state);
    tx_engine_free(engine);
    return !ok;
}
