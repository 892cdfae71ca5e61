/* Telling an asymptote from a root.
 *
 * tanh(x) - 1 is 0 from x = 19.06 on, but only by rounding. So an equation that was not met at the
 * start has no root if it is still exactly 0 just to either side of the point, and far to one side.
 * A multiple root fails the last test, and the corner of pmax(1 - x, 0) the first. An ordinary root
 * costs one more value of the function. */
#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/root/search.h"
#include "runtime/bind.h"
#include "runtime/control.h"
#include "runtime/promote.h"

/* The probes, in order */
enum { NEAR_AHEAD, NEAR_BEHIND, AT_START, FAR_AHEAD, FAR_BEHIND, N_PROBES };
/* The state: the next probe, and two flags for each equation */
enum { PROBE, IS_SUSPECT, STAYS_ZERO, N_STATE };

typedef struct {
  swi_search search;
  sw_value x, near, far;
} plateau;

static void has_suspects(void *context, const sw_value *state, sw_value *out) {
  (void)context;
  *out = sw_and(sw_lt(state[PROBE], N_PROBES), swi_any(state[IS_SUSPECT]));
}

static void take_probe(void *context, const sw_value *state, sw_value *next) {
  const plateau *p = context;
  sw_value probe = state[PROBE], is_start = sw_eq(probe, AT_START), is_far = sw_gt(probe, AT_START);
  sw_value step = sw_ifelse(is_far, p->far, p->near), y = SWI_NOTHING;
  sw_value is_behind = sw_or(sw_eq(probe, NEAR_BEHIND), sw_eq(probe, FAR_BEHIND));
  sw_value x = sw_add(p->x, sw_ifelse(is_behind, sw_negate(step), step));
  x = sw_clamp(sw_ifelse(is_start, p->search.start, x), p->search.lower, p->search.upper);
  const sw_value *in = swi_problem_inputs(&p->search.problem, x);
  if (!in || swi_graph_call(p->search.problem.f, in, &y) != SW_OK) y = swi_poison();
  sw_value is_zero = sw_eq(y, 0);
  next[PROBE] = sw_add(probe, 1);
  next[IS_SUSPECT] = sw_and(state[IS_SUSPECT], sw_or(is_far, sw_ne(is_zero, is_start)));
  next[STAYS_ZERO] = sw_or(state[STAYS_ZERO], sw_and(is_far, is_zero));
}

sw_status swi_reject_asymptote(const swi_search *search, sw_value is_sure, sw_value *outcome) {
  sw_value x = outcome[SWI_SEARCH_POINT], status = outcome[SWI_SEARCH_STATUS];
  SWI_TRY(sw_check(x));
  sw_value size = sw_add(sw_abs(x), sw_abs(sw_sub(x, search->start))), way = swi_irregular_like(x);
  plateau p = {*search, x, sw_mul(sw_mul(size, swi_least_difference(sw_dtype_of(x))), way),
               sw_mul(sw_mul(sw_pmax(size, 1), 4), way)};
  SWI_TRY(swi_silence_problem(&p.search.problem));
  sw_value none = swi_convert(swi_full_like(x, 0), SW_BOOL), last[N_STATE];
  const sw_value first[N_STATE] = {
      swi_zeros(swi_scalar_type(SW_I32)),
      sw_or(none, sw_and(sw_eq(status, SWI_ROOT_FOUND), sw_not(is_sure))), none};
  SWI_TRY(swi_while(N_STATE, first, has_suspects, take_probe, &p, last));
  outcome[SWI_SEARCH_STATUS] =
      sw_ifelse(swi_any(sw_and(last[IS_SUSPECT], last[STAYS_ZERO])), SWI_ASYMPTOTE, status);
  return sw_check(outcome[SWI_SEARCH_STATUS]);
}
