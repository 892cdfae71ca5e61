/* The calls of functions.def, and the arguments that only one of them needs. */
#include "base/alloc.h"
#include "call.h"
#include "ir/type.h"

#define X (c->x)
#define Y (c->y)
#define Z (c->z)
#define ONE_OF(family) ((family)[c->record->choices[0] % SWI_COUNT_OF(family)])
#define PER_AXIS(slot, least) amounts(c, slot, sw_rank(X), least)

enum { KEEP_OR_SKIP = SW_KEEP_AXES | SW_SKIP_NAN };

/* Families of one signature */

static sw_value (*const exact_unary[])(sw_value) = {
    sw_negate,      sw_abs,    sw_sign, sw_floor,       sw_ceiling, sw_trunc,        sw_is_finite,
    sw_is_infinite, sw_is_nan, sw_not,  sw_logical_not, sw_popcnt,  sw_stop_gradient};
static sw_value (*const exact_binary[])(sw_value, sw_value) = {sw_pmax,
                                                               sw_pmin,
                                                               sw_eq,
                                                               sw_ne,
                                                               sw_gt,
                                                               sw_ge,
                                                               sw_lt,
                                                               sw_le,
                                                               sw_and,
                                                               sw_or,
                                                               sw_xor,
                                                               sw_logical_and,
                                                               sw_logical_or,
                                                               sw_shift_left,
                                                               sw_shift_right_logical,
                                                               sw_shift_right_arithmetic};
static sw_value (*const elementary[])(sw_value) = {
    sw_sqrt,    sw_rsqrt, sw_cbrt,  sw_exp,    sw_expm1,  sw_log,     sw_log1p, sw_sin,
    sw_cos,     sw_tan,   sw_asin,  sw_acos,   sw_atan,   sw_sinh,    sw_cosh,  sw_tanh,
    sw_asinh,   sw_acosh, sw_atanh, sw_plogis, sw_lgamma, sw_digamma, sw_erf,   sw_erfc,
    sw_erf_inv, sw_log2,  sw_log10, sw_sinpi,  sw_cospi,  sw_tanpi,   sw_gamma, sw_log1pexp};
static sw_value (*const arithmetic[])(sw_value, sw_value) = {
    sw_add, sw_sub, sw_mul, sw_div, sw_pow, sw_remainder, sw_atan2, sw_log_base};
static sw_value (*const discontinuous[])(sw_value, sw_value) = {sw_mod, sw_floor_div, sw_psigamma};
static sw_value (*const distribution[])(sw_value, sw_value, sw_value, bool,
                                        bool) = {sw_pnorm, sw_qnorm, sw_punif, sw_qunif};
static sw_value (*const rearrange[])(sw_value) = {sw_flatten,      sw_t,          sw_diag,
                                                  sw_extract_diag, sw_zeros_like, sw_ones_like};
static sw_value (*const along_axes[])(sw_value, sw_ints) = {sw_squeeze, sw_unsqueeze, sw_rev,
                                                            sw_prim_rev};
static sw_value (*const of_several[])(sw_value) = {sw_rbind, sw_cbind, sw_broadcast_arrays,
                                                   sw_broadcast_scalars, sw_promote_to_common};
static sw_value (*const exact_reduction[])(sw_value, sw_ints, unsigned) = {
    sw_max,       sw_min,      sw_range,    sw_any,      sw_all,     sw_which_max,
    sw_which_min, sw_prim_max, sw_prim_min, sw_prim_any, sw_prim_all};
static sw_value (*const reduction[])(sw_value, sw_ints, unsigned) = {
    sw_sum, sw_prod, sw_mean, sw_logsumexp, sw_prim_sum, sw_prim_prod};
static sw_value (*const along_axis[])(sw_value, int) = {
    sw_softmax, sw_log_softmax, sw_prim_cumsum, sw_prim_cumprod, sw_prim_cummax, sw_prim_cummin};
static sw_value (*const product[])(sw_value, sw_value) = {sw_matmul, sw_crossprod, sw_tcrossprod,
                                                          sw_outer};
