/* What is known while a function is being traced. */
#include "glue.h"

SEXP swr_if_known(sw_value array) { return array.id ? swr_value_result(array) : R_NilValue; }

bool swr_rehearse(sw_value handle) {
  sw_graph graph = sw_as_graph(handle);
  swr_need(sw_check(graph));
  sw_status status = sw_graph_rehearse(graph);
  if (status != SW_ERR_ARGUMENT) swr_need(status);
  return status == SW_OK;
}
