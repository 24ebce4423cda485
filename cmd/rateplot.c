/* rateplot: draw rates, or running totals, over time. */
#include "cli/inputs.h"
#include "stats/groups.h"
#include "plot/rate/ratepanel.h"
#include "cli/require.h"
#include "cli/window.h"

enum { MAXLINES = 50000, MAXPANELS = 12 };

static const struct program program = {
    .name = "rateplot",
    .letters = "k:ST:W:",
    .synopsis = "[-S] [-k keys] [-T title] [-W from:to] [file ...]",
    .help = "Draw an SVG chart over time: CPU load for timed calls and instructions, and a\n"
	    "rate for anything else that is counted.\n\n"
	    "  -k keys     group by these fields, with a strip for each group (module,name)\n"
	    "  -S          draw running totals instead\n"
	    "  -T title    the picture's title\n" WINDOW_HELP "\n"
	    "example: renodedec metrics.dump | rateplot > rates.svg\n",
    .draws = true,
};

/* The axis of one clock. Rows of no value set it only if there are no others. */
struct timebase {
	struct rateaxis axis; /* first, so that a panel's `across` leads here */
	uint64_t first_row, last_row;
};

static struct window window = WINDOW_ALL;
static struct key key;
static struct map lines = MAP(struct ratepanel_line, MAXLINES),
		  panels = MAP(struct ratepanel, MAXPANELS);
static struct map swatches = MAP(struct swatch, MAXLINES), clocks = MAP(struct timebase, MAXPANELS);
static uint64_t rows, timeless, first_run;
static bool several_runs;

static void
start_line(struct ratepanel *panel, struct ratepanel_line *line)
{
	struct str cells = map_key(line), clock = ev_clock(map_key(panel));
	struct timebase *base = map_get(&clocks, clock);

	if (base->axis.clock.n == 0)
		*base = (struct timebase){.axis.clock = clock, .first_row = UINT64_MAX};
	panel->unit = map_key(panel);
	panel->across = &base->axis;
	line->swatch = map_get(
	    &swatches, key.n > 0 ? (struct str){cells.p, cells.n - panel->unit.n - 1} : STR("all"));
	*ARRAY_PUSH(panel->lines) = line;
	*ARRAY_PUSH(base->axis.bins.lines) = &line->rate;
}

static void
add_cost(struct ratepanel *panel, struct ratepanel_line *line, struct ratebins_cost cost)
{
	struct timebase *base = (struct timebase *)panel->across;

	if (cost.value > 0) {
		ratebins_add(
		    &base->axis.bins, &line->rate, cost, window.from.ticks, window.to.ticks);
		if (cost.end > cost.start)
			base->axis.exact_from = base->axis.exact_to = true;
	}
	base->first_row = MIN(base->first_row, cost.start);
	base->last_row = MAX(base->last_row, cost.start);
}

static int
row(struct in *in, const struct ev *e)
{
	struct ratebins_cost cost = {e->value, e->time, e->time};
	struct ratepanel_line *line;
	struct ratepanel *panel;
	struct str cells;

	timeless += !ev_ispoint(e) && !e->has_time;
	if (ev_ispoint(e) || !e->has_time)
		return 0;
	if (window_check(&window, in, e) < 0)
		return -1;
	if (rows++ == 0)
		first_run = e->run;
	if (ev_isclock(e->unit))
		ev_end(e, &cost.end);
	if (cost.end < window.from.ticks || cost.start > window.to.ticks)
		return 0;
	if (key_of(&key, in, e, &cells) < 0)
		return -1;
	if ((line = map_get(&lines, cells)) == NULL)
		return in_limit(in, "50,000 lines: group by fewer fields with -k");
	if ((panel = map_get(&panels, e->unit)) == NULL)
		return in_limit(in, "12 units, each of which is a panel");
	if (line->swatch == NULL)
		start_line(panel, line);
	if (!num_add(&panel->total, e->value))
		return in_damaged(in, "a sum overflows 64 bits");
	add_cost(panel, line, cost);
	panel->has_away |= cost.end - cost.start > cost.value;
	several_runs |= e->run != first_run;
	return 0;
}

