/* The interpreter: runs the loop form with no compiler, and gives the bits that its C would.
 *
 * Scalar code becomes instructions for a machine of registers (bytecode.h). A nest runs one
 * operation at a time on a strip of some hundred points (strips.c), so that the cost of an
 * instruction is shared among them, and the values between stay in the nearest cache. */
#ifndef SWI_NATIVE_INTERPRET_H
#define SWI_NATIVE_INTERPRET_H

#include "backend/native/services.h"

/* Translates a unit that has had all passes. The code lives as long as the unit. */
sw_status swi_translate_unit(swi_unit *unit, swi_code *code);

#endif
