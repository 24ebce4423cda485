/* A line cut into cells, as spreadsheets and other tools write them. */
#ifndef SPLIT_H
#define SPLIT_H

#include "base/mem.h"

/* A zeroed one is ready. Cells are good as long as the line is, and padded like it. */
struct split {
	ARRAY(struct str) cells;
	struct buf unquoted;
};

/* Trims blanks and undoes RFC 4180 quoting. False if a quote is not closed. */
bool split_line(struct split *s, struct str line, int sep);

/* An empty cell where the line has no such column, or i is negative. */
static inline struct str
split_cell(const struct split *s, int i)
{
	return (size_t)i < s->cells.n ? s->cells.at[i] : STR("");
}

size_t split_used(const struct split *s); /* the cells up to the last that is not empty */
void split_free(struct split *s);

/* Whether a line holds nothing but blanks, separators and quotes. */
bool split_isblank(struct str line);

#endif
