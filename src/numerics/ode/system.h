/* An initial value problem, ready to be solved or differentiated.
 *
 * Its state is a list of *blocks*. The user's problem has one, the vector y. Its *sensitivities*,
 * the derivatives of y along some directions, obey a larger problem with twice the blocks:
 *
 *   y (n)      ==>      y (n), dy (directions, n)
 *
 * The step of that is the tangent of the step before. So the sensitivities are those of the
 * numerical solution, a stiff step shares its factorisation with them, and they get estimates of
 * their errors as y does. The larger problem can be differentiated in turn. */
#ifndef SWI_NUMERICS_ODE_SYSTEM_H
#define SWI_NUMERICS_ODE_SYSTEM_H

#include "numerics/ode/methods.h"
#include "transform/call.h"
#include "transform/values.h"

/* What a march needs if the user's function has switches; see crossing.h. Else it is zeroed. */
typedef struct {
  sw_value f; /* a sw_graph from (t, y, the user's problem's parameters) to the slope */
  /* A sw_graph that takes what `stages` does, for a tiny step in which switches flip. It gives the
   * blocks with the sensitivities as they are beyond, or NaN if it cannot tell. It is
   * sw_null() until the first derivative. */
  sw_value crossing;
  sw_value moving; /* a list of the positions of the parameters that have had a seed */
} swi_ode_jumps;

typedef struct {
  sw_ode_method method;
  int64_t max_steps;
  bool has_fixed_times; /* they are constants, in which no derivative can be taken */
  /* Both take (a step's scalars, blocks, parameters). One gives the stages of each block, and the
   * other its slope at SWI_STEP_FROM. */
  const swi_graph *stages, *slopes;
  sw_value times, rtol, atol; /* a vector, a scalar, and a vector like y */
  swi_values start;           /* the blocks at the first time */
  swi_values parameters;      /* SWI_ODE_DELAY, then all that the graphs closed over */
  swi_ode_jumps jumps;
} swi_ode;

/* The first parameter is a zero that is added to t. Its tangent moves the problem in time. */
enum { SWI_ODE_DELAY };

/* Sets the graphs and the parameters from `f`, a sw_graph of a scalar and a vector. */
sw_status swi_ode_define(swi_ode *ode, sw_value f);
/* Takes the prints and checks out of the graphs. */
sw_status swi_ode_silence(swi_ode *ode);
/* The larger problem. `seeds` has an entry for each block of the start and each parameter: its
 * tangents along a new first axis of `directions`, or a zeroed handle. */
sw_status swi_ode_enlarge(const swi_ode *ode, int64_t directions, const sw_value *seeds,
                          swi_ode *larger);

/* Binds one of the graphs on `blocks`. On failure all of `out` is poison. */
void swi_ode_apply(const swi_ode *ode, const swi_graph *graph,
                   const sw_value step[SWI_STEP_SCALARS], const sw_value *blocks, sw_value *out);
/* The same for the crossing. */
void swi_ode_cross(const swi_ode *ode, const sw_value step[SWI_STEP_SCALARS],
                   const sw_value *blocks, sw_value *out);
/* The error that is allowed in elements of this magnitude, whose last axis is that of y. */
sw_value swi_ode_tolerance(const swi_ode *ode, sw_value magnitude);

/* A problem as the data and the operands of a call: these, the start, then the parameters. */
enum { SWI_ODE_TIMES, SWI_ODE_RTOL, SWI_ODE_ATOL, SWI_ODE_START };
sw_status swi_ode_call(const char *name, const swi_call_rules *rules, const swi_ode *ode, int n_out,
                       sw_value *out);
sw_status swi_ode_of_call(sw_value data, const sw_value *in, swi_ode *ode);

#endif
