#include "event/key.h"

const char *
key_parsefield(struct key_field *f, struct str label)
{
	struct str width = label, name = str_cut(&width, '/');

	*f = (struct key_field){.label = label, .attr = label, .column = ev_column(name)};
	if (str_begins(label, STR("attr.")) && ev_column(str_from(label, 5)) >= 0)
		f->attr = str_from(label, 5);
	if (name.n == 0)
		return "a key is empty";
	if (name.n == label.n) {
		if (str_eq(name, STR("caller")))
			f->from_stack = KEY_CALLER;
		if (str_eq(name, STR("depth")))
			f->from_stack = KEY_DEPTH;
		f->seen = f->column >= 0 || f->from_stack != KEY_ATTR_ONLY;
		return cell_isescaped(label) && !str_has(label, '=') && !str_has(label, ';') ?
		    NULL :
		    "a key is a column, an attr's name or a bucket, and keys are joined by commas";
	}
	if ((f->column == EV_TIME || f->column == EV_VALUE || f->column == EV_SELF) &&
	    quantity_parse(width, &f->width) && f->width.ticks > 0)
		return NULL;
	if (f->column == EV_ADDR && num_parseany(width, &f->width.ticks) && f->width.ticks > 0)
		return NULL;
	return "a bucket looks like time/10ms, value/1us, self/100 or addr/256";
}

const char *
key_parse(struct key *k, const char *list)
{
	k->n = 0;
	for (struct str rest = str_of(list); rest.n > 0;) {
		struct str label = str_trim(str_cut(&rest, ','));
		const char *fault;

		if (str_eq(label, STR("unit")))
			continue;
		if (k->n == KEY_MAXFIELDS)
			return "more than the limit of 32 keys";
		for (size_t i = 0; i < k->n; i++)
			if (str_eq(k->fields[i].label, label))
				return "a key is named twice";
		if ((fault = key_parsefield(&k->fields[k->n++], label)) != NULL)
			return fault;
	}
	k->first = k->n > 0 ? k->fields[0].column : EV_TIME;
	/* An aside has its prefix in the cell of its time. */
	k->last = k->first == EV_TIME ? -1 : k->first + (int)k->n - 1;
	for (size_t i = 0; i < k->n; i++)
		if (k->fields[i].column < 0 || k->fields[i].column != k->first + (int)i ||
		    k->fields[i].width.ticks > 0)
			k->last = -1;
	return NULL;
}

static struct str
bucket(const struct key_field *f, const struct ev *e, char room[NUM_ROOM])
{
	uint64_t width = f->width.ticks, n;
	char *end;

	if (f->column == EV_TIME && e->has_time)
		n = e->time;
	else if (f->column == EV_ADDR && e->has_addr)
		n = e->addr;
	else if ((f->column == EV_VALUE || f->column == EV_SELF) && !ev_ispoint(e))
		n = f->column == EV_VALUE ? e->value : e->self;
	else
		return ABSENT;
	n -= n % width;
	end = f->column == EV_ADDR ? num_puthex(room, n) : num_put(room, n);
	return (struct str){room, (size_t)(end - room)};
}

static struct str
attr_cell(struct key_field *f, const struct ev *e, char room[NUM_ROOM])
{
	struct str cell = ABSENT;

	if (cell_attr(e->attrs, f->attr, &cell))
		f->seen = true;
	else if (f->from_stack == KEY_CALLER)
		cell = str_afterlast(e->stack, ';');
	else if (f->from_stack == KEY_DEPTH)
		cell = (struct str){room, (size_t)(num_put(room, ev_depth(e)) - room)};
	return cell.n > 0 ? cell : ABSENT;
}

int
key_cell(
    struct key_field *f, struct in *in, const struct ev *e, char room[NUM_ROOM], struct str *cell)
{
	struct str unit;

	if (f->column < 0 || f->width.ticks == 0) {
		*cell = f->column < 0 ? attr_cell(f, e, room) : ev_cell(e, f->column);
		if (f->column == EV_TIME)
			str_skip(cell, EV_ASIDE);
		return 0;
	}
	unit = f->column == EV_TIME ? ev_clock(e->unit) : e->unit;
	*cell = bucket(f, e, room);
	f->seen |= !cell_absent(*cell);
	if (f->width.in_ns && !str_eq(unit, STR(UNIT_NS)))
		return in_damaged(in,
		    "%.*s needs times in ns, but this row is in %.*s: give a bare number, as in "
		    "%s/5000",
		    QUOTE(f->label), QUOTE(e->unit), ev_column_names[f->column]);
	return 0;
}

int
key_of(struct key *k, struct in *in, const struct ev *e, struct str *cells)
{
	k->text.n = 0;
	for (struct key_field *f = k->fields; f < k->fields + k->n; f++) {
		char room[NUM_ROOM], *p;
		struct str cell;

		if (key_cell(f, in, e, room, &cell) < 0)
			return -1;
		p = str_put(buf_room(&k->text, cell.n + 1), cell);
		*p++ = '\t';
		buf_done(&k->text, p);
	}
	buf_add(&k->text, e->unit);
	*cells = buf_str(&k->text);
	return 0;
}

const struct key_field *
key_unseen(const struct key *k)
{
	for (size_t i = 0; i < k->n; i++)
		if (!k->fields[i].seen)
			return &k->fields[i];
	return NULL;
}

bool
key_has(const struct key *k, enum ev_column column)
{
	for (size_t i = 0; i < k->n; i++)
		if (k->fields[i].column == (int)column)
			return true;
	return false;
}
