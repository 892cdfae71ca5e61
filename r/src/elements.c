/* Lazy vectors: ALTREP vectors that copy the elements of an array when R first reads one.
 *
 * Reading a traced or donated value is an error. That is how `if`, `for` and the C code of base R
 * fail loudly in a trace. */
#include "array.h"

static R_altrep_class_t logicals, integers, doubles, bytes;

/* An object's first datum is its owner. Its second is R's NULL, or a pair of the copy and this. */
typedef enum {
  READ,     /* the copy has the array's elements */
  WRITABLE, /* R may have changed it. Much of R asks for this right, and then only reads. */
  NO_DATA,  /* the value has no data, and the copy holds NA */
} copy_state;

static copy_state state_of(SEXP pair) { return (copy_state)INTEGER_ELT(CDR(pair), 0); }
static void set_state(SEXP pair, copy_state state) { SETCDR(pair, Rf_ScalarInteger((int)state)); }

static R_altrep_class_t class_for(SEXPTYPE type) {
  return type == REALSXP ? doubles : type == INTSXP ? integers : type == LGLSXP ? logicals : bytes;
}

SEXPTYPE swr_r_type(sw_value value) {
  sw_dtype bare = sw_bare_storage(value);
  switch (bare ? bare : sw_dtype_of(value)) {
  case SW_BOOL: return LGLSXP;
  case SW_F32:
  case SW_F64: return REALSXP;
  case SW_U32:
  case SW_I64:
  case SW_U64: return bare ? INTSXP : REALSXP;
  default: return INTSXP;
  }
}

SEXP swr_lazy_vector(SEXPTYPE type, SEXP owner) {
  return R_new_altrep(class_for(type), owner, R_NilValue);
}

/* To change the attributes of a long vector, R wraps it in an ALTREP whose first datum it is. */
SEXP swr_unwrapped(SEXP x) {
  int type = TYPEOF(x);
  for (; TYPEOF(x) == type && ALTREP(x); x = R_altrep_data1(x))
    if (R_altrep_inherits(x, class_for((SEXPTYPE)type))) return x;
  return NULL;
}

static R_xlen_t length(SEXP x) {
  SEXP sizes = swr_sizes(swr_owner(x));
  uint64_t count = TYPEOF(x) == RAWSXP ? sizeof(int64_t) : 1;
  for (int i = 0, rank = Rf_length(sizes); i < rank; i++)
    count *= Rf_isReal(sizes) ? (uint64_t)REAL_ELT(sizes, i) : (uint64_t)INTEGER_ELT(sizes, i);
  return (R_xlen_t)count;
}

/* Copying */

static void *start_of(SEXP vector) {
  switch (TYPEOF(vector)) {
  case REALSXP: return REAL(vector);
  case RAWSXP: return RAW(vector);
  default: return INTEGER(vector);
  }
}

static size_t size_of(SEXP vector) {
  int type = TYPEOF(vector);
  size_t each = type == REALSXP ? sizeof(double) : type == RAWSXP ? 1 : sizeof(int);
  return (size_t)XLENGTH(vector) * each;
}

static sw_status read_into(SEXP vector, sw_value array) {
  if (TYPEOF(vector) == RAWSXP) return sw_read(array, RAW(vector), size_of(vector));
  return sw_read_as(array, Rf_isReal(vector) ? SW_F64 : SW_I32, start_of(vector), size_of(vector));
}

bool swr_has_elements(sw_value array, SEXP data) {
  SEXP own = PROTECT(Rf_allocVector((SEXPTYPE)TYPEOF(data), XLENGTH(data)));
  swr_need(read_into(own, array));
  bool same = swr_r_type(array) == (SEXPTYPE)TYPEOF(data) &&
              (!XLENGTH(own) || memcmp(start_of(own), DATAPTR_RO(data), size_of(own)) == 0);
  UNPROTECT(1);
  return same;
}

bool swr_is_overwritten(SEXP x) {
  SEXP pair = R_altrep_data2(x);
  if (Rf_isNull(pair) || state_of(pair) != WRITABLE) return false;
  if (!swr_has_elements(swr_thawed(swr_owner(x)), CAR(pair))) return true;
  set_state(pair, READ);
  return false;
}

static void fill_with_na(SEXP copy) {
  for (R_xlen_t i = 0, count = XLENGTH(copy); i < count; i++) {
    switch (TYPEOF(copy)) {
    case REALSXP: REAL(copy)[i] = NA_REAL; break;
    case RAWSXP: RAW(copy)[i] = 0; break;
    default: INTEGER(copy)[i] = NA_INTEGER;
    }
  }
}

