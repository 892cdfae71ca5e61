/* Random programs give the same values on every back end, and obey the laws there.
 * SWAGE_TEST_PROGRAMS sets how many there are, and SWAGE_TEST_SEED the seed of the first. */
#include "cases/programs.h"
#include "cases/runner.h"

/* The second derivative of nested loops is a long program, so compilers get a share of them. */
static bool is_in_share(const trial *t) {
  return derivative_laws.applies(t) && (!uses_xla(t->target) || t->c->seed % 8 == 0);
}

static bool is_eager_on_host(const trial *t) {
  return is_eager(t->target) && !t->target->on_device;
}

static sw_value run_with_rewritten_loops(sw_value argument, void *data) {
  sw_graph graph = sw_trace(sw_closure(right_values.run, data), argument);
  return sw_graph_call(sw_graph_rewrite_loops(graph), argument);
}

int main(int argc, char **argv) {
  case_list programs = random_programs(random_program, 16);
  property derivatives = derivative_laws;
  derivatives.applies = is_in_share;
  property rewritten = {"rewritten loops", is_eager_on_host, right_values.argument,
                        run_with_rewritten_loops, right_values.holds};
  return run_cases(argc, argv, &programs, 4,
                   (const property *[]){&right_values, &derivatives, &batching_law, &rewritten});
}
