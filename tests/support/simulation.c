#include "support/simulation.h"

#include <stdlib.h>
#include <string.h>

void record_report(void *user, const tx_report *report)
{
    simulation *run = user;
    const char *parts[] = {report->trigger ? report->trigger->name : NULL,
                           report->kind,
                           report->name,
                           report->text,
                           report->error ? report->error->message : NULL,
                           report->type == TX_REPORT_REFUSAL || report->type == TX_REPORT_MATCH
                               ? report->event
                               : NULL};
    fprintf(run->stream, "%.0f", report->time);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (parts[i])
            fprintf(run->stream, " %s", parts[i]);
    fputc('\n', run->stream);
    fflush(run->stream);
}

bool open_simulation(simulation *run, const char *xml, size_t length)
{
    run->stream = open_memstream(&run->text, &run->length);
    fflush(run->stream);
    run->pack = tx_pack_read(run->engine, xml, length, NULL, NULL, NULL);
    run->state = tx_state_new(run->engine);
    run->simulator = tx_simulator_new(run->engine, run->state, NULL, record_report, run);
    if (!run->pack || !run->simulator)
        return false;
    tx_simulator_set_option(run->simulator, TX_SIMULATOR_TRACE, run->traces);
    tx_simulator_set_option(run->simulator, TX_SIMULATOR_ANY_ZONE, run->any_zone);
    tx_simulator_set_option(run->simulator, TX_SIMULATOR_EVERY_REGEX, run->every_regex);
    return tx_simulator_add_pack(run->simulator, run->pack, NULL) == TX_OK;
}

tx_status play_lines(simulation *run, const char *log, size_t length)
{
    tx_status status = TX_OK;
    for (const char *end = log + length; log < end; log++) {
        const char *line = log;
        while (log < end && *log != '\n')
            log++;
        if (tx_simulator_feed(run->simulator, line, (size_t)(log - line), NULL) == TX_ERROR_MEMORY)
            status = TX_ERROR_MEMORY;
    }
    tx_status last =
        tx_simulator_run_until(run->simulator, tx_simulator_time(run->simulator) + TX_RUN_ON, NULL);
    return status == TX_OK ? last : status;
}

void close_simulation(simulation *run)
{
    tx_simulator_free(run->simulator);
    tx_state_free(run->state);
    tx_pack_free(run->pack);
    fclose(run->stream);
    free(run->text);
}
