/* Writing StableHLO operations as text. A failure sticks, so rules never check for one. */
#ifndef SWI_STABLEHLO_WRITER_H
#define SWI_STABLEHLO_WRITER_H

#include "backend/backend.h"

/* A value of the program. Where only a type is wanted, `id` is ignored. A token has no dtype. */
typedef struct {
  int id;
  sw_dtype dtype;
  sw_ints shape;
} swi_hlo_value;

typedef struct {
  int count;
  swi_hlo_value *items;
} swi_hlo_values;

typedef struct {
  swi_text text;
  int next_id, indent;
  bool failed; /* with the error recorded */
  sw_device device;
  bool standalone;     /* as in swi_target */
  swi_hlo_value token; /* the latest, in a graph that prints */
  swi_arena arena;
} swi_hlo;

/* Formats hold these directives, since MLIR has its own use for the percent sign:
 *   $v, $t  a swi_hlo_value's name, or type      $s  a string
 *   $V, $T  the same for swi_hlo_values          $d  an int
 *   $A      swi_hlo_values as "name: type"       $z  an int64_t
 *   $l      sw_ints, between commas              $a  sw_ints as a dense array
 *   $r      the result's type
 *   $f      the type of the operation, from each $v and $V before it to the result */

/* Continues the line; a newline in `format` starts an indented one. */
void swi_hlo_put(swi_hlo *hlo, const char *format, ...);
/* Starts a line that defines a value with the type of `like`. */
swi_hlo_value swi_hlo_op(swi_hlo *hlo, swi_hlo_value like, const char *format, ...);
/* Starts a line that defines all of `results`, and names them. */
void swi_hlo_define(swi_hlo *hlo, swi_hlo_values results);
/* Gives each a new name, as the arguments of a block. */
void swi_hlo_name(swi_hlo *hlo, swi_hlo_values values);
/* Opens a region, and closes one that gives `results`. */
void swi_hlo_begin(swi_hlo *hlo);
void swi_hlo_end(swi_hlo *hlo, swi_hlo_values results);

/* Zeroed values that last as long as the writer. On failure there are none. */
swi_hlo_values swi_hlo_list(swi_hlo *hlo, int count);
/* A copy that lasts as long as the writer. */
sw_ints swi_hlo_keep(swi_hlo *hlo, sw_ints list);

static inline swi_hlo_values swi_hlo_one(swi_hlo_value *value) {
  return (swi_hlo_values){1, value};
}
static inline swi_hlo_values swi_hlo_range(swi_hlo_values values, int first, int count) {
  return (swi_hlo_values){count, values.items + first};
}
static inline void swi_hlo_copy(swi_hlo_value *to, const swi_hlo_value *from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i];
}
static inline swi_hlo_value swi_hlo_typed(const swi_type *type) {
  return (swi_hlo_value){.dtype = type->dtype, .shape = swi_shape_of(type)};
}
static inline swi_hlo_value swi_hlo_scalar(sw_dtype dtype) {
  return (swi_hlo_value){.dtype = dtype};
}
static inline swi_hlo_value swi_hlo_as(swi_hlo_value like, sw_dtype dtype) {
  return (swi_hlo_value){.dtype = dtype, .shape = like.shape};
}
static inline bool swi_hlo_is_empty(swi_hlo_value x) { return swi_ints_find(x.shape, 0) >= 0; }

/* Operations that many rules use. `op` is a name in the stablehlo dialect. */

swi_hlo_value swi_hlo_splat(swi_hlo *hlo, swi_hlo_value like, swi_scalar value);
swi_hlo_value swi_hlo_integer(swi_hlo *hlo, swi_hlo_value like, int64_t value);
swi_hlo_value swi_hlo_binary(swi_hlo *hlo, const char *op, swi_hlo_value a, swi_hlo_value b);
/* `direction` is "EQ", "LT" and so on. */
swi_hlo_value swi_hlo_compare(swi_hlo *hlo, const char *direction, swi_hlo_value a,
                              swi_hlo_value b);
swi_hlo_value swi_hlo_select(swi_hlo *hlo, swi_hlo_value test, swi_hlo_value yes, swi_hlo_value no);
/* As the convert primitive. */
swi_hlo_value swi_hlo_convert(swi_hlo *hlo, swi_hlo_value x, sw_dtype dtype);
swi_hlo_value swi_hlo_reshape(swi_hlo *hlo, swi_hlo_value x, sw_ints shape);
/* The region that combines two scalars with `op`, as reductions and scatters take it. With NULL it
 * gives the second. */
void swi_hlo_combiner(swi_hlo *hlo, const char *op, sw_dtype dtype);

#endif
