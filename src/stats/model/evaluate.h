/* The value of a model without random effects, and its derivatives. */
#ifndef SWI_STATS_MODEL_EVALUATE_H
#define SWI_STATS_MODEL_EVALUATE_H

#include "stats/model/programs.h"

/* Makes the programs from SWI_PROGRAM_VALUE to SWI_PROGRAM_HESSIAN. */
swi_program_maker swi_compile_density;

#endif
