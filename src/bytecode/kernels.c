/* The kernels that every machine can run, and the choice among all sets. */
#define TX_FOR_COLUMNS
#define TX_KERNELS tx_portable_kernels
#include "bytecode/kernel_loops.h"

const tx_kernels *tx_kernels_for(tx_simd simd)
{
#if TX_HAVE_X86_KERNELS
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (simd == TX_SIMD_AVX2 && has_avx2)
        return &tx_avx2_kernels;
    if (simd == TX_SIMD_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq"))
        return &tx_avx512_kernels;
#endif
    return simd == TX_SIMD_PORTABLE ? &tx_portable_kernels : NULL;
}
