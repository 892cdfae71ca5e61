/* Seeded operands that are too large to write out. */
#ifndef TESTS_SUPPORT_SCRAMBLED_H
#define TESTS_SUPPORT_SCRAMBLED_H

#include "support/check.h"

/* Uniform below `count`, from one stream for the whole program. */
int64_t draw(int64_t count);
/* Floats uniform within (-1, 1). */
sw_value scrambled_floats(sw_dtype dtype, sw_ints shape);
/* Whole numbers from -3 to 3, whose products sum exactly in any order. */
sw_value scrambled_integers(sw_dtype dtype, sw_ints shape);

#endif
