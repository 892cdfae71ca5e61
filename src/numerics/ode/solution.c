/* The derivatives of a solution.
 *
 * Differentiating the solver's loop is not enough. Its steps suit y, and at an equilibrium, where y
 * has no error, one step goes all the way, however the sensitivities change. So a derivative makes
 * a second march, whose steps suit those too, and the value still comes from the first.
 *
 * With few inputs that move, that march is the larger problem of system.h, with a direction for
 * each input. It gives the whole Jacobian, which serves both modes:
 *
 *   y = call[ode](y0, p)      ==>      _, S = call[ode](y0, dy0, p, dp);   dy = S (dy0, dp)
 *
 * With many, it has one direction, a *probe* that moves them all, and gives only its mesh. The
 * derivative is that of a replay, which in reverse mode is the discrete adjoint:
 *
 *   y = call[ode](y0, p)      ==>      mesh = call[ode_mesh](y0, dy0, p, dp);   jvp(replay(mesh))
 *
 * Either call enlarges its problem again at the next derivative, so errors are controlled at every
 * order. In the times, the derivative is the differential equation itself. Where the slope jumps,
 * both kinds of march pass through a crossing; see crossing.c. */
#include "numerics/ode/solution.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/ode/crossing.h"
#include "numerics/ode/march.h"
#include "numerics/problem.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"

/* A replay costs about as much as this many directions. Small problems are bound by the cost of
 * each loop, so they may have more. */
enum { FEW_DIRECTIONS = 8, MOST_DIRECTIONS = 32, FEW_SENSITIVITIES = 512 };

/* The inputs of a problem, which are the blocks of its start and its parameters, as they move. */
typedef struct {
  swi_ode ode; /* without effects */
  swi_values inputs, tangents;
  int64_t count; /* of the elements that have a tangent */
} motion;

static sw_status read_motion(const swi_jvp *d, motion *m) {
  SWI_TRY(swi_ode_of_call(swi_callee_of(d->params).data, d->in, &m->ode));
  m->inputs = SWI_JOIN(m->ode.start, m->ode.parameters);
  m->tangents = SWI_JOIN(swi_view(d->d_in + SWI_ODE_START, m->inputs.count));
  if (!m->inputs.items || !m->tangents.items) return swi_failure();
  SWI_TRY(swi_ode_silence(&m->ode));
  return swi_ode_define_crossing(&m->ode);
}

static int64_t count_moving(const motion *m) {
  int64_t count = 0;
  for (int i = 0; i < m->inputs.count; i++)
    if (!swi_is_zero(m->tangents.items[i])) count += sw_count(m->inputs.items[i]);
  return count;
}

/* One vector of those elements, out of the inputs or their tangents. */
static sw_value gather_moving(const motion *m, swi_values from) {
  sw_value *pieces = swi_new_values(from.count);
  if (!pieces) return swi_poison();
  int count = 0;
  for (int i = 0; i < from.count; i++) {
    if (swi_is_zero(m->tangents.items[i])) continue;
    sw_value piece = swi_reshape(from.items[i], SW_INTS(sw_count(m->inputs.items[i])));
    pieces[count++] = swi_convert(piece, sw_dtype_of(m->ode.times));
  }
  return swi_concatenate(count, pieces, 0);
}

/* How far a direction moves each: by its magnitude, and at least by 1. So `atol` bounds the error
 * of a derivative in the element, and also of one in its logarithm. */
static sw_value units_of(const motion *m) {
  sw_value sizes = sw_abs(swi_unary(SWI_STOP_GRADIENT, gather_moving(m, m->inputs)));
  return sw_ifelse(sw_is_finite(sizes), sw_pmax(sizes, 1), 1);
}

/* `directions` has a row for each, and a column for each element that moves. */
static sw_status enlarge_along(const motion *m, sw_value directions, swi_ode *larger) {
  SWI_TRY(sw_check(directions));
  sw_value *seeds = swi_new_values(m->inputs.count);
  if (!seeds) return swi_failure();
  int64_t n_directions = sw_size(directions, 0), column = 0;
  for (int i = 0; i < m->inputs.count; i++) {
    if (swi_is_zero(m->tangents.items[i])) continue;
    sw_value input = m->inputs.items[i], stack = swi_insert_axis(input, 0, n_directions);
    SWI_TRY(sw_check(stack));
    sw_value own = swi_columns(directions, column, column + sw_count(input));
    seeds[i] = swi_convert(swi_reshape(own, sw_shape(stack)), sw_dtype_of(input));
    column += sw_count(input);
  }
  return swi_ode_enlarge(&m->ode, n_directions, seeds, larger);
}

/* Solves a larger problem, and gives the rows of its second half. In scratch memory; NULL on
 * failure. */
static const sw_value *solve_sensitivities(const swi_ode *larger) {
  sw_value *rows = swi_new_values(larger->start.count);
  return rows && swi_ode_solve(larger, rows) == SW_OK ? rows + larger->start.count / 2 : NULL;
}

