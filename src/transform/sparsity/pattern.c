/* The pattern of a linear map: row i holds the elements of `v` that result i depends on. */
#include "base/context.h"
#include "base/map.h"
#include "transform/sparsity/interpret.h"
#include "transform/sparsity/maps.h"

enum { WORK_PER_POLL = 1 << 14, SAMPLED_ROWS = 32 };

static int32_t size_of(const swi_node *node) { return (int32_t)swi_element_count(node->type); }

static sw_status sketch_inputs(const swi_closed *map, swi_sketch *in) {
  const swi_graph *graph = map->graph;
  in[SWI_INPUT_U] = in[SWI_INPUT_THETA] = swi_uniform_sets(SWI_EMPTY_SET);
  int32_t n = size_of(graph->inputs.items[SWI_INPUT_V]);
  swi_set *v = swi_blank_sets(&in[SWI_INPUT_V], n);
  if (!v) return swi_failure();
  for (int32_t j = 0; j < n; j++) v[j] = SWI_FIRST_INPUT + j;
  swi_settle_sets(&in[SWI_INPUT_V], n);
  for (int i = SWI_INPUT_V + 1; i < graph->inputs.count; i++) {
    swi_buffer *data = swi_buffer_on(map->captures[i - SWI_INPUT_V - 1], SWI_HOST);
    if (!data) return swi_failure();
    in[i] = swi_sketch_of(data, true, graph->inputs.items[i]->type);
  }
  return SW_OK;
}

typedef struct {
  swi_sets *sets;
  swi_sketch result;
  const swi_rows *wanted;
  int64_t work; /* since the last poll */
} listing;

static sw_status list_row(listing *l, int32_t row, const int32_t **members, int32_t *count) {
  bool is_wanted = !l->wanted || swi_row_length(l->wanted, row) > 0;
  *count = swi_list_set(l->sets, is_wanted ? swi_set_at(&l->result, row) : SWI_EMPTY_SET, members);
  l->work += *count + 1;
  if (l->work < WORK_PER_POLL) return SW_OK;
  l->work = 0;
  return swi_poll_cancel();
}

/* From a sample of the rows: how many entries there are, and in how many of the sampled rows there
 * are more than `many`. */
static sw_status sample_rows(listing *l, int32_t n_rows, double many, int64_t *estimate,
                             int *n_long) {
  const int32_t *members = NULL;
  int64_t sum = 0;
  for (uint64_t k = 0; k < SAMPLED_ROWS; k++) {
    int32_t count = 0, row = (int32_t)(swi_mix(swi_mix(0, k), k) % (uint64_t)n_rows);
    SWI_TRY(list_row(l, row, &members, &count));
    sum += count;
    *n_long += count > many;
  }
  *estimate = sum * n_rows / SAMPLED_ROWS;
  return SW_OK;
}

/* The entries are counted before any is stored. Even that is spared where they are far too many: in
 * a pattern that fits, at most one row in 16 is long, so it cannot have made most of the sample. */
static sw_status count_entries(listing *l, int64_t most, swi_rows *rows) {
  const int32_t *members = NULL;
  int64_t estimate = 0;
  int n_long = 0;
  SWI_TRY(sample_rows(l, rows->n_rows, 16.0 * (double)most / rows->n_rows, &estimate, &n_long));
  if (n_long >= SAMPLED_ROWS * 3 / 4) rows->count = most + 1;
  for (int32_t i = 0, count = 0; i < rows->n_rows && rows->count <= most; i++) {
    SWI_TRY(list_row(l, i, &members, &count));
    rows->count += count;
  }
  if (rows->count > most) rows->count = swi_larger(rows->count, estimate);
  return SW_OK;
}

static sw_status list_rows(listing *l, int64_t most, swi_rows *rows) {
  const int32_t *members = NULL;
  int32_t count = 0;
  SWI_TRY(count_entries(l, most, rows));
  if (rows->count > most) return SW_OK;
  SWI_TRY(swi_sets_status(l->sets));
  SWI_TRY(swi_rows_init(rows, rows->n_rows, rows->n_columns, rows->count));
  for (int32_t i = 0; i < rows->n_rows; i++) {
    SWI_TRY(list_row(l, i, &members, &count));
    memcpy(rows->columns + rows->starts[i], members, (size_t)count * sizeof *members);
    rows->starts[i + 1] = rows->starts[i] + count;
  }
  return SW_OK;
}

sw_status swi_find_pattern(sw_value map, const swi_rows *wanted, int64_t most, swi_rows *rows) {
  const swi_closed *closed = swi_closed_of(map);
  if (!closed) return swi_failure();
  const swi_graph *graph = closed->graph;
  *rows = (swi_rows){.n_rows = size_of(graph->outputs.items[0]),
                     .n_columns = size_of(graph->inputs.items[SWI_INPUT_V])};
  swi_sketch *in = swi_scratch((size_t)graph->inputs.count, sizeof *in);
  listing l = {.sets = in ? swi_sets_new(rows->n_columns) : NULL, .wanted = wanted};
  if (!l.sets) return swi_failure();
  sw_status status = sketch_inputs(closed, in);
  if (status == SW_OK) status = swi_sketch_graph(l.sets, graph, in, &l.result);
  if (status == SW_OK) status = swi_as_sets(&l.result, graph->outputs.items[0]->type);
  if (status == SW_OK) status = list_rows(&l, most, rows);
  if (status == SW_OK) status = swi_sets_status(l.sets);
  for (int i = 0; i < graph->inputs.count; i++) swi_buffer_release(in[i].buffer);
  swi_buffer_release(l.result.buffer);
  swi_sets_free(l.sets);
  return status;
}
