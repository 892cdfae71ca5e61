/* The two methods, as tables of coefficients, and the step that reads them.
 *
 * Dormand and Prince (1980), "A family of embedded Runge-Kutta formulae", J. Comput. Appl. Math. 6,
 * 19-26. Its dense output is that of Hairer, Norsett and Wanner (1993), "Solving Ordinary
 * Differential Equations I", section II.6. Stage i is
 *
 *   k[i] = h f(t + node[i] h, y + sum a[i][j] k[j])
 *
 * RODAS, from Hairer and Wanner (1996), "Solving Ordinary Differential Equations II", sections IV.7
 * and VI.4. A Rosenbrock method is linearly implicit: with the Jacobian J and the slope f_t at the
 * step's start, it needs one factorisation and no iteration.
 *
 *   (I - gamma h J) k[i] = gamma (h f(as above) + sum c[i][j] k[j] + drift[i] h^2 f_t)
 */
#include "numerics/ode/methods.h"

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/solvers.h"
#include "ops/matrices.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/batch/batch.h"
#include "transform/jvp/jvp.h"
#include "transform/simplify.h"

typedef double per_stage[SWI_STAGES];

typedef struct {
  per_stage node, a[SWI_STAGES];
  double gamma; /* 0 for an explicit method, which needs neither of the next two */
  per_stage drift, c[SWI_STAGES];
  per_stage change;
  int error_order, n_errors;
  per_stage errors[2];
  /* At the share s of the step, y has changed by s (change + (1 - s) (p + s (q + (1 - s) r))). */
  per_stage p, q, r;
} tableau;

/* The last stage is the next step's first. It is computed again, so that a step needs only y, and
 * the graph no second copy of f to start with. */
