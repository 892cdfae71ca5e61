/* Arguments from bytes. */
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/context.h"
#include "call.h"
#include "runtime/handle.h"

#define PICK(table, number) ((table)[(number) % SWI_COUNT_OF(table)])
#define TWO_TO(power) ((int64_t)1 << (power))

enum { MOST_WRITTEN_OUT = 1 << 12 };

int origin(void) { return swi_origin(); }

static int64_t extreme(uint64_t number) {
  static const int64_t extremes[] = {
      -1,         -2,         -3,         0,          32,         33,
      127,        128,        256,        65536,      INT32_MAX,  INT32_MIN,
      TWO_TO(31), TWO_TO(32), TWO_TO(24), TWO_TO(47), TWO_TO(48), -TWO_TO(48),
      TWO_TO(53), TWO_TO(62), INT64_MAX,  INT64_MIN,  -INT64_MAX, TWO_TO(48) + 1};
  return PICK(extremes, number);
}

static int64_t size_from(uint8_t byte) {
  static const int64_t usual[] = {3, 2, 1, 4, 2, 3, 1, 5, 2, 3, 0}, longer[] = {8, 9, 17, 40, 130};
  return byte >= HOSTILE ? extreme(byte) : byte >= 208 ? PICK(longer, byte) : PICK(usual, byte);
}

static double real_from(uint8_t byte) {
  static const double odd[] = {NAN, INFINITY, -INFINITY, -0.0, 1e10, -1e19, 1e-10, 0.1};
  return byte >= HOSTILE ? PICK(odd, byte) : (byte % 29 - 10) / 4.0;
}

static int rank_of(sw_value x) { return sw_rank(x) < 0 ? 0 : sw_rank(x); }

static sw_ints shape_of(sw_value x) { return sw_rank(x) < 0 ? SW_NONE : sw_shape(x); }

/* Operands */

sw_value filled(sw_dtype dtype, sw_ints shape, uint64_t seed) {
  int64_t count = sw_count(sw_abstract(dtype, shape));
  if (count < 0 || count > MOST_WRITTEN_OUT) return sw_ones(shape, dtype);
  bool is_float = sw_dtype_category(dtype) == SW_FLOAT;
  int bytes = seed % 4 == 3 ? 256 : HOSTILE;
  double *reals = swi_scratch((size_t)count, sizeof *reals);
  int64_t *integers = swi_scratch((size_t)count, sizeof *integers);
  for (int64_t i = 0; i < count; i++) {
    uint8_t byte = fuzz_random(&seed) % bytes;
    reals[i] = real_from(byte);
    integers[i] = byte >= HOSTILE ? extreme(byte) : byte % (dtype == SW_BOOL ? 2 : 5);
  }
  if (is_float) return sw_array_from(reals, SW_F64, shape, dtype);
  return sw_prim_convert(sw_array(integers, SW_I64, shape), dtype);
}

const void *elements(sw_value x, sw_dtype dtype) {
  size_t size = (size_t)sw_count(x) * sw_dtype_size(dtype);
  void *out = swi_scratch(size, 1);
  if (sw_read_as(x, dtype, out, size) != SW_OK) fuzz_fail("an array cannot be read");
  return out;
}

bool is_moderate(sw_value x) {
  if (sw_kind_of(x) == SW_KIND_BARE) x = sw_convert(x, SW_F64);
  if (sw_kind_of(x) != SW_KIND_ARRAY) return true;
  const double *values = elements(x, SW_F64);
  for (int64_t i = 0, count = sw_count(x); i < count; i++)
    if (values[i] != 0 && !(fabs(values[i]) >= 1e-3 && fabs(values[i]) <= 1e3)) return false;
  return true;
}

static sw_value no_array(const call *c, uint8_t byte) {
  switch (byte % 7) {
  case 0: return (sw_value){0};
  case 1: return (sw_value){c->pool[0].id ^ (uint64_t)1 << 62}; /* stale */
  case 2: return sw_null();
  case 3: return sw_list(1, c->pool, NULL);
  case 4: return sw_text("%s%n");
  case 5: return sw_abstract(SW_F32, SW_INTS(3));
  default: return sw_error("poison");
  }
}