/* Few inputs */

static bool are_few(const motion *m) {
  int64_t n_states = 0;
  for (int i = 0; i < m->ode.start.count; i++) n_states += sw_count(m->ode.start.items[i]);
  return m->count <= FEW_DIRECTIONS ||
         (m->count <= MOST_DIRECTIONS && m->count * n_states <= FEW_SENSITIVITIES);
}

static sw_status through_jacobian(const motion *m, sw_value change, sw_value *d_rows) {
  sw_value units = units_of(m);
  swi_ode larger;
  SWI_TRY(enlarge_along(
      m, swi_where_diagonal(swi_in_each_row(units, m->count), SWI_EQ, 0, SWI_NOTHING), &larger));
  const sw_value *jacobian = solve_sensitivities(&larger);
  if (!jacobian) return swi_failure();
  sw_value shares = swi_scale(change, sw_div(1, units));
  /* Not a product of matrices, through which the NaN of rows that nothing reads would pass. */
  for (int i = 0; i < m->ode.start.count; i++) {
    sw_value each = swi_broadcast(shares, sw_shape(jacobian[i]), SW_INTS(1));
    d_rows[i] = swi_over_axes(SWI_SUM, swi_scale(each, jacobian[i]), SW_INTS(1));
  }
  return SW_OK;
}

/* Many inputs */

static sw_value probe_mesh(const motion *m);

static sw_status body_mesh(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  swi_ode ode;
  SWI_TRY(swi_ode_of_call(data, in, &ode));
  *out = swi_ode_mesh(&ode);
  return sw_check(*out);
}

/* A mesh has no tangent, but one more derivative may need a finer one. */
static sw_status jvp_mesh(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  (void)d_out;
  motion m;
  SWI_TRY(read_motion(d, &m));
  if (count_moving(&m) == 0) return swi_bind_primal(d, out);
  *out = probe_mesh(&m);
  return sw_check(*out);
}

static sw_value probe_mesh(const motion *m) {
  static const swi_call_rules rules = {.body = body_mesh, .jvp = jvp_mesh};
  sw_value units = units_of(m), mesh = SWI_NOTHING;
  swi_ode larger;
  SWI_NEED(
      enlarge_along(m, swi_insert_axis(sw_mul(units, swi_irregular_like(units)), 0, 1), &larger));
  SWI_NEED(swi_ode_call("ode_mesh", &rules, &larger, 1, &mesh));
  return swi_unary(SWI_STOP_GRADIENT, mesh);
}

typedef struct {
  swi_ode ode;
  sw_value mesh;
} replay;

static void bind_replay(void *context, const sw_value *inputs, sw_value *rows) {
  replay r = *(const replay *)context;
  r.ode.start.items = (sw_value *)inputs;
  r.ode.parameters.items = r.ode.start.items + r.ode.start.count;
  if (swi_ode_replay(&r.ode, r.mesh, rows) != SW_OK) swi_poison_all(r.ode.start.count, rows);
}

static sw_status through_replay(const motion *m, bool split, sw_value *rows, sw_value *d_rows) {
  replay r = {m->ode, probe_mesh(m)};
  SWI_TRY(sw_check(r.mesh));
  const swi_closed *loops = swi_closed_of(
      swi_trace_flat(m->inputs.count, m->inputs.items, m->ode.start.count, bind_replay, &r));
  if (!loops) return swi_failure();
  const sw_value *in = swi_closed_operands(loops, m->inputs.items);
  const sw_value *d_in = SWI_JOIN(m->tangents, swi_blank(loops->graph->n_captures)).items;
  if (!in || !d_in) return swi_failure();
  return swi_jvp_graph(loops->graph, (swi_jvp_mode){.split = split}, in, d_in, rows, d_rows);
}

/* The times */

/* From (t, blocks) to their slopes. */
static void bind_slopes(void *context, const sw_value *in, sw_value *out) {
  const swi_ode *ode = context;
  swi_ode_apply(ode, ode->slopes, (sw_value[]){in[0], in[0], in[0]}, in + 1, out);
}

/* The slopes at each of the rows. In scratch memory; NULL on failure. */
static sw_value *slopes_at(const swi_ode *ode, const sw_value *rows) {
  int n_blocks = ode->start.count;
  swi_values xs = SWI_JOIN(swi_view(&ode->times, 1), swi_view(rows, n_blocks));
  swi_scan_form form = {.n_xs = xs.count, .n_ys = n_blocks, .steps = sw_count(ode->times)};
  sw_value *slopes = xs.items ? swi_new_values(n_blocks) : NULL;
  return slopes && swi_scan(form, xs.items, bind_slopes, (void *)ode, slopes) == SW_OK ? slopes
                                                                                       : NULL;
}

