/* Whether plain R code can reach a traced value. Code that cannot is left to R, which runs it at
 * full speed and by all its own rules. traceable() asks at every call, so this is not written in R.
 *
 * The search goes from names to their values, and on into lists and the user's functions. To miss
 * a traced value is safe, since reading one is an error. To miss an assignment is not, for the
 * evaluator must merge it after a branch. So an environment counts as traced, and so do `<<-` and
 * the other `watched` functions. */
#include "glue.h"

enum { MAX_FUNCTIONS = 256 };

typedef struct {
  SEXP watched;
  bool thorough; /* whether to go on after a find */
  bool found;
  SEXP assigned; /* the tail of this cell lists the names that the code assigns */
  int n_functions;
  SEXP functions[MAX_FUNCTIONS]; /* those already searched */
} search;

/* Where the code is, relative to that which the search began with. */
typedef struct {
  SEXP env;
  bool in_function, in_loop;
} place;

static void search_code(search *s, SEXP code, place at);

static bool is_over(const search *s) { return s->found && !s->thorough; }

static bool is_named(SEXP x, const char *name) {
  return TYPEOF(x) == SYMSXP && strcmp(CHAR(PRINTNAME(x)), name) == 0;
}

static bool is_package(SEXP env) {
  return R_IsNamespaceEnv(env) || R_IsPackageEnv(env) || env == R_BaseEnv || env == R_EmptyEnv;
}

/* By identity, since tests run in a copy of the namespace. */
static bool is_ours(SEXP env) {
  return Rf_topenv(R_NilValue, env) == R_getRegisteredNamespace("swage");
}

/* Variables */

static SEXP apply_to(const char *function, SEXP argument, SEXP frame) {
  SEXP primitive = R_getVarEx(Rf_install(function), R_BaseEnv, FALSE, R_NilValue);
  SEXP result = Rf_eval(PROTECT(Rf_lang2(primitive, argument)), frame);
  UNPROTECT(1);
  return result;
}

static SEXP evaluate_pair(void *pair) { return Rf_eval(CAR(pair), CDR(pair)); }

static SEXP give_nothing(SEXP error, void *unused) {
  (void)error;
  (void)unused;
  return R_MissingArg;
}

/* The value of a name that `frame` binds; R_MissingArg for an argument that has none. */
static SEXP value_in(SEXP name, SEXP frame) {
  if (frame == R_GlobalEnv || is_package(frame) || !Rf_asLogical(apply_to("missing", name, frame)))
    return Rf_eval(name, frame);
  if (apply_to("substitute", name, frame) == R_MissingArg) return R_MissingArg;
  /* It has a default, or comes from an argument of the caller's, which may have one. */
  SEXP value = R_tryCatchError(evaluate_pair, PROTECT(Rf_cons(name, frame)), give_nothing, NULL);
  UNPROTECT(1);
  return value;
}

static SEXP frame_with(SEXP name, SEXP env) {
  while (env != R_EmptyEnv && !R_existsVarInFrame(env, name)) env = R_ParentEnv(env);
  return env;
}

SEXP swr_variable(SEXP name, SEXP frame, SEXP otherwise) {
  SEXP value = R_existsVarInFrame(frame, name) ? value_in(name, frame) : R_MissingArg;
  return value == R_MissingArg ? otherwise : value;
}

/* Values */

static bool is_traced(SEXP x) {
  return swr_is_stand_in(x) || swr_is_array_object(x) || Rf_inherits(x, "swage_pending");
}

static bool holds_traced(SEXP x) {
  if (is_traced(x)) return true;
  R_CheckStack();
  for (R_xlen_t i = 0; TYPEOF(x) == VECSXP && i < XLENGTH(x); i++)
    if (holds_traced(VECTOR_ELT(x, i))) return true;
  return false;
}

SEXP swr_holds_traced(SEXP x) { return Rf_ScalarLogical(holds_traced(x)); }

/* As in `attr(value, "gradient") <- slope`, or in the slot of an S4 object. */
static bool has_traced_attribute(SEXP x) {
  if (!Rf_isVector(x) && !Rf_isS4(x)) return false;
  bool found = holds_traced(PROTECT(apply_to("attributes", x, R_BaseEnv)));
  UNPROTECT(1);
  return found;
}

static void search_function(search *s, SEXP f) {
  for (R_xlen_t i = 0; i < XLENGTH(s->watched); i++) s->found |= VECTOR_ELT(s->watched, i) == f;
  if (TYPEOF(f) != CLOSXP) return;
  SEXP env = R_ClosureEnv(f);
  bool ours = is_ours(env);
  s->found |= ours || s->n_functions == MAX_FUNCTIONS;
  if (ours || s->n_functions == MAX_FUNCTIONS) return;
  for (int i = 0; i < s->n_functions; i++)
    if (s->functions[i] == f) return;
  /* A package's own functions see only their arguments. */
  if (R_IsNamespaceEnv(env)) return;
  s->functions[s->n_functions++] = f;
  if (Rf_asLogical(swr_in_base_r(env))) {
    /* Of those that R makes, the result of Vectorize() holds a function of the user's. */
    SEXP name = Rf_install("FUN");
    if (R_existsVarInFrame(env, name)) search_code(s, name, (place){.env = env});
    return;
  }
  place inside = {env, .in_function = true};
  for (SEXP formal = R_ClosureFormals(f); formal != R_NilValue; formal = CDR(formal))
    search_code(s, CAR(formal), inside);
  search_code(s, R_ClosureExpr(f), inside);
}

