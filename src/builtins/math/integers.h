#ifndef TX_BUILTINS_MATH_INTEGERS_H
#define TX_BUILTINS_MATH_INTEGERS_H

/* Cuts toward zero after moving the tolerance away from it. NaN beyond 64 bits. */
double tx_truncate(double number);

#endif
