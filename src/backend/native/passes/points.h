/* How the points of nests meet in memory. */
#ifndef SWI_NATIVE_POINTS_H
#define SWI_NATIVE_POINTS_H

#include "backend/native/form.h"

/* Whether no point of `first` touches what another point of `second` writes, or the reverse. The
 * two have the same extents, and may be one nest. False where that cannot be told. */
bool swi_points_stay_apart(const swi_instr *first, const swi_instr *second);

/* As swi_make_copy(), but a load gives the value that unit->here has already read or written there.
 */
swi_instr *swi_copy_or_reuse(swi_unit *unit, const swi_instr *instr);

#endif
