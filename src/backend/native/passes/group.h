/* Groups of nests that can run together on a few rows at a time.
 *
 * Each member has one axis with the group's number of rows. Where one member writes what another
 * touches, both see that slab as [outer][rows][inner], and row r of each stays in row r of it. So
 * all members may finish some rows before any starts the next, and rows may go to threads. A store
 * that does not move with the rows is that of a small total: a reduction, or a scatter that adds.
 * A long pointwise loop may be a member too, with its steps as the rows.
 */
#ifndef SWI_NATIVE_GROUP_H
#define SWI_NATIVE_GROUP_H

#include "backend/native/dependence.h"

enum { SWI_MAX_MEMBERS = 256 };

typedef struct {
  swi_instr *nest, *axis;
} swi_member;

/* How a group divides a slab. */
typedef struct {
  int64_t stride;  /* swi_row_stride() of all its accesses, or 0 if they differ */
  bool contracted; /* it has shrunk to one tile */
} swi_slab_rows;

typedef struct {
  swi_unit *unit;
  int64_t rows;
  int count;
  /* What the members ask of a tile: the elements of their longest row, and the fewest rows. */
  double longest_row;
  int64_t fewest_rows;
  bool bounded; /* a nest may not join if those two would then overflow the cache */
  swi_member members[SWI_MAX_MEMBERS];
  swi_region accesses; /* the members' loads and stores */
  SWI_ANNOTATIONS(swi_slab, swi_slab_rows) slabs;
} swi_group;

swi_group *swi_group_new(swi_unit *unit);
/* Empties it, for members with so many rows. */
void swi_start_group(swi_group *group, int64_t rows);
swi_slab_rows *swi_rows_of(swi_group *group, const swi_slab *slab);
/* Whether it is a loop of enough independent steps for many tiles, with only scalar work in each,
 * and some of that in an inner loop: the scan of a pointwise function. Needs a survey. */
bool swi_is_long_pointwise(swi_instr *loop);
/* The axis along which a nest is best cut, or NULL if it cannot be. */
swi_instr *swi_best_axis(const swi_instr *nest);
/* Adds a nest along `axis`, or with NULL along one that suits it. False if it does not fit. */
bool swi_join_group(swi_group *group, swi_instr *nest, swi_instr *axis);
/* How many rows keep the members' data in the nearest cache. */
int64_t swi_rows_per_tile(const swi_group *group);
/* How much of [first, first + most) is below `total`, where `first` is a multiple of `most`. */
swi_instr *swi_make_share(swi_unit *unit, swi_affine first, int64_t most, int64_t total);
/* Makes `axis` count from `first`, in an instruction and all that is nested in it. */
void swi_shift_steps(swi_unit *unit, swi_instr *instr, const swi_instr *axis, swi_affine first);
/* Restricts the members to `count` rows from `first`, at most `most`. A slab that no one else
 * touches shrinks to so many (array contraction). Needs a survey. */
void swi_restrict_rows(swi_group *group, swi_affine first, swi_instr *count, int64_t most);

#endif
