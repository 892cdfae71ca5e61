/* Planning: all that the interpreter (walk.c) can decide before it sees data. Each statement
 * gets its kernel, each node a slot for its buffer, and a backward liveness analysis marks last
 * uses (*):
 *
 *   a = exp(x)            slot 1 = exp(slot 0)
 *   b = add(a, x)   ==>   slot 2 = add(slot 1*, slot 0*)
 *   return b              return slot 2*
 *
 * A last use gives its buffer up. So `add` writes over an operand, and no temporary outlives its
 * last reader. One pass is enough because the graph is in SSA form, with each node defined
 * before it is used, and because a sub-graph reads nothing but its own inputs. */
#include "backend/kernels/plan.h"

#include <assert.h>

enum {
  LARGE_FILL = 1024, /* elements, from which a fill is cheaper as a view */
  FEW_ELEMENTS = 64  /* up to which they are rearranged one by one */
};

typedef struct {
  swi_plans *plans;
  bool *read; /* per node: whether a later use has been planned */
} planner;

static void *allocate(planner *p, int count, size_t size) {
  return swi_arena_alloc(&p->plans->arena, (size_t)count, size);
}

/* Uses are planned backwards, so the first one met is the last. */
static bool plan_use(planner *p, const swi_node *node, swi_use *use) {
  if (node->kind != SWI_NODE_LITERAL) {
    *use = (swi_use){.slot = node->id, .last = !p->read[node->id]};
    p->read[node->id] = true;
    return true;
  }
  swi_buffer *literal = swi_buffer_new(sw_dtype_size(node->type->dtype));
  if (!literal || !SWI_PUSH(&p->plans->literals, literal)) {
    swi_buffer_release(literal);
    return false;
  }
  memcpy(literal->data, &node->literal, literal->size);
  *use = (swi_use){.literal = literal};
  return true;
}

static int slot_of(const planner *p, const swi_node *node) {
  return p->read[node->id] ? node->id : SWI_UNUSED;
}

static void raise_to(size_t *need, size_t amount) {
  if (*need < amount) *need = amount;
}

sw_status swi_plan_subgraphs(swi_plans *plans, swi_step *step, swi_needs *needs) {
  const swi_kernel_args *args = &step->args;
  swi_graph *graphs[SWI_MAX_SUBGRAPHS];
  int count = swi_subgraphs(&(swi_stmt){.prim = args->prim, .params = args->params}, graphs);
  size_t operands = (size_t)args->n_in + (size_t)args->n_out;
  raise_to(&needs->operands, operands);
  for (int i = 0; i < count; i++) {
    step->subs[i] = swi_plan_graph(plans, graphs[i]);
    if (!step->subs[i]) return swi_failure();
    raise_to(&needs->slots, step->subs[i]->needs.slots);
    /* A loop has a second set for its body, and room for the result of its test. */
    raise_to(&needs->operands, 2 * operands + 1 + step->subs[i]->needs.operands);
  }
  return SW_OK;
}

static bool rearranges_few(const swi_step *step) {
  return swi_has_trait(step->args.prim, SWI_TRAIT_VIEW) && step->count > 0 &&
         step->count <= FEW_ELEMENTS && swi_element_count(step->args.in_types[0]) <= FEW_ELEMENTS;
}

/* The kernel itself tells where each element comes from, when it is run on the positions. */
static bool plan_offsets(planner *p, swi_step *step) {
  swi_type from = *step->args.in_types[0], to = *step->args.out_types[0];
  from.dtype = to.dtype = SW_I64;
  int64_t available = swi_element_count(&from);
  int64_t *offsets = allocate(p, (int)step->count, sizeof *offsets);
  swi_buffer *positions = offsets ? swi_buffer_new(swi_byte_size(&from)) : NULL, *moved = NULL;
  if (!positions) return false;
  for (int64_t i = 0; i < available; i++) ((int64_t *)positions->data)[i] = i;
  swi_kernel_args args = {
      step->args.prim,          step->args.params, 1,     1, &(const swi_type *){&from},
      &(const swi_type *){&to}, &positions,        &moved};
  if (swi_kernel_apply(step->kernel, &args) != SW_OK) return false;
  swi_buffer_copy_out(moved, &to, offsets);
  swi_buffer_release(moved);

  step->offsets = offsets;
  step->keeps_order = step->count == available;
  for (int64_t i = 0; i < step->count; i++) step->keeps_order &= offsets[i] == i;
  return true;
}

