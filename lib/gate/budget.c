#include <inttypes.h>
#include <math.h>

#include "gate/budget.h"
#include "event/ev.h"
#include "table/taball.h"
#include "table/tabkey.h"

/* The file of limits. */

enum { MOST_CONDITIONS = 100000 };

/*
 * Takes a word off the line, less its quotes. Within them, "" is a quote.
 * False if one is not closed.
 */
static bool
take_word(struct str *line, struct buf *word)
{
	bool quoted = false;

	for (word->n = 0; line->n > 0 && (quoted || !ascii_isblank(line->p[0]));
	     *line = str_from(*line, 1)) {
		if (quoted && str_begins(*line, STR("\"\""))) {
			*line = str_from(*line, 1);
			buf_addc(word, '"');
		} else if (line->p[0] == '"') {
			quoted = !quoted;
		} else {
			buf_addc(word, line->p[0]);
		}
	}
	return !quoted;
}

/* Text that was meant as a separator or a quote would otherwise be taken as part of a value. */
static const char *
stray_mark(struct str typed)
{
	char last = typed.p[typed.n - 1];

	if (last == ',' || last == ';')
		return "conditions are separated by blanks alone";
	if (typed.p[0] == '\'' || last == '\'' || str_seeknocase(&typed, "\xe2\x80\x9c"))
		return "put a value that has a blank in plain double quotes, as in name=\"read "
		       "adc\"";
	return NULL;
}

static int
add_condition(struct budget_file *f, struct in *in, struct str typed, struct str word)
{
	struct condition *c = arena_zeroed(&f->arena, sizeof *c);
	const char *fault = stray_mark(typed);

	if (f->conditions.n == MOST_CONDITIONS)
		return in_limit(in, "100,000 conditions");
	*ARRAY_PUSH(f->conditions) = c;
	if (fault == NULL && !condition_resembles(word))
		fault = "a condition is one word, like name=fft or p99<=2ms, and a comment or a "
			"title begins with #";
	if (fault == NULL)
		fault = condition_parsesized(c, arena_copy(&f->arena, word));
	return fault != NULL ? in_unusable(in, "'%.*s': %s", QUOTE(typed), fault) : 0;
}

static void
read_line(struct budget_file *f, struct in *in, struct str rest, struct buf *word)
{
	struct budget_line line = {in->line, f->conditions.n, 0};

	while ((rest = str_trim(rest)).n > 0 && rest.p[0] != '#') {
		struct str typed = rest;

		if (!take_word(&rest, word)) {
			in_unusable(in, "a quote is not closed");
			return;
		}
		typed.n -= rest.n;
		if (add_condition(f, in, typed, buf_str(word)) < 0)
			return;
		line.n++;
	}
	if (line.n > 0)
		*ARRAY_PUSH(f->lines) = line;
}

int
budget_readlimits(struct in *in, void *budget)
{
	struct budget_file *f = &((struct budget *)budget)->file;
	struct buf word = {0};
	struct str line;

	while (in_typedline(in, &line) > 0) {
		read_line(f, in, line, &word);
		in->has_rows = f->lines.n > 0;
	}
	buf_free(&word);
	if (f->lines.n == 0)
		return in_wrongkind(in, "it has no limits; a line is like: name=fft p99<=2ms");
	return in_result(in);
}

/* One limit and one row, allowing for calls that were not seen whole. */

struct finding {
	enum budget_verdict verdict;
	enum budget_cause cause;
	struct str got; /* good until the next row is read */
};

/* A limit, and the table's column that it is on. */
struct limit {
	struct condition *condition;
	int column;
	bool by_equals; /* its line chooses rows with = */
};

/* A call that has run for so many times a limit on typical calls is taken to have hung. */
enum { OVERRUN = 2 };

static bool
is_upper(const struct condition *c)
{
	return c->op == CONDITION_BELOW || c->op == CONDITION_AT_MOST;
}

static bool
is_of_single_calls(enum column figure)
{
	return figure == COLUMN_MIN || figure == COLUMN_MEAN || figure == COLUMN_PERCENTILE ||
	    figure == COLUMN_MAX;
}

static bool
is_averaged(const struct tab *t)
{
	return tab_column(t, COLUMN_MEASURE) >= 0;
}

static struct str
cell_of_column(const struct tab *t, enum column column)
{
	return csv_cell(&t->row, tab_column(t, column));
}

