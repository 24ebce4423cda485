/* The distribution of one group's values, for nearest-rank percentiles. */
#ifndef DIST_H
#define DIST_H

#include <stdbool.h>
#include <stdint.h>

/* Exact up to this many distinct values; beyond, each is rounded by under 0.4%. */
enum { DIST_EXACT = 10000 };

/* A zeroed one is empty. */
struct dist {
	struct dist_bin *bins; /* a hash table until it is sorted */
	uint32_t used, size;
	bool rounded, sorted;
};

void dist_add(struct dist *d, uint64_t value);

/* The value of that rank, from 1 to the number added. Nothing may be added afterwards. */
uint64_t dist_rank(struct dist *d, uint64_t rank);

void dist_free(struct dist *d);

#endif