/* Units cannot be compared, so a name weighs its share of each panel. */
static void
choose_colours(void)
{
	MAP_EACH(const struct ratepanel, panel, &panels) {
		for (size_t i = 0; i < panel->lines.n && panel->total > 0; i++)
			panel->lines.at[i]->swatch->weight +=
			    (double)panel->lines.at[i]->rate.total / (double)panel->total;
	}
	legend_colour(&swatches);
}

static void
fit_axis(struct timebase *base, bool running)
{
	struct rateaxis *a = &base->axis;
	uint64_t from = window.from.ticks, last = window.to.ticks - 1;

	if (a->bins.width == 0)
		ratebins_cover(&a->bins, MIN(MAX(base->first_row, from), last),
		    MIN(MAX(base->last_row, from), last));
	if (window.has_from)
		ratebins_cover(&a->bins, from, from);
	if (window.has_to)
		ratebins_cover(&a->bins, last, last);
	a->exact_from |= window.has_from;
	a->exact_to |= window.has_to;
	if (running)
		rateaxis_whole(a);
	else
		rateaxis_fit(a, !window.has_from && !window.has_to);
}

/* Such as "Rate of accesses, exceptions and ops, by module and name". */
static const char *
default_title(bool running)
{
	static struct buf title;
	size_t n = panels.records.n;
	bool shares = !running;

	for (size_t k = 0; k < n; k++)
		shares &= ev_isclock(map_key(panels.records.at[k]));
	buf_add(&title,
	    running    ? STR("Running total of ") :
		shares ? STR("Share of ") :
			 STR("Rate of "));
	for (size_t k = 0; k < n; k++) {
		struct str unit = map_key(panels.records.at[k]);

		if (k > 0)
			buf_add(&title, k + 1 < n ? STR(", ") : STR(" and "));
		buf_add(&title, str_eq(unit, STR(UNIT_NS)) ? STR("time spent") : unit);
	}
	for (size_t i = 0; i < key.n; i++) {
		buf_add(&title, i == 0 ? STR(", by ") : i + 1 < key.n ? STR(", ") : STR(" and "));
		buf_add(&title, key.fields[i].label);
	}
	buf_addc(&title, '\0');
	return title.p;
}

int
main(int argc, char *argv[])
{
	static struct svg svg = SVG_EMPTY;
	const char *title = NULL;
	double y = SVG_TOP - SVG_LINE;
	bool running = false;

	args_start(&program, argc, argv);
	key_parse(&key, "module,name");
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'k': args_key(&key); break;
		case 'S': running = true; break;
		case 'T': title = args.value; break;
		case 'W': window_parse(&window); break;
		}
	}
	inputs_rows(row);
	if (rows == 0 && timeless > 0 && !cli_failed())
		cli_die("the rows have no times, so they have no rate: flameplot draws them");
	require_drawable(rows, lines.records.n > 0 ? &key : NULL);
	if (panels.records.n == 0 && cli_failed())
		cli_exit(CLI_ERROR);
	if (panels.records.n == 0)
		window_dieempty(&window);
	if (timeless > 0)
		cli_warn("rows with no time are left out: flameplot draws them");
	if (several_runs && !key_has(&key, EV_RUN))
		cli_warn("several runs are added together: -k run,module,name keeps them apart");
	choose_colours();
	ARRAY_SORT(panels.records, groups_bykey);
	for (size_t k = 0; k < clocks.records.n; k++)
		fit_axis(clocks.records.at[k], running);
	for (size_t k = 0; k < panels.records.n; k++) {
		ratepanel_sort(panels.records.at[k]);
		y = (running ? ratepanel_drawtotals : ratepanel_drawrates)(
		    &svg, panels.records.at[k], y + SVG_LINE);
	}
	svg_finish(&svg, &cli_out, title != NULL ? title : default_title(running), y);
	cli_exit(CLI_DONE);
}
