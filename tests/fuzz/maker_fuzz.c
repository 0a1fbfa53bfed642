/* Making a test from a log. The input is the lines that follow a player's, and a pack reads most of
 * them aloud. Wherever they have that player's name or ID, the test must not. */
#include <string.h>

#include "base/str.h"
#include "fuzz/target.h"
#include "trigex/pack_test.h"

static const char xml[] =
    "<TriggernometryExport><ExportedTrigger Enabled='true' Name='Reader' "
    "RegularExpression=' (?!02)[0-9A-F]+:(.*)'><Actions><Action ActionType='UseTTS' "
    "UseTTSTextExpression='${_me.Name} ${1}'/></Actions></ExportedTrigger></TriggernometryExport>";

static const char player[] = "02|2025-03-01T20:15:00.0000000+01:00|1071ABC7|Nia Vell|\n";

/* An alias such as 10FF0001 may end as the ID begins, and so complete a mere end of it. */
static bool has_end_of_id(tx_str input)
{
    for (tx_str before; tx_str_cut(input, TX_STR("71ABC7"), &before, &input);)
        if (!tx_str_ends(before, TX_STR("10")))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static tx_pack *pack;
    const tx_engine *engine = shared_trial()->engine;
    if (!pack)
        pack = tx_pack_read(engine, xml, sizeof xml - 1, NULL, NULL, NULL);
    tx_test_maker *maker = tx_test_maker_new(engine, NULL);
    tx_test_maker_add_pack(maker, pack, "a.xml", NULL);
    tx_test_maker_feed(maker, player, sizeof player - 1, NULL);
    tx_test_maker_feed(maker, data, size, NULL);
    tx_test_maker_feed(maker, "", 0, NULL);
    const char *text = tx_test_maker_write(maker, NULL);
    if (text) {
        require(is_utf8_string(text) && tx_test_is_unedited(text, strlen(text)));
        require(!strstr(text, "Nia Vell"));
        require(!strstr(text, "1071ABC7") || has_end_of_id((tx_str){(const char *)data, size}));
    }
    tx_test_maker_free(maker);
    return 0;
}
