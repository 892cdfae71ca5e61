/* Annotations: what a pass knows about each slab, or each instruction, kept beside the form.
 *
 * A pass declares one with the type of its subjects and of its entries, and so nothing that it
 * writes can be read by another pass, or as another type:
 *
 *   SWI_ANNOTATIONS(swi_slab, int) readers = {0};
 *   SWI_ANNOTATION(unit, readers, load->slab)++;
 *
 * Every entry starts as zero, also that of a subject which is made later. Entries never move, and
 * are freed with the unit. */
#ifndef SWI_NATIVE_ANNOTATIONS_H
#define SWI_NATIVE_ANNOTATIONS_H

#include "backend/native/form.h"

typedef struct {
  struct swi_annotation_page *pages;
  int n_pages;
  int era; /* a page that was written in an earlier one counts as zeros */
} swi_annotations;

/* The two pointers only carry types. */
#define SWI_ANNOTATIONS(Subject, Entry)                                                            \
  union {                                                                                          \
    swi_annotations all;                                                                           \
    const Subject *subject_type;                                                                   \
    Entry *entry_type;                                                                             \
  }

/* The entry of `subject`, as an lvalue. The compiler rejects a subject of the wrong type. */
#define SWI_ANNOTATION(unit, annotations, subject)                                                 \
  (*(__typeof__((annotations).entry_type))swi_annotation(                                          \
      unit, &(annotations).all, (1 ? (subject) : (annotations).subject_type)->id,                  \
      sizeof *(annotations).entry_type))

/* Sets all entries back to zero, in constant time. */
#define SWI_FORGET(annotations) ((annotations).all.era++)

void *swi_annotation(swi_unit *unit, swi_annotations *all, int id, size_t size);

#endif
