/* The static parameters of primitives. Axes are resolved: none is negative. */
#ifndef SWI_IR_PARAMS_H
#define SWI_IR_PARAMS_H

#include <stdatomic.h>

#include "base/text.h"
#include "ir/type.h"

typedef struct swi_graph swi_graph;

/* What a statement carries from a later layer, of which the IR knows only this first member: the
 * rules of transform/call.h, or the system of backend/sparse/system.h. Graphs hold references to
 * it. */
typedef struct swi_attachment {
  atomic_int references;
  bool sealed; /* its rules read the operands and results, so they must stay as they are */
  void (*destroy)(struct swi_attachment *);
} swi_attachment;

void swi_attachment_release(swi_attachment *attachment);

enum { SWI_MAX_CHECK_VALUES = 2 };

typedef enum { SWI_PRECISION_HIGHEST, SWI_PRECISION_HIGH, SWI_PRECISION_DEFAULT } swi_precision;

typedef union swi_params {
  struct {
    sw_dtype dtype;
  } convert;
  struct {
    sw_dtype dtype;
    swi_scalar value;
    sw_ints shape;
  } fill;
  /* 0, 1, ... along `axis` */
  struct {
    sw_dtype dtype;
    int axis;
    sw_ints shape;
  } iota;
  /* Axis i of the operand becomes axes[i], where its size is the same or was 1. `axes` ascend. */
  struct {
    sw_ints shape, axes;
  } broadcast;
  struct {
    sw_ints shape;
  } reshape;
  /* Axis i of the result is axis perm[i] of the operand. */
  struct {
    sw_ints perm;
  } transpose;
  struct {
    int axis;
  } axis;
  /* Ascending */
  struct {
    sw_ints axes;
  } axes;
  /* (x, scalar value). A negative `low` or `high` trims. */
  struct {
    sw_ints low, high, interior;
  } pad;
  /* `limit` is past the end; strides are positive. */
  struct {
    sw_ints start, limit, strides;
  } slice;
  /* (x, one scalar integer start per axis). Starts are clamped so that the block fits. */
  struct {
    sw_ints sizes;
  } dynamic_slice;
  /* (x, indices, update): gather's inverse, which replaces or adds to slices of x. An index out of
   * range is dropped. Among equal indices that replace, the last wins on a CPU and any on a GPU;
   * `unique` promises that there are none. */
  struct {
    int axis;
    bool add, unique;
  } scatter;
  /* Reorders operands of one shape by the first, stably. -0 equals 0, and NaN is the greatest. */
  struct {
    int axis;
    bool decreasing;
  } sort;
  /* The result's axes are the batch, the rest of lhs, the rest of rhs. */
  struct {
    sw_ints lhs_contracting, rhs_contracting, lhs_batch, rhs_batch;
    int precision;
  } dot;
  /* Cross-correlates x (N, C, spatial) with a kernel (O, C / feature_groups, spatial) into
   * (N / batch_groups, O, spatial), as StableHLO does. Each list has an entry per spatial axis. */
  struct {
    sw_ints strides, low, high, x_dilation, kernel_dilation;
    int feature_groups, batch_groups, precision;
  } convolution;
  /* (a, b) of equal rank: X with op(a) X = b, or X op(a) = b if not `left`. Reads one triangle. */
  struct {
    bool left, lower, unit_diagonal, transpose;
  } triangular_solve;
  /* A square matrix of `count` entries. Systems with the same digest of their `pattern` are alike.
   * With `definite`, the results are NaN unless it is symmetric and positive definite. */
  struct {
    int64_t size, count;
    const char *pattern;
    bool definite, transpose;
    swi_attachment *system;
  } sparse;
  /* The error reads "caller: message", where each "{}" in `message` stands for the next value, at
   * the first element that is not ok. `caller` may be empty. */
  struct {
    const char *caller, *message;
  } check;
  /* (pred, captures). Both graphs take the captures. */
  struct {
    swi_graph *on_true, *on_false;
    int n_captures;
  } branch;
  /* (carry, captures). Both graphs take all of these; `body` gives the next carry. */
  struct {
    swi_graph *cond, *body;
    int n_captures;
  } loop;
  /* (carry, xs, captures) to (carry, ys). `body` takes and gives slices along axis 0 of xs and ys.
   */
  struct {
    swi_graph *body;
    int64_t steps;
    bool reverse;
    int n_carry, n_captures;
  } scan;
  /* Prints its operand, in program order, and has no result. `bare` is the storage type that the
   * operand had as a bare value, if it was one. */
  struct {
    sw_dtype bare;
    int convention;
  } print;
  /* (arguments, captures) to the outputs of `graph`, which takes them all. */
  struct {
    const char *name;
    swi_graph *graph;
    int n_captures;
    swi_attachment *attachment;
  } call;
  /* A value that cannot be computed. It is dropped like any other if nothing reads it. Otherwise
   * compiling or transposing it fails with `status` and `message`. */
  struct {
    sw_dtype dtype;
    sw_ints shape;
    int status;
    const char *message;
  } missing;
} swi_params;

/* Each member of swi_params has a list of fields, so that one piece of code copies, compares or
 * prints the parameters of any primitive. */
typedef enum {
  SWI_FIELD_BOOL,
  SWI_FIELD_INT,
  SWI_FIELD_AXIS, /* an int */
  SWI_FIELD_SIZE, /* an int64_t */
  SWI_FIELD_INTS,
  SWI_FIELD_AXES, /* sw_ints, counted from 1 when shown in R */
  SWI_FIELD_DTYPE,
  SWI_FIELD_SCALAR, /* of the dtype in params->fill */
  SWI_FIELD_TEXT,
  SWI_FIELD_GRAPH
} swi_field_kind;

typedef struct {
  const char *name; /* NULL ends a list */
  swi_field_kind kind;
  size_t offset;
} swi_field;

#define SWI_FIELD(T, params, field) (*(T const *)((const char *)(params) + (field)->offset))

uint64_t swi_params_hash(uint64_t hash, const swi_field *fields, const swi_params *params);
/* A graph is equal only to itself. */
bool swi_params_equal(const swi_field *fields, const swi_params *a, const swi_params *b);

#endif
