/* What is known while a function is traced: values, and the checks that a rehearsal runs. */
#include "support/derivatives.h"

#include "runtime/ensure.h"

/* A trace of one input, which stays open while a test goes on. */
typedef struct {
  sw_task task;
  sw_value input;
} open_trace;

static open_trace begin(sw_dtype dtype) {
  sw_task task = sw_trace_begin(sw_abstract(dtype, SW_NONE));
  sw_request request;
  assert_true(sw_task_next(task, &request));
  return (open_trace){task, request.argument};
}

static sw_graph end(open_trace trace) {
  sw_task_answer(trace.task, sw_null());
  return sw_as_graph(sw_task_end(trace.task));
}

#define assert_unknown(x) assert_int_equal(sw_known(x).id, 0)
#define DATA ((sw_value *)data)

static sw_value f64(sw_value x) { return sw_convert(x, SW_F64); }
static sw_value element(sw_value x, sw_value index) { return sw_subset(x, SW_LIST(index)); }

/* Values */

static void work_on_data_is_known(void **state) {
  sw_value y = VECTOR(SW_F64, 1, 4, 9);
  open_trace outer = begin(SW_F64);
  sw_value root = sw_sqrt(y);
  assert_int_equal(sw_kind_of(root), SW_KIND_TRACED);
  assert_values(sw_known(root), 1, 2, 3);
  assert_unknown(outer.input);
  assert_unknown(sw_mul(root, outer.input));

  open_trace inner = begin(SW_F64);
  assert_values(sw_known(sw_add(sw_mul(root, 2), y)), 3, 8, 15);
  assert_unknown(sw_add(root, outer.input));
  assert_unknown(sw_add(root, inner.input));
  assert_true(sw_tracing());
  assert_ok(sw_check(end(inner)));
  assert_ok(sw_check(end(outer)));
  assert_values(sw_known(y), 1, 4, 9);
  assert_error(sw_known(sw_null()), "known: ");
}

static sw_value ask_in_step(sw_value counter, void *data) {
  return sw_known_at(sw_mul(element(DATA[0], counter), 2), counter, DATA[1]);
}

static sw_value ask_at_each(sw_value counters, void *data) {
  sw_value given[] = {*DATA, counters};
  sw_graph graph = sw_trace(sw_closure(ask_in_step, given), sw_abstract(SW_I32, SW_NONE));
  return sw_graph_call(graph, SCALAR(SW_I32, 1));
}

static void a_counter_takes_other_values(void **state) {
  sw_value y = VECTOR(SW_F64, 1, 4, 9), counters = VECTOR(SW_I32, 2, 0);
  open_trace outer = begin(SW_F64), step = begin(SW_I32);
  sw_value root = sw_sqrt(element(y, step.input));
  open_trace inner = begin(SW_F64);
  assert_ok(swi_ensure(sw_lt(root, 0), 0, NULL, "a check has run"));
  sw_value table = sw_known_at(sw_add(sw_mul(root, 10), y), step.input, counters);
  assert_values(table, 31, 34, 39, 11, 14, 19);
  assert_values(sw_known_at(sw_sum(y, SW_ALL, 0), step.input, counters), 14, 14);
  assert_values(sw_known_at(step.input, step.input, counters), 2, 0);
  assert_int_equal(sw_known_at(sw_add(root, outer.input), step.input, counters).id, 0);
  assert_int_equal(sw_known_at(sw_add(root, inner.input), step.input, counters).id, 0);
  assert_error(sw_known_at(root, step.input, y), "known_at: i32[] is no slice of f64[3]");
  assert_error(sw_known_at(root, y, y), "must be a traced value");
  assert_ok(sw_check(end(inner)));
  assert_ok(sw_check(end(step)));
  assert_ok(sw_check(end(outer)));

  assert_values(ask_at_each(counters, &y), 18, 2);
  assert_survives_failures(sw_closure(ask_at_each, &y), counters);
}

/* k += y > 0; s += p * y; and lagged = the s of the step before */
static sw_value count_and_sum(sw_value argument, void *data) {
  sw_value carry = sw_at(argument, 0), y = sw_at(argument, 1);
  assert_ok(swi_ensure(sw_lt(y, 0), 0, NULL, "a check has run"));
  return SW_LIST(SW_LIST(sw_add(sw_at(carry, 0), f64(sw_gt(y, 0))),
                         sw_add(sw_at(carry, 1), sw_mul(*DATA, y)), sw_at(carry, 1)),
                 sw_mul(y, 2));
}

