/* Binding-time analysis, and the choice of what to store. Going forwards it finds what depends on
 * data alone, and how much work an element of that takes. Going backwards from where the rest of
 * the program reads it, it stores the first results that are cheaper to load than to compute:
 *
 *   lgamma(y + 1), crossprod(X)     stored: they are costly
 *   (X - m) / s                     stored: some work, and no larger than X
 *   y + 1                           not stored: it is fused with what reads it
 *   outer(y, y, "-")^2              not stored: cheap, and far larger than y
 */
#include <math.h>

#include "ir/nesting.h"
#include "transform/precompute/data.h"

/* Work per element. To load one takes about as long as SOME. */
enum { SOME = 4, COSTLY = 16 };

static bool is_outer_product(const swi_stmt *dot) {
  int64_t terms = 1;
  sw_ints axes = dot->params->dot.lhs_contracting;
  for (int i = 0; i < axes.count; i++) terms *= dot->in[0]->type->shape[axes.items[i]];
  return terms <= 1;
}

/* What cannot be fused with its reader counts as costly, since it goes to memory anyway. */
static int own_work(const swi_stmt *stmt) {
  switch (stmt->prim) {
  case SWI_FILL:
  case SWI_IOTA:
  case SWI_STOP_GRADIENT:
  case SWI_DYNAMIC_SLICE: return 0;
  case SWI_DIV:
  case SWI_SQRT:
  case SWI_RSQRT:
  case SWI_GATHER: return SOME;
  case SWI_DOT_GENERAL: return is_outer_product(stmt) ? 1 : COSTLY;
  default:
    if (swi_has_trait(stmt->prim, SWI_TRAIT_VIEW)) return 0;
    return swi_is_elementwise(stmt->prim) && !swi_has_trait(stmt->prim, SWI_TRAIT_COSTLY) ? 1
                                                                                          : COSTLY;
  }
}

static swi_provenance provenance_of(const swi_stmt *stmt, const swi_provenance *facts) {
  swi_provenance result = {.is_data = true, .work = own_work(stmt), .copies = 1};
  for (int i = 0; i < stmt->n_in; i++) {
    if (stmt->in[i]->kind == SWI_NODE_LITERAL) continue;
    const swi_provenance *operand = &facts[stmt->in[i]->id];
    if (!operand->is_data) return *operand;
    result.per_step |= operand->per_step;
    result.copies = fmax(result.copies, operand->copies);
    result.largest = fmax(result.largest, operand->largest);
    /* A smaller operand would be the better thing to store. */
    if (swi_element_count(stmt->in[i]->type) >= swi_element_count(stmt->out->type))
      result.work += operand->work;
    if (result.work > COSTLY) result.work = COSTLY;
  }
  return result;
}

swi_provenance *swi_find_data(const swi_graph *graph, const swi_provenance *inputs, bool in_loop) {
  swi_provenance *facts = swi_scratch((size_t)graph->n_nodes, sizeof *facts);
  if (!facts) return NULL;
  for (int i = 0; i < graph->inputs.count; i++) facts[graph->inputs.items[i]->id] = inputs[i];
  bool is_reached = !in_loop; /* by every run */
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    is_reached &= !stmt->effects;
    if (stmt->effects || stmt->n_out == 0 || (!is_reached && swi_may_not_end(stmt))) continue;
    swi_provenance result = provenance_of(stmt, facts);
    for (int i = 0; i < stmt->n_out; i++) facts[stmt->out[i].id] = result;
  }
  return facts;
}

/* How the statements that are left to each run read a node. */
typedef enum { UNREAD, FUSED, FROM_MEMORY } reading;

static bool pays(const swi_provenance *result, double elements, reading how) {
  if (elements == 0 || result->work >= COSTLY) return elements > 0;
  if (result->per_step || elements * result->copies > result->largest) return false;
  return result->work >= (how == FROM_MEMORY ? 1 : SOME);
}

/* Stores all the results that are read, or none, and gives their number. */
static int try_to_store(const swi_stmt *stmt, const reading *read, swi_provenance *facts,
                        double *budget) {
  double bytes = 0;
  int count = 0;
  for (const swi_node *node = stmt->out; node < stmt->out + stmt->n_out; node++) {
    if (!read[node->id]) continue;
    if (!pays(&facts[node->id], (double)swi_element_count(node->type), read[node->id])) return 0;
    bytes += (double)swi_byte_size(node->type) * facts[node->id].copies;
    count++;
  }
  if (bytes > *budget) return 0;
  *budget -= bytes;
  for (int i = 0; i < stmt->n_out; i++) facts[stmt->out[i].id].stored = read[stmt->out[i].id];
  return count;
}

static reading reading_by(const swi_stmt *stmt, const reading *read) {
  if (swi_has_trait(stmt->prim, SWI_TRAIT_VIEW)) return read[stmt->out->id];
  bool whole = stmt->prim == SWI_DOT_GENERAL ||
               swi_has_trait(stmt->prim, SWI_TRAIT_ROUTINE | SWI_TRAIT_NESTS);
  return whole ? FROM_MEMORY : FUSED;
}

int swi_choose_stored(const swi_graph *graph, swi_provenance *facts, double *budget) {
  reading *read = swi_scratch((size_t)graph->n_nodes, sizeof *read);
  if (!read) return -1;
  for (int i = 0; i < graph->outputs.count; i++) read[graph->outputs.items[i]->id] = FUSED;
  int total = 0;
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    bool is_read = stmt->effects;
    for (int i = 0; i < stmt->n_out; i++) is_read |= read[stmt->out[i].id];
    bool is_data = stmt->n_out > 0 && facts[stmt->out->id].is_data;
    int stored = is_read && is_data ? try_to_store(stmt, read, facts, budget) : 0;
    total += stored;
    if (!is_read || stored) continue;
    reading how = reading_by(stmt, read);
    for (int i = 0; i < stmt->n_in; i++)
      if (read[stmt->in[i]->id] < how) read[stmt->in[i]->id] = how;
  }
  return total;
}

void swi_part_gives_stored(swi_part *part, const swi_provenance *facts, bool per_step) {
  for (int s = 0; s < part->graph->stmts.count; s++) {
    const swi_stmt *stmt = part->graph->stmts.items[s];
    for (const swi_node *node = stmt->out; node < stmt->out + stmt->n_out; node++)
      if (facts[node->id].stored && facts[node->id].per_step == per_step)
        swi_part_gives(part, 1, &node);
  }
}
