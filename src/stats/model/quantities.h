/* Functions of a model's parameters, at a point and at the mode there. */
#ifndef SWI_STATS_MODEL_QUANTITIES_H
#define SWI_STATS_MODEL_QUANTITIES_H

#include "stats/model/programs.h"

typedef struct {
  swi_model *model;
  sw_quantities which;
  sw_value graph; /* zeroed, or with SW_MODEL_DERIVED, one to take in place of the model's own */
} swi_quantities;

/* Whether they can depend on random effects. */
bool swi_have_effects(const swi_quantities *quantities);
/* Binds their tree. `effects` is zeroed if they have none. */
sw_value swi_bind_quantities(const swi_quantities *quantities, sw_value point, sw_value effects);
/* Binds one vector of the parameters' elements that have certain roles: bit r stands for role r. */
sw_value swi_elements_with_roles(const swi_layout *layout, sw_value parameters, unsigned roles);
/* The number of their elements, for any but SW_MODEL_ESTIMATED; -1 on failure. */
int64_t swi_count_quantities(const swi_quantities *quantities);
/* The graph of derived ones. */
sw_value swi_graph_of(const swi_quantities *quantities);

/* An executable of the point, and if they have effects, of those and a third argument:
 *
 *   SWI_FORM_VALUES     none                              their tree
 *   SWI_FORM_LINEAR     what swi_mode_moves() writes      what sw_model_linearize() gives
 *   SWI_FORM_PULLBACK   a weight for each element         that sum's gradient in the effects
 */
sw_value swi_quantities_executable(const swi_quantities *quantities, swi_model_form form);

/* As sw_model_linearize(). */
sw_value swi_linear_quantities(const swi_quantities *quantities, const double *point);

#endif
