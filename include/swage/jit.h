/* Compiling functions: once for given types, or on demand behind a cache. See docs/jit.md. */
#ifndef SWAGE_JIT_H
#define SWAGE_JIT_H

#include "graph.h"

typedef struct sw_executable {
  uint64_t id;
} sw_executable;

/* Option structs start with their own size, so that they can grow. Zero means the default for
 * every other member: SW_OPTIONS(sw_jit_options, .cache_size = 8). C++ needs the members in the
 * order of the struct, and its pointer is valid until the thread comes to the same line again. */
#ifdef __cplusplus
/* clang-format off */
#define SW_OPTIONS(type, ...)                                                                      \
  ([&]() -> type * {                                                                               \
    static thread_local type sw_options;                                                           \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
    sw_options = __extension__ type{.struct_size = sizeof(type), __VA_ARGS__};                     \
    _Pragma("GCC diagnostic pop")                                                                  \
    return &sw_options;                                                                            \
  }())
/* clang-format on */
#else
#define SW_OPTIONS(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
#endif

typedef struct sw_compile_options {
  size_t struct_size;
  sw_backend backend; /* SW_AUTO means the active one */
  sw_ints donate;     /* positions in the argument list; SW_ALL for all of the argument */
  /* The program runs on `device` if given. Else on the one device among `argument_devices`, the
   * arrays that the function closes over and the devices that it pins; more than one is an error.
   * With none, on `fallback_device`, else on the default device. */
  sw_device device;
  int argument_device_count;
  const sw_device *argument_devices;
  sw_device fallback_device;
  sw_dtype default_float, default_int; /* in force while the function is traced */
} sw_compile_options;

/* Traces `f` as sw_trace() does, simplifies it, chooses a device and a back end, and compiles.
 * `options` may be NULL. The caller of a task puts the default dtypes in force itself. */
SW_API sw_executable sw_compile(sw_fn f, sw_value argument, const sw_compile_options *options);
SW_API sw_task sw_compile_begin(sw_value argument, const sw_compile_options *options);
SW_API sw_executable sw_as_executable(sw_value value);

/* A list with these names:
 *   constants  arrays on the chosen device, to pass first. For a jitted function's executable,
 *              these may be results of work on what the function closed over.
 *   inputs     one abstract value per input; a bare one has the dtype at which to pass it
 *   bare       per input, a static integer: 1 if it was bare
 *   out_tree   the result, with abstract values for the outputs
 *   backend, reason, code   text: what runs the program, why, and its StableHLO or C
 *   device     text such as "cpu:0"
 *   graph      the graph that the back end received
 *   tier       "interpreted" or "compiled": how the next run would start */
SW_API sw_value sw_executable_describe(sw_executable executable);
/* Runs on a list of the constants, then the inputs. Gives the list of outputs. */
SW_API sw_value sw_execute(sw_executable executable, sw_value operands);

typedef struct sw_jit_options {
  size_t struct_size;
  int cache_size;   /* programs kept per back end; 100 by default */
  sw_device device; /* if given, inputs and constants are copied there */
  /* A donated array is spent if an output has its dtype and shape, and may then lend it its memory.
   * No other array changes, not even one that it is a view of. */
  sw_ints donate;
} sw_jit_options;

/* A function that compiles `f` at the first call for each key: the argument's tree, the types of
 * its arrays and bare values, its static and text leaves, the device, the default dtypes, the
 * convention and the back end. Work that depends only on the arrays that `f` closes over is done at
 * that call, and kept. Inside a trace it simply calls `f`. */
SW_API sw_fn sw_jit(sw_fn f);
SW_API sw_fn sw_jit_with(sw_fn f, const sw_jit_options *options);

/* A call of a jitted function, which asks for function 0 only on a miss or inside a trace. For this
 * use `f` may have been a zeroed handle. `donate`, unless NULL, replaces the option for this call.
 */
SW_API sw_task sw_jit_begin(sw_fn jitted, sw_value argument, const sw_ints *donate);
/* The same, whose result is the executable that the call would run. */
SW_API sw_task sw_jit_lookup_begin(sw_fn jitted, sw_value argument, const sw_ints *donate);
SW_API sw_executable sw_jit_lookup(sw_fn jitted, sw_value argument);
/* The result of a call whose program is cached, with no task. A zeroed handle on a miss or inside a
 * trace. */
SW_API sw_value sw_jit_try(sw_fn jitted, sw_value argument, const sw_ints *donate);

/* The number of programs cached for `backend`; -1 for what is no jitted function. */
SW_API int sw_jit_cache_size(sw_fn jitted, sw_backend backend);
/* The cache's keys: a list of arguments, with abstract values for the inputs. */
SW_API sw_value sw_jit_cache_keys(sw_fn jitted);

#endif
