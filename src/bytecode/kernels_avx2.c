/* The kernels for AVX2. bytecode.mk turns those instructions on for this file alone. */
#include "bytecode/machine.h"

#if TX_HAVE_X86_KERNELS
#define TX_FOR_COLUMNS
#define TX_KERNELS tx_avx2_kernels
#define TX_LANES 4

#if TX_HAVE_SLEEF
#include <sleef.h>
#define TX_SLEEF(name, precision) Sleef_##name##d4_##precision##avx2
typedef __m256d lanes;
#endif

#include "bytecode/kernel_loops.h"
#endif
