/* Templates, with values of the fuzzer's choice in the state. */
#include "fuzz/target.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_sample(TX_TEMPLATE, data, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_sample(TX_TEMPLATE, data, size);
    return 0;
}
