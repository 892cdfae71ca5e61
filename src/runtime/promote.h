/* Promotion for the library's own operations, over plain arrays of operands. The public sw_rule and
 * these calls share one implementation. */
#ifndef SWI_RUNTIME_PROMOTE_H
#define SWI_RUNTIME_PROMOTE_H

#include <swage/promotion.h>

#include "runtime/array.h"

typedef enum {
  SWI_PROMOTE_COMMON,      /* `dtype` is the fallback, if any */
  SWI_PROMOTE_TO_FLOAT,    /* common, then the default float if that is no float */
  SWI_PROMOTE_BARE_COMMON, /* what primitives do */
  SWI_PROMOTE_LIKE_FIRST,
  SWI_PROMOTE_DTYPE
} swi_promotion_kind;

typedef struct {
  swi_promotion_kind kind;
  sw_dtype dtype;
  bool coerce;
} swi_promotion;

#define SWI_COMMON ((swi_promotion){.kind = SWI_PROMOTE_COMMON})
#define SWI_TO_FLOAT ((swi_promotion){.kind = SWI_PROMOTE_TO_FLOAT})
#define SWI_BARE_COMMON ((swi_promotion){.kind = SWI_PROMOTE_BARE_COMMON})
#define SWI_LIKE_FIRST ((swi_promotion){.kind = SWI_PROMOTE_LIKE_FIRST})

/* The dtype that `promotion` gives these operands, of which there is at least one. */
sw_status swi_promotion_target(swi_promotion promotion, int count, const sw_value *operands,
                               sw_dtype *target);
/* Replaces each operand by its value at that dtype, which must be in `allowed`. */
sw_status swi_apply_promotion(swi_promotion promotion, unsigned allowed, int count,
                              sw_value *operands);

/* sw_convert() without a scope of its own. Outside a trace, an array made from a bare value follows
 * the other operands of a primitive to their device. */
sw_value swi_convert(sw_value x, sw_dtype dtype);
/* `x`, or for a bare value `x` at its default. */
static inline sw_value swi_materialize(sw_value x) { return swi_convert(x, SW_NO_DTYPE); }

#endif
