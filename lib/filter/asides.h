/*
 * Writes, as asides, what later stages need of the events that a filter rejects: open calls,
 * faults, gaps, and, while a start that it kept is open, sched marks and how long the track went
 * on.
 */
#ifndef ASIDES_H
#define ASIDES_H

#include "filter/filter.h"

struct asides {
	struct filter *filter;
	bool invert; /* the filter keeps the rows that do not meet the conditions */
	struct out *out;
	struct map tracks, calls;
	uint64_t open;  /* starts, on all tracks */
	bool has_point; /* one has been kept */
};

void asides_init(struct asides *a, struct filter *filter, bool invert, struct out *out);

/* Each row goes to one of these. -1 on error. */
int asides_kept(struct asides *a, struct in *in, const struct ev *e);
int asides_rejected(struct asides *a, struct in *in, const struct ev *e);

/* Writes the end marks. */
void asides_finish(struct asides *a);

#endif
