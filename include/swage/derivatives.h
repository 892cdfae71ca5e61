/* Derivatives of functions. They nest in any order, and work eagerly and in a trace.
 *
 * `wrt` holds positions in the argument list, and a derivative is then a list of those arguments,
 * in their order and with their names. With SW_ALL it has the tree of the whole argument. Each leaf
 * selected must be a float: a bare one takes the widest dtype at which the function uses it. All
 * other arguments, and what the function closes over, are constants. See docs/derivatives.md. */
#ifndef SWAGE_DERIVATIVES_H
#define SWAGE_DERIVATIVES_H

#include "graph.h"

/* The gradient of a function that gives one float scalar, with respect to its whole argument.
 * Here and for Hessians, a 1 by 1 matrix counts as a scalar. */
SW_API sw_fn sw_grad(sw_fn f);
SW_API sw_fn sw_grad_wrt(sw_fn f, sw_ints wrt);
SW_API sw_task sw_grad_begin(sw_value argument, sw_ints wrt);

/* The same, giving a list named "value" and "grad" from one evaluation. */
SW_API sw_fn sw_value_and_grad(sw_fn f);
SW_API sw_fn sw_value_and_grad_wrt(sw_fn f, sw_ints wrt);
SW_API sw_task sw_value_and_grad_begin(sw_value argument, sw_ints wrt);

/* The graph of the gradient, which has the same inputs. */
SW_API sw_graph sw_graph_gradient(sw_graph graph, sw_ints wrt);

/* Reverse mode makes a pass per element of the result, forward mode one per element of `wrt`.
 * SW_AUTO_MODE takes the one with fewer, but reverse mode through a user's reverse rule. Passes run
 * together, in batches of bounded memory. */
typedef enum sw_mode { SW_REVERSE_MODE = 0, SW_FORWARD_MODE, SW_AUTO_MODE } sw_mode;

/* Gives the result of `f` with each float array y replaced by a derivative, whose leaf for the
 * array a has the axes of y, then those of a, and the dtype of a. */
SW_API sw_fn sw_jacobian(sw_fn f, sw_ints wrt, sw_mode mode);
SW_API sw_task sw_jacobian_begin(sw_value argument, sw_ints wrt, sw_mode mode);

/* The Jacobian of the gradient. */
SW_API sw_fn sw_hessian(sw_fn f, sw_ints wrt);
SW_API sw_task sw_hessian_begin(sw_value argument, sw_ints wrt);

/* The next two evaluate f(argument), and give its derivative there as a linear function. That takes
 * a tree in which sw_null() stands for zeros at any level, as does a name left out of a named list.
 * Leaves that are not floats are ignored on the way in, and are sw_null() on the way out. Made in a
 * trace, the function lasts as long as that trace. A task's result is the function as a value. */

/* From a cotangent with the tree of the result to one with the tree of the argument. */
SW_API sw_fn sw_pullback(sw_fn f, sw_value argument);
SW_API sw_task sw_pullback_begin(sw_value argument);
/* A list named "value" and "pullback". */
SW_API sw_value sw_value_and_pullback(sw_fn f, sw_value argument);
SW_API sw_task sw_value_and_pullback_begin(sw_value argument);

/* From a tangent with the tree of the argument to one with the tree of the result. */
SW_API sw_fn sw_pushforward(sw_fn f, sw_value argument);
SW_API sw_task sw_pushforward_begin(sw_value argument);
/* A list named "value" and "pushforward". */
SW_API sw_value sw_value_and_pushforward(sw_fn f, sw_value argument);
SW_API sw_task sw_value_and_pushforward_begin(sw_value argument);

#endif
