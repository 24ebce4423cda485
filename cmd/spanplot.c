/* spanplot: draw spans on a timeline. */
#include "cli/inputs.h"
#include "plot/colour.h"
#include "plot/timeline/timeline.h"
#include "cli/require.h"
#include "cli/window.h"
#include "span/absence.h"

static const struct program program = {
    .name = "spanplot",
    .letters = "T:W:",
    .synopsis = "[-T title] [-W from:to] [file ...]",
    .help = "Draw spans (timed calls) as an SVG timeline, with a row for each task or CPU.\n\n"
	    "  -T title    the picture's title\n" WINDOW_HELP "\n"
	    "example: xousdec p.bin | spanpair | spanplot > timeline.svg\n",
    .draws = true,
};

static struct timeline t = {.tracks = MAP(struct timeline_track, EV_MAXTRACKS),
    .names = MAP(struct swatch, KEY_MAXGROUPS),
    .marks = MAP(struct swatch, KEY_MAXGROUPS),
    .priorities = MAP(struct timeline_priority, EV_MAXTRACKS)};
static struct map absences = MAP(struct absence, EV_MAXTRACKS);
static struct window window = WINDOW_ALL;
static uint64_t spans, drawn, samples, timeless, first_run;
static size_t tasks; /* of the tracks */

static int
check_clock(struct in *in, const struct ev *e)
{
	if (t.axis.unit.n > 0 && !str_eq(e->unit, t.axis.unit))
		return in_unusable(
		    in, EV_TWO_UNITS, QUOTE(e->unit), QUOTE(t.axis.unit), QUOTE(t.axis.unit));
	if (t.axis.unit.n > 0)
		return 0;
	if (!ev_isclock(e->unit))
		return in_unusable(
		    in, "a span in %.*s is not a length of time: use rateplot", QUOTE(e->unit));
	if (window_check(&window, in, e) < 0)
		return -1;
	t.axis.unit = arena_copy(&t.tracks.arena, e->unit);
	first_run = e->run;
	return 0;
}

/* One stretch for which a task of an RTOS recording had a CPU. */
static bool
is_turn(const struct ev *e)
{
	return e->kind == EV_SPAN && str_eq(e->module, STR(MODULE_TASK)) &&
	    str_begins(e->track, STR("cpu")) && cell_absent(e->stack) &&
	    !str_eq(e->name, STR(NAME_THREAD));
}

/* 0 unless e is one of taskjobs' spans. */
static uint64_t
job_number(const struct ev *e)
{
	struct str value;
	uint64_t number;

	if (e->kind == EV_SPAN && str_eq(e->module, STR(MODULE_JOB)) &&
	    ev_attr(e, ATTR_JOB, &value) && num_parse(value, &number))
		return number;
	return 0;
}

/* That of the task that e names. On the first CPU it is the track of the task's jobs. */
static struct str
task_key(const struct ev *e)
{
	static struct buf key;

	buf_set(&key, ev_cell(e, EV_RUN));
	buf_addc(&key, '\t');
	buf_add(&key, e->name);
	if (!str_eq(e->track, STR("cpu0"))) {
		buf_addc(&key, '.');
		buf_add(&key, e->track);
	}
	return buf_str(&key);
}

static struct timeline_track *
get_track(struct str key, bool is_task)
{
	struct timeline_track *track = map_get(&t.tracks, key);

	if (track == NULL)
		return NULL;
	if (track->number == 0)
		track->number = (uint32_t)t.tracks.records.n;
	tasks += is_task && !track->is_task;
	track->is_task |= is_task;
	return track;
}

static struct timeline_track *
find_track(const struct ev *e, const struct bar *bar)
{
	struct timeline_track *track = get_track(ev_timeline(e), bar->job > 0);
	struct str value;

	if (track != NULL && bar->depth == BARMERGE_TURNS)
		track = get_track(task_key(e), true);
	if (track == NULL)
		return NULL;
	t.several_runs |= e->run != first_run;
	if (track->label.n == 0 && ev_attr(e, ATTR_ROWLABEL, &value))
		track->label = arena_copy(&t.tracks.arena, value);
	if (track->note.n == 0 && ev_attr(e, ATTR_ROWNOTE, &value))
		track->note = arena_copy(&t.tracks.arena, value);
	return track;
}

