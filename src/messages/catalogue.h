/* The table that the build makes from the library's part of zh_CN.po. */
#ifndef TX_MESSAGES_CATALOGUE_H
#define TX_MESSAGES_CATALOGUE_H

#include "trigex/language.h"

extern const tx_translation tx_library_catalogue[];

#endif
