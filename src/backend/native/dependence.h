/* Dependence analysis: which instructions must keep their order.
 *
 * A pass that wants to move, merge or spread code collects the instructions that are in the way as
 * a region, and asks swi_dependence() how another instruction depends on it:
 *
 *   region:  v1 = p0[i]      asked:  v3 = add(v1, 1)    SWI_OPERAND
 *            p1[i] = v2              v4 = p1[j]         SWI_FLOW
 *                                    p0[j] = v5         SWI_ANTI
 *                                    p1[j] = v5         SWI_OUTPUT
 *                                    v6 = p0[j]         none
 *
 * That answer is by whole slabs, which never overlap. Where it finds a dependence through memory,
 * the subscript tests at the end of this file may still show that the elements differ. */
#ifndef SWI_NATIVE_DEPENDENCE_H
#define SWI_NATIVE_DEPENDENCE_H

#include "backend/native/annotations.h"

/* What a region does with one slab. */
typedef struct {
  int loads, stores;
  swi_instr *exposed_load; /* one that comes before every store, or NULL */
  swi_instr *last_store;
  bool nested; /* some access is in the body of a member, and no member itself */
} swi_accesses;

/* A set of instructions, its members, each with all that is nested in it. With only `unit` set, it
 * is empty. It describes the members as they were when they were added. */
typedef struct {
  swi_unit *unit;
  SWI_ANNOTATIONS(swi_instr, bool) members;
  SWI_ANNOTATIONS(swi_slab, swi_accesses) accesses;
  bool exits;
} swi_region;

void swi_region_clear(swi_region *region);
void swi_region_add(swi_region *region, swi_instr *instr);
/* Takes a member out of the set and of the counts of accesses. */
void swi_region_remove(swi_region *region, swi_instr *member);
/* Makes it one step of a loop: the axis, and all of the body. */
void swi_region_of_step(swi_region *region, const swi_instr *loop);
bool swi_is_member(swi_region *region, const swi_instr *instr);
swi_accesses swi_accesses_to(swi_region *region, const swi_slab *slab);
/* Whether a step uses the slab as a scalar carry: a cell that it loads once and then stores once,
 * both unconditionally. */
bool swi_is_carry(swi_region *step, const swi_slab *slab);

enum {
  SWI_OPERAND = 1,  /* it uses the value of a member */
  SWI_FLOW = 2,     /* read after write */
  SWI_ANTI = 4,     /* write after read */
  SWI_OUTPUT = 8,   /* write after write */
  SWI_CONTROL = 16, /* a member is an exit, which decides whether it runs */
  SWI_MEMORY = SWI_FLOW | SWI_ANTI | SWI_OUTPUT
};

/* The ways in which `instr`, with all that is nested in it, depends on a region that runs before
 * it. With none the two may change places, unless both have a kernel with effects. */
unsigned swi_dependence(swi_region *region, swi_instr *instr);

/* Subscript tests. Each gives the cautious answer where the addresses do not tell. */

typedef enum { SWI_NO_ALIAS, SWI_MAY_ALIAS, SWI_MUST_ALIAS } swi_alias;

/* Whether an instruction accesses slab[at], at one and the same point or step. */
swi_alias swi_alias_of(const swi_instr *instr, const swi_slab *slab, swi_affine at);
/* Whether no point of the nest `first` touches what another point of `second` writes, or the
 * reverse: no dependence is carried by an axis. The two have the same extents, and may be one. */
bool swi_points_stay_apart(const swi_instr *first, const swi_instr *second);
/* The same for two instructions of one nest, among the points that differ only in the axes from
 * `first` on. */
bool swi_accesses_stay_apart(const swi_instr *nest, int first, const swi_instr *a,
                             const swi_instr *b);
/* The same for the steps of a loop, given a copy each of its local slabs. Needs a survey. */
bool swi_steps_stay_apart(swi_instr *loop);
/* If an access in `nest` sees its slab as [outer][rows][inner], and at row r of `axis` stays in row
 * r, the distance between rows. Otherwise 0. Two accesses with one such distance meet only within a
 * row, so no dependence between them is carried by that axis. */
int64_t swi_row_stride(const swi_instr *nest, const swi_instr *axis, const swi_instr *access);

#endif
