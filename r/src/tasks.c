/* The stack of tasks under way.
 *
 * R holds only a depth, which it notes before a task begins. So there is no moment at which an
 * interrupt can leave a task that nothing will end. */
#include "glue.h"

/* Above the library's own limit on nested traces. */
enum { MAX_TASKS = 1024 };

static sw_task tasks[MAX_TASKS];
static int count;

int swr_task_depth(void) { return count; }

SEXP swr_push_task(sw_task task) {
  swr_need(sw_check(task));
  sw_status kept = count < MAX_TASKS ? sw_keep(task) : SW_ERR_LIMIT;
  if (kept != SW_OK) {
    sw_task_end(task);
    swr_fail("too many transformations are nested");
  }
  tasks[count++] = task;
  return R_NilValue;
}

static sw_value pop(void) {
  sw_task task = tasks[--count];
  sw_value result = sw_task_end(task);
  sw_release(task);
  return result;
}

static sw_task task_at(int depth) {
  if (depth >= count) swr_fail("no task is under way");
  while (count > depth + 1) pop();
  return tasks[depth];
}

SEXP swr_task_next(int depth) {
  sw_request request;
  if (!sw_task_next(task_at(depth), &request)) return R_NilValue;
  return swr_value_result(SW_LIST(sw_static_int(request.function + 1), request.argument));
}

SEXP swr_task_answer(int depth, SEXP result) {
  sw_value answer = swr_tree(result, SWR_OPERANDS, "result");
  sw_task_answer(task_at(depth), answer);
  return R_NilValue;
}

SEXP swr_task_end(int depth, SEXP again) {
  task_at(depth);
  sw_value result = pop();
  if (!Rf_isNull(again) && sw_check(result) == SW_ERR_MEMORY && swr_reclaim()) return again;
  return swr_value_result(result);
}

SEXP swr_abandon_tasks(SEXP depth) {
  int kept = Rf_asInteger(depth);
  sw_scope scope = sw_open();
  while (count > 0 && count > kept) pop();
  sw_close(scope);
  swr_end_loans_if_idle();
  return R_NilValue;
}
