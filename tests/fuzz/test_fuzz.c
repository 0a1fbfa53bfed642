/* A pack's test: reading it, and its first runs on a small pack. The input is also taken as a log,
 * and a test that is made from that must be one as the maker wrote it. */
#include <string.h>

#include "fuzz/target.h"
#include "trigex/pack_test.h"

enum { MOST_PLAYED = 3 };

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

static void make_test(const tx_engine *engine, const tx_pack *pack, const uint8_t *data,
                      size_t size)
{
    tx_test_maker *maker = tx_test_maker_new(engine, NULL);
    tx_test_maker_add_pack(maker, pack, "a.xml", NULL);
    tx_test_maker_feed(maker, data, size, NULL);
    tx_test_maker_feed(maker, "", 0, NULL);
    const char *text = tx_test_maker_write(maker, NULL);
    require(!text || (is_utf8_string(text) && tx_test_is_unedited(text, strlen(text))));
    tx_test_maker_free(maker);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const tx_engine *engine = shared_trial()->engine;
    tx_error error;
    tx_pack *pack = tx_pack_read(engine, xml, sizeof xml - 1, NULL, NULL, NULL);
    tx_test *test = tx_test_read(engine, (const char *)data, size, &error);
    if (test) {
        require(tx_test_add_pack(test, pack, NULL) == TX_OK);
        play_runs(test);
    } else {
        check_error(&error);
    }
    tx_test_free(test);
    make_test(engine, pack, data, size);
    tx_pack_free(pack);
    return 0;
}
