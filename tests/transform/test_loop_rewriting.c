/* sw_graph_rewrite_loops() keeps what a script gives in plain C, its first error and its gradient,
 * and leaves the loops that people write in the form that an expert would give them.
 * SWAGE_TEST_PROGRAMS asks for a sweep of random scripts, from the seed in SWAGE_TEST_SEED. A rare
 * one is chaotic, so that no two orders of its sums agree. */
#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "ir/nesting.h"
#include "runtime/trace.h"
#include "support/derivatives.h"
#include "support/graphs.h"
#include "support/scripts.h"

static const double parameters[PARAMETERS] = {0.3, -0.7, 0.5};

static sw_value call(sw_value p, void *graph) {
  return sw_graph_call(*(sw_graph *)graph, SW_LIST(p));
}

static sw_value total(sw_value p, void *graph) {
  sw_value variables = call(p, graph), sum = sw_real(0);
  for (int i = 0; i < VARIABLES; i++) sum = sw_add(sum, TOTAL(sw_sin(sw_at(variables, i))));
  return sum;
}

static sw_graph assert_kept(const script *s) {
  sw_graph naive = trace_script(s), fast = sw_graph_rewrite_loops(naive);
  assert_ok(sw_check(fast));
  sw_value p = sw_array(parameters, SW_F64, SW_INTS(PARAMETERS)),
           expected = run_script(s, parameters);
  if (sw_check(expected) != SW_OK) {
    char message[64];
    (void)snprintf(message, sizeof message, "%s", sw_last_error());
    assert_error(run_on(SW_AUTO, sw_closure(call, &fast), p), message);
    return fast;
  }
  assert_same(run_on(SW_AUTO, sw_closure(call, &fast), p), expected, 1e-9);
  assert_same(run_on(SW_KERNELS, sw_grad(sw_closure(total, &fast)), p),
              run_on(SW_KERNELS, sw_grad(sw_closure(total, &naive)), p), 1e-8);
  return fast;
}

/* Loops that people write */

#define S GET(VAR_S, NULL, NULL)
#define Y(i) GET(DATA_Y, i, NULL)
#define A(i) GET(VAR_A, i, NULL)
#define P(i) GET(DATA_P, NUM(i), NULL)
#define T(shift) OP(PLUS, AT(0), NUM(shift))
#define ADD(term) SET(VAR_S, NULL, NULL, OP(PLUS, S, term))
#define WHEN(test, yes, no) node((script){IF, .a = (test), .b = (yes), .c = (no)})
#define ENSURE(test, id) node((script){CHECK, .a = (test), .number = (id)})

static const script *until(form how, const script *from, const script *end, int by,
                           const script *body, const script *exit) {
  return node((script){how, .number = by, .a = from, .b = end, .c = body, .d = exit});
}

static const script *loop(int from, int to, const script *body) {
  return until(FOR, NUM(from), NUM(abs(to - from) + 1), to < from ? -1 : 1, body, NULL);
}

static bool carries_more(const swi_stmt *stmt, const void *most) {
  int64_t elements = 0;
  for (int i = 0; i < swi_nesting_of(stmt).n_carry; i++)
    elements += swi_element_count(stmt->out[i].type);
  return elements > *(const int *)most;
}

/* It is left with so many scans, which carry at most so many elements, and with no `while`. */
static sw_graph assert_becomes(const script *s, int scans, int carried) {
  sw_graph fast = assert_kept(s);
  assert_int_equal(occurrences(fast, "while"), 0);
  assert_int_equal(occurrences(fast, "scan"), scans);
  assert_false(swi_graph_any(swi_closed_of(sw_graph_value(fast))->graph, carries_more, &carried));
  return fast;
}

static void assert_unindexed(sw_graph graph) {
  assert_int_equal(occurrences(graph, "check") + occurrences(graph, "gather") +
                       occurrences(graph, "dynamic_"),
                   0);
}

