/* The best N rows seen so far, in memory that follows N. */
#ifndef TOP_H
#define TOP_H

#include "base/decimal.h"
#include "base/mem.h"

struct top_rank {
	struct dec figure; /* the larger is better */
	uint64_t time;     /* then the earlier, and then the row that sorts first as a key */
};

struct top_row {
	struct top_rank rank;
	struct buf line;
};

/* A heap with the worst row first; a zeroed one is empty. */
struct top {
	ARRAY(struct top_row) rows;
};

void top_offer(struct top *t, uint64_t most, struct top_rank rank, struct str line);
void top_sort(struct top *t); /* best first; nothing may be offered afterwards */

/* A quick test that spares most rows an offer: whether all `most` places hold larger figures. */
static inline bool
top_outranks(const struct top *t, uint64_t most, uint64_t whole)
{
	return t->rows.n == most && !t->rows.at[0].rank.figure.minus &&
	    t->rows.at[0].rank.figure.whole > whole;
}

#endif
