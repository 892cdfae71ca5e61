/* Makes instructions, with constant folding, algebraic simplification and value numbering.
 *
 *   v1 = add(2, 3); v2 = mul(x, 1); v3 = add(v2, v1); v4 = add(x, 5)   becomes   v3 = add(x, 5)
 *
 * Each rewrite holds for NaN, infinities and both zeros. Equal values are shared only within a
 * block, and only while unit->sharing is set, which is during lowering. */
#include <math.h>
#include <string.h>

#include "backend/kernels/loops.h"
#include "backend/native/dependence.h"

static swi_affine own_terms(swi_unit *unit, swi_affine at) {
  if (at.n_terms > 0)
    at.terms = memcpy(SWI_UNIT_NEW(unit, swi_term, at.n_terms), at.terms,
                      (size_t)at.n_terms * sizeof(swi_term));
  return at;
}

static swi_instr *allocate(swi_unit *unit, const swi_instr *model) {
  swi_instr *instr = SWI_UNIT_NEW(unit, swi_instr, 1);
  *instr = *model;
  instr->id = unit->n_instrs++;
  instr->at = own_terms(unit, model->at);
  return instr;
}

static swi_instr *append(swi_unit *unit, const swi_instr *model) {
  swi_instr *instr = allocate(unit, model);
  swi_block_append(unit->here, instr);
  return instr;
}

static uint64_t hash_value(const swi_instr *instr) {
  uint64_t hash = swi_mix((uintptr_t)instr->block, instr->prim * SWI_DTYPE_END + instr->dtype);
  for (int i = 0; i < 3; i++) hash = swi_mix(hash, (uintptr_t)instr->arg[i]);
  hash = swi_mix(swi_mix(hash, (uintptr_t)instr->slab), instr->constant.bits);
  hash = swi_mix(hash, (uint64_t)instr->at.constant);
  for (int i = 0; i < instr->at.n_terms; i++) /* a sum, because their order is free */
    hash += swi_mix((uintptr_t)instr->at.terms[i].value, (uint64_t)instr->at.terms[i].factor);
  return hash;
}

static bool same_value(const void *first, const void *second) {
  const swi_instr *a = first, *b = second;
  return a->kind == b->kind && a->block == b->block && a->prim == b->prim && a->dtype == b->dtype &&
         a->arg[0] == b->arg[0] && a->arg[1] == b->arg[1] && a->arg[2] == b->arg[2] &&
         a->slab == b->slab && a->constant.bits == b->constant.bits &&
         swi_affine_equal(a->at, b->at);
}

static swi_instr *share(swi_unit *unit, swi_instr model) {
  model.block = model.kind == SWI_INSTR_CONSTANT ? NULL : unit->here;
  uint64_t hash = hash_value(&model);
  swi_instr *instr = unit->sharing ? swi_map_find(&unit->made, hash, same_value, &model) : NULL;
  if (instr) return instr;
  instr = model.block ? append(unit, &model) : allocate(unit, &model);
  if (unit->sharing && !swi_map_add(&unit->made, hash, instr)) swi_unit_abandon(unit);
  return instr;
}

swi_instr *swi_make_constant(swi_unit *unit, sw_dtype dtype, swi_scalar value) {
  return share(unit, (swi_instr){.kind = SWI_INSTR_CONSTANT, .dtype = dtype, .constant = value});
}

swi_instr *swi_make_integer(swi_unit *unit, int64_t value) {
  return swi_make_constant(unit, SW_I64, (swi_scalar){.i64 = value});
}

swi_instr *swi_make_affine(swi_unit *unit, swi_affine value) {
  if (value.n_terms == 0) return swi_make_integer(unit, value.constant);
  return share(unit, (swi_instr){.kind = SWI_INSTR_AFFINE, .dtype = SW_I64, .at = value});
}

static bool is_constant(const swi_instr *value) {
  return value && value->kind == SWI_INSTR_CONSTANT;
}

static bool is_number(const swi_instr *value, double number) {
  return is_constant(value) && value->constant.bits == swi_scalar_of(number, value->dtype).bits;
}

