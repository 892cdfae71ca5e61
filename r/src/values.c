/* Turning R objects into the library's values: operands, avals and trees. */
#include <stdio.h>

#include "arguments.h"

/* The way from the root of a tree to a node, spelt out only for an error. */
typedef struct path {
  const struct path *parent;
  const char *name; /* or "" */
  int position;     /* from 1; 0 at the root */
} path;

enum { PATH_SIZE = 512, FEW_ITEMS = 8 };

static void spell(const path *node, char *text) {
  if (node->parent) spell(node->parent, text);
  size_t used = strlen(text);
  if (*node->name)
    snprintf(text + used, PATH_SIZE - used, "%s%s", used ? "$" : "", node->name);
  else if (node->position)
    snprintf(text + used, PATH_SIZE - used, used ? "[[%d]]" : "..%d", node->position);
}

static const char *path_text(const path *node) {
  char *text = SWR_SCRATCH(char, PATH_SIZE);
  *text = '\0';
  spell(node, text);
  return text;
}

SEXP swr_field(SEXP list, const char *name) {
  if (TYPEOF(list) != VECSXP) return R_NilValue;
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (int i = 0, count = Rf_length(names); i < count; i++)
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  return R_NilValue;
}

/* Classes that mean something other than the numbers or items that hold them. */
static const char *describe_class(SEXP x) {
  static const char *const classes[][2] = {
      {"AnvlArray", "an array"},
      {"GraphBox", "a traced value"},
      {"AbstractArray", "an aval"},
      {"factor", "a factor (convert it with as.integer())"},
      {"Date", "a Date"},
      {"POSIXt", "a date-time"},
      {"difftime", "a time difference"},
      {"integer64", "an integer64 (convert it with nv_array())"},
      {"data.frame", "a data frame (convert it with nv_array())"},
  };
  if (!Rf_isObject(x)) return NULL;
  for (int i = 0; i < SWR_COUNT(classes); i++)
    if (Rf_inherits(x, classes[i][0])) return classes[i][1];
  return NULL;
}

const char *swr_describe(SEXP x) {
  const char *class = describe_class(x);
  if (class) return class;
  if (Rf_isFunction(x)) return "a function";
  switch (TYPEOF(x)) {
  case NILSXP: return "NULL";
  case LGLSXP: return "a logical vector";
  case INTSXP: return "an integer vector";
  case REALSXP: return "a double vector";
  case CPLXSXP: return "a complex vector";
  case RAWSXP: return "a raw vector";
  case STRSXP: return "text";
  case VECSXP: return Rf_isObject(x) ? "a list with a class" : "a list";
  case ENVSXP: return "an environment";
  case EXTPTRSXP: return "an external pointer";
  default: return Rf_type2char((SEXPTYPE)TYPEOF(x));
  }
}

const char *swr_not_numbers(SEXP x) {
  int type = TYPEOF(x);
  return type == REALSXP || type == INTSXP || type == LGLSXP ? describe_class(x) : swr_describe(x);
}

sw_ints swr_data_shape(SEXP x) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  if (!Rf_isNull(dim)) return swr_arg_ints(dim, "dim");
  int64_t *size = SWR_SCRATCH(int64_t, 1);
  *size = XLENGTH(x);
  return (sw_ints){1, size};
}

const bool *swr_bools(SEXP x, const char *name) {
  R_xlen_t count = XLENGTH(x);
  const int *logicals = LOGICAL_RO(x);
  bool *bools = SWR_SCRATCH(bool, count);
  for (R_xlen_t i = 0; i < count; i++) {
    if (logicals[i] == NA_LOGICAL) swr_fail("`%s` has an NA, which bool cannot hold", name);
    bools[i] = logicals[i];
  }
  return bools;
}

static bool has_na(SEXP logicals) {
  const int *elements = LOGICAL_RO(logicals);
  bool found = false;
  for (R_xlen_t i = XLENGTH(logicals); i--;) found |= elements[i] == NA_LOGICAL;
  return found;
}

static sw_value bare_value(SEXP x) {
  int64_t size = XLENGTH(x);
  bool has_dim = ANY_ATTRIB(x) && !Rf_isNull(Rf_getAttrib(x, R_DimSymbol));
  sw_ints shape = has_dim ? swr_data_shape(x) : (sw_ints){size != 1, &size};
  if (TYPEOF(x) == REALSXP)
    return shape.count ? sw_bare(REAL_RO(x), SW_F64, shape) : sw_real(REAL_ELT(x, 0));
  if (TYPEOF(x) == INTSXP) return sw_bare(INTEGER_RO(x), SW_I32, shape);
  /* A bool has no NA. R's logicals are integers, whose NA the library knows. */
  if (has_na(x)) return sw_bare(LOGICAL_RO(x), SW_I32, shape);
  return shape.count ? sw_bare(swr_bools(x, "x"), SW_BOOL, shape) : sw_bool(LOGICAL_ELT(x, 0));
}

static sw_value abstract_value(SEXP aval) {
  sw_ints shape = swr_arg_ints(swr_field(aval, "shape"), "shape");
  if (!Rf_inherits(aval, "RData"))
    return sw_abstract(swr_arg_dtype(swr_field(aval, "dtype"), "dtype"), shape);
  static const char *const types[] = {"double", "integer", "logical", NULL};
  static const sw_dtype storage[] = {SW_F64, SW_I32, SW_BOOL};
  int type = swr_arg_choice(swr_field(aval, "r_type"), "r_type", types);
  return sw_abstract_bare(storage[type], shape);
}

