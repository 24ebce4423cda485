#include <math.h>

#include "stats/moments.h"

void
moments_add(struct moments *m, double x)
{
	double step = x - m->mean;

	m->mean += step / (double)++m->n;
	m->squares += step * (x - m->mean);
}

double
moments_sd(const struct moments *m)
{
	return sqrt(m->squares / (double)(m->n - 1));
}
