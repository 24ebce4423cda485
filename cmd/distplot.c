/* distplot: draw how each key's values are distributed. */
#include "cli/inputs.h"
#include "cli/require.h"
#include "cli/window.h"
#include "plot/dist/distkeys.h"

static const struct program program = {
    .name = "distplot",
    .letters = "b:k:T:W:",
    .synopsis = "[-b column] [-k keys] [-T title] [-W from:to] [file ...]",
    .help = "Draw how long calls take, as SVG: for each of the 8 costliest functions, a\n"
	    "histogram with p50, p99 and max marked, and beside it each call against time.\n\n"
	    "  -b column   value, or self to leave out the time in nested calls (value)\n"
	    "  -k keys     group by these fields, with a panel for each group (module,name)\n"
	    "  -T title    the picture's title\n"
	    "  -W from:to  only rows that start in this window, as in 2ms:3.5ms or 5000:\n\n"
	    "example: xousdec p.bin | spanpair | distplot > spread.svg\n",
    .draws = true,
};

static struct key key;
static struct distkeys keys = DISTKEYS_EMPTY;
static struct window window = WINDOW_ALL;
static uint64_t rows, kept, timeless, summed, first_run;
static bool has_window, several_runs;

static int
row(struct in *in, const struct ev *e)
{
	if (ev_ispoint(e))
		return 0;
	rows++;
	if (e->count != 1 && !ev_isinlined(e)) {
		summed++;
		return 0;
	}
	timeless += !e->has_time;
	if (e->has_time && window_check(&window, in, e) < 0)
		return -1;
	if (has_window &&
	    (!e->has_time || e->time < window.from.ticks || e->time > window.to.ticks))
		return 0;
	if (distkeys_add(&keys, in, &key, e) < 0)
		return -1;
	if (kept++ == 0)
		first_run = e->run;
	several_runs |= e->run != first_run;
	return 0;
}

static void
check_drawable(void)
{
	if (kept == 0 && cli_failed())
		cli_exit(CLI_ERROR);
	if (rows > 0 && summed == rows)
		cli_die("each row is a sum of several calls or samples, so there are no single "
			"values to draw: flameplot draws sums");
	if (kept == 0 && timeless > 0 && timeless + summed == rows)
		cli_die("-W: the rows have no times");
	if (kept == 0 && rows > 0)
		window_dieempty(&window);
	require_drawable(kept, &key);
	if (summed > 0)
		cli_warn(
		    "rows whose count is not 1 are left out, as they are sums of several values");
	if (timeless > 0 && has_window)
		cli_warn("rows with no time are left out by -W");
	else if (timeless > 0 && timeless < kept)
		cli_warn("rows with no time are in the histograms only");
	if (several_runs && !key_has(&key, EV_RUN))
		cli_warn("several runs are drawn together: -k run,module,name keeps them apart");
}

int
main(int argc, char *argv[])
{
	static struct svg svg = SVG_EMPTY;
	struct buf default_title = {0};
	const char *title = NULL;
	double height;

	args_start(&program, argc, argv);
	key_parse(&key, "module,name");
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'b': keys.by_self = args_byself(); break;
		case 'k': args_key(&key); break;
		case 'T': title = args.value; break;
		case 'W':
			window_parse(&window);
			has_window = true;
			break;
		}
	}
	inputs_rows(row);
	check_drawable();
	if (!distkeys_finish(&keys, &key))
		cli_die("cannot keep the rows in a temporary file in %s: %s; set TMPDIR to another "
			"folder",
		    spool_folder(), strerror(keys.rows.error));
	if (keys.shown.n == 0)
		cli_die("every key has inlined code, which has no calls to time: mark the function "
			"noinline");
	height = distkeys_draw(&svg, &keys);
	distkeys_addtitle(&default_title, &keys, &key);
	buf_addc(&default_title, '\0');
	svg_finish(&svg, &cli_out, title != NULL ? title : default_title.p, height);
	cli_exit(CLI_DONE);
}
