/* Free variable analysis of R code: the names that a function may look up outside its own frame.
 *
 * A name is local only where it is assigned for certain. So `k` is free in `k <- k + 1` and in
 * `if (a) k <- 1; k`, and is not in `k <- 1; k`. One name too many costs a needless trace, and one
 * too few a wrong result. */
#include "glue.h"

/* A set that grows at its head, so that branches share what came before them. */
typedef struct local {
  const struct local *rest;
  SEXP symbol;
} local;

enum { VARIABLES, FUNCTIONS, CONSTANTS };

static const local *scan(SEXP found, SEXP code, const local *locals, bool value_is_used);

static bool is_local(SEXP symbol, const local *locals) {
  while (locals && locals->symbol != symbol) locals = locals->rest;
  return locals != NULL;
}

static const local *with_local(SEXP symbol, const local *locals) {
  if (is_local(symbol, locals)) return locals;
  local *added = SWR_SCRATCH(local, 1);
  *added = (local){locals, symbol};
  return added;
}

static void note(SEXP found, int kind, SEXP x) {
  SET_VECTOR_ELT(found, kind, Rf_cons(x, VECTOR_ELT(found, kind)));
}

/* Whether `code` calls one of `names`, each of which has a space on both sides. */
static bool calls(SEXP code, const char *names) {
  if (TYPEOF(code) != LANGSXP || !Rf_isSymbol(CAR(code))) return false;
  const char *name = CHAR(PRINTNAME(CAR(code)));
  for (const char *at = strstr(names, name); at; at = strstr(at + 1, name))
    if (at > names && at[-1] == ' ' && at[strlen(name)] == ' ') return true;
  return false;
}

static bool is_name(SEXP x) { return Rf_isString(x) && XLENGTH(x) == 1 && *CHAR(STRING_ELT(x, 0)); }

/* The symbol that `x` is or spells; else NULL. */
static SEXP as_symbol(SEXP x) {
  if (is_name(x)) return Rf_installTrChar(STRING_ELT(x, 0));
  return Rf_isSymbol(x) && x != R_MissingArg ? x : NULL;
}

/* Reading variables */

/* The `k` of e$k or e[["k"]]; else NULL. */
static SEXP field_of(SEXP code) {
  bool selects = calls(code, " $ ") || (calls(code, " [[ ") && is_name(CADDR(code)));
  return selects ? as_symbol(CADDR(code)) : NULL;
}

static SEXP variable_of(SEXP code) {
  if (calls(code, " globalenv ")) return Rf_install(".GlobalEnv");
  if (!Rf_isSymbol(code) || code == R_MissingArg) return NULL;
  const char *name = CHAR(PRINTNAME(code));
  bool is_dot = strncmp(name, "..", 2) == 0 && name[2] >= '1' && name[2] <= '9';
  return is_dot ? R_DotsSymbol : code;
}

/* Gives false, and notes nothing, unless `code` is a variable or a field of one, at any depth. */
static bool scan_path(SEXP found, SEXP code, const local *locals) {
  int depth = 0;
  SEXP root = code;
  for (; field_of(root); root = CADR(root)) depth++;
  SEXP variable = variable_of(root);
  if (!variable || is_local(variable, locals)) return variable != NULL;
  SEXP path = PROTECT(Rf_allocVector(STRSXP, depth + 1));
  for (; depth > 0; code = CADR(code)) SET_STRING_ELT(path, depth--, PRINTNAME(field_of(code)));
  SET_STRING_ELT(path, 0, PRINTNAME(variable));
  note(found, VARIABLES, path);
  UNPROTECT(1);
  return true;
}

/* An argument may never be evaluated, so what it assigns is not certain. */
static void scan_arguments(SEXP found, SEXP arguments, const local *locals) {
  for (; !Rf_isNull(arguments); arguments = CDR(arguments))
    scan(found, CAR(arguments), locals, true);
}

/* get("k") reads `k`, and get(name, e) reads only `e`. Gives false for get(name), which may read
 * anything. */
static bool scan_get(SEXP found, SEXP call, const local *locals) {
  SEXP place = NULL;
  for (SEXP rest = CDDR(call); !Rf_isNull(rest); rest = CDR(rest))
    if (TAG(rest) == Rf_install("envir") || (rest == CDDR(call) && Rf_isNull(TAG(rest))))
      place = CAR(rest);
  bool spelt = is_name(CADR(call));
  if (!spelt && !(place && (Rf_isSymbol(place) || field_of(place)))) return false;
  if (spelt) scan_path(found, as_symbol(CADR(call)), place ? NULL : locals);
  scan_arguments(found, CDR(call), locals);
  return true;
}