static sw_value (*const factorisation[])(sw_value) = {
    sw_qr,  sw_lu,      sw_svd,     sw_eigh,     sw_inv,
    sw_det, sw_prim_qr, sw_prim_lu, sw_prim_svd, sw_prim_eigh};
static const char *const generators[] = {"THREE_FRY", "PHILOX", "DEFAULT", "", NULL};

/* Arguments */

static sw_value false_as(sw_value x) { return sw_zeros(SW_NONE, sw_peek_dtype(x)); }

static sw_value like_x(const call *c, sw_ints shape) {
  return filled(sw_peek_dtype(X), shape, c->record->choices[3]);
}

static sw_value several(const call *c) {
  static const int counts[] = {2, 3, 2, 1, 2, 3, 0};
  return sw_list(counts[c->record->choices[2] % SWI_COUNT_OF(counts)], (sw_value[]){X, Y, Z}, NULL);
}

/* `suitable`, unless the last choice asks for the operand as it is. */
static sw_value mostly(const call *c, sw_value suitable, sw_value operand) {
  return c->record->choices[3] < 192 ? suitable : operand;
}

static sw_value state(const call *c) {
  return mostly(c, filled(SW_U64, SW_INTS(2), c->record->choices[3]),
                flag(c, 3, 0) ? X : sw_rng_state(X));
}

static sw_dtype float_dtype(const call *c, int slot) {
  return c->record->choices[slot] < 192 ? (sw_dtype)(SW_F32 + flag(c, slot, 0)) : dtype(c, slot);
}

/* Calls whose arguments must fit each other */

static sw_value elementwise_primitive(const call *c) {
  static const char *const names[] = {"add",       "sub",    "mul",   "div",    "pow",
                                      "remainder", "negate", "clamp", "ifelse", "sign",
                                      "scale",     "sort",   "",      NULL};
  return sw_prim(ONE_OF(names), several(c));
}

static sw_value assign(call *c) {
  sw_value where = subscripts(c);
  sw_value value = flag(c, 1, 0) ? Y : like_x(c, sw_shape(sw_subset(X, where)));
  return sw_subset_assign(X, where, value, false);
}

/* A gather, or a scatter of an update in the shape of that gather. */
static sw_value through_windows(call *c, bool scatter) {
  int rank = sw_rank(X), batched = rank > 1 && flag(c, 0, 0);
  if (rank < 0) return X;
  swi_axes collapsed = {0}, indexed = {0}, window = {0}, sizes = {rank, {0}};
  for (int i = 0; i < rank; i++) {
    bool free = i >= batched, collapses = free && flag(c, 1, i % 8);
    if (free && flag(c, 2, i % 8)) indexed.items[indexed.count++] = i;
    if (collapses) collapsed.items[collapsed.count++] = i;
    sizes.items[i] = free && !collapses ? (sw_size(X, i) + 1) / 2 : 1;
  }
  for (; window.count < rank - batched - collapsed.count; window.count++)
    window.items[window.count] = window.count + flag(c, 0, 1);
  sw_ints batch = {batched, (int64_t[]){0}};
  sw_window_axes layout = {.struct_size = sizeof layout,
                           .window_axes = list_or_hostile(c, 0, swi_ints(&window)),
                           .collapsed_axes = list_or_hostile(c, 1, swi_ints(&collapsed)),
                           .x_batching_axes = list_or_hostile(c, 2, batch),
                           .index_batching_axes = batch,
                           .indexed_axes = list_or_hostile(c, 3, swi_ints(&indexed)),
                           .index_vector_axis = 1 - among(c, 3, 1) % 64};
  int64_t rows = batched ? sw_size(X, 0) : integer(c, 3);
  sw_value at = indices(c, 4, SW_INTS(rows, indexed.count));
  sw_value read = sw_prim_gather(X, at, list_or_hostile(c, 5, swi_ints(&sizes)), &layout);
  if (!scatter) return read;
  return sw_prim_scatter(X, at, flag(c, 0, 2) ? Y : like_x(c, sw_shape(read)), &layout, true);
}

