/* The patterns of each case, and of random programs, against dense derivatives. A Hessian tries the
 * whole search. A Jacobian has a row for each result, so no other path hides an entry that it
 * lacks. SWAGE_TEST_PROGRAMS sets how many programs there are, and SWAGE_TEST_SEED the seed of the
 * first.
 */
#include "cases/programs.h"
#include "runtime/promote.h"
#include "support/sparsity.h"
#include "transform/sparsity/maps.h"

/* A case as a model. Its float operands are random effects. Its integers and bools are data, or
 * come from theta, so that the analysis cannot know them. */
typedef struct {
  const test_case *c;
  uint64_t seed; /* the integers are data if it is odd */
  bool crossed;  /* the operands are sums of effects, so that a cut may pay */
  int64_t n_effects, n_parameters;
  double *u, *theta;
} model;

enum { CROSSED_EFFECTS = 12 };

static sw_value vector_of(const double *elements, int64_t count) {
  return swi_constant(&(swi_type){SW_F64, 1, {count}}, elements);
}

static sw_value piece_of(sw_value x, int64_t *first, tensor like) {
  *first += like.count;
  return swi_reshape(swi_slice_axis(x, 0, *first - like.count, *first), like.shape);
}

static sw_value random_array(uint64_t *random, sw_dtype dtype, sw_ints shape, int choices) {
  tensor t = zeros(dtype, shape);
  for (int64_t i = 0; i < t.count; i++) t.items[i] = next_choice(random, choices);
  return to_array(t);
}

static sw_value crossed_sum(sw_value u, tensor x, uint64_t *random) {
  sw_value a = swi_gather(u, random_array(random, SW_I32, SW_INTS(x.count), CROSSED_EFFECTS), 0);
  sw_value b = swi_gather(u, random_array(random, SW_I32, SW_INTS(x.count), CROSSED_EFFECTS), 0);
  return sw_add(to_array(x), swi_reshape(sw_sub(a, sw_mul(b, 0.5)), x.shape));
}

static bool is_effect(const test_case *c, int i) {
  return c->in[i].dtype == SW_F64 && !(c->fixed >> i & 1);
}

/* All float results, as one vector. */
static sw_value results_of(sw_value u, sw_value theta, void *data) {
  const model *m = data;
  const test_case *c = m->c;
  uint64_t random = m->seed;
  sw_value in[MAX_OPERANDS], pieces[1 + MAX_OPERANDS] = {swi_slice_axis(u, 0, 0, 1)};
  int64_t effect = 0, parameter = 0;
  for (int i = 0; i < c->n_in; i++) {
    tensor x = c->in[i];
    if (!is_effect(c, i)) {
      in[i] = m->seed % 2 ? to_array(x) : swi_convert(piece_of(theta, &parameter, x), x.dtype);
      continue;
    }
    in[i] = m->crossed ? crossed_sum(u, x, &random) : piece_of(u, &effect, x);
    if (m->seed % 2 && (c->prim == SWI_DOT_GENERAL || c->prim == SWI_CONVOLUTION))
      in[i] = sw_mul(in[i], random_array(&random, SW_F64, x.shape, 3));
  }
  sw_value results = case_apply(c, sw_list(c->n_in, in, NULL));
  int count = 1;
  for (int i = 0; i < c->n_out; i++)
    if (c->expected[i].dtype == SW_F64)
      pieces[count++] = swi_reshape(sw_at(results, i), SW_INTS(c->expected[i].count));
  return swi_concatenate(count, pieces, 0);
}

/* Some results do not count. */
static sw_value likelihood(sw_value u, sw_value theta, void *data) {
  uint64_t random = ((const model *)data)->seed;
  sw_value results = results_of(u, theta, data);
  sw_value counts = random_array(&random, SW_BOOL, sw_shape(results), 2);
  return sw_sum(sw_ifelse(counts, sw_cos(results), 0), SW_ALL, 0);
}

static swi_rows jacobian_pattern(sw_value graph) {
  const swi_closed *f = swi_closed_of(graph);
  assert_non_null(f);
  const swi_node *const *results = f->graph->outputs.items;
  swi_cut cut = {f, 1, results, swi_element_count((*results)->type)};
  swi_rows pattern, transposed;
  assert_ok(swi_find_pattern(swi_jacobian_map(&cut), NULL, INT64_MAX, &pattern));
  assert_ok(swi_transpose_rows(&pattern, NULL, NULL, NULL, &transposed));
  return transposed;
}

static void compare_jacobian(const char *name, sw_value graph, const swi_rows *transposed,
                             sw_value u, sw_value theta) {
  sw_fn f = sw_closure(at_theta, (sw_value[]){graph, theta});
  const double *dense = elements_of(sw_call(sw_jacobian(f, SW_ALL, SW_FORWARD_MODE), u));
  for (int32_t i = 0; i < transposed->n_columns; i++)
    for (int32_t j = 0; j < transposed->n_rows; j++, dense++)
      if (*dense != 0 && swi_find_entry(transposed, j, i) < 0)
        fail_msg("%s: the Jacobian's pattern lacks (%d, %d), which is %g", name, i, j, *dense);
}

