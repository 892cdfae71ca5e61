/* The interpreter's machine for processors with AVX2. */
#include "backend/native/interpret/bytecode.h"

#if SWI_HAS_AVX
#define MACHINE swi_avx2_machine
#define VECTOR_BYTES 32
#define MASKS 0
#define SWI_FAST_FMA 1

SWI_BEGIN_TARGET(SWI_AVX2_FEATURES)
#include "backend/native/interpret/machine.inc"
SWI_END_TARGET
#endif
