/* Random states, and the bits of Threefry and Philox in the layout of XLA's RngBitGenerator. Both
 * generators are from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011). */
#include "ops/generators.h"
#include "ops/composite.h"

#include <math.h>
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/random.h>

#include "base/context.h"
#include "ops/arguments.h"

enum { KEY, COUNTER, COUNTER_HIGH };

sw_value swi_with_state(sw_value state, sw_value values) {
  return sw_list(2, (sw_value[]){state, values}, (const char *[]){"state", "values"});
}

static sw_status take_state(sw_value *state, bool may_be_long) {
  const swi_type *type = swi_take(state, SWI_ANY);
  if (!type) return swi_failure();
  if (type->dtype == SW_U64 && type->rank == 1 &&
      (type->shape[0] == 2 || (may_be_long && type->shape[0] == 3)))
    return SW_OK;
  return swi_refuse("`state` must be ui64[2]%s, not %s", may_be_long ? " or ui64[3]" : "",
                    swi_type_name(type).text);
}

sw_status swi_take_rng_state(sw_value *state) { return take_state(state, false); }

static sw_value entry(sw_value state, int position) {
  return swi_reshape(swi_slice_axis(state, 0, position, position + 1), SW_NONE);
}

/* 0, 1, ..., count - 1 */
static sw_value counting(int64_t count) { return swi_iota(SW_U64, SW_INTS(count), 0); }

/* Adds (0, blocks): a constant step, which lets a compiler treat a loop's counter as an induction
 * variable. */
static sw_value skip_blocks(sw_value state, int64_t blocks) {
  return sw_add(state, sw_mul(counting(2), blocks));
}

static sw_value threefry(sw_value key, sw_value counters) {
  return swi_binary(SWI_THREEFRY, swi_broadcast(key, sw_shape(counters), SW_NONE), counters);
}

static sw_value threefry_blocks(sw_value *state, const swi_type *type) {
  int64_t count = swi_element_count(type);
  sw_value counters = entry(*state, COUNTER);
  if (count != 1) counters = sw_add(counters, counting(count));
  counters = swi_reshape(counters, swi_shape_of(type));
  sw_value blocks = threefry(entry(*state, KEY), counters);
  *state = skip_blocks(*state, count);
  return blocks;
}

/* The two 32-bit words of each block, low first, side by side along `axis`; as many as `type` has
 * room for, narrowed to its dtype. */
static sw_value cut_into_words(sw_value blocks, int axis, const swi_type *type) {
  if (swi_failed(blocks) || type->shape[axis] <= 1) return swi_convert(blocks, type->dtype);
  swi_type even = *type;
  even.shape[axis] += even.shape[axis] % 2;
  /* Three axes hold any layout, also at the greatest rank. */
  int64_t inner = 1;
  for (int later = axis + 1; later < type->rank; later++) inner *= type->shape[later];
  int64_t outer = inner ? sw_count(blocks) / inner : 0;
  sw_value twice = swi_insert_axis(swi_reshape(blocks, SW_INTS(outer, inner)), 1, 2);
  sw_value shifts = sw_mul(swi_iota(SW_U64, SW_INTS(outer, 2, inner), 1), 32);
  sw_value words = swi_convert(sw_shift_right_logical(twice, shifts), type->dtype);
  words = swi_reshape(words, swi_shape_of(&even));
  return swi_same_shape(&even, type) ? words : swi_slice_axis(words, axis, 0, type->shape[axis]);
}

/* The first axis of even size, else the first of the longest. */
static int axis_of_words(const swi_type *type) {
  int longest = 0;
  for (int axis = 0; axis < type->rank; axis++) {
    if (type->shape[axis] % 2 == 0) return axis;
    if (type->shape[axis] > type->shape[longest]) longest = axis;
  }
  return longest;
}

sw_value swi_random_bits(sw_value *state, const swi_type *type) {
  if (type->rank == 0 || sw_dtype_size(type->dtype) == sizeof(uint64_t))
    return swi_convert(threefry_blocks(state, type), type->dtype);
  int axis = axis_of_words(type);
  swi_type halved = *type;
  halved.shape[axis] = (type->shape[axis] + 1) / 2;
  return cut_into_words(threefry_blocks(state, &halved), axis, type);
}

/* Philox works on 32-bit words, held here in ui64 so that their products fit. */
static sw_value low_word(sw_value x) { return sw_and(x, sw_uint(UINT32_MAX)); }
static sw_value high_word(sw_value x) { return sw_shift_right_logical(x, 32); }
static sw_value joined(sw_value low, sw_value high) { return sw_or(low, sw_shift_left(high, 32)); }

/* Philox-4x32 with 10 rounds, on `count` counters of 128 bits. Gives each block as two ui64. */
static sw_value philox(sw_value key, sw_value low, sw_value high, int64_t count) {
  static const uint64_t multipliers[] = {0xD2511F53, 0xCD9E8D57};
  static const uint64_t key_steps[] = {0x9E3779B9, 0xBB67AE85};
  sw_value keys[] = {low_word(key), high_word(key)};
  sw_value words[] = {low_word(low), high_word(low), low_word(high), high_word(high)};
  for (int round = 0; round < 10; round++) {
    sw_value products[] = {sw_mul(words[2], multipliers[1]), sw_mul(words[0], multipliers[0])};
    for (size_t half = 0; half < 2; half++) {
      words[2 * half] = sw_xor(sw_xor(high_word(products[half]), words[2 * half + 1]), keys[half]);
      words[2 * half + 1] = low_word(products[half]);
      keys[half] = low_word(sw_add(keys[half], key_steps[half]));
    }
  }
  sw_value halves[] = {swi_reshape(joined(words[0], words[1]), SW_INTS(count, 1)),
                       swi_reshape(joined(words[2], words[3]), SW_INTS(count, 1))};
  return swi_reshape(swi_concatenate(2, halves, 1), SW_INTS(2 * count));
}