static void recurrences_carry_only_their_lags(void **state) {
  const script *garch = OP(PLUS, OP(TIMES, Y(T(-1)), Y(T(-1))), OP(TIMES, S, A(T(-1))));
  assert_unindexed(assert_becomes(loop(2, LONG, SET(VAR_A, AT(0), NULL, garch)), 1, 1));
  const script *ahead = OP(PLUS, OP(TIMES, P(1), A(T(1))), OP(TIMES, P(2), A(T(2))));
  assert_becomes(loop(LONG - 2, 1, SET(VAR_A, AT(0), NULL, ahead)), 1, 2);
  const script *guarded =
      WHEN(OP(EQUAL, AT(0), NUM(1)), SET(VAR_A, AT(0), NULL, S), SET(VAR_A, AT(0), NULL, garch));
  assert_unindexed(assert_becomes(loop(1, LONG / 2, guarded), 1, 1));
  const script *predicts = WHEN(OP(LESS, AT(0), NUM(0.5 * LONG)),
                                SET(VAR_A, T(1), NULL, OP(TIMES, A(AT(0)), Y(AT(0)))), NULL);
  assert_becomes(loop(1, LONG / 2, predicts), 1, 1);
  const script *filters = SET(VAR_A, AT(0), NULL, OP(PLUS, A(AT(0)), P(1)));
  assert_becomes(loop(1, LONG / 2, OP(BLOCK, filters, predicts)), 1, 1);
}

static void lags_may_be_vectors_or_guarded(void **state) {
  const script *lags = node((script){READ, VAR_A, .number = -1, .a = T(-1)});
  assert_unindexed(assert_becomes(
      loop(4, LONG, SET(VAR_A, AT(0), NULL, OP(TIMES, P(1), OP(SINE, lags, NULL)))), 1, RUN));
  const script *lag = OP(MINUS, AT(0), AT(1));
  const script *add = SET(VAR_A, AT(0), NULL, OP(PLUS, A(AT(0)), OP(TIMES, P(1), A(lag))));
  const script *guarded = loop(1, 2, WHEN(OP(LESS, NUM(0), lag), add, NULL));
  assert_unindexed(assert_becomes(loop(1, LONG / 2, guarded), 1, 2));
}

static bool is_costly_or_branches(const swi_stmt *stmt, const void *unused) {
  return stmt->effects || stmt->prim == SWI_IF || swi_has_trait(stmt->prim, SWI_TRAIT_COSTLY);
}

static bool is_long_and_slow(const swi_stmt *stmt, const void *unused) {
  return swi_nesting_of(stmt).steps > SIZE && swi_stmt_any(stmt, is_costly_or_branches, NULL);
}

static void a_recurrence_keeps_only_what_it_waits_for(void **state) {
  const script *shock = OP(SINE, OP(TIMES, P(2), Y(AT(0))), NULL);
  const script *next = WHEN(OP(EQUAL, AT(0), NUM(1)), SET(VAR_A, AT(0), NULL, P(3)),
                            SET(VAR_A, AT(0), NULL, OP(PLUS, shock, OP(TIMES, P(1), A(T(-1))))));
  const script *term = WHEN(OP(LESS, A(AT(0)), NUM(0)), ADD(OP(SINE, A(AT(0)), NULL)), NULL);
  sw_graph fast = assert_kept(loop(1, LONG, OP(BLOCK, next, term)));
  assert_false(swi_graph_any(swi_closed_of(sw_graph_value(fast))->graph, is_long_and_slow, NULL));
}

static void a_forward_pass_carries_one_row(void **state) {
  const script *term =
      OP(TIMES, GET(VAR_M, T(-1), AT(2)), OP(TIMES, P(1), GET(DATA_X, AT(2), AT(1))));
  const script *add = SET(VAR_M, AT(0), AT(1), OP(PLUS, GET(VAR_M, AT(0), AT(1)), term));
  assert_becomes(loop(2, SIZE, loop(1, SIZE, loop(1, SIZE, add))), 1, SIZE);
}

