/* The links for AVX2. The Makefile turns those instructions on for this file. */
#include "formula/kernels.h"

#if TX_HAVE_X86_KERNELS
#define TX_LINKS tx_avx2_links
#include "formula/chain_links.h"
#endif
