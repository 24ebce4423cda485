/* budget: check a table against absolute limits. */
#include <inttypes.h>

#include "cli/inputs.h"
#include "event/quantity.h"
#include "stats/budget.h"
#include "table/junit.h"
#include "table/column.h"
#include "table/tabkey.h"
#include "table/tabout.h"

enum { LISTED = 5 }; /* failures named on stderr */

static const struct program program = {
    .name = "budget",
    .letters = "fo:",
    .synopsis = "[-f] [-o style] limits [table ...]",
    .help = "Check an aggr or avgruns table against a file of limits. The status is 1 if a\n"
	    "limit is broken, or its row is missing. A line of the file is like:\n\n"
	    "    name=control_step  p99<=2ms  max<=3ms  count>=100\n\n"
	    "  -f        only list the columns that the limits need, for aggr -c\n"
	    "  -o style  tsv, text, md or junit (text on a terminal)\n\n"
	    "example: xousdec p.bin | spanpair | aggr | budget limits.txt\n",
    .judges = true,
};

static const char *const verdict_names[BUDGET_VERDICTS] = {"broken", "missing", "ok"};
static struct budget budget = BUDGET_EMPTY;
static uint64_t verdicts[BUDGET_VERDICTS];

static const struct condition *
limit_of(const struct budget_check *check)
{
	return budget.file.conditions.at[check->limit];
}

static void
list_figures(void)
{
	struct map listed = MAP(bool, BUDGETFILE_MOST);
	struct buf name = {0};

	for (size_t i = 0; i < budget.file.conditions.n; i++) {
		struct str key = budget.file.conditions.at[i]->key;

		name.n = 0;
		for (size_t k = 0; k < key.n; k++)
			buf_addc(&name, ascii_lower(key.p[k]));
		if (column_named(key) == COLUMN_OTHER || map_find(&listed, buf_str(&name)) != NULL)
			continue;
		out_str(&cli_out, listed.records.n > 0 ? STR(",") : STR(""));
		out_str(&cli_out, map_key(map_get(&listed, buf_str(&name))));
	}
	out_char(&cli_out, '\n');
	buf_free(&name);
	map_free(&listed);
}

/* As in: max is 3.2 ms, and must be <=3ms. */
static void
describe(struct buf *to, const struct budget_check *check)
{
	const struct condition *limit = limit_of(check);
	struct decimal got;

	buf_printf(to, "%.*s is ", QUOTE(limit->key));
	if (check->verdict == BUDGET_MISSING)
		buf_add(to, STR("missing"));
	else if (limit->is_time && decimal_parse(check->got, &got))
		quantity_addexacttime(to, got);
	else
		buf_add(to, check->got);
	buf_printf(to, ", and must be %.*s%.*s", QUOTE(limit->sign), QUOTE(limit->value));
}

static void
put_row(struct out *out, const struct budget_check *check)
{
	const struct condition *limit = limit_of(check);
	struct buf cells = {0};

	cell_escape(&cells, limit->key);
	buf_addc(&cells, '\t');
	if (limit->op != CONDITION_EQUAL)
		buf_add(&cells, limit->sign);
	if (limit->is_number)
		buf_done(&cells, decimal_put(buf_room(&cells, DECIMAL_ROOM), limit->number));
	else
		cell_escape(&cells, limit->value);
	tabout_keys(out, check->keys);
	out_char(out, '\t');
	tabout_keys(out, buf_str(&cells));
	out_printf(
	    out, "\t%.*s\t%s\n", (int)check->got.n, check->got.p, verdict_names[check->verdict]);
	buf_free(&cells);
}

static void
put_verdict(bool failed)
{
	const char *bold = cli_style() == SHOW_MD ? "**" : "", *result = failed ? "FAIL" : "PASS";

	out_printf(&cli_out,
	    "%s%s%s: limits: %" PRIu64 " broken, %" PRIu64 " missing, %" PRIu64 " ok\n\n", bold,
	    cli_failed() ? "ERROR" : result, bold, verdicts[BUDGET_BROKEN],
	    verdicts[BUDGET_MISSING], verdicts[BUDGET_OK]);
}

static void
put_table(bool failed)
{
	if (cli_style() != SHOW_TSV)
		put_verdict(failed);
	tabout_keys(cli_table(), buf_str(&budget.header));
	out_str(cli_table(), STR("\tfigure\tlimit\tgot\tverdict\n"));
	for (size_t i = 0; i < budget.checks.records.n; i++)
		put_row(cli_table(), budget.checks.records.at[i]);
	cli_showtable(buf_str(&budget.measure));
}

/* A case for each key, with every limit that it fails. */
static void
put_junit(void)
{
	struct map failures = MAP(struct buf, MAP_UNLIMITED);
	struct junit junit = {.suite = "budget"};

	for (size_t i = 0; i < budget.checks.records.n; i++) {
		const struct budget_check *check = budget.checks.records.at[i];
		struct buf *text = map_get(&failures, check->keys);

		if (check->verdict == BUDGET_OK)
			continue;
		buf_add(text, text->n > 0 ? STR("; ") : STR(""));
		describe(text, check);
	}
	for (size_t i = 0; i < failures.records.n; i++) {
		struct buf *text = failures.records.at[i];

		junit_case(&junit, map_key(text), text->n > 0 ? JUNIT_FAILED : JUNIT_PASSED,
		    buf_str(text));
		buf_free(text);
	}
	cli_putjunit(&junit);
	map_free(&failures);
}

/* The output goes to a file or a program, so whoever reads the log is told here. */
static void
name_failures(uint64_t failures)
{
	for (size_t i = 0; i < MIN(failures, LISTED); i++) {
		const struct budget_check *check = budget.checks.records.at[i];
		struct buf text = {0};

		tabkey_addlabel(&text, check->keys);
		buf_add(&text, STR(": "));
		describe(&text, check);
		cli_warn("%.*s", (int)text.n, text.p);
		buf_free(&text);
	}
	if (failures > LISTED)
		cli_warn("and %" PRIu64 " more", failures - LISTED);
}

int
main(int argc, char *argv[])
{
	bool only_figures = false;
	uint64_t failures;

	args_start(&program, argc, argv);
	while (args_next() == 'f')
		only_figures = true;
	if (args.noperands == 0)
		args_fail("name a file of limits");
	if (!inputs_read(args.operands[0], KINDS_TEXT, budgetfile_read, &budget.file))
		cli_exit(CLI_ERROR);
	if (only_figures) {
		list_figures();
		cli_exit(CLI_DONE);
	}
	args.operands++;
	args.noperands--;
	inputs_each(KINDS_TABLES, budget_read, &budget);
	budget_sort(&budget);
	for (size_t i = 0; i < budget.checks.records.n; i++)
		verdicts[((struct budget_check *)budget.checks.records.at[i])->verdict]++;
	failures = verdicts[BUDGET_BROKEN] + verdicts[BUDGET_MISSING];
	if (cli_style() == SHOW_JUNIT)
		put_junit();
	else if (budget.checks.records.n > 0)
		put_table(failures > 0);
	if (cli_style() == SHOW_TSV || cli_style() == SHOW_JUNIT)
		name_failures(failures);
	cli_exit(failures > 0 ? CLI_GATE : CLI_DONE);
}