static uint8_t
depth_of(const struct ev *e, bool is_job)
{
	if (e->kind == EV_MARK)
		return BARMERGE_MARKS;
	if (is_job)
		return BARMERGE_JOBS;
	if (is_turn(e))
		return BARMERGE_TURNS;
	return (uint8_t)(BARMERGE_CALLS + MIN(ev_depth(e), EV_MAXFRAMES));
}

/*
 * The sum of the outermost spans is the time for which the one
 * track was busy, if they lie apart.
 */
static struct {
	double sum;
	uint64_t until;
	bool unknown;
} busy;

static void
note_busy(const struct bar *bar)
{
	busy.unknown |= bar->first < MAX(busy.until, t.bars.from) || bar->last > t.bars.to;
	busy.until = bar->last;
	busy.sum += bar->busy;
}

/* Idle time makes nothing busy, and has no outliers. */
static void
note_span(const struct ev *e, struct swatch *name, struct bar *bar)
{
	struct str meaning;

	if (name->colour == 0) {
		name->colour = colour_of(e->name);
		if (ev_attr(e, ATTR_LEGEND, &meaning))
			name->meaning = arena_copy(&t.names.arena, meaning);
	}
	name->weight += bar->weight;
	drawn++;
	if (name->colour == SVG_IDLE)
		bar->weight = bar->busy = 0;
	else
		outliers_add(&t.outliers, e, bar);
	if (bar->job > 0)
		t.shows_jobs = true;
	else if (bar->depth == BARMERGE_TURNS || bar->depth == BARMERGE_CALLS)
		note_busy(bar);
}

/* Adds a bar to e's track, if it lies in the window. */
static int
add_bar(struct in *in, const struct ev *e, struct bar bar)
{
	bool is_span = bar.depth < BARMERGE_MARKS, is_away = bar.depth == BARMERGE_AWAY;
	const struct timeline_track *track;
	struct swatch *name;

	if (bar.last < window.from.ticks || bar.first > window.to.ticks)
		return 0;
	if ((track = find_track(e, &bar)) == NULL)
		return in_limit(in, EV_TRACK_LIMIT);
	name = map_get(is_span ? &t.names : &t.marks, is_away ? STR(MARK_SCHED) : e->name);
	if (name == NULL)
		return in_limit(in, KEY_GROUP_LIMIT);
	bar.name = name;
	bar.track = track->number - 1;
	bar.count = 1;
	bar.weight = bar.busy = bar.depth == BARMERGE_MARKS ? 0 : (double)bar.longest;
	if (is_span)
		note_span(e, name, &bar);
	t.shows_away |= is_away;
	barmerge_add(&t.bars, bar);
	return 0;
}

static int
add_absence(struct in *in, const struct ev *e, struct absence *absence, uint64_t until)
{
	struct bar bar = {.last = until, .depth = BARMERGE_AWAY};

	if (absence == NULL || !absence_take(absence, until, &bar.first))
		return 0;
	bar.longest = bar.last - bar.first;
	return add_bar(in, e, bar);
}

static int
add_sched(struct in *in, const struct ev *e, enum mark mark)
{
	struct absence *absence = map_get(&absences, ev_timeline(e));

	if (absence == NULL)
		return in_limit(in, EV_TRACK_LIMIT);
	if (add_absence(in, e, absence, e->time) < 0)
		return -1;
	absence_switch(absence, mark, e->time);
	return 0;
}

static void
note_priority(const struct ev *e)
{
	struct timeline_priority *priority;
	struct str text;
	uint64_t size;
	int64_t number;
	bool negative;

	if (!str_eq(e->module, STR(MODULE_PRIO)) || !ev_attr(e, ATTR_PRIO, &text))
		return;
	negative = str_skip(&text, STR("-"));
	if (!num_parse(text, &size) || size > UINT32_MAX ||
	    (priority = map_get(&t.priorities, task_key(e))) == NULL)
		return;
	number = negative ? -(int64_t)size : (int64_t)size;
	priority->changes |= priority->known && number != priority->number;
	priority->known = true;
	priority->number = number;
	priority->urgency = ev_flag(e, ATTR_LOWFIRST) ? -number : number;
}

