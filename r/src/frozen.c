/* Small arrays live in R's own memory, frozen: as the bytes that sw_freeze() gives.
 *
 * To own a handle, an R object needs a finalizer. R keeps such an object for one more collection,
 * which scatters its heap, and that costs several times as much as an operation on a small array.
 * Bytes need no finalizer, and a result that is never used costs one copy.
 *
 * A use thaws the array. Its handle then stays, so that further uses are free, and so that a trace
 * or a donation sees one array. A list holds the thawed arrays, and when it is long they are all
 * frozen again. One that is used even after that has a long life, and gets a finalizer after all.
 *
 * Every small array is frozen at birth, which makes a view of it compact. So its layout, and with
 * that the order of a sum, does not depend on when it is used. */
#include "array.h"

enum { MAX_FROZEN_BYTES = 2048, MANY_THAWED = 256 };

/* What a frozen array's owner protects: a raw vector of one flag, and then the library's bytes. */
enum { IS_OLD, FIRST_BYTE };

/* The tail of this cell lists the owners of thawed arrays. */
static SEXP thawed;
static R_xlen_t thawed_count;

void swr_init_frozen(void) {
  thawed = Rf_cons(R_NilValue, R_NilValue);
  R_PreserveObject(thawed);
}

SEXP swr_array_owner(sw_value array, SEXP sizes) {
  size_t size = sw_freeze(array, NULL, 0);
  bool is_small = size > 0 && size <= MAX_FROZEN_BYTES;
  SEXP ice = PROTECT(is_small ? Rf_allocVector(RAWSXP, FIRST_BYTE + (R_xlen_t)size) : R_NilValue);
  SEXP owner = PROTECT(R_MakeExternalPtr(NULL, sizes, ice));
  if (is_small) {
    Rbyte *bytes = RAW(ice);
    bytes[IS_OLD] = false;
    sw_freeze(array, bytes + FIRST_BYTE, size);
  } else {
    swr_own(owner, array);
  }
  UNPROTECT(2);
  return owner;
}

static size_t frozen_size(SEXP ice) { return (size_t)XLENGTH(ice) - FIRST_BYTE; }

static void own_for_good(SEXP owner, sw_value array) {
  swr_own(owner, array);
  R_SetExternalPtrProtected(owner, R_NilValue);
}

sw_value swr_thawed(SEXP owner) {
  sw_value array = swr_owned(owner);
  if (array.id) return array;
  SEXP ice = R_ExternalPtrProtected(owner);
  if (TYPEOF(ice) != RAWSXP) return array;

  array = swr_checked(sw_thaw(RAW(ice) + FIRST_BYTE, frozen_size(ice)));
  if (RAW(ice)[IS_OLD]) {
    own_for_good(owner, array);
  } else {
    SETCDR(thawed, Rf_cons(owner, CDR(thawed)));
    thawed_count++;
    swr_hold(owner, array);
  }
  return array;
}

static void freeze_again(SEXP owner, bool is_old) {
  SEXP ice = R_ExternalPtrProtected(owner);
  sw_value array = swr_owned(owner);
  /* The bytes are written anew, since the array may have been donated. */
  sw_freeze(array, RAW(ice) + FIRST_BYTE, frozen_size(ice));
  RAW(ice)[IS_OLD] = is_old;
  swr_let_go(owner);
  /* A graph that has captured the array must see it being donated, so the two stay one. */
  if (sw_kind_of(array) == SW_KIND_ARRAY) own_for_good(owner, array);
}

static void freeze_thawed(bool are_old) {
  while (thawed_count > 0) {
    SEXP owner = PROTECT(CADR(thawed));
    SETCDR(thawed, CDDR(thawed));
    thawed_count--;
    freeze_again(owner, are_old);
    UNPROTECT(1);
  }
}

void swr_freeze_if_due(void) {
  if (thawed_count >= MANY_THAWED && swr_is_idle()) freeze_thawed(true);
}

int64_t swr_live_handles(void) {
  if (swr_task_depth() == 0) freeze_thawed(false);
  return sw_live_handles();
}
