#include "ev.h"
#include "split.h"

const char *const ev_column_names[EV_COLUMNS] = {"time", "kind", "value", "self", "count", "unit",
    "addr", "run", "track", "module", "name", "stack", "attrs"};

/* Each with the tab after it, so that one word holds it whole. */
static const struct {
	char text[8];
	size_t length;
} kinds[] = {{"start\t", 5}, {"stop\t", 4}, {"mark\t", 4}, {"span\t", 4}, {"sample\t", 6}};

static inline struct str
cell(const struct ev *e, int column)
{
	return ev_cells(e, column, column);
}

static inline bool
parse_kind(struct str s, enum ev_kind *kind)
{
	uint64_t word;

	if (s.n > 6)
		return false;
	word = word_le64(s.p) & (~UINT64_C(0) >> (56 - 8 * s.n));
	for (int k = EV_SAMPLE; k >= EV_START; k--)
		if (word == word_le64(kinds[k].text)) {
			*kind = (enum ev_kind)k;
			return true;
		}
	return false;
}

static inline bool
parse_small(struct str s, uint64_t *value)
{
	if (s.n != 1)
		return num_parsepadded(s, value);
	*value = (uint64_t)(s.p[0] - '0');
	return is_digit(s.p[0]);
}

static inline bool
parse_addr(struct str s, uint64_t *addr)
{
	return s.n > 2 && s.p[0] == '0' && s.p[1] == 'x' && (s.p[2] != '0' || s.n == 3) &&
	    num_parsepaddedhex(str_from(s, 2), 0, addr);
}

static inline bool
is_text(struct str s)
{
	return s.n > 0 && s.p[0] != '"';
}

static inline bool
is_clock(struct str unit)
{
	return str_eq(unit, STR("ns")) || str_eq(unit, STR("cycles")) || str_eq(unit, STR("insns"));
}

static inline bool
is_unit(struct str s)
{
	return is_text(s) && !cell_absent(s) && !str_has(s, ' ');
}

/* Fills e from e->line and e->scan. Returns the first bad column, or EV_COLUMNS. */
static int
parse(struct ev *e)
{
	e->time = e->addr = 0;
	e->has_time = !cell_absent(cell(e, EV_TIME));
	if (e->has_time && !num_parsepadded(cell(e, EV_TIME), &e->time))
		return EV_TIME;
	if (!parse_kind(cell(e, EV_KIND), &e->kind))
		return EV_KIND;
	if (ev_ispoint(e)) {
		e->value = e->self = e->count = 0;
		for (int column = EV_VALUE; column <= EV_COUNT; column++)
			if (!cell_absent(cell(e, column)))
				return column;
	} else {
		if (!num_parsepadded(cell(e, EV_VALUE), &e->value))
			return EV_VALUE;
		if (!num_parsepadded(cell(e, EV_SELF), &e->self))
			return EV_SELF;
		if (!parse_small(cell(e, EV_COUNT), &e->count))
			return EV_COUNT;
	}
	e->unit = cell(e, EV_UNIT);
	if (!is_clock(e->unit) && (ev_ispoint(e) || !is_unit(e->unit)))
		return EV_UNIT;
	e->has_addr = !cell_absent(cell(e, EV_ADDR));
	if (e->has_addr && !parse_addr(cell(e, EV_ADDR), &e->addr))
		return EV_ADDR;
	if (!parse_small(cell(e, EV_RUN), &e->run))
		return EV_RUN;
	if (!is_text(e->track = cell(e, EV_TRACK)))
		return EV_TRACK;
	if (!is_text(e->module = cell(e, EV_MODULE)))
		return EV_MODULE;
	if (!is_text(e->name = cell(e, EV_NAME)))
		return EV_NAME;
	if (!is_text(e->stack = cell(e, EV_STACK)))
		return EV_STACK;
	e->attrs = cell(e, EV_ATTRS);
	if (!cell_absent(e->attrs) && !(is_text(e->attrs) && scan_ispairs(e->attrs)))
		return EV_ATTRS;
	return EV_COLUMNS;
}

static int
bad_cell(struct in *in, const struct ev *e, int column, const char *cause)
{
	return in_fail(in, "column %d (%s): '%.*s' %s", column + 1, ev_column_names[column],
	    QUOTE(cell(e, column)), cause);
}

static const char *
fault(const struct ev *e, int column)
{
	struct str text = cell(e, column);

	if (text.n == 0)
		return "is empty; an absent cell is -";
	if (text.p[0] == '"')
		return "is in quotes; save events with no quoting";
	if (column == EV_TIME && str_is(text, "time"))
		return "is a header; events have none, so remove this line";
	if (column == EV_KIND)
		return "is not start, stop, mark, span or sample";
	if (column >= EV_VALUE && column <= EV_UNIT && ev_ispoint(e))
		return column == EV_UNIT ? "is not a clock: ns, cycles or insns" :
					   "must be - on a point";
	if (column == EV_UNIT)
		return "is not a unit: one word, such as ns";
	if (column == EV_ADDR)
		return "is not 0x and lower-case hex with no padding";
	if (column == EV_ATTRS)
		return "is not key=value pairs joined by ;";
	return "is not a whole number from 0 to 2^64-1";
}

