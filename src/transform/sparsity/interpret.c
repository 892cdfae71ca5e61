/* Abstract interpretation: runs a graph on sketches in place of arrays. What depends only on data
 * and counters is computed, so a loop takes its real steps, and reads at its real indices:
 *
 *   scan t in 1, 2 { g[t] += p * (v[t] - v[t - 1]) }      g: zero, {0, 1}, {1, 2}
 *
 * A branch whose test is not known takes both sides, and merges their results. A `while` whose test
 * is not known goes straight to its fixed point, through sets that are left open for one step.
 *
 * A test, or an index, passes on no sets. That is right for a graph that is linear in the inputs
 * which the sets are made of, since its coefficients then say all. An operand moves to the last
 * statement that reads it, so that updates happen in place wherever they do in a real run. */
#include "transform/sparsity/interpret.h"

#include "base/context.h"
#include "ir/nesting.h"
#include "transform/sparsity/rules.h"
#include "transform/tangent.h"
#include "transform/values.h"

enum {
  WORK_PER_POLL = 1 << 16,
  /* A branch shares arrays from this size on. Smaller ones are copied, which keeps them exact. */
  SHARED_SIZE = 256,
  /* A `while` that goes on for longer may be one that a check, or a branch, keeps from running. */
  MOST_STEPS = 1 << 25
};

typedef struct frame frame;

/* A statement, with all that can be worked out before it runs. */
typedef struct {
  const swi_stmt *stmt;
  /* For an elementwise statement on one element: its rule, operands and result. */
  swi_element_rule rule;
  swi_sketch *element_in[3], *element_out;
  int64_t work;
  bool is_idle; /* it holds a loop that is not worth running */
  frame *inner[SWI_MAX_SUBGRAPHS];
} instruction;

/* The memory for running one graph. */
struct frame {
  const swi_graph *graph;
  instruction *instructions;
  swi_sketch *nodes;
  const swi_node *const **last_read; /* per node: which operand or output that is, if any */
  swi_sketch *operands, *results;    /* of the statement under way */
  swi_sketch *outputs;
  frame *previous; /* in the list of all frames */
};

typedef struct {
  swi_sets *sets;
  frame *last;
  int64_t work; /* since the last poll */
  int depth;    /* of branches that take both sides */
} interpreter;

static swi_sketch *new_sketches(int count) {
  return swi_scratch((size_t)count, sizeof(swi_sketch));
}

static void release_all(swi_sketch *sketches, int count) {
  for (int i = 0; i < count; i++) swi_replace_sketch(&sketches[i], (swi_sketch){0});
}

/* Preparing */

static frame *new_frame(interpreter *m, const swi_graph *graph, const swi_facts *inputs);

static bool is_loop(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return swi_nesting_of(stmt).loops;
}

/* `moves` flags the nodes that may depend on an input of the sets. */
static sw_status prepare_nested(interpreter *m, instruction *step, const swi_facts *moves) {
  const swi_stmt *stmt = step->stmt;
  swi_nesting nesting = swi_nesting_of(stmt);
  swi_facts *inputs = swi_new_facts(stmt->n_in), any = 0;
  if (!inputs) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++)
    any |= inputs[i] = moves[i < nesting.n_carry ? stmt->out[i].id : stmt->in[i]->id];
  /* Such as the series of a special function, which gives neither indices nor zeros. */
  step->is_idle = nesting.sealed && !any && swi_stmt_any(stmt, is_loop, NULL);
  for (int g = 0; !step->is_idle && g < nesting.count; g++) {
    step->inner[g] = new_frame(m, nesting.graphs[g], inputs + nesting.n_selectors);
    if (!step->inner[g]) return swi_failure();
  }
  return SW_OK;
}

static void note_reads(frame *f, int count, const swi_node *const *nodes) {
  for (int i = 0; i < count; i++) {
    f->last_read[nodes[i]->id] = &nodes[i];
    if (nodes[i]->kind == SWI_NODE_LITERAL)
      f->nodes[nodes[i]->id] = swi_uniformly_known(nodes[i]->literal);
  }
}

static sw_status prepare(interpreter *m, frame *f, instruction *step, const swi_facts *moves) {
  const swi_stmt *stmt = step->stmt;
  if (stmt->n_out == 0) return SW_OK;
  note_reads(f, stmt->n_in, stmt->in);
  if (swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)) return prepare_nested(m, step, moves);
  if (!swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES))
    step->work = swi_element_count(stmt->out->type);
  if (!swi_is_elementwise(stmt->prim) || step->work != 1) return SW_OK;
  step->rule = swi_element_rule_of(stmt);
  for (int i = 0; i < SWI_COUNT_OF(step->element_in); i++)
    step->element_in[i] = &f->nodes[stmt->in[i < stmt->n_in ? i : 0]->id];
  step->element_out = &f->nodes[stmt->out->id];
  return SW_OK;
}

