/* The property that a case gives the values it expects. */
#include <stdio.h>

#include "cases/runner.h"

/* XLA's elementary functions are good to about this. */
enum { XLA_ULPS = 300 };

/* Eagerly, a device compiles a program per case, so a few stand for all. */
static bool applies(const trial *t) {
  if (t->c->host_only && uses_xla(t->target)) return false;
  if (t->c->cpu_only && t->target->on_device) return false;
  if (t->target->on_device && is_eager(t->target)) return t->c->lawful && t->c->dtype != SW_F32;
  return true;
}

static sw_value operands(const trial *t) { return case_operands(t->c); }

static sw_value run(sw_value argument, void *data) {
  const trial *t = data;
  return case_apply(t->c, argument);
}

static tolerance tolerance_at(const trial *t, sw_dtype dtype) {
  double epsilon = dtype == SW_F32 ? FLT_EPSILON : DBL_EPSILON;
  double least_normal = dtype == SW_F32 ? FLT_MIN : DBL_MIN;
  tolerance allowed = {t->c->ulps * epsilon, fmax(t->c->floor, least_normal), t->c->signed_zeros};
  if (!uses_xla(t->target)) return allowed;
  /* An error as large as the least normal number lets it flush subnormals. */
  allowed.relative = t->c->ulps ? fmax(t->c->ulps, XLA_ULPS) * epsilon : epsilon / 4;
  allowed.floor = fmax(allowed.floor, least_normal / allowed.relative);
  return allowed;
}

static bool holds(const trial *t, sw_value results) {
  for (int i = 0; i < t->c->n_out; i++) {
    char what[32];
    (void)snprintf(what, sizeof what, "result %d", i);
    tensor expected = t->c->expected[i];
    if (!agrees(t, what, sw_at(results, i), expected, tolerance_at(t, expected.dtype)))
      return false;
  }
  return true;
}

const property right_values = {"values", applies, operands, run, holds};
