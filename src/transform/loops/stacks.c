/* Reads of a closed-over array at a counter become a stack that the scan steps along:
 *
 *   scan over k { .. y[k + 1] .. }     ==>     scan over v in y[1 : n + 1] { .. v .. }
 *
 * The index is then dead, a batch needs no gather, and a cotangent is written once and not added
 * to. A read inside a branch leaves it, since reading does no harm. */
#include <stdlib.h>

#include "transform/loops/bands.h"
#include "transform/loops/rules.h"

/* A derivative passes over the gaps between the blocks too. */
enum { STRIDE_PER_HEIGHT = 8 };
/* Blocks that overlap are copies, so they must be small. */
enum { MOST_OVERLAPPING = 16 };

typedef struct {
  const swi_graph_loop *loop;
  int count;
  swi_band *bands; /* in the order of their sites */
  const sw_value *slices;
  int next;
} plan;

static bool find_band(const swi_graph_loop *loop, const swi_site *site, swi_band *band) {
  const swi_stmt *read = site->stmt;
  if (read->prim != SWI_DYNAMIC_SLICE || !swi_is_fixed(site->region, read->in[0])) return false;
  const swi_type *array = read->in[0]->type, *block = read->out->type;
  if (array->rank >= SWI_MAX_RANK - 1 || swi_element_count(block) == 0) return false;
  *band = (swi_band){.array = array, .axis = -1, .site = site};
  for (int axis = 0; axis < array->rank; axis++) {
    const swi_node *start = swi_starts_of(read)[axis];
    if (block->shape[axis] == array->shape[axis]) continue;
    if (swi_is_fixed(site->region, start) && start->type->dtype != SW_U64) continue;
    if (band->axis >= 0) return false;
    band->axis = axis;
  }
  if (band->axis < 0) return false;
  band->start = swi_advance_of(site, band->axis);
  band->height = block->shape[band->axis];
  int64_t pitch = llabs(band->start.stride);
  bool is_cheap =
      band->height <= pitch || (pitch == 1 && swi_element_count(block) <= MOST_OVERLAPPING &&
                                swi_may_stack(loop, (double)swi_byte_size(block)));
  return band->start.known && is_cheap && pitch <= STRIDE_PER_HEIGHT * band->height &&
         swi_band_fits(loop, band, 0);
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){.loop = loop, .bands = swi_scratch((size_t)loop->n_sites, sizeof *p->bands)};
  if (!p->bands) return swi_failure();
  for (int s = 0; s < loop->n_sites; s++)
    p->count += find_band(loop, &loop->sites[s], &p->bands[p->count]);
  if (p->count) *found = p;
  return SW_OK;
}

/* Whether two reads of a vector, such as one in a branch and one outside, are the same. */
static bool are_twins(const swi_band *a, const swi_band *b) {
  return a->array->rank == 1 && a->height == b->height && !a->start.scale && !b->start.scale &&
         a->start.offset == b->start.offset && a->start.stride == b->start.stride &&
         swi_facts_of(a->site->region, a->site->stmt->in[0])->capture ==
             swi_facts_of(b->site->region, b->site->stmt->in[0])->capture;
}

static bool replace(void *context, int site, const sw_value *in, sw_value *out) {
  (void)in;
  plan *p = context;
  if (p->next == p->count || p->bands[p->next].site != &p->loop->sites[site]) return false;
  int first = 0;
  while (first < p->next && !are_twins(&p->bands[first], &p->bands[p->next])) first++;
  *out = p->slices[first];
  p->next++;
  return true;
}

static void step(void *context, sw_value *in, const sw_value *slices, sw_value *out) {
  plan *p = context;
  p->slices = slices;
  swi_bind_step(p->loop, in, out, replace, p);
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  swi_values stacks = swi_blank(p->count);
  for (int i = 0; stacks.items && i < p->count; i++) {
    const swi_site *site = p->bands[i].site;
    stacks.items[i] =
        swi_read_band(loop, in, &p->bands[i], swi_fixed_value(site->region, site->stmt->in[0], in));
  }
  return swi_bind_new_scan(loop, (swi_new_scan){in, stacks, 0, step, p}, out);
}

const swi_loop_rewrite swi_stack_reads = {SWI_SCAN, make_plan, bind};
