/* Central differences, with a step that is chosen for each coordinate. No one step suits both the
 * coefficient of an income in cents and the logarithm of a variance near 0.
 *
 * The gradient at the centre shows how good a step is. Its *bend* is by how much the changes on the
 * two sides differ, as a share of their sum. If the function's third derivative causes that, the
 * relative error is about the square of the bend, and the step should shrink. If rounding does, it
 * should grow. Rounding is the suspect when the step is a tiny part of a standard error. */
#include "stats/model/differences.h"

#include <math.h>
#include <string.h>

#include "runtime/handle.h"

static const double first_step = 1e-4, good_bend = 1e-3;
/* In standard errors. */
static const double shortest_reach = 1e-6, longest_reach = 1;
enum { MOST_TRIES = 8, STEP_FACTOR = 20 };

typedef struct {
  swi_gradient_function *function;
  void *context;
  int64_t n;
  double *point, *centre, *above, *below;
} stencil;

typedef struct {
  double width; /* between the two points, as they were rounded */
  double bend;  /* infinite if a gradient is not finite */
  double reach; /* the step in standard errors */
} difference;

static sw_status probe(const stencil *s, int64_t j, double step, difference *found) {
  double at = s->point[j];
  s->point[j] = at + step;
  SWI_TRY(s->function(s->context, s->point, s->above));
  s->point[j] = at - step;
  SWI_TRY(s->function(s->context, s->point, s->below));
  s->point[j] = at;
  double up = s->above[j] - s->centre[j], down = s->centre[j] - s->below[j];
  double bend = fabs(up - down) / (fabs(up) + fabs(down));
  *found = (difference){.width = (at + step) - (at - step),
                        .bend = !isfinite(up + down) ? INFINITY
                                : isnan(bend)        ? 1
                                                     : bend,
                        .reach = sqrt(fabs(up + down) * step / 2)};
  return SW_OK;
}

static sw_status difference_row(const stencil *s, int64_t j, double *row) {
  double step = first_step * fmax(fabs(s->point[j]), 1), least_bend = INFINITY;
  bool grows = false;
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    difference found;
    SWI_TRY(probe(s, j, step, &found));
    if (tries == 0) grows = found.reach < shortest_reach;
    /* Over many standard errors, a function may bend alike on both sides. */
    if (found.reach > longest_reach && !grows) found.bend = fmax(found.bend, 2);
    /* A bend near 1 is too large to tell whether it has begun to fall. */
    bool is_worse = found.bend >= least_bend;
    if (is_worse && least_bend < 0.5) break;
    if (!is_worse || tries == 0) {
      least_bend = found.bend;
      for (int64_t i = 0; i < s->n; i++) row[i] = (s->above[i] - s->below[i]) / found.width;
    }
    if (found.bend <= good_bend || (grows && step > fmax(fabs(s->point[j]), 1) / 100)) break;
    step = grows ? step * STEP_FACTOR : step / STEP_FACTOR;
  }
  return SW_OK;
}

sw_status swi_difference_gradient(swi_gradient_function *function, void *context, int64_t n,
                                  const double *point, double *hessian) {
  if (n == 0) return SW_OK;
  double *room = swi_scratch((size_t)n, 4 * sizeof *room);
  if (!room) return swi_failure();
  stencil s = {function, context, n, room, room + n, room + 2 * n, room + 3 * n};
  memcpy(s.point, point, (size_t)n * sizeof *point);
  SWI_TRY(function(context, point, s.centre));
  for (int64_t j = 0; j < n; j++) {
    for (int64_t i = 0; i < n; i++) hessian[j * n + i] = NAN;
    if (isfinite(s.centre[j])) SWI_TRY(difference_row(&s, j, hessian + j * n));
  }
  return SW_OK;
}