static sw_value dot_general(call *c) {
  sw_ints contracting = axes(c, 0), batch = flag(c, 1, 0) ? axes(c, 1) : SW_NONE;
  return sw_prim_dot_general(X, Y, contracting, list_or_hostile(c, 2, contracting), batch,
                             list_or_hostile(c, 3, batch), among(c, 0, 3));
}

static sw_value kernel_for(call *c, int groups) {
  int64_t sizes[LIST_ROOM] = {2 * (int64_t)groups, groups > 0 ? sw_size(X, 1) / groups : 1};
  for (int i = 2; i < sw_rank(X); i++) sizes[i] = 1 + flag(c, 1, i % 8);
  if (!flag(c, 1, 0) || !flag(c, 1, 1)) Y = like_x(c, (sw_ints){sw_rank(X), sizes});
  return Y;
}

static sw_value convolution(call *c) {
  int spatial = sw_rank(X) - 2, groups = 1 + among(c, 0, 3) / 2;
  return (spatial == 3   ? sw_conv3d
          : spatial == 2 ? sw_conv2d
                         : sw_conv1d)(X, kernel_for(c, groups), amounts(c, 0, spatial, 1),
                                      amounts(c, 1, spatial, 0), amounts(c, 2, spatial, 1), groups,
                                      among(c, 2, 3));
}

static sw_value general_convolution(call *c) {
  swi_axes spatial = swi_other_axes(sw_rank(X), SW_INTS(0, 1), SW_NONE);
  int groups = 1 + among(c, 0, 3) / 2, count = spatial.count;
  bool by_batch = flag(c, 2, 0), swapped = flag(c, 2, 1);
  sw_convolution_options options = {.struct_size = sizeof options,
                                    .x_feature_axis = 1,
                                    .x_spatial_axes = swi_ints(&spatial),
                                    .kernel_input_feature_axis = 1,
                                    .kernel_output_feature_axis = among(c, 3, 1),
                                    .kernel_spatial_axes = swi_ints(&spatial),
                                    .output_batch_axis = swapped,
                                    .output_feature_axis = !swapped,
                                    .output_spatial_axes =
                                        list_or_hostile(c, 0, swi_ints(&spatial)),
                                    .window_strides = amounts(c, 1, count, 1),
                                    .padding_low = amounts(c, 2, count, -1),
                                    .padding_high = amounts(c, 3, count, 0),
                                    .x_dilation = amounts(c, 4, count, 1),
                                    .kernel_dilation = amounts(c, 5, count, 1),
                                    .feature_group_count = by_batch ? 1 : groups,
                                    .batch_group_count = by_batch ? groups : 1};
  return sw_prim_convolution(X, kernel_for(c, options.feature_group_count), &options);
}

/* The table */

#define FUNCTION(name, fidelity, expression)                                                       \
  static sw_value make_##name(call *c) { return expression; }
#include "functions.def"
#undef FUNCTION

static const struct {
  const char *name;
  fidelity fidelity;
  sw_value (*make)(call *c);
} functions[] = {
#define FUNCTION(name, fidelity, expression) {#name, fidelity, make_##name},
#include "functions.def"
#undef FUNCTION
};

const int n_functions = SWI_COUNT_OF(functions);

const char *function_name(const record *r) { return functions[r->function % n_functions].name; }

sw_value make_call(call *c, sw_value first) {
  int index = c->record->function % n_functions;
  X = first.id ? first : operand(c, 0, first);
  Y = operand(c, 1, X);
  Z = operand(c, 2, X);
  sw_value result = functions[index].make(c);
  if (*c->fidelity < functions[index].fidelity) *c->fidelity = functions[index].fidelity;
  if (*c->fidelity == ROUNDED && !(is_moderate(X) && is_moderate(Y) && is_moderate(Z)))
    *c->fidelity = SWAMPED;
  return result;
}
