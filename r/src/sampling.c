/* The sampler, which writes its draws straight into R's arrays. */
#include <float.h>
#include <math.h>

#include "arguments.h"

typedef struct {
  SEXP function;
  double done, total;
} progress_report;

static SEXP call_progress(void *data) {
  const progress_report *report = data;
  SEXP done = PROTECT(Rf_ScalarReal(report->done)), total = PROTECT(Rf_ScalarReal(report->total));
  Rf_eval(PROTECT(Rf_lang3(report->function, done, total)), R_BaseEnv);
  UNPROTECT(3);
  return R_NilValue;
}

/* After a jump out of R's function, the cancel hook stops the chains. */
static void show_progress(int64_t done, int64_t total, void *function) {
  (void)swr_guard(call_progress, &(progress_report){function, (double)done, (double)total});
}

/* Draws by chains by `names`. */
static SEXP new_array(const sw_sampler_options *options, SEXP names) {
  SEXP array =
      PROTECT(Rf_alloc3DArray(REALSXP, (int)options->draws, options->chains, LENGTH(names)));
  SEXP axes = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"iteration", "chain", "variable", ""}));
  SET_VECTOR_ELT(axes, 2, names);
  Rf_setAttrib(array, R_DimNamesSymbol, axes);
  UNPROTECT(2);
  return array;
}

/* In R, this would take memory for each draw. */
static SEXP count_reaching(SEXP noted, sw_sampler_statistic statistic, double least) {
  R_xlen_t draws = XLENGTH(noted) / SW_SAMPLER_STATISTICS, count = 0;
  const double *values = REAL_RO(noted) + statistic * draws;
  for (R_xlen_t i = 0; i < draws; i++) count += values[i] >= least;
  return Rf_ScalarReal((double)count);
}

SEXP swr_model_sample(sw_model model, sw_sampler_options *options, SEXP variables, SEXP statistics,
                      SEXP progress) {
  options->progress = show_progress;
  options->progress_data = progress;
  int64_t size = sw_model_draws_size(model, options);
  if (size < 0) swr_raise(SW_ERR_MEMORY); /* R has checked the options */
  if (size != XLENGTH(variables) * options->chains * options->draws ||
      XLENGTH(statistics) != SW_SAMPLER_STATISTICS)
    swr_fail("these names do not have the size of the model");

  const char *names[] = {"draws", "sampler",   "gradients", "rejected",
                         "error", "divergent", "saturated", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SEXP draws = SET_VECTOR_ELT(result, 0, new_array(options, variables));
  SEXP noted = SET_VECTOR_ELT(result, 1, new_array(options, statistics));
  sw_value found = swr_checked(sw_model_sample(model, options, REAL(draws), REAL(noted)));
  for (int i = 2; i <= 3; i++) {
    SEXP counts = SET_VECTOR_ELT(result, i, Rf_allocVector(REALSXP, options->chains));
    swr_need(sw_read_as(sw_get(found, names[i]), SW_F64, REAL(counts),
                        (size_t)options->chains * sizeof(double)));
  }
  sw_value error = sw_get(found, "error");
  if (sw_kind_of(error) == SW_KIND_TEXT)
    SET_VECTOR_ELT(result, 4, swr_string_result(sw_text_of(error)));
  SET_VECTOR_ELT(result, 5, count_reaching(noted, SW_SAMPLER_DIVERGENT, 1));
  SET_VECTOR_ELT(result, 6, count_reaching(noted, SW_SAMPLER_TREE_DEPTH, options->max_depth));
  UNPROTECT(1);
  return result;
}

/* Screening for chains that disagree */

/* The median distance from `origin`, or else the median, of a few draws from all over. */
static double rough_median(R_xlen_t count, const double *x, const double *origin) {
  enum { FEW = 63 };
  double few[FEW];
  for (int i = 0; i < FEW; i++) {
    double draw = x[(2 * i + 1) * count / (2 * (R_xlen_t)FEW)];
    few[i] = origin ? fabs(draw - *origin) : draw;
  }
  rPsort(few, FEW, FEW / 2);
  return few[FEW / 2];
}

/* The variance between the halves of chains, over that within them. Draws are squashed to between
 * -1 and 1, so that heavy tails hide nothing. `is_folded` compares their spread, not their place.
 */
static double variance_ratio(int draws, int chains, const double *x, bool is_folded) {
  double middle = rough_median((R_xlen_t)draws * chains, x, NULL);
  double scale = rough_median((R_xlen_t)draws * chains, x, &middle) + DBL_MIN;
  double halves = 2.0 * chains, means = 0, squared_means = 0, squares = 0;
  int length = draws / 2;
  for (R_xlen_t half = 0; half < 2 * (R_xlen_t)chains; half++) {
    const double *first = x + half / 2 * draws + half % 2 * (draws - length);
    double sum = 0;
    for (int i = 0; i < length; i++) {
      double y = (first[i] - middle) / (fabs(first[i] - middle) + scale);
      sum += is_folded ? fabs(y) : y;
      squares += y * y;
    }
    means += sum / length;
    squared_means += (sum / length) * (sum / length);
  }
  double within = fmax(squares / length - squared_means, 0) / halves;
  return (squared_means - means * means / halves) / (halves - 1) / within;
}

SEXP swr_disagreement(SEXP draws) {
  sw_ints shape = swr_data_shape(draws);
  if (TYPEOF(draws) != REALSXP || shape.count != 3) swr_fail("these are no draws");
  int length = (int)shape.items[0], chains = (int)shape.items[1];
  SEXP ratios = PROTECT(Rf_allocVector(REALSXP, shape.items[2]));
  for (R_xlen_t i = 0; i < XLENGTH(ratios); i++) {
    const double *x = REAL_RO(draws) + i * length * chains;
    REAL(ratios)
    [i] = fmax(variance_ratio(length, chains, x, false), variance_ratio(length, chains, x, true));
  }
  UNPROTECT(1);
  return ratios;
}
