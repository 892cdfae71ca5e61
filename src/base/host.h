/* What a host, such as R, has chosen with sw_configure(). */
#ifndef SWI_BASE_HOST_H
#define SWI_BASE_HOST_H

typedef enum {
  SWI_HOST_COMPILER,
  SWI_HOST_CACHE,
  SWI_HOST_TEMPORARY,
  SWI_HOST_COUNT
} swi_host_choice;

/* NULL if it has made none. The text lasts for ever. */
const char *swi_hosts_choice(swi_host_choice which);

#endif
