/* Who keeps what alive: R objects that own handles, and handles that borrow R objects. */
#include "glue.h"

_Static_assert(sizeof(void *) >= sizeof(uint64_t), "an external pointer holds a handle");

/* The tail of this cell lists what is on loan. */
static SEXP loans;
static SEXP handle_tag;

void swr_init_ownership(void) {
  handle_tag = Rf_install("swage_handle");
  loans = Rf_cons(R_NilValue, R_NilValue);
  R_PreserveObject(loans);
}

void swr_lend(SEXP x) { SETCDR(loans, Rf_cons(x, CDR(loans))); }

void swr_end_loans_if_idle(void) {
  if (swr_is_idle()) SETCDR(loans, R_NilValue);
}

sw_value swr_owned(SEXP owner) { return (sw_value){(uintptr_t)R_ExternalPtrAddr(owner)}; }

void swr_let_go(SEXP owner) {
  sw_value value = swr_owned(owner);
  R_ClearExternalPtr(owner);
  if (value.id) sw_release(value);
}

void swr_hold(SEXP owner, sw_value value) {
  swr_need(sw_keep(value));
  swr_let_go(owner);
  R_SetExternalPtrAddr(owner, (void *)(uintptr_t)value.id);
}

void swr_own(SEXP owner, sw_value value) {
  /* The finalizer comes first, since registering it may fail. */
  if (!swr_owned(owner).id) R_RegisterCFinalizerEx(owner, swr_let_go, FALSE);
  swr_hold(owner, value);
}

SEXP swr_handle_object(sw_value value) {
  SEXP owner = PROTECT(R_MakeExternalPtr(NULL, handle_tag, CDR(loans)));
  swr_own(owner, value);
  UNPROTECT(1);
  return owner;
}

bool swr_is_handle_object(SEXP x) {
  return TYPEOF(x) == EXTPTRSXP && R_ExternalPtrTag(x) == handle_tag;
}

/* The collector */

enum { COLLECTION_FLOOR = 128 << 20 };

static void collect_young(void) {
  SEXP no = Rf_ScalarLogical(FALSE);
  Rf_eval(PROTECT(Rf_lang4(Rf_install("gc"), no, no, no)), R_BaseEnv);
  UNPROTECT(1);
}

void swr_collect_if_due(void) {
  static int64_t threshold = COLLECTION_FLOOR;
  if (sw_live_bytes() <= threshold) return;
  /* Most garbage is young, and a full collection takes ten times as long. */
  collect_young();
  bool full = sw_live_bytes() > threshold / 4 * 3;
  if (full) R_gc();
  int64_t doubled = 2 * sw_live_bytes();
  /* What outlives a young collection may be old garbage, so only a full one can raise the bar. */
  if (full || doubled < threshold)
    threshold = doubled > COLLECTION_FLOOR ? doubled : COLLECTION_FLOOR;
}

bool swr_reclaim(void) {
  int64_t before = sw_live_bytes();
  R_gc();
  return sw_live_bytes() < before;
}