/* Runs the kernels' loop, so that a folded result is the one that running would give. */
static swi_instr *evaluate(swi_unit *unit, const swi_instr *op) {
  swi_scalar in[3] = {{0}}, out = {0};
  sw_dtype last = op->dtype;
  for (int i = 0; i < 3 && op->arg[i]; i++) {
    in[i] = op->arg[i]->constant;
    last = op->arg[i]->dtype;
  }
  if (op->prim == SWI_BITCAST)
    out = in[0];
  else if (op->prim == SWI_CONVERT)
    out = swi_scalar_convert(in[0], last, op->dtype);
  else
    swi_loops()->of[op->prim][last](1, &out, &in[0], &in[1], &in[2]);
  return swi_make_constant(unit, op->dtype, out);
}

static swi_instr *make_number(swi_unit *unit, double number, sw_dtype dtype) {
  return swi_make_constant(unit, dtype, swi_scalar_of(number, dtype));
}

static swi_instr *make_unary(swi_unit *unit, swi_prim prim, swi_instr *a) {
  return swi_make_op(unit, prim, a->dtype, a, NULL, NULL);
}

/* A whole or half power, by at most five roundings; NULL for any other. Each partial result lies
 * between 1 and the whole, so none overflows first. */
static swi_instr *small_power(swi_unit *unit, swi_instr *x, const swi_instr *power) {
  double exponent = swi_scalar_to_double(power->constant, power->dtype), size = fabs(exponent);
  if (!(size <= 4) || 2 * size != floor(2 * size)) return NULL;
  swi_prim step = exponent < 0 ? SWI_DIV : SWI_MUL;
  swi_instr *result = make_number(unit, 1, x->dtype);
  if (size != floor(size)) { /* unlike a root, a power takes -0 and -Inf for their magnitudes */
    swi_instr *magnitude = make_unary(unit, SWI_ABS, x);
    swi_instr *infinite =
        swi_make_binary(unit, SWI_EQ, magnitude, make_number(unit, INFINITY, x->dtype));
    x = swi_make_select(unit, infinite, magnitude,
                        swi_make_binary(unit, SWI_ADD, x, make_number(unit, 0, x->dtype)));
    result = swi_make_binary(unit, step, result, make_unary(unit, SWI_SQRT, x));
  }
  for (int i = 0; i < (int)size; i++) result = swi_make_binary(unit, step, result, x);
  return result;
}

/* pmax or pmin of a float and a number needs one comparison, which NaN fails. A tie matters only
 * between the two zeros. */
static swi_instr *bounded(swi_unit *unit, swi_prim prim, swi_instr *x, swi_instr *bound) {
  if (bound->constant.bits == swi_identity(prim, x->dtype).bits) return x;
  if (!swi_is_float(x->dtype) || isnan(swi_scalar_to_double(bound->constant, x->dtype)))
    return NULL;
  swi_prim beyond = prim == SWI_PMAX ? (is_number(bound, 0.0) ? SWI_LE : SWI_LT)
                                     : (is_number(bound, -0.0) ? SWI_GE : SWI_GT);
  return swi_make_select(unit, swi_make_binary(unit, beyond, x, bound), bound, x);
}

/* Rewrites that hold for every operand, special values included. NULL if none applies. */
static swi_instr *simplify(swi_unit *unit, const swi_instr *op) {
  swi_instr *a = op->arg[0], *b = op->arg[1], *c = op->arg[2];
  switch (op->prim) {
  case SWI_STOP_GRADIENT: return a;
  case SWI_CONVERT:
  case SWI_BITCAST: return a->dtype == op->dtype ? a : NULL;
  case SWI_IFELSE: return b == c ? b : !is_constant(a) ? NULL : a->constant.b ? b : c;
  case SWI_MUL: return is_number(a, 1) ? b : is_number(b, 1) ? a : NULL;
  case SWI_DIV: return is_number(b, 1) ? a : NULL;
  case SWI_SUB:
    if (swi_is_float(op->dtype) || !is_constant(b)) return is_number(b, 0) ? a : NULL;
    return swi_make_binary(unit, SWI_ADD, a, make_unary(unit, SWI_NEGATE, b));
  case SWI_POW: return is_constant(b) && swi_is_float(op->dtype) ? small_power(unit, a, b) : NULL;
  case SWI_PMAX:
  case SWI_PMIN: return is_constant(b) ? bounded(unit, op->prim, a, b) : NULL;
  case SWI_ADD:
    if (is_number(b, -0.0)) return a;
    if (is_number(a, -0.0)) return b;
    if (swi_is_float(op->dtype) || !is_constant(b)) return NULL;
    /* A counter that advances several times in a step then shows its whole stride. */
    if (a->kind == SWI_INSTR_OP && a->prim == SWI_ADD && is_constant(a->arg[1]))
      return swi_make_binary(unit, SWI_ADD, a->arg[0],
                             swi_make_binary(unit, SWI_ADD, a->arg[1], b));
    return NULL;
  default: return NULL;
  }
}

