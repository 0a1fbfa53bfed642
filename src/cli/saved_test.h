/* The files' side of `simulate --save-test`. Each function returns an exit status. */
#ifndef TRIGEX_CLI_SAVED_TEST_H
#define TRIGEX_CLI_SAVED_TEST_H

#include "cli/input.h"
#include "trigex/pack_test.h"

/* Refuses a path that may not be replaced, and gives the maker the packs, each with the way to it
 * from there. */
int start_saved_test(tx_test_maker *maker, const char *path, const pack_list *list);

int finish_saved_test(tx_test_maker *maker, const char *path);

#endif
