/* Checks that a unit keeps the rules of form.h, so that a wrong pass is caught where it ran and not
 * by a wrong number later. It checks structure, visibility, types and those bounds that the
 * addresses alone decide. It cannot tell whether the program still computes the same. */
#include "backend/native/annotations.h"
#include "backend/native/passes.h"
#include "base/error.h"

typedef struct {
  bool seen, visible;
  bool fixed;                /* an axis that runs through all of its extent */
  const swi_instr *function; /* that defines it; NULL for the entry */
} definition;

typedef struct {
  swi_unit *unit;
  const char *after;
  SWI_ANNOTATIONS(swi_instr, definition) definitions;
  const swi_instr *instr, *function; /* under way */
  bool in_parallel;
} verifier;

static void require(const verifier *v, bool holds, const char *complaint) {
  if (holds) return;
  swi_record(SW_ERR_BACKEND, "malformed loop form after %s: instruction %d %s", v->after,
             v->instr->id, complaint);
  swi_unit_abandon(v->unit);
}

static definition *definition_of(verifier *v, const swi_instr *instr) {
  return &SWI_ANNOTATION(v->unit, v->definitions, instr);
}

static void define(verifier *v, const swi_instr *instr, const swi_block *block) {
  definition *d = definition_of(v, instr);
  require(v, !d->seen, "is in the program twice");
  require(v, instr->block == block, "names another block than its own");
  *d = (definition){.seen = true, .visible = swi_gives_value(instr), .function = v->function};
}

static bool has_dtype(const swi_instr *value, sw_dtype dtype) {
  return value && value->dtype == dtype;
}

static void verify_operands(verifier *v, swi_instr *instr) {
  SWI_EACH_OPERAND(operand, instr) {
    if (operand->kind == SWI_INSTR_CONSTANT) continue;
    const definition *d = definition_of(v, operand);
    require(v, d->visible, "uses a value that is not visible there");
    require(v, !v->unit->outlined || d->function == v->function, "uses another function's value");
  }
  bool exports = v->unit->outlined && instr->kind == SWI_INSTR_STORE;
  for (int k = 0; k < 3; k++)
    require(v, exports || !instr->arg[k] || instr->arg[k]->kind != SWI_INSTR_AXIS,
            "uses an axis outside an affine form");
  for (int i = 0; i < instr->at.n_terms; i++) {
    const swi_term *term = &instr->at.terms[i];
    require(v, has_dtype(term->value, SW_I64) && term->factor != 0, "has a term that is no index");
    for (int k = 0; k < i; k++)
      require(v, instr->at.terms[k].value != term->value, "has a term twice");
  }
}

static void verify_op(const verifier *v, const swi_instr *op) {
  require(v, swi_is_elementwise(op->prim), "is not elementwise");
  const swi_type *in[3];
  int n_in = 0;
  for (; n_in < 3 && op->arg[n_in]; n_in++) in[n_in] = swi_scalar_type(op->arg[n_in]->dtype);
  swi_type out;
  bool fits = swi_infer(op->prim, &(swi_params){.convert = {op->dtype}}, n_in, in, &out) == SW_OK;
  require(v, fits && out.dtype == op->dtype, "has operands that do not give its dtype");
}

/* True also where the address hangs on a value that is known only at run time. */
static bool is_in_bounds(verifier *v, const swi_instr *access) {
  int64_t low = access->at.constant, high = low;
  for (int i = 0; i < access->at.n_terms; i++) {
    swi_term term = access->at.terms[i];
    if (!definition_of(v, term.value)->fixed) return true;
    *(term.factor < 0 ? &low : &high) += term.factor * (term.value->extent - 1);
  }
  return access->slab->count == 0 || (low >= 0 && high < access->slab->count);
}

