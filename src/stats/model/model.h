/* The object behind a sw_model, and the programs that are compiled from it. */
#ifndef SWI_STATS_MODEL_MODEL_H
#define SWI_STATS_MODEL_MODEL_H

#include <swage/settings.h>

#include "stats/model/layout.h"

/* Each is a function of the point. */
typedef enum {
  SWI_PROGRAM_VALUE,
  SWI_PROGRAM_GRADIENT,
  SWI_PROGRAM_VALUE_AND_GRADIENT,
  SWI_PROGRAM_HESSIAN,
  SWI_PROGRAM_PARAMETERS,
  SWI_PROGRAM_LINEAR_PARAMETERS, /* their elements, and the Jacobian of those */
  SWI_PROGRAM_DERIVED,
  SWI_PROGRAM_LINEAR_DERIVED,
  SWI_PROGRAM_COUNT
} swi_model_program;

/* Only `programs` changes once the model is made. */
typedef struct {
  swi_object object;
  swi_layout layout;
  sw_device device; /* where programs run, unless the data decides */
  sw_checks checks; /* that its graphs were traced with */
  /* Graphs of the parameters on their natural scale. The first gives one scalar. */
  sw_value density, derived;
  _Atomic uint64_t programs[SW_NATIVE + 1][SWI_PROGRAM_COUNT]; /* executables, by back end */
} swi_model;

/* NULL on failure. */
static inline swi_model *swi_model_of(sw_model model) {
  return swi_object_of(SWI_VALUE_OF(model), SW_KIND_MODEL);
}

/* The executable for the active back end, borrowed from the model, or poison. */
sw_value swi_model_executable(swi_model *model, swi_model_program program);
/* A new one like SWI_PROGRAM_LINEAR_DERIVED, for any graph of the parameters. */
sw_value swi_model_compile_linear(const swi_model *model, sw_value graph);
/* The tree that such an executable gives at `point`. */
sw_value swi_model_run(const swi_model *model, sw_value executable, const double *point);

/* An error unless `numbers` is an array to read or write, which a model of size 0 never needs. */
sw_status swi_model_require(const swi_model *model, const char *name, const double *numbers);

#endif
