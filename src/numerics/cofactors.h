/* The determinant as an operation whose derivatives of every order hold where it is singular. */
#ifndef SWI_TRANSFORM_COFACTORS_H
#define SWI_TRANSFORM_COFACTORS_H

#include "runtime/bind.h"

/* `packed` and `permutation` are from the lu primitive, and `parity` is the permutation's sign. */
sw_value swi_determinant(sw_value matrix, sw_value packed, sw_value permutation, sw_value parity);

#endif