static void scan_call(SEXP found, SEXP call, const local *locals) {
  SEXP function = CAR(call);
  /* Whether it is written base::get or get makes no difference to what it reads. */
  bool is_base = calls(function, " :: ") && CADR(function) == Rf_install("base");
  call = PROTECT(is_base ? Rf_lcons(CADDR(function), CDR(call)) : call);
  if (calls(call, " getOption Sys.getenv ") && is_name(CADR(call))) {
    note(found, CONSTANTS, Rf_lang2(CAR(call), CADR(call)));
  } else if (calls(call, " do.call match.fun ") && calls(CADR(call), " paste paste0 sprintf ")) {
    note(found, FUNCTIONS, Rf_mkString("get"));
  }
  if (!calls(call, " get get0 mget exists ") || !scan_get(found, call, locals)) {
    /* Also if the name is local: R passes over a variable that is no function. */
    if (Rf_isSymbol(CAR(call)))
      note(found, FUNCTIONS, Rf_ScalarString(PRINTNAME(CAR(call))));
    else
      scan(found, CAR(call), locals, true);
    scan_arguments(found, CDR(call), locals);
  }
  UNPROTECT(1);
}

/* Assigning them */

static void note_replacement(SEXP found, SEXP function) {
  const char *name = CHAR(PRINTNAME(function));
  size_t size = strlen(name) + sizeof "<-";
  char *text = SWR_SCRATCH(char, size);
  snprintf(text, size, "%s<-", name);
  note(found, FUNCTIONS, Rf_mkString(text));
}

static const local *scan_assignment(SEXP found, SEXP code, const local *locals,
                                    bool value_is_used) {
  SEXP target = CADR(code), root = target;
  for (; TYPEOF(root) == LANGSXP; root = CADR(root))
    if (Rf_isSymbol(CAR(root))) note_replacement(found, CAR(root));
  SEXP variable = as_symbol(root);
  bool is_outside = calls(code, " <<- ");
  /* In the statement `n <<- n + 1`, the old `n` has no way into the program. */
  bool feeds_itself = variable && is_outside && !value_is_used;
  const local *after =
      scan(found, CADDR(code), feeds_itself ? with_local(variable, locals) : locals, true);
  /* After `e$a <- 1`, the local `e` may still be the environment outside, so it stays free. */
  if (target != root) scan(found, target, after, true);
  if (is_outside) return locals;
  return variable && target == root ? with_local(variable, after) : after;
}

/* Control flow */

static const local *scan_block(SEXP found, SEXP statements, const local *locals,
                               bool value_is_used) {
  for (; !Rf_isNull(statements); statements = CDR(statements))
    locals = scan(found, CAR(statements), locals, value_is_used && Rf_isNull(CDR(statements)));
  return locals;
}

static const local *scan_if(SEXP found, SEXP code, const local *locals, bool value_is_used) {
  const local *before = scan(found, CADR(code), locals, true), *both = before;
  const local *yes = scan(found, CADDR(code), before, value_is_used);
  const local *no = scan(found, CADDDR(code), before, value_is_used);
  for (; yes != before; yes = yes->rest)
    if (is_local(yes->symbol, no)) both = with_local(yes->symbol, both);
  return both;
}

/* The body may not run at all. */
static const local *scan_for(SEXP found, SEXP code, const local *locals) {
  locals = with_local(CADR(code), scan(found, CADDR(code), locals, true));
  scan(found, CADDDR(code), locals, false);
  return locals;
}

static void scan_function(SEXP found, SEXP code, const local *locals) {
  SEXP formals = Rf_isList(CADR(code)) ? CADR(code) : R_NilValue;
  for (SEXP rest = formals; !Rf_isNull(rest); rest = CDR(rest))
    locals = with_local(TAG(rest), locals);
  scan_arguments(found, formals, locals);
  scan(found, CADDR(code), locals, true);
}

/* Gives the names that are local once `code` has run. */
static const local *scan(SEXP found, SEXP code, const local *locals, bool value_is_used) {
  R_CheckStack();
  if (scan_path(found, code, locals)) return locals;
  if (calls(code, " { ( ")) return scan_block(found, CDR(code), locals, value_is_used);
  if (calls(code, " <- = <<- ")) return scan_assignment(found, code, locals, value_is_used);
  if (calls(code, " if ")) return scan_if(found, code, locals, value_is_used);
  if (calls(code, " for ")) return scan_for(found, code, locals);
  if (calls(code, " function ")) {
    scan_function(found, code, locals);
  } else if (calls(code, " $ @ ")) {
    scan(found, CADR(code), locals, true);
  } else if (TYPEOF(code) == LANGSXP) {
    if (!calls(code, " :: ::: ")) scan_call(found, code, locals);
  } else if (Rf_isString(code) || Rf_isFunction(code) || Rf_isEnvironment(code) ||
             TYPEOF(code) == VECSXP) {
    note(found, CONSTANTS, code);
  }
  return locals;
}

SEXP swr_free_names(SEXP code) {
  SEXP found =
      PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"variables", "functions", "constants", ""}));
  scan(found, code, NULL, true);
  for (int kind = VARIABLES; kind <= CONSTANTS; kind++)
    SET_VECTOR_ELT(found, kind, Rf_PairToVectorList(VECTOR_ELT(found, kind)));
  UNPROTECT(1);
  return found;
}
