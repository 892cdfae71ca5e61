/* Statistical models: a negative log density of a tree of parameters, in the form that optimisers
 * take, with standard errors. See r/vignettes/models.Rmd.
 *
 * The function sees its parameters on their *natural* scale. The caller works with a *point*: a
 * flat vector of *coordinates*, any real numbers, which the model maps to parameters that meet
 * their constraints. Coordinates follow the leaves, and within a leaf the element order of the
 * convention in force when the model was made. Fixed elements have none.
 *
 *   constraint         coordinates
 *   none               x
 *   lower bound        log(x - lower)
 *   upper bound        -log(upper - x)
 *   both               log((x - lower) / (upper - x))
 *   "increasing"       the first element, then the logarithm of each step
 *   "simplex"          log(x / last) for all but the last; of a matrix, in each row
 *   "correlation"      atanh of the partial correlations, for the elements below the diagonal
 *
 * Each program is compiled at its first use, for the back end that is active then. Its code does
 * not depend on the elements of the arrays that the function closes over, so a model of other data
 * with the same shapes finds it in the disk cache. Any number of threads may use a model at once.
 *
 * *Random effects* are parameters that are integrated out, by Laplace's approximation; see
 * r/vignettes/random-effects.Rmd. They have no coordinates. At each point the model finds their
 * *mode*, with a sparse Hessian whose pattern it finds at its first use. Such a model runs on
 * cpu:0. Each thread starts from its last mode, so the points before can change a value's last
 * digits, by about 1e-9 at most if there is only one mode. Where no mode is found, all results are
 * NaN. That includes a check that fails in the function, unless the model was made under
 * sw_use_checks(). */
#ifndef SWAGE_MODEL_H
#define SWAGE_MODEL_H

#include "jit.h"

typedef struct sw_model {
  uint64_t id;
} sw_model;

/* `fixed`, `constraints` and `random` are trees that follow `start`. For a list there they have a
 * list with the same number of items, or a named one that may leave some out. sw_null() stands for
 * none. */
typedef struct sw_model_options {
  size_t struct_size;
  /* For a leaf, one bool or one for each element: true holds it at its starting value. Only under
   * bounds can a part of a constrained leaf be fixed. */
  sw_value fixed;
  /* For a leaf, one of the three texts above, or the list (lower, upper). Each bound is one number
   * or one for each element, and may be infinite. */
  sw_value constraints;
  /* What errors call each element of `start`; by default, its path and position. */
  const char *const *names;
  /* A mask like `fixed`: true makes an element a random effect, unless it is fixed. The function
   * must use each one. It may have bounds, and is then integrated on the scale of the table above,
   * with the Jacobian. It may have no other constraint. */
  sw_value random;
} sw_model_options;

/* Traces `f` once, on f64 values in the tree `start`, with f64 as the default float. It gives one
 * number, or a list of that number and then *derived quantities*, each an array or a tree.
 *
 * The leaves of `start` are known numbers, which must be finite and strictly within their
 * constraints. A fixed one may lie on a bound. `options` may be NULL. The caller of a task puts the
 * default float in force itself. */
SW_API sw_model sw_model_new(sw_fn f, sw_value start, const sw_model_options *options);
SW_API sw_task sw_model_begin(sw_value start, const sw_model_options *options);
SW_API sw_model sw_as_model(sw_value value);
/* The model of the same trace in which the random effects are parameters like the others. */
SW_API sw_model sw_model_joint(sw_model model);

/* The number of coordinates; -1 on failure. */
SW_API int64_t sw_model_size(sw_model model);
/* Writes the point of the starting values. */
SW_API sw_status sw_model_start(sw_model model, double *point);
/* A list of vectors with an entry for each element of the parameters:
 *   coordinate     i64: its own, counted from 0; -1 if it is fixed, random or follows from others
 *   fixed, random  bool
 *   joint          bool: whether its constraint ties it to other elements
 *   used           bool: false if the program shows that the first result cannot depend on it
 *   lower, upper   f64: the ends of its range */
SW_API sw_value sw_model_describe(sw_model model);

/* The function's first result at `point`, and its gradient in the coordinates. Either may be NULL.
 * Asking for both costs little more than the gradient. That runs another program than asking for
 * one, so the last digits may differ.
 *
 * With random effects it is the negative log of Laplace's approximation to the integral of
 * exp(-f), and the exact gradient of that. A second call at the same point finds no mode again. A
 * Hessian of the effects that is too dense for the memory is SW_ERR_MEMORY, with its size. */
SW_API sw_status sw_model_evaluate(sw_model model, const double *point, double *value,
                                   double *gradient);
/* Writes the Hessian in the coordinates, which is exactly symmetric. With random effects it comes
 * from differences of about 2 * size gradients, and has some six digits. */
SW_API sw_status sw_model_hessian(sw_model model, const double *point, double *hessian);

typedef enum sw_quantities {
  SW_MODEL_PARAMETERS = 0, /* the tree of `start` */
  SW_MODEL_DERIVED,        /* the list that the function gave, less its first item */
  SW_MODEL_ESTIMATED,      /* one vector of the parameters that are neither fixed nor random */
  SW_MODEL_RANDOM          /* one vector of the random effects */
} sw_quantities;

/* Those quantities at `point` and at the mode there, as f64 arrays on the natural scale. */
SW_API sw_value sw_model_values(sw_model model, const double *point, sw_quantities which);
/* A list of their m elements as one vector, "value", and its (m, size) "jacobian", in which
 * the mode moves with the point. */
SW_API sw_value sw_model_linearize(sw_model model, const double *point, sw_quantities which);

/* At a minimum `point`, the delta method for those m elements. A list of:
 *   estimate, std_error   vectors of m
 *   covariance            (m, m), if asked for; else sw_null()
 *   distance              Newton's estimate of the way to the minimum, in standard errors
 *
 * `hessian` is NULL, or a symmetric matrix to use as the information. If that is not positive
 * definite, or is singular within 1e-12 of its diagonal, all but the estimates are NaN.
 *
 * A variance has two parts if there are random effects: that of the effects about their mode, and
 * that which the uncertainty of the point brings. */
SW_API sw_value sw_model_estimates(sw_model model, const double *point, const double *hessian,
                                   sw_quantities which, bool covariance);
/* The same for the elements of what `g` gives for the parameters. It is traced as `f` was. */
SW_API sw_value sw_model_report(sw_model model, const double *point, const double *hessian, sw_fn g,
                                bool covariance);
SW_API sw_task sw_model_report_begin(sw_model model, const double *point, const double *hessian,
                                     bool covariance);

#endif
