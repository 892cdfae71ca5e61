/* Functions, and tasks: the begin/end form of everything that calls one.
 *
 * A function takes one value and returns one; either may be a tree. Options that select arguments
 * (to differentiate, donate or map) name positions in a list.
 *
 * Each sw_x() that calls a function has a sw_x_begin() that returns a task, which asks its caller
 * to make the calls. A binding thus runs its own closures, and no jump of its language crosses a
 * frame of the library:
 *
 *   sw_request request;
 *   while (sw_task_next(task, &request))
 *     sw_task_answer(task, my_call(functions[request.function], request.argument));
 *   return sw_task_end(task);
 *
 * A task may ask for the same function again. It belongs to the thread that began it, and tasks end
 * in the reverse order of their beginning. */
#ifndef SWAGE_FUNCTION_H
#define SWAGE_FUNCTION_H

#include "value.h"

typedef struct sw_fn {
  uint64_t id;
} sw_fn;

typedef sw_value (*sw_callback)(sw_value argument, void *data);

SW_API sw_fn sw_closure(sw_callback callback, void *data);
/* Calls destroy(data) when the function is released, or when this call fails. */
SW_API sw_fn sw_closure_owning(sw_callback callback, void *data, void (*destroy)(void *data));
/* Runs `f` in a scope of its own. Poison that it leaves there fails the call, whatever it returns:
 * to recover from an error, make it in an inner scope and close that with sw_close(). */
SW_API sw_value sw_call(sw_fn f, sw_value argument);
#define sw_call(f, argument) sw_call(f, SW_VALUE(argument))

/* In C++ an exception that leaves a callback becomes poison, since the library cannot be unwound.
 */
#if defined(__cplusplus) && defined(__cpp_exceptions)
extern "C++" {
#include <exception>
inline sw_fn sw_closure_catching(sw_callback callback, void *data, void (*destroy)(void *data)) {
  struct closure {
    sw_callback callback;
    void *data;
    void (*destroy)(void *data);

    static sw_value run(sw_value argument, void *self) try {
      return static_cast<closure *>(self)->callback(argument, static_cast<closure *>(self)->data);
    } catch (const std::exception &error) {
      return sw_error("%s", error.what());
    } catch (...) {
      if (!std::current_exception()) throw; /* the thread is exiting */
      return sw_error("the function threw an exception");
    }
    static void release(void *self) {
      closure *f = static_cast<closure *>(self);
      if (f->destroy) f->destroy(f->data);
      delete f;
    }
  };
  if (!callback) return sw_closure_owning(callback, data, destroy);
  return sw_closure_owning(closure::run, new closure{callback, data, destroy}, closure::release);
}
}
#define sw_closure(...) sw_closure_catching(__VA_ARGS__, nullptr)
#define sw_closure_owning(...) sw_closure_catching(__VA_ARGS__)
#endif

/* Functions can be leaves of trees. */
SW_API sw_value sw_fn_value(sw_fn f);
SW_API sw_fn sw_as_fn(sw_value value);

typedef struct sw_task {
  uint64_t id;
} sw_task;

typedef struct sw_request {
  int function;      /* which of the task's functions to call, in the order of the callback form */
  sw_value argument; /* owned by the innermost scope */
} sw_request;

/* False once the task has its result, or has failed. */
SW_API bool sw_task_next(sw_task task, sw_request *request);
/* Hands over what the function returned. Poison fails the task. */
SW_API void sw_task_answer(sw_task task, sw_value result);
/* The result. An unfinished task is abandoned, with any begun inside it, and gives poison. */
SW_API sw_value sw_task_end(sw_task task);
/* The loop above, over `count` functions. */
SW_API sw_value sw_task_run(sw_task task, int count, const sw_fn *functions);

/* Whether this thread records operations rather than running them. */
SW_API bool sw_tracing(void);

/* For a binding whose language evaluates arguments lazily, so that work meant for outside a trace
 * may be recorded inside it. If `x` is a traced value whose trace has ended, and depends on none of
 * that trace's arguments, this records or runs its operations again. If it does depend on one, the
 * result is poison. Any other `x` comes back as it is. */
SW_API sw_value sw_recompute(sw_value x);

#endif