static SEXP make_copy(void *x) {
  sw_value value = swr_thawed(swr_owner(x));
  SEXP copy = PROTECT(Rf_allocVector((SEXPTYPE)TYPEOF(x), length(x)));
  SEXP pair = PROTECT(Rf_cons(copy, R_NilValue));
  sw_status status = sw_kind_of(value) == SW_KIND_ARRAY ? read_into(copy, value) : SW_ERR_STALE;
  if (status == SW_ERR_STALE) {
    fill_with_na(copy);
    /* The bytes are an attribute, and the object that has it answers for them. */
    set_state(pair, TYPEOF(x) == RAWSXP ? READ : NO_DATA);
  } else {
    swr_need(status);
    set_state(pair, READ);
  }
  R_set_altrep_data2(x, pair);
  UNPROTECT(2);
  return pair;
}

/* Refusing */

static SEXP raise_any_error(void *data) {
  (void)data;
  Rf_error("no elements");
}

static SEXP explain(SEXP error, void *arguments) {
  return swr_call_r("explain_refusal", Rf_cons(error, arguments));
}

/* Returns only if the reader needs no numbers, as when it describes a call or saves a workspace. */
static void check_reader(bool traced) {
  SEXP reason = PROTECT(Rf_mkString(traced ? "traced" : "donated"));
  SEXP frame = PROTECT(swr_call_r("refused_reader", R_NilValue));
  /* R tells of an assignment under way, such as `x[1] <- p`, in its errors and nowhere else. */
  if (!Rf_isNull(frame))
    R_withCallingErrorHandler(raise_any_error, NULL, explain, PROTECT(Rf_list2(reason, frame)));
  UNPROTECT(2);
}

/* The methods */

static void *data_pointer(SEXP x, Rboolean writeable) {
  /* This comes first, since a traced value may stand for more than memory holds. */
  bool traced = sw_kind_of(swr_owned(swr_owner(x))) == SW_KIND_TRACED;
  if (traced) check_reader(true);
  SEXP pair = R_altrep_data2(x);
  if (Rf_isNull(pair)) pair = swr_enter("as_array", make_copy, x);

  copy_state state = state_of(pair);
  if (state == READ && writeable) set_state(pair, WRITABLE);
  if (state == NO_DATA && !traced) check_reader(false);
  /* Version 2 of R's format stores the NA, and after them the attributes. */
  if (state == NO_DATA) swr_mark_spent(x);
  /* chol2inv() reads the first element of an empty vector, and R's own have one to spare. */
  static double spare;
  return XLENGTH(CAR(pair)) ? start_of(CAR(pair)) : &spare;
}

/* R's defaults for these would ask for the right to write. */
static int logical_at(SEXP x, R_xlen_t i) { return LOGICAL_RO(x)[i]; }
static int integer_at(SEXP x, R_xlen_t i) { return INTEGER_RO(x)[i]; }
static double double_at(SEXP x, R_xlen_t i) { return REAL_RO(x)[i]; }

/* R duplicates `x` before each `x[i] <- value`, so this copies only what R may have changed. */
static SEXP duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  SEXP twin = PROTECT(swr_lazy_vector((SEXPTYPE)TYPEOF(x), swr_owner(x)));
  SEXP pair = R_altrep_data2(x);
  if (!Rf_isNull(pair) && state_of(pair) == WRITABLE)
    R_set_altrep_data2(twin, Rf_cons(Rf_duplicate(CAR(pair)), CDR(pair)));
  UNPROTECT(1);
  return twin;
}

static R_altrep_class_t with_methods(R_altrep_class_t class) {
  R_set_altrep_Length_method(class, length);
  R_set_altrep_Duplicate_method(class, duplicate);
  R_set_altvec_Dataptr_method(class, data_pointer);
  return class;
}

/* Saved arrays hold these names. No class names the shared library, or R would take its methods
 * away from the arrays that outlive the package's namespace. */
void swr_init_elements(void) {
  logicals = with_methods(R_make_altlogical_class("logical_array", "swage", NULL));
  integers = with_methods(R_make_altinteger_class("integer_array", "swage", NULL));
  doubles = with_methods(R_make_altreal_class("double_array", "swage", NULL));
  bytes = with_methods(R_make_altraw_class("bits", "swage", NULL));
  R_set_altlogical_Elt_method(logicals, logical_at);
  R_set_altinteger_Elt_method(integers, integer_at);
  R_set_altreal_Elt_method(doubles, double_at);
  swr_set_saving_methods(logicals);
  swr_set_saving_methods(integers);
  swr_set_saving_methods(doubles);
  swr_init_saving();
}
