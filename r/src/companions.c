/* The R objects that go with the programs of a jitted function: their keys, and the watches on the
 * variables that they read (R/variables.R). Here the keys of a call are the list of its static
 * values and labels.
 *
 * The library does not protect keys, and does not tell which it evicts. So they pile up here, and
 * those that have left the cache are dropped once as many have come as it had. That takes constant
 * amortised time.
 *
 * One watch is common to all programs. A key may lead to further variables, as a static closure
 * does. Those have a watch of their own, in a hash table by keys, so a call checks only what its
 * own program has read. */
#include "companions.h"

enum {
  KEYS,         /* a pairlist with the latest first */
  COMMON_WATCH, /* R's NULL while the programs are not to be trusted */
  OWN_WATCHES,  /* R's NULL, or a list of buckets: pairlists of watches, tagged with their keys */
  CHECKED,      /* the table, if all of it has been checked before the trace under way */
  TALLY,
  COMPANION_COUNT
};
/* The items of the tally: the programs at the last trimming, and the traces since. */
enum { KEPT, ADDED, TALLY_SIZE };

/* More than a cache of the default size has. */
enum { FEW_BUCKETS = 256 };

SEXP swr_new_companions(void) {
  SEXP companions = PROTECT(Rf_allocVector(VECSXP, COMPANION_COUNT));
  int *tally = INTEGER(SET_VECTOR_ELT(companions, TALLY, Rf_allocVector(INTSXP, TALLY_SIZE)));
  tally[KEPT] = tally[ADDED] = 0;
  UNPROTECT(1);
  return companions;
}

static int *tally_of(SEXP companions) { return INTEGER(VECTOR_ELT(companions, TALLY)); }

/* Keys */

/* Adds the static values and labels in `tree` to the tail of the cell `found`. */
static void collect_keys(sw_value tree, SEXP found) {
  bool is_list = sw_kind_of(swr_checked(tree)) == SW_KIND_LIST;
  SEXP key = is_list ? swr_label(tree) : swr_static_object(tree);
  if (key) SETCDR(found, Rf_cons(key, CDR(found)));
  for (int i = 0; is_list && i < sw_length(tree); i++) collect_keys(sw_at(tree, i), found);
}

static SEXP keys_of(sw_value argument) {
  SEXP found = PROTECT(Rf_list1(R_NilValue));
  collect_keys(argument, found);
  SEXP keys = Rf_PairToVectorList(CDR(found));
  UNPROTECT(1);
  return keys;
}

void swr_hold_keys(SEXP companions, sw_value argument) {
  SET_VECTOR_ELT(companions, KEYS, Rf_cons(keys_of(argument), VECTOR_ELT(companions, KEYS)));
}

SEXP swr_held_keys(SEXP companions) { return VECTOR_ELT(companions, KEYS); }

/* The table of own watches */

static R_xlen_t bucket_for(SEXP table, SEXP keys) {
  return (R_xlen_t)(swr_hash(keys) % (uint64_t)XLENGTH(table));
}

/* The cell with the watch for `keys`, or R's NULL. */
static SEXP find_cell(SEXP table, SEXP keys) {
  SEXP cell = Rf_isNull(table) ? R_NilValue : VECTOR_ELT(table, bucket_for(table, keys));
  while (!Rf_isNull(cell) && !R_compute_identical(TAG(cell), keys, SWR_IDENTICAL_BITS))
    cell = CDR(cell);
  return cell;
}

/* Gives the table, which is made if need be, with room until a cache of `kept` is next trimmed. */
static SEXP with_watch(SEXP table, int kept, SEXP keys, SEXP watch) {
  SEXP cell = find_cell(table, keys);
  if (!Rf_isNull(cell)) SETCAR(cell, watch);
  if (!Rf_isNull(cell) || !Rf_length(watch)) return table;
  table = PROTECT(Rf_isNull(table) ? Rf_allocVector(VECSXP, 2 * (R_xlen_t)kept + 1) : table);
  R_xlen_t bucket = bucket_for(table, keys);
  SET_TAG(SET_VECTOR_ELT(table, bucket, Rf_cons(watch, VECTOR_ELT(table, bucket))), keys);
  UNPROTECT(1);
  return table;
}

