/* Groups of nests that can run together on a few rows at a time.
 *
 * Each member has one axis with the group's number of rows. Where one member writes what another
 * touches, both see that slab as [outer][rows][inner], and row r of each stays in row r of it. */
#ifndef SWI_NATIVE_GROUP_H
#define SWI_NATIVE_GROUP_H

#include "backend/native/form.h"

enum {
  SWI_MAX_MEMBERS = 256,
  SWI_CHUNK_COST = 1 << 16 /* the least work that is worth handing to a thread */
};

typedef struct {
  swi_instr *nest, *axis;
} swi_member;

typedef struct {
  swi_unit *unit;
  int id; /* above 0, and new since the last survey */
  int64_t rows;
  int count;
  swi_member members[SWI_MAX_MEMBERS];
} swi_group;

/* What a group does with a slab; the slab's note. */
typedef struct {
  int group;
  int accesses;
  bool written;
  int64_t row_stride;             /* 0 unless all accesses keep to their rows */
  bool read_later, written_later; /* by what must wait for the group to end */
} swi_group_use;

swi_group *swi_group_new(swi_unit *unit);
/* Empties it, for members with so many rows. */
void swi_start_group(swi_group *group, int64_t rows);
swi_group_use *swi_use_of(const swi_group *group, swi_slab *slab);
/* The axis along which a nest is best cut, or NULL if it cannot be. */
swi_instr *swi_best_axis(const swi_instr *nest);
/* Adds a nest along `axis`, or with NULL along one that suits it. False if it does not fit. */
bool swi_join_group(swi_group *group, swi_instr *nest, swi_instr *axis);
/* Whether the member sums, or otherwise combines, across rows. */
bool swi_reduces_rows(swi_member member);
/* How many rows keep the members' data in the nearest cache. */
int64_t swi_rows_per_tile(const swi_group *group);
/* How much of [first, first + most) is below `total`, where `first` is a multiple of `most`. */
swi_instr *swi_make_share(swi_unit *unit, swi_affine first, int64_t most, int64_t total);
/* Restricts the members to `count` rows from `first`, at most `most`. A slab that no one else
 * touches shrinks to so many. */
void swi_restrict_rows(swi_group *group, swi_affine first, swi_instr *count, int64_t most);

/* What each point of a nest counts for in the cache: 1, or more if the nest touches many arrays. */
double swi_arrays_per_point(const swi_instr *nest);
/* Whether some load is contiguous along `across`, and takes long strides along a long `axis`. */
bool swi_transposes(const swi_instr *nest, const swi_instr *across, const swi_instr *axis);
/* How far a step along `axis` moves in memory, over all of a nest's accesses. */
int64_t swi_axis_reach(const swi_instr *nest, const swi_instr *axis);

#endif