static sw_value leaf(SEXP x, swr_leaves leaves, const path *where) {
  if (leaves == SWR_STRUCTURE) return swr_static(x);
  if (swr_is_array_object(x)) return swr_array_value(x);
  if (leaves != SWR_OPERANDS && Rf_inherits(x, "AbstractArray")) return abstract_value(x);
  if (leaves == SWR_INPUTS) return swr_static(x);
  if (leaves == SWR_LENIENT && swr_not_numbers(x)) return swr_static(x);
  const char *refusal = swr_not_numbers(x);
  if (!refusal) return bare_value(x);
  swr_fail("`%s` must be an array or R numbers, not %s", path_text(where), refusal);
}

sw_value swr_leaf(SEXP x, swr_leaves leaves, const char *name) {
  return swr_checked(leaf(x, leaves, &(path){NULL, name, 0}));
}

static const char *name_at(SEXP names, int i) {
  return Rf_isNull(names) ? "" : swr_text(STRING_ELT(names, i));
}

sw_value swr_list_like(SEXP like, const sw_value *items) {
  int count = Rf_length(like);
  SEXP names = PROTECT(Rf_getAttrib(like, R_NamesSymbol));
  const char *few[FEW_ITEMS], **texts = Rf_isNull(names) ? NULL : SWR_ROOM(few, count);
  for (int i = 0; texts && i < count; i++) texts[i] = swr_text(STRING_ELT(names, i));
  UNPROTECT(1);
  return swr_checked(sw_list(count, items, texts));
}

/* Lists with a class */

enum { ARRAYS = 1, DATA = 2, REFERENCES = 4 }; /* DATA is any but numbers */

/* What there is among the leaves of `x`, besides numbers. */
static unsigned contents(SEXP x) {
  if (swr_is_array_object(x) || Rf_inherits(x, "AbstractArray")) return ARRAYS;
  if (Rf_isNull(x) || !swr_not_numbers(x)) return 0;
  if (TYPEOF(x) != VECSXP) return Rf_isVectorAtomic(x) ? DATA : REFERENCES;
  R_CheckStack();
  unsigned found = describe_class(x) ? DATA : 0;
  for (R_xlen_t i = 0; i < XLENGTH(x); i++) found |= contents(VECTOR_ELT(x, i));
  return found;
}

/* Where a leaf can be any object, a list with a class stays whole unless there is work in it. */
static bool is_inner_node(SEXP x, swr_leaves leaves) {
  if (TYPEOF(x) != VECSXP || describe_class(x)) return false;
  if (!Rf_isObject(x) || leaves == SWR_OPERANDS) return true;
  unsigned found = contents(x);
  return (found & ARRAYS) || (!found && leaves == SWR_LENIENT);
}

/* The label is an empty list with the class and other attributes of `x`. */
static sw_value with_attributes(sw_value list, SEXP x, const path *where) {
  SEXP label = PROTECT(Rf_allocVector(VECSXP, 0));
  Rf_copyMostAttrib(x, label);
  SEXP call = PROTECT(Rf_lang2(Rf_install("attributes"), label));
  if (contents(PROTECT(Rf_eval(call, R_BaseEnv))) & (ARRAYS | REFERENCES))
    swr_fail("the attributes of `%s` must be plain data, not arrays, code or environments",
             path_text(where));
  list = swr_with_label(list, label);
  UNPROTECT(3);
  return list;
}

static sw_value tree(SEXP x, swr_leaves leaves, const path *where) {
  if (Rf_isNull(x)) return sw_null();
  if (!is_inner_node(x, leaves)) return swr_checked(leaf(x, leaves, where));
  /* The library limits the depth, but learns of it only on the way back up. */
  R_CheckStack();
  int count = Rf_length(x);
  SEXP names = Rf_getAttrib(x, R_NamesSymbol);
  sw_value few[FEW_ITEMS], *items = SWR_ROOM(few, count);
  for (int i = 0; i < count; i++)
    items[i] = tree(VECTOR_ELT(x, i), leaves, &(path){where, name_at(names, i), i + 1});
  sw_value list = swr_list_like(x, items);
  return Rf_isObject(x) ? with_attributes(list, x, where) : list;
}

/* Takes the nodes of `x` from `room`, and stops once that is negative. */
static R_xlen_t room_after(SEXP x, R_xlen_t room) {
  if (TYPEOF(x) != VECSXP) return room;
  R_CheckStack();
  R_xlen_t count = XLENGTH(x);
  room -= count;
  for (R_xlen_t i = 0; i < count && room >= 0; i++) room = room_after(VECTOR_ELT(x, i), room);
  return room;
}

/* R shares lists, so 24 calls of list(x, x) stand for gigabytes of handles. The library would
 * refuse them only once they are made. */
void swr_check_tree_size(SEXP x) {
  if (room_after(x, (1 << 24) - 1) >= 0) return;
  sw_error("the tree has more than the limit of 2^24 nodes");
  swr_raise(SW_ERR_LIMIT);
}

sw_value swr_tree(SEXP x, swr_leaves leaves, const char *name) {
  swr_check_tree_size(x);
  return tree(x, leaves, &(path){NULL, name ? name : "", 0});
}
