#include <math.h>

#include "gate/gatepace.h"
#include "event/marks.h"
#include "table/tabkey.h"

#define SAME_LENGTH 0.001 /* as a share of the run */

enum { DEVIATIONS = 4, FEWEST_LOST = 2 }; /* one call may only have been cut off */

/* Of the keys of one unit. */
struct pace {
	bool stopped;   /* a new run ended during a call */
	bool explained; /* a key fails already, or there is more time to spare */
	double repeated_cost, thinned_cost;
	double lost;                    /* the old cost of the calls that the thinned keys lost */
	const struct gate_row *thinned; /* the costliest key that lost calls */
	const struct gate_row *slowed;  /* the key with the most extra cost */
	double extra;
};

static double
cost(const struct gate_row *row, int side)
{
	return decimal_todouble(row->sides[side].mean);
}

/* A task's spans are its turns on the CPU, and samples cost 1 each: neither counts work done. */
static bool
repeats_work(const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];

	return old->calls > 1 && new->calls > 0 && old->calls != cost(row, GATE_OLD) &&
	    !tabkey_has(map_key(row), STR(MODULE_TASK));
}

static void
note_key(const struct gate_row *row, double threshold, struct pace *p)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	double before = cost(row, GATE_OLD), after = cost(row, GATE_NEW);

	p->stopped |= new->left_in_call;
	if (row->verdict == VERDICT_IDLE) {
		p->explained |= after > MAX(before, threshold * cost(row->all, GATE_NEW));
		return;
	}
	p->explained |= gate_fails(row->verdict, false);
	if (repeats_work(row)) {
		p->repeated_cost += before;
		if (old->calls - new->calls >= MAX(FEWEST_LOST, threshold * new->calls)) {
			p->thinned_cost += before;
			p->lost += before * (1 - new->calls / old->calls);
			if (p->thinned == NULL || before > cost(p->thinned, GATE_OLD))
				p->thinned = row;
		}
		before *= new->calls / old->calls;
	}
	if (after - before > p->extra) {
		p->extra = after - before;
		p->slowed = row;
	}
}

static bool
did_less(const struct gate_row *all, const struct pace *p, double threshold)
{
	double before = cost(all, GATE_OLD), fall = before - cost(all, GATE_NEW);

	if (all->verdict != VERDICT_SAME ||
	    DEVIATIONS * all->sides[GATE_OLD].sd > threshold * before)
		return false;
	/* A saving that takes calls away, as larger batches do, takes cost away too. */
	if (4 * fall > MIN(threshold * before, p->lost))
		return false;
	/* If only a background loop lost calls, nothing but an equal length shows a fixed time. */
	return 2 * p->thinned_cost > p->repeated_cost ||
	    (p->lost > threshold * before && fabs(fall) <= SAME_LENGTH * before);
}

void
gatepace_judge(struct gate *g)
{
	enum column measure = column_named(buf_str(&g->measure));
	double threshold = decimal_todouble(g->percent) / 100;
	struct map units = MAP(struct pace, MAP_UNLIMITED);

	if (measure != COLUMN_TOTAL && measure != COLUMN_SELF)
		return;
	MAP_EACH(struct gate_row, row, &g->rows)
		if (row->all != NULL && row != row->all)
			note_key(row, threshold, map_get(&units, map_key(row->all)));
	for (size_t i = 0; i < g->report.n; i++) {
		struct gate_row *row = g->report.at[i];
		const struct pace *p = map_find(&units, map_key(row));

		if (p != NULL && p->stopped && !p->explained && p->slowed != NULL &&
		    did_less(row, p, threshold)) {
			row->verdict = VERDICT_SLOWER;
			row->thinned = p->thinned;
			row->slowed = p->slowed;
		}
	}
	map_free(&units);
}
