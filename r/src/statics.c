/* R objects inside the library's trees: static leaves, and the labels of lists. */
#include "glue.h"

/* Hashing. Identical objects must agree, and others need not differ. So a hash looks at a sample of
 * a large object, and a call with one for a static argument stays cheap. */

enum { SAMPLE_SIZE = 256 };

typedef struct {
  SEXP object;
  uint64_t hash;
  int budget; /* of nodes and elements */
} hashing;

static void mix(hashing *h, uint64_t word) {
  h->hash = (h->hash ^ word) * 0x9E3779B97F4A7C15U + 1;
  h->hash ^= h->hash >> 29;
}

/* identical() compares text whatever its encoding. */
static void mix_string(hashing *h, SEXP string) {
  const char *text = Rf_getCharCE(string) == CE_BYTES ? CHAR(string) : Rf_translateCharUTF8(string);
  for (size_t i = 0, size = strlen(text); i < size; i += size / SAMPLE_SIZE + 1)
    mix(h, (unsigned char)text[i]);
}

static void mix_double(hashing *h, double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  mix(h, bits);
}

static void mix_object(hashing *h, SEXP x);

static void mix_element(hashing *h, SEXP x, R_xlen_t i) {
  switch (TYPEOF(x)) {
  case LGLSXP: mix(h, (uint64_t)LOGICAL_ELT(x, i)); break;
  case INTSXP: mix(h, (uint64_t)INTEGER_ELT(x, i)); break;
  case REALSXP: mix_double(h, REAL_ELT(x, i)); break;
  case CPLXSXP: mix_double(h, COMPLEX_ELT(x, i).r + COMPLEX_ELT(x, i).i); break;
  case RAWSXP: mix(h, RAW_ELT(x, i)); break;
  case STRSXP: mix_string(h, STRING_ELT(x, i)); break;
  default: mix_object(h, VECTOR_ELT(x, i));
  }
}

static void mix_vector(hashing *h, SEXP x) {
  R_xlen_t count = XLENGTH(x);
  mix(h, (uint64_t)count);
  if (ANY_ATTRIB(x)) {
    mix_object(h, Rf_getAttrib(x, R_ClassSymbol));
    /* Its elements may not exist. */
    if (swr_is_array_object(x)) return;
  }
  for (R_xlen_t i = 0; i < count && h->budget-- > 0; i += count / SAMPLE_SIZE + 1)
    mix_element(h, x, i);
  if (ANY_ATTRIB(x)) mix_object(h, Rf_getAttrib(x, R_NamesSymbol));
}

static void mix_object(hashing *h, SEXP x) {
  int type = TYPEOF(x);
  mix(h, (uint64_t)type);
  if (type == SYMSXP || type == ENVSXP || type == BUILTINSXP) {
    mix(h, (uintptr_t)x);
  } else if (type == CLOSXP && h->budget-- > 0) {
    mix_object(h, R_ClosureEnv(x));
    mix_object(h, R_ClosureExpr(x));
  } else if (type == LANGSXP || type == LISTSXP) {
    for (; x != R_NilValue && h->budget-- > 0; x = CDR(x)) mix_object(h, CAR(x));
  } else if (Rf_isVector(x) && h->budget-- > 0) {
    mix_vector(h, x);
  }
}

uint64_t swr_hash(SEXP x) {
  hashing h = {.budget = SAMPLE_SIZE};
  mix_object(&h, x);
  return h.hash;
}

/* What the library calls. R computes the elements of some vectors, and may fail at that. */

static SEXP compute_hash(void *data) {
  hashing *h = data;
  h->hash = swr_hash(h->object);
  return R_NilValue;
}

static uint64_t hash_static(const void *payload) {
  hashing h = {.object = (SEXP)payload};
  swr_guard(compute_hash, &h);
  return h.hash;
}

typedef struct {
  SEXP a, b;
  bool identical;
} comparison;

static SEXP compare(void *data) {
  comparison *c = data;
  c->identical = R_compute_identical(c->a, c->b, SWR_IDENTICAL_BITS);
  return R_NilValue;
}

static bool equal_static(const void *a, const void *b) {
  comparison c = {(SEXP)a, (SEXP)b, false};
  return a == b || (swr_guard(compare, &c) && c.identical);
}

/* Static leaves */

static const sw_static_class r_objects = {sizeof r_objects, hash_static, equal_static, NULL};

sw_value swr_static(SEXP x) {
  swr_lend(x);
  return sw_static(&r_objects, x);
}

SEXP swr_static_object(sw_value leaf) { return sw_static_payload(leaf, &r_objects); }

/* Labels. R_ReleaseObject() searches all that is preserved, so they have a doubly linked list of
 * their own. A cell has the one before it as its CAR, and the label as its TAG. */

static SEXP first_cell;

void swr_init_statics(void) {
  first_cell = Rf_cons(R_NilValue, R_NilValue);
  R_PreserveObject(first_cell);
}

static SEXP link_label(SEXP label) {
  SEXP next = CDR(first_cell);
  PROTECT(label);
  SEXP cell = SETCDR(first_cell, Rf_cons(first_cell, next));
  SET_TAG(cell, label);
  if (next != R_NilValue) SETCAR(next, cell);
  UNPROTECT(1);
  return cell;
}

static void unlink_label(void *cell) {
  SEXP before = CAR(cell), next = CDR(cell);
  SETCDR(before, next);
  if (next != R_NilValue) SETCAR(next, before);
}

static uint64_t hash_label(const void *cell) { return hash_static(TAG((SEXP)cell)); }

static bool equal_label(const void *a, const void *b) {
  return equal_static(TAG((SEXP)a), TAG((SEXP)b));
}

static const sw_static_class labels = {sizeof labels, hash_label, equal_label, unlink_label};

sw_value swr_with_label(sw_value list, SEXP label) {
  return swr_checked(sw_with_label(list, sw_static(&labels, link_label(label))));
}

SEXP swr_label(sw_value list) {
  SEXP cell = sw_static_payload(sw_label(list), &labels);
  return cell ? TAG(cell) : NULL;
}
