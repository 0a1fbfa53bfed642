/* The reader of drawings. An input is a callback's name, a line break, and that callback's text. It
 * is checked, then carried out twice, and the floor is listed as the clock runs on. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"
#include "support/simulation.h"
#include "trigex/floor.h"

static char *pack_calling(const char *text, size_t size, size_t *length)
{
    char *xml;
    FILE *out = open_memstream(&xml, length);
    fputs("<TriggernometryExport><ExportedTrigger Enabled='true' RegularExpression='go (.)'>"
          "<Actions><Action ActionType='NamedCallback' NamedCallbackName='",
          out);
    const char *name_end = memchr(text, '\n', size);
    for (const char *c = text; c < text + size; c++)
        if (c == name_end)
            fputs("' NamedCallbackParam='", out);
        else if (strchr("\t\r\n&'<", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
    fputs("'/></Actions></ExportedTrigger></TriggernometryExport>", out);
    fclose(out);
    return xml;
}

static void require_span(const tx_attribute *attribute, size_t start, size_t end)
{
    require(start <= end && end <= (attribute ? attribute->length : 0));
}

static void check_finding(void *user, const tx_pack_finding *found)
{
    (void)user;
    require(is_utf8_string(found->finding->text) && is_utf8_string(found->finding->detail));
    require_span(found->attribute, found->finding->start, found->finding->end);
}

static void check_report(void *user, const tx_report *report)
{
    (void)user;
    require(!report->verb || is_utf8_string(report->words));
    if (report->error) {
        require(is_utf8_string(report->error->message) && is_utf8_string(report->error->pasted));
        require_span(report->attribute, report->error->start, report->error->end);
    }
}

static void check_drawing(void *user, const tx_drawing *drawing)
{
    (void)user;
    require(is_utf8_string(drawing->name) && isfinite(drawing->x + drawing->y + drawing->heading));
    require_span(drawing->attribute, drawing->start, drawing->end);
    for (size_t i = 0; i < drawing->outline_count; i++)
        require(isfinite(drawing->outline[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const lines[] = {
        "[20:15:00.000] AddCombatant 03:10FF0001:Ada:13:64:0000:00::0:0:9:9:9:9:::100:94:0:1",
        "[20:15:00.000] AddCombatant 03:40000001:Warden:00:64:0000:00::0:0:9:9:9:9:::90:99:1:2",
        "[20:15:01.000] ChatLog 00:0038::go 1", "[20:15:02.000] ChatLog 00:0038::go 2",
        "[20:15:09.000] ChatLog 00:0038::end"};
    const tx_engine *engine = shared_trial()->engine;
    size_t length;
    char *xml = pack_calling((const char *)data, size, &length);
    tx_pack *pack = tx_pack_read(engine, xml, length, NULL, NULL, NULL);
    free(xml);
    if (!pack)
        return 0;
    require(tx_check(engine, &pack, 1, check_finding, NULL, NULL) == TX_OK);
    tx_state *state = tx_state_new(engine);
    tx_simulator *simulator = tx_simulator_new(engine, state, NULL, check_report, NULL);
    require(tx_simulator_add_pack(simulator, pack, NULL) == TX_OK);
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        require(tx_simulator_feed(simulator, lines[i], TX_STRLEN, NULL) == TX_OK);
        tx_simulator_floor(simulator, check_drawing, NULL);
    }
    tx_simulator_free(simulator);
    tx_state_free(state);
    tx_pack_free(pack);
    return 0;
}
