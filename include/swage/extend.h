/* Extending the language: primitives of the caller's, and functions with a derivative of their own.
 *
 * Rules are functions over traced values, and may call any operation. The library holds them as
 * long as a graph needs them, and calls them on the thread that traces, lowers or differentiates
 * that graph, with a list whose names are given below. A rule that fails returns poison. A reverse
 * rule must be linear in the cotangents, and a tangent rule in the tangents. Either is enough: the
 * other mode and higher orders are derived from it. */
#ifndef SWAGE_EXTEND_H
#define SWAGE_EXTEND_H

#include "function.h"

typedef struct sw_primitive {
  uint64_t id;
} sw_primitive;

/* Any rule may be a zeroed handle. Its absence is an error only where it is needed. */
typedef struct sw_primitive_rules {
  size_t struct_size;
  /* (inputs, params, types) to a list of outputs: the primitive in terms of other operations. Every
   * back end runs this. Derivatives go through it if there is no rule for them, and always with
   * respect to what it closes over. */
  sw_fn decompose;
  /* (inputs, outputs, grads, params, required, residuals) to a list with the cotangent of each
   * input. `grads` has one cotangent per output. `required` has a static integer per input: where
   * that is 0 the entry is ignored, and may be sw_null(). */
  sw_fn reverse;
  /* (inputs, params, required) to a list of two: the list of outputs, and any tree, which `reverse`
   * receives as `residuals`. It stands in for the primitive where that is differentiated. */
  sw_fn forward;
  /* (inputs, outputs, tangents, params) to a list with the tangent of each output. `tangents` has
   * one per input, which is zeros where that is constant. Beside `reverse` it serves forward mode.
   */
  sw_fn tangent;
} sw_primitive_rules;

SW_API sw_primitive sw_primitive_new(const char *name, const sw_primitive_rules *rules);
/* Applies a primitive to the list `inputs`, where a bare value takes its default. `types` is a list
 * with an abstract value per output. The rules receive `params`, any tree or a zeroed handle, as it
 * is. Gives a list of outputs with the names of `types`. */
SW_API sw_value sw_primitive_apply(sw_primitive primitive, sw_value inputs, sw_value params,
                                   sw_value types);

/* f(args) for a list `args`, with `rule` as its derivative.
 *
 * `rule` takes (args, out, grad, required, residuals). `grad` has the tree of `out`, and `required`
 * a static integer per item of `args`, under its name. It returns a list of the items' cotangents:
 * by name if both lists have names, else by position. Those not required may be left out.
 *
 * `forward`, unless a zeroed handle, takes (args, required) and stands in for `f` where that is
 * differentiated. It returns a list of two: the result, and any tree as the `residuals`.
 *
 * A derivative with respect to a value that `f` closes over is that of `f` itself. */
SW_API sw_value sw_custom_gradient(sw_value args, sw_fn f, sw_fn rule, sw_fn forward);
SW_API sw_task sw_custom_gradient_begin(sw_value args, sw_fn rule, sw_fn forward);

/* The same with a rule for forward mode. It takes (args, out, tangents), where `tangents` has the
 * tree of `args`, with zeros for what is constant. It returns the tangent of `out`, in its tree. */
SW_API sw_value sw_custom_tangent(sw_value args, sw_fn f, sw_fn rule);
SW_API sw_task sw_custom_tangent_begin(sw_value args, sw_fn rule);

#endif
