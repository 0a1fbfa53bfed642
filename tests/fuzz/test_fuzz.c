/* A pack's test: reading it, and its first runs on a small pack. */
#include <string.h>

#include "fuzz/target.h"
#include "support/heap.h"
#include "trigex/pack_test.h"

/* A changed digit can ask for 100,000 runs, which take seconds to list under the sanitizers. So
 * memory runs out after this many requests. */
enum { MOST_REQUESTS = 5000, MOST_PLAYED = 2 };

static const char xml[] =
    "<TriggernometryExport><ExportedTrigger Enabled='true' Name='By hand' "
    "RegularExpression=' (14|00):(.*)|^go'><Actions><Action OrderNumber='1' ActionType='UseTTS' "
    "ExecutionDelayExpression='100' UseTTSTextExpression='${_me.Name} ${2}'/></Actions>"
    "</ExportedTrigger></TriggernometryExport>";

static void check_error(const tx_error *error)
{
    require(error->code != TX_OK && is_utf8_string(error->message) && is_utf8_string(error->hint));
    require(is_utf8_string(error->pasted) && error->pasted_end <= strlen(error->pasted));
}

static void count_report(void *count, const tx_report *report)
{
    *(size_t *)count += report->type == TX_REPORT_EFFECT;
}

/* A run must end the same way whether or not it is watched. */
static void play_runs(tx_test *test)
{
    tx_error error;
    for (size_t i = 0, effects = 0; i < MOST_PLAYED && i < tx_test_summarize(test)->run_count;
         i++) {
        const tx_test_run *run = tx_test_play(test, i, NULL, NULL, &error);
        if (!run) {
            check_error(&error);
            return;
        }
        size_t line = run->failure ? run->failure->line : SIZE_MAX;
        require(is_utf8_string(run->label));
        require(!run->failure ||
                (is_utf8_string(run->failure->message) && is_utf8_string(run->failure->hint)));
        run = tx_test_play(test, i, count_report, &effects, &error);
        require(!run || line == (run->failure ? run->failure->line : SIZE_MAX));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static tx_pack *pack;
    if (!pack)
        pack = tx_pack_read(shared_trial()->engine, xml, sizeof xml - 1, NULL, NULL, NULL);
    heap memory = {.fail_at = MOST_REQUESTS, .keeps_failing = true};
    tx_engine *engine = heap_engine(&memory, NULL);
    tx_error error;
    tx_test *test = tx_test_read(engine, (const char *)data, size, &error);
    if (test && tx_test_add_pack(test, pack, &error) == TX_OK)
        play_runs(test);
    else
        check_error(&error);
    tx_test_free(test);
    tx_engine_free(engine);
    require(memory.in_use == 0 && memory.misuses == 0);
    return 0;
}
