/* The matrix exponential. */
#ifndef SWAGE_EXPM_H
#define SWAGE_EXPM_H

#include "value.h"

/* I + x + x^2 / 2! + ..., for the square matrices in the last two axes. Integers go to the default
 * float. A matrix with an element that is not finite gives NaN throughout. */
SW_API sw_value sw_expm(sw_value x);

#endif
