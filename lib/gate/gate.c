/* The steps are numbered as in profpipe-stats(7). */
#include <math.h>

#include "gate/gate.h"
#include "event/marks.h"
#include "stats/moments.h"
#include "table/tabkey.h"

enum { PLAIN, STEADY, KINDS };
enum { LEVELS = 128, ROUNDS = 50, MOST_FITTED = 5000, RUNS_TO_SPARE_ONE = 4, BISECTIONS = 40 };

/* One side's runs. For the error of their mean, they count as `worth` runs. */
struct sample {
	double runs, worth, mean, sd, max;
	bool has_max, set_aside;
};

/* One kind of figure for one key. It is noisy if it is present, and some runs differ. */
struct pair {
	struct sample old, new;
	bool noisy;
};

struct noise {
	double levels[LEVELS], weights[LEVELS]; /* relative deviations, and how common each is */
	double wildest;                         /* the largest excess() of any key */
};

struct test {
	struct gate_row *row;
	struct pair pairs[KINDS];
	struct decimal figures[2]; /* those that the thresholds apply to */
	bool has_two;              /* its steady figure differs from the plain one */
};

static double
percent_change(struct decimal old, struct decimal new)
{
	double delta = decimal_todouble(decimal_sub(new, old));

	if (delta == 0)
		return 0;
	return decimal_cmp(old, DECIMAL(0)) == 0 ? INFINITY : 100 * delta / decimal_todouble(old);
}

/* Whether a change is beyond -t and -d. The margin keeps exactly 5% within 5%. */
static bool
beyond(const struct gate *g, const struct gate_row *row, const struct decimal figures[2])
{
	struct decimal size = decimal_sub(figures[GATE_NEW], figures[GATE_OLD]);
	double change = percent_change(figures[GATE_OLD], figures[GATE_NEW]);

	size.minus = false;
	return decimal_cmp(size, row->least) > 0 &&
	    fabs(change) > decimal_todouble(g->percent) * (1 + 1e-15);
}

static struct sample
sample_of(const struct gate_side *side, int kind)
{
	double runs = (double)side->runs;

	if (kind == STEADY)
		return (struct sample){
		    runs, runs, side->steady, side->steady_sd, side->steady_max, true, false};
	return (struct sample){
	    runs, runs, decimal_todouble(side->mean), side->sd, side->max, side->has_max, false};
}

static struct pair
pair_of(const struct gate_row *row, int kind)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	struct pair pair = {sample_of(old, kind), sample_of(new, kind), false};

	if (kind == PLAIN || (old->has_steady && new->has_steady))
		pair.noisy = pair.old.sd > 0 || pair.new.sd > 0;
	return pair;
}

static double
freedom(const struct pair *pair)
{
	return pair->old.runs + pair->new.runs - 2;
}

static double
relative_squares(struct sample s)
{
	return s.mean > 0 ? (s.runs - 1) * pow(s.sd / s.mean, 2) : 0;
}

/* The deviation of a key's runs as a share of their mean, pooled over the sides. */
static double
spread(const struct pair *pair)
{
	return sqrt((relative_squares(pair->old) + relative_squares(pair->new)) / freedom(pair));
}

/* Step 1: set aside a wild run. */

static double
mean_of_others(struct sample s)
{
	return fmax(0, (s.runs * s.mean - s.max) / (s.runs - 1));
}

/* How far the slowest run is above the others, as a share of them. */
static double
excess(struct sample s)
{
	return s.max > s.mean ? s.max / mean_of_others(s) - 1 : 0;
}

static struct sample
without_max(struct sample s)
{
	double mean = mean_of_others(s);
	double squares = (s.runs - 1) * s.sd * s.sd - (s.max - s.mean) * (s.max - mean);

	return (struct sample){s.runs - 1, s.runs - 1.5, mean,
	    sqrt(fmax(0, squares) / (s.runs - 2)), s.max, false, true};
}

static bool
can_spare_a_run(const struct pair *pair)
{
	return pair->noisy && fmin(pair->old.runs, pair->new.runs) >= RUNS_TO_SPARE_ONE &&
	    pair->old.has_max && pair->new.has_max;
}

static double
spread_without_max(const struct pair *pair)
{
	return spread(&(struct pair){without_max(pair->old), without_max(pair->new), true});
}

