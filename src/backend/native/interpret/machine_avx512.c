/* The interpreter's machine for processors with AVX-512. */
#include "backend/native/interpret/bytecode.h"

#if SWI_HAS_AVX
#define MACHINE swi_avx512_machine
#define VECTOR_BYTES 64
#define MASKS 1
#define SWI_FAST_FMA 1

SWI_BEGIN_TARGET(SWI_AVX512_FEATURES)
#include "backend/native/interpret/machine.inc"
SWI_END_TARGET
#endif