static model model_of(const test_case *c, uint64_t seed, bool crossed) {
  size_t room = CROSSED_EFFECTS;
  for (int i = 0; i < c->n_in; i++) room += (size_t)c->in[i].count;
  model m = {c,
             seed,
             crossed,
             crossed ? CROSSED_EFFECTS : 0,
             0,
             swi_scratch(room, sizeof(double)),
             swi_scratch(room, sizeof(double))};
  for (int i = 0; i < c->n_in; i++) {
    for (int64_t k = 0; k < c->in[i].count; k++) {
      if (!is_effect(c, i))
        m.theta[m.n_parameters++] = (double)c->in[i].items[k];
      else if (!crossed)
        m.u[m.n_effects++] = (double)c->in[i].items[k];
    }
  }
  return m;
}

enum { MOST_EFFECTS = 150 };

/* To where indices and branches go other ways. Only a random program takes any floats. */
static void move_on(model *m, bool is_random) {
  uint64_t random = m->seed;
  double *theta = m->theta;
  for (int64_t i = 0; is_random && i < m->n_effects; i++)
    m->u[i] = next_choice(&random, 1 << 30) * 0x1p-28 - 2;
  for (int i = 0; i < m->c->n_in; i++) {
    sw_dtype dtype = m->c->in[i].dtype;
    for (int64_t k = 0; !is_effect(m->c, i) && k < m->c->in[i].count; k++, theta++)
      *theta = dtype == SW_BOOL ? *theta == 0 : *theta + !swi_is_float(dtype);
  }
}

/* Gives whether the case was small enough. */
static bool try_case(const test_case *c, uint64_t seed, bool crossed, bool is_random) {
  sw_scope scope = sw_open();
  assert_ok(sw_use_backend(SW_KERNELS));
  model m = model_of(c, seed, crossed);
  bool fits = m.n_effects > 0 && m.n_effects <= MOST_EFFECTS;
  if (fits) {
    sw_value scalar = trace_effects(likelihood, &m, m.n_effects, m.n_parameters);
    sw_value vector = trace_effects(results_of, &m, m.n_effects, m.n_parameters);
    swi_sparse_hessian hessian = sparse_hessian_of(scalar);
    swi_rows jacobian = jacobian_pattern(vector);
    for (int point = 0; point < 2; point++, move_on(&m, is_random)) {
      sw_value u = vector_of(m.u, m.n_effects), theta = vector_of(m.theta, m.n_parameters);
      compare_jacobian(case_name(c).text, vector, &jacobian, u, theta);
      if (point == 1) compare_with_dense(case_name(c).text, scalar, &hessian, u, theta);
    }
  }
  assert_ok(sw_close(scope));
  return fits;
}

static bool has_derivative(swi_prim prim) {
  swi_class cls = swi_prims[prim].cls;
  return (cls == SWI_CLASS_ELEMENTWISE || cls == SWI_CLASS_LINEAR || cls == SWI_CLASS_GENERAL) &&
         !swi_has_trait(prim, SWI_TRAIT_INTERIM | SWI_TRAIT_EFFECT);
}

static void each_primitive_keeps_its_entries(void **state) {
  bool tried[SWI_PRIM_COUNT] = {false};
  const case_list *cases = all_cases();
  for (int i = 0; i < cases->count; i++) {
    const test_case *c = cases->items[i];
    if (!c->lawful || c->dtype != SW_F64 || !has_derivative(c->prim)) continue;
    for (int variant = 0; variant < 2; variant++)
      tried[c->prim] |= try_case(c, 2 * (uint64_t)i + variant, false, false);
  }
  for (swi_prim prim = 0; prim < SWI_PRIM_COUNT; prim++)
    if (has_derivative(prim) && !tried[prim])
      fail_msg("%s has no case for sparsity", swi_prims[prim].name);
}

static void try_programs(test_case *(*make)(uint64_t seed), uint64_t count) {
  case_list programs = random_programs(make, count);
  for (int i = 0; i < programs.count; i++) {
    const test_case *c = programs.items[i];
    if (c->seed % 5 == 0 || !try_case(c, c->seed, false, true)) try_case(c, c->seed, true, true);
  }
}

static void random_programs_keep_their_entries(void **state) { try_programs(random_program, 24); }
static void random_updates_keep_their_entries(void **state) { try_programs(random_updates, 24); }

int main(void) {
  const struct CMUnitTest tests[] = {TEST(each_primitive_keeps_its_entries),
                                     TEST(random_programs_keep_their_entries),
                                     TEST(random_updates_keep_their_entries)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
