/* Sums over time, in bins that widen so that their number stays bounded. */
#ifndef RATES_H
#define RATES_H

#include "base/mem.h"
#include "base/num.h"

enum { RATES_BINS = 512 };

/* A ring: the sum from time t is at t / width % RATES_BINS. */
struct rate_line {
	uint64_t total, sums[RATES_BINS];
};

/* The lines that share a clock, and so a time axis. A zeroed one is empty. */
struct rates {
	ARRAY(struct rate_line *) lines;
	uint64_t width;       /* 1, 2, 10, 20, 100 ...; 0 at first */
	uint64_t first, last; /* times */
};

/* `line` is one of r->lines. The caller sees that no total overflows. */
void rates_add(struct rates *r, struct rate_line *line, uint64_t time, uint64_t value);

#endif