static void sums_and_fills_need_no_loop(void **state) {
  const script *term = OP(SINE, OP(TIMES, Y(AT(0)), GET(VAR_R, NULL, NULL)), NULL);
  assert_unindexed(assert_becomes(loop(1, SIZE, ADD(term)), 0, 0));
  assert_unindexed(assert_becomes(until(WHILE, NUM(1), NUM(SIZE), 1, ADD(term), NULL), 0, 0));
  const script *sometimes =
      WHEN(OP(LESS, Y(AT(0)), NUM(0)), SET(VAR_A, AT(0), NULL, term), ADD(term));
  assert_unindexed(assert_becomes(loop(LONG, 1, sometimes), 0, 0));
  const script *cell = OP(TIMES, GET(DATA_X, AT(1), AT(0)), P(2));
  assert_becomes(loop(1, SIZE, loop(1, SIZE, SET(VAR_M, AT(0), AT(1), cell))), 0, 0);
  assert_becomes(loop(1, SIZE, until(WHILE, NUM(1), AT(0), 1, ADD(cell), NULL)), 0, 0);
  assert_becomes(until(FOR, NUM(1), NUM(SIZE), 1, ADD(term), OP(LESS, Y(AT(0)), P(2))), 0, 0);
  assert_becomes(
      until(FOR, NUM(1), NUM(SIZE), 1, SET(VAR_S, NULL, NULL, term), OP(LESS, Y(AT(0)), P(2))), 0,
      0);
  const script *group = GET(DATA_G, AT(0), NULL);
  assert_becomes(loop(1, SIZE, SET(VAR_A, group, NULL, OP(PLUS, A(group), term))), 0, 0);
}

static void a_counter_may_run_through_inner_loops(void **state) {
  const script *k = GET(VAR_R, NULL, NULL), *count = SET(VAR_R, NULL, NULL, OP(PLUS, k, NUM(1)));
  const script *body = OP(BLOCK, count, SET(VAR_A, k, NULL, OP(TIMES, Y(k), P(1))));
  const script *all = OP(BLOCK, SET(VAR_R, NULL, NULL, NUM(0)), loop(1, 9, loop(1, 8, body)));
  assert_unindexed(assert_becomes(all, 0, 0));
}

static void the_check_of_the_earliest_step_fails(void **state) {
  const script *late = ENSURE(OP(LESS, AT(0), NUM(9)), 1),
               *early = ENSURE(OP(LESS, AT(0), NUM(4)), 2);
  const script *both = loop(1, SIZE, OP(BLOCK, late, WHEN(OP(LESS, NUM(5), AT(0)), early, NULL)));
  assert_error(run_script(both, parameters), "check 2");
  assert_becomes(both, 0, 0);
}

static void short_loops_are_kept(void **state) {
  const script *body = OP(BLOCK, SET(VAR_A, T(1), NULL, OP(TIMES, A(AT(0)), P(1))), ADD(Y(AT(0))));
  for (int steps = 0; steps < 3; steps++) {
    assert_kept(until(FOR, NUM(1), NUM(steps), 1, body, NULL));
    assert_kept(until(WHILE, NUM(1), NUM(steps), 1, body, NULL));
  }
}

/* A scan of the most steps that it could take would make each of these quadratic, or endless. */
static void loops_that_may_stop_early_stay(void **state) {
  const script *halves = SET(VAR_S, NULL, NULL, OP(TIMES, S, NUM(0.5)));
  const script *converges = until(WHILE, NUM(1), NUM(10000), 1, halves, OP(LESS, S, NUM(1e-3)));
  assert_int_equal(occurrences(assert_kept(converges), "while"), 1);
  const script *near = until(WHILE, AT(0), T(2), 1, ADD(AT(1)), NULL);
  assert_int_equal(occurrences(assert_kept(loop(1, 200, near)), "while"), 1);
}

/* Work on data alone leaves a loop, but not this count: its branch also needs the parameters. */
static void a_count_may_share_a_branch_with_a_sum(void **state) {
  const script *count = GET(VAR_R, NULL, NULL);
  const script *both = OP(BLOCK, SET(VAR_R, NULL, NULL, OP(PLUS, count, NUM(1))),
                          SET(VAR_S, NULL, NULL, OP(TIMES, S, P(1))));
  assert_kept(
      loop(1, SIZE,
           OP(BLOCK, ADD(OP(SINE, count, NULL)), WHEN(OP(LESS, Y(AT(0)), NUM(0)), both, NULL))));
}

static sw_value printing_step(sw_value state, void *unused) {
  sw_value counter = sw_print(sw_at(state, 0));
  return SW_LIST(sw_add(counter, 1), sw_null());
}