static sw_value first_of_two(sw_value nothing, void *data) { return SW_LIST(DATA[0], DATA[1]); }
static sw_value doubled(sw_value nothing, void *data) {
  return SW_LIST(sw_mul(DATA[0], 2), DATA[0]);
}

static void results_of_control_flow_count_one_by_one(void **state) {
  sw_value y = VECTOR(SW_F64, 1, -4, 9), zero = SCALAR(SW_F64, 0);
  open_trace trace = begin(SW_F64);
  sw_value loop =
      sw_scan(SW_LIST(zero, zero, zero), y, sw_closure(count_and_sum, &trace.input), -1, false);
  sw_value k = sw_at(sw_at(loop, 0), 0);
  assert_values(sw_known(k), 2);
  assert_values(sw_known(sw_at(loop, 1)), 2, -8, 18);
  assert_unknown(sw_at(sw_at(loop, 0), 1));
  assert_unknown(sw_at(sw_at(loop, 0), 2));

  sw_value both[] = {k, trace.input};
  sw_fn yes = sw_closure(first_of_two, both), no = sw_closure(doubled, both);
  sw_value decided = sw_if(sw_gt(k, 5), yes, no);
  assert_values(sw_known(sw_at(decided, 0)), 4);
  assert_unknown(sw_at(decided, 1));
  assert_unknown(sw_at(sw_if(sw_gt(trace.input, 5), yes, no), 0));
  assert_ok(sw_check(end(trace)));
}

static void whole_numbers_cancel(void **state) {
  sw_value starts = VECTOR(SW_I32, 4, 8), others = VECTOR(SW_I32, 4, 9);
  open_trace outer = begin(SW_I32);
  sw_value t = f64(outer.input), early = sw_sub(t, 3);
  open_trace inner = begin(SW_I32);
  sw_value u = f64(inner.input), length = sw_sub(sw_sub(t, 1), early);
  assert_values(sw_known(length), 2);
  assert_values(sw_known(sw_sqrt(sw_add(length, 0.25))), 1.5);
  assert_values(sw_known(sw_sub(sw_mul(2, t), sw_mul(sw_sub(t, 1), 2))), 2);
  assert_values(sw_known(sw_add(sw_add(t, u), sw_sub(sw_negate(u), early))), 3);
  assert_values(sw_known(sw_sub(sw_add(t, SCALAR(SW_F64, 7)), f64(outer.input))), 7);
  sw_value start = f64(element(starts, inner.input));
  assert_values(sw_known(sw_sub(sw_add(f64(element(starts, inner.input)), 5), start)), 5);

  assert_unknown(sw_sub(t, u));
  assert_unknown(sw_sub(sw_mul(2, t), t));
  assert_unknown(sw_sub(f64(element(others, inner.input)), start));
  assert_unknown(sw_sub(f64(element(starts, outer.input)), start));
  assert_ok(sw_check(end(inner)));
  assert_ok(sw_check(end(outer)));
}

static void what_may_round_does_not_cancel(void **state) {
  static const sw_dtype dtypes[] = {SW_F64, SW_F32, SW_I64};
  for (int i = 0; i < 3; i++) {
    open_trace trace = begin(dtypes[i]);
    sw_value x = f64(trace.input);
    assert_unknown(sw_sub(sw_add(x, 1), x));
    assert_ok(sw_check(end(trace)));
  }
  open_trace trace = begin(SW_I32);
  sw_value t = f64(trace.input), large = sw_mul(t, 0x1p23), single = sw_convert(t, SW_F32);
  assert_unknown(sw_sub(sw_add(t, 0.1), t));
  assert_unknown(sw_sub(sw_add(t, 0x1p53), t));
  assert_unknown(sw_sub(sw_add(t, INFINITY), t));
  assert_unknown(sw_sub(sw_add(large, 1), large));
  assert_unknown(sw_sub(sw_add(single, 1), single));
  assert_unknown(sw_sub(f64(sw_add(trace.input, 1)), t));
  assert_ok(sw_check(end(trace)));
}

