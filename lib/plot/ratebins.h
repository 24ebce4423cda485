/* Sums over time, in bins that widen so that their number stays bounded. */
#ifndef RATEBINS_H
#define RATEBINS_H

#include "base/mem.h"
#include "base/num.h"

enum { RATEBINS_COUNT = 512 };

/* A ring: the sum from time t is at t / width % RATEBINS_COUNT. */
struct ratebins_line {
	uint64_t total, sums[RATEBINS_COUNT];
};

/* The lines that share a clock, and so a time axis. A zeroed one is empty. */
struct ratebins {
	ARRAY(struct ratebins_line *) lines;
	uint64_t width;       /* 1, 2, 10, 20, 100 ...; 0 at first */
	uint64_t first, last; /* times */
};

/* `line` is one of r->lines. The caller sees that no total overflows. */
void ratebins_add(struct ratebins *r, struct ratebins_line *line, uint64_t time, uint64_t value);

#endif
