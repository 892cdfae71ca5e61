/* Arithmetic on affine forms. */
#include "runtime/affine.h"

#include <math.h>

#include "runtime/knowledge.h"

/* Doubles count exactly below this. */
static const double EXACT = 0x1p53;

/* Atoms */

/* The pairs of nodes that one comparison may visit. Past that, atoms count as different. */
enum { COMPARISON_BUDGET = 256 };

/* Follows captures outwards, to the node that they stand for or else to an array. */
static const swi_operand *follow_captures(swi_atom *atom) {
  while (atom->node->kind == SWI_NODE_INPUT) {
    sw_value captured = swi_fact_of(atom->trace, atom->node)->captured;
    const swi_operand *source = (const swi_operand *)swi_peek(captured);
    if (!source || !source->trace) return source;
    *atom = (swi_atom){source->trace, source->node};
  }
  return NULL;
}

/* Whether two nodes are one, or the same expression, as when start[i] is read twice. */
static bool are_equal(swi_atom a, swi_atom b, int *budget) {
  if (--*budget < 0 || !swi_same_type(a.node->type, b.node->type)) return false;
  const swi_operand *array_a = follow_captures(&a), *array_b = follow_captures(&b);
  if (array_a || array_b) return array_a == array_b;
  if (a.node == b.node) return true;
  if (a.node->kind != b.node->kind || a.node->kind == SWI_NODE_INPUT) return false;
  if (a.node->kind == SWI_NODE_LITERAL) return a.node->literal.bits == b.node->literal.bits;

  const swi_stmt *s = a.node->stmt, *t = b.node->stmt;
  bool equal = s->prim == t->prim && s->n_in == t->n_in && a.node - s->out == b.node - t->out &&
               !swi_has_trait(s->prim, SWI_TRAIT_NESTS) &&
               swi_params_equal(swi_prims[s->prim].fields, s->params, t->params);
  for (int i = 0; equal && i < s->n_in; i++)
    equal = are_equal((swi_atom){a.trace, s->in[i]}, (swi_atom){b.trace, t->in[i]}, budget);
  return equal;
}

static double largest_magnitude(sw_dtype dtype) {
  return fmax(-swi_scalar_to_double(swi_lowest(dtype), dtype),
              swi_scalar_to_double(swi_highest(dtype), dtype));
}

/* Forms */

/* Rounding is monotonic, so a bound that is truly 2^53 or more is not computed as less. */
static bool is_exact(const swi_affine *form) {
  double bound = fabs(form->constant);
  for (int i = 0; i < form->n_terms; i++)
    bound += fabs(form->terms[i].factor) * largest_magnitude(form->terms[i].atom.node->type->dtype);
  return bound < EXACT;
}

static bool constant(double value, swi_affine *form) {
  *form = (swi_affine){.constant = value};
  return value == trunc(value) && is_exact(form);
}

static bool scale(swi_affine *form, double by) {
  form->constant *= by;
  for (int i = 0; i < form->n_terms; i++) form->terms[i].factor *= by;
  /* The sign of 0 * t is that of t. */
  return (by != 0 || form->n_terms == 0) && is_exact(form);
}

static bool add(swi_affine *sum, const swi_affine *other) {
  bool had_terms = sum->n_terms > 0;
  sum->constant += other->constant;
  for (int i = 0; i < other->n_terms; i++) {
    int at = 0;
    while (at < sum->n_terms &&
           !are_equal(sum->terms[at].atom, other->terms[i].atom, &(int){COMPARISON_BUDGET}))
      at++;
    if (at == SWI_MAX_AFFINE_TERMS) return false;
    if (at == sum->n_terms)
      sum->terms[sum->n_terms++] = other->terms[i];
    else if ((sum->terms[at].factor += other->terms[i].factor) == 0)
      sum->terms[at] = sum->terms[--sum->n_terms];
  }
  /* -t + t is +0, whatever the signs of the zeros that stood beside them. */
  if (had_terms && sum->constant == 0) sum->constant = 0;
  return is_exact(sum);
}

static bool is_single_f64(const swi_type *type) {
  return type->dtype == SW_F64 && swi_element_count(type) == 1;
}

static bool form_of(const swi_trace *trace, const swi_node *node, swi_affine *form) {
  if (node->kind == SWI_NODE_LITERAL) return constant(node->literal.f64, form);
  const swi_affine *found = swi_fact_of(trace, node)->form;
  if (found) *form = *found;
  return found != NULL;
}

static bool converted(const swi_trace *trace, const swi_node *source, swi_affine *form) {
  sw_dtype dtype = source->type->dtype;
  if (source->kind == SWI_NODE_LITERAL)
    return constant(swi_scalar_to_double(source->literal, dtype), form);
  *form = (swi_affine){.n_terms = 1, .terms = {{1, {trace, source}}}};
  return !swi_is_float(dtype) && is_exact(form);
}

static bool combined(swi_prim prim, swi_affine *a, swi_affine *b) {
  if (prim != SWI_MUL) return scale(b, prim == SWI_SUB ? -1 : 1) && add(a, b);
  if (b->n_terms == 0) return scale(a, b->constant);
  if (a->n_terms > 0 || !scale(b, a->constant)) return false;
  *a = *b;
  return true;
}

bool swi_affine_of_result(const swi_trace *trace, const swi_stmt *stmt, swi_affine *form) {
  if (stmt->n_out != 1 || !is_single_f64(stmt->out->type)) return false;
  swi_affine other;
  switch (stmt->prim) {
  case SWI_FILL: return constant(stmt->params->fill.value.f64, form);
  case SWI_CONVERT: return converted(trace, stmt->in[0], form);
  case SWI_BROADCAST:
  case SWI_RESHAPE: return form_of(trace, stmt->in[0], form);
  case SWI_NEGATE: return form_of(trace, stmt->in[0], form) && scale(form, -1);
  case SWI_ADD:
  case SWI_SUB:
  case SWI_MUL:
    return form_of(trace, stmt->in[0], form) && form_of(trace, stmt->in[1], &other) &&
           combined(stmt->prim, form, &other);
  default: return false;
  }
}

bool swi_affine_of_array(const swi_operand *array, swi_affine *form) {
  const swi_buffer *buffer = array->buffer;
  return buffer && swi_is_host(buffer->device) && is_single_f64(array->type) &&
         constant(swi_scalar_load(SW_F64, buffer->data).f64, form);
}