/* NULL on failure. */
static frame *new_frame(interpreter *m, const swi_graph *graph, const swi_facts *inputs) {
  frame *f = swi_scratch(1, sizeof *f);
  swi_facts *moves = swi_new_facts(graph->n_nodes);
  if (!f || !moves || !swi_flow_forward(&(swi_analysis){0}, graph, inputs, moves)) return NULL;
  int widest = swi_widest_statement(graph);
  *f = (frame){.graph = graph,
               .instructions = swi_scratch((size_t)graph->stmts.count, sizeof *f->instructions),
               .nodes = new_sketches(graph->n_nodes),
               .last_read = swi_scratch((size_t)graph->n_nodes, sizeof *f->last_read),
               .operands = new_sketches(widest),
               .results = new_sketches(widest),
               .outputs = new_sketches(graph->outputs.count),
               .previous = m->last};
  if (!f->instructions || !f->nodes || !f->last_read || !f->operands || !f->results || !f->outputs)
    return NULL;
  m->last = f;
  for (int s = 0; s < graph->stmts.count; s++) {
    f->instructions[s].stmt = graph->stmts.items[s];
    if (prepare(m, f, &f->instructions[s], moves) != SW_OK) return NULL;
  }
  note_reads(f, graph->outputs.count, graph->outputs.items);
  return f;
}

/* Running. Every sketch lies in some frame, so a failure leaves nothing to undo. */

static inline void put(frame *f, const swi_node *node, swi_sketch x) {
  if (f->last_read[node->id])
    f->nodes[node->id] = x;
  else
    swi_buffer_release(x.buffer);
}

static inline swi_sketch take(frame *f, const swi_node *const *read) {
  swi_sketch *x = &f->nodes[(*read)->id];
  return f->last_read[(*read)->id] == read ? swi_move_sketch(x) : swi_copy_sketch(x);
}

/* Sets the inputs from `first` up to `end`, from the same places of `from`. */
static void lend(frame *f, const swi_sketch *from, int first, int end) {
  for (int i = first; i < end; i++) put(f, f->graph->inputs.items[i], swi_copy_sketch(&from[i]));
}

static void give(frame *f, swi_sketch *from, int count) {
  for (int i = 0; i < count; i++) put(f, f->graph->inputs.items[i], swi_move_sketch(&from[i]));
}

static void move_all(swi_sketch *to, swi_sketch *from, int count) {
  for (int i = 0; i < count; i++) swi_replace_sketch(&to[i], swi_move_sketch(&from[i]));
}

static sw_status run(interpreter *m, frame *f);

static sw_status run_once(interpreter *m, frame *f, swi_sketch *in, swi_sketch *out) {
  give(f, in, f->graph->inputs.count);
  SWI_TRY(run(m, f));
  move_all(out, f->outputs, f->graph->outputs.count);
  return SW_OK;
}

static sw_status run_if(interpreter *m, const instruction *step, const swi_sketching *s) {
  const swi_stmt *stmt = s->stmt;
  if (s->in->known) return run_once(m, step->inner[!s->in->element.b], s->in + 1, s->out);
  /* To copy an array for each side would make `for (t) if (p) h[t] = ...` quadratic. */
  m->depth++;
  for (int i = 1; i < stmt->n_in; i++) {
    swi_sketch *x = &s->in[i];
    if (x->buffer && !x->known && !x->shared_at && swi_buffer_is_unique(x->buffer) &&
        swi_element_count(stmt->in[i]->type) >= SHARED_SIZE)
      x->shared_at = (unsigned char)m->depth;
  }
  frame *other = step->inner[1];
  lend(other, s->in + 1, 0, stmt->n_in - 1);
  SWI_TRY(run_once(m, step->inner[0], s->in + 1, s->out));
  SWI_TRY(run(m, other));
  for (int i = 0; i < stmt->n_out; i++) {
    SWI_TRY(swi_merge_sketches(m->sets, &s->out[i], &other->outputs[i], stmt->out[i].type));
    if (s->out[i].shared_at == m->depth) s->out[i].shared_at = 0;
  }
  release_all(other->outputs, stmt->n_out);
  m->depth--;
  return SW_OK;
}