/* `high`, and one more where the low half of a counter has wrapped since it was `before`. */
static sw_value with_carry(sw_value high, sw_value low, sw_value before) {
  return sw_add(high, swi_convert(sw_lt(low, before), SW_U64));
}

static sw_value philox_bits(sw_value *state, const swi_type *type) {
  bool narrow = sw_dtype_size(type->dtype) < sizeof(uint64_t), is_long = sw_count(*state) == 3;
  swi_type flat = {.dtype = type->dtype, .rank = 1, .shape = {swi_element_count(type)}};
  int64_t halves = narrow ? (flat.shape[0] + 1) / 2 : flat.shape[0], blocks = (halves + 1) / 2;
  sw_value key = entry(*state, KEY), low = entry(*state, COUNTER);
  sw_value high = is_long ? entry(*state, COUNTER_HIGH) : key, lows = sw_add(low, counting(blocks));
  sw_value bits = philox(key, lows, with_carry(high, lows, low), blocks);
  bits = swi_slice_axis(bits, 0, 0, halves);
  bits = narrow ? cut_into_words(bits, 0, &flat) : swi_convert(bits, type->dtype);

  *state = skip_blocks(swi_slice_axis(*state, 0, 0, 2), blocks);
  if (is_long) {
    high = swi_reshape(with_carry(high, entry(*state, COUNTER), low), SW_INTS(1));
    *state = swi_concatenate(2, (sw_value[]){*state, high}, 0);
  }
  return swi_reshape(bits, swi_shape_of(type));
}

static sw_value rng_bit_generator(sw_value state, const char *algorithm, sw_dtype dtype,
                                  sw_ints shape) {
  if (!algorithm) algorithm = "THREE_FRY";
  bool is_philox = strcmp(algorithm, "PHILOX") == 0 || strcmp(algorithm, "DEFAULT") == 0;
  if (!is_philox && strcmp(algorithm, "THREE_FRY") != 0)
    return swi_invalid("the algorithm must be THREE_FRY, PHILOX or DEFAULT, not \"%s\"", algorithm);
  swi_type type;
  SWI_NEED(take_state(&state, is_philox));
  SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_NUMERIC));
  SWI_NEED(swi_type_init(&type, dtype, shape));
  if (swi_is_float(dtype)) type.dtype = dtype == SW_F32 ? SW_U32 : SW_U64;
  sw_value bits = is_philox ? philox_bits(&state, &type) : swi_random_bits(&state, &type);
  return swi_with_state(state, swi_convert(bits, dtype));
}

sw_value sw_prim_rng_bit_generator(sw_value state, const char *algorithm, sw_dtype dtype,
                                   sw_ints shape) {
  SWI_RETURN_COMPOSITE("prim_rng_bit_generator", swi_elements_in(shape),
                       rng_bit_generator(state, algorithm, dtype, shape));
}

/* A bare float stands for an integer. Its value can be checked unless it is traced. */
static sw_status check_seed(sw_value seed) {
  const swi_operand *operand = swi_operand_of(seed);
  if (!operand) return swi_failure();
  sw_dtype dtype = operand->type->dtype;
  if (operand->type->rank != 0 || !swi_dtype_in(dtype, operand->bare ? SWI_NUMERIC : SWI_INTEGERS))
    return swi_refuse("`seed` must be a scalar integer, not %s", swi_value_name(seed).text);
  if (sw_kind_of(seed) != SW_KIND_BARE || !swi_is_float(dtype)) return SW_OK;
  double value = swi_scalar_to_double(operand->scalar, dtype);
  if (value == floor(value) && swi_scalar_fits(operand->scalar, dtype, SW_I32)) return SW_OK;
  return swi_refuse("`seed` must be a whole number that fits i32, not %s",
                    swi_scalar_name(operand->scalar, dtype).text);
}

/* The key is the seed's low 16 bits and the counter its high ones, as in anvl. */
static sw_value rng_state(sw_value seed) {
  SWI_NEED(check_seed(seed));
  seed = swi_convert(seed, SW_I32);
  if (!swi_take(&seed, SWI_INTEGERS)) return swi_poison();
  sw_value halves = sw_shift_right_logical(swi_convert(seed, SW_U64), sw_mul(counting(2), 16));
  return sw_and(halves, UINT16_MAX);
}

sw_value(sw_rng_state)(sw_value seed) { return SWI_OP("rng_state", rng_state(seed)); }

/* The new states are a stream under a key that depends on all of `state`, and that no draw from it
 * reveals. A stretch of its own stream would overlap with the split of a later state. */
static sw_value rng_split(sw_value state, int64_t n) {
  swi_type type;
  SWI_NEED(swi_take_rng_state(&state));
  if (n < 0) return swi_invalid("`n` must not be negative, but is %lld", (long long)n);
  SWI_NEED(swi_type_init(&type, SW_U64, SW_INTS(n, 2)));
  sw_value key = threefry(sw_not(entry(state, KEY)), entry(state, COUNTER));
  sw_value states = threefry(key, swi_reshape(counting(2 * n), swi_shape_of(&type)));
  return swi_r_convention() ? swi_transpose(states, SW_INTS(1, 0)) : states;
}

sw_value sw_rng_split(sw_value state, int64_t n) {
  SWI_RETURN_COMPOSITE("rng_split", 2 * (double)n, rng_split(state, n));
}
