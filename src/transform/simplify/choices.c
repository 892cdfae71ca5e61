/* Distributing a comparison over the selects that make its operand. */
#include "transform/simplify/choices.h"

#include <math.h>

/* Of selects within selects. Each takes at most one statement to test. */
enum { MAX_DEPTH = 5 };

static double number_of(const swi_node *uniform) {
  return swi_scalar_to_double(*swi_uniform_value(uniform), uniform->type->dtype);
}

static bool is_from_bool(const swi_node *x) {
  return swi_made_by(x, SWI_CONVERT) && x->stmt->in[0]->type->dtype == SW_BOOL;
}

/* abs(x) and 1 - x, as in R's truth and negation, only change the literals of their last operand.
 */
static bool relabels(const swi_node *x) {
  bool negates = swi_made_by(x, SWI_SUB) && swi_uniform_value(x->stmt->in[0]);
  return x->type->dtype == SW_F64 && (negates || swi_made_by(x, SWI_ABS));
}

static bool is_choice(const swi_node *x, int depth) {
  if (swi_uniform_value(x) || is_from_bool(x)) return true;
  if (depth == MAX_DEPTH) return false;
  if (relabels(x)) return is_choice(x->stmt->in[x->stmt->n_in - 1], depth + 1);
  return swi_made_by(x, SWI_IFELSE) && is_choice(x->stmt->in[1], depth + 1) &&
         is_choice(x->stmt->in[2], depth + 1);
}

bool swi_tests_a_choice(const swi_stmt *stmt, const swi_node *const *in) {
  if (swi_prims[stmt->prim].cls != SWI_CLASS_PREDICATE || !swi_is_float(in[0]->type->dtype))
    return false;
  const swi_node *last = in[stmt->n_in - 1];
  return (last == in[0] || swi_uniform_value(last)) && !swi_uniform_value(in[0]) &&
         is_choice(in[0], 0);
}

typedef struct {
  swi_rewriter *r;
  const swi_stmt *stmt;
  const swi_node *other; /* the literal, or NULL for the choice itself */
  int n_relabellings;    /* around the choice at hand, innermost last */
  const swi_stmt *relabellings[MAX_DEPTH];
} test;

static const swi_node *truth(const test *t, bool value) {
  return swi_add_uniform(t->r, t->stmt->out->type, swi_scalar_of(value, SW_BOOL));
}

static bool passes(const test *t, double a) {
  for (int i = t->n_relabellings - 1; i >= 0; i--)
    a = t->relabellings[i]->prim == SWI_ABS ? fabs(a) : number_of(t->relabellings[i]->in[0]) - a;
  double b = t->other ? number_of(t->other) : a;
  switch (t->stmt->prim) {
  case SWI_EQ: return a == b;
  case SWI_NE: return a != b;
  case SWI_GT: return a > b;
  case SWI_GE: return a >= b;
  case SWI_LT: return a < b;
  case SWI_LE: return a <= b;
  default: return isfinite(a);
  }
}

static const swi_node *logic(const test *t, swi_prim prim, const swi_node *a, const swi_node *b) {
  return swi_add_node(t->r, prim, NULL, b ? 2 : 1, (const swi_node *[]){a, b});
}

/* ifelse(when, yes, no) on bools, as logic if either is known. */
static const swi_node *selected(const test *t, const swi_node *when, const swi_node *yes,
                                const swi_node *no) {
  if (!when || !yes || !no) return NULL;
  if (yes == no) return yes;
  const swi_scalar *known = swi_uniform_value(yes), *other = swi_uniform_value(no);
  if (!known && !other)
    return swi_add_node(t->r, SWI_IFELSE, NULL, 3, (const swi_node *[]){when, yes, no});
  bool decisive = known ? known->b : other->b;
  if (decisive != (known != NULL)) when = logic(t, SWI_NOT, when, NULL);
  return known && other ? when : logic(t, decisive ? SWI_OR : SWI_AND, when, known ? no : yes);
}

static const swi_node *tested(test t, const swi_node *x) {
  if (swi_uniform_value(x)) return truth(&t, passes(&t, number_of(x)));
  const swi_node *const *in = x->stmt->in;
  if (relabels(x)) {
    t.relabellings[t.n_relabellings++] = x->stmt;
    return tested(t, in[x->stmt->n_in - 1]);
  }
  const swi_node *yes = is_from_bool(x) ? truth(&t, passes(&t, 1)) : tested(t, in[1]);
  const swi_node *no = is_from_bool(x) ? truth(&t, passes(&t, 0)) : tested(t, in[2]);
  return selected(&t, in[0], yes, no);
}

const swi_node *swi_rewrite_test(swi_rewriter *r, const swi_stmt *stmt, const swi_node *const *in) {
  const swi_node *last = in[stmt->n_in - 1];
  r->bypassed = true;
  return tested((test){.r = r, .stmt = stmt, .other = last == in[0] ? NULL : last}, in[0]);
}
