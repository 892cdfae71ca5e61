/* The interpreter's machine for any processor. */
#include "backend/native/interpret/bytecode.h"

#define MACHINE swi_baseline_machine
#define VECTOR_BYTES (SWI_HAS_AVX ? 0 : 16)
#define MASKS 0
#include "backend/native/interpret/machine.inc"
