/* One key of distplot: its figures, its histogram, and beside that its values against time. */
#ifndef DISTPANEL_H
#define DISTPANEL_H

#include "plot/axis.h"
#include "stats/quantile.h"

enum { DISTPANEL_BARS = 80, DISTPANEL_COLUMNS = 250, DISTPANEL_ROWS = 64 };

/* A zeroed one has no values. */
struct distrange {
	uint64_t n, min, max;
	uint64_t least_positive; /* 0 if there is none */
};

struct distpanel {
	struct str name;    /* cells, joined by tabs */
	struct str caption; /* what the values are, such as "duration" */
	int colour;
	bool tall, has_times;
	uint64_t unfinished;

	/* The values, counted by size for the histogram, and by size and time for the dots. */
	struct axis values, times;
	uint64_t bar_width; /* on a linear axis: whole, so that bars hold equally many values */
	struct distrange bars[DISTPANEL_BARS];
	bool dots[DISTPANEL_ROWS][DISTPANEL_COLUMNS]; /* row 0 has the least values */
	struct distrange range;
	struct quantile quantile; /* of the whole calls, or of all if none is whole */
	struct distrange ranked;  /* likewise */
	struct quantile_queue queue;
	bool has_worst; /* a row with the greatest value had a time */
	uint64_t worst_time;
};

static inline void
distrange_add(struct distrange *r, uint64_t value)
{
	r->min = r->n++ == 0 ? value : MIN(r->min, value);
	r->max = MAX(r->max, value);
	if (value > 0 && (r->least_positive == 0 || value < r->least_positive))
		r->least_positive = value;
}

/* Starts the counts, which must be zeroed. All that is added later must lie in these ranges. */
void distpanel_start(struct distpanel *p, const struct distrange *values,
    const struct distrange *times, struct str unit);

/* `time` is NULL for a row that has none. */
void distpanel_add(struct distpanel *p, uint64_t value, bool unfinished, const uint64_t *time);

/* Draws from y down, and returns the y below it. Nothing may be added afterwards. */
double distpanel_draw(struct svg *s, struct distpanel *p, double y);

#endif