static void search_value(search *s, SEXP x) {
  s->found |= is_traced(x) || (TYPEOF(x) == ENVSXP && !is_package(x));
  /* An object of a reference class keeps its environment there. */
  s->found |= Rf_isS4(x) && TYPEOF(Rf_getAttrib(x, Rf_install(".xData"))) == ENVSXP;
  if (Rf_isFunction(x)) search_function(s, x);
  if (!is_over(s) && ANY_ATTRIB(x)) s->found |= has_traced_attribute(x);
  if (TYPEOF(x) != VECSXP) return;
  R_CheckStack();
  for (R_xlen_t i = 0; i < XLENGTH(x) && !is_over(s); i++) search_value(s, VECTOR_ELT(x, i));
}

/* Code */

static bool is_dots(SEXP name) {
  const char *text = CHAR(PRINTNAME(name));
  return name == R_DotsSymbol || (strncmp(text, "..", 2) == 0 && text[2] >= '1' && text[2] <= '9');
}

static void search_name(search *s, SEXP name, place at, bool is_called) {
  if (name == R_MissingArg) return;
  /* What dots hold may be code for a formula or a data frame, which must not be evaluated. */
  if (is_dots(name)) {
    s->found |= frame_with(R_DotsSymbol, at.env) != R_EmptyEnv;
    return;
  }
  for (SEXP env = frame_with(name, at.env); env != R_EmptyEnv;
       env = frame_with(name, R_ParentEnv(env))) {
    SEXP value = PROTECT(value_in(name, env));
    bool is_it = !is_called || Rf_isFunction(value) || Rf_inherits(value, "swage_pending");
    if (is_it) search_value(s, value);
    UNPROTECT(1);
    if (is_it) return;
  }
}

static void search_each(search *s, SEXP codes, place at) {
  for (; codes != R_NilValue && !is_over(s); codes = CDR(codes)) search_code(s, CAR(codes), at);
}

static void note_assigned(search *s, SEXP target, place at) {
  while (TYPEOF(target) == LANGSXP) target = CADR(target);
  if (!at.in_function) SETCDR(s->assigned, Rf_cons(target, CDR(s->assigned)));
}

/* The functions that are given by name, as in sapply(x, "f"). */
static void search_callbacks(search *s, SEXP code, place at) {
  static const char *const callers[] = {"apply",  "lapply", "Map",    "mapply", "outer",
                                        "Reduce", "sapply", "tapply", "vapply"};
  bool calls_back = false;
  for (int i = 0; i < SWR_COUNT(callers); i++) calls_back |= is_named(CAR(code), callers[i]);
  for (SEXP args = CDR(code); calls_back && args != R_NilValue; args = CDR(args)) {
    SEXP text = CAR(args);
    if (TYPEOF(text) == STRSXP && XLENGTH(text) == 1 && LENGTH(STRING_ELT(text, 0)))
      search_name(s, Rf_installTrChar(STRING_ELT(text, 0)), at, true);
  }
}

static void search_call(search *s, SEXP code, place at) {
  SEXP head = CAR(code), args = CDR(code);
  if (is_named(head, "quote") || is_named(head, "~") || is_named(head, "missing")) return;
  if (is_named(head, "function")) {
    at.in_function = true;
    search_each(s, CAR(args), at);
    search_code(s, CADR(args), at);
  } else if (is_named(head, "<-") || is_named(head, "=")) {
    note_assigned(s, CAR(args), at);
    search_each(s, TYPEOF(CAR(args)) == LANGSXP ? args : CDR(args), at);
  } else if (is_named(head, "for") || is_named(head, "while") || is_named(head, "repeat")) {
    if (is_named(head, "for")) note_assigned(s, CAR(args), at);
    at.in_loop = true;
    search_each(s, is_named(head, "for") ? CDR(args) : args, at);
  } else if (is_named(head, "break") || is_named(head, "next")) {
    s->found |= !at.in_loop;
  } else if (is_named(head, "$") || is_named(head, "@")) {
    search_code(s, CAR(args), at);
  } else if (is_named(head, "::") || is_named(head, ":::")) {
    SEXP value = R_tryCatchError(evaluate_pair, PROTECT(Rf_cons(code, at.env)), give_nothing, NULL);
    search_value(s, PROTECT(value));
    UNPROTECT(2);
  } else {
    s->found |= is_named(head, "return") && !at.in_function;
    if (TYPEOF(head) == SYMSXP)
      search_name(s, head, at, true);
    else
      search_code(s, head, at);
    search_each(s, args, at);
    if (!is_over(s)) search_callbacks(s, code, at);
  }
}

static void search_code(search *s, SEXP code, place at) {
  R_CheckStack();
  if (TYPEOF(code) == LANGSXP)
    search_call(s, code, at);
  else if (TYPEOF(code) == SYMSXP)
    search_name(s, code, at, false);
  else
    search_value(s, code);
}

SEXP swr_reach(SEXP code, SEXP env, SEXP watched, SEXP thorough) {
  search s = {watched, Rf_asLogical(thorough), .assigned = PROTECT(Rf_list1(R_NilValue))};
  search_code(&s, code, (place){.env = env});
  SEXP assigned = s.found ? R_NilValue : Rf_PairToVectorList(CDR(s.assigned));
  UNPROTECT(1);
  return assigned;
}

SEXP swr_evaluate(SEXP code, SEXP env) { return Rf_eval(code, env); }

SEXP swr_is_same_object(SEXP a, SEXP b) { return Rf_ScalarLogical(a == b); }
