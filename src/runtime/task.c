/* Tasks: inversion of control, so that the library never calls a binding's function, out of
 * which an R error would jump through C frames. A task is a coroutine written as a series of
 * continuations. It hands its caller a request, and goes on when it gets the answer:
 *
 *   task of `if`:   call function 0 on these traced values
 *   caller:         it gave this
 *   task:           call function 1
 *   caller:         it gave this
 *   task:           finished, with this result
 *
 * Between a request and its answer a trace may be open, so the answer must come from the same
 * thread. */
#include "runtime/task.h"

#include <string.h>

#include "base/system/threads.h"
#include "runtime/registry.h"

struct swi_task_state {
  swi_thread thread;
  swi_settings settings;
  swi_arena arena;
  SWI_VEC(sw_value) held;
  /* The request that waits for its answer; its argument is zeroed if there is none. */
  int function;
  sw_value argument, hint;
  bool wants_trace;
  swi_trace *trace; /* begun when the request is handed out */
  swi_resume resume;
  sw_value result;
};
typedef struct swi_task_state task_state;

/* Lets go of all but the result. */
static void wind_up(task_state *state) {
  swi_trace_abort(state->trace);
  state->trace = NULL;
  swi_assign(&state->argument, SWI_NOTHING);
  swi_assign(&state->hint, SWI_NOTHING);
  while (state->held.count) swi_release(state->held.items[--state->held.count]);
}

static void finalize(swi_object *object) {
  task_state *state = ((swi_task *)object)->state;
  wind_up(state);
  swi_release(state->result);
  swi_free(state->held.items);
  swi_arena_free(&state->arena);
}

void *swi_task_new(size_t size, sw_value *handle) {
  size = (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
  /* The task may outlive the scopes that these two belong to, so copies follow its state. */
  const char *caller = swi_current.caller, *location = swi_current.location;
  size_t name_size = caller ? strlen(caller) + 1 : 0;
  size_t location_size = location ? strlen(location) + 1 : 0;
  swi_task *task = swi_object_new(
      SW_KIND_TASK, size + sizeof(task_state) + name_size + location_size, finalize, handle);
  if (!task) return NULL;
  task_state *state = task->state = (task_state *)((char *)task + size);
  state->thread = swi_this_thread();
  state->settings = swi_current;
  state->settings.watch = NULL;
  char *texts = (char *)(state + 1);
  if (caller) state->settings.caller = memcpy(texts, caller, name_size);
  if (location) state->settings.location = memcpy(texts + name_size, location, location_size);
  return task;
}

sw_value swi_task_hold(swi_task *task, sw_value value) {
  /* A fresh poison would not last as long as the task. */
  if (!SWI_PUSH(&task->state->held, value)) return (sw_value){SWI_ID_NO_MEMORY};
  return swi_retain(value);
}

void *swi_task_copy(swi_task *task, const void *items, size_t count, size_t size) {
  swi_arena *arena = &task->state->arena;
  return items ? swi_arena_copy(arena, items, count, size) : swi_arena_alloc(arena, count, size);
}

sw_value swi_task_call(swi_task *task, int function, sw_value argument, swi_resume resume) {
  if (swi_failed(argument)) return swi_poison();
  task_state *state = task->state;
  state->function = function;
  state->resume = resume;
  state->wants_trace = false;
  swi_assign(&state->argument, argument);
  return SWI_NOTHING;
}

sw_value swi_task_trace(swi_task *task, int function, sw_value argument, sw_value hint,
                        swi_resume resume) {
  if (hint.id && swi_failed(hint)) return swi_poison();
  sw_value outcome = swi_task_call(task, function, argument, resume);
  task->state->wants_trace = true;
  swi_assign(&task->state->hint, hint);
  return outcome;
}

static void conclude(task_state *state, sw_value outcome) {
  if (!outcome.id) return;
  swi_assign(&state->result, outcome);
  wind_up(state);
}

sw_value swi_task_start(sw_value handle, sw_value outcome) {
  if (outcome.id && sw_kind_of(outcome) == SW_KIND_POISON) return outcome;
  swi_task *task = swi_object_of(handle, SW_KIND_TASK);
  if (!task) return swi_poison();
  conclude(task->state, outcome);
  return handle;
}

static swi_task *task_of(sw_task handle) {
  swi_task *task = swi_object_of(SWI_VALUE_OF(handle), SW_KIND_TASK);
  if (!task || swi_is_this_thread(task->state->thread)) return task;
  swi_record(SW_ERR_ARGUMENT, "the task belongs to another thread");
  return NULL;
}

/* Opens a scope under the settings that the task began with. */
static void enter(const task_state *state) {
  sw_open();
  if (swi_scope_check() == SW_OK) swi_current = state->settings;
}

/* The argument for the caller, in a new trace if one is wanted. */
static sw_value hand_out(task_state *state) {
  if (!state->wants_trace) return state->argument;
  sw_value traced;
  state->trace = swi_trace_begin(state->argument, &traced);
  if (!state->trace) return swi_poison();
  state->wants_trace = false;
  swi_assign(&state->argument, traced);
  return traced;
}

bool sw_task_next(sw_task handle, sw_request *request) {
  swi_task *task = task_of(handle);
  if (!task || !request || !task->state->argument.id) return false;
  task_state *state = task->state;
  enter(state);
  *request = (sw_request){state->function, swi_leave_with(hand_out(state))};
  if (swi_failed(request->argument)) conclude(state, request->argument);
  return !state->result.id;
}

static sw_value take_answer(swi_task *task, sw_value answer) {
  task_state *state = task->state;
  if (state->wants_trace) return swi_invalid("the task got an answer before it asked");
  if (swi_failed(answer)) return swi_poison();
  swi_trace *trace = state->trace;
  state->trace = NULL;
  if (trace) answer = swi_trace_end(trace, answer, state->hint);
  /* The answer may be the argument itself. */
  answer = swi_share(answer);
  swi_assign(&state->argument, SWI_NOTHING);
  return state->resume && !swi_failed(answer) ? state->resume(task, answer) : answer;
}

void sw_task_answer(sw_task handle, sw_value result) {
  swi_task *task = task_of(handle);
  if (!task || !task->state->argument.id) return;
  enter(task->state);
  conclude(task->state, take_answer(task, result));
  (void)swi_leave(SWI_NOTHING);
}

sw_value sw_task_end(sw_task handle) {
  swi_task *task = task_of(handle);
  if (!task) return swi_poison();
  task_state *state = task->state;
  enter(state);
  sw_value result =
      state->result.id ? swi_share(state->result) : swi_invalid("the task has no result");
  wind_up(state);
  swi_assign(&state->result, SWI_NOTHING);
  return swi_leave(result);
}

sw_value sw_task_run(sw_task task, int count, const sw_fn *functions) {
  sw_scope scope = sw_open();
  sw_request request;
  while (sw_task_next(task, &request)) {
    bool given = functions && request.function < count;
    sw_task_answer(task,
                   sw_call(given ? functions[request.function] : (sw_fn){0}, request.argument));
    (void)sw_sweep(scope, SWI_NOTHING);
  }
  return sw_close_with(scope, sw_task_end(task));
}