static void values_outlast_their_trace(void **state) {
  sw_value y = VECTOR(SW_F64, 1, 4);
  open_trace outer = begin(SW_F64), inner = begin(SW_F64);
  sw_value root = sw_sqrt(y), of_inner = sw_add(y, inner.input), of_outer = sw_add(y, outer.input);
  assert_ok(sw_check(end(inner)));
  assert_values(sw_known(root), 1, 2);
  assert_unknown(of_inner);
  assert_unknown(of_outer);
  assert_int_equal(sw_length(sw_get(sw_graph_describe(end(outer)), "statements")), 0);
  assert_values(sw_known(root), 1, 2);
  assert_unknown(of_outer);
}

/* Rehearsals */

/* A loop whose carry is (t, alive), with a step that may be under tests. */
typedef struct program {
  sw_value (*step)(struct program *); /* gives `alive` */
  double low, high;                   /* the check passes for t between these */
  sw_value p, t, alive;
} program;

static sw_value call_step(sw_value nothing, void *data) {
  program *inner = data;
  return inner->step(inner);
}

static sw_value branch(const program *outer, sw_value test, sw_value (*yes)(program *),
                       sw_value (*no)(program *)) {
  program sides[] = {*outer, *outer};
  sides[0].step = yes;
  sides[1].step = no;
  return sw_if(test, sw_closure(call_step, &sides[0]), sw_closure(call_step, &sides[1]));
}

static sw_value idle(program *g) { return g->alive; }
static sw_value leave(program *g) { return sw_convert(sw_int(0), SW_BOOL); }
static sw_value busy(program *g) { return sw_gt(sw_exp(g->p), 2); }

static sw_value checked(program *g) {
  assert_ok(swi_ensure(sw_lt(g->p, g->t), 0, NULL, "this one is not known"));
  assert_ok(
      swi_ensure(sw_and(sw_ge(g->t, g->low), sw_le(g->t, g->high)), 1, &g->t, "{} is outside"));
  return g->alive;
}

static sw_value stop(program *g) {
  assert_ok(swi_ensure(leave(g), 0, NULL, "stopped"));
  return busy(g);
}

static sw_value stop_if_bad(program *g) { return branch(g, sw_gt(g->p, 0), stop, idle); }
static sw_value stop_or_work(program *g) { return branch(g, sw_gt(g->p, 0), stop, checked); }
static sw_value stop_at_five(program *g) { return branch(g, sw_eq(g->t, 5), stop, idle); }
static sw_value after_first(program *g) { return branch(g, sw_gt(g->t, 0), checked, idle); }
static sw_value either_way(program *g) { return branch(g, sw_gt(g->p, 0), checked, busy); }
static sw_value unless_bad(program *g) { return branch(g, sw_gt(g->p, 0), leave, checked); }
static sw_value while_alive(program *g) { return branch(g, g->alive, unless_bad, idle); }
static sw_value until_five(program *g) { return branch(g, sw_eq(g->t, 5), leave, unless_bad); }
static sw_value two_exits(program *g) { return branch(g, g->alive, until_five, idle); }

static sw_value loop_step(sw_value carry, void *data) {
  program *g = data;
  g->t = sw_at(carry, 0);
  g->alive = sw_at(carry, 1);
  return SW_LIST(sw_add(g->t, 1), g->step(g));
}

static sw_value scan_step(sw_value argument, void *data) {
  return SW_LIST(loop_step(sw_at(argument, 0), data), sw_null());
}

static sw_value start(void) { return SW_LIST(SCALAR(SW_F64, 0), SCALAR(SW_BOOL, 1)); }

static sw_status rehearse_scan(program g, int64_t steps) {
  open_trace trace = begin(SW_F64);
  g.p = trace.input;
  assert_ok(sw_check(sw_scan(start(), sw_null(), sw_closure(scan_step, &g), steps, false)));
  return sw_graph_rehearse(end(trace));
}

static sw_value is_alive(sw_value carry, void *data) { return sw_at(carry, 1); }

static sw_status rehearse_while(program g) {
  open_trace trace = begin(SW_F64);
  g.p = trace.input;
  assert_ok(sw_check(sw_while(start(), sw_closure(is_alive, NULL), sw_closure(loop_step, &g))));
  return sw_graph_rehearse(end(trace));
}

#define PROGRAM(step_, low_, high_) ((program){.step = (step_), .low = (low_), .high = (high_)})