static void verify_access(verifier *v, const swi_instr *access, const swi_instr *owner) {
  const swi_unit *unit = v->unit;
  const swi_slab *slab = access->slab;
  require(v, slab && slab->dtype == access->dtype, "has another dtype than its slab");
  require(v, is_in_bounds(v, access), "reaches outside its slab");
  if (access->kind == SWI_INSTR_STORE) {
    bool whole = owner && swi_is_routine(owner);
    require(v, whole ? !access->arg[0] : has_dtype(access->arg[0], slab->dtype),
            "stores no value of its slab's dtype");
    require(v, !access->arg[1] || access->arg[1]->dtype == SW_BOOL, "has a guard that is no bool");
    require(v, slab->home != SWI_SLAB_ARGUMENT || slab->argument >= unit->n_inputs,
            "stores to an input");
  }
  if (!unit->planned || slab->home == SWI_SLAB_ARGUMENT) return;
  size_t room = slab->home == SWI_SLAB_SHARED ? unit->shared_bytes : unit->private_bytes;
  if (slab->home == SWI_SLAB_VARIABLE)
    require(v, slab->count == 1 && !(owner && swi_is_atomic(owner)), "needs its slab in memory");
  else
    require(v, slab->offset + swi_slab_bytes(slab) <= room, "has its slab outside the work memory");
}

static bool is_load(const swi_instr *value) { return value && value->kind == SWI_INSTR_LOAD; }

static void verify_product(const verifier *v, const swi_instr *nest) {
  const swi_instr *store = nest->body->last, *term = store->arg[0];
  int summed = 0;
  for (int i = 0; i < nest->n_axes; i++)
    summed += nest->axes[i]->extent > 1 && swi_stride(store->at, nest->axes[i]) == 0;
  require(v,
          nest->prim == SWI_ADD && summed <= 1 && term->kind == SWI_INSTR_OP &&
              term->prim == SWI_MUL && is_load(term->arg[0]) && is_load(term->arg[1]),
          "is no sum of products of two loads along one axis");
  require(v, nest->n_axes == 4, "lacks one of batch, row, column and inner");
  require(v, nest->form != SWI_NEST_GEMM || (!nest->limited && !nest->resumes),
          "is no whole product of matrices");
}

static void verify_map(const verifier *v, const swi_instr *map) {
  const swi_instr *op = map->body->last->arg[0];
  require(v, map->n_axes > 0 && swi_is_costly(op), "maps no costly primitive");
  for (int k = 0; k < 3; k++) require(v, !op->arg[k] || is_load(op->arg[k]), "maps no loads");
  SWI_EACH(access, map->body) {
    require(v, access == op || swi_stride(access->at, map->axes[map->n_axes - 1]) == 1,
            "maps an array that is not contiguous");
  }
}

static void verify_nest(const verifier *v, const swi_instr *nest) {
  int stores = 0;
  SWI_EACH(instr, nest->body) {
    require(v, swi_is_scalar(instr), "is a nest with more than scalar instructions");
    stores += instr->kind == SWI_INSTR_STORE;
  }
  if (nest->form == SWI_NEST_PLAIN) return;
  const swi_instr *last = nest->body->last;
  require(v, stores == 1 && last->kind == SWI_INSTR_STORE && !last->arg[1],
          "must end in its one store, with no guard");
  swi_prim prim = nest->prim;
  if (nest->form == SWI_NEST_MAP)
    verify_map(v, nest);
  else if (nest->form == SWI_NEST_REDUCE)
    require(v, prim == SWI_ADD || prim == SWI_MUL || prim == SWI_PMAX || prim == SWI_PMIN,
            "reduces by a primitive with no identity");
  else
    verify_product(v, nest);
}

static void verify_routine(const verifier *v, const swi_instr *routine, int n_in, int n_out) {
  int count = 0;
  SWI_EACH(access, routine->body) {
    require(v, access->kind == (count++ < n_in ? SWI_INSTR_LOAD : SWI_INSTR_STORE),
            "must list its operands, then its results");
  }
  require(v, count == n_in + n_out, "has the wrong number of arrays");
}

static void verify_axes(const verifier *v, const swi_instr *instr) {
  bool has_limit = false;
  for (int i = 0; i < instr->n_axes; i++) {
    const swi_instr *axis = instr->axes[i];
    require(v, axis->kind == SWI_INSTR_AXIS && axis->extent >= 0, "has an axis that is none");
    has_limit |= axis == instr->limited;
  }
  require(v, instr->limited ? has_limit && has_dtype(instr->arg[0], SW_I64) : !instr->arg[0],
          "has a limit without an axis, or the reverse");
}