static int
row(struct in *in, const struct ev *e)
{
	struct bar bar = {.first = e->time, .longest = e->value};
	enum mark mark = marks_kind(e);

	if (marks_isending(mark))
		return 0;
	if (marks_isforjobs(e)) {
		note_priority(e);
		return 0;
	}
	timeless += !e->has_time;
	samples += e->kind == EV_SAMPLE;
	if (!e->has_time || (e->kind != EV_SPAN && e->kind != EV_MARK))
		return 0;
	if (check_clock(in, e) < 0)
		return -1;
	if (marks_issched(mark))
		return add_sched(in, e, mark);
	if (!ev_end(e, &bar.last))
		return in_damaged(in, "the span's end overflows 64 bits");
	spans += e->kind == EV_SPAN;
	if (e->kind == EV_SPAN && absences.records.n > 0 &&
	    add_absence(in, e, map_find(&absences, ev_timeline(e)), bar.last) < 0)
		return -1;
	if ((bar.job = job_number(e)) > 0)
		bar.ran = e->self;
	bar.depth = depth_of(e, bar.job > 0);
	return add_bar(in, e, bar);
}

static void
check_drawable(void)
{
	if (cli_failed() && t.bars.all.n == 0)
		cli_exit(CLI_ERROR);
	if (spans == 0 && timeless > 0 && !cli_failed())
		cli_die("the rows have no times, so there is no timeline to draw: use flameplot");
	if (spans == 0 && samples > 0 && !cli_failed())
		cli_die("only samples here: rateplot and flameplot draw them, and pccalls | "
			"spanpair makes spans of instructions");
	require_drawable(spans, NULL);
	if (t.bars.all.n == 0)
		window_dieempty(&window);
	if (samples + timeless > 0)
		cli_warn("samples, and rows with no time, are left out: rateplot and flameplot "
			 "draw them");
	if (t.bars.band > 0)
		cli_warn(
		    "there are over %d tracks, so each row holds %u; choose some with evgrep, or "
		    "a window with -W",
		    BARMERGE_MAXROWS, 1U << t.bars.band);
}

static const char *
default_title(void)
{
	static struct buf text;
	size_t tracks = t.tracks.records.n - tasks;
	double share = busy.sum / (double)(t.axis.to - t.axis.from);

	buf_add(&text, STR("Timeline of "));
	quantity_addgrouped(&text, DECIMAL(drawn));
	buf_add(&text, drawn == 1 ? STR(" span") : STR(" spans"));
	if (t.names.records.n == 1) {
		buf_add(&text, STR(" of "));
		legend_addname(&text, map_key(t.names.records.at[0]), SVG_WIDTH / 3.0);
	} else if (tasks > 1 && tracks <= 1) {
		buf_printf(&text, " of %zu tasks", tasks);
	}
	if (tracks > 1)
		buf_printf(&text, " on %zu tracks", tracks + tasks);
	buf_add(&text, STR(", over "));
	axis_addamount(&text, t.axis.to - t.axis.from, t.axis.unit, 3);
	if (tracks == 1 && !busy.unknown && share > 0 && share < 1)
		buf_printf(&text, ", %.3g%% busy", 100 * share);
	buf_addc(&text, '\0');
	return text.p;
}

int
main(int argc, char *argv[])
{
	static struct svg svg = SVG_EMPTY;
	const char *title = NULL;

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'T': title = args.value; break;
		case 'W': window_parse(&window); break;
		}
	}
	t.bars.from = window.from.ticks;
	t.bars.to = window.to.ticks;
	inputs_rows(row);
	check_drawable();
	t.axis.from = MIN(window.has_from ? window.from.ticks : t.bars.first, UINT64_MAX - 1);
	t.axis.to = MAX(window.has_to ? window.to.ticks : t.bars.last, t.axis.from + 1);
	svg_finish(
	    &svg, &cli_out, title != NULL ? title : default_title(), timeline_draw(&svg, &t));
	if (t.outliers.lengths.error != 0)
		cli_warn("outliers are not shown: cannot use a temporary file in %s: %s; set "
			 "TMPDIR to another folder",
		    spool_folder(), strerror(t.outliers.lengths.error));
	cli_exit(CLI_DONE);
}
