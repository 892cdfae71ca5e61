/* Keeps annotations in pages, which are made and cleared when they are first used. */
#include "backend/native/annotations.h"

#include <string.h>

enum { PAGE_ENTRIES = 32 };

typedef struct swi_annotation_page {
  char *entries;
  int era;
} page;

void *swi_annotation(swi_unit *unit, swi_annotations *all, int id, size_t size) {
  int number = id / PAGE_ENTRIES;
  if (number >= all->n_pages) {
    page *pages = SWI_UNIT_NEW(unit, page, 2 * number + 1);
    for (int i = 0; i < all->n_pages; i++) pages[i] = all->pages[i];
    all->pages = pages;
    all->n_pages = 2 * number + 1;
  }
  page *p = &all->pages[number];
  if (!p->entries)
    p->entries = swi_unit_alloc(unit, PAGE_ENTRIES, size);
  else if (p->era != all->era)
    memset(p->entries, 0, PAGE_ENTRIES * size);
  p->era = all->era;
  return p->entries + (size_t)(id % PAGE_ENTRIES) * size;
}
