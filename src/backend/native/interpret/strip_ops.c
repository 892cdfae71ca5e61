/* The operations on strips, for each width or dtype. */
#include "backend/native/interpret/strip_ops.h"

#include <assert.h>
#include <string.h>

#include "backend/math/scalar.h"
#include "backend/strided.h"

/* A walk over the rows of a strip. */
typedef struct {
  int64_t first, end; /* the places of the row's points */
  int64_t columns, points;
  swi_register start; /* where its first point is, but for the index */
  swi_strip_at at;
  const int64_t *index; /* NULL if there is none */
} row;

SWI_ALWAYS_INLINE row first_row(const swi_strip_op *op, const swi_register *r) {
  int64_t columns = r[op->columns].as_i64;
  return (row){.end = columns,
               .columns = columns,
               .points = columns * r[op->rows].as_i64,
               .start = r[op->at.start],
               .at = op->at,
               .index = op->at.factor ? r[op->at.index].pointer : NULL};
}

SWI_ALWAYS_INLINE void next_row(row *w) {
  w->first = w->end;
  w->end += w->columns;
  w->start.address += (uintptr_t)w->at.row_stride;
}

#define EACH_ROW(w, op, r) for (row w = first_row(op, r); w.first < w.points; next_row(&w))

/* Runs a statement for each point `i`, with `place` where it is. There are two loops, so that the
 * common one does not ask for the index at each point. */
#define EACH_POINT(op, r, ...)                                                                     \
  do {                                                                                             \
    if ((op)->at.factor) {                                                                         \
      ALONG_ROWS(op, r, (uintptr_t)w.index[i] * (uintptr_t)w.at.factor, __VA_ARGS__)               \
    } else {                                                                                       \
      ALONG_ROWS(op, r, 0, __VA_ARGS__)                                                            \
    }                                                                                              \
  } while (0)
#define ALONG_ROWS(op, r, indexed, ...)                                                            \
  EACH_ROW(w, op, r)                                                                               \
    for (int64_t i = w.first, offset = 0; i < w.end; i++, offset += w.at.stride) {                 \
      const swi_register place = {w.start.address + (uintptr_t)offset + (indexed)};                \
      __VA_ARGS__;                                                                                 \
    }

void swi_strip_count(const swi_strip_op *op, swi_register *r) {
  int64_t *out = r[op->out].pointer;
  EACH_POINT(op, r, out[i] = place.as_i64);
}

/* The element, repeated to fill a word. */
static uint64_t repeated(const swi_register *value, int width) {
  switch (width) {
  case 1: return value->as_u8 * UINT64_C(0x0101010101010101);
  case 2: return value->as_u16 * UINT64_C(0x0001000100010001);
  case 4: return value->as_u32 * UINT64_C(0x0000000100000001);
  default: return value->as_u64;
  }
}

/* It fills whole lines of the cache, for which a temporary has room. */
void swi_strip_fill(const swi_strip_op *op, swi_register *r) {
  uint64_t word = repeated(&r[op->in], op->width);
  if (op->guard) {
    if (r[op->guard].as_u64 && r[op->at.start].as_u64 == word) return;
    r[op->guard].as_u64 = 1;
    r[op->at.start].as_u64 = word;
  }
  const uint64_t line[] = {word, word, word, word, word, word, word, word};
  char *out = r[op->out].pointer, *end = out + r[op->columns].as_i64 * op->width;
  for (; out < end; out += sizeof line) memcpy(out, line, sizeof line);
}

void swi_strip_check(const swi_strip_op *op, swi_register *r) {
  bool within = true;
  EACH_POINT(op, r,
             within &= place.address >= r[op->in].address && place.address < r[op->out].address);
  assert(within);
  (void)within;
}

/* Whether the rows lie along memory, and are long enough to pay for a call each. */
static bool has_long_rows(const swi_strip_op *op, const swi_register *r) {
  return op->at.stride == op->width && !op->at.factor && !op->guard && r[op->columns].as_i64 >= 8;
}