static sw_value printing_loop(sw_value x, void *unused) {
  return sw_scan(sw_convert(0, SW_I32), sw_null(), FN(printing_step), 5, false);
}

static void prints_keep_their_loop(void **state) {
  sw_graph fast = sw_graph_rewrite_loops(sw_trace(FN(printing_loop), sw_null()));
  assert_int_equal(occurrences(fast, "scan"), 1);
}

static sw_value rewritten_call(sw_value p, void *graph) {
  sw_graph fast = sw_graph_rewrite_loops(*(sw_graph *)graph);
  return call(p, &fast);
}

static void failures_are_errors(void **state) {
  assert_error(sw_graph_rewrite_loops((sw_graph){sw_int(1).id}), "graph_rewrite_loops");
  const script *group = GET(DATA_G, AT(0), NULL);
  const script *body = OP(BLOCK, SET(VAR_A, group, NULL, OP(PLUS, A(group), P(1))),
                          SET(VAR_M, NUM(2), AT(0), Y(AT(0))));
  sw_graph naive = trace_script(until(WHILE, NUM(1), NUM(SIZE), 1, body, OP(LESS, Y(AT(0)), P(2))));
  assert_survives_failures(sw_closure(rewritten_call, &naive), VECTOR(SW_F64, 0.3, -0.7, 0.5));
}

/* Random scripts */

typedef struct {
  uint64_t random;
  int depth;
  int length;     /* of the outermost loop */
  int stride;     /* that most subscripts share */
  bool turned;    /* matrices are mostly walked by columns */
  bool recurrent; /* it may read its variables */
} author;

static int pick(author *w, int choices) {
  w->random = swi_mix(w->random, 1);
  return (int)((w->random >> 20) % (uint64_t)choices);
}

static const script *subscript(author *w, int depth) {
  if (w->depth == 0 || pick(w, 12) == 0) return NUM(1 + pick(w, SIZE));
  if (depth >= w->depth || pick(w, 12) == 0) depth = pick(w, w->depth);
  if (pick(w, 14) == 0) return GET(DATA_G, AT(depth), NULL);
  if (pick(w, 14) == 0) return OP(pick(w, 2) ? PLUS : MINUS, OP(PLUS, AT(depth), NUM(2)), AT(0));
  int stride = pick(w, 16) ? w->stride : 1, shift = pick(w, 2) ? 0 : pick(w, 4) - 2;
  return OP(PLUS, OP(TIMES, AT(depth), NUM(stride)), NUM(shift + (stride < 0 ? w->length + 1 : 0)));
}

static script element(author *w, name which) {
  if (w->length > SIZE && (which == VAR_M || which == DATA_X))
    which = which == VAR_M ? VAR_A : DATA_Y;
  script s = {READ, which, .a = which > VAR_R ? subscript(w, w->turned && w->depth > 1) : NULL};
  if ((which == VAR_A || which == DATA_Y) && pick(w, 8) == 0) s.number = pick(w, 2) ? 1 : -1;
  if (which != VAR_M && which != DATA_X) return s;
  s.b = w->depth > 1 ? subscript(w, !w->turned) : NUM(1 + pick(w, 2));
  return w->turned && w->depth < 2 ? (script){READ, which, .a = s.b, .b = s.a} : s;
}

static const script *expression(author *w, int size) {
  if (size > 0) {
    const script *a = expression(w, size - 1), *b = expression(w, pick(w, size));
    /* Damped, so that a long recurrence does not magnify rounding. */
    return OP(SINE, OP(TIMES, NUM(0.3), OP((form)(PLUS + pick(w, 3)), a, b)), NULL);
  }
  int choice = pick(w, w->recurrent ? 9 : 4);
  if (choice == 0) return P(1 + pick(w, PARAMETERS));
  if (choice == 1) return w->depth ? OP(SINE, OP(TIMES, AT(pick(w, w->depth)), P(1)), NULL) : P(2);
  static const name names[] = {DATA_Y, DATA_X, VAR_A, VAR_A, VAR_M, VAR_M, VAR_R};
  return node(element(w, names[choice - 2]));
}

