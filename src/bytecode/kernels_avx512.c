/* The kernels for AVX-512. bytecode.mk turns those instructions on for this file alone. */
#include "bytecode/machine.h"

#if TX_HAVE_X86_KERNELS
#define TX_FOR_COLUMNS
#define TX_KERNELS tx_avx512_kernels
#define TX_LANES 8

#if TX_HAVE_SLEEF
#include <sleef.h>
#define TX_SLEEF(name, precision) Sleef_##name##d8_##precision##avx512f
typedef __m512d lanes;
#endif

#include "bytecode/kernel_loops.h"
#endif