static void choose_kernel(swi_step *step) {
  const swi_kernel_args *args = &step->args;
  step->kernel = swi_kernel_for(args->prim);
  if (args->n_out != 1) return;
  const swi_type *type = args->out_types[0];
  step->count = swi_element_count(type);
  step->size = swi_byte_size(type);
  step->width = sw_dtype_size(type->dtype);
  if (args->prim == SWI_FILL && step->count >= LARGE_FILL) step->kernel.run = swi_kernel_lazy_fill;
  if (step->kernel.run != swi_kernel_elementwise || step->count > SWI_LOOP_SERIAL) return;
  assert(args->n_in <= 3); /* as many as a swi_loop takes */
  step->loop = swi_loop_for(args->prim, args->in_types[args->n_in - 1]->dtype, type->dtype);
  for (int i = 0; i < args->n_in; i++)
    step->uses[i].reusable = step->uses[i].last && swi_byte_size(args->in_types[i]) == step->size;
}

static bool plan_step(planner *p, const swi_stmt *stmt, swi_step *step, swi_needs *needs) {
  const swi_type **types = allocate(p, stmt->n_in + stmt->n_out, sizeof *types);
  step->uses = allocate(p, stmt->n_in, sizeof *step->uses);
  step->results = allocate(p, stmt->n_out, sizeof *step->results);
  if (!types || !step->uses || !step->results) return false;
  step->args = (swi_kernel_args){stmt->prim, stmt->params,       stmt->n_in, stmt->n_out,
                                 types,      types + stmt->n_in, NULL,       NULL};
  for (int i = 0; i < stmt->n_out; i++) {
    types[stmt->n_in + i] = stmt->out[i].type;
    step->results[i] = slot_of(p, &stmt->out[i]);
  }
  for (int i = stmt->n_in - 1; i >= 0; i--) {
    types[i] = stmt->in[i]->type;
    if (!plan_use(p, stmt->in[i], &step->uses[i])) return false;
  }
  step->cost = SWI_STEP_COST;
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++)
    step->cost = swi_larger(step->cost, swi_element_count(types[i]));
  choose_kernel(step);
  if (rearranges_few(step) && !plan_offsets(p, step)) return false;
  return swi_plan_subgraphs(p->plans, step, needs) == SW_OK;
}

static swi_plan *plan_backwards(planner *p, const swi_graph *graph) {
  swi_plan *plan = allocate(p, 1, sizeof *plan);
  if (!plan) return NULL;
  plan->graph = graph;
  plan->inputs = allocate(p, graph->inputs.count, sizeof *plan->inputs);
  plan->steps = allocate(p, graph->stmts.count, sizeof *plan->steps);
  plan->outputs = allocate(p, graph->outputs.count, sizeof *plan->outputs);
  if (!plan->inputs || !plan->steps || !plan->outputs) return NULL;
  for (int i = graph->outputs.count - 1; i >= 0; i--)
    if (!plan_use(p, graph->outputs.items[i], &plan->outputs[i])) return NULL;
  for (int i = graph->stmts.count - 1; i >= 0; i--)
    if (!plan_step(p, graph->stmts.items[i], &plan->steps[i], &plan->needs)) return NULL;
  for (int i = 0; i < graph->inputs.count; i++)
    plan->inputs[i] = slot_of(p, graph->inputs.items[i]);
  plan->needs.slots += (size_t)graph->n_nodes;
  return plan;
}

const swi_plan *swi_plan_graph(swi_plans *plans, const swi_graph *graph) {
  planner p = {plans, swi_calloc((size_t)graph->n_nodes + 1, sizeof(bool))};
  const swi_plan *plan = p.read ? plan_backwards(&p, graph) : NULL;
  swi_free(p.read);
  return plan;
}

void swi_plans_free(swi_plans *plans) {
  for (int i = 0; i < plans->literals.count; i++) swi_buffer_release(plans->literals.items[i]);
  swi_free(plans->literals.items);
  swi_arena_free(&plans->arena);
}
