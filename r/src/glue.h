/* What the files of the R binding share. The binding uses only the library's public headers.
 *
 * All work happens inside an entry, which has a scope of the library with R's options in force.
 * There the glue may call R and fail at any point, since only its own frames are on the stack. Code
 * that the library calls must go through swr_guard(). */
#ifndef SWR_GLUE_H
#define SWR_GLUE_H

#include <string.h>

#include <swage/swage.h>

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R.h>
#include <Rinternals.h>

#include <R_ext/Rdynload.h>
#include <Rversion.h>

#if R_VERSION < R_Version(4, 5, 0)
/* R 4.5 has these in place of the functions that they call here. */
#define ANY_ATTRIB(x) (ATTRIB(x) != R_NilValue)
#define R_ParentEnv ENCLOS
#define R_ClosureEnv CLOENV
#define R_ClosureFormals FORMALS
static inline SEXP R_getVarEx(SEXP symbol, SEXP env, Rboolean inherits, SEXP if_not_found) {
  SEXP value = inherits ? Rf_findVar(symbol, env) : Rf_findVarInFrame(env, symbol);
  if (value == R_UnboundValue) return if_not_found;
  return TYPEOF(value) == PROMSXP ? Rf_eval(value, env) : value;
}
#endif

#if R_VERSION < R_Version(4, 6, 0)
static inline SEXP R_getRegisteredNamespace(const char *name) {
  return R_getVarEx(Rf_install(name), R_NamespaceRegistry, FALSE, R_NilValue);
}
#endif

#define SWR_NORETURN __attribute__((noreturn))
#define SWR_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* entry.c */

typedef SEXP (*swr_body)(void *data);

void swr_init_entries(void);
/* Runs `body` as an entry. Errors carry `name`, which lives for ever, or is NULL until swr_name().
 * If the library runs out of memory that garbage held, `body` runs a second time. */
SEXP swr_enter(const char *name, swr_body body, void *data);
void swr_name(const char *name);
/* Whether no entry or task is under way, so that nobody has borrowed a handle or an object. */
bool swr_is_idle(void);
/* sw_tracing(). This is no entry, so an error can ask whatever the options hold. */
SEXP swr_tracing(void);

/* Closes the entry's scope, then raises an R error: the glue's own, or the library's last. */
SWR_NORETURN void swr_fail(const char *format, ...) SW_PRINTF(1);
SWR_NORETURN void swr_raise(sw_status status);
static inline void swr_need(sw_status status) {
  if (status != SW_OK) swr_raise(status);
}
static inline sw_value swr_checked(sw_value value) {
  swr_need(sw_check(value));
  return value;
}
/* Warns once the entry's scope has closed. `message` lives for ever. */
void swr_warn(const char *message);

/* Runs `body` on behalf of the library. If R jumps out of it, gives false: the entry resumes the
 * jump once the library has returned. */
bool swr_guard(swr_body body, void *data);

/* Calls a function of the package with the items of the pairlist `arguments`. */
SEXP swr_call_r(const char *function, SEXP arguments);

/* ownership.c: the library never protects an R object. What is lent to it lives until the outermost
 * entry or task ends, and as long as any handle object made in the meantime. */

void swr_init_ownership(void);
void swr_lend(SEXP x);
void swr_end_loans_if_idle(void);
/* Makes the external pointer `owner` hold `value`, in place of any other, until it lets go. */
void swr_hold(SEXP owner, sw_value value);
void swr_let_go(SEXP owner);
/* The same until it is collected. */
void swr_own(SEXP owner, sw_value value);
/* A zeroed handle if `owner` is empty, as it is after readRDS(). */
sw_value swr_owned(SEXP owner);
/* The R object for a graph, an executable or another handle that is no array. */
SEXP swr_handle_object(sw_value value);
bool swr_is_handle_object(SEXP x);
/* Runs R's collector if array data, which it cannot see, has piled up. */
void swr_collect_if_due(void);
/* Runs it in full, and tells whether that freed any array data. */
bool swr_reclaim(void);

/* frozen.c */

void swr_init_frozen(void);
void swr_freeze_if_due(void);
/* sw_live_handles(), after the thawed arrays have been frozen again. */
int64_t swr_live_handles(void);

/* statics.c */

void swr_init_statics(void);
/* Objects that are identical have the same hash. */
uint64_t swr_hash(SEXP x);
/* A static leaf that lends `x`, and is compared as by identical(). */
sw_value swr_static(SEXP x);
/* NULL for any other value. */
SEXP swr_static_object(sw_value leaf);
/* The flags of that comparison: 0 is not -0, nor NA NaN. */
enum { SWR_IDENTICAL_BITS = IDENT_NUM_AS_BITS | IDENT_NA_AS_BITS | IDENT_USE_CLOENV };
/* A label is the one R object that the library protects, since it may outlive its call in a cached
 * result. So it must be plain data, which cannot lead back to the cache. */
