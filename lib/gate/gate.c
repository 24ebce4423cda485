/* The steps are numbered as in profpipe-stats(7). */
#include <math.h>

#include "gate/gate.h"
#include "gate/gateend.h"
#include "gate/gatepace.h"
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
	gateend_judge(g);
	gatepace_judge(g);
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
