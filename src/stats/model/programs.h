/* The programs of a model: traced from its graphs and its layout, compiled at their first use, and
 * run on doubles. */
#ifndef SWI_STATS_MODEL_PROGRAMS_H
#define SWI_STATS_MODEL_PROGRAMS_H

#include <swage/tree.h>

#include "compile/compile.h"
#include "stats/model/model.h"

/* An abstract f64 vector. */
sw_value swi_model_vector(int64_t size);
/* The elements of all leaves, as one f64 vector. */
sw_value swi_joined(sw_value tree);

/* The sw_graph of `function` on the abstract `argument`. This puts the model's settings in force in
 * the innermost scope. */
sw_value swi_model_trace(const swi_model *model, sw_callback function, void *data,
                         sw_value argument);
/* Its executable. */
sw_value swi_model_compile_for(const swi_model *model, sw_value graph, swi_purpose purpose);
static inline sw_value swi_model_compile(const swi_model *model, sw_value graph) {
  return swi_model_compile_for(model, graph, SWI_FOR_ANY_DATA);
}

/* The executable for the active back end, borrowed from the model, or poison. If it has none yet,
 * `make` is called, in a scope of its own. */
typedef sw_value swi_program_maker(swi_model *model, swi_model_program program);
sw_value swi_model_executable(swi_model *model, swi_model_program program, swi_program_maker *make);

/* Both run an executable on the row-major elements of each of its inputs. The first gives its tree.
 * The second writes the elements of each output, to memory apart from the inputs', or skips
 * it for NULL. */
sw_value swi_model_run(sw_value executable, const double *const *in);
sw_status swi_model_apply(sw_value executable, const double *const *in, double *const *out);

#define SWI_IN(...) ((const double *const[]){__VA_ARGS__})
#define SWI_OUT(...) ((double *const[]){__VA_ARGS__})

#endif