swi_instr *swi_make_op(swi_unit *unit, swi_prim prim, sw_dtype dtype, swi_instr *a, swi_instr *b,
                       swi_instr *c) {
  assert(swi_is_elementwise(prim));
  swi_instr op = {.kind = SWI_INSTR_OP, .dtype = dtype, .prim = prim, .arg = {a, b, c}};
  bool commutes = prim == SWI_ADD || prim == SWI_PMAX || prim == SWI_PMIN;
  if (commutes && is_constant(a) && !is_constant(b)) op.arg[0] = b, op.arg[1] = a;
  swi_instr *simpler = simplify(unit, &op);
  if (simpler) return simpler;
  if (is_constant(a) && (!b || is_constant(b)) && (!c || is_constant(c)))
    return evaluate(unit, &op);
  return share(unit, op);
}

swi_instr *swi_make_binary(swi_unit *unit, swi_prim prim, swi_instr *a, swi_instr *b) {
  sw_dtype dtype = swi_prims[prim].cls == SWI_CLASS_PREDICATE ? SW_BOOL : a->dtype;
  return swi_make_op(unit, prim, dtype, a, b, NULL);
}

swi_instr *swi_make_select(swi_unit *unit, swi_instr *test, swi_instr *yes, swi_instr *no) {
  return swi_make_op(unit, SWI_IFELSE, yes->dtype, test, yes, no);
}

swi_instr *swi_make_convert(swi_unit *unit, swi_instr *value, sw_dtype dtype) {
  return swi_make_op(unit, SWI_CONVERT, dtype, value, NULL, NULL);
}

swi_instr *swi_make_fma(swi_unit *unit, swi_instr *a, swi_instr *b, swi_instr *c) {
  if (!swi_is_float(c->dtype) || is_number(a, 1) || is_number(b, 1) || is_number(c, -0.0))
    return swi_make_binary(unit, SWI_ADD, c, swi_make_binary(unit, SWI_MUL, a, b));
  return share(unit, (swi_instr){.kind = SWI_INSTR_FMA, .dtype = c->dtype, .arg = {a, b, c}});
}

swi_instr *swi_make_load(swi_unit *unit, swi_slab *slab, swi_affine at) {
  return share(unit, (swi_instr){.kind = SWI_INSTR_LOAD,
                                 .dtype = slab->dtype,
                                 .slab = slab,
                                 .at = at,
                                 .constant = {.i64 = slab->version}});
}

swi_instr *swi_make_store(swi_unit *unit, swi_slab *slab, swi_affine at, swi_instr *value) {
  assert(!value || value->dtype == slab->dtype);
  slab->version++;
  return append(
      unit,
      &(swi_instr){
          .kind = SWI_INSTR_STORE, .dtype = slab->dtype, .arg = {value}, .slab = slab, .at = at});
}

void swi_make_exit(swi_unit *unit, swi_instr *go_on) {
  append(unit, &(swi_instr){.kind = SWI_INSTR_EXIT, .arg = {go_on}});
}

/* A model of the copy. */
static swi_instr with_images(swi_unit *unit, const swi_instr *instr) {
  assert(!instr->body);
  swi_instr copy = {.kind = instr->kind,
                    .dtype = instr->dtype,
                    .prim = instr->prim,
                    .slab = instr->slab,
                    .at = swi_affine_image(unit, instr->at)};
  for (int i = 0; i < 3; i++) copy.arg[i] = swi_image_of(instr->arg[i]);
  return copy;
}

swi_instr *swi_make_copy(swi_unit *unit, const swi_instr *instr) {
  swi_instr copy = with_images(unit, instr);
  return append(unit, &copy);
}

