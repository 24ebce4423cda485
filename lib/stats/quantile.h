/* The distribution of one group's values, for nearest-rank percentiles. */
#ifndef DIST_H
#define DIST_H

#include <stdbool.h>
#include <stdint.h>

#include "base/str.h"

/* Exact up to this many distinct values; beyond, each is rounded by under 0.4%. */
enum { DIST_EXACT = 10000 };

/* A zeroed one is empty. */
struct dist {
	struct dist_bin *bins; /* a hash table until it is sorted */
	uint32_t used, size;
	bool rounded, sorted;
	uint64_t latest, repeats; /* a run of equal values that is not yet in the bins */
};

/* Values on their way to their dists. Counting many at once overlaps their waits for memory. */
struct dist_queue {
	size_t n;
	struct {
		struct dist *dist;
		uint64_t value, times;
	} at[32];
};

void dist_drain(struct dist_queue *q);

static inline void
dist_add(struct dist_queue *q, struct dist *d, uint64_t value)
{
	if (value != d->latest && d->repeats > 0) {
		q->at[q->n].dist = d;
		q->at[q->n].value = d->latest;
		q->at[q->n].times = d->repeats;
		d->repeats = 0;
		if (++q->n == COUNT(q->at))
			dist_drain(q);
	}
	d->latest = value;
	d->repeats++;
}

/* The value of that rank, from 1 to the number added. Nothing may be added afterwards. */
uint64_t dist_rank(struct dist *d, uint64_t rank);

void dist_free(struct dist *d);

#endif