#define MOVERS(width, S, T)                                                                        \
  static void read##S(const swi_strip_op *op, swi_register *r) {                                   \
    T *out = r[op->out].pointer;                                                                   \
    if (has_long_rows(op, r))                                                                      \
      EACH_ROW(w, op, r) memmove(out + w.first, w.start.pointer, (size_t)w.columns * (width));     \
    else                                                                                           \
      EACH_POINT(op, r, out[i] = *(const T *)place.pointer);                                       \
  }                                                                                                \
  static void write##S(const swi_strip_op *op, swi_register *r) {                                  \
    const T *in = r[op->in].pointer;                                                               \
    const uint8_t *guard = op->guard ? r[op->guard].pointer : NULL;                                \
    if (has_long_rows(op, r))                                                                      \
      EACH_ROW(w, op, r) memmove(w.start.pointer, in + w.first, (size_t)w.columns * (width));      \
    else if (!guard)                                                                               \
      EACH_POINT(op, r, *(T *)place.pointer = in[i]);                                              \
    else                                                                                           \
      EACH_POINT(op, r, if (guard[i]) memcpy(place.pointer, in + i, width));                       \
  }
SWI_EACH_WIDTH(MOVERS)

#define LIST_MOVERS(width, S, T) [width] = {read##S, write##S},
static swi_strip_function *const movers[][2] = {SWI_EACH_WIDTH(LIST_MOVERS)};

swi_strip_function *swi_strip_reader(int width) { return movers[width][0]; }
swi_strip_function *swi_strip_writer(int width) { return movers[width][1]; }

/* Combining */

#define EACH_COMBINER(X)                                                                           \
  SWI_EACH_ANY(X, 0, add) SWI_EACH_ANY(X, 1, mul) SWI_EACH_ANY(X, 2, pmax) SWI_EACH_ANY(X, 3, pmin)

int swi_combiner(swi_prim prim) {
  static const swi_prim prims[] = {SWI_ADD, SWI_MUL, SWI_PMAX, SWI_PMIN};
  int number = 3;
  while (number >= 0 && prims[number] != prim) number--;
  return number;
}

/* A running total of one element stays in a register of the processor. */
#define ACCUMULATE(dtype, S, T, number, name)                                                      \
  static void accumulate_##name##S(const swi_strip_op *op, swi_register *r) {                      \
    const T *in = r[op->in].pointer;                                                               \
    T *out = op->out ? r[op->out].pointer : NULL;                                                  \
    const uint8_t *guard = op->guard ? r[op->guard].pointer : NULL;                                \
    if (!out && has_long_rows(op, r)) {                                                            \
      EACH_ROW(w, op, r)                                                                           \
        op->combine(w.columns, w.start.pointer, w.start.pointer, in + w.first, in);                \
    } else if (!guard && !op->at.stride && !op->at.factor) {                                       \
      EACH_ROW(w, op, r) {                                                                         \
        T total = *(T *)w.start.pointer;                                                           \
        for (int64_t i = w.first; i < w.end; i++) {                                                \
          total = swi_##name##S(total, in[i]);                                                     \
          if (out) out[i] = total;                                                                 \
        }                                                                                          \
        *(T *)w.start.pointer = total;                                                             \
      }                                                                                            \
    } else {                                                                                       \
      EACH_POINT(op, r, {                                                                          \
        T total = swi_##name##S(*(T *)place.pointer, in[i]);                                       \
        if (!guard || guard[i]) *(T *)place.pointer = total;                                       \
        if (out) out[i] = total;                                                                   \
      });                                                                                          \
    }                                                                                              \
  }
EACH_COMBINER(ACCUMULATE)

/* Whole rows with no lanes, four at a time, so that their sums overlap. Returns how many it took.
 */