static int
ascending(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

static void
set_aside_wild_runs(struct test *tests, size_t n, int kind)
{
	ARRAY(double) spreads = {0};
	bool slow_runs_are_rare;

	for (size_t i = 0; i < n; i++)
		if (can_spare_a_run(&tests[i].pairs[kind]))
			*ARRAY_PUSH(spreads) = spread_without_max(&tests[i].pairs[kind]);
	ARRAY_SORT(spreads, ascending);
	slow_runs_are_rare = spreads.n > 0 && spreads.at[spreads.n * 3 / 4] <= 0.1;
	for (size_t i = 0; i < n && slow_runs_are_rare; i++) {
		struct pair *pair = &tests[i].pairs[kind];
		double limit;

		if (!can_spare_a_run(pair))
			continue;
		limit = 5 * fmax(spread_without_max(pair), spreads.at[spreads.n / 2]);
		if (excess(pair->old) > limit)
			pair->old = without_max(pair->old);
		if (excess(pair->new) > limit)
			pair->new = without_max(pair->new);
	}
	mem_free(spreads.at);
}

/* Step 2: learn the noise. */

/* How well each level explains the key's spread, with 1 for the best. */
static void
fit_levels(const struct noise *noise, const struct pair *pair, double fits[LEVELS])
{
	double v = fmax(noise->levels[LEVELS - 1], fmin(spread(pair), noise->levels[0]));
	double best = -INFINITY;

	for (size_t i = 0; i < LEVELS; i++) {
		double u = pow(v / noise->levels[i], 2);

		fits[i] = freedom(pair) / 2 * (log(u) - u + 1);
		best = fmax(best, fits[i]);
	}
	for (size_t i = 0; i < LEVELS; i++)
		fits[i] = fits[i] - best > -300 ? exp(fits[i] - best) : 0; /* denormals are slow */
}

/* Shares each key out among the levels. The floor keeps a rare level possible. */
static void
reweigh(struct noise *noise, const double *fits, size_t keys)
{
	double shares[LEVELS] = {0};

	for (; keys > 0; keys--, fits += LEVELS) {
		double sum = 0, scale;

		for (size_t i = 0; i < LEVELS; i++)
			sum += noise->weights[i] * fits[i];
		scale = 1 / sum;
		for (size_t i = 0; i < LEVELS; i++)
			shares[i] += fits[i] * scale;
	}
	for (size_t i = 0; i < LEVELS; i++)
		noise->weights[i] = 0.02 + noise->weights[i] * shares[i];
}

/* A key that only one run has is infinitely above the others, which says nothing of noise. */
static void
note_excess(struct noise *noise, struct sample s)
{
	if (s.has_max && s.runs > 1 && s.runs * s.mean > s.max * 1.01)
		noise->wildest = fmax(noise->wildest, excess(s));
}

static void
learn_noise(struct noise *noise, const struct test *tests, size_t n, int kind)
{
	ARRAY(const struct pair *) noisy = {0};
	size_t fitted;
	double *fits;

	for (size_t i = 0; i < LEVELS; i++) {
		noise->levels[i] = 4 * pow(0.9, (double)i);
		noise->weights[i] = 1;
	}
	for (size_t i = 0; i < n; i++) {
		const struct pair *pair = &tests[i].pairs[kind];

		if (pair->noisy) {
			*ARRAY_PUSH(noisy) = pair;
			note_excess(noise, pair->old);
			note_excess(noise, pair->new);
		}
	}
	fitted = MIN(noisy.n, MOST_FITTED);
	fits = mem_zeroed(fitted, LEVELS * sizeof *fits);
	for (size_t k = 0; k < fitted; k++)
		fit_levels(noise, noisy.at[(uint64_t)k * noisy.n / fitted], fits + k * LEVELS);
	for (int round = 0; round < ROUNDS; round++)
		reweigh(noise, fits, fitted);
	mem_free(fits);
	mem_free(noisy.at);
}

/* Step 3: the chance that noise alone would set this key's means as far apart as these. */
static double
chance_by_spread(const struct noise *noise, const struct pair *pair, double old, double new)
{
	double fits[LEVELS], z, tails = 0, sum = 0;

	z = fabs(new - old) / sqrt(pow(old, 2) / pair->old.worth + pow(new, 2) / pair->new.worth);
	fit_levels(noise, pair, fits);
	for (size_t i = 0; i < LEVELS; i++) {
		tails += noise->weights[i] * fits[i] * erfc(z / (noise->levels[i] * sqrt(2)));
		sum += noise->weights[i] * fits[i];
	}
	return tails / sum;
}

static double
chance(const struct noise *noise, const struct pair *pair, double old, double new)
{
	if (!pair->noisy || old == new)
		return old == new;
	if (fmin(pair->old.runs, pair->new.runs) == 1 &&
	    fmax(old, new) <= fmin(old, new) * (1 + 2 * noise->wildest))
		return 1;
	return chance_by_spread(noise, pair, old, new);
}

/* Step 4: choose between the plain figures and the steady. */

static void
take_means(const struct pair *pair, struct decimal figures[2])
{
	figures[GATE_OLD] = decimal_fromdouble(pair->old.mean);
	figures[GATE_NEW] = decimal_fromdouble(pair->new.mean);
}

/* Whether the plain figures show that the key did not rise, or fall, as far as -t. */
static bool
plainly_short(const struct gate *g, const struct noise *noise, const struct pair *plain, bool rise)
{
	double share = decimal_todouble(g->percent) / 100;
	double threshold = plain->old.mean * fmax(0, rise ? 1 + share : 1 - share);

	return (plain->new.mean < threshold) == rise &&
	    chance(noise, plain, threshold, plain->new.mean) < 0.02;
}

static void
try_steady(const struct gate *g, const struct noise noises[KINDS], struct test *t)
{
	const struct pair *steady = &t->pairs[STEADY];
	struct gate_row *row = t->row;
	double p = chance(&noises[STEADY], steady, steady->old.mean, steady->new.mean);
	struct decimal figures[2];

	take_means(steady, figures);
	if (beyond(g, row, figures) && (p < row->p || !beyond(g, row, t->figures)) &&
	    !plainly_short(
		g, &noises[PLAIN], &t->pairs[PLAIN], steady->new.mean > steady->old.mean)) {
		take_means(steady, t->figures);
		row->tested.steady = true;
		row->p = p;
	}
	row->p = fmin(1, 2 * row->p); /* the key had two tries */
}

static bool
steady_differs(const struct gate_side *side)
{
	return side->steady != decimal_todouble(side->mean);
}

static void
test_noisy(const struct gate *g, const struct noise noises[KINDS], struct test *t)
{
	struct gate_row *row = t->row;
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	const struct pair *pair = &t->pairs[PLAIN];

	row->p = chance(&noises[PLAIN], pair, pair->old.mean, pair->new.mean);
	if (g->other_column) {
		if (row->change != 0 && (pair->new.mean < pair->old.mean) != row->delta.minus)
			row->p = 1;
		return;
	}
	if (pair->old.set_aside || pair->new.set_aside)
		take_means(pair, t->figures);
	t->has_two =
	    old->has_steady && new->has_steady && (steady_differs(old) || steady_differs(new));
	if (t->has_two)
		try_steady(g, noises, t);
	pair = &t->pairs[row->tested.steady ? STEADY : PLAIN];
	row->tested.set_aside[GATE_OLD] = pair->old.set_aside;
	row->tested.set_aside[GATE_NEW] = pair->new.set_aside;
}

/* Step 5: try the ends, as a regression may bring noise of its own. */

/* A spell of interrupts slows a few calls in each of several runs, and leaves the rest alone. */
static bool
looks_interrupted(const struct gate *g, const struct test *t)
{
	const struct gate_side *old = &t->row->sides[GATE_OLD], *new = &t->row->sides[GATE_NEW];
	struct decimal steady[2];

	take_means(&t->pairs[STEADY], steady);
	return t->has_two && !beyond(g, t->row, steady) && new->min < 1.5 * old->max;
}

static void
try_ends(const struct gate *g, const struct noise *noise, struct test *t)
{
	struct gate_row *row = t->row;
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	struct decimal ends[] = {decimal_fromdouble(old->max), decimal_fromdouble(new->min)};
	struct pair pair = pair_of(row, PLAIN);
	double p;

	if (g->other_column || !old->has_max || !new->has_min || MIN(old->runs, new->runs) < 2 ||
	    new->min <= old->max || !beyond(g, row, ends) || looks_interrupted(g, t))
		return;
	if (can_spare_a_run(&pair))
		pair.old = without_max(pair.old); /* that run has narrowed the gap already */
	pair.new.runs = 1;                        /* which leaves out their spread */
	p = chance_by_spread(noise, &pair, old->max, new->min);
	if (p < row->p) {
		row->p = p;
		row->tested = (struct gate_tested){.ends = true};
		memcpy(t->figures, ends, sizeof ends);
	}
}

/* Step 6: the verdict, once p is corrected for the number of keys. */

static bool
is_cleared(enum verdict verdict)
{
	return verdict == VERDICT_SAME || verdict == VERDICT_FASTER;
}

static void
give_verdict(const struct gate *g, struct test *t)
{
	struct gate_row *row = t->row;
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	struct decimal medians[] = {
	    decimal_fromdouble(old->median), decimal_fromdouble(new->median)};
	bool has_medians = old->has_median && new->has_median;

	if (!beyond(g, row, t->figures))
		row->verdict = VERDICT_SAME;
	else if (row->p > g->alpha)
		row->verdict = VERDICT_UNSURE;
	else if (decimal_cmp(t->figures[GATE_NEW], t->figures[GATE_OLD]) > 0)
		row->verdict = VERDICT_SLOWER;
	else
		row->verdict = VERDICT_FASTER;
	if (is_cleared(row->verdict) && t->pairs[PLAIN].noisy && has_medians &&
	    beyond(g, row, medians) && new->median > old->median) {
		row->verdict = VERDICT_UNSURE;
		row->tested = (struct gate_tested){.medians = true};
		memcpy(t->figures, medians, sizeof medians);
	}
	if (is_cleared(row->verdict) && row->tested.set_aside[GATE_NEW] && !row->delta.minus &&
	    beyond(g, row, (struct decimal[]){old->figure, new->figure})) {
		row->verdict = VERDICT_UNSURE;
		row->tested.stray = true;
	}
	row->tested.figures[GATE_OLD] = decimal_todouble(t->figures[GATE_OLD]);
	row->tested.figures[GATE_NEW] = decimal_todouble(t->figures[GATE_NEW]);
	row->tested.change = percent_change(t->figures[GATE_OLD], t->figures[GATE_NEW]);
}

/* Step 7: say how many runs would settle it. */

/* Bisects for the least change whose chance is within `limit`. */
static void
advise(const struct noise noises[KINDS], const struct test *t, double limit)
{
	struct gate_row *row = t->row;
	int kind = row->tested.steady ? STEADY : PLAIN;
	const struct noise *noise = &noises[kind];
	const struct pair *pair = &t->pairs[kind];
	double missed = 1 + row->tested.change / 100, caught = missed > 1 ? 1e3 : 1e-3;
	double old_runs = (double)row->sides[GATE_OLD].runs;
	double new_runs = (double)row->sides[GATE_NEW].runs;
	double runs = 2 / (1 / old_runs + 1 / new_runs);

	if (chance(noise, pair, 1, caught) > limit || missed <= 0 || isinf(missed) ||
	    chance(noise, pair, 1, missed) <= limit)
		return;
	for (int i = 0; i < BISECTIONS; i++) {
		double middle = sqrt(missed * caught);

		if (chance(noise, pair, 1, middle) > limit)
			missed = middle;
		else
			caught = middle;
	}
	row->detectable = 100 * (caught - 1);
	row->runs_needed =
	    (uint64_t)fmin(1e9, ceil(runs * 1.75 * pow(row->detectable / row->tested.change, 2)));
}

static int
largest_change_first(const void *left, const void *right)
{
	const struct test *a = *(struct test *const *)left;
	const struct test *b = *(struct test *const *)right;

	if (a->row->change != b->row->change)
		return ORDER(b->row->change, a->row->change);
	return groups_bykey(&a->row, &b->row);
}

static void
advise_worst(const struct gate *g, const struct noise noises[KINDS], struct test *tests, size_t n)
{
	ARRAY(struct test *) unsure = {0};

	for (size_t i = 0; i < n; i++) {
		struct test *t = &tests[i];

		if (t->row->verdict == VERDICT_UNSURE && t->pairs[PLAIN].noisy &&
		    !t->row->tested.stray && !t->row->tested.ends)
			*ARRAY_PUSH(unsure) = t;
	}
	ARRAY_SORT(unsure, largest_change_first);
	for (size_t i = 0; i < MIN(unsure.n, GATE_ADVISED); i++)
		advise(
		    noises, unsure.at[i], g->alpha / (double)n / (unsure.at[i]->has_two ? 2 : 1));
	mem_free(unsure.at);
}

/* This is all that a row needs if it is shown but not judged. */
static void
set_change(struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];

	row->delta = decimal_sub(new->figure, old->figure);
	row->change = percent_change(old->figure, new->figure);
}