sw_value swr_with_label(sw_value list, SEXP label);
/* NULL if the list has none. */
SEXP swr_label(sw_value list);

/* hooks.c */

void swr_init_hooks(void);
/* Whether the library is in the middle of work that called a hook, and so cannot be entered. */
bool swr_in_hook(void);
/* Writes what programs have printed to R's console. */
void swr_flush_prints(void);

/* ordering.c */

sw_ordering swr_order_columns;

/* options.c */

void swr_init_options(void);
void swr_use_options(void);
/* Whether with_checks() is in force for the entry under way. */
bool swr_has_checks(void);
sw_format_options swr_print_options(void);

/* system.c */

/* sw_configure(), and a ceiling on sw_threads(). */
SEXP swr_configure(SEXP name, SEXP value);
SEXP swr_limit_threads(SEXP most);

/* text.c: a string is an element of an R character vector. */

void swr_init_text(void);
/* These two last until R regains control. */
const char *swr_text(SEXP string);
const char *swr_file_name(SEXP string);
SEXP swr_string(const char *text);

/* array.c */

void swr_init_arrays(void);
/* An AnvlArray for an array, a GraphBox for a traced value. */
SEXP swr_array_object(sw_value value);
/* Whether `x` has one of these two classes, whoever made it. */
bool swr_is_array_object(SEXP x);
sw_value swr_array_value(SEXP x);

/* callers.c */

/* Whether the environment `frame` belongs to one of the packages that come with R. */
SEXP swr_in_base_r(SEXP frame);
/* A list of the calls of the symbol `name` in `code`, or with `assigned` of the assignments to such
 * a call. Unless `statement` is R's NULL, only those that have this srcref, or none. */
SEXP swr_find_calls(SEXP code, SEXP statement, SEXP name, SEXP assigned);

/* values.c */

/* What becomes of the leaves of a tree. Arrays and traced values pass as they are, but in the last.
 */
typedef enum {
  SWR_OPERANDS,  /* R numbers are bare values, and anything else is an error */
  SWR_TYPES,     /* the same, and avals are abstract values */
  SWR_LENIENT,   /* the same, and anything else is static */
  SWR_INPUTS,    /* avals are abstract values, and anything else, numbers too, is static */
  SWR_STRUCTURE, /* every leaf is static */
} swr_leaves;

/* `name` is what errors call `x`. */
sw_value swr_leaf(SEXP x, swr_leaves leaves, const char *name);
/* Fails if nested lists have more nodes than the library takes. */
void swr_check_tree_size(SEXP x);
/* With NULL `name`, the items of `x` are arguments, which errors call by their own names. */
sw_value swr_tree(SEXP x, swr_leaves leaves, const char *name);
/* A list with the names of the R list `like`. */
sw_value swr_list_like(SEXP like, const sw_value *items);
/* `count` items of `type` that last until R regains control. */
#define SWR_SCRATCH(type, count) ((type *)R_alloc((size_t)(count) + 1, sizeof(type)))
/* The array `few` if it has room for `count` items, and otherwise such scratch memory. */
#define SWR_ROOM(few, count)                                                                       \
  ((count) <= SWR_COUNT(few) ? (void *)(few) : R_alloc((size_t)(count), sizeof *(few)))
/* Why `x` is not numbers that can become an array, as in "a factor"; NULL if it is. */
const char *swr_not_numbers(SEXP x);
/* "a list", "a function", ... */
const char *swr_describe(SEXP x);
/* The `dim` of `x`, or else its length. */
sw_ints swr_data_shape(SEXP x);
/* The elements of a logical vector, which has no NA. */
const bool *swr_bools(SEXP x, const char *name);
/* The item of a list by name; R's NULL if there is none. */
SEXP swr_field(SEXP list, const char *name);

/* results.c: these raise the error behind poison. */

SEXP swr_value_result(sw_value value);
SEXP swr_ints_result(sw_ints ints);
SEXP swr_string_result(const char *text);
SEXP swr_dtype_result(sw_dtype dtype);
SEXP swr_device_result(sw_device device);
/* R's NULL. */
SEXP swr_status_result(sw_status status);
static inline SEXP swr_graph_result(sw_graph graph) {
  return swr_value_result(sw_graph_value(graph));
}
static inline SEXP swr_flag_result(bool flag) { return Rf_ScalarLogical(flag); }
static inline SEXP swr_object_result(SEXP x) { return x; }