/* scan */

static sw_status put_slice(frame *f, const swi_node *input, const swi_sketch *stack,
                           int64_t index) {
  int64_t count = swi_element_count(input->type);
  if (!stack->buffer || count == 1) {
    put(f, input, swi_sketch_at(stack, input->type->dtype, index));
    return SW_OK;
  }
  size_t size = (size_t)count * sw_dtype_size(swi_stored_dtype(stack, input->type));
  swi_buffer *view =
      swi_buffer_view(stack->buffer, (char *)stack->buffer->data + (size_t)index * size, 0, NULL);
  if (!view) return swi_failure();
  put(f, input, (swi_sketch){.buffer = view, .known = stack->known});
  return SW_OK;
}

/* A stack starts as padding, and takes memory only once its slices differ. */
static sw_status store_slice(swi_sketch *stack, const swi_type *type, int64_t index,
                             swi_sketch *slice, const swi_type *slice_type) {
  if (slice->padding || swi_element_count(slice_type) == 0) return SW_OK;
  if (stack->padding) *stack = (swi_sketch){.element = slice->element, .known = slice->known};
  if (stack->known != slice->known) {
    SWI_TRY(swi_as_sets(stack, type));
    SWI_TRY(swi_as_sets(slice, slice_type));
  }
  if (swi_same_sketch(stack, slice)) return SW_OK;
  SWI_TRY(swi_compact_sketch(slice, slice_type));
  char *all = swi_own_sketch(stack, type);
  if (!all) return swi_failure();
  size_t count = (size_t)swi_element_count(slice_type);
  size_t width = sw_dtype_size(swi_stored_dtype(stack, type));
  char *place = all + (size_t)index * count * width;
  if (slice->buffer)
    memcpy(place, slice->buffer->data, count * width);
  else
    swi_copy_row((int64_t)count, width, place, 1, &slice->element, 0);
  return SW_OK;
}

static sw_status run_scan(interpreter *m, frame *body, const swi_sketching *s) {
  const swi_stmt *stmt = s->stmt;
  swi_nesting nesting = swi_nesting_of(stmt);
  int n_carry = nesting.n_carry, n_own = n_carry + nesting.n_stacks;
  for (int i = n_carry; i < n_own; i++) SWI_TRY(swi_compact_sketch(&s->in[i], stmt->in[i]->type));
  for (int i = n_carry; i < stmt->n_out; i++)
    s->out[i] = (swi_sketch){.known = true, .padding = true};
  for (int64_t step = 0; step < nesting.steps; step++) {
    int64_t index = stmt->params->scan.reverse ? nesting.steps - 1 - step : step;
    give(body, s->in, n_carry);
    for (int i = n_carry; i < n_own; i++)
      SWI_TRY(put_slice(body, body->graph->inputs.items[i], &s->in[i], index));
    lend(body, s->in, n_own, stmt->n_in);
    SWI_TRY(run(m, body));
    move_all(s->in, body->outputs, n_carry);
    for (int i = n_carry; i < stmt->n_out; i++)
      SWI_TRY(store_slice(&s->out[i], stmt->out[i].type, index, &body->outputs[i],
                          body->graph->outputs.items[i]->type));
    release_all(body->outputs + n_carry, stmt->n_out - n_carry);
  }
  move_all(s->out, s->in, n_carry);
  return SW_OK;
}

/* while */

static bool stays(const swi_graph *body, int carry) {
  return body->outputs.items[carry] == body->inputs.items[carry];
}

/* The results hold the carry as it is, and all that any number of steps can make of it. */
static sw_status run_to_fixed_point(interpreter *m, frame *body, const swi_sketching *s) {
  const swi_stmt *stmt = s->stmt;
  for (int i = 0; i < stmt->n_out; i++) {
    int64_t count = swi_element_count(stmt->out[i].type);
    if (stays(body->graph, i) || count == 0) {
      s->out[i] = swi_move_sketch(&s->in[i]);
      continue;
    }
    SWI_TRY(swi_operand_as_sets(s, i));
    swi_set *open = count > 1 ? swi_blank_sets(&s->out[i], count) : &s->out[i].element.i32;
    if (!open) return swi_failure();
    for (int64_t j = 0; j < count; j++) open[j] = swi_open_set(m->sets, swi_set_at(&s->in[i], j));
  }
  lend(body, s->out, 0, stmt->n_out);
  lend(body, s->in, stmt->n_out, stmt->n_in);
  SWI_TRY(run(m, body));
  for (int i = 0; i < stmt->n_out; i++) {
    if (stays(body->graph, i)) continue;
    SWI_TRY(swi_as_sets(&body->outputs[i], stmt->out[i].type));
    for (int64_t j = swi_element_count(stmt->out[i].type); j--;)
      swi_close_set(m->sets, swi_set_at(&s->out[i], j), swi_set_at(&body->outputs[i], j));
  }
  release_all(body->outputs, stmt->n_out);
  return SW_OK;
}