static void known_checks_run(void **state) {
  assert_ok(rehearse_scan(PROGRAM(checked, 0, 99999), 100000));
  assert_fails(rehearse_scan(PROGRAM(checked, 0, 99998), 100000), "99999 is outside");
  assert_fails(rehearse_scan(PROGRAM(checked, 1, 5), 10), "0 is outside");
  assert_ok(rehearse_scan(PROGRAM(after_first, 1, 9), 10));
  assert_fails(rehearse_scan(PROGRAM(after_first, 1, 8), 10), "9 is outside");
  assert_fails(rehearse_while(PROGRAM(checked, 0, 6)), "7 is outside");
  assert_fails(sw_graph_rehearse((sw_graph){sw_null().id}), "graph_rehearse: ");
}

static void only_guards_are_assumed(void **state) {
  assert_ok(rehearse_scan(PROGRAM(either_way, 1, 5), 10));
  assert_fails(rehearse_scan(PROGRAM(unless_bad, 1, 9), 10), "0 is outside");
  assert_fails(rehearse_scan(PROGRAM(while_alive, 0, 8), 10), "9 is outside");
  assert_ok(rehearse_scan(PROGRAM(two_exits, 0, 4), 10));
  assert_fails(rehearse_scan(PROGRAM(two_exits, 0, 3), 10), "4 is outside");
  assert_ok(rehearse_while(PROGRAM(unless_bad, 1, 9)));
  assert_ok(rehearse_scan(PROGRAM(stop_if_bad, 0, 0), 10));
  assert_fails(rehearse_scan(PROGRAM(stop_or_work, 0, 8), 10), "9 is outside");
  assert_fails(rehearse_scan(PROGRAM(stop_at_five, 0, 0), 10), "stopped");
}

static void captures_count_if_they_are_known(void **state) {
  sw_value y = VECTOR(SW_I32, 1, 2);
  open_trace outer = begin(SW_I32);
  sw_value indices[] = {sw_sum(y, SW_ALL, 0), outer.input};
  sw_graph graphs[2];
  for (int i = 0; i < 2; i++) {
    open_trace inner = begin(SW_F64);
    assert_ok(sw_check(element(y, indices[i])));
    graphs[i] = end(inner);
  }
  assert_fails(sw_graph_rehearse(graphs[0]), "out of range");
  assert_ok(sw_graph_rehearse(graphs[1]));
  assert_ok(sw_check(end(outer)));
  assert_fails(sw_graph_rehearse(graphs[0]), "out of range");
  assert_ok(sw_graph_rehearse(graphs[1]));
}

static bool always(void *data) { return true; }

/* Only the check that is not known would end this loop. */
static void a_rehearsal_ends(void **state) {
  assert_ok(rehearse_while(PROGRAM(checked, 0, INFINITY)));
  sw_set_cancel_hook(always, NULL);
  sw_status status = rehearse_scan(PROGRAM(checked, 0, INFINITY), (int64_t)1 << 40);
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(status, SW_ERR_CANCELLED);
}

static sw_value read_next(sw_value argument, void *data) {
  sw_value i = sw_add(sw_at(argument, 0), 1);
  return SW_LIST(i, element(*DATA, i));
}

/* Multiplies by the last of the integers that a loop reads from `data`. */
static sw_value times_known(sw_value x, void *data) {
  sw_value loop = sw_scan(0, sw_null(), sw_closure(read_next, data), 2, false);
  sw_value known = sw_known(sw_max(sw_at(loop, 1), SW_ALL, 0));
  return sw_mul(x, known);
}

static sw_value rehearse_and_call(sw_value x, void *data) {
  sw_graph graph = sw_trace(sw_closure(times_known, data), x);
  if (sw_graph_rehearse(graph) != SW_OK) return swi_poison();
  return sw_graph_call(graph, x);
}

static void allocations_may_fail(void **state) {
  sw_value y = VECTOR(SW_I32, 1, 2, 3), x = SCALAR(SW_F64, 2);
  assert_values(rehearse_and_call(x, &y), 6);
  assert_survives_failures(sw_closure(rehearse_and_call, &y), x);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(work_on_data_is_known),
      TEST(results_of_control_flow_count_one_by_one),
      TEST(whole_numbers_cancel),
      TEST(what_may_round_does_not_cancel),
      TEST(values_outlast_their_trace),
      TEST(known_checks_run),
      TEST(only_guards_are_assumed),
      TEST(captures_count_if_they_are_known),
      TEST(a_rehearsal_ends),
      TEST(allocations_may_fail),
      TEST(a_counter_takes_other_values),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
