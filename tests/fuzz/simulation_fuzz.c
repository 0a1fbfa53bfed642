/* The simulator. An input is a pack, and after its last > the lines of a log. It runs with and
 * without the index of regexes, and the reports must be the same. */
#include <string.h>

#include "fuzz/target.h"
#include "simulation/simulator.h"
#include "support/simulation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    size_t pack_size = size;
    while (pack_size > 0 && text[pack_size - 1] != '>')
        pack_size--;
    simulation runs[2];
    for (int i = 0; i < 2; i++) {
        runs[i] = (simulation){shared_trial()->engine, .traces = size % 4 == 0, .every_regex = i};
        if (open_simulation(&runs[i], text, pack_size)) {
            /* Each runaway trigger would take seconds to reach the real limit under the sanitizers.
             */
            runs[i].simulator->most_work = 500 * TX_WORK_OF_ACTION;
            for (const tx_part *part = tx_pack_root(runs[i].pack); part && size % 3 == 0;
                 part = part->first_child)
                tx_simulator_watch(runs[i].simulator, part);
            require(play_lines(&runs[i], text + pack_size, size - pack_size) == TX_OK);
        }
    }
    require(is_utf8(runs[0].text, runs[0].length));
    /* A regex that the index spares a line cannot run out of time on it. */
    require(strcmp(runs[0].text, runs[1].text) == 0 || strstr(runs[1].text, "takes too long"));
    close_simulation(&runs[0]);
    close_simulation(&runs[1]);
    return 0;
}
