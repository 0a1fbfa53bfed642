/* The settings that programs are compiled and run with. */
#ifndef TX_COMPILER_ENGINE_H
#define TX_COMPILER_ENGINE_H

#include "base/arena.h"

enum { TX_LIMIT_COUNT = TX_LIMIT_REGEX_STEPS + 1 };

struct tx_engine {
    tx_allocator allocator;
    tx_services services; /* every default is filled in */
    size_t limits[TX_LIMIT_COUNT];
};

#endif
