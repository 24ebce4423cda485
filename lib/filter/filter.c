#include "filter/filter.h"

const char *
filter_add(struct filter *s, struct str word)
{
	struct filter_test *test = ARRAY_PUSH(s->tests);
	const char *fault = condition_parse(&test->condition, word);

	if (fault != NULL)
		return fault;
	test->fault = key_parsefield(&test->field, test->condition.key);
	test->role = column_roleof(test->condition.key);
	if (test->field.column == EV_ADDR || test->field.column == EV_RUN || test->field.from_stack)
		test->role = ROLE_TALLY;
	return NULL;
}

static int
refuse_time(struct in *in, const struct condition *c, struct str unit)
{
	return in_unusable(in,
	    "%.*s compares with a time, but this row's %.*s is not in ns (its unit is %.*s): give "
	    "a bare number, as in %.*s%.*s5000, or add unit=ns",
	    QUOTE(c->text), QUOTE(c->key), QUOTE(unit), QUOTE(c->key), QUOTE(c->sign));
}

/* These are parsed already. Parsing them again costs evgrep 1.27 times the instructions. */
static bool
number_of(const struct key_field *f, const struct ev *e, uint64_t *number)
{
	if (f->width.ticks > 0)
		return false;
	switch (f->column) {
	case EV_TIME: *number = e->time; return e->has_time;
	case EV_VALUE: *number = e->value; return !ev_ispoint(e);
	case EV_SELF: *number = e->self; return !ev_ispoint(e);
	default: return false;
	}
}

int
filter_event(struct filter *s, struct in *in, const struct ev *e)
{
	const struct condition *needs_ns = NULL;
	bool meets = true;

	for (size_t k = 0; k < s->tests.n; k++) {
		struct filter_test *t = &s->tests.at[k];
		struct condition *c = &t->condition;
		enum condition_outcome outcome;
		char room[NUM_ROOM];
		struct str cell;
		uint64_t number;
		bool in_ns;

		if (t->fault != NULL)
			return in_wrongkind(in, "%.*s: %s", QUOTE(c->text), t->fault);
		if (!meets && t->field.seen)
			continue;
		/* For an amount, the usual key, this spares each row a search of the column names.
		 */
		in_ns = c->is_time &&
		    (t->role == ROLE_AMOUNT ? str_eq(e->unit, STR(UNIT_NS)) :
					      column_isinns(t->role, e->unit, STR("")));
		if (c->is_number && number_of(&t->field, e, &number))
			outcome = condition_testnumber(c, DECIMAL(number), in_ns);
		else if (key_cell(&t->field, in, e, room, &cell) == 0)
			outcome = condition_test(c, cell, in_ns);
		else
			return -1;
		meets &= outcome != CONDITION_FAILS;
		needs_ns = outcome == CONDITION_NEEDS_NS ? c : needs_ns;
	}
	return meets && needs_ns != NULL ? refuse_time(in, needs_ns, e->unit) : meets;
}

/* An open call is judged as the span that it would be, but its cost and its stop are not known. */
static bool
bears_on_open(const struct filter_test *t, struct str *cell)
{
	switch (t->field.column) {
	case EV_KIND: *cell = STR("span"); return true;
	case EV_VALUE:
	case EV_SELF:
	case EV_COUNT:
	case EV_ATTRS: return false;
	default:
		return t->field.column >= 0 || t->field.from_stack ||
		    (!cell_absent(*cell) && !str_eq(t->condition.key, attr_name(ATTR_UNFINISHED)));
	}
}

/* Other marks answer to conditions on when and where, and to those that name them. */
static bool
bears_on(const struct filter_test *t, enum mark mark, struct str *cell)
{
	if (mark == MARK_IS_OPEN)
		return bears_on_open(t, cell);
	switch (t->field.column) {
	case EV_TIME:
	case EV_RUN: return true;
	case EV_TRACK: return mark != MARK_IS_GAP;
	case EV_KIND: *cell = STR("mark"); return mark != MARK_IS_GAP;
	case EV_MODULE:
	case EV_NAME:
		if (mark == MARK_IS_END)
			*cell = t->field.column == EV_NAME ? STR(MARK_END) : STR(MODULE_TRACE);
		return !cell_absent(*cell) && str_eq(t->condition.value, *cell);
	default: return marks_issched(mark) && str_eq(t->condition.key, attr_name(ATTR_SCHED));
	}
}

bool
filter_spares(struct filter *s, struct in *in, const struct ev *e, enum mark mark, bool invert)
{
	bool in_ns = str_eq(e->unit, STR(UNIT_NS)), undecided = false;

	for (size_t k = 0; k < s->tests.n; k++) {
		struct filter_test *t = &s->tests.at[k];
		char room[NUM_ROOM];
		struct str cell;

		if (key_cell(&t->field, in, e, room, &cell) < 0)
			return false;
		if (!bears_on(t, mark, &cell))
			undecided = true;
		else if (condition_test(&t->condition, cell, in_ns) == CONDITION_FAILS)
			return invert;
	}
	return !invert || undecided;
}

int
filter_bind(struct filter *s, const struct tab *t)
{
	for (size_t k = 0; k < s->tests.n; k++) {
		struct filter_test *test = &s->tests.at[k];
		struct buf names = {0};

		if ((test->column = tab_anycolumn(t, test->condition.key)) >= 0)
			continue;
		for (int i = 0; i < t->ncolumns; i++)
			buf_printf(
			    &names, "%s%.*s", i > 0 ? ", " : "", QUOTE(csv_cell(&t->header, i)));
		in_wrongkind(t->in,
		    "%.*s: the table has no column %.*s; a condition looks like name=fft, and the "
		    "columns are %s",
		    QUOTE(test->condition.text), QUOTE(test->condition.key), names.p);
		buf_free(&names);
		return -1;
	}
	return 0;
}

int
filter_row(struct filter *s, const struct tab *t)
{
	const struct condition *needs_ns = NULL;

	for (size_t k = 0; k < s->tests.n; k++) {
		struct filter_test *test = &s->tests.at[k];
		enum condition_outcome outcome = condition_test(
		    &test->condition, csv_cell(&t->row, test->column), tab_isinns(t, test->column));

		if (outcome == CONDITION_FAILS)
			return 0;
		needs_ns = outcome == CONDITION_NEEDS_NS ? &test->condition : needs_ns;
	}
	return needs_ns != NULL ? refuse_time(t->in, needs_ns, csv_cell(&t->row, t->unit)) : 1;
}

const struct condition *
filter_unknown(const struct filter *s)
{
	for (size_t k = 0; k < s->tests.n; k++) {
		const struct filter_test *t = &s->tests.at[k];

		if (!t->field.seen && t->field.column < 0 && attr_named(t->field.label) < 0)
			return &t->condition;
	}
	return NULL;
}
