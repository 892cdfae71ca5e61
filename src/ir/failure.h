/* The error of a check that has failed. */
#ifndef SWI_IR_FAILURE_H
#define SWI_IR_FAILURE_H

#include "ir/params.h"

/* Makes the message of `check` the last error, with its SWI_MAX_CHECK_VALUES `values` filled in.
 * The status is SW_ERR_ARGUMENT, as it is where the same fault is already known while tracing. */
sw_status swi_fail_check(const swi_params *check, int n_values, const double *values);

#endif
