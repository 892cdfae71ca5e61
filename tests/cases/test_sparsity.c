/* The sparse Hessian of each case, and of random programs, against the dense one.
 * SWAGE_TEST_PROGRAMS sets how many programs there are, and SWAGE_TEST_SEED the seed of the first.
 */
#include "cases/programs.h"
#include "runtime/promote.h"
#include "support/sparsity.h"

/* A case as a model. Its float operands are random effects, or data with some zeros. Its integers
 * and bools are data, or come from theta, so that the analysis cannot know them. Only a few of its
 * results count, so that the pattern is sparse, and an entry that it lacks would show. */
typedef struct {
  const test_case *c;
  uint64_t seed;
  bool crossed; /* the operands are sums of effects, so that a cut may pay */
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

static sw_value likelihood(sw_value u, sw_value theta, void *data) {
  const model *m = data;
  const test_case *c = m->c;
  uint64_t random = m->seed;
  sw_value in[MAX_OPERANDS], total = sw_convert(0, SW_F64);
  int64_t effect = 0, parameter = 0;
  for (int i = 0; i < c->n_in; i++) {
    tensor x = c->in[i];
    if (!is_effect(c, i)) {
      in[i] = swi_convert(piece_of(theta, &parameter, x), x.dtype);
      if (next_choice(&random, 2)) in[i] = to_array(x);
      continue;
    }
    in[i] = m->crossed ? crossed_sum(u, x, &random) : piece_of(u, &effect, x);
    bool may_have_zeros = c->prim == SWI_DOT_GENERAL || c->prim == SWI_CONVOLUTION;
    if (may_have_zeros && next_choice(&random, 2))
      in[i] = sw_mul(in[i], random_array(&random, SW_F64, x.shape, 2));
  }
  sw_value results = case_apply(c, sw_list(c->n_in, in, NULL));
  for (int i = 0; i < c->n_out; i++) {
    if (c->expected[i].dtype != SW_F64) continue;
    int rarity = m->crossed ? 1 : 1 + (int)c->expected[i].count / 2;
    sw_value counts = sw_eq(random_array(&random, SW_I32, c->expected[i].shape, rarity), 0);
    total = sw_add(total, sw_sum(sw_ifelse(counts, sw_cos(sw_at(results, i)), 0), SW_ALL, 0));
  }
  return total;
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

/* Gives whether the case was small enough. A random program takes any point, and is tried at more,
 * where its branches and indices go other ways. */
static bool try_case(const test_case *c, uint64_t seed, bool crossed, int n_points) {
  sw_scope scope = sw_open();
  assert_ok(sw_use_backend(SW_KERNELS));
  model m = model_of(c, seed, crossed);
  if (m.n_effects > 0 && m.n_effects <= MOST_EFFECTS) {
    sw_value graph = trace_effects(likelihood, &m, m.n_effects, m.n_parameters);
    swi_sparse_hessian sparse = sparse_hessian_of(graph);
    for (int point = 0; point < n_points; point++) {
      compare_with_dense(case_name(c).text, graph, &sparse, vector_of(m.u, m.n_effects),
                         vector_of(m.theta, m.n_parameters));
      for (int64_t i = 0; i < m.n_effects; i++) m.u[i] = next_choice(&seed, 1 << 30) * 0x1p-28 - 2;
      for (int64_t i = 0; i < m.n_parameters; i++) m.theta[i]++;
    }
  }
  assert_ok(sw_close(scope));
  return m.n_effects > 0 && m.n_effects <= MOST_EFFECTS;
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
      tried[c->prim] |= try_case(c, 2 * (uint64_t)i + variant, false, 1);
  }
  for (swi_prim prim = 0; prim < SWI_PRIM_COUNT; prim++)
    if (has_derivative(prim) && !tried[prim])
      fail_msg("%s has no case for sparsity", swi_prims[prim].name);
}

static void try_programs(test_case *(*make)(uint64_t seed), uint64_t count) {
  case_list programs = random_programs(make, count);
  for (int i = 0; i < programs.count; i++) {
    const test_case *c = programs.items[i];
    if (c->seed % 4 == 0 || !try_case(c, c->seed, false, 2)) try_case(c, c->seed, true, 2);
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
