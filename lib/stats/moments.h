/* A running mean and deviation, by Welford's method. */
#ifndef MOMENTS_H
#define MOMENTS_H

#include <stdint.h>

/* A zeroed one is empty. To keep precision, add offsets from one of the values. */
struct moments {
	uint64_t n;
	double mean, squares;
};

void moments_add(struct moments *m, double x);
double moments_sd(const struct moments *m); /* over n - 1; n is at least 2 */

#endif
