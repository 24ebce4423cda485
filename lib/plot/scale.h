/* An axis that is fitted to its values, and is logarithmic if they lie far apart. */
#ifndef SCALE_H
#define SCALE_H

#include "plot/axis.h"

/* A zeroed one has no values. */
struct scale_range {
	uint64_t n, min, max;
	uint64_t least_positive; /* 0 if there is none */
};

struct scale {
	struct axis axis; /* its plot is for the caller to set */
	bool logarithmic;
	bool has_zero;  /* a logarithmic one has a place for 0, apart from the rest */
	double zero_at; /* that place, as a part of its length */
};

static inline void
scale_include(struct scale_range *r, uint64_t value)
{
	r->min = r->n++ == 0 ? value : MIN(r->min, value);
	r->max = MAX(r->max, value);
	if (value > 0 && (r->least_positive == 0 || value < r->least_positive))
		r->least_positive = value;
}

/* Either leaves a margin round the values. */
struct scale scale_fit(const struct scale_range *r, struct str unit);
struct scale scale_linear(const struct scale_range *r, struct str unit);

/* For the heights of bars: it starts at 0, and a count of 1 is well clear of that. */
struct scale scale_counts(uint64_t most);

/* How far along the scale a value lies, from 0 to 1. */
double scale_part(const struct scale *s, uint64_t value);

double scale_x(const struct scale *s, uint64_t value);
double scale_y(const struct scale *s, uint64_t value);

/* As axis_across and axis_up. */
void scale_across(struct svg *svg, const struct scale *s, struct str caption);
void scale_up(struct svg *svg, const struct scale *s, struct str caption);

#endif
