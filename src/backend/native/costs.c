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

/* A product of two matrices runs in registers, a vector of terms at a time. With a thin
 * factor, it waits for each element of the other to come from a cache. */
static double cost_per_term(const swi_instr *product) {
  enum { ENOUGH_REUSE = 8, MULTIPLIED_BYTES = 16, LOADED_BYTES = 4 }; /* per unit of work */
  int64_t reuse = swi_smaller(product->axes[SWI_ROW]->extent, product->axes[SWI_COLUMN]->extent);
  double size = (double)sw_dtype_size(product->body->last->dtype);
  return size / (reuse < ENOUGH_REUSE ? LOADED_BYTES : MULTIPLIED_BYTES);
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

static double total_cost_of(const swi_block *block) {
  double cost = 0;
  SWI_EACH(instr, block) cost += swi_total_cost(instr);
  return cost;
}

double swi_total_cost(const swi_instr *instr) {
  if (instr->kind == SWI_INSTR_IF)
    return 1 + fmax(total_cost_of(instr->body), total_cost_of(instr->otherwise));
  if (instr->kind != SWI_INSTR_LOOP) return swi_cost(instr);
  double steps = swi_has_fixed_steps(instr) ? swi_domain(instr) : ASSUMED_STEPS;
  return steps * total_cost_of(instr->body);
}

static double longest_run_of(const swi_block *block) {
  double cost = 0;
  SWI_EACH(instr, block) {
    if (!instr->body || swi_is_atomic(instr))
      cost += swi_cost(instr);
    else
      cost += swi_domain(instr) * (1 + longest_run_of(instr->body));
    if (instr->otherwise) cost += longest_run_of(instr->otherwise);
  }
  return cost;
}

double swi_longest_run(const swi_unit *unit) { return longest_run_of(&unit->top); }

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

int64_t swi_vector_points(const swi_instr *nest) {
  enum { VECTOR_BYTES = 32 };
  size_t narrowest = sizeof(double);
  SWI_EACH(access, nest->body) {
    if (access->slab && sw_dtype_size(access->dtype) < narrowest)
      narrowest = sw_dtype_size(access->dtype);
  }
  return VECTOR_BYTES / (int64_t)narrowest;
}

bool swi_has_heavy_short_rows(const swi_instr *nest) {
  return nest->n_axes > 0 && nest->axes[nest->n_axes - 1]->extent < SWI_SHORT_ROW &&
         swi_cost(nest) > SWI_HEAVY_POINT * swi_domain(nest);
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

static void add_compile_time(swi_instr *instr, void *total) {
  enum { INSTRUCTION = 100000, LOOP = 2000000 };
  bool loops = instr->kind == SWI_INSTR_LOOP || swi_is_general_nest(instr);
  *(int64_t *)total += loops ? LOOP : INSTRUCTION;
}

int64_t swi_compile_time(const swi_unit *unit) {
  int64_t total = 40000000; /* to start it and the linker */
  SWI_EACH(instr, &unit->top) swi_visit(instr, add_compile_time, &total);
  return total;
}

/* These look at the graph, since lowering it may take longer than running it on the kernels. */

enum {
  /* Lowering a statement on arrays takes as long as a hundred runs of its kernel on small ones. So
   * a graph with this many of them is lowered only if ... */
  MANY_ARRAY_STATEMENTS = 500,
  /* ... they have so many elements each, or its loops run so many statements for each. */
  ELEMENTS_PER_STATEMENT = 5000,
  RUNS_PER_STATEMENT = 20,
  /* A graph that runs once needs the same for each of its statements, and so many besides. */
  MANY_ELEMENTS = 1000000,
  LONG_LOOP = 2000,
  /* With so many times the elements in routines, fusing the rest would not show. */
  ROUTINE_WEIGHT = 8,
  /* The steps assumed of a `while`: many, since a long one is far slower on the kernels. */
  UNKNOWN_STEPS = 1000
};

/* Doubles, because nested loops multiply their counts. */
typedef struct {
  double statements;                 /* as written */
  double fusable;                    /* of those, all but views, routines and control flow */
  double on_arrays;                  /* of those, the ones with more than scalars */
  double repeated;                   /* statements run inside loops */
  double elements, routine_elements; /* touched by fusable statements, and by routines */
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
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    total->statements++;
    if (in_loop) total->repeated += runs;

    swi_nesting nesting = swi_nesting_of(stmt);
    double steps = nesting.n_tests ? UNKNOWN_STEPS : (double)nesting.steps;
    for (int k = 0; k < nesting.count; k++)
      take_census(nesting.graphs[k], runs * steps, in_loop || nesting.loops, total);
    if (swi_has_trait(stmt->prim, SWI_TRAIT_NESTS | SWI_TRAIT_VIEW) || stmt->prim == SWI_FILL)
      continue;

    double elements = largest_array(stmt);
    if (swi_has_trait(stmt->prim, SWI_TRAIT_ROUTINE)) {
      total->routine_elements += runs * elements;
    } else {
      total->elements += runs * elements;
      total->fusable++;
      total->on_arrays += elements > 1;
    }
  }
}

int64_t swi_most_scalars(const swi_graph *graph) {
  census total = {0};
  take_census(graph, 1, false, &total);
  return total.statements < SWI_LONG_GRAPH ? SWI_SMALL_ARRAY : SWI_SMALL_IN_LONG_GRAPH;
}

bool swi_native_pays(const swi_graph *graph, bool once, const char **reason) {
  census total = {0};
  take_census(graph, 1, false, &total);
  if (once && total.repeated < RUNS_PER_STATEMENT * total.statements + LONG_LOOP &&
      total.elements < ELEMENTS_PER_STATEMENT * total.statements + MANY_ELEMENTS) {
    *reason = "the graph has too little work for its one run";
  } else if (total.on_arrays >= MANY_ARRAY_STATEMENTS &&
             total.repeated < RUNS_PER_STATEMENT * total.on_arrays &&
             total.elements < ELEMENTS_PER_STATEMENT * total.on_arrays) {
    *reason = "the graph has so many operations on small arrays that fusing them would not pay";
  } else if (total.repeated == 0 && total.fusable < 2) {
    *reason = "the graph has no loop, and no operations to fuse";
  } else if (total.repeated == 0 && ROUTINE_WEIGHT * total.elements < total.routine_elements) {
    *reason = "the graph has no loop, and little work outside library calls";
  } else {
    *reason = total.repeated > 0 ? "the graph has a loop" : "the graph has operations to fuse";
    return true;
  }
  return false;
}
