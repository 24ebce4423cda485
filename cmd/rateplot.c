/* rateplot: draw value over time. */
#include "cli/inputs.h"
#include "stats/groups.h"
#include "plot/ratepanel.h"
#include "cli/require.h"

enum { MAXLINES = 50000, MAXPANELS = 12 };

static const struct program program = {
    .name = "rateplot",
    .letters = "k:ST:",
    .synopsis = "[-S] [-k keys] [-T title] [file ...]",
    .help = "Draw value over time as SVG, with a line for each key and a panel for each unit.\n\n"
	    "  -k keys   as for aggr (module,name)\n"
	    "  -S        draw running sums\n"
	    "  -T title  the picture's title\n\n"
	    "example: renodedec metrics.dump | rateplot > rates.svg\n",
    .draws = true,
};

static struct key key;
static struct map lines = MAP(struct ratepanel_line, MAXLINES),
		  panels = MAP(struct ratepanel, MAXPANELS);
static struct map swatches = MAP(struct swatch, MAXLINES), clocks = MAP(struct ratebins, MAXPANELS);
static uint64_t rows, timeless, first_run;
static bool several_runs;

static void
start_line(struct ratepanel *panel, struct ratepanel_line *line)
{
	struct str cells = map_key(line);

	panel->unit = map_key(panel);
	panel->clock = ev_clock(panel->unit);
	panel->rates = map_get(&clocks, panel->clock);
	line->swatch = map_get(
	    &swatches, key.n > 0 ? (struct str){cells.p, cells.n - panel->unit.n - 1} : STR("all"));
	*ARRAY_PUSH(panel->lines) = line;
	*ARRAY_PUSH(panel->rates->lines) = &line->rate;
}

static int
row(struct in *in, const struct ev *e)
{
	struct ratepanel_line *line;
	struct ratepanel *panel;
	struct str cells;

	timeless += !ev_ispoint(e) && !e->has_time;
	if (ev_ispoint(e) || !e->has_time)
		return 0;
	if (key_of(&key, in, e, &cells) < 0)
		return -1;
	if ((line = map_get(&lines, cells)) == NULL)
		return in_limit(in, "50,000 lines: use a coarser key");
	if ((panel = map_get(&panels, e->unit)) == NULL)
		return in_limit(in, "12 units, each of which is a panel");
	if (line->swatch == NULL)
		start_line(panel, line);
	if (!num_add(&panel->total, e->value))
		return in_damaged(in, "a sum overflows 64 bits");
	ratebins_add(panel->rates, &line->rate, e->time, e->value);
	if (rows++ == 0)
		first_run = e->run;
	several_runs |= e->run != first_run;
	return 0;
}

/* Units cannot be compared, so a name weighs its share of each panel. */
static void
choose_colours(void)
{
	for (size_t k = 0; k < panels.records.n; k++) {
		const struct ratepanel *panel = panels.records.at[k];

		for (size_t i = 0; i < panel->lines.n && panel->total > 0; i++)
			panel->lines.at[i]->swatch->weight +=
			    (double)panel->lines.at[i]->rate.total / (double)panel->total;
	}
	legend_colour(&swatches);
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
		}
	}
	inputs_rows(row);
	if (rows == 0 && timeless > 0 && !cli_failed())
		cli_die("the rows have no times, so they have no rate: flameplot draws them");
	require_drawable(rows, &key);
	if (timeless > 0)
		cli_warn("rows with no time are left out: flameplot draws them");
	if (several_runs && !key_has(&key, EV_RUN))
		cli_warn("several runs are added together: -k run,module,name keeps them apart");
	choose_colours();
	ARRAY_SORT(panels.records, groups_bykey);
	for (size_t k = 0; k < panels.records.n; k++)
		y = ratepanel_draw(&svg, panels.records.at[k], running, y + SVG_LINE);
	if (title == NULL)
		title = running ? "Running sums" : "Value over time";
	svg_finish(&svg, &cli_out, title, y);
	cli_exit(CLI_DONE);
}
