/* Lowers branches and loops. What crosses their borders goes through slabs, in place of phi nodes.
 *
 *   while (c < n) c = c * 2       cell[0] = c
 *                                 loop { v = cell[0]; exit unless lt(v, n); cell[0] = mul(v, 2) }
 *
 * A small array has a cell per element. A large one is copied in, at the end of each step, and out,
 * and coalesce.c removes most of those copies. Short scans are unrolled, and cheap branches become
 * selects. */
#include "backend/native/costs.h"
#include "backend/native/lower/fusion.h"
#include "backend/native/lower/rules.h"
#include "ir/nesting.h"

/* Where a carry, or the result of a branch, is kept: a cell per element if it is small. */
typedef struct {
  const swi_type *type;
  swi_slab **cells;
  swi_lazy *array;
} variable;

static variable *new_variables(swi_lowering *l, const swi_stmt *stmt, int count) {
  variable *variables = SWI_UNIT_NEW(l->unit, variable, count);
  for (int i = 0; i < count; i++) {
    variable *v = &variables[i];
    v->type = stmt->out[i].type;
    int64_t elements = swi_element_count(v->type);
    if (!swi_is_small(l, swi_shape_of(v->type))) {
      v->array = swi_lazy_new(l, v->type->dtype, swi_shape_of(v->type), false);
      continue;
    }
    v->cells = SWI_UNIT_NEW(l->unit, swi_slab *, elements);
    for (int64_t k = 0; k < elements; k++) v->cells[k] = swi_slab_new(l->unit, v->type->dtype, 1);
  }
  return variables;
}

static void read_variables(swi_lowering *l, const variable *variables, int count, swi_lazy **out) {
  for (int i = 0; i < count; i++) {
    const variable *v = &variables[i];
    out[i] = v->array;
    if (v->array) continue;
    out[i] = swi_lazy_new(l, v->type->dtype, swi_shape_of(v->type), true);
    for (int64_t k = 0; k < out[i]->source->count; k++)
      out[i]->source->scalars[k] = swi_make_load(l->unit, v->cells[k], swi_affine_constant(0));
  }
}

static void write_variables(swi_lowering *l, const variable *variables, int count,
                            swi_lazy *const *values) {
  for (int i = 0; i < count; i++) {
    const variable *v = &variables[i];
    if (v->array) {
      if (values[i] != v->array) swi_lazy_assign(l, v->array, values[i]);
      continue;
    }
    const swi_lazy_source *source = swi_lazy_copy(l, values[i])->source;
    for (int64_t k = 0; k < source->count; k++)
      swi_make_store(l->unit, v->cells[k], swi_affine_constant(0), source->scalars[k]);
  }
}

/* Each next value may read any of the old ones, so all are computed before one is written. */
static void advance_variables(swi_lowering *l, const variable *variables, int count,
                              swi_lazy **next) {
  for (int i = 0; i < count; i++)
    if (next[i] != variables[i].array) next[i] = swi_lazy_copy(l, next[i]);
  write_variables(l, variables, count, next);
}

static swi_lazy **copy_operands(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in) {
  swi_lazy **copy = SWI_UNIT_NEW(l->unit, swi_lazy *, stmt->n_in);
  for (int i = 0; i < stmt->n_in; i++) copy[i] = in[i];
  return copy;
}

static bool is_large_or_nested(const swi_stmt *stmt, const void *lowering) {
  bool found = swi_has_trait(stmt->prim, SWI_TRAIT_NESTS);
  for (int i = 0; i < stmt->n_out; i++)
    found |= !swi_is_small(lowering, swi_shape_of(stmt->out[i].type));
  return found;
}

static bool is_cheap_branch(const swi_lowering *l, const swi_graph *graph) {
  double work = 0;
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    if (stmt->effects || is_large_or_nested(stmt, l)) return false;
    if (!swi_is_view(stmt)) work += swi_scalar_cost(stmt);
  }
  return work <= SWI_CHEAP_BRANCH;
}

/* If-conversion: runs both branches and selects. A sampler's test is hard to predict, and fission
 * can move work only out of a loop's own body. */
static void select_results(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                           swi_lazy **out) {
  swi_instr *test = swi_lazy_item(l, in[0]);
  swi_lazy **yes = swi_loops_graph(l, stmt->params->branch.on_true, in + 1, 0);
  swi_lazy **no = swi_loops_graph(l, stmt->params->branch.on_false, in + 1, 0);
  for (int i = 0; i < stmt->n_out; i++) {
    out[i] = swi_lazy_copy(l, yes[i]);
    swi_instr **chosen = out[i]->source->scalars,
              **other = swi_lazy_copy(l, no[i])->source->scalars;
    for (int64_t k = 0; k < out[i]->source->count; k++)
      chosen[k] = swi_make_select(l->unit, test, chosen[k], other[k]);
  }
}

