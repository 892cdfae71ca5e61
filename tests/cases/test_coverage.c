/* Walks ir/prims.def, and names each primitive that the table of cases leaves untried. The other
 * programs here then fail, by name, where a kernel, a lowering or a rule is missing. */
#include "cases/runner.h"
#include "runtime/trace.h"

static const target eager = {.name = "eager", .backend = SW_AUTO};

/* Interim primitives never reach a back end; the transforms that make them have tests. */
#define EACH_PRIMITIVE(prim)                                                                       \
  for (swi_prim prim = 0; prim < SWI_PRIM_COUNT; prim++)                                           \
    if (!swi_has_trait(prim, SWI_TRAIT_INTERIM))

static int missing(swi_prim prim, const char *what, bool (*test)(const trial *), unsigned dtypes) {
  const case_list *cases = all_cases();
  for (int i = 0; i < cases->count; i++) {
    const test_case *c = cases->items[i];
    if (c->prim == prim && swi_dtype_in(c->dtype, dtypes) && test(&(trial){c, &eager})) return 0;
  }
  print_error("%s has no case for: %s\n", swi_prims[prim].name, what);
  return 1;
}

static bool runs_everywhere(const trial *t) { return !t->c->host_only; }

static void each_has_a_case_at_each_dtype(void **state) {
  int count = 0;
  EACH_PRIMITIVE(prim) EACH_DTYPE(dtype, swi_prims[prim].dtypes) {
    count += missing(prim, sw_dtype_name(dtype), runs_everywhere, 1U << dtype);
  }
  assert_int_equal(count, 0);
}

static bool has_empty_array(const trial *t) {
  for (int i = 0; i < t->c->n_in; i++)
    if (t->c->in[i].count == 0) return true;
  return t->c->expected[0].count == 0;
}

static void each_meets_an_empty_array(void **state) {
  int count = 0;
  EACH_PRIMITIVE(prim) count += missing(prim, "an empty array", has_empty_array, SWI_ANY);
  assert_int_equal(count, 0);
}

static bool has_derivative(swi_prim prim) {
  swi_class cls = swi_prims[prim].cls;
  return cls == SWI_CLASS_ELEMENTWISE || cls == SWI_CLASS_LINEAR || cls == SWI_CLASS_GENERAL;
}

static void each_has_its_rules_tried(void **state) {
  int count = 0;
  EACH_PRIMITIVE(prim) {
    count += missing(prim, "vectorize", obeys_laws, SWI_ANY & ~(1U << SW_F32));
    if (has_derivative(prim))
      count += missing(prim, "derivatives", derivative_laws.applies, 1U << SW_F64);
  }
  assert_int_equal(count, 0);
}

static bool is_primitive(const swi_stmt *stmt, const void *prim) {
  return stmt->prim == *(const swi_prim *)prim;
}

static void each_case_binds_its_primitive(void **state) {
  const case_list *cases = all_cases();
  int count = 0;
  for (int i = 0; i < cases->count; i++) {
    trial t = {cases->items[i], &eager};
    sw_scope scope = sw_open();
    sw_graph graph = sw_trace(sw_closure(right_values.run, &t), case_operands(t.c));
    const swi_closed *closed = swi_closed_of(SWI_VALUE_OF(graph));
    if (!closed || swi_graph_verify(closed->graph) != SW_OK)
      count += !complain(&t, "%s", sw_last_error());
    else if (!swi_graph_any(closed->graph, is_primitive, &t.c->prim))
      count += !complain(&t, "the primitive is not in the graph");
    (void)sw_close(scope);
  }
  assert_int_equal(count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_has_a_case_at_each_dtype),
      TEST(each_meets_an_empty_array),
      TEST(each_has_its_rules_tried),
      TEST(each_case_binds_its_primitive),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