static void verify_block(verifier *v, const swi_block *block, const swi_instr *owner);

static void verify_bodies(verifier *v, const swi_instr *instr) {
  const swi_instr *function = v->function;
  bool in_parallel = v->in_parallel;
  if (swi_is_function(instr)) v->function = instr;
  v->in_parallel |= instr->parallel;
  for (int i = 0; i < instr->n_axes; i++) {
    const swi_instr *axis = instr->axes[i];
    define(v, axis, instr->body);
    definition_of(v, axis)->fixed =
        axis != instr->limited && axis->extent > 0 && axis->extent != SWI_UNBOUNDED;
  }
  verify_block(v, instr->body, instr);
  if (instr->otherwise) verify_block(v, instr->otherwise, instr);
  for (int i = 0; i < instr->n_axes; i++) definition_of(v, instr->axes[i])->visible = false;
  v->instr = instr;
  v->function = function;
  v->in_parallel = in_parallel;
}

static void verify_services(const verifier *v, const swi_instr *instr) {
  bool uses_threads =
      instr->parallel || instr->kind == SWI_INSTR_KERNEL || instr->form == SWI_NEST_GEMM;
  require(v, !uses_threads || !v->in_parallel, "needs the threads of the loop that it is in");
  require(v,
          !v->unit->standalone ||
              !(uses_threads || instr->form == SWI_NEST_MAP || instr->form == SWI_NEST_PRODUCT),
          "cannot be in standalone code");
}

static void verify_instr(verifier *v, swi_instr *instr, const swi_instr *owner) {
  verify_operands(v, instr);
  verify_services(v, instr);
  require(v, !instr->body == (swi_is_scalar(instr) || instr->kind == SWI_INSTR_EXIT),
          "has a body against its kind");
  if (instr->body) verify_bodies(v, instr);
  swi_instr *const *arg = instr->arg;
  switch (instr->kind) {
  case SWI_INSTR_CONSTANT:
  case SWI_INSTR_AXIS: require(v, false, "may be in no block"); break;
  case SWI_INSTR_AFFINE: require(v, instr->dtype == SW_I64, "is an index, but no i64"); break;
  case SWI_INSTR_OP: verify_op(v, instr); break;
  case SWI_INSTR_FMA:
    for (int k = 0; k < 3; k++)
      require(v, swi_is_float(instr->dtype) && has_dtype(arg[k], instr->dtype),
              "needs three floats of its dtype");
    break;
  case SWI_INSTR_LOAD:
  case SWI_INSTR_STORE: verify_access(v, instr, owner); break;
  case SWI_INSTR_EXIT:
    require(v, owner && owner->kind == SWI_INSTR_LOOP && !owner->parallel, "has no loop to leave");
    require(v, has_dtype(arg[0], SW_BOOL), "tests no bool");
    break;
  case SWI_INSTR_NEST:
    verify_axes(v, instr);
    verify_nest(v, instr);
    break;
  case SWI_INSTR_LOOP:
    verify_axes(v, instr);
    require(v, instr->n_axes == 1, "is a loop, which has one axis");
    require(v, !instr->parallel || swi_has_fixed_steps(instr), "is parallel with unknown steps");
    break;
  case SWI_INSTR_IF:
    require(v, has_dtype(arg[0], SW_BOOL) && instr->otherwise, "needs a bool and two branches");
    break;
  case SWI_INSTR_KERNEL: verify_routine(v, instr, instr->stmt->n_in, instr->stmt->n_out); break;
  case SWI_INSTR_SORT: verify_routine(v, instr, 1, 2); break;
  case SWI_INSTR_FUNCTION: require(v, v->unit->outlined, "is a function before outlining"); break;
  }
}

static void verify_block(verifier *v, const swi_block *block, const swi_instr *owner) {
  SWI_EACH(instr, block) {
    v->instr = instr;
    require(v, !instr->next == (instr == block->last), "disagrees with its block on the last");
    verify_instr(v, instr, owner);
    define(v, instr, block);
  }
  SWI_EACH(instr, block) definition_of(v, instr)->visible = false;
}

void swi_verify_unit(swi_unit *unit, const char *after) {
  verify_block(&(verifier){.unit = unit, .after = after}, &unit->top, NULL);
}
