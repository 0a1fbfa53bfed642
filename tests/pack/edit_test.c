/* Giving a pack's attributes new values. */
#include <string.h>

#include "support/check.h"
#include "support/heap.h"
#include "trigex/pack.h"

#define FILE_WITH(encoding, attributes) \
    " <?xml version='1.0' encoding = '" encoding "'?>\r\n<TriggernometryExport>" \
    "<ExportedTrigger " attributes "><Actions><Action/></Actions></ExportedTrigger>" \
    "</TriggernometryExport>"

static const char before[] = FILE_WITH("UTF-8", "Name='a' Id=\"b\"");

static void compare(void *expected, const char *text, size_t length)
{
    assert_string_equal(text, expected);
    assert_int_equal(length, strlen(expected));
}

static void only_the_values_and_the_encoding_change(void **unused)
{
    (void)unused;
    char after[] = FILE_WITH("utf-8", "Name='&apos;&lt;北&gt;&#xD;&#xA;' Id=\"'&quot;&amp;&#x9;\""
                                      " Enabled=\"true\" Source=\"Log\"");
    heap memory = {0};
    tx_engine *engine = heap_engine(&memory, NULL);
    tx_pack *pack = tx_pack_read(engine, before, TX_STRLEN, NULL, NULL, NULL);
    const tx_part *part = tx_pack_root(pack);
    tx_attribute_edit edits[] = {{part, "Enabled", "false"}, {part, "Id", "'\"&\t"},
                                 {part, "Name", "first"},    {part, "Source", "Log"},
                                 {part, "Enabled", "true"},  {part, "Name", "'<北>\r\n"}};
    size_t in_use = memory.in_use;
    memory.fail_at = memory.requests + 1;
    assert_int_equal(tx_pack_edit(pack, edits, COUNT(edits), compare, after, NULL),
                     TX_ERROR_MEMORY);
    memory.fail_at = 0;
    assert_int_equal(tx_pack_edit(pack, edits, COUNT(edits), compare, after, NULL), TX_OK);
    assert_int_equal(memory.in_use, in_use);
    tx_pack_free(pack);
    tx_engine_free(engine);
}

static void a_part_with_no_place_is_refused(void **unused)
{
    (void)unused;
    tx_engine *engine = tx_engine_new(NULL);
    tx_pack *pack = tx_pack_read(engine, before, TX_STRLEN, NULL, NULL, NULL);
    tx_pack *other = tx_pack_read(engine, before, TX_STRLEN, NULL, NULL, NULL);
    tx_attribute_edit edits[] = {{tx_pack_root(other), "Name", ""},
                                 {tx_pack_root(pack)->first_child, "Name", ""},
                                 {NULL, "Name", ""}};
    for (size_t i = 0; i < COUNT(edits); i++)
        assert_int_equal(tx_pack_edit(pack, &edits[i], 1, NULL, NULL, NULL), TX_ERROR_USAGE);
    tx_pack_free(other);
    tx_pack_free(pack);
    tx_engine_free(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_values_and_the_encoding_change),
        cmocka_unit_test(a_part_with_no_place_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
