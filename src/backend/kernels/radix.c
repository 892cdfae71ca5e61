/* A stable sort of 64-bit keys, from the most significant digit down.
 *
 * Each step spreads its records over about as many bins as there are records, across the range of
 * the keys that it actually has. Crowded bins get a step of their own, and one insertion sort
 * finishes the rest. An array too large for the cache is first cut into buckets of similar size, by
 * a sample of its keys, and threads share the buckets. */
#include "backend/kernels/radix.h"

#include <limits.h>

#include "backend/kernels/isa.h"
#include "backend/strided.h"
#include "base/parallel.h"

enum {
  FEW = 16,       /* records that are cheaper to compare than to spread */
  BIN_BITS = 12,  /* the counts of this many bins stay in the first cache */
  MANY = 1 << 16, /* records that are cut into buckets first */
  CELL_BITS = 16, /* a bucket is a run of cells, which divide the range of keys evenly */
  BUCKETS = 1024,
  SAMPLES = 16 * BUCKETS,
  STRIPES = 16 /* the pieces of the input that threads take */
};

static swi_records advance(swi_records records, int64_t by) {
  return (swi_records){records.keys + by, records.tags ? records.tags + by : NULL};
}

static void copy_records(int64_t count, swi_records to, swi_records from) {
  memcpy(to.keys, from.keys, (size_t)count * sizeof *to.keys);
  if (to.tags && from.tags) memcpy(to.tags, from.tags, (size_t)count * sizeof *to.tags);
}

static int bit_width(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

typedef struct {
  uint64_t low, high;
} range;

static range range_of(int64_t count, const uint64_t *keys) {
  range r = {UINT64_MAX, 0};
  for (int64_t i = 0; i < count; i++) {
    r.low = keys[i] < r.low ? keys[i] : r.low;
    r.high = keys[i] > r.high ? keys[i] : r.high;
  }
  return r;
}

/* Cuts a range into at most 2^bits equal bins. */
typedef struct {
  uint64_t low;
  int shift;
} binning;

static binning bins_over(range r, int bits) {
  return (binning){r.low, (int)swi_larger(0, bit_width(r.high - r.low) - bits)};
}

static inline size_t bin_of(binning bins, uint64_t key) { return (key - bins.low) >> bins.shift; }

/* Places each record by counting those that come before it, which takes no branch on the keys. */
static void sort_few(int64_t count, swi_records to, swi_records from) {
  for (int64_t i = 0; i < count; i++) {
    uint64_t key = from.keys[i];
    int64_t rank = 0;
    for (int64_t j = 0; j < i; j++) rank += from.keys[j] <= key;
    for (int64_t j = i + 1; j < count; j++) rank += from.keys[j] < key;
    to.keys[rank] = key;
    if (from.tags) to.tags[rank] = from.tags[i];
  }
}

/* `to` may be `from`. A record seldom moves by more than one place, so that first move is made
 * without a branch. */
SWI_ALWAYS_INLINE void insert_as(bool tagged, int64_t count, swi_records to, swi_records from) {
  uint64_t top = from.keys[0], below = 0;
  uint32_t top_tag = tagged ? from.tags[0] : 0;
  for (int64_t i = 1; i < count; i++) {
    uint64_t key = from.keys[i];
    uint32_t tag = tagged ? from.tags[i] : 0;
    if (__builtin_expect(key < below, 0)) {
      int64_t at = i - 1;
      for (; at > 0 && to.keys[at - 1] > key; at--) {
        to.keys[at] = to.keys[at - 1];
        if (tagged) to.tags[at] = to.tags[at - 1];
      }
      to.keys[at] = key;
      if (tagged) to.tags[at] = tag;
      continue;
    }
    uint64_t in_order = -(uint64_t)(key >= top), change = (key ^ top) & in_order;
    to.keys[i - 1] = below = key ^ change;
    top ^= change;
    if (tagged) {
      uint32_t tag_change = (tag ^ top_tag) & (uint32_t)in_order;
      to.tags[i - 1] = tag ^ tag_change;
      top_tag ^= tag_change;
    }
  }
  to.keys[count - 1] = top;
  if (tagged) to.tags[count - 1] = top_tag;
}

/* Returns the size of the fullest bin. Not inlined, to keep the counts out of a recursive frame. */
__attribute__((noinline)) static uint32_t spread(int64_t count, swi_records to, swi_records from,
                                                 binning bins, size_t n_bins) {
  uint32_t next[1 << BIN_BITS], fullest = 0;
  memset(next, 0, n_bins * sizeof *next);
  for (int64_t i = 0; i < count; i++) next[bin_of(bins, from.keys[i])]++;
  for (uint32_t bin = 0, start = 0; bin < n_bins; bin++) {
    uint32_t size = next[bin];
    fullest = size > fullest ? size : fullest;
    next[bin] = start;
    start += size;
  }
  for (int64_t i = 0; i < count; i++) {
    uint64_t key = from.keys[i];
    uint32_t at = next[bin_of(bins, key)]++;
    to.keys[at] = key;
    if (from.tags) to.tags[at] = from.tags[i];
  }
  return fullest;
}

/* Sorts `records` into `home`, which is either them or `spare`. Each level of recursion narrows the
 * range by at least five bits. */
static void sort_into(int64_t count, swi_records home, swi_records records, swi_records spare) {
  if (count <= FEW) {
    sort_few(count, spare, records);
    if (home.keys != spare.keys) copy_records(count, home, spare);
    return;
  }
  range r = range_of(count, records.keys);
  if (r.low == r.high) {
    if (home.keys != records.keys) copy_records(count, home, records);
    return;
  }
  binning bins = bins_over(r, (int)swi_smaller(BIN_BITS, bit_width((uint64_t)count) + 1));
  uint32_t fullest = spread(count, spare, records, bins, bin_of(bins, r.high) + 1);

  for (int64_t i = 0; bins.shift > 0 && fullest > FEW && i + FEW < count; i++) {
    size_t bin = bin_of(bins, spare.keys[i]);
    if (bin_of(bins, spare.keys[i + FEW]) != bin) continue;
    int64_t size = FEW + 1;
    while (i + size < count && bin_of(bins, spare.keys[i + size]) == bin) size++;
    sort_into(size, advance(spare, i), advance(spare, i), advance(records, i));
    i += size - 1;
  }
  if (records.tags)
    insert_as(true, count, home, spare);
  else
    insert_as(false, count, home, spare);
}

typedef struct {
  int64_t count, stripe;
  swi_records records, spare;
  range ranges[STRIPES];
  binning cells;
  uint16_t bucket_of[1 << CELL_BITS];
  uint32_t next[STRIPES][BUCKETS]; /* each stripe's count for a bucket, and then its place there */
  uint32_t starts[BUCKETS + 1];
} partition;

static int64_t stripe_size(const partition *p, int64_t stripe) {
  return swi_smaller(p->stripe, p->count - stripe * p->stripe);
}

static void measure_stripe(void *context, int64_t stripe, int worker) {
  (void)worker;
  partition *p = context;
  p->ranges[stripe] = range_of(stripe_size(p, stripe), p->records.keys + stripe * p->stripe);
}

/* Gives each bucket an equal share of a sample, as far as the cells allow. */
static void assign_cells(partition *p) {
  range all = p->ranges[0];
  for (int i = 1; i < STRIPES; i++) {
    if (p->ranges[i].low < all.low) all.low = p->ranges[i].low;
    if (p->ranges[i].high > all.high) all.high = p->ranges[i].high;
  }
  p->cells = bins_over(all, CELL_BITS);
  memset(p->bucket_of, 0, sizeof p->bucket_of);
  for (int64_t i = 0; i < SAMPLES; i++)
    p->bucket_of[bin_of(p->cells, p->records.keys[i * p->count / SAMPLES])]++;
  int64_t buckets = swi_smaller(BUCKETS, p->count / 1024), seen = 0;
  for (size_t cell = 0; cell <= bin_of(p->cells, all.high); cell++) {
    int64_t samples = p->bucket_of[cell];
    p->bucket_of[cell] = (uint16_t)(seen * (buckets - 1) / SAMPLES);
    seen += samples;
  }
}

static void count_stripe(void *context, int64_t stripe, int worker) {
  (void)worker;
  partition *p = context;
  const uint64_t *keys = p->records.keys + stripe * p->stripe;
  binning cells = p->cells;
  uint32_t *counts = memset(p->next[stripe], 0, sizeof p->next[stripe]);
  for (int64_t i = 0, size = stripe_size(p, stripe); i < size; i++)
    counts[p->bucket_of[bin_of(cells, keys[i])]]++;
}

static void place_buckets(partition *p) {
  uint32_t start = 0;
  for (int bucket = 0; bucket < BUCKETS; bucket++) {
    p->starts[bucket] = start;
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      uint32_t size = p->next[stripe][bucket];
      p->next[stripe][bucket] = start;
      start += size;
    }
  }
  p->starts[BUCKETS] = start;
}