#define DORMAND_PRINCE_CHANGE 35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84
static const tableau dormand_prince = {
    .node = {0, 1. / 5, 3. / 10, 4. / 5, 8. / 9, 1, 1},
    .a = {{0},
          {1. / 5},
          {3. / 40, 9. / 40},
          {44. / 45, -56. / 15, 32. / 9},
          {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
          {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
          {DORMAND_PRINCE_CHANGE}},
    .change = {DORMAND_PRINCE_CHANGE},
    .error_order = 5,
    .n_errors = 1,
    .errors = {{71. / 57600, 0, -71. / 16695, 71. / 1920, -17253. / 339200, 22. / 525, -1. / 40}},
    .p = {349. / 384, 0, -500. / 1113, -125. / 192, 2187. / 6784, -11. / 84},
    .q = {-157. / 192, 0, 1000. / 1113, 125. / 96, -2187. / 3392, 11. / 42, -1},
    .r = {-12715105075. / 11282082432, 0, 87487479700. / 32700410799, -10690763975. / 1880347072,
          701980252875. / 199316789632, -1453857185. / 822651844, 69997945. / 29380423}};

/* RODAS has six stages, and the sixth is its error. That vanishes for a very stiff element, which
 * is right at the end of however long a step, but not in between. So we add a seventh, which is
 * the Newton correction of the dense output at s = 1/4, near where its error peaks. Its row of `a`
 * is that output, change / 4 + 3 p / 16 + 3 q / 64, and its row of `c` is minus the slope there. */
#define RODAS_FIFTH 1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950
static const tableau rodas = {
    .node = {0, 0.386, 0.21, 0.63, 1, 1, 0.25},
    .a = {{0},
          {1.544},
          {0.9466785280815826, 0.2557011698983284},
          {3.314825187068521, 2.896124015972201, 0.9986419139977817},
          {RODAS_FIFTH},
          {RODAS_FIFTH, 1},
          {2.172274564549003, 0.3861460175677516, -2.620705632668459, -0.5096525269682596,
           0.1331013328499583, 0.25}},
    .gamma = 0.25,
    .drift = {0.25, -0.1043, 0.1035, -0.0362},
    .c = {{0},
          {-5.6688},
          {-2.430093356833875, -0.2063599157091915},
          {-0.1073529058151375, -9.594562251023355, -20.47028614809616},
          {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
          {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136,
           -6.058818238834054},
          {-6.073004444924532, -4.17754737113355, -0.2712625243311287, -3.05548595829215,
           0.5481777401386915, -1}},
    .change = {RODAS_FIFTH, 1, 1},
    .error_order = 4,
    .n_errors = 2,
    .errors = {{[5] = 1}, {[6] = 1}},
    .p = {10.12623508344586, -7.487995877610167, -34.80091861555747, -7.992771707568823,
          1.025137723295662},
    .q = {-0.6762803392801253, 6.087714651680015, 16.43084320892478, 24.76722511418386,
          -6.594389125716872}};

static const tableau *tableau_of(sw_ode_method method) {
  return method == SW_ODE_STIFF ? &rodas : &dormand_prince;
}

/* A row of a table, or a square of them, at the dtype of `like`. */
static sw_value coefficients(const void *rows, int rank, sw_value like) {
  swi_type type;
  SWI_NEED(sw_check(like));
  SWI_NEED(swi_type_init(&type, SW_F64, (sw_ints){rank, (int64_t[]){SWI_STAGES, SWI_STAGES}}));
  return swi_convert(swi_constant(&type, rows), sw_dtype_of(like));
}

static sw_value weigh(sw_value weights, sw_value stages) {
  return swi_dot(weights, stages, SW_INTS(0), SW_INTS(sw_rank(stages) - 2), SW_NONE, SW_NONE);
}

/* Reads only the terms whose weight is not 0, of which there is at least one. */
static sw_value sum_of_terms(const per_stage weights, const sw_value terms[SWI_STAGES]) {
  sw_value sum = SWI_NOTHING;
  for (int i = 0; i < SWI_STAGES; i++) {
    if (weights[i] == 0) continue;
    sw_value term = sw_mul(terms[i], weights[i]);
    sum = sum.id ? sw_add(sum, term) : term;
  }
  return sum;
}

/* As weigh(), for a row of a table. */
static sw_value weigh_by(const per_stage weights, sw_value stages) {
  int axis = sw_rank(stages) - 2;
  sw_value terms[SWI_STAGES] = {{0}};
  for (int i = 0; i < SWI_STAGES; i++)
    if (weights[i] != 0) terms[i] = swi_slice_axis(stages, axis, i, i + 1);
  return swi_remove_axis(sum_of_terms(weights, terms), axis);
}

int swi_ode_error_order(sw_ode_method method) { return tableau_of(method)->error_order; }

sw_value swi_ode_change(sw_ode_method method, sw_value stages) {
  return weigh_by(tableau_of(method)->change, stages);
}

sw_value swi_ode_first_guess(sw_ode_method method, sw_value stages) {
  double gamma = tableau_of(method)->gamma;
  return weigh_by((per_stage){gamma == 0 ? 1 : 1 / gamma}, stages);
}

sw_value swi_ode_error(sw_ode_method method, sw_value stages) {
  const tableau *m = tableau_of(method);
  sw_value largest = SWI_NOTHING;
  for (int i = 0; i < m->n_errors; i++) {
    sw_value error = sw_abs(weigh_by(m->errors[i], stages));
    largest = i ? sw_pmax(largest, error) : error;
  }
  return largest;
}

sw_value swi_ode_way_back(sw_ode_method method, sw_value stages, sw_value back) {
  const tableau *m = tableau_of(method);
  sw_value share = sw_sub(1, back);
  sw_value sum = sw_add(coefficients(m->q, 1, back), sw_mul(back, coefficients(m->r, 1, back)));
  sum = sw_add(coefficients(m->p, 1, back), sw_mul(share, sum));
  sum = sw_sub(sw_mul(share, sum), coefficients(m->change, 1, back));
  return weigh(sw_mul(back, sum), stages);
}

sw_value swi_ode_slope(sw_value f, sw_value t, sw_value y) {
  const swi_closed *closed = swi_closed_of(f);
  const sw_value *in = closed ? swi_closed_operands(closed, (sw_value[]){t, y}) : NULL;
  sw_value slope = SWI_NOTHING;
  if (!in || swi_graph_call(closed->graph, in, &slope) != SW_OK) return swi_poison();
  return slope;
}

/* The derivatives of f */

enum { TIME, STATE };

typedef struct {
  const swi_graph *f; /* without effects */
  const sw_value *in;
  int along; /* TIME or STATE */
} partial;

static void push_forward(void *context, const sw_value *tangent, sw_value *out) {
  const partial *p = context;
  sw_value *d_in = swi_new_values(p->f->inputs.count);
  if (d_in) d_in[p->along] = *tangent;
  if (!d_in || swi_push_forward(p->f, p->in, d_in, out) != SW_OK) *out = swi_poison();
}

static sw_value jacobian(partial in_state) {
  sw_value y = in_state.in[STATE], columns = SWI_NOTHING;
  int64_t n = sw_count(y);
  const swi_closed *column = swi_closed_of(swi_trace_flat(1, &y, 1, push_forward, &in_state));
  if (!column) return swi_poison();
  sw_value identity = swi_identity_like(swi_insert_axis(y, 0, n));
  const sw_value *in = swi_closed_operands(column, &identity);
  bool *mapped = swi_new_flags(column->graph->inputs.count);
  if (!in || !mapped) return swi_poison();
  mapped[0] = true;
  SWI_NEED(swi_batch_graph(column->graph, in, mapped, n, &columns));
  return swi_flip(columns);
}

/* Where a slope is infinite, as that of sqrt(t) is at the start, a step goes without it. That costs
 * the step its order, so the error control keeps it short. */
static sw_value finite_part(sw_value slopes) { return sw_ifelse(sw_is_finite(slopes), slopes, 0); }

/* The stages */

/* Whether `f` may have a check or a loop, which must not meet the NaN of a step that fails. */
static bool is_touchy(const swi_graph *f) { return f->effects || f->depth > 0; }

typedef struct {
  const tableau *m;
  sw_value f, y;
  const sw_value *step;
  bool is_touchy;
  sw_value factored[SWI_FACTORED], drift; /* I - gamma h J, and h^2 f_t */
} stepper;

static sw_status linearise(stepper *s, const swi_closed *f) {
  sw_value t = s->step[SWI_STEP_FROM], h = s->step[SWI_STEP_SIZE];
  const swi_closed *quiet = swi_closed_of(swi_closed_new(swi_drop_effects(f->graph), NULL, NULL));
  const sw_value *in = quiet ? swi_closed_operands(f, (sw_value[]){t, s->y}) : NULL;
  if (!in) return swi_failure();
  sw_value one = swi_full_like(t, 1), in_time = SWI_NOTHING;
  push_forward(&(partial){quiet->graph, in, TIME}, &one, &in_time);
  s->drift = sw_mul(h, sw_mul(h, finite_part(in_time)));
  SWI_TRY(sw_check(s->drift));
  sw_value slopes = finite_part(jacobian((partial){quiet->graph, in, STATE}));
  return swi_factorise(sw_sub(swi_identity_like(slopes), sw_mul(sw_mul(h, s->m->gamma), slopes)),
                       s->factored);
}

/* The operands of the scan over the stages. An explicit method has those before DRIFT. */
enum { EARLIER, INDEX, NODE, A, DRIFT, C, STAGE_OPERANDS };

static void bind_stage(void *context, const sw_value *in, sw_value *out) {
  const stepper *s = context;
  sw_value h = s->step[SWI_STEP_SIZE];
  /* Rounding must not take f past the last time. */
  sw_value t = sw_ifelse(sw_eq(in[NODE], 1), s->step[SWI_STEP_TO],
                         sw_add(s->step[SWI_STEP_FROM], sw_mul(in[NODE], h)));
  sw_value y = sw_add(s->y, weigh(in[A], in[EARLIER]));
  if (s->is_touchy) y = sw_ifelse(sw_is_finite(y), y, s->y);
  sw_value stage = sw_mul(h, swi_ode_slope(s->f, t, y));
  if (s->m->gamma != 0) {
    stage = sw_add(stage, sw_add(weigh(in[C], in[EARLIER]), sw_mul(in[DRIFT], s->drift)));
    sw_value column = swi_insert_axis(sw_mul(stage, s->m->gamma), 1, 1);
    stage = swi_remove_axis(swi_solve_factored(s->factored, column), 1);
  }
  *out = swi_update_axis(in[EARLIER], 0, in[INDEX], stage);
}

/* Where f is short, the sums of earlier stages take most of a step. Written out, they skip the
 * zeros of the table and fuse with f. */
static bool unrolls(const tableau *m, const swi_graph *f) {
  enum { SHORT_FUNCTION = 48 };
  return m->gamma == 0 && f->stmts.count <= SHORT_FUNCTION && !is_touchy(f);
}

static sw_value unrolled_stages(const stepper *s) {
  sw_value h = s->step[SWI_STEP_SIZE], stages[SWI_STAGES] = {{0}};
  for (int i = 0; i < SWI_STAGES; i++) {
    double node = s->m->node[i];
    sw_value t = node == 1 ? s->step[SWI_STEP_TO] : sw_add(s->step[SWI_STEP_FROM], sw_mul(h, node));
    sw_value y = i ? sw_add(s->y, sum_of_terms(s->m->a[i], stages)) : s->y;
    /* The tangent of an outer product, unlike that of mul, has no test for 0 times infinity. */
    stages[i] = swi_dot(swi_ode_slope(s->f, t, y), h, SW_NONE, SW_NONE, SW_NONE, SW_NONE);
  }
  for (int i = 0; i < SWI_STAGES; i++) stages[i] = swi_insert_axis(stages[i], 0, 1);
  return swi_concatenate(SWI_STAGES, stages, 0);
}

sw_value swi_ode_stages(sw_ode_method method, sw_value f, const sw_value step[SWI_STEP_SCALARS],
                        sw_value y) {
  const swi_closed *closed = swi_closed_of(f);
  if (!closed) return swi_poison();
  const tableau *m = tableau_of(method);
  stepper s = {m, f, y, step, .is_touchy = is_touchy(closed->graph)};
  if (unrolls(m, closed->graph)) return unrolled_stages(&s);
  sw_value operands[STAGE_OPERANDS] = {[EARLIER] =
                                           swi_insert_axis(swi_full_like(y, 0), 0, SWI_STAGES),
                                       [INDEX] = swi_iota(SW_I32, SW_INTS(SWI_STAGES), 0),
                                       [NODE] = coefficients(m->node, 1, y),
                                       [A] = coefficients(m->a, 2, y)};
  swi_scan_form form = {.n_carry = 1, .n_xs = DRIFT - 1, .steps = SWI_STAGES};
  if (m->gamma != 0) {
    SWI_NEED(linearise(&s, closed));
    operands[DRIFT] = coefficients(m->drift, 1, y);
    operands[C] = coefficients(m->c, 2, y);
    form.n_xs = STAGE_OPERANDS - 1;
  }
  sw_value stages = SWI_NOTHING;
  (void)swi_scan(form, operands, bind_stage, &s, &stages);
  return stages;
}
