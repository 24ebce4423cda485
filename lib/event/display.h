/* Users' bytes as text that people read: valid UTF-8 that can do nothing. */
#ifndef TEXT_H
#define TEXT_H

#include "base/mem.h"

/* These append to `to`. Control characters and stray bytes come out as \xNN. */
void text_add(struct buf *to, struct str bytes);
void text_addcell(struct buf *to, struct str cell);

/* These take what the two above give. */
size_t text_width(struct str text); /* in terminal columns */
struct str text_head(struct str text, size_t width);
struct str text_tail(struct str text, size_t width);

#endif
