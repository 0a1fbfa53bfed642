/* The reader of settings forms and callbacks. */
#include "formula/engine.h"
#include "fuzz/target.h"
#include "pack/script.h"

/* No text that the reader gives can be longer than the script, or cut a character in two. */
static void check_text(const char *text, tx_str script)
{
    require(!text || (strlen(text) <= script.length && is_utf8_string(text)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tx_str text = {(const char *)data, size};
    if (size == 0 || !is_utf8(text.data, size))
        return 0;
    tx_arena arena;
    tx_arena_init(&arena, &shared_trial()->engine->allocator, NULL, 0);
    tx_script script;
    require(tx_read_script(&arena, text, &script));
    check_text(script.name, text);
    check_text(script.version, text);
    for (size_t i = 0; i < script.option_count; i++) {
        require(script.options[i].key != NULL);
        check_text(script.options[i].key, text);
        check_text(script.options[i].value, text);
    }
    for (size_t i = 0; i < script.callback_count; i++)
        check_text(script.callbacks[i], text);
    tx_arena_free(&arena);
    return 0;
}
