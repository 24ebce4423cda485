#include <math.h>

#include "gate/gateend.h"
#include "event/marks.h"
#include "table/tabkey.h"

#define MOST 0.9 /* a run with under this share of the old calls is short */

enum { OVERRUN = 2, DEVIATIONS = 4, FEWEST_THINNED = 3, FEWEST_ROUNDS = 5 };

/* What became of the keys of one unit. The costs are sums over keys. */
struct fates {
	bool gone, new, idled_more, unknown_saving;
	bool has_savings; /* for some keys it is known */
	size_t shortened; /* keys that lost calls */
	double cost, shortened_cost;
	struct {
		size_t keys, shortened;
		double cost, shortened_cost;
	} repeated;          /* the same, of the keys with several old calls and any new */
	double saving;       /* from calls that got cheaper */
	double inner_saving; /* the part that is not the top level's */
	size_t uncalled;     /* keys that had calls, and are gone */
	bool top_gone;   /* where callers are known: a function that the top level called is gone */
	double top_lost; /* the old cost of the calls that the top level no longer makes */
};

/* A figure must fall below this share of the old one to pass -t. */
static double
lower_threshold(const struct gate *g)
{
	return 1 - decimal_todouble(g->percent) / 100;
}

/* A table with no calls column may have counted instructions, which cost 1 each. */
static bool
counts_calls(const struct gate_side *all)
{
	return all->has_calls && all->calls != decimal_todouble(all->mean);
}

static bool
compares_calls(const struct gate_row *all)
{
	return all != NULL && counts_calls(&all->sides[GATE_OLD]) &&
	    counts_calls(&all->sides[GATE_NEW]);
}

/* Whether a run that was left in a call did far less than the old runs. */
static bool
broke_off(const struct gate *g, const struct gate_row *all)
{
	const struct gate_side *old, *new;

	if (!compares_calls(all))
		return false;
	old = &all->sides[GATE_OLD];
	new = &all->sides[GATE_NEW];
	return new->finished + 1 <
	    MOST * old->calls &&new->has_min &&new->min + DEVIATIONS * old->sd <
	    decimal_todouble(old->mean) * lower_threshold(g);
}

/* A job is timed to the recording's end, so it is no hang until it is later than any was. */
static bool
is_job_in_time(const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];

	return tabkey_has(map_key(row), STR(MODULE_JOB)) && old->has_longest &&
	    new->has_open &&new->open <= old->longest;
}

/* Any recording may end during a call, so that alone is no hang. */
static enum gate_hang
hang_of(const struct gate *g, const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	bool counted =
	    old->has_calls && (row->all == NULL || counts_calls(&row->all->sides[GATE_OLD]));
	double expected = counted ? old->finished : 1;

	if (row->hang == HANG_FAULT)
		return HANG_FAULT;
	if (!old->listed || !new->left_in_call || new->finished >= expected)
		return HANG_NONE;
	if (new->has_open && old->has_longest &&new->open > OVERRUN * old->longest)
		return HANG_OVERRAN;
	if (is_job_in_time(row))
		return HANG_NONE;
	/* If the old table does not say, the calls that are unfinished now may always have been. */
	if (new->finished == 0)
		return (counted && old->tells_finished) || new->calls < expected ?
		    HANG_NONE_FINISHED :
		    HANG_NONE;
	return broke_off(g, row->all) ? HANG_BROKE_OFF : HANG_NONE;
}

/* Whether it was called, and no call ended in the old run, as a thread's entry function. */
static bool
never_returned(const struct gate_row *row)
{
	return row->sides[GATE_OLD].calls > 0 && row->sides[GATE_OLD].finished == 0;
}

/* Only a table of callers shows threads: each is a call from nowhere that never returns. */
static bool
has_threads(const struct gate *g)
{
	double threads = 0;

	for (size_t i = 0; i < g->edges.n; i++)
		if (g->edges.at[i].caller == NULL && never_returned(g->edges.at[i].callee))
			threads += g->edges.at[i].calls[GATE_OLD];
	return threads > 1;
}