/* The R value of a row's expression. C cannot tell enumerations apart, so a row that gives a dtype
 * or a status converts it itself. */
/* clang-format off */
#define SWR_RESULT(x)                                                                              \
  _Generic((x), sw_value: swr_value_result, sw_graph: swr_graph_result, sw_task: swr_push_task,    \
           sw_ints: swr_ints_result, sw_device: swr_device_result, bool: swr_flag_result,          \
           int: Rf_ScalarInteger, double: Rf_ScalarReal, const char *: swr_string_result,          \
           SEXP: swr_object_result)(x)
/* clang-format on */

/* data.c */

/* `shape` may be SW_ALL for that of `data`. */
sw_value swr_make_array(SEXP data, sw_ints shape, sw_dtype dtype, bool byrow);
/* The elements of an array or a bare value. `check` is "warn", "err" or FALSE. */
SEXP swr_read_array(sw_value x, SEXP check, bool keep_dim);
SEXP swr_read_raw(sw_value x, bool row_major);
sw_device swr_device_of(sw_value x);
/* These two follow R's options for printing. */
sw_value swr_format(sw_value x, bool omit_header);
SEXP swr_print(sw_value x);

/* files.c */

/* What the library has loaded, with its metadata. */
SEXP swr_stored_result(sw_value arrays);
/* A named list of arrays as the bytes of a safetensors file. */
SEXP swr_serialize(sw_value arrays);

/* subscripts.c */

/* Evaluates the `...` of `frame`, whose expressions are the arguments of the call `written`. This
 * is no entry, since they may be any R code. */
SEXP swr_subscripts(SEXP written, SEXP frame);

/* tasks.c: the tasks under way form a stack, which run_task() in R drives. */

/* Gives R's NULL. */
SEXP swr_push_task(sw_task task);
int swr_task_depth(void);
/* The next request of the task at `depth`, as list(function, argument); NULL when it has none. */
SEXP swr_task_next(int depth);
SEXP swr_task_answer(int depth, SEXP result);
/* Gives `again`, unless that is R's NULL, if the task lacked memory and some has been freed since.
 */
SEXP swr_task_end(int depth, SEXP again);
/* Abandons the tasks from `depth` on. This is no entry, so it works whatever the options hold. */
SEXP swr_abandon_tasks(SEXP depth);

/* wrappers.c: `frame` is that of a wrapper's call. These run R code, so they come before any entry.
 */

/* `site` is the frame, or a closure that was made in it. */
SEXP swr_frame_of(SEXP site);
/* Gives runner(the wrapper's state, frame). */
SEXP swr_call_runner(const char *runner, SEXP frame);
/* The value of the argument for a symbol other than `...`; NULL if it is missing. */
SEXP swr_supplied(SEXP formal, SEXP frame);
/* All the arguments that the call was given, evaluated and named. */
SEXP swr_supplied_arguments(SEXP formals, SEXP frame);

/* jit.c: `state` is the list that jit() makes. */

/* The result of a call. Unless its program is cached, trace_jitted() in R takes over. */
SEXP swr_call_jitted(SEXP state, SEXP site);
/* The task for that. */
sw_task swr_jit_begin(SEXP state, SEXP arguments, bool lookup);
sw_fn swr_jitted(SEXP state);
/* These follow swr_jit_begin(), in this order; see companions.h. `watches` is the result of
 * watch_variables(), and the middle two are left out if there is no new program. */
SEXP swr_latest_keys(SEXP state);
SEXP swr_distrust_programs(SEXP state);
SEXP swr_watch_programs(SEXP state, SEXP keys, SEXP watches);
SEXP swr_trim_keys(SEXP state);
sw_task swr_compile_begin(sw_value argument, sw_ints donate, sw_device device,
                          SEXP argument_devices, sw_device fallback);

/* free_names.c and variables.c: R/variables.R has the overview. */

/* What `code` mentions and does not define, as a list of three lists, with repeats:
 *   variables  each a path, such as c("e", "k") for e$k
 *   functions  the names that it calls
 *   constants  its strings, any objects that were put into it, and calls that read a setting */
SEXP swr_free_names(SEXP code);
/* Whether all that watch_variables() noted in `watch` is still so. R's NULL is not. This may run
 * an active binding. */
bool swr_unchanged(SEXP watch);
/* Makes it so, by noting what the lookups find at present. Gives true. */
bool swr_accept_changes(SEXP watch);

/* naming.c */