sw_value operand(const call *c, int slot, sw_value peer) {
  uint8_t byte = c->record->operands[slot];
  const uint8_t *more = c->record->lists[N_LISTS - 1 - slot];
  if (byte < 128) return c->pool[c->n_pool - 1 - byte % c->n_pool];
  if (byte < 192 && peer.id) return filled(sw_peek_dtype(peer), shape_of(peer), byte);
  if (byte < 208) {
    int64_t sizes[] = {size_from(more[1]), size_from(more[2]), size_from(more[3])};
    if (byte % 2) sizes[1] = sizes[2] = sizes[0];
    sw_dtype type = more[0] % 2 ? SW_F64 : (sw_dtype)(SW_BOOL + more[0] / 2 % SW_F64);
    return filled(type, (sw_ints){byte / 2 % 4, sizes}, byte + more[0]);
  }
  if (byte < 220) return sw_real(real_from(more[1]));
  if (byte < 236) return sw_int(size_from(more[1]));
  if (byte < 240) return byte % 2 ? sw_bool(more[1] % 2) : sw_uint((uint64_t)size_from(more[1]));
  if (byte < 248) return sw_bare((double[]){real_from(more[1]), 0.5, 1}, SW_F64, SW_INTS(3));
  return no_array(c, byte);
}

/* Choices */

bool flag(const call *c, int slot, int bit) { return c->record->choices[slot] >> bit & 1; }

int among(const call *c, int slot, int count) {
  uint8_t byte = c->record->choices[slot];
  return byte >= HOSTILE ? (int)extreme(byte) : byte % count;
}

int64_t integer(const call *c, int slot) { return size_from(c->record->choices[slot]); }

double real(const call *c, int slot) { return real_from(c->record->choices[slot]); }

int axis(const call *c, int slot) { return among(c, slot, rank_of(c->x) ? rank_of(c->x) : 1); }

sw_dtype dtype(const call *c, int slot) { return (sw_dtype)among(c, slot, SW_F64 + 1); }

unsigned flags(const call *c, int slot, unsigned known) {
  uint8_t byte = c->record->choices[slot];
  return byte >= HOSTILE ? (unsigned)byte - HOSTILE : byte & known;
}

/* Lists. The first byte says whether one is hostile, and the other three give its items. */

static uint8_t item_byte(const call *c, int slot, int position) {
  return c->record->lists[slot][1 + position % 3];
}

sw_ints list_or_hostile(call *c, int slot, sw_ints suitable) {
  int64_t *items = c->lists[slot];
  int count =
      !suitable.items || suitable.count < 0 || suitable.count >= LIST_ROOM ? 0 : suitable.count;
  if (count) memmove(items, suitable.items, (size_t)count * sizeof *items);
  uint8_t kind = c->record->lists[slot][0], first = item_byte(c, slot, 0);
  if (kind < HOSTILE) return (sw_ints){count, items};

  switch (kind % 8) {
  case 0: return (sw_ints){first % 4 - 2, NULL};
  case 1: return (sw_ints){count ? count - 1 : -1, items};
  case 2: items[count] = size_from(first); return (sw_ints){count + 1, items};
  case 3:
    for (int i = count; i < LIST_ROOM; i++) items[i] = first / 4 % 2 ? 1 : i;
    return (sw_ints){30 + first % 4, items};
  case 4:
    for (int i = 0; i < count; i++) items[i] = extreme(item_byte(c, slot, i));
    return (sw_ints){count, items};
  default:
    if (count) items[first % count] = extreme(item_byte(c, slot, 1));
    return (sw_ints){count, items};
  }
}

sw_ints shape(call *c, int slot) {
  int64_t sizes[4];
  for (int i = 0; i < 4; i++) sizes[i] = size_from(item_byte(c, slot, i));
  return list_or_hostile(c, slot, (sw_ints){c->record->lists[slot][0] % 5, sizes});
}

sw_ints reshaped(call *c, int slot) {
  int64_t sizes[4], left = sw_count(c->x);
  int count = c->record->lists[slot][0] % 4;
  for (int i = 0; i < count; i++) {
    int64_t size = size_from(item_byte(c, slot, i));
    sizes[i] = size > 0 && left % size == 0 ? size : 1;
    left /= sizes[i];
  }
  sizes[count] = item_byte(c, slot, 0) % 2 ? left : -1;
  return list_or_hostile(c, slot, (sw_ints){count + 1, sizes});
}

