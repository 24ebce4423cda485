/* Writes the tables that profpipe-table(5) describes. */
#ifndef TABOUT_H
#define TABOUT_H

#include "base/decimal.h"
#include "event/key.h"

void tabout_header(struct out *out, const struct key *key); /* as far as unit */

/* A row is its tab-separated keys, then each figure, then a newline. */
void tabout_keys(struct out *out, struct str keys);
void tabout_figure(struct out *out, const struct decimal *figure); /* NULL if absent */

/* Appends keys as tabout_keys writes them. */
void tabout_addkeys(struct buf *to, struct str keys);

#endif