static void deal_stripe(void *context, int64_t stripe, int worker) {
  (void)worker;
  partition *p = context;
  swi_records from = advance(p->records, stripe * p->stripe), to = p->spare;
  binning cells = p->cells;
  uint32_t *next = p->next[stripe];
  for (int64_t i = 0, size = stripe_size(p, stripe); i < size; i++) {
    uint64_t key = from.keys[i];
    uint32_t at = next[p->bucket_of[bin_of(cells, key)]]++;
    to.keys[at] = key;
    if (from.tags) to.tags[at] = from.tags[i];
  }
}

static void sort_bucket(void *context, int64_t bucket, int worker) {
  (void)worker;
  const partition *p = context;
  int64_t start = p->starts[bucket];
  swi_records home = advance(p->records, start);
  sort_into(p->starts[bucket + 1] - start, home, advance(p->spare, start), home);
}

size_t swi_radix_scratch(int64_t count) { return count < MANY ? 0 : sizeof(partition); }

void swi_radix_sort(int64_t count, swi_records records, swi_records spare, void *scratch) {
  if (count < MANY) {
    sort_into(count, records, records, spare);
    return;
  }
  partition *p = scratch;
  p->count = count;
  p->stripe = swi_divide_up(count, STRIPES);
  p->records = records;
  p->spare = spare;
  swi_parallel_for(STRIPES, INT_MAX, measure_stripe, p);
  assign_cells(p);
  swi_parallel_for(STRIPES, INT_MAX, count_stripe, p);
  place_buckets(p);
  swi_parallel_for(STRIPES, INT_MAX, deal_stripe, p);
  swi_parallel_for(BUCKETS, INT_MAX, sort_bucket, p);
}
