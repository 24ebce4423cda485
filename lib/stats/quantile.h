/* The distribution of one group's values, for nearest-rank percentiles. */
#ifndef QUANTILE_H
#define QUANTILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/str.h"

/* Exact up to this many distinct values; beyond, each is rounded by under 0.4%. */
enum { QUANTILE_EXACT = 10000 };

/* A zeroed one is empty. */
struct quantile {
	struct quantile_bin *bins; /* a hash table until it is sorted */
	uint32_t used, size;
	bool rounded, sorted;
	uint64_t latest, repeats; /* a run of equal values that is not yet in the bins */
};

/* Values not yet counted. Counting many at once lets their cache misses overlap. */
struct quantile_queue {
	size_t n;
	struct {
		struct quantile *quantile;
		uint64_t value, times;
	} at[32];
};

void quantile_drain(struct quantile_queue *q);

static inline void
quantile_add(struct quantile_queue *q, struct quantile *d, uint64_t value)
{
	if (value != d->latest && d->repeats > 0) {
		q->at[q->n].quantile = d;
		q->at[q->n].value = d->latest;
		q->at[q->n].times = d->repeats;
		d->repeats = 0;
		if (++q->n == COUNT(q->at))
			quantile_drain(q);
	}
	d->latest = value;
	d->repeats++;
}

/* The value of that rank, from 1 to the number added. Nothing may be added afterwards. */
uint64_t quantile_rank(struct quantile *d, uint64_t rank);

/* The sum of the n least values. Nothing may be added afterwards. */
uint64_t quantile_sumleast(struct quantile *d, uint64_t n);

void quantile_free(struct quantile *d);

#endif
