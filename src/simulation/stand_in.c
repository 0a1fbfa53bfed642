/* The party that stands in for a log. It comes as lines, so that all that follows a real party
 * follows this one too. */
#include "fight/line.h"
#include "simulation/simulator.h"

#define LINE(type, fields) type "|2000-01-01T00:00:00.0000000+00:00|" fields "|0000000000000000"
#define PLAYER(number, seat, job) \
    LINE("03", "10FF000" number "|" seat "|" job "|64|0000|00||0|0|100000|100000|10000|10000|||" \
               "100.00|100.00|0.00|0.00")

/* The jobs are WAR, PLD, WHM, SCH, SAM, NIN, BRD and BLM, which get the seats of their names. */
static const char *const lines[] = {
    LINE("02", "10FF0001|MT"),
    PLAYER("1", "MT", "15"),
    PLAYER("2", "ST", "13"),
    PLAYER("3", "H1", "18"),
    PLAYER("4", "H2", "1C"),
    PLAYER("5", "D1", "22"),
    PLAYER("6", "D2", "1E"),
    PLAYER("7", "D3", "17"),
    PLAYER("8", "D4", "19"),
    LINE("11", "8|10FF0001|10FF0002|10FF0003|10FF0004|10FF0005|10FF0006|10FF0007|10FF0008"),
    LINE("260", "1|1|1|1")};

bool tx_read_stand_in_line(size_t index, double time, bool in_combat, tx_line *line)
{
    if (index >= TX_COUNT(lines) - !in_combat)
        return false;
    *line = (tx_line){.is_stand_in = true};
    tx_split_line(line, tx_str_of(lines[index]), NULL);
    line->parsed = line->network; /* there is no room for that form, and no one reads it */
    line->local_ms = (int64_t)time;
    return true;
}

tx_status tx_simulator_stand_in(tx_simulator *sim, double time, bool in_combat, tx_error *error)
{
    if (!(time >= 0 && time < 1e14))
        return tx_fail_status(error, TX_ERROR_USAGE,
                              "the stand-in party needs a time from 1970 on");
    tx_status status = TX_OK;
    tx_line line;
    for (size_t i = 0; status == TX_OK && tx_read_stand_in_line(i, time, in_combat, &line); i++)
        status = tx_simulator_play(sim, &line, error);
    return status;
}
