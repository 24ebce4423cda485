/* The stretches for which a track was out, from its sched marks, for programs that show them. */
#ifndef ABSENCE_H
#define ABSENCE_H

#include "event/marks.h"

/* A zeroed one has the CPU. */
struct absence {
	bool out;
	uint64_t since; /* the start of what has not been taken yet */
};

/*
 * If the track has been out until `time`, takes that stretch and gives its start. Call it before
 * each sched mark, and with the end of each span, as a track may never come back.
 */
static inline bool
absence_take(struct absence *a, uint64_t time, uint64_t *first)
{
	if (!a->out || time <= a->since)
		return false;
	*first = a->since;
	a->since = time;
	return true;
}

static inline void
absence_switch(struct absence *a, enum mark mark, uint64_t time)
{
	*a = (struct absence){mark == MARK_IS_OUT, time};
}

#endif