/* Which of aggr's figures a limit is about. Most columns of avgruns describe its measure. */
static enum column
subject(const struct tab *t, const struct condition *c)
{
	enum column column = column_named(c->key);

	if (column == COLUMN_LONGEST)
		return COLUMN_MAX;
	if (column == COLUMN_CALLS)
		return COLUMN_COUNT;
	if (is_averaged(t) && (is_of_single_calls(column) || column == COLUMN_MEDIAN))
		return column_named(cell_of_column(t, COLUMN_MEASURE));
	return column;
}

/* Whether only calls that were seen to end can meet the limit. */
static bool
needs_calls(const struct tab *t, const struct condition *c)
{
	enum column figure = subject(t, c);

	return is_of_single_calls(figure) || (figure == COLUMN_COUNT && !is_upper(c));
}

/* aggr gives no figures of single calls for instructions, so any such figure rules those out. */
static bool
shows_calls(const struct tab *t)
{
	for (int i = t->unit + 1; i < t->ncolumns; i++) {
		enum column column = t->kinds[i];

		if ((is_of_single_calls(column) || column == COLUMN_CALLS) &&
		    (tab_isall(t) || !cell_absent(csv_cell(&t->row, i))))
			return true;
	}
	return false;
}

static const char *
refuse_places(const struct tab *t, const struct condition *c)
{
	struct str unit = csv_cell(&t->row, t->unit);
	bool is_count = subject(t, c) == COLUMN_COUNT;

	/* avgruns also has no calls where its input had no count. */
	if (!needs_calls(t, c) || tab_keycolumn(t, STR("addr")) >= 0 || tab_hasnowhole(t) ||
	    tab_isinlined(t) || tab_atleast(t).n > 0 ||
	    (is_averaged(t) && column_named(cell_of_column(t, COLUMN_MEASURE)) != COLUMN_COUNT))
		return NULL;
	if (tab_isplaces(t) || str_eq(unit, STR(UNIT_SAMPLES)))
		return "is about calls, but this row is of single instructions or samples: limit "
		       "its self, or put a full trace through pccalls | spanpair";
	if (is_count && str_eq(unit, STR(UNIT_INSNS)) && !shows_calls(t))
		return "is about calls, but this row may count single instructions: add calls to "
		       "aggr -c";
	return NULL;
}

/* NULL, or why the limit cannot be judged by this row, worded to follow the limit's text. */
static const char *
refusal_of(const struct tab *t, const struct limit *limit)
{
	const struct condition *c = limit->condition;
	enum column column = column_named(c->key), figure = subject(t, c);
	struct decimal open;

	if (c->is_time && !tab_isinns(t, limit->column))
		return "is a time, but this figure is not in ns: give a bare number, as in "
		       "max<=5000, or give the decoder -m, or put instructions through pccycles -m";
	if (c->is_size &&
	    (!str_eq(csv_cell(&t->row, t->unit), STR(UNIT_BYTES)) ||
		column_role(figure) != ROLE_AMOUNT))
		return "is a size, but this figure is not in bytes: give a bare number";
	if ((column == COLUMN_MIN || column == COLUMN_MAX) && is_of_single_calls(figure) &&
	    figure != column)
		return "would be about whole runs, as this table is from avgruns: limit longest "
		       "for "
		       "the worst call, or check each run's table from aggr";
	if (!is_averaged(t) && tab_column(t, COLUMN_COUNT) < 0 &&
	    decimal_parse(cell_of_column(t, COLUMN_OPEN), &open))
		return "chooses a row with an open call, which may be its only one: add count to "
		       "aggr -c";
	return refuse_places(t, c);
}

static bool
breaks(const struct condition *c, struct decimal figure)
{
	return condition_testnumber(c, figure, true) == CONDITION_FAILS;
}

/* The longest call that did not end, as far as it was seen. */
static struct str
open_time(const struct tab *t)
{
	struct decimal max;

	if (tab_hasnowhole(t) && !is_averaged(t) && tab_figure(t, tab_column(t, COLUMN_MAX), &max))
		return cell_of_column(t, COLUMN_MAX);
	return cell_of_column(t, COLUMN_OPEN);
}

/*
 * An open call over a limit on the worst call, or on the total, has broken it. A healthy call can
 * be over a limit on typical ones, so there it must be far over, and longer than any that ended.
 */
