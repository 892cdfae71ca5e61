/* Every estimate and threshold by which this back end chooses between two correct programs.
 *
 * The unit of work is about one machine instruction, or a nanosecond. The numbers suit a processor
 * with 32-byte vectors, and bench/ measures a change. That keeps a program correct, but may change
 * the order of a sum, and so its last bits. */
#ifndef SWI_NATIVE_COSTS_H
#define SWI_NATIVE_COSTS_H

#include "backend/native/form.h"

/* Time to run */

/* The work of one run of an instruction, and of one step of a loop. */
double swi_cost(const swi_instr *instr);
/* The same, with all the steps of loops, and the longer side of each branch. */
double swi_total_cost(const swi_instr *instr);
/* The most work that a run of the unit can be, which a loop with no bound makes immense. */
double swi_longest_run(const swi_unit *unit);
/* The work of a statement that is lowered to scalars; infinite if it is costly. */
double swi_scalar_cost(const swi_stmt *stmt);
/* What stands in the way of vectors along an axis of a nest; 0 if nothing does. */
int swi_friction(const swi_instr *nest, const swi_instr *axis);
/* The points that a compiler takes at a time: as many as fill a vector of the narrowest array. */
int64_t swi_vector_points(const swi_instr *nest);
/* Whether its last axis is so short, and its body so long, that much of its time would go into the
 * points after the last whole vector. */
bool swi_has_heavy_short_rows(const swi_instr *nest);
/* Into how many partial sums a reduction along its innermost `axis` is divided. */
int swi_sum_lanes(sw_dtype dtype, const swi_instr *axis);

/* Room in the cache */

/* What each point of a nest counts for in the cache: 1, or more if the nest touches many arrays. */
double swi_arrays_per_point(const swi_instr *nest);
/* How far a step along `axis` moves in memory, over all of a nest's accesses. */
int64_t swi_axis_reach(const swi_instr *nest, const swi_instr *axis);
/* Whether some load is contiguous along `across`, and takes long strides along a long `axis`. */
bool swi_transposes(const swi_instr *nest, const swi_instr *across, const swi_instr *axis);

/* Time to compile */

/* What an instruction adds to the length of the C function that it is in. */
int64_t swi_code_length(const swi_instr *instr);
/* What a compiler takes over all of a unit, in nanoseconds. */
int64_t swi_compile_time(const swi_unit *unit);
/* The elements of the largest array that lowering keeps as scalars. */
int64_t swi_most_scalars(const swi_graph *graph);

enum {
  /* Vectors */
  SWI_LANES = 8,      /* elements that fill a vector loop; the kernels take the rest singly */
  SWI_SHORT_AXIS = 4, /* up to here an axis is unrolled; below, it is never moved innermost */
  SWI_LONG_AXIS = 12, /* fills vectors so well that a longer one is no better */
  SWI_SHORT_ROW = 32, /* nests over shorter rows, as in max pooling, are slower fused */

  /* Lowering */
  SWI_SMALL_ARRAY = 16,            /* up to 4 by 4, arrays are scalars, ... */
  SWI_LONG_GRAPH = 2000,           /* ... but so many statements compile slowly, ... */
  SWI_SMALL_IN_LONG_GRAPH = 4,     /* ... so then the limit is this */
  SWI_DEEPEST_FUSION = 64,         /* bounds a nest's length, and the recursion of swi_lazy_get() */
  SWI_DEEPEST_SERIAL = 3,          /* of the fusion into a nest that cannot run in vectors */
  SWI_UNROLLED_STATEMENTS = 256,   /* a scan over small arrays is unrolled if that takes no more */
  SWI_CHEAP_BRANCH = 16,           /* the work that a misprediction costs */
  SWI_LONG_SORT = 256,             /* the kernel sorts so many faster, although it allocates */
  SWI_LARGE_CONVOLUTION = 1 << 14, /* multiplications, from which the kernel takes over */
  SWI_LARGE_PRODUCT = 1 << 20,     /* multiplications, from which a gemm does, ... */
  SWI_THIN_MATRIX = 8,             /* ... unless it has fewer rows or columns, ... */
  SWI_SMALL_MATRIX = 4096,         /* ... or a matrix has no more elements */
  SWI_TINY_MATRIX = 4,             /* a batch of such products is vectorised across the batch */
  SWI_SHORT_COPY = 256,            /* a nest transposes so many elements faster than a call */

