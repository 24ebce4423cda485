/* Two tables side by side, and the verdict on each key. */
#ifndef GATE_H
#define GATE_H

#include "stats/groups.h"
#include "table/tab.h"

enum { GATE_OLD, GATE_NEW };
enum { GATE_ADVISED = 5 };

/* In the order of the report. */
enum verdict {
	VERDICT_HUNG,
	VERDICT_MISSING, /* the new figure is only a lower bound */
	VERDICT_SLOWER,
	VERDICT_UNSURE,
	VERDICT_NEW,
	VERDICT_GONE,
	VERDICT_SAME,
	VERDICT_FASTER,
	VERDICT_IDLE,
	VERDICTS
};

static inline bool
gate_fails(enum verdict verdict, bool strict)
{
	if (verdict == VERDICT_UNSURE || verdict == VERDICT_NEW || verdict == VERDICT_GONE)
		return strict;
	return verdict == VERDICT_HUNG || verdict == VERDICT_MISSING || verdict == VERDICT_SLOWER;
}

/* Why a key is hung. */
enum gate_hang {
	HANG_NONE,
	HANG_NONE_FINISHED,
	HANG_OVERRAN,
	HANG_BROKE_OFF,
	HANG_FAULT,
	HANG_STALLED /* it is a thread's loop, and went round far less often */
};

/* How the new runs ended, from best to worst. */
enum gate_ending {
	ENDING_WHOLE,
	ENDING_SHORT,     /* with fewer calls and less cost, which a saving could explain */
	ENDING_ALL_SHORT, /* and with no saving, as nearly all keys lost calls */
	ENDING_KEY_GONE   /* or as a key is gone */
};

static inline bool
gate_endsbadly(enum gate_ending ending, bool strict)
{
	return ending == ENDING_SHORT ? strict : ending != ENDING_WHOLE;
}

struct gate_side {
	bool listed, has_figure;
	struct decimal figure, mean;
	uint64_t runs;
	double sd;          /* of the runs that mean is of; 0 for one */
	struct str atleast; /* the function that makes it a lower bound, or empty */

	/* Over the runs, where the table has them. Without a max, no run is set aside. */
	bool has_min, has_max, has_median, has_calls, has_steady;
	double min, max, median;
	double calls;                         /* in the median run */
	double steady, steady_sd, steady_max; /* without the slowest fifth of each run's calls */

	/* How its calls ended. A key with nothing but an open call has these, and is not listed. */
	bool tells_finished; /* the table can tell finished calls from the others */
	bool left_in_call;   /* a run had a call whose end was not seen */
	double finished;     /* the fewest calls that such a run finished, or else calls */
	bool has_open, has_longest, has_total;
	double open;    /* for how long a call had run when its recording ended */
	double longest; /* no call took longer */
	double total;   /* of a run's calls, with all that is nested in them */

	unsigned
	    classes; /* in (all): a bit for each class of key in its unit, if it sums them all */
};

/* What a verdict rests on. Unless a flag is set, these are the figures that the row shows. */
struct gate_tested {
	double figures[2];
	double change;     /* in percent; infinite from 0 */
	bool steady;       /* they leave out the slowest fifth of calls */
	bool set_aside[2]; /* that side's slowest run was wild, and is left out */
	bool ends;         /* they are the slowest old run and the fastest new one */
	bool stray;        /* the new run that was set aside alone makes the key unsure */
	bool medians;      /* they are the median runs, whose rise alone makes the key unsure */
};

/* What a function cost under one caller, on each side. Inlined code has self, but no calls. */
struct gate_edge {
	struct gate_row *caller, *callee; /* the caller is NULL at the root of a stack */
	double calls[2], self[2];
	struct gate_edge *next_caller, *next_callee; /* in the callee's list, and in the caller's */
};

/* Its map key is the key's cells and unit. */
struct gate_row {
	struct gate_side sides[2];
	struct gate_row *all; /* the (all) of its unit, or NULL */
	struct decimal least; /* changes up to this size are ignored; set before judging */
	struct decimal delta;
	double change; /* in percent; infinite from 0 */
	double p;      /* after Holm's correction; negative where there is no test */
	enum verdict verdict;
	enum gate_hang hang;
	const struct gate_edge *round; /* if it stalled: the call that its loop made most */
	struct gate_tested tested;     /* where both sides have the key */
	struct gate_edge *callers, *callees;
	struct why_sums *sums; /* of its callers: for a rise, and for a fall */

	/* In an (all) that did less in the same time: the keys that show it, and that caused it. */
	const struct gate_row *thinned, *slowed;

	/* For the worst GATE_ADVISED unsure keys; 0 elsewhere, and where it cannot be told. */
	double detectable; /* the least change that these runs could show, in percent, with sign */
	uint64_t runs_needed; /* a side, to show tested.change */
};

struct gate {
	struct str column; /* empty for each table's usual one */
	struct decimal percent;
	double alpha;

	struct map rows;
	int side;           /* the one being read */
	struct arena names; /* of those functions; it holds the rows' sums too */
	struct buf header;  /* the old table's key columns, and unit */
	struct buf measure; /* what its figures are of */
	bool other_column;  /* the figures are not the means of runs, but the test is */

	ARRAY(struct gate_edge) edges; /* only from callers_read */

	/* Once judged. (all) is among the verdicts, but neither it nor idle time is shared. */
	ARRAY(struct gate_row *) report;
	uint64_t verdicts[VERDICTS], shared, unmeasured;
	uint64_t bounds;  /* the unsure keys that are so as they are lower bounds */
	bool skipped_all; /* an (all) was not compared, as it has idle time or markers in it */
	enum gate_ending ending;
};

/* Reads the table for gate->side; the old one comes first. */
int gate_read(struct in *in, void *gate);

/* Gives each row its (all). Call it once no more rows will be joined. */
void gate_link(struct gate *g);

void gate_judge(struct gate *g);

#endif