static bool
open_call_breaks(const struct tab *t, const struct condition *c)
{
	enum column column = column_named(c->key), figure = subject(t, c);
	bool is_worst = !is_averaged(t) || column == COLUMN_MAX || column == COLUMN_LONGEST;
	struct decimal open, longest;

	if (!is_upper(c) || tab_isall(t) || !decimal_parse(open_time(t), &open) ||
	    (figure != COLUMN_TOTAL && !is_of_single_calls(figure)) || figure == COLUMN_MIN)
		return false;
	if (is_worst && (figure == COLUMN_MAX || figure == COLUMN_TOTAL))
		return breaks(c, open);
	if (tab_figure(t, tab_column(t, is_averaged(t) ? COLUMN_LONGEST : COLUMN_MAX), &longest) &&
	    longest.whole > open.whole)
		return false;
	return breaks(c, decimal_div(open, OVERRUN));
}

/* Inlining hides calls, so those that are left can only meet a lower limit on their number. */
static bool
hidden_by_inlining(const struct tab *t, const struct condition *c, struct str got, bool holds)
{
	if (!tab_isinlined(t))
		return false;
	if (subject(t, c) == COLUMN_COUNT)
		return !holds || c->op < CONDITION_BELOW || is_upper(c);
	return cell_absent(got) && column_named(c->key) != COLUMN_OPEN;
}

static bool
was_called(const struct tab *t)
{
	struct decimal calls;

	return !tab_figure(
		   t, tab_column(t, is_averaged(t) ? COLUMN_CALLS : COLUMN_COUNT), &calls) ||
	    decimal_todouble(calls) > 0;
}

static struct finding
judge(const struct tab *t, const struct limit *limit)
{
	struct condition *c = limit->condition;
	struct str got = csv_cell(&t->row, limit->column);
	struct finding hung = {BUDGET_BROKEN, BUDGET_OPEN, open_time(t)};
	bool holds = condition_test(c, got, true) == CONDITION_HOLDS;

	if (cell_absent(got) && tab_atleast(t).n > 0)
		return (struct finding){BUDGET_MISSING, BUDGET_ATLEAST, tab_atleast(t)};
	if (hidden_by_inlining(t, c, got, holds))
		return (struct finding){
		    BUDGET_MISSING, was_called(t) ? BUDGET_INLINED : BUDGET_NO_CALL, ABSENT};
	if (tab_hasnowhole(t) && column_named(c->key) != COLUMN_OPEN) {
		if (limit->by_equals && subject(t, c) == COLUMN_MAX && open_call_breaks(t, c))
			return hung;
		if (tab_isonlyopen(t) || needs_calls(t, c))
			return (struct finding){BUDGET_MISSING, BUDGET_NO_WHOLE, ABSENT};
	} else if ((holds || str_eq(got, hung.got)) && open_call_breaks(t, c)) {
		return hung;
	}
	if (cell_absent(got))
		return (struct finding){BUDGET_MISSING, BUDGET_NO_FIGURE, ABSENT};
	return (struct finding){holds ? BUDGET_OK : BUDGET_BROKEN, BUDGET_FIGURE, got};
}

/* All the limits and a whole table. */

/* How far a limit has got with a table. */
enum progress { NO_ROW, ONLY_INLINED, ONLY_UNFINISHED, JUDGED };

/* No index can tell which rows a pattern will choose, so each such line is tried on every row. */
enum { MANY_CANDIDATES = 1000, MOST_TRIES = 10000000 };

struct lines {
	ARRAY(size_t) places; /* in the file's lines, rising */
};

/* One table, as it is being checked. */
struct checking {
	struct budget *b;
	struct tab t;
	struct taball all;
	int *columns;            /* for each condition */
	enum progress *progress; /* the same */
	struct buf key, cell;

	/* So that a row meets only the lines that may choose it. */
	struct map shapes;  /* each set of key columns that a line tests with =, as an int array */
	struct map choices; /* of struct lines, by shape and the values that they ask for */
	struct lines candidates;
	uint64_t tries; /* of lines against rows, where a row has over MANY_CANDIDATES */
};

static bool
is_limit(const struct checking *c, size_t condition)
{
	return c->columns[condition] > c->t.unit;
}

