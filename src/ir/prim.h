/* The table of primitives, and the types of their results. */
#ifndef SWI_IR_PRIM_H
#define SWI_IR_PRIM_H

#include "ir/params.h"

typedef enum {
#define PRIM(ID, name, cls, operands, dtypes, params) SWI_##ID,
#include "ir/prims.def"
  SWI_PRIM_COUNT
} swi_prim;

typedef enum {
  SWI_CLASS_ELEMENTWISE, /* operands and result of one shape */
  SWI_CLASS_STEPWISE,    /* elementwise, with derivative zero */
  SWI_CLASS_PREDICATE,   /* stepwise, giving bool */
  SWI_CLASS_SOURCE,      /* no operands */
  SWI_CLASS_LINEAR,      /* linear in its float operands, taken together */
  SWI_CLASS_GENERAL
} swi_class;

typedef struct {
  const char *name;
  swi_class cls;
  int n_operands;
  unsigned dtypes;
  const swi_field *fields;
} swi_prim_info;

extern const swi_prim_info swi_prims[SWI_PRIM_COUNT];

static inline bool swi_is_elementwise(swi_prim prim) {
  return swi_prims[prim].cls <= SWI_CLASS_PREDICATE;
}
static inline bool swi_is_factorisation(swi_prim prim) {
  return prim >= SWI_CHOLESKY && prim <= SWI_EIGH;
}
/* SWI_PRIM_COUNT if there is none of that name. */
swi_prim swi_prim_named(const char *name);

/* `params` may be NULL for a primitive that has none, here and elsewhere. */
int swi_result_count(swi_prim prim, const swi_params *params, int n_in);
/* Checks operands and parameters in full, so that back ends need not, and fills in the results. */
sw_status swi_infer(swi_prim prim, const swi_params *params, int n_in, const swi_type *const *in,
                    swi_type *out);

#endif