/* sw_operate(), whose result has the names that R would give it. `b` may be NULL. */
SEXP swr_operate(const char *name, SEXP a, SEXP b);
/* Whether subscripts on the traced value `x` may mean something else to R than to an array. */
bool swr_needs_r_subscripts(SEXP x, SEXP subscripts);
/* `list`, whose `items` were made from the R `values`, with a label for the names of the plain ones
 * among those. */
sw_value swr_with_namings(sw_value list, int count, const sw_value *items, const SEXP *values);

/* known.c */

SEXP swr_if_known(sw_value array);
bool swr_rehearse(sw_value handle);

/* stand_ins.c */

bool swr_is_stand_in(SEXP x);
SEXP swr_test_stand_in(SEXP x);
/* A stand-in with no attributes, whose R type has the name `type`. */
SEXP swr_stand_in(sw_value value, SEXP type);
/* The traced f64 behind one, in the shape that R sees. */
sw_value swr_stood_for(SEXP x);
/* An object that the copies of a stand-in share, whatever their attributes. */
SEXP swr_owner_of(SEXP x);
/* sw_operate() as on R's doubles, from f64 to f64. */
sw_value swr_operate_on_numbers(const char *name, sw_value a, sw_value b);

/* reach.c: these run R code, and are no entries. */

/* R's NULL if `code` can reach a traced value, one of the list of `watched` functions, or a jump
 * out of itself. Otherwise a list of the names that it assigns. This evaluates the promises that it
 * meets, and with `thorough` all that it can reach. */
SEXP swr_reach(SEXP code, SEXP env, SEXP watched, SEXP thorough);
/* Whether `x` is or lists a stand-in, an array or a pending value. */
SEXP swr_holds_traced(SEXP x);
/* The value that `frame` itself has for the symbol `name`, if it has one. */
SEXP swr_variable(SEXP name, SEXP frame, SEXP otherwise);
/* As eval(), but with no frame of its own, so that sys.call() and on.exit() see that of `env`. */
SEXP swr_evaluate(SEXP code, SEXP env);
SEXP swr_is_same_object(SEXP a, SEXP b);

/* objective.c */

/* `fixed` and `constraints` are trees of numbers and text, and `terms` names each element. */
sw_task swr_model_begin(sw_value start, SEXP fixed, SEXP constraints, SEXP random, SEXP terms);
/* An external pointer that stands for a handle object, and of which saveRDS() stores nothing. */
SEXP swr_unsaved(SEXP handle);
/* The doubles of a point, or with `rank` 2 of a Hessian; NULL for R's NULL. */
const double *swr_model_doubles(sw_model model, SEXP x, int rank);
/* A tree of arrays as lists of plain vectors and matrices. */
SEXP swr_numbers(sw_value tree);
SEXP swr_model_start(sw_model model);
/* `what` is 0 for the value, 1 the gradient, 2 the Hessian, 3 the value and then the gradient. */
SEXP swr_model_evaluate(sw_model model, SEXP point, int what);
/* The result of a call of `fn`, `gr` or `he`. Unless the point is plain doubles and the model is at
 * hand, evaluate_objective() in R takes over. */
SEXP swr_run_objective(SEXP state, SEXP site);

/* sampling.c */

/* A list of the arrays `draws` and `sampler`, whose last axes have the names `variables` and
 * `statistics`, of what sw_model_sample() gives, and of the numbers of `divergent` and
 * `saturated` transitions. `progress` is an R function of two numbers. */
SEXP swr_model_sample(sw_model model, sw_sampler_options *options, SEXP variables, SEXP statistics,
                      SEXP progress);
/* For each variable of such an array, roughly R-hat^2 - 1; NaN if it is constant or has NaN. */
SEXP swr_disagreement(SEXP draws);

/* promotion.c */

SEXP swr_common_dtype(sw_dtype a, sw_dtype b);
/* A list with a DataType or NULL for each operand. */
SEXP swr_promotion_targets(sw_rule rule, sw_value operands);
/* The rule that gives the answer `targets`, such a list. With R's NULL, a zeroed handle. */
sw_rule swr_fixed_rule(SEXP targets);
/* Checks that rules on the items of the list `selections` can form a group. */
sw_status swr_check_group(SEXP selections);

/* stubs.c, which is generated from tools/functions.def */

typedef struct {
  const char *name;
  bool names_errors; /* false if the row has a `caller` argument */
  int count;         /* of arguments */
  SEXP (*run)(SEXP arguments);
} swr_row;

/* Ends with a zeroed row. */
extern const swr_row swr_rows[];

#endif