static int
find_columns(struct checking *c, const struct budget_line *line)
{
	bool has_limit = false;

	for (size_t i = line->first; i < line->first + line->n; i++) {
		struct str key = c->b->file.conditions.at[i]->key;

		if ((c->columns[i] = tab_anycolumn(&c->t, key)) < 0)
			return in_wrongkind(c->t.in,
			    "the table has no column %.*s, which line %" PRIu64
			    " of the limits names: ask for a figure with aggr -c, or for a key "
			    "with aggr -k",
			    QUOTE(key), line->number);
		if (!is_limit(c, i) && column_named(key) != COLUMN_OTHER && ev_column(key) < 0)
			return in_wrongkind(c->t.in,
			    "the figure %.*s comes before unit: a table has its keys, then unit, "
			    "then its figures",
			    QUOTE(key));
		has_limit |= is_limit(c, i);
	}
	if (!has_limit)
		return in_wrongkind(c->t.in,
		    "line %" PRIu64 " of the limits only chooses rows: add a limit on a figure, "
		    "such as max<=2ms",
		    line->number);
	return 0;
}

static int
check_header(struct checking *c)
{
	struct buf *header = &c->b->header;

	tab_joinkeys(&c->key, &c->t, &c->t.header);
	if (header->n == 0)
		buf_set(header, buf_str(&c->key));
	else if (!str_eq(buf_str(header), buf_str(&c->key)))
		return in_wrongkind(c->t.in, "its keys are not those of the table before it");
	for (size_t i = 0; i < c->b->file.lines.n; i++)
		if (find_columns(c, &c->b->file.lines.at[i]) < 0)
			return -1;
	return 0;
}

/* Records a check of the keys in c->key, unless a worse one is there already. */
static void
record(struct checking *c, struct budget_check check)
{
	size_t length = c->key.n;
	struct budget_check *known;

	buf_add(&c->key, MAP_KEY(check.limit));
	known = map_get(&c->b->checks, buf_str(&c->key));
	c->key.n = length;
	if (known == NULL) {
		in_limit(c->t.in, "10,000,000 checks");
	} else if (known->keys.n == 0 || check.verdict < known->verdict ||
	    (check.verdict == known->verdict && check.strain > known->strain)) {
		*known = check;
		known->keys = (struct str){map_key(known).p, length};
		known->got = arena_copy(&c->b->checks.arena, check.got);
	}
}

static double
strain_of(const struct condition *limit, struct str got)
{
	struct decimal figure;
	double have, want = decimal_todouble(limit->number);

	if (limit->op < CONDITION_BELOW || !decimal_parse(got, &figure))
		return 1;
	have = decimal_todouble(figure);
	if (have == want)
		return 1;
	if (is_upper(limit))
		return want > 0 ? have / want : have > want ? INFINITY : 0;
	return have > 0 ? want / have : have < want ? INFINITY : 0;
}

static enum condition_outcome
test(struct checking *c, size_t i)
{
	struct condition *condition = c->b->file.conditions.at[i];

	return condition_test(condition, csv_cell(&c->t.row, c->columns[i]),
	    condition->is_time && tab_isinns(&c->t, c->columns[i]));
}

static bool
chooses(struct checking *c, const struct budget_line *line)
{
	bool names_all = false;

	for (size_t i = line->first; i < line->first + line->n; i++) {
		const struct condition *condition = c->b->file.conditions.at[i];

		if (!is_limit(c, i) && test(c, i) == CONDITION_FAILS)
			return false;
		names_all |=
		    condition->op == CONDITION_EQUAL && str_eq(condition->value, TABKEY_ALL);
	}
	return names_all || !tab_isall(&c->t);
}

/* Whether the line chooses with = by that key column, or by any if it is negative. */
static bool
has_equals(const struct checking *c, const struct budget_line *line, int column)
{
	for (size_t i = line->first; i < line->first + line->n; i++)
		if (c->b->file.conditions.at[i]->op == CONDITION_EQUAL &&
		    c->columns[i] < c->t.unit && (column < 0 || c->columns[i] == column))
			return true;
	return false;
}

static bool
names_row(const struct checking *c, const struct budget_line *line)
{
	int name = tab_keycolumn(&c->t, STR("name"));

	return name >= 0 && has_equals(c, line, name);
}

/* Whether the line picks out functions by name or pattern, rather than leaving some out. */
static bool
picks_names(const struct checking *c, const struct budget_line *line)
{
	int name = tab_keycolumn(&c->t, STR("name"));

	for (size_t i = line->first; i < line->first + line->n; i++)
		if (c->columns[i] == name && c->b->file.conditions.at[i]->op == CONDITION_MATCH)
			return true;
	return name < 0 || names_row(c, line);
}