/* Whether `test` holds for every watch in the table. */
static bool all_watches(SEXP table, bool (*test)(SEXP watch)) {
  PROTECT(table);
  bool holds = true;
  for (int i = 0; holds && i < Rf_length(table); i++)
    for (SEXP cell = VECTOR_ELT(table, i); holds && !Rf_isNull(cell); cell = CDR(cell))
      holds = test(CAR(cell));
  UNPROTECT(1);
  return holds;
}

/* Watching */

bool swr_is_up_to_date(SEXP companions, sw_value argument) {
  if (!swr_unchanged(VECTOR_ELT(companions, COMMON_WATCH))) return false;
  if (Rf_isNull(VECTOR_ELT(companions, OWN_WATCHES))) return true;
  SEXP keys = PROTECT(keys_of(argument));
  SEXP cell = find_cell(VECTOR_ELT(companions, OWN_WATCHES), keys);
  UNPROTECT(1);
  return Rf_isNull(cell) || swr_unchanged(CAR(cell));
}

/* What a trace assigns is no change, also for the programs of other keys. To tell that from a
 * change takes a look at all their watches before the trace, and another after it. A large cache
 * does without, at the price of needless traces where one key assigns what another reads. */
bool swr_are_others_up_to_date(SEXP companions) {
  SEXP table = VECTOR_ELT(companions, OWN_WATCHES);
  if (Rf_length(table) > FEW_BUCKETS) table = R_NilValue;
  return all_watches(SET_VECTOR_ELT(companions, CHECKED, table), swr_unchanged);
}

void swr_set_watches(SEXP companions, SEXP common, SEXP keys, SEXP own) {
  all_watches(VECTOR_ELT(companions, CHECKED), swr_accept_changes);
  SET_VECTOR_ELT(companions, CHECKED, R_NilValue);
  SEXP table = VECTOR_ELT(companions, OWN_WATCHES);
  SET_VECTOR_ELT(companions, OWN_WATCHES, with_watch(table, tally_of(companions)[KEPT], keys, own));
  SET_VECTOR_ELT(companions, COMMON_WATCH, common);
}

void swr_distrust(SEXP companions) { SET_VECTOR_ELT(companions, COMMON_WATCH, R_NilValue); }

void swr_forget_watches(SEXP companions) {
  for (int i = COMMON_WATCH; i <= CHECKED; i++) SET_VECTOR_ELT(companions, i, R_NilValue);
  tally_of(companions)[KEPT] = 0;
}

/* Trimming */

void swr_trim_if_due(SEXP companions, sw_fn jitted) {
  int *tally = tally_of(companions);
  if (++tally[ADDED] < tally[KEPT]) return;
  sw_value arguments = swr_checked(sw_jit_cache_keys(jitted));
  int kept = sw_length(arguments);
  SEXP former = PROTECT(VECTOR_ELT(companions, OWN_WATCHES));
  SEXP rest = PROTECT(Rf_allocList(kept)), held = rest, table = R_NilValue;
  PROTECT_INDEX place;
  PROTECT_WITH_INDEX(table, &place);
  for (int i = 0; i < kept; i++, rest = CDR(rest)) {
    SEXP keys = SETCAR(rest, keys_of(sw_at(arguments, i))), cell = find_cell(former, keys);
    if (!Rf_isNull(cell)) REPROTECT(table = with_watch(table, kept, keys, CAR(cell)), place);
  }
  SET_VECTOR_ELT(companions, KEYS, held);
  SET_VECTOR_ELT(companions, OWN_WATCHES, table);
  tally[KEPT] = kept;
  tally[ADDED] = 0;
  UNPROTECT(3);
}
