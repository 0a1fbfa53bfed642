/* The links for AVX2. bytecode.mk turns those instructions on for this file. */
#include "bytecode/machine.h"

#if TX_HAVE_X86_KERNELS
#define TX_FOR_LINKS
#define TX_LINKS tx_avx2_links
#define TX_LINKS_HAVE_SEQUENCES 1
#include "bytecode/links.h"
#endif
