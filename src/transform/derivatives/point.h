/* What the public derivatives share: tracing a function at the point where it is differentiated. */
#ifndef SWI_TRANSFORM_DERIVATIVES_POINT_H
#define SWI_TRANSFORM_DERIVATIVES_POINT_H

#include <swage/derivatives.h>

#include "runtime/task.h"
#include "transform/part.h"
#include "transform/tangent.h"

typedef struct {
  const swi_graph *graph;
  sw_value *in;      /* typed, one per input of the graph */
  bool *moving;      /* per input: whether it can have a tangent and is differentiated */
  int n_wrt;         /* the leaves of `wrt_tree` that are differentiated, */
  const int *wrt;    /* and the input that each is */
  sw_value wrt_tree; /* the structure of a derivative */
  sw_value out_tree; /* of the function's result */
} swi_point;

/* Makes a task's result, once the function has been traced. */
typedef sw_value (*swi_derive)(const swi_point *point);

/* A task that differentiates the leaves under `wrt`, which must all be floats. */
sw_value swi_derivative_begin(sw_value argument, sw_ints wrt, swi_derive derive);
/* A task that differentiates whichever leaves are floats. */
sw_value swi_linearization_begin(sw_value argument, swi_derive derive);

/* A function whose calls run the task that `begin` gives, with a copy of `wrt`. */
typedef sw_task (*swi_wrt_begin)(sw_value argument, sw_ints wrt);
sw_fn swi_derivative_of(sw_fn f, sw_ints wrt, swi_wrt_begin begin);

/* The items of `argument` under `wrt`, which swi_select_leaves() has accepted. */
sw_value swi_select_items(sw_value argument, sw_ints wrt);
/* An error unless leaf number `leaf` of `argument`, which is `x`, is a float. */
sw_status swi_require_float_leaf(sw_value argument, int leaf, sw_value x);
/* Whether `x` is a float array, or a bare, traced or abstract float. Records nothing. */
bool swi_is_float_leaf(sw_value x);

/* An error unless the function gives one float scalar. */
sw_status swi_require_scalar_result(const swi_point *point);
/* A swi_body over a point, which ignores `in`: gives the gradient's leaves. */
void swi_bind_gradient(void *point, const sw_value *in, sw_value *out);

/* A list named "value" and `name`. */
sw_value swi_value_and(sw_value value, const char *name, sw_value other);

#endif
