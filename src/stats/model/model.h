/* The object behind a sw_model. */
#ifndef SWI_STATS_MODEL_MODEL_H
#define SWI_STATS_MODEL_MODEL_H

#include <swage/settings.h>

#include "stats/model/layout.h"

/* What is compiled for each kind of sw_quantities; see quantities.h. */
typedef enum { SWI_FORM_VALUES, SWI_FORM_LINEAR, SWI_FORM_PULLBACK, SWI_FORM_COUNT } swi_model_form;

typedef enum {
  /* Without random effects, of the point. */
  SWI_PROGRAM_VALUE,
  SWI_PROGRAM_GRADIENT,
  SWI_PROGRAM_VALUE_AND_GRADIENT,
  SWI_PROGRAM_HESSIAN,
  /* With them, of the effects u and the point x, for the density f with the Hessian's entries h. */
  SWI_PROGRAM_INNER,    /* (u, x)    -> f and df/du */
  SWI_PROGRAM_ENTRIES,  /* (u, x)    -> h */
  SWI_PROGRAM_WEIGHTED, /* (u, x, w) -> the gradient of f + w'h in x, and in u if h depends on it */
  SWI_PROGRAM_COUPLING, /* (u, x, v) -> the change of df/dx as u moves along v */
  SWI_PROGRAM_PULL,     /* (u, x, d) -> the change of df/du as x moves along d */
  /* For the sampler, of a position; see stats/nuts/posterior.h. */
  SWI_PROGRAM_POTENTIAL,
  SWI_PROGRAM_JACOBIAN,
  SWI_PROGRAM_DRAW,
  /* The forms of each kind of quantities in turn. */
  SWI_PROGRAM_QUANTITIES,
  SWI_PROGRAM_COUNT = SWI_PROGRAM_QUANTITIES + (SW_MODEL_RANDOM + 1) * SWI_FORM_COUNT
} swi_model_program;

/* Only the last two members change once the model is made, each of them once. */
typedef struct {
  swi_object object;
  swi_layout layout;
  sw_device device; /* where programs run, unless the data decides */
  sw_checks checks; /* that its graphs were traced with */
  /* Graphs of the parameters on their natural scale. The first gives one scalar. */
  sw_value density, derived;
  _Atomic uint64_t programs[SW_NATIVE + 1][SWI_PROGRAM_COUNT]; /* executables, by back end */
  _Atomic(struct swi_marginal *) marginal;                     /* see marginal.h */
} swi_model;

/* NULL on failure. */
static inline swi_model *swi_model_of(sw_model model) {
  return swi_object_of(SWI_VALUE_OF(model), SW_KIND_MODEL);
}

/* An error unless `numbers` is an array to read or write, which a model of size 0 never needs. */
sw_status swi_model_require(const swi_model *model, const char *name, const double *numbers);

#endif
