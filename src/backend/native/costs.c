/* The cost model: estimates of the time to run, the room in the cache and the time to compile. */
#include "backend/native/costs.h"

#include <math.h>
#include <stdlib.h>

#include "backend/native/native.h"
#include "backend/native/product.h"
#include "ir/nesting.h"

/* The work of operations. Any other counts 1. */
enum {
  DIVISION = 4,
  COSTLY_F32 = 10,
  COSTLY = 20,
  ROUTINE_START = 1000, /* per array */
  ROUTINE_ELEMENT = 100,
  ASSUMED_STEPS = 100 /* of a loop whose steps are not fixed: few, lest threads get too little */
};

static double op_cost(const swi_instr *op) {
  if (swi_is_costly(op)) return op->dtype == SW_F32 ? COSTLY_F32 : COSTLY;
  return op->prim == SWI_DIV || op->prim == SWI_SQRT || op->prim == SWI_RSQRT ? DIVISION : 1;
}

/* A product of two matrices runs in registers, a vector of terms at a time. With a vector for a
 * factor, it waits for each element of the other to come from a cache. */
static double cost_per_term(const swi_instr *product) {
  enum { ENOUGH_REUSE = 4, VECTOR_BYTES = 32, LOADED_BYTES = 4 };
  int64_t reuse = swi_smaller(product->axes[SWI_ROW]->extent, product->axes[SWI_COLUMN]->extent);
  double size = (double)sw_dtype_size(product->body->last->dtype);
  return size / (reuse < ENOUGH_REUSE ? LOADED_BYTES * (double)reuse : VECTOR_BYTES);
}

double swi_cost(const swi_instr *instr) {
  if (!instr->body) return instr->kind == SWI_INSTR_OP ? op_cost(instr) : 1;
  if (instr->kind == SWI_INSTR_SORT) return ROUTINE_ELEMENT * swi_domain(instr);
  if (swi_is_product(instr)) return cost_per_term(instr) * swi_domain(instr);
  double cost = 0;
  SWI_EACH(inner, instr->body) {
    bool is_array = instr->kind == SWI_INSTR_KERNEL;
    cost +=
        is_array ? ROUTINE_START + ROUTINE_ELEMENT * (double)inner->slab->count : swi_cost(inner);
  }
  if (instr->otherwise)
    SWI_EACH(inner, instr->otherwise) cost += swi_cost(inner);
  return instr->kind == SWI_INSTR_NEST ? cost * swi_domain(instr) : cost + 1;
}

double swi_total_cost(const swi_instr *instr) {
  if (instr->kind != SWI_INSTR_LOOP) return swi_cost(instr);
  double cost = 0;
  SWI_EACH(inner, instr->body) cost += swi_total_cost(inner);
  return cost * (swi_has_fixed_steps(instr) ? swi_domain(instr) : ASSUMED_STEPS);
}

double swi_scalar_cost(const swi_stmt *stmt) {
  if (swi_is_costly_primitive(stmt->prim, stmt->out->type->dtype)) return INFINITY;
  return (double)swi_element_count((stmt->n_in > 0 ? stmt->in[0] : stmt->out)->type);
}

int swi_friction(const swi_instr *nest, const swi_instr *axis) {
  int total = axis->extent >= SWI_LANES ? 0 : 2;
  SWI_EACH(access, nest->body) {
    int64_t stride = swi_stride(access->at, axis);
    if (access->kind == SWI_INSTR_LOAD) total += stride != 0 && stride != 1;
    if (access->kind == SWI_INSTR_STORE && stride != 1)
      total += stride == 0 && swi_is_reduction(nest) ? 0 : 2;
  }
  return total;
}

/* Two vectors of sums hide the latency of an addition, if there are terms enough for both. */
int swi_sum_lanes(sw_dtype dtype, const swi_instr *axis) {
  enum { FOR_ONE_VECTOR = 16, FOR_TWO_VECTORS = 64 };
  if (!swi_is_float(dtype) || axis->extent < FOR_ONE_VECTOR) return 1;
  return axis->extent < FOR_TWO_VECTORS ? SWI_LANES : 2 * SWI_LANES;
}

/* Room in the cache */

enum {
  FEW_ARRAYS = 3,  /* whose tiles fit the first-level cache together */
  FAR_STRIDE = 128 /* so many strides of so many elements overflow it */
};

double swi_arrays_per_point(const swi_instr *nest) {
  int accesses = 0;
  SWI_EACH(access, nest->body) accesses += access->slab && access->at.n_terms > 0;
  return accesses > FEW_ARRAYS ? (double)accesses / FEW_ARRAYS : 1;
}

