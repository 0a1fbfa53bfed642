/* The links that every machine can run, and the choice between the sets. */
#define TX_LINKS tx_portable_links
#include "formula/chain_links.h"
#include "formula/kernels.h"

tx_link *const *tx_links_for(tx_simd simd)
{
#if TX_HAVE_X86_KERNELS
    if (simd != TX_SIMD_PORTABLE)
        return tx_avx2_links;
#endif
    (void)simd;
    return tx_portable_links;
}