static sw_value first_row(sw_value x) { return swi_remove_axis(swi_slice_axis(x, 0, 0, 1), 0); }

/* A stiff f multiplies the error of a row by a huge Jacobian. The sensitivity to a delay of the
 * whole problem is the same slope without that noise, but it misses any jump of f. So it takes the
 * place of f wherever noise can explain their difference. */
static sw_status denoise(const swi_ode *ode, const sw_value *rows, sw_value *slopes) {
  enum { MARGIN = 100 };
  int n_blocks = ode->start.count;
  sw_value *seeds = swi_new_values(n_blocks + ode->parameters.count);
  sw_value *jittered = swi_new_values(n_blocks);
  if (!seeds || !jittered) return swi_failure();
  seeds[n_blocks + SWI_ODE_DELAY] = swi_insert_axis(swi_full_like(ode->rtol, 1), 0, 1);
  for (int i = 0; i < n_blocks; i++) {
    seeds[i] = swi_slice_axis(slopes[i], 0, 0, 1);
    sw_value error = swi_ode_tolerance(ode, sw_abs(rows[i]));
    jittered[i] = sw_add(rows[i], sw_mul(error, swi_irregular_like(error)));
  }
  swi_ode larger;
  SWI_TRY(swi_ode_enlarge(ode, 1, seeds, &larger));
  const sw_value *delayed = solve_sensitivities(&larger);
  const sw_value *noisy = delayed ? slopes_at(ode, jittered) : NULL;
  if (!noisy) return swi_failure();
  for (int i = 0; i < n_blocks; i++) {
    sw_value smooth = swi_remove_axis(delayed[i], 1);
    sw_value noise = sw_mul(sw_abs(sw_sub(noisy[i], slopes[i])), MARGIN);
    slopes[i] = sw_ifelse(sw_le(sw_abs(sw_sub(smooth, slopes[i])), noise), smooth, slopes[i]);
  }
  return SW_OK;
}

/* A row moves with its own time by its slope, which this gives. To start later by dt is to start
 * from y0 - f dt, which this adds to the motion. NULL on failure. */
static const sw_value *move_times(motion *m, sw_value d_times, const sw_value *rows) {
  sw_value *slopes = slopes_at(&m->ode, rows);
  if (!slopes) return NULL;
  for (int i = 0; i < m->ode.start.count; i++)
    m->tangents.items[i] = swi_subtract_tangents(
        m->tangents.items[i], swi_scale(first_row(d_times), first_row(slopes[i])));
  return m->ode.method == SW_ODE_EXPLICIT || denoise(&m->ode, rows, slopes) == SW_OK ? slopes
                                                                                     : NULL;
}

/* The rule */

/* NaN where `rows` or `again` is, and 0 elsewhere. It is made from the rows so that its own
 * derivatives are NaN there too. */
static sw_value failures_in(sw_value rows, sw_value again) {
  return sw_ifelse(sw_is_nan(sw_add(rows, again)), sw_mul(rows, NAN), 0);
}

static sw_status jvp_solution(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  motion m;
  SWI_TRY(swi_bind_primal(d, out));
  SWI_TRY(read_motion(d, &m));
  sw_value d_times = d->d_in[SWI_ODE_TIMES];
  const sw_value *slopes = NULL;
  if (!swi_is_zero(d_times) && !(slopes = move_times(&m, d_times, out))) return swi_failure();
  m.count = count_moving(&m);
  if (m.count == 0) return SW_OK;

  sw_value change = gather_moving(&m, m.tangents);
  swi_values again = SWI_JOIN(swi_view(out, d->stmt->n_out));
  if (!again.items) return swi_failure();
  SWI_TRY(are_few(&m) ? through_jacobian(&m, change, d_out)
                      : through_replay(&m, d->split, again.items, d_out));

  /* A row that failed has NaN for its slope in every input, even one that it never met. */
  sw_value any_change =
      swi_over_axes(SWI_SUM, swi_scale(change, swi_irregular_like(change)), SW_INTS(0));
  for (int i = 0; i < again.count; i++) {
    sw_value failures = failures_in(out[i], again.items[i]);
    d_out[i] = swi_add_tangents(d_out[i], swi_scale(any_change, failures));
    if (!slopes) continue;
    sw_value each = swi_broadcast(d_times, sw_shape(out[i]), SW_INTS(0));
    d_out[i] = swi_add_tangents(d_out[i], swi_scale(each, sw_add(slopes[i], failures)));
  }
  return SW_OK;
}

static sw_status body_solution(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  swi_ode ode;
  SWI_TRY(swi_ode_of_call(data, in, &ode));
  return swi_ode_march(&ode, out);
}

sw_status swi_ode_solve(const swi_ode *ode, sw_value *rows) {
  static const swi_call_rules rules = {.body = body_solution, .jvp = jvp_solution};
  return swi_ode_call("ode", &rules, ode, ode->start.count, rows);
}
