#include "support/sample_state.h"

#include <stdio.h>
#include <stdlib.h>

#include "trigex/state_file.h"

void read_sample_state(tx_state *state)
{
    static const char path[] = "examples/state.json";
    char bytes[1 << 14];
    tx_error error = {.message = "cannot open it"};
    FILE *file = fopen(path, "rb");
    if (!file || tx_state_read(state, bytes, fread(bytes, 1, sizeof bytes, file), NULL, NULL,
                               &error) != TX_OK) {
        fprintf(stderr, "%s: %s\n", path, error.message);
        abort();
    }
    fclose(file);
}