/* Where there are several runs and none differ, p is 0 or 1. */
static struct test
start_test(struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	struct test t = {.row = row, .figures = {old->figure, new->figure}};

	set_change(row);
	for (int kind = 0; kind < KINDS; kind++)
		t.pairs[kind] = pair_of(row, kind);
	if (!t.pairs[PLAIN].noisy && MAX(old->runs, new->runs) > 1)
		row->p = decimal_cmp(new->mean, old->mean) == 0;
	return t;
}

/* The rows have a figure on both sides. They are tested together, as all of them show the noise. */
static void
test_rows(const struct gate *g, struct gate_row *const *rows, size_t n)
{
	struct test *tests = mem_zeroed(n, sizeof *tests);
	struct noise noises[KINDS] = {0};
	ARRAY(double *) chances = {0};

	for (size_t i = 0; i < n; i++)
		tests[i] = start_test(rows[i]);
	for (int kind = 0; kind < KINDS; kind++) {
		set_aside_wild_runs(tests, n, kind);
		learn_noise(&noises[kind], tests, n, kind);
	}
	for (size_t i = 0; i < n; i++) {
		if (tests[i].pairs[PLAIN].noisy) {
			test_noisy(g, noises, &tests[i]);
			try_ends(g, &noises[PLAIN], &tests[i]);
		}
		if (rows[i]->p >= 0)
			*ARRAY_PUSH(chances) = &rows[i]->p;
	}
	moments_holm(chances.at, chances.n, n);
	for (size_t i = 0; i < n; i++)
		give_verdict(g, &tests[i]);
	advise_worst(g, noises, tests, n);
	mem_free(chances.at);
	mem_free(tests);
}