static sw_status run_while(interpreter *m, frame *test, frame *body, const swi_sketching *s) {
  int n_carry = s->stmt->n_out, n_in = s->stmt->n_in;
  for (int step = 0;; step++) {
    lend(test, s->in, 0, n_in);
    SWI_TRY(run(m, test));
    if (!test->outputs->known || step == MOST_STEPS) return run_to_fixed_point(m, body, s);
    if (!test->outputs->element.b) break;
    give(body, s->in, n_carry);
    lend(body, s->in, n_carry, n_in);
    SWI_TRY(run(m, body));
    move_all(s->in, body->outputs, n_carry);
  }
  move_all(s->out, s->in, n_carry);
  return SW_OK;
}

/* Graphs */

static sw_status apply(interpreter *m, const instruction *step, const swi_sketching *s) {
  if (step->is_idle) {
    for (int i = 0; i < s->stmt->n_out; i++) s->out[i] = swi_uniform_sets(SWI_EMPTY_SET);
    return SW_OK;
  }
  switch (s->stmt->prim) {
  case SWI_IF: return run_if(m, step, s);
  case SWI_SCAN: return run_scan(m, step->inner[0], s);
  case SWI_WHILE: return run_while(m, step->inner[0], step->inner[1], s);
  case SWI_CALL: return run_once(m, step->inner[0], s->in, s->out);
  default: return swi_sketch_statement(s);
  }
}

static sw_status add_work(interpreter *m, int64_t work) {
  m->work += work;
  if (m->work < WORK_PER_POLL) return SW_OK;
  m->work = 0;
  SWI_TRY(swi_sets_status(m->sets));
  return swi_poll_cancel();
}

static sw_status run_statement(interpreter *m, frame *f, const instruction *step) {
  const swi_stmt *stmt = step->stmt;
  for (int i = 0; i < stmt->n_in; i++) f->operands[i] = take(f, &stmt->in[i]);
  for (int i = 0; i < stmt->n_out; i++) f->results[i] = (swi_sketch){0};
  SWI_TRY(apply(m, step, &(swi_sketching){m->sets, stmt, f->operands, f->results}));
  release_all(f->operands, stmt->n_in);
  for (int i = 0; i < stmt->n_out; i++) put(f, &stmt->out[i], swi_move_sketch(&f->results[i]));
  return add_work(m, step->work);
}

/* From the inputs, which have been put, to f->outputs, which hold no buffer. */
static sw_status run(interpreter *m, frame *f) {
  const swi_graph *graph = f->graph;
  const instruction *end = f->instructions + graph->stmts.count;
  for (const instruction *step = f->instructions; step < end; step++) {
    swi_sketch *const *in = step->element_in;
    if (step->element_out)
      *step->element_out = swi_sketch_element(m->sets, &step->rule, in[0], in[1], in[2]);
    else if (step->stmt->n_out > 0)
      SWI_TRY(run_statement(m, f, step));
  }
  for (int i = 0; i < graph->outputs.count; i++) f->outputs[i] = take(f, &graph->outputs.items[i]);
  return add_work(m, graph->stmts.count + 1);
}

sw_status swi_sketch_graph(swi_sets *sets, const swi_graph *graph, swi_sketch *in,
                           swi_sketch *out) {
  interpreter m = {.sets = sets};
  swi_facts *moves = swi_new_facts(graph->inputs.count);
  for (int i = 0; moves && i < graph->inputs.count; i++)
    moves[i] = !in[i].known && (in[i].buffer || in[i].element.i32 >= SWI_FIRST_INPUT);
  frame *top = moves ? new_frame(&m, graph, moves) : NULL;
  sw_status status = top ? run_once(&m, top, in, out) : swi_failure();
  release_all(in, graph->inputs.count);
  for (frame *f = m.last; f; f = f->previous) {
    int widest = swi_widest_statement(f->graph);
    release_all(f->nodes, f->graph->n_nodes);
    release_all(f->operands, widest);
    release_all(f->results, widest);
    release_all(f->outputs, f->graph->outputs.count);
  }
  return status == SW_OK ? swi_sets_status(sets) : status;
}