static void
check_limit(struct checking *c, const struct budget_line *line, size_t i, bool by_equals)
{
	const struct limit limit = {c->b->file.conditions.at[i], c->columns[i], by_equals};
	const char *refusal =
	    is_limit(c, i) || test(c, i) == CONDITION_NEEDS_NS ? refusal_of(&c->t, &limit) : NULL;
	struct finding found;

	if (refusal != NULL)
		in_unusable(c->t.in, "%.*s, on line %" PRIu64 " of the limits, %s",
		    QUOTE(limit.condition->text), line->number, refusal);
	if (refusal != NULL || !is_limit(c, i))
		return;
	found = judge(&c->t, &limit);
	/* A thread's entry function never ends, and must not fail a limit on all functions. */
	if (found.cause == BUDGET_NO_WHOLE && !names_row(c, line)) {
		c->progress[i] = MAX(c->progress[i], ONLY_UNFINISHED);
		return;
	}
	/* Nor must a helper that was never called: it is a part of the calls that hold it. */
	if (found.cause == BUDGET_NO_CALL && !picks_names(c, line)) {
		c->progress[i] = MAX(c->progress[i], ONLY_INLINED);
		return;
	}
	c->progress[i] = JUDGED;
	record(c,
	    (struct budget_check){.limit = i,
		.got = found.got,
		.verdict = found.verdict,
		.cause = found.cause,
		.strain = strain_of(limit.condition, found.got)});
}

static void
check_row(struct checking *c, const struct budget_line *line)
{
	bool by_equals = has_equals(c, line, -1);

	tab_joinkeys(&c->key, &c->t, &c->t.row);
	for (size_t i = line->first; i < line->first + line->n; i++)
		check_limit(c, line, i, by_equals);
}

/* The keys of a line that chose no row are what it asked for. */
static void
describe_choice(struct checking *c, const struct budget_line *line)
{
	c->key.n = 0;
	for (int column = 0; column <= c->t.unit; column++) {
		struct str asked = STR("");

		for (size_t i = line->first; i < line->first + line->n; i++) {
			const struct condition *condition = c->b->file.conditions.at[i];

			if (c->columns[i] == column)
				asked = condition->op == CONDITION_EQUAL ?
				    condition->value :
				    str_from(condition->text, condition->key.n);
		}
		cell_escape(&c->key, asked);
		if (column < c->t.unit)
			buf_addc(&c->key, '\t');
	}
}

static void
record_missing(struct checking *c, const struct budget_line *line)
{
	static const enum budget_cause causes[] = {[NO_ROW] = BUDGET_NO_ROW,
	    [ONLY_INLINED] = BUDGET_NO_CALL,
	    [ONLY_UNFINISHED] = BUDGET_NO_WHOLE};

	describe_choice(c, line);
	for (size_t i = line->first; i < line->first + line->n; i++)
		if (is_limit(c, i) && c->progress[i] != JUDGED)
			record(c,
			    (struct budget_check){.limit = i,
				.got = ABSENT,
				.verdict = BUDGET_MISSING,
				.cause = causes[c->progress[i]]});
}

/* Limits that held until a crash prove nothing. The first stands for them all. */
static void
check_fault(struct checking *c)
{
	size_t i = 0;

	tab_joinkeys(&c->key, &c->t, &c->t.row);
	if (!tabkey_isfault(buf_str(&c->key)))
		return;
	while (!is_limit(c, i))
		i++;
	record(c,
	    (struct budget_check){
		.limit = i, .got = ABSENT, .verdict = BUDGET_BROKEN, .cause = BUDGET_FAULT});
}

/* A time is left out: a row that is not in ns must meet it, to be refused. */
static const struct condition *
equality_on(const struct checking *c, const struct budget_line *line, int column)
{
	for (size_t i = line->first; i < line->first + line->n; i++) {
		const struct condition *condition = c->b->file.conditions.at[i];

		if (c->columns[i] == column && condition->op == CONDITION_EQUAL &&
		    !condition->is_time)
			return condition;
	}
	return NULL;
}

static void
add_choice(struct buf *key, int column, struct str value)
{
	buf_add(key, MAP_KEY(column));
	condition_addplain(key, value);
}

static void
index_line(struct checking *c, size_t place)
{
	struct buf shape = {0};
	struct lines *same;

	c->key.n = 0;
	for (int column = 0; column <= c->t.unit; column++) {
		const struct condition *equal = equality_on(c, &c->b->file.lines.at[place], column);

		if (equal != NULL) {
			buf_add(&shape, MAP_KEY(column));
			add_choice(&c->key, column, equal->value);
		}
	}
	map_get(&c->shapes, buf_str(&shape));
	same = map_get(&c->choices, buf_str(&c->key));
	*ARRAY_PUSH(same->places) = place;
	buf_free(&shape);
}

