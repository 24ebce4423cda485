/* A table as aligned text or Markdown, with readable units. */
#ifndef SHOW_H
#define SHOW_H

#include "io/out.h"

enum show_style { SHOW_TSV, SHOW_TEXT, SHOW_MD, SHOW_JUNIT };

/*
 * `tsv` is a whole table of our own making. `measure` says what its figures
 * are of, where no measure column does; it may be empty.
 */
void show_table(struct out *out, enum show_style style, struct str tsv, struct str measure);

/* Checked events, as a table of the columns that they use. */
void show_events(struct out *out, enum show_style style, struct str rows);

/* Text from display_add, so that Markdown shows it as it is. */
void show_markdown(struct buf *to, struct str text);

#endif
