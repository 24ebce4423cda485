#include "plot/ratebins.h"

/* Each width is a multiple of the one before, so every old bin falls whole into a new one. */
static void
widen(struct ratebins *r)
{
	uint64_t factor = r->width, first = r->first / r->width, last = r->last / r->width;

	while (factor >= 10)
		factor /= 10;
	factor = factor == 1 ? 2 : 5;
	for (size_t i = 0; i < r->lines.n; i++) {
		struct ratebins_line *line = r->lines.at[i], old = *line;

		memset(line->sums, 0, sizeof line->sums);
		for (uint64_t k = 0; k <= last - first; k++)
			line->sums[(first + k) / factor % RATEBINS_COUNT] +=
			    old.sums[(first + k) % RATEBINS_COUNT];
	}
	r->width *= factor;
}

void
ratebins_add(struct ratebins *r, struct ratebins_line *line, uint64_t time, uint64_t value)
{
	line->total += value;
	if (r->width == 0) {
		r->width = 1;
		r->first = r->last = time;
	}
	while (MAX(r->last, time) / r->width - MIN(r->first, time) / r->width >= RATEBINS_COUNT)
		widen(r);
	r->first = MIN(r->first, time);
	r->last = MAX(r->last, time);
	line->sums[time / r->width % RATEBINS_COUNT] += value;
}
