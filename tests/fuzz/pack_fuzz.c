/* The pack reader, and all that tx_check() does with what it reads. */
#include <string.h>

#include "fuzz/target.h"
#include "trigex/pack.h"

static void check_finding(void *unused, const tx_pack_finding *found)
{
    const tx_finding *finding = found->finding;
    (void)unused;
    require(finding->code[0] != '\0' && finding->text[0] != '\0');
    require(is_utf8_string(finding->text) && is_utf8_string(finding->detail));
    require(is_utf8_string(found->folder) && is_utf8_string(found->trigger));
    require(finding->start <= finding->end);
    require(finding->end <= (found->attribute ? found->attribute->length : 0));
}

static void check_places(const tx_part *first, const char *text)
{
    for (const tx_part *part = first; part; part = part->next) {
        const tx_attribute *attribute;
        for (size_t i = 0; (attribute = tx_part_attribute(part, i)); i++) {
            require(is_utf8_string(attribute->value) && attribute->line >= part->line);
            require(text[attribute->start - 1] == text[attribute->end]);
        }
        check_places(part->first_child, text);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const tx_engine *engine = shared_trial()->engine;
    tx_error error;
    tx_pack *pack = tx_pack_read(engine, (const char *)data, size, NULL, NULL, &error);
    if (pack)
        check_places(tx_pack_root(pack), tx_pack_text(pack, NULL));
    else
        require(error.message[0] != '\0' && is_utf8_string(error.message));
    tx_check(engine, &pack, 1, check_finding, NULL, NULL);
    tx_pack_free(pack);
    return 0;
}
