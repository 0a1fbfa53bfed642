/* The links for AVX2. bytecode.mk turns those instructions on for this file. */
#include "bytecode/machine.h"

#if TX_HAVE_X86_KERNELS
#define TX_LINKS tx_avx2_links
#include "bytecode/links.h"
#endif
