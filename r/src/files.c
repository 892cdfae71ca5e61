/* Lists of arrays on their way to and from safetensors. In R, metadata is an attribute. */
#include "arguments.h"

static SEXP metadata_symbol(void) { return Rf_install("metadata"); }

sw_value swr_arg_stored(SEXP x, const char *name) {
  if (TYPEOF(x) != VECSXP) swr_fail("`%s` must be a list, not %s", name, swr_describe(x));
  sw_value arrays = swr_tree(x, SWR_OPERANDS, NULL);
  SEXP metadata = Rf_getAttrib(x, metadata_symbol());
  if (Rf_isNull(metadata)) return arrays;
  if (!Rf_isString(metadata))
    swr_fail("the metadata must be a character vector, not %s", swr_describe(metadata));
  sw_value *texts = SWR_SCRATCH(sw_value, Rf_length(metadata));
  for (int i = 0; i < Rf_length(metadata); i++) {
    if (STRING_ELT(metadata, i) == NA_STRING) swr_fail("the metadata cannot hold NA");
    texts[i] = sw_text(swr_arg_string(PROTECT(Rf_ScalarString(STRING_ELT(metadata, i))), name));
    UNPROTECT(1);
  }
  return sw_with_metadata(arrays, swr_list_like(metadata, texts));
}

SEXP swr_stored_result(sw_value arrays) {
  SEXP result = PROTECT(swr_value_result(arrays));
  SEXP metadata = PROTECT(swr_value_result(sw_metadata(arrays)));
  if (Rf_length(metadata) > 0)
    Rf_setAttrib(result, metadata_symbol(), Rf_coerceVector(metadata, STRSXP));
  UNPROTECT(2);
  return result;
}

SEXP swr_serialize(sw_value arrays) {
  size_t size;
  swr_need(sw_serialize(arrays, NULL, 0, &size));
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  swr_need(sw_serialize(arrays, RAW(bytes), size, &size));
  UNPROTECT(1);
  return bytes;
}