static bool
halved(const double figures[2])
{
	return 2 * figures[GATE_NEW] < figures[GATE_OLD];
}

/*
 * A thread waits at the end of any run, so only its loop shows that it stopped early. A saving
 * leaves some call in the loop as frequent as it was, if only the wait. Returns the loop's most
 * frequent call if none is left, and otherwise NULL.
 */
static const struct gate_edge *
stalled_round(const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	const struct gate_edge *round = NULL;

	if (!never_returned(row) || !new->listed || !halved((double[]){old->total, new->total}))
		return NULL;
	for (const struct gate_edge *e = row->callees; e != NULL; e = e->next_callee) {
		if (MAX(e->calls[GATE_OLD], e->calls[GATE_NEW]) < FEWEST_ROUNDS)
			continue;
		if (!halved(e->calls))
			return NULL;
		if (round == NULL || e->calls[GATE_OLD] > round->calls[GATE_OLD])
			round = e;
	}
	/* Inlined code has no calls, and is in the loop if it costs something in each round. */
	for (const struct gate_edge *e = row->callees; e != NULL && round != NULL;
	     e = e->next_callee)
		if (e->calls[GATE_NEW] == 0 && e->self[GATE_NEW] >= round->calls[GATE_OLD] &&
		    !halved(e->self))
			return NULL;
	return round;
}

/* For a run that went on to its end. In one that did not, every loop is short. */
static void
find_stalls(struct gate *g)
{
	for (size_t i = 0; i < g->report.n; i++) {
		struct gate_row *row = g->report.at[i];

		if (row->verdict != VERDICT_IDLE && (row->round = stalled_round(row)) != NULL) {
			row->hang = HANG_STALLED;
			row->verdict = VERDICT_HUNG;
		}
	}
}

/* The top level is what ran once, for most of the old run. If it returns early it looks cheaper. */
static bool
is_top_level(const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD];

	return old->calls <= 1 &&
	    old->total >= MOST * decimal_todouble(row->all->sides[GATE_OLD].mean);
}

/* Work that was saved shows in the cost of its caller's calls, with all that is nested in them. */
static void
note_saving(const struct gate *g, const struct gate_row *row, struct fates *f)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	double before = old->longest, after = new->longest;

	/* Inlined code, or a thread's entry, gets cheaper by a saving and by an early end alike. */
	if (old->finished == 0 || new->finished == 0) {
		f->unknown_saving |= -row->change > decimal_todouble(g->percent);
		return;
	}
	if (old->has_total && new->has_total && old->calls > 0 && new->calls > 0) {
		before = old->total / old->calls;
		after = new->total / new->calls;
	} else if (!old->has_longest || !new->has_longest) {
		f->unknown_saving = true;
		return;
	}
	f->has_savings = true;
	if (after >= before * lower_threshold(g))
		return;
	f->saving += (before - after) * new->calls;
	if (!is_top_level(row))
		f->inner_saving += (before - after) * new->calls;
}

static void
note_repeated(const struct gate_side *old, const struct gate_side *new, struct fates *f)
{
	f->repeated.keys++;
	f->repeated.cost += decimal_todouble(old->mean);
	if (new->calls < old->calls) {
		f->repeated.shortened++;
		f->repeated.shortened_cost += decimal_todouble(old->mean);
	}
}

/* A saving may hide in code that has no calls, but it would not thin out nearly all the rest. */
static bool
all_thinned(const struct fates *f)
{
	return f->repeated.shortened >= FEWEST_THINNED &&
	    3 * f->repeated.shortened >= 2 * f->repeated.keys &&
	    f->repeated.shortened_cost >= MOST * f->repeated.cost && !f->idled_more;
}

