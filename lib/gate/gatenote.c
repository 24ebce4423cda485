#include <inttypes.h>
#include <math.h>

#include "gate/gatenote.h"
#include "event/display.h"
#include "gate/why.h"
#include "show/grid.h"
#include "table/tabkey.h"

const char *
gatenote_verdict(enum verdict verdict)
{
	static const char *const names[VERDICTS] = {
	    "hung", "missing", "slower", "unsure", "new", "gone", "same", "faster", "idle"};

	return names[verdict];
}

bool
gatenote_issize(const struct gate *g, const struct gate_row *row)
{
	return str_eq(key_unit(map_key(row)), STR(UNIT_BYTES)) &&
	    column_roleof(buf_str(&g->measure)) != ROLE_TALLY;
}

const char *
gatenote_word(enum verdict verdict, bool of_size)
{
	if (of_size && verdict == VERDICT_SLOWER)
		return "larger";
	return of_size && verdict == VERDICT_FASTER ? "smaller" : gatenote_verdict(verdict);
}

const char *
gatenote_rowword(const struct gate *g, const struct gate_row *row)
{
	return gatenote_word(row->verdict, gatenote_issize(g, row));
}

void
gatenote_addatleast(struct buf *to, struct str function)
{
	buf_add(to, STR("the stack pointer could not be followed in "));
	display_addcell(to, function);
}

const char *
gatenote_ending(enum gate_ending ending)
{
	switch (ending) {
	case ENDING_SHORT: return "the new runs made fewer calls, and may have ended early";
	case ENDING_ALL_SHORT:
		return "the new runs ended early, as nearly all keys lost calls; if that is meant, "
		       "renew the baseline";
	case ENDING_KEY_GONE:
		return "the new runs ended early, as part of the work is gone; if that is meant, "
		       "renew the baseline";
	default: return "";
	}
}

bool
gatenote_isgain(const struct gate *g)
{
	const struct gate_row *worst = g->report.at[0];

	/* A run that hung or ended early only looks faster. */
	return worst->callers != NULL && worst->verdict == VERDICT_SLOWER &&
	    worst->all->verdict == VERDICT_FASTER && !gate_endsbadly(g->ending, false);
}

bool
gatenote_addgain(struct buf *to, const struct gate *g)
{
	const struct gate_row *worst = g->report.at[0];

	if (!gatenote_isgain(g))
		return false;
	buf_printf(
	    to, "the whole run is %.1f%% %s", -worst->all->change, gatenote_rowword(g, worst->all));
	return true;
}

void
gatenote_addfigure(struct buf *to, const struct gate *g, const struct gate_row *row, enum role role,
    struct decimal figure)
{
	struct str unit = key_unit(map_key(row));

	grid_addfigure(to, role, figure, column_isinns(role, unit, buf_str(&g->measure)));
}

static void
add_pair(struct buf *to, const struct gate *g, const struct gate_row *row, struct decimal old,
    struct decimal new, double change)
{
	gatenote_addfigure(to, g, row, ROLE_AMOUNT, old);
	buf_add(to, STR(" to "));
	gatenote_addfigure(to, g, row, ROLE_AMOUNT, new);
	if (change != 0 && isfinite(change))
		buf_printf(to, " (%+.1f%%)", change);
}

static bool
is_shared(const struct gate_row *row)
{
	return row->sides[GATE_OLD].listed && row->sides[GATE_NEW].listed;
}

void
gatenote_addchange(struct buf *to, const struct gate *g, const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];

	if (is_shared(row))
		add_pair(to, g, row, old->figure, new->figure, row->change);
	else if (row->verdict == VERDICT_MISSING)
		buf_add(to, STR("no new figure"));
	else
		gatenote_addfigure(to, g, row, ROLE_AMOUNT, (old->listed ? old : new)->figure);
}

static bool
tested_other_figures(const struct gate_tested *t)
{
	return t->steady || t->ends || t->medians || t->set_aside[GATE_OLD] ||
	    t->set_aside[GATE_NEW];
}

bool
gatenote_misleads(const struct gate *g, const struct gate_row *row)
{
	bool looks_same = fabs(row->change) <= decimal_todouble(g->percent) ||
	    fabs(decimal_todouble(row->delta)) <= decimal_todouble(row->least);

	if (!is_shared(row) || !tested_other_figures(&row->tested))
		return false;
	if (row->verdict == VERDICT_SAME)
		return !looks_same;
	return looks_same || (row->change < 0) != (row->tested.change < 0);
}

static void
start_reason(struct buf *to)
{
	buf_add(to, to->n > 0 ? STR("; ") : STR(""));
}

static void
add_tallies(struct buf *to, double old, double new)
{
	buf_add(to, STR(" went from "));
	grid_addfigure(to, ROLE_TALLY, decimal_fromdouble(old), false);
	buf_add(to, STR(" to "));
	grid_addfigure(to, ROLE_TALLY, decimal_fromdouble(new), false);
}

/* Calls explain a sum if they moved the same way, and at least half as far. */
static void
add_calls(struct buf *to, const struct gate *g, const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];
	enum column measure = column_named(buf_str(&g->measure));
	double change;

	if ((measure != COLUMN_TOTAL && measure != COLUMN_SELF) || !old->has_calls ||
	    !new->has_calls || old->calls <= 0 || row->change == 0 || tabkey_isall(map_key(row)))
		return;
	/* These are counts of instructions or samples, which say nothing more than the cost. */
	if (old->calls == decimal_todouble(old->mean) && new->calls == decimal_todouble(new->mean))
		return;
	change = 100 * (new->calls - old->calls) / old->calls;
	if (change / row->change < 0.5)
		return;
	start_reason(to);
	buf_add(to, STR("calls"));
	add_tallies(to, old->calls, new->calls);
	buf_printf(to, " (%+.1f%%)", change);
}