sw_ints widened(call *c, int slot) {
  int64_t sizes[LIST_ROOM];
  sw_ints own = shape_of(c->x);
  int added = c->record->lists[slot][0] % 3, first = swi_r_convention() ? 0 : added;
  for (int i = 0; i < own.count + added; i++) sizes[i] = size_from(item_byte(c, slot, i));
  for (int i = 0; i < own.count; i++)
    if (own.items[i] != 1) sizes[first + i] = own.items[i];
  return list_or_hostile(c, slot, (sw_ints){own.count + added, sizes});
}

sw_ints axes(call *c, int slot) {
  int64_t chosen[LIST_ROOM];
  int rank = rank_of(c->x), count = 0;
  for (int i = 0; i < rank; i++)
    if (item_byte(c, slot, 0) >> i % 8 & 1)
      chosen[count++] = item_byte(c, slot, 1) % 4 == 3 ? rank - 1 - i : i;
  return list_or_hostile(c, slot, (sw_ints){count, chosen});
}

sw_ints permutation(call *c, int slot) {
  int64_t order[LIST_ROOM] = {0};
  int rank = rank_of(c->x);
  for (int i = 0; i < rank; i++) {
    int other = item_byte(c, slot, i) % (i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return list_or_hostile(c, slot, (sw_ints){rank, order});
}

sw_ints amounts(call *c, int slot, int count, int least) {
  int64_t items[LIST_ROOM];
  for (int i = 0; i < count; i++) items[i] = least + item_byte(c, slot, i) % 5 / 2;
  return list_or_hostile(c, slot, (sw_ints){count, items});
}

sw_ints within(call *c, int slot) {
  int64_t sizes[LIST_ROOM];
  sw_ints own = shape_of(c->x);
  for (int i = 0; i < own.count; i++) {
    int64_t less = item_byte(c, slot, i) % 3;
    sizes[i] = own.items[i] > less ? own.items[i] - less : own.items[i];
  }
  return list_or_hostile(c, slot, (sw_ints){own.count, sizes});
}

sw_value indices(call *c, int slot, sw_ints shape) {
  sw_dtype type = (sw_dtype)(SW_I8 + item_byte(c, slot, 0) % (SW_U64 - SW_BOOL));
  return filled(type, shape, item_byte(c, slot, 1));
}

sw_value starts(call *c, int slot) {
  sw_value items[LIST_ROOM];
  sw_ints positions = amounts(c, slot, rank_of(c->x), origin());
  sw_dtype type = (sw_dtype)(SW_I8 + item_byte(c, slot, 2) % (SW_U64 - SW_BOOL));
  for (int i = 0; positions.items && i < positions.count; i++)
    items[i] = sw_prim_convert(sw_array(&positions.items[i], SW_I64, SW_NONE), type);
  return sw_list(positions.count, positions.items ? items : NULL, NULL);
}

static sw_value subscript(call *c, int slot) {
  int64_t a = size_from(item_byte(c, slot, 0)), b = size_from(item_byte(c, slot, 1));
  int64_t step = size_from(item_byte(c, slot, 2));
  uint8_t seed = item_byte(c, slot, 2);
  switch (c->record->lists[slot][0] % 12) {
  case 0: return sw_int(a);
  case 1: return sw_span(a, b, step);
  case 2: return sw_span(a, b, a <= b ? 1 : -1);
  case 3: return sw_bare((int64_t[]){a, b, step}, SW_I64, SW_INTS(seed % 4));
  case 4: return sw_bare((double[]){-(double)a, -(double)b}, SW_F64, SW_INTS(seed % 3));
  case 5: return indices(c, slot, SW_NONE);
  case 6: return indices(c, slot, SW_INTS(step));
  case 7: return indices(c, slot, SW_INTS(step, rank_of(c->x)));
  case 8: return filled(SW_BOOL, SW_INTS(sw_size(c->x, slot)), seed);
  case 9: return filled(SW_BOOL, shape_of(c->x), seed);
  case 10: return c->z;
  default: return sw_null();
  }
}

sw_value subscripts(call *c) {
  sw_value items[N_LISTS];
  int count = 1 + c->record->choices[0] % (rank_of(c->x) ? rank_of(c->x) : 1) % (N_LISTS - 1);
  count += c->record->choices[0] >= HOSTILE;
  for (int i = 0; i < count; i++) items[i] = subscript(c, i);
  return sw_list(count, items, NULL);
}
