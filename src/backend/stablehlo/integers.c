/* Lowering the integer primitives that take many operations: powers and Threefry. */
#include "backend/stablehlo/rules.h"

static swi_hlo_value with_integer(swi_hlo *hlo, const char *op, swi_hlo_value x, int64_t value) {
  return swi_hlo_binary(hlo, op, x, swi_hlo_integer(hlo, x, value));
}

static swi_hlo_value compare_to(swi_hlo *hlo, const char *direction, swi_hlo_value x,
                                int64_t value) {
  return swi_hlo_compare(hlo, direction, x, swi_hlo_integer(hlo, x, value));
}

/* The value of every element, if the graph states it and it is not negative; else -1. */
static int64_t known_exponent(const swi_node *node) {
  const swi_stmt *broadcast = swi_made_by(node, SWI_BROADCAST), *fill = swi_made_by(node, SWI_FILL);
  if (broadcast) node = broadcast->in[0];
  if (!fill && node->kind != SWI_NODE_LITERAL) return -1;
  swi_scalar value = fill ? fill->params->fill.value : node->literal;
  return swi_scalar_convert(value, node->type->dtype, SW_I64).i64;
}

static swi_hlo_value known_power(swi_hlo *hlo, swi_hlo_value base, int64_t exponent) {
  swi_hlo_value result = swi_hlo_integer(hlo, base, 1);
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) result = swi_hlo_binary(hlo, "multiply", result, base);
    if (exponent > 1) base = swi_hlo_binary(hlo, "multiply", base, base);
  }
  return result;
}

/* Squares and multiplies until no exponent has a bit left. */
static swi_hlo_value looped_power(swi_hlo *hlo, swi_hlo_value base, swi_hlo_value exponent) {
  enum { RESULT, BASE, BITS, COUNT };
  swi_hlo_value state[] = {swi_hlo_integer(hlo, base, 1), base, exponent}, last[COUNT], next[COUNT];
  swi_axes all = swi_axis_range(base.shape.count);
  swi_hlo_while(hlo, (swi_hlo_values){COUNT, state}, last);

  swi_hlo_begin(hlo);
  swi_hlo_value more = swi_hlo_reduce(hlo, swi_hlo_scalar(SW_BOOL), SWI_PMAX,
                                      compare_to(hlo, "NE", state[BITS], 0), swi_ints(&all));
  swi_hlo_end(hlo, swi_hlo_one(&more));

  swi_hlo_put(hlo, " do ");
  swi_hlo_begin(hlo);
  swi_hlo_value odd = compare_to(hlo, "NE", with_integer(hlo, "and", state[BITS], 1), 0);
  swi_hlo_value product = swi_hlo_binary(hlo, "multiply", state[RESULT], state[BASE]);
  next[RESULT] = swi_hlo_select(hlo, odd, product, state[RESULT]);
  next[BASE] = swi_hlo_binary(hlo, "multiply", state[BASE], state[BASE]);
  next[BITS] = with_integer(hlo, "shift_right_logical", state[BITS], 1);
  swi_hlo_end(hlo, (swi_hlo_values){COUNT, next});
  return last[RESULT];
}

/* XLA's own power reads only six bits of the exponent. */
void swi_hlo_lower_integer_pow(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_hlo_value base = use->in[0], exponent = use->in[1];
  int64_t known = known_exponent(use->stmt->in[1]);
  if (known >= 0) {
    use->out[0] = known_power(hlo, base, known);
    return;
  }
  use->out[0] = looped_power(hlo, base, exponent);
  if (!swi_dtype_in(base.dtype, SWI_SIGNED_INTS)) return;

  /* The bits of a negative exponent give the right power of 1 and of -1. */
  swi_hlo_value negative = compare_to(hlo, "LT", exponent, 0);
  swi_hlo_value size = swi_hlo_op(hlo, base, "stablehlo.abs $v : $r", base);
  swi_hlo_value vanishes = swi_hlo_binary(hlo, "and", negative, compare_to(hlo, "NE", size, 1));
  use->out[0] = swi_hlo_select(hlo, vanishes, swi_hlo_integer(hlo, base, 0), use->out[0]);
}

static void cut_into_words(swi_hlo *hlo, swi_hlo_value x, swi_hlo_value words[2]) {
  words[0] = swi_hlo_convert(hlo, x, SW_U32);
  words[1] = swi_hlo_convert(hlo, with_integer(hlo, "shift_right_logical", x, 32), SW_U32);
}

static swi_hlo_value rotate_left(swi_hlo *hlo, swi_hlo_value x, int distance) {
  swi_hlo_value high = with_integer(hlo, "shift_left", x, distance);
  swi_hlo_value low = with_integer(hlo, "shift_right_logical", x, 32 - distance);
  return swi_hlo_binary(hlo, "or", high, low);
}

/* Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011). */
void swi_hlo_lower_threefry(swi_hlo *hlo, const swi_hlo_use *use) {
  static const int rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
  swi_hlo_value key[3], x[2];
  cut_into_words(hlo, use->in[0], key);
  cut_into_words(hlo, use->in[1], x);
  key[2] = with_integer(hlo, "xor", swi_hlo_binary(hlo, "xor", key[0], key[1]), 0x1BD11BDA);

  for (int i = 0; i < 2; i++) x[i] = swi_hlo_binary(hlo, "add", x[i], key[i]);
  for (int round = 0; round < 20; round++) {
    x[0] = swi_hlo_binary(hlo, "add", x[0], x[1]);
    x[1] = swi_hlo_binary(hlo, "xor", rotate_left(hlo, x[1], rotations[round % 8]), x[0]);
    if (round % 4 != 3) continue;
    int injection = round / 4 + 1;
    for (int i = 0; i < 2; i++) x[i] = swi_hlo_binary(hlo, "add", x[i], key[(injection + i) % 3]);
    x[1] = with_integer(hlo, "add", x[1], injection);
  }
  swi_hlo_value high = with_integer(hlo, "shift_left", swi_hlo_convert(hlo, x[1], SW_U64), 32);
  use->out[0] = swi_hlo_binary(hlo, "or", swi_hlo_convert(hlo, x[0], SW_U64), high);
}
