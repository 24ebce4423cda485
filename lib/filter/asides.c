#include "filter/asides.h"

struct kept_track {
	uint64_t run;
	struct str unit;
	uint64_t open;         /* starts that were kept, and have not stopped */
	uint64_t written, end; /* the times of its last point that was written, and that was not */
	bool out;              /* its last sched mark that was written is an out */
};

void
asides_init(struct asides *a, struct filter *filter, bool invert, struct out *out)
{
	*a = (struct asides){.filter = filter,
	    .invert = invert,
	    .out = out,
	    .tracks = MAP(struct kept_track, EV_MAXTRACKS),
	    .calls = MAP(uint64_t, KEY_MAXGROUPS)};
}

int
asides_kept(struct asides *a, struct in *in, const struct ev *e)
{
	struct kept_track *t;
	uint64_t *open;
	enum mark mark;

	if (!ev_ispoint(e) || marks_isforjobs(e) || (mark = marks_kind(e)) == MARK_IS_OPEN)
		return 0;
	a->has_point = true;
	if ((t = map_get(&a->tracks, ev_timeline(e))) == NULL)
		return in_limit(in, EV_TRACK_LIMIT);
	t->written = e->time;
	if (marks_issched(mark))
		t->out = mark == MARK_IS_OUT;
	if (e->kind == EV_MARK)
		return 0;
	if (t->unit.n == 0) {
		t->run = e->run;
		t->unit = arena_copy(&a->tracks.arena, e->unit);
	}
	/* Counted by name, as a stop whose start was not seen closes nothing. */
	if ((open = map_get(&a->calls, ev_cells(e, EV_RUN, EV_NAME))) == NULL)
		return in_limit(in, "10,000,000 names");
	if (e->kind == EV_START) {
		++*open;
		t->open++;
		a->open++;
	} else if (*open > 0) {
		--*open;
		t->open--;
		a->open--;
	}
	return 0;
}

/* Writes the row if the filter spares it as a mark of that kind. */
static int
offer(struct asides *a, struct in *in, const struct ev *e, enum mark mark)
{
	if (!filter_spares(a->filter, in, e, mark, a->invert))
		return 0;
	if (!ev_isaside(e))
		out_str(a->out, EV_ASIDE);
	ev_copy(a->out, e);
	return asides_kept(a, in, e);
}

int
asides_rejected(struct asides *a, struct in *in, const struct ev *e)
{
	struct kept_track *t;
	enum mark mark;

	if (!ev_ispoint(e) || marks_isforjobs(e))
		return 0;
	mark = marks_kind(e);
	/* Like a gap, a fault bears on every name and track. */
	if (mark == MARK_IS_OPEN && str_eq(e->name, STR(NAME_FAULT)))
		return offer(a, in, e, MARK_IS_GAP);
	if (mark == MARK_IS_OPEN || (mark == MARK_IS_GAP && a->has_point))
		return offer(a, in, e, mark);
	if ((a->open == 0 && !marks_issched(mark)) ||
	    (t = map_find(&a->tracks, ev_timeline(e))) == NULL)
		return 0;
	if (marks_issched(mark))
		return t->open > 0 || t->out ? offer(a, in, e, mark) : 0;
	if (t->open > 0 && str_eq(e->unit, t->unit) &&
	    filter_spares(a->filter, in, e, MARK_IS_END, a->invert))
		t->end = MAX(t->end, e->time);
	return 0;
}

void
asides_finish(struct asides *a)
{
	MAP_EACH(const struct kept_track, t, &a->tracks) {
		struct ev end;

		if (t->open == 0 || t->end <= t->written)
			continue;
		end = ev_point(&(struct sink){a->out, t->run}, EV_MARK, t->unit, t->end,
		    str_afterlast(map_key(t), '\t'), STR(MODULE_TRACE), STR(MARK_END), ABSENT);
		ev_writeaside(a->out, &end);
	}
}
