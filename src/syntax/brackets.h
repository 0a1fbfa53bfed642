/* Writing a formula out with all its brackets, to show how it was read. */
#ifndef TX_SYNTAX_BRACKETS_H
#define TX_SYNTAX_BRACKETS_H

#include "base/builder.h"
#include "syntax/tree.h"

/* False when out of memory. */
bool tx_add_bracketed(tx_builder *text, const tx_tree *tree, tx_arena *scratch);

#endif
