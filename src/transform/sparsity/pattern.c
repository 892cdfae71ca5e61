/* The pattern of a linear map: row i holds the elements of `v` that result i depends on. */
#include "base/context.h"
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

/* Adds the entries of the rows from `first` on, by a sample of them. */
static sw_status estimate_rest(listing *l, int32_t first, swi_rows *rows) {
  const int32_t *members = NULL;
  int64_t rest = rows->n_rows - first, sum = 0;
  for (int64_t k = 0; rest > 0 && k < SAMPLED_ROWS; k++) {
    int32_t count = 0, row = first + (int32_t)((2 * k + 1) * rest / (2 * SAMPLED_ROWS));
    SWI_TRY(list_row(l, row, &members, &count));
    sum += count;
  }
  rows->count += sum / SAMPLED_ROWS * rest;
  return SW_OK;
}

/* The entries are counted before any is stored. */
static sw_status list_rows(listing *l, int64_t most, swi_rows *rows) {
  const int32_t *members = NULL;
  int32_t count = 0;
  for (int32_t i = 0; i < rows->n_rows; i++) {
    SWI_TRY(list_row(l, i, &members, &count));
    rows->count += count;
    if (rows->count > most) return estimate_rest(l, i + 1, rows);
  }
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