static const struct lines *
lines_of_shape(struct checking *c, struct str shape)
{
	int column;

	for (c->key.n = 0; shape.n > 0; shape = str_from(shape, sizeof column)) {
		memcpy(&column, shape.p, sizeof column);
		c->cell.n = 0;
		cell_unescape(&c->cell, csv_cell(&c->t.row, column));
		add_choice(&c->key, column, buf_str(&c->cell));
	}
	return map_find(&c->choices, buf_str(&c->key));
}

static int
by_place(const void *a, const void *b)
{
	return ORDER(*(const size_t *)a, *(const size_t *)b);
}

/* In the order of the file, so that a refusal names the first line that deserves it. */
static void
find_candidates(struct checking *c)
{
	c->candidates.places.n = 0;
	MAP_EACH(const bool, shape, &c->shapes) {
		const struct lines *same = lines_of_shape(c, map_key(shape));

		for (size_t i = 0; same != NULL && i < same->places.n; i++)
			*ARRAY_PUSH(c->candidates.places) = same->places.at[i];
	}
	if (c->shapes.records.n > 1)
		ARRAY_SORT(c->candidates.places, by_place);
}

static void
check_table(struct checking *c)
{
	const struct budget_file *file = &c->b->file;
	int measure = tab_column(&c->t, COLUMN_MEASURE);

	for (size_t i = 0; i < file->lines.n; i++)
		index_line(c, i);
	while (taball_read(&c->all, &c->t) > 0) {
		buf_set(&c->b->measure, csv_cell(&c->t.row, measure));
		check_fault(c);
		find_candidates(c);
		if (c->candidates.places.n > MANY_CANDIDATES &&
		    (c->tries += c->candidates.places.n) > MOST_TRIES) {
			in_limit(c->t.in,
			    "10,000,000 tries of a line against a row: choose rows with name=, or "
			    "join the patterns");
			break;
		}
		for (size_t i = 0; i < c->candidates.places.n; i++) {
			const struct budget_line *line =
			    &file->lines.at[c->candidates.places.at[i]];

			if (chooses(c, line))
				check_row(c, line);
		}
	}
	for (size_t i = 0; i < file->lines.n && c->t.in->state == IN_OK; i++)
		record_missing(c, &file->lines.at[i]);
}

int
budget_read(struct in *in, void *budget)
{
	struct checking c = {.b = budget,
	    .shapes = MAP(bool, MAP_UNLIMITED),
	    .choices = MAP(struct lines, MAP_UNLIMITED)};
	int got = tab_open(&c.t, in);

	c.columns = mem_zeroed(c.b->file.conditions.n, sizeof *c.columns);
	c.progress = mem_zeroed(c.b->file.conditions.n, sizeof *c.progress);
	if (got == 0 && in->upstream.count == 0)
		in_wrongkind(in, "the input is empty: budget checks a table from aggr or avgruns");
	if (got > 0 && check_header(&c) == 0)
		check_table(&c);
	tab_free(&c.t);
	taball_free(&c.all);
	buf_free(&c.key);
	buf_free(&c.cell);
	MAP_EACH(struct lines, same, &c.choices) {
		mem_free(same->places.at);
	}
	map_free(&c.choices);
	map_free(&c.shapes);
	mem_free(c.candidates.places.at);
	mem_free(c.columns);
	mem_free(c.progress);
	return in_result(in);
}

static int
worst_first(const void *left, const void *right)
{
	const struct budget_check *a = *(struct budget_check *const *)left;
	const struct budget_check *b = *(struct budget_check *const *)right;

	if (a->verdict != b->verdict)
		return ORDER(a->verdict, b->verdict);
	if (a->strain != b->strain)
		return ORDER(b->strain, a->strain);
	return a->limit != b->limit ? ORDER(a->limit, b->limit) : cell_cmpkeys(a->keys, b->keys);
}

void
budget_sort(struct budget *b)
{
	ARRAY_SORT(b->checks.records, worst_first);
}

void
budget_free(struct budget *b)
{
	for (size_t i = 0; i < b->file.conditions.n; i++)
		condition_free(b->file.conditions.at[i]);
	mem_free(b->file.conditions.at);
	mem_free(b->file.lines.at);
	arena_free(&b->file.arena);
	buf_free(&b->header);
	buf_free(&b->measure);
	map_free(&b->checks);
}