static void
add_tested(struct buf *to, const struct gate *g, const struct gate_row *row)
{
	const struct gate_tested *t = &row->tested;
	bool old_aside = t->set_aside[GATE_OLD], new_aside = t->set_aside[GATE_NEW];

	start_reason(to);
	buf_add(to, t->medians ? STR("the median run went from ") : STR("tested as "));
	add_pair(to, g, row, decimal_fromdouble(t->figures[GATE_OLD]),
	    decimal_fromdouble(t->figures[GATE_NEW]), t->change);
	if (t->ends)
		buf_add(to, STR(", the slowest old run and the fastest new"));
	if (t->medians || t->ends)
		return;
	buf_add(to, STR(", without "));
	if (t->steady)
		buf_printf(
		    to, "the slowest fifth of calls%s", old_aside || new_aside ? " and " : "");
	if (old_aside && new_aside)
		buf_add(to, STR("one stray run on each side"));
	else if (old_aside || new_aside)
		buf_printf(to, "one stray %s run", old_aside ? "old" : "new");
}

static void
add_advice(struct buf *to, const struct gate_row *row)
{
	start_reason(to);
	buf_printf(to, "%+.1f%%, but these runs can show only %+.1f%% or more", row->tested.change,
	    row->detectable);
	if (row->runs_needed > 0)
		buf_printf(to, "; about %" PRIu64 " runs a side would tell", row->runs_needed);
}

static void
add_stall(struct buf *to, const struct gate_edge *round)
{
	buf_add(to, STR("its thread seems to have stopped early, as its calls to "));
	tabkey_addlabel(to, map_key(round->callee));
	add_tallies(to, round->calls[GATE_OLD], round->calls[GATE_NEW]);
	buf_add(to, STR("; if that is meant, renew the baseline"));
}

static void
add_hang(struct buf *to, const struct gate *g, const struct gate_row *row)
{
	const struct gate_side *old = &row->sides[GATE_OLD], *new = &row->sides[GATE_NEW];

	start_reason(to);
	if (row->hang == HANG_FAULT) {
		buf_add(to, STR("the firmware trapped, and the handler never returned"));
		return;
	}
	if (row->hang == HANG_STALLED) {
		add_stall(to, row->round);
		return;
	}
	buf_add(to, STR("a call never ended"));
	if (new->has_open &&new->open > 0) {
		buf_add(to, STR(", though it ran for "));
		gatenote_addfigure(to, g, row, ROLE_AMOUNT, decimal_fromdouble(new->open));
	}
	if (row->hang == HANG_OVERRAN) {
		buf_add(to,
		    row->callers != NULL ? STR("; all its old calls took about ") :
					   STR("; no old call took over "));
		gatenote_addfigure(to, g, row, ROLE_AMOUNT, decimal_fromdouble(old->longest));
	} else if (row->hang == HANG_BROKE_OFF) {
		buf_add(to, STR("; that run did far less work than the old ones"));
	} else {
		buf_add(to, STR("; that run finished none, and the old ones did"));
	}
}

static void
add_pace(struct buf *to, const struct gate_row *all)
{
	start_reason(to);
	buf_add(to, STR("the run took as long but did less, as calls to "));
	tabkey_addlabel(to, map_key(all->thinned));
	add_tallies(to, all->thinned->sides[GATE_OLD].calls, all->thinned->sides[GATE_NEW].calls);
	buf_add(to, STR("; the most extra cost is in "));
	tabkey_addlabel(to, map_key(all->slowed));
}

static void
add_bound(struct buf *to, const struct gate_row *row)
{
	bool is_new = row->sides[GATE_NEW].atleast.n > 0;

	start_reason(to);
	buf_printf(to, "the %s depth is only a lower bound, as ", is_new ? "new" : "old");
	gatenote_addatleast(to, row->sides[is_new ? GATE_NEW : GATE_OLD].atleast);
	if (row->verdict == VERDICT_MISSING)
		buf_add(to, STR("; to accept that, compare total and renew the baseline"));
}

void
gatenote_addreasons(struct buf *to, const struct gate *g, const struct gate_row *row)
{
	bool changed = row->verdict != VERDICT_SAME;
	bool far_apart = tested_other_figures(&row->tested) &&
	    fabs(row->tested.change - row->change) > fabs(row->change) / 4;

	if (row->slowed != NULL) {
		add_pace(to, row);
		return;
	}
	if (row->verdict == VERDICT_HUNG)
		add_hang(to, g, row);
	if (row->sides[GATE_OLD].atleast.n > 0 || row->sides[GATE_NEW].atleast.n > 0)
		add_bound(to, row);
	if (row->callers != NULL &&
	    (row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_NEW ||
		row->verdict == VERDICT_FASTER)) {
		start_reason(to);
		why_add(to, row);
		return;
	}
	if (!is_shared(row) || row->verdict == VERDICT_HUNG || row->verdict == VERDICT_IDLE)
		return;
	if (changed)
		add_calls(to, g, row);
	if (gatenote_misleads(g, row) || row->tested.stray || (changed && far_apart))
		add_tested(to, g, row);
	if (row->detectable != 0)
		add_advice(to, row);
}
