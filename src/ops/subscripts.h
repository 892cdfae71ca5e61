/* Subscripts, checked and reduced to three forms. swage/subset.h says what callers may write. */
#ifndef SWI_OPS_SUBSCRIPTS_H
#define SWI_OPS_SUBSCRIPTS_H

#include "runtime/tree.h"

/* Positions count from 0. */
typedef struct {
  enum {
    SWI_BY_SPAN,     /* start, start + step, ...: known, and in range */
    SWI_BY_POSITION, /* the scalar `indices`, which in a read may be out of range */
    SWI_BY_LIST      /* the one-axis `indices`, likewise */
  } form;
  int64_t count, start, step;
  sw_value indices;
  sw_value within; /* for SWI_TO_READ_FLOATS: which of `indices` are in range; zeroed if all are */
  const swi_type *grid; /* of a list that was given with several axes, which the result gets */
  bool drops_axis;
  bool unique; /* no position is named twice */
} swi_subscript;

typedef struct {
  swi_type type; /* of the array as the subscripts see it: flat, if one of them picks elements */
  swi_subscript axes[SWI_MAX_RANK];
  swi_type block;  /* what they select, with a size of 1 for each dropped axis */
  swi_type result; /* the same without those axes, and with those of each grid */
} swi_selection;

/* An index that is out of range at run time is an error, but in a read of floats, which gives NaN.
 */
typedef enum { SWI_TO_READ, SWI_TO_READ_FLOATS, SWI_TO_WRITE, SWI_TO_WRITE_SCALAR } swi_access;

/* The order of elements in which a grid becomes a list. It shows only in which of two writes is
 * the last, so a read takes the order that moves no data. */
sw_convention swi_grid_order(swi_access access);

/* These need the scope of a SWI_OP(). */
sw_status swi_selection_init(swi_selection *selection, const swi_type *type, swi_values subscripts,
                             swi_access access);
/* A caller's list of subscripts, borrowed. sw_null() has none. */
sw_status swi_take_subscripts(sw_value list, swi_values *subscripts);
/* Whether the only subscript is bools in the shape of `type`. */
bool swi_is_element_mask(const swi_type *type, swi_values subscripts);
/* A caller's indices into `size` positions, from 0. They must be in range. Bare ones come flat. */
sw_value swi_indices_to_write(sw_value indices, int64_t size);

static inline bool swi_is_whole_axis(const swi_selection *selection, int axis) {
  const swi_subscript *subscript = &selection->axes[axis];
  return subscript->form == SWI_BY_SPAN && subscript->step == 1 &&
         subscript->count == selection->type.shape[axis];
}

/* The least box that holds the selection: where it starts, and its sizes. A list takes its whole
 * axis. */
typedef struct {
  swi_axes start, sizes;
  swi_axes descending;           /* the axes whose spans count down */
  bool moves;                    /* with a position known only at run time, */
  sw_value starts[SWI_MAX_RANK]; /* which is among these */
} swi_box;

void swi_box_init(swi_box *box, const swi_selection *selection);
/* Sets box->starts, as scalars of one dtype. */
sw_status swi_box_place(swi_box *box, const swi_selection *selection);

#endif