static void
note_top_level(const struct gate_row *row, struct fates *f)
{
	for (const struct gate_edge *e = row->callees; e != NULL; e = e->next_callee) {
		const struct gate_side *callee = e->callee->sides;
		double lost = e->calls[GATE_OLD] - e->calls[GATE_NEW];

		if (lost <= 0 || callee[GATE_OLD].calls == 0)
			continue;
		f->top_gone |= !callee[GATE_NEW].listed;
		f->top_lost += callee[GATE_OLD].total * lost / callee[GATE_OLD].calls;
	}
}

static void
note_fate(const struct gate *g, const struct gate_row *row, struct fates *f)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];

	if (row->verdict == VERDICT_IDLE) {
		f->idled_more |= decimal_cmp(new->figure, old->figure) > 0;
	} else if (!old->listed) {
		f->new = true;
	} else if (!new->listed) {
		f->gone = true;
		f->uncalled += old->calls > 0;
	} else {
		note_saving(g, row, f);
		if (is_top_level(row))
			note_top_level(row, f);
		f->cost += decimal_todouble(old->mean);
		if (new->calls < old->calls) {
			f->shortened++;
			f->shortened_cost += decimal_todouble(old->mean);
		}
		if (old->calls > 1 && new->calls > 0)
			note_repeated(old, new, f);
	}
}

/*
 * Without callers, the sign is that keys are gone though little below the top level got cheaper.
 * Inlining also makes keys go, but it takes no calls from the others.
 */
static bool
top_dropped_work(const struct gate_row *all, const struct fates *f, double fall)
{
	if (f->top_gone && f->top_lost >= fall / 2)
		return true;
	return all->sides[GATE_OLD].has_total && all->sides[GATE_NEW].has_total &&
	    f->uncalled >= FEWEST_THINNED && f->shortened >= FEWEST_THINNED &&
	    f->inner_saving < 3 * fall / 4;
}

static enum gate_ending
ending_of(const struct gate *g, const struct gate_row *all, const struct fates *f)
{
	double fall = fabs(decimal_todouble(all->delta));

	if (!compares_calls(all) || -all->change <= decimal_todouble(g->percent) ||
	    all->sides[GATE_NEW].calls >= MOST * all->sides[GATE_OLD].calls)
		return ENDING_WHOLE;
	if (!f->new &&top_dropped_work(all, f, fall))
		return ENDING_KEY_GONE;
	/* Noise makes some key a little cheaper, so a saving must explain a part of the fall. */
	if (f->new || f->saving >= fall / 4)
		return ENDING_SHORT;
	if (f->unknown_saving)
		return f->has_savings && all_thinned(f) ? ENDING_ALL_SHORT : ENDING_SHORT;
	if (f->gone)
		return ENDING_KEY_GONE;
	if (f->shortened > 1 && f->shortened_cost >= MOST * f->cost && !f->idled_more)
		return ENDING_ALL_SHORT;
	return ENDING_SHORT;
}

void
gateend_judge(struct gate *g)
{
	struct map units = MAP(struct fates, MAP_UNLIMITED);
	bool hung = false;

	for (size_t i = 0; i < g->report.n; i++) {
		struct gate_row *row = g->report.at[i];

		if (row == row->all)
			continue;
		if (row->all != NULL)
			note_fate(g, row, map_get(&units, map_key(row->all)));
		if (row->verdict != VERDICT_IDLE && (row->hang = hang_of(g, row)) != HANG_NONE)
			row->verdict = VERDICT_HUNG;
		hung |= row->verdict == VERDICT_HUNG;
	}
	for (size_t i = 0; i < g->report.n; i++) {
		const struct gate_row *row = g->report.at[i];

		if (row == row->all) {
			enum gate_ending ending = ending_of(g, row, map_get(&units, map_key(row)));

			g->ending = MAX(g->ending, ending);
		}
	}
	/* A hang explains the missing work, and a new baseline would only hide it. */
	if (hung)
		g->ending = MIN(g->ending, ENDING_SHORT);
	else if (g->ending <= ENDING_SHORT && has_threads(g))
		find_stalls(g);
	map_free(&units);
}
