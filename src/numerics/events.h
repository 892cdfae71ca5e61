/* Reading the switches of a function, and telling which of them cause a jump. */
#ifndef SWI_NUMERICS_EVENTS_H
#define SWI_NUMERICS_EVENTS_H

#include "numerics/switches.h"

typedef struct {
  swi_values results;
  sw_value gaps, sides;
} swi_reading;

/* Binds the function on `in`. A zeroed `forced` leaves all switches free. On failure a reading is
 * poison, and its results have NULL items. */
swi_reading swi_read_switches(const swi_switches *s, const sw_value *in, sw_value forced);
/* At `count` values of the first input. All of the reading gets a first axis for them. */
swi_reading swi_read_switches_at_each(const swi_switches *s, const sw_value *in, int64_t count);
/* The tangents of the gaps. See swi_jvp_mode for `split`. */
sw_value swi_gap_tangents(const swi_switches *s, bool split, const sw_value *in,
                          const sw_value *d_in, sw_value forced);
/* Their derivatives along the solver's way. */
sw_value swi_gap_rates(const swi_switches *s, const sw_value *in, sw_value forced);

/* Where two arrays of sides differ. */
sw_value swi_flipped(sw_value before, sw_value after);
/* Forces the first `count` switches to these sides. */
sw_value swi_force_first(sw_value sides, sw_value count);

/* Switches that flip between two close points need not move together, as when two change points
 * start out equal. So they are forced to their new sides in *events*: runs of switches that move
 * alike, each of which gets its own share of the jump. */
typedef struct {
  sw_value cause;    /* the i32 position of the switch whose gap gives the motion */
  sw_value end;      /* that of the first switch of the next event, or their count */
  sw_value is_found; /* false if no gap that passes smoothly can explain the flips */
} swi_event;

/* The event that begins at the switch `first`. It has no derivatives. */
swi_event swi_next_event(const swi_switches *s, const sw_value *before, const sw_value *after,
                         sw_value first);

/* How closely to locate a flip, relative to the size of the variable. Over this distance a smooth
 * function hardly changes, but a gap changes by more than its rounding. */
double swi_switch_resolution(sw_dtype dtype);

#endif
