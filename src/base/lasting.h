/* Text that is never freed, so that any thread may hold on to it without a lock. It is for
 * settings, which seldom change. */
#ifndef SWI_BASE_LASTING_H
#define SWI_BASE_LASTING_H

/* A copy, which is shared with earlier calls on equal text. NULL if there is no memory, which it
 * does not record. */
const char *swi_lasting_text(const char *text);

#endif