static const script *condition(author *w) {
  int choice = w->depth ? pick(w, 12) : 11;
  if (choice == 0) return OP(LESS, node(element(w, DATA_GAP)), NUM(0.2));
  if (choice > 5) return OP(LESS, expression(w, pick(w, 2)), NUM(0.137));
  const script *counter = AT(pick(w, w->depth)),
               *bound = NUM(pick(w, 2) ? 1 + pick(w, 3) : w->length - pick(w, 3));
  return choice == 1  ? OP(EQUAL, counter, bound)
         : choice < 4 ? OP(LESS, bound, counter)
                      : OP(LESS, counter, bound);
}

static const script *statement(author *w, int size);

static const script *random_loop(author *w, int size) {
  int low = pick(w, 5) ? 3 : 1, high = w->length / abs(w->stride) - (pick(w, 5) > 0), by = 1;
  if (w->depth && w->length > SIZE) high = 4;
  const script *from = NUM(low), *end = NUM(high);
  form how = pick(w, 3) ? FOR : WHILE;
  if (how == WHILE && w->depth && w->length == SIZE && pick(w, 2))
    *(pick(w, 2) ? &from : &end) = AT(w->depth - 1);
  if (pick(w, 4) == 0) {
    const script *first = from;
    from = end;
    end = first;
    by = -1;
  }
  if (how == FOR) end = NUM(pick(w, 8) ? high - low + 1 : pick(w, 3));
  w->depth++;
  const script *body = statement(w, size), *exit = pick(w, 5) ? NULL : condition(w);
  w->depth--;
  return until(how, from, end, by, body, exit);
}

static const script *statement(author *w, int size) {
  int choice = size > 0 ? pick(w, 5) : 5 + pick(w, 12);
  if (choice == 0 && w->depth < MOST_LOOPS) return random_loop(w, size - 1);
  if (choice < 5) {
    const script *first = statement(w, size - 1), *second = statement(w, pick(w, size));
    return choice < 4 ? OP(BLOCK, first, second)
                      : WHEN(condition(w), first, pick(w, 2) ? second : NULL);
  }
  if (choice == 5 && pick(w, 3) == 0) {
    const script *test = condition(w);
    return ENSURE(test, pick(w, 100));
  }
  script place = element(w, (name)pick(w, VARIABLES));
  const script *value = expression(w, pick(w, 3));
  if (place.name == VAR_S || (!place.number && pick(w, 4) == 0))
    value = OP(pick(w, 2) ? PLUS : MINUS, node(place), value);
  place.form = ASSIGN;
  place.c = value;
  return node(place);
}

static uint64_t setting(const char *variable, uint64_t otherwise) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

static void random_scripts_are_kept(void **state) {
  bool sweeps = getenv("SWAGE_TEST_PROGRAMS");
  uint64_t first = sweeps ? setting("SWAGE_TEST_SEED", 0) : 0,
           count = setting("SWAGE_TEST_PROGRAMS", 400);
  for (uint64_t seed = first; seed < first + count; seed++) {
    sw_scope scope = sw_open();
    author w = {.random = seed};
    w.stride = (int[]){1, 1, 1, -1, 2}[pick(&w, 5)];
    w.length = pick(&w, 3) ? SIZE : LONG - 1;
    w.turned = pick(&w, 2);
    w.recurrent = pick(&w, 2);
    const script *s = random_loop(&w, pick(&w, 4));
    if (sweeps) print_message("seed %llu\n", (unsigned long long)seed);
    assert_kept(s);
    (void)sw_close(scope);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(recurrences_carry_only_their_lags),
                                     TEST(lags_may_be_vectors_or_guarded),
                                     TEST(a_recurrence_keeps_only_what_it_waits_for),
                                     TEST(a_forward_pass_carries_one_row),
                                     TEST(sums_and_fills_need_no_loop),
                                     TEST(a_counter_may_run_through_inner_loops),
                                     TEST(the_check_of_the_earliest_step_fails),
                                     TEST(short_loops_are_kept),
                                     TEST(loops_that_may_stop_early_stay),
                                     TEST(a_count_may_share_a_branch_with_a_sum),
                                     TEST(prints_keep_their_loop),
                                     TEST(failures_are_errors),
                                     TEST(random_scripts_are_kept)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
