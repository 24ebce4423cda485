/* A track's clock, which stands still from a sched=out mark to the next sched=in. */
#ifndef CPUCLOCK_H
#define CPUCLOCK_H

#include "event/marks.h"

/* A zeroed one is running, at time 0. */
struct cpuclock {
	uint64_t time;       /* the log's */
	uint64_t away;       /* how much of that the track was out */
	enum mark state;     /* the last sched mark, if there was one */
	uint64_t since;      /* and its time */
	bool stirred;        /* a start or stop came at `time`, while out */
	uint64_t lost_marks; /* signs that the log lacks a sched mark */
};

/* Moves on to `time`, and returns how long the track ran meanwhile. */
static inline uint64_t
cpuclock_advance(struct cpuclock *c, uint64_t time)
{
	uint64_t step = time - c->time;

	c->time = time;
	if (c->state != MARK_IS_OUT || step == 0)
		return step;
	c->away += step;
	c->lost_marks += c->stirred;
	c->stirred = false;
	return 0;
}

/* Notes a start or stop. At the very time of a switch, it may be on either side of the mark. */
static inline void
cpuclock_point(struct cpuclock *c)
{
	c->stirred = c->state == MARK_IS_OUT && c->time > c->since;
}

static inline void
cpuclock_switch(struct cpuclock *c, enum mark mark)
{
	c->lost_marks += mark == c->state && c->time > c->since;
	c->state = mark;
	c->since = c->time;
	c->stirred = false;
}

#endif
