/* From a graph to bytecode: drops what is unused, fuses instructions and assigns registers. */
#ifndef TX_FORMULA_EMIT_H
#define TX_FORMULA_EMIT_H

#include "formula/graph.h"

/* The code lies in the graph's arena; NULL when out of memory. The graph is used up. */
tx_code *tx_emit(tx_graph *graph, tx_refs result);

/* Code that leaves every value in a register of its own, for explaining a run. (*registers)[ref]
 * says in which. The graph stays as it is. */
tx_code *tx_emit_traced(tx_graph *graph, tx_refs result, const uint32_t **registers);

#endif