/* The evidence that the new runs hung, crashed or were cut short: "Runs that end early". */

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

/* Once the rows of the report have verdicts, makes some hung, and sets g->ending. */
static void
judge_endings(struct gate *g)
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

/* The whole gate. */

static int
worst_first(const void *left, const void *right)
{
	const struct gate_row *a = *(struct gate_row *const *)left;
	const struct gate_row *b = *(struct gate_row *const *)right;

	if (a->verdict != b->verdict)
		return ORDER(a->verdict, b->verdict);
	return a->change != b->change ? ORDER(b->change, a->change) : groups_bykey(left, right);
}

void
gate_link(struct gate *g)
{
	struct buf key = {0};

	MAP_EACH(struct gate_row, row, &g->rows) {
		tabkey_setall(&key, map_key(row));
		row->all = tabkey_isall(buf_str(&key)) ? map_find(&g->rows, buf_str(&key)) : NULL;
	}
	buf_free(&key);
}

static bool
mixes_classes(const struct gate_side *all)
{
	return (all->classes & (all->classes - 1)) != 0;
}

/* A lower bound is compared only once a baseline has accepted it, and only where it has a figure.
 */
static void
withhold(struct gate *g, struct gate_row *row)
{
	g->shared += row->sides[GATE_OLD].listed;
	row->verdict = VERDICT_MISSING;
	row->sides[GATE_OLD].listed = row->sides[GATE_OLD].has_figure;
	row->sides[GATE_NEW].listed = false;
}