int
ev_nextline(struct in *in, struct str *line)
{
	int got;

	while ((got = in_line(in, line)) > 0) {
		struct str rest = *line;

		if (str_skip(&rest, "#error") && (rest.n == 0 || rest.p[0] == '\t'))
			in_upstream(in, str_trim(rest));
		else if (!split_isblank(*line) && line->p[0] != '#')
			break;
	}
	return got;
}

/* Takes any row, and says what is wrong with a bad one. */
static int
read_carefully(struct in *in, struct ev *e)
{
	int got = ev_nextline(in, &e->line), column = 0;

	if (got <= 0)
		return got;
	for (struct str rest = e->line; column < EV_COLUMNS;) {
		size_t before = rest.n;
		struct str text = str_cut(&rest, '\t');

		e->scan.tabs[column++] = (uint32_t)(text.p + text.n - e->line.p);
		if (text.n == before)
			break;
	}
	if (column == 1)
		return in_fail(in,
		    "column 2 (kind) is missing: '%.*s' has no tabs; events are 13 tab-separated "
		    "columns, with no title or header",
		    QUOTE(e->line));
	if (column < EV_COLUMNS)
		return in_fail(in,
		    "column %d (%s) is missing: events have 13 tab-separated columns", column + 1,
		    ev_column_names[column]);
	if ((column = parse(e)) < EV_COLUMNS)
		return bad_cell(in, e, column, fault(e, column));
	for (column = EV_UNIT; column < EV_COLUMNS; column++)
		if (!cell_isescaped(cell(e, column)))
			return bad_cell(in, e, column,
			    "holds a control byte or an unknown escape; a backslash is \\\\");
	return 1;
}

/* Nearly every row is whole in the buffer and has no escape, and is taken in place. */
int
ev_read(struct in *in, struct ev *e)
{
	const char *p = in->buf + in->pos;
	size_t n;

	scan_row(p, &e->scan);
	n = e->scan.length;
	if (e->scan.ntabs != EV_ATTRS || p[n] != '\n' || n > IN_MAXLINE)
		return read_carefully(in, e);
	e->line = (struct str){p, n};
	e->scan.tabs[EV_ATTRS] = (uint32_t)n;
	if (parse(e) < EV_COLUMNS)
		return read_carefully(in, e);
	in_skipline(in, n);
	return 1;
}

static inline char *
put_text(char *p, struct str text, char after)
{
	if (text.n == 1)
		*p++ = text.p[0];
	else
		p = str_put(p, text);
	*p = after;
	return p + 1;
}

static inline char *
put_number(char *p, uint64_t value)
{
	p = num_put(p, value);
	*p = '\t';
	return p + 1;
}

void
ev_write(struct out *out, const struct ev *e)
{
	char *p = out_room(out,
	    (size_t)8 * NUM_ROOM + e->unit.n + e->track.n + e->module.n + e->name.n + e->stack.n +
		e->attrs.n);

	p = e->has_time ? put_number(p, e->time) : str_put(p, STR("-\t"));
	memcpy(p, kinds[e->kind].text, sizeof kinds[0].text);
	p += kinds[e->kind].length + 1;
	if (ev_ispoint(e))
		p = str_put(p, STR("-\t-\t-\t"));
	else
		p = put_number(put_number(put_number(p, e->value), e->self), e->count);
	p = put_text(p, e->unit, '\t');
	p = e->has_addr ? num_puthex(p, e->addr) : str_put(p, ABSENT);
	*p++ = '\t';
	p = put_number(p, e->run);
	p = put_text(p, e->track, '\t');
	p = put_text(p, e->module, '\t');
	p = put_text(p, e->name, '\t');
	p = put_text(p, e->stack, '\t');
	out_done(out, put_text(p, e->attrs, '\n'));
}

struct ev
ev_new(const struct sink *sink, enum ev_kind kind, struct str unit)
{
	return (struct ev){.kind = kind,
	    .has_time = true,
	    .count = 1,
	    .run = sink->run,
	    .unit = unit,
	    .track = ABSENT,
	    .module = ABSENT,
	    .name = ABSENT,
	    .stack = ABSENT,
	    .attrs = ABSENT};
}

int
ev_column(struct str name)
{
	for (int i = 0; i < EV_COLUMNS; i++)
		if (str_eq(name, str_of(ev_column_names[i])))
			return i;
	return -1;
}

bool
ev_isclock(struct str unit)
{
	return is_clock(unit);
}

struct str
ev_clock(struct str unit)
{
	return is_clock(unit) ? unit : STR("ns");
}

struct str
ev_timeline(const struct ev *e)
{
	return ev_cells(e, EV_RUN, EV_TRACK);
}

size_t
ev_depth(const struct ev *e)
{
	size_t depth = !cell_absent(e->stack);

	for (size_t i = 0; i < e->stack.n; i++)
		depth += e->stack.p[i] == ';';
	return depth;
}

int
ev_follows(struct in *in, const struct ev *e, struct str clock, uint64_t time)
{
	if (!e->has_time)
		return in_fail(in, "column 1 (time): the row has no time, and needs one here");
	if (clock.n > 0 && !str_eq(e->unit, clock))
		return in_fail(
		    in, "two clocks on one track: %.*s and %.*s", QUOTE(clock), QUOTE(e->unit));
	if (e->time < time)
		return in_fail(in,
		    "time runs backwards on this track; if logs were joined, give them all to one "
		    "decoder, which makes each a run");
	return 0;
}