int64_t swi_axis_reach(const swi_instr *nest, const swi_instr *axis) {
  int64_t reach = 0;
  SWI_EACH(access, nest->body) {
    if (access->slab) reach += llabs(swi_stride(access->at, axis));
  }
  return reach;
}

bool swi_transposes(const swi_instr *nest, const swi_instr *across, const swi_instr *axis) {
  SWI_EACH(load, nest->body) {
    if (load->kind == SWI_INSTR_LOAD && swi_stride(load->at, across) == 1 &&
        swi_stride(load->at, axis) >= FAR_STRIDE && axis->extent >= FAR_STRIDE)
      return true;
  }
  return false;
}

/* Time to compile */

int64_t swi_code_length(const swi_instr *instr) {
  enum { ONE_LINE = 5 }; /* that stands for code in another function */
  if (swi_is_atomic(instr) || swi_is_function(instr)) return ONE_LINE;
  int64_t length = 1;
  if (instr->body)
    SWI_EACH(inner, instr->body) length += swi_code_length(inner);
  if (instr->otherwise)
    SWI_EACH(inner, instr->otherwise) length += swi_code_length(inner);
  return length;
}

/* These look at the graph, since lowering it may take longer than running it on the kernels. */

enum {
  /* A graph with fewer elements and no loop runs for less time than a compiler takes to start. */
  FEW_ELEMENTS = 100000,
  /* A compiler would take minutes over a graph this long. */
  MANY_STATEMENTS = 100000,
  /* Without a loop, a long graph repays its compilation only if each statement is this large. */
  ELEMENTS_PER_STATEMENT = 10000,
  /* With fewer elements, what a statement stores stays in the cache, fused or not. */
  LARGE_STATEMENT = 1000,
  /* The statements that loops must run, over all their steps, and per statement as written. */
  LONG_LOOP = 2000,
  RUNS_PER_STATEMENT = 20,
  /* The steps assumed of a `while`: many, since a long one is far slower on the kernels. */
  UNKNOWN_STEPS = 1000
};

/* Doubles, because nested loops multiply their counts. */
typedef struct {
  double statements; /* as written */
  double repeated;   /* statements run inside loops */
  double elements;   /* touched by the statements that generated C fuses */
  double fusable;    /* how many of those statements are large */
} census;

static double largest_array(const swi_stmt *stmt) {
  int64_t largest = 0;
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++) {
    const swi_node *node = i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in];
    int64_t count = swi_element_count(node->type);
    if (count > largest) largest = count;
  }
  return (double)largest;
}

static void take_census(const swi_graph *graph, double runs, bool in_loop, census *total) {
  for (int i = 0; i < graph->stmts.count && total->statements < MANY_STATEMENTS; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    total->statements++;
    if (in_loop) total->repeated += runs;

    swi_nesting nesting = swi_nesting_of(stmt);
    double steps = nesting.n_tests ? UNKNOWN_STEPS : (double)nesting.steps;
    for (int k = 0; k < nesting.count; k++)
      take_census(nesting.graphs[k], runs * steps, in_loop || nesting.loops, total);
    unsigned unfused = SWI_TRAIT_NESTS | SWI_TRAIT_ROUTINE | SWI_TRAIT_VIEW;
    if (swi_has_trait(stmt->prim, unfused) || stmt->prim == SWI_FILL) continue;

    double elements = largest_array(stmt);
    total->elements += runs * elements;
    if (elements >= LARGE_STATEMENT) total->fusable += runs;
  }
}

int64_t swi_most_scalars(const swi_graph *graph) {
  census total = {0};
  take_census(graph, 1, false, &total);
  return total.statements < SWI_LONG_GRAPH ? SWI_SMALL_ARRAY : SWI_SMALL_IN_LONG_GRAPH;
}

bool swi_native_pays(const swi_graph *graph, const char **reason) {
  census total = {0};
  take_census(graph, 1, false, &total);
  bool long_loop =
      total.repeated >= LONG_LOOP && total.repeated >= RUNS_PER_STATEMENT * total.statements;

  if (total.statements >= MANY_STATEMENTS ||
      (!long_loop && total.statements >= SWI_LONG_GRAPH &&
       total.elements < total.statements * ELEMENTS_PER_STATEMENT)) {
    *reason = "the graph is so long that compiling it would cost more than it saves";
  } else if (!long_loop && total.elements < FEW_ELEMENTS) {
    *reason = "the graph has no long loop, and little work outside library calls";
  } else if (!long_loop && total.fusable < 2) {
    *reason = "the graph has no large operations to fuse";
  } else {
    *reason = long_loop ? "the graph has a long loop" : "the graph has large operations to fuse";
    return true;
  }
  return false;
}