#define FOLD_SHORT_ROWS(dtype, S, T, number, name)                                                 \
  static int64_t fold_short_rows_##name##S(const swi_strip_op *op, const swi_register *r) {        \
    const int64_t rows = r[op->rows].as_i64 & -4, n = r[op->columns].as_i64;                       \
    const int64_t step = op->at.row_stride / (int64_t)sizeof(T);                                   \
    const T *in = r[op->in].pointer;                                                               \
    for (int64_t i = 0; i < rows; i += 4, in += 4 * n) {                                           \
      T a = r[op->identity].as##S, b = a, c = a, d = a,                                            \
        *out = (T *)r[op->at.start].pointer + i * step;                                            \
      for (int64_t j = 0; j < n; j++) {                                                            \
        a = swi_##name##S(a, in[j]), b = swi_##name##S(b, in[n + j]);                              \
        c = swi_##name##S(c, in[2 * n + j]), d = swi_##name##S(d, in[3 * n + j]);                  \
      }                                                                                            \
      out[0] = a, out[step] = b, out[2 * step] = c, out[3 * step] = d;                             \
    }                                                                                              \
    return rows;                                                                                   \
  }
EACH_COMBINER(FOLD_SHORT_ROWS)

#define FOLD(dtype, S, T, number, name)                                                            \
  static void fold_##name##S(const swi_strip_op *op, swi_register *r) {                            \
    const swi_strip_op o = *op;                                                                    \
    const int64_t columns = r[o.columns].as_i64;                                                   \
    int64_t done = o.finishes && !o.lanes && !o.resumes ? fold_short_rows_##name##S(op, r) : 0;    \
    const T *in = (const T *)r[o.in].pointer + done * columns, identity = r[o.identity].as##S;     \
    T *lanes = r[o.out].pointer, total = o.starts ? identity : lanes[o.lanes];                     \
    swi_register element = {r[o.at.start].address + (uintptr_t)(done * o.at.row_stride)};          \
    for (int64_t rows = r[o.rows].as_i64 - done; rows > 0; rows--, in += columns) {                \
      int64_t i = 0;                                                                               \
      for (int l = 0; o.starts && l < o.lanes; l++) lanes[l] = identity;                           \
      if (o.lanes) i = o.deal(op, lanes, in, columns);                                             \
      for (; i < columns; i++) total = swi_##name##S(total, in[i]);                                \
      if (!o.finishes) continue;                                                                   \
      for (int half = o.lanes / 2; half >= 8; half /= 2)                                           \
        o.combine(half, lanes, lanes, lanes + half, in);                                           \
      if (o.lanes) total = swi_##name##S(total, HALVED(swi_##name##S, lanes));                     \
      *(T *)element.pointer = o.resumes ? swi_##name##S(*(T *)element.pointer, total) : total;     \
      element.address += (uintptr_t)o.at.row_stride;                                               \
      total = identity;                                                                            \
    }                                                                                              \
    lanes[o.lanes] = total;                                                                        \
  }
/* The last three halvings, from eight lanes. */
#define HALVED(f, x) f(f(f(x[0], x[4]), f(x[2], x[6])), f(f(x[1], x[5]), f(x[3], x[7])))
EACH_COMBINER(FOLD)

#define LIST_COMBINERS(dtype, S, T, number, name)                                                  \
  [number][dtype] = {accumulate_##name##S, fold_##name##S},
static swi_strip_function *const combiners[][SWI_DTYPE_END][2] = {EACH_COMBINER(LIST_COMBINERS)};

swi_strip_function *swi_strip_accumulator(swi_prim prim, sw_dtype dtype) {
  return combiners[swi_combiner(prim)][dtype][0];
}

swi_strip_function *swi_strip_folder(swi_prim prim, sw_dtype dtype) {
  return combiners[swi_combiner(prim)][dtype][1];
}

int64_t swi_deal_freely(const swi_strip_op *op, void *lanes, const void *terms, int64_t count) {
  for (int64_t i = 0; i < count; i += op->lanes)
    op->combine(swi_smaller(op->lanes, count - i), lanes, lanes,
                (const char *)terms + i * op->width, terms);
  return count;
}