static swi_instr *known_element(const swi_block *block, const swi_slab *slab, swi_affine at) {
  swi_instr *known = NULL;
  SWI_EACH(access, block) {
    swi_alias alias = swi_alias_of(access, slab, at);
    if (access->kind == SWI_INSTR_LOAD)
      known = alias == SWI_MUST_ALIAS ? access : known;
    else if (alias != SWI_NO_ALIAS)
      known = alias == SWI_MUST_ALIAS && !access->arg[1] ? access->arg[0] : NULL;
  }
  return known;
}

/* After lowering, one constant may be several instructions. */
static bool same_operand(const swi_instr *a, const swi_instr *b) {
  return a == b || (is_constant(a) && is_constant(b) && same_value(a, b));
}

static swi_instr *known_result(const swi_block *block, const swi_instr *model) {
  SWI_EACH(instr, block) {
    bool same =
        instr->kind == model->kind && instr->prim == model->prim && instr->dtype == model->dtype;
    for (int i = 0; i < 3 && same; i++) same = same_operand(instr->arg[i], model->arg[i]);
    if (same && swi_affine_equal(instr->at, model->at)) return instr;
  }
  return NULL;
}

swi_instr *swi_copy_or_reuse(swi_unit *unit, const swi_instr *instr) {
  swi_instr copy = with_images(unit, instr), *known = NULL;
  if (copy.kind == SWI_INSTR_LOAD)
    known = known_element(unit->here, copy.slab, copy.at);
  else if (copy.kind == SWI_INSTR_AFFINE && copy.at.n_terms == 0)
    known = swi_make_integer(unit, copy.at.constant);
  else if (swi_gives_value(&copy))
    known = known_result(unit->here, &copy);
  return known ? known : append(unit, &copy);
}

void swi_become_load(swi_unit *unit, swi_instr *instr, swi_slab *slab, swi_affine at) {
  assert(instr->dtype == slab->dtype);
  instr->kind = SWI_INSTR_LOAD;
  instr->arg[0] = instr->arg[1] = instr->arg[2] = NULL;
  instr->slab = slab;
  instr->at = own_terms(unit, at);
}

void swi_become(swi_instr *instr, swi_instr *value) {
  assert(instr->dtype == value->dtype);
  instr->kind = SWI_INSTR_OP;
  instr->prim = SWI_STOP_GRADIENT;
  instr->arg[0] = value;
  instr->arg[1] = instr->arg[2] = NULL;
  instr->slab = NULL;
  instr->at = swi_affine_constant(0);
}

swi_instr *swi_make_axis(swi_unit *unit, swi_block *body, int64_t extent) {
  return allocate(
      unit, &(swi_instr){.kind = SWI_INSTR_AXIS, .block = body, .dtype = SW_I64, .extent = extent});
}

swi_instr *swi_begin_instr(swi_unit *unit, swi_instr_kind kind, int n_axes,
                           const int64_t *extents) {
  swi_instr *instr = allocate(unit, &(swi_instr){.kind = kind, .block = unit->here});
  unit->kinds |= 1U << kind;
  instr->body = SWI_UNIT_NEW(unit, swi_block, 1);
  if (kind == SWI_INSTR_IF) instr->otherwise = SWI_UNIT_NEW(unit, swi_block, 1);
  instr->n_axes = n_axes;
  instr->axes = SWI_UNIT_NEW(unit, swi_instr *, n_axes);
  for (int i = 0; i < n_axes; i++) instr->axes[i] = swi_make_axis(unit, instr->body, extents[i]);
  unit->here = instr->body;
  return instr;
}

void swi_end_instr(swi_unit *unit, swi_instr *instr) {
  unit->here = instr->block;
  swi_block_append(unit->here, instr);
}

void swi_limit(swi_instr *instr, swi_instr *axis, swi_instr *count) {
  assert(axis->block == instr->body && count->dtype == SW_I64);
  if (is_constant(count)) {
    axis->extent = count->constant.i64;
  } else {
    instr->limited = axis;
    instr->arg[0] = count;
  }
}

swi_scalar swi_identity(swi_prim prim, sw_dtype dtype) {
  if (prim == SWI_PMAX) return swi_lowest(dtype);
  if (prim == SWI_PMIN) return swi_highest(dtype);
  assert(prim == SWI_ADD || prim == SWI_MUL);
  return swi_scalar_of(prim == SWI_MUL, dtype);
}