void swi_loops_if(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  const swi_graph *on_true = stmt->params->branch.on_true,
                  *on_false = stmt->params->branch.on_false;
  bool selects = is_cheap_branch(l, on_true) && is_cheap_branch(l, on_false);
  for (int i = 0; i < stmt->n_out; i++) selects &= swi_is_small(l, swi_shape_of(stmt->out[i].type));
  if (selects) {
    select_results(l, stmt, in, out);
    return;
  }
  swi_instr *test = swi_lazy_item(l, in[0]);
  const variable *results = new_variables(l, stmt, stmt->n_out);
  swi_instr *branch = swi_begin_instr(l->unit, SWI_INSTR_IF, 0, NULL);
  branch->arg[0] = test;
  write_variables(l, results, stmt->n_out, swi_loops_graph(l, on_true, in + 1, 0));
  l->unit->here = branch->otherwise;
  write_variables(l, results, stmt->n_out, swi_loops_graph(l, on_false, in + 1, 0));
  swi_end_instr(l->unit, branch);
  read_variables(l, results, stmt->n_out, out);
}

void swi_loops_while(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  int n_carry = stmt->n_out;
  const variable *carry = new_variables(l, stmt, n_carry);
  write_variables(l, carry, n_carry, in);

  swi_instr *loop = swi_begin_instr(l->unit, SWI_INSTR_LOOP, 1, (int64_t[]){SWI_UNBOUNDED});
  swi_lazy **operands = copy_operands(l, stmt, in);
  read_variables(l, carry, n_carry, operands);
  const swi_lazy *go_on = *swi_loops_graph(l, stmt->params->loop.cond, operands, n_carry);
  swi_make_exit(l->unit, swi_lazy_item(l, go_on));
  advance_variables(l, carry, n_carry,
                    swi_loops_graph(l, stmt->params->loop.body, operands, n_carry));
  swi_end_instr(l->unit, loop);
  read_variables(l, carry, n_carry, out);
}

/* Lowers one step on the carry in `operands`, writes its row of each of `ys`, and gives the next
 * carry. */
static swi_lazy **scan_step(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                            swi_lazy **operands, swi_lazy *const *ys, swi_affine step) {
  const swi_params *p = stmt->params;
  int n_carry = p->scan.n_carry, n_varying = stmt->n_in - p->scan.n_captures;
  if (p->scan.reverse)
    step = swi_affine_add(l->unit, swi_affine_constant(p->scan.steps - 1), -1, step);
  for (int i = n_carry; i < n_varying; i++) operands[i] = swi_lazy_row(l, in[i], step);
  swi_lazy **results = swi_loops_graph(l, p->scan.body, operands, n_varying);
  for (int i = n_carry; i < stmt->n_out; i++)
    swi_lazy_assign(l, swi_lazy_row(l, ys[i], step), results[i]);
  return results;
}

void swi_loops_scan(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  const swi_graph *body = stmt->params->scan.body;
  int64_t steps = stmt->params->scan.steps;
  int n_carry = stmt->params->scan.n_carry;
  bool unrolled =
      steps == 0 || (steps <= l->small && steps * body->stmts.count <= SWI_UNROLLED_STATEMENTS &&
                     !swi_graph_any(body, is_large_or_nested, l));
  for (int i = n_carry; i < stmt->n_out; i++) {
    const swi_type *type = stmt->out[i].type;
    out[i] = swi_lazy_new(l, type->dtype, swi_shape_of(type),
                          unrolled && swi_is_small(l, swi_shape_of(type)));
  }
  swi_lazy **operands = copy_operands(l, stmt, in);

  if (unrolled) {
    for (int64_t step = 0; step < steps; step++) {
      swi_lazy **next = scan_step(l, stmt, in, operands, out, swi_affine_constant(step));
      for (int i = 0; i < n_carry; i++) operands[i] = next[i];
    }
    for (int i = 0; i < n_carry; i++) out[i] = operands[i];
    return;
  }
  const variable *carry = new_variables(l, stmt, n_carry);
  write_variables(l, carry, n_carry, in);
  swi_instr *loop = swi_begin_instr(l->unit, SWI_INSTR_LOOP, 1, &steps);
  read_variables(l, carry, n_carry, operands);
  advance_variables(l, carry, n_carry,
                    scan_step(l, stmt, in, operands, out, swi_affine_of(l->unit, loop->axes[0])));
  swi_end_instr(l->unit, loop);
  read_variables(l, carry, n_carry, out);
}
