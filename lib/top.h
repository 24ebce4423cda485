/* The best N rows seen so far, in memory that follows N. */
#ifndef TOP_H
#define TOP_H

#include "dec.h"
#include "mem.h"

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

#endif
