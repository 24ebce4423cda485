/* flameplot: draw self by stack. */
#include "cli/inputs.h"
#include "plot/axis.h"
#include "plot/flame.h"
#include "cli/require.h"

static const struct program program = {
    .name = "flameplot",
    .letters = "Fk:T:",
    .synopsis = "[-F] [-k keys] [-T title] [file ...]",
    .help = "Draw an SVG flame graph, which shows the call paths that cost the most.\n\n"
	    "  -F        write folded stacks instead, for flamegraph.pl or speedscope\n"
	    "  -k keys   split the graph by these fields, such as track or module\n"
	    "  -T title  the picture's title\n\n"
	    "example: cprofdec profile.call | flameplot -k module > flame.svg\n",
    .draws = true,
};

static struct key key;
static struct str key_names; /* as they were typed */
static struct flame flame = FLAME(KEY_MAXGROUPS);
static bool folded;
static uint64_t rows, total;

/* NULL at the limit. `keys` ends with the unit, which is no frame. */
static struct flame_node *
find_node(struct str keys, const struct ev *e)
{
	struct flame_node *node = &flame.root;
	struct str stack = cell_absent(e->stack) ? STR("") : e->stack;

	for (size_t i = 0; node != NULL && i < key.n; i++) {
		struct str cell = str_cut(&keys, '\t');

		if (key.fields[i].column == EV_TRACK && cell_absent(cell) && !folded)
			cell = LEGEND_MAINTRACK;
		node = flame_child(&flame, node, cell);
	}
	while (node != NULL && stack.n > 0)
		node = flame_child(&flame, node, str_cut(&stack, ';'));
	return node != NULL ? flame_child(&flame, node, e->name) : NULL;
}

static int
row(struct in *in, const struct ev *e)
{
	struct flame_node *node;
	struct str keys;

	if (ev_ispoint(e))
		return 0;
	if (rows == 0)
		flame.unit = arena_copy(&flame.nodes.arena, e->unit);
	if (!str_eq(e->unit, flame.unit))
		return in_unusable(
		    in, EV_TWO_UNITS, QUOTE(e->unit), QUOTE(flame.unit), QUOTE(flame.unit));
	if (key_of(&key, in, e, &keys) < 0)
		return -1;
	if ((node = find_node(keys, e)) == NULL)
		return in_limit(in, "10,000,000 groups: each path is one");
	if (!num_add(&total, e->self))
		return in_damaged(in, "a sum overflows 64 bits");
	node->self += e->self;
	rows++;
	return 0;
}

static const char *
default_title(void)
{
	static struct buf text;

	buf_add(&text, STR("Flame graph of "));
	axis_addamount(&text, total, flame.unit, 3);
	buf_add(&text, STR(", by "));
	if (key_names.n > 0)
		buf_printf(&text, "%.*s and ", QUOTE(key_names));
	buf_add(&text, STR("call stack"));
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
		case 'F': folded = true; break;
		case 'k':
			args_key(&key);
			key_names = str_of(args.value);
			break;
		case 'T': title = args.value; break;
		}
	}
	inputs_rows(row);
	require_drawable(rows, &key);
	if (total == 0)
		cli_die("every row has a self cost of 0, so there is nothing to draw; aggr gives "
			"the counts");
	flame_finish(&flame);
	if (folded)
		flame_fold(&cli_out, &flame);
	else
		svg_finish(&svg, &cli_out, title != NULL ? title : default_title(),
		    flame_draw(&svg, &flame));
	cli_exit(CLI_DONE);
}
