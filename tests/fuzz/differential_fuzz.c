/* Compiled against pasted against column, on the same input as a formula and as a template. */
#include "fuzz/target.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_sample(seed / 8 % 2 ? TX_FORMULA : TX_TEMPLATE, data, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    trial *t = shared_trial();
    const char *bytes = (const char *)data;
    if (!trial_paths_agree(t, TX_FORMULA, bytes, size) ||
        !trial_paths_agree(t, TX_TEMPLATE, bytes, size) || !trial_columns_agree(t, bytes, size))
        give_up(t->difference, __FILE__, __LINE__);
    return 0;
}
