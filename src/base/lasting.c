/* A list of texts that only grows. */
#include "base/lasting.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct node {
  struct node *next;
  char text[];
} node;

static _Atomic(node *) latest;

const char *swi_lasting_text(const char *text) {
  for (const node *n = atomic_load(&latest); n; n = n->next)
    if (strcmp(n->text, text) == 0) return n->text;
  size_t size = strlen(text) + 1;
  node *added = malloc(sizeof *added + size);
  if (!added) return NULL;
  memcpy(added->text, text, size);
  added->next = atomic_load(&latest);
  while (!atomic_compare_exchange_weak(&latest, &added->next, added)) continue;
  return added->text;
}
