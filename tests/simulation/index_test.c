/* Which texts the index lets through to a regex. That it loses no match is in simulate_test.c. */
#include "formula/engine.h"
#include "simulation/index.h"
#include "support/check.h"

static bool is_candidate(tx_regex_index *index, const char *text)
{
    uint32_t number;
    return tx_find_candidates(index, tx_str_of(text), &number) == 1 && number == 7;
}

static void only_a_text_with_the_literals_is_a_candidate(void **unused)
{
    (void)unused;
    static const struct {
        const char *pattern, *hit, *miss;
    } cases[] = {
        {"^(?i)tts:.+", "TTS:go", "say tts:go"},
        {"(?i)ask匿名", "A\u017F\u212A匿名", "ask名"},
        {"^(.+ 00:0038::)?(nm|anonymize)$", "nm", "a nm"},
        {"^(.+ 00:0038::)?(nm|anonymize)$", "Chat 00:0038::nm", "Chat 00:0039::nm"},
        {"l +o +g", "l  o g", "l og"},
        {"^(01|33\\|.*)", "01|", "21|01|33|"},
        {":1?D2:", ":D2:", ":2D2:"},
        {" 21:.*:40000001|.* 10C", " 21:8:40000001", " 22:8:40000001"},
        {"^21\\|[^|]*\\|^|]*\\|9B4F", "21|a|9B4F", "21|a|9B50"},
        {"^(^go|on)\\b", "go", "a go"},
        {"(?=.*wipe)(?!.*cactbot)", "a wipe", "a swap"},
    };
    tx_engine *engine = tx_engine_new(NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        tx_arena arena;
        tx_arena_init(&arena, &engine->allocator, NULL, 0);
        tx_regex_index index = {0};
        assert_true(tx_index_regex(&index, &arena, tx_str_of(cases[i].pattern), 7));
        /* Enough rounds for the misses to move the regex from key to key. */
        for (int round = 0; round < 100; round++)
            if (!is_candidate(&index, cases[i].hit) || is_candidate(&index, cases[i].miss))
                fail_msg("%s, in round %d", cases[i].pattern, round);
        tx_arena_free(&arena);
    }
    tx_engine_free(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_text_with_the_literals_is_a_candidate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