/* Whether the row belongs in the report. If so, and its verdict is same, it is yet to be tested. */
static bool
admit(struct gate *g, struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	bool both = old->listed && new->listed;

	row->p = -1;
	row->verdict = both ? VERDICT_SAME : old->listed ? VERDICT_GONE : VERDICT_NEW;
	if (new->has_open && !old->has_open && tabkey_isfault(map_key(row))) {
		row->hang = HANG_FAULT;
		return true;
	}
	if (row == row->all ? !both : !old->listed && !new->listed)
		return false;
	if (row == row->all && (old->atleast.n > 0 || new->atleast.n > 0))
		return false;
	if (new->atleast.n > 0 && (old->atleast.n == 0 || !new->has_figure)) {
		withhold(g, row);
		return true;
	}
	if (old->listed != old->has_figure || new->listed != new->has_figure) {
		g->unmeasured++;
		return false;
	}
	if (mixes_classes(old) || mixes_classes(new)) {
		g->skipped_all = true;
		row->sides[GATE_OLD].has_calls = false; /* so that they show no short run */
		return false;
	}
	if (tabkey_class(map_key(row)) == TABKEY_IDLE) {
		row->verdict = VERDICT_IDLE;
		if (both)
			set_change(row);
	} else if (row != row->all && old->listed && (new->listed || new->left_in_call)) {
		g->shared++;
	}
	return true;
}

void
gate_judge(struct gate *g)
{
	ARRAY(struct gate_row *) paired = {0};

	MAP_EACH(struct gate_row, row, &g->rows) {
		if (!admit(g, row))
			continue;
		*ARRAY_PUSH(g->report) = row;
		if (row->verdict == VERDICT_SAME)
			*ARRAY_PUSH(paired) = row;
	}
	test_rows(g, paired.at, paired.n);
	mem_free(paired.at);
	judge_endings(g);
	for (size_t i = 0; i < g->report.n; i++) {
		struct gate_row *row = g->report.at[i];

		if (is_cleared(row->verdict) && row->sides[GATE_NEW].atleast.n > 0) {
			row->verdict = VERDICT_UNSURE;
			g->bounds++;
		}
		g->verdicts[row->verdict]++;
	}
	ARRAY_SORT(g->report, worst_first);
}