  /* count, repack, layout, unroll, fuse */
  SWI_LONGEST_COUNTER = 12, /* instructions that may run ahead of a loop */
  SWI_NARROW_MATRIX = 15, /* with so few columns, one that meets a vector is read by columns, ... */
  SWI_LARGEST_PACKED = 1 << 16, /* ... unless it has more elements, and memory sets the pace */
  SWI_WIDEST_ROW = 256,         /* of an array that is stored by columns */
  SWI_FEW_TERMS = 16,           /* of a large reduction that is unrolled */
  SWI_MOST_COPIES = 32,         /* of a nest's body, ... */
  SWI_LONGEST_UNROLLED = 160,   /* ... and their operations in all */
  SWI_LONGEST_NEST = 200,       /* a longer one spills registers, and is slow to compile */
  SWI_FUSION_WINDOW = 48,       /* instructions searched for a nest to fuse with */

  /* fission, spread */
  SWI_FEWEST_STEPS = 16,      /* that fill vectors, or keep threads evenly busy */
  SWI_BLOCK_STEPS = 128,      /* steps that pass through the stages of fission together */
  SWI_LEAST_SHARE = 200,      /* a step of so many times its costly work has nothing to gain */
  SWI_SHORTEST_STEP = 2048,   /* for a thread: less work is mostly overhead, ... */
  SWI_LONGEST_STEP = 1 << 24, /* ... and more is enough for all of them, and takes much memory */
  SWI_WANTED_TILES = 16,      /* of the rows of a loop */
  SWI_WANTED_BLOCKS = 256,    /* of its steps, whose work may be far less than estimated */

  /* Tiles, in tile, spread, columns and axes */
  SWI_LARGE_NEST = 4096,      /* the points of a nest that starts a group */
  SWI_HEAVY_POINT = 10,       /* with more work at a point, even a lone nest is tiled */
  SWI_TILE_WINDOW = 64,       /* instructions passed over in the search for members */
  SWI_TILE_ELEMENTS = 1024,   /* of each array, so that a few fit the first-level cache */
  SWI_LARGEST_TILE = 1 << 16, /* the same for the second level, where a member needs many rows */
  SWI_PRODUCT_ROWS = 24,      /* that repay a product's reading its other matrix again */
  SWI_LONG_ROW = 1 << 14,     /* a nest with longer rows is better cut along a later axis, ... */
  SWI_FEW_ROWS = 64,          /* ... if that leaves at most so many runs in a tile */
  SWI_SHORTEST_RUN = 64,      /* the rows of a tile, where rows are neighbours in memory */

  /* Threads */
  SWI_CHUNK_COST = 1 << 16,    /* the least work that is worth handing to a thread */
  SWI_MOST_CHUNKS = 64,        /* unless they would be longer than ... */
  SWI_LONG_CHUNK = 1 << 30,    /* ... this, for which a cancelled caller would have to wait */
  SWI_LARGEST_TOTAL = 1 << 12, /* the elements of a reduction across rows, kept once per chunk */
  SWI_TOTAL_COST = 8,          /* of each of those: cleared, sent to another core, combined */
  SWI_FUEL = 1 << 20,          /* the work between two polls to cancel, each some 30 ns */

  /* Tiers. When a program has been interpreted for 1 / so much of the time to compile it, ... */
  SWI_SEEK_FRACTION = 16,           /* ... the cache is asked, ... */
  SWI_COMPILE_FRACTION = 4,         /* ... and the compiler is started, ... */
  SWI_LONGEST_COMPILE_SECONDS = 30, /* ... unless it would take longer than this */
  SWI_RESTART_RATIO = 4, /* a run with more library time per own time is left to finish */
  SWI_LARGEST_SPARE_COPY = 1 << 26, /* bytes of donated inputs that are kept for a restart */

  /* maps, bundle, outline */
  SWI_FEWEST_POINTS = 4,      /* are faster as a map than as scalars, padding included */
  SWI_MOST_POINTS = 1 << 24,  /* of a nest whose operands are stored for maps */
  SWI_WORTH_KEEPING = 4,      /* a value of so much work is stored, not computed twice */
  SWI_LARGEST_BUNDLE = 64,    /* scalars in one map, ... */
  SWI_BUNDLE_WINDOW = 128,    /* ... found among so many instructions */
  SWI_LONGEST_FUNCTION = 2000 /* by swi_code_length() */
};

#endif
