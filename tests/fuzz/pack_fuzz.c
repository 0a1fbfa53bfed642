/* The pack reader, and all that `trigex check` does with what it reads. */
#include <string.h>

#include "act/check.h"
#include "fuzz/target.h"

static void check_finding(void *unused, const act_finding *finding)
{
    (void)unused;
    require(finding->code[0] != '\0' && finding->message[0] != '\0');
    require(is_utf8_string(finding->message));
    require(is_utf8_string(finding->hint));
    require(is_utf8_string(finding->folder));
    require(is_utf8_string(finding->trigger));
    require(is_utf8_string(finding->attribute));
    require(is_utf8_string(finding->excerpt));
    require(finding->excerpt_offset <= finding->start && finding->start <= finding->end);
    require(finding->start - finding->excerpt_offset <= strlen(finding->excerpt));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    act_checker *checker = act_checker_new(shared_trial()->engine);
    FILE *file = open_bytes(data, size);
    act_pack_fault fault;
    if (!act_check_pack(checker, file, "pack.xml", &fault))
        require(fault.message[0] != '\0' && is_utf8_string(fault.message));
    act_check_report(checker, check_finding, NULL);
    act_checker_free(checker);
    fclose(file);
    return 0;
}
