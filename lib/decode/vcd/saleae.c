#include "decode/vcd/saleae.h"

#define BILLION INT64_C(1000000000)
#define MAX_SECONDS UINT64_C(4000000000) /* so that the difference of two times fits */

struct stamp {
	int64_t ns;
	bool is_date;
};

/* The separator after a header's first cell, or 0 if the line is no header. */
static int
separator(struct str line)
{
	line = str_trim(line);
	str_skipnocase(&line, "\"");
	if (!str_skipnocase(&line, "time [s]") && !str_skipnocase(&line, "time[s]"))
		return 0;
	while (line.n > 0 && (line.p[0] == '"' || line.p[0] == ' '))
		line = str_from(line, 1);
	return line.n > 0 && str_has(STR(",;\t"), line.p[0]) ? line.p[0] : 0;
}

/* Takes a whole number of at most `most`, and then the text `after`. */
static bool
take_number(struct str *s, uint64_t most, const char *after, int64_t *value)
{
	struct str digits = {s->p, 0};
	uint64_t number;

	while (digits.n < s->n && ascii_isdigit(s->p[digits.n]))
		digits.n++;
	*s = str_from(*s, digits.n);
	if (!num_parse(digits, &number) || number > most)
		return false;
	*value = (int64_t)number;
	return str_skipnocase(s, after);
}

/* Takes seconds with any number of places, and rounds them to ns. */
static bool
take_seconds(struct str *s, int64_t *ns)
{
	if (!take_number(s, MAX_SECONDS, "", ns))
		return false;
	*ns *= BILLION;
	if (!str_skipnocase(s, ".") && !str_skipnocase(s, ","))
		return true;
	for (int64_t place = BILLION; s->n > 0 && ascii_isdigit(s->p[0]); place /= 10) {
		*ns += place == 1 ? s->p[0] >= '5' : (s->p[0] - '0') * (place / 10);
		*s = str_from(*s, 1);
	}
	return true;
}

/* Counts from 1 March 2000, so that a leap day ends its year. Right from 1901 to 2099. */
static int64_t
days(int64_t year, int64_t month, int64_t day)
{
	int64_t years = year - (month < 3), months = (month + 9) % 12;

	return (years - 2000) * 365 + years / 4 - 500 + (153 * months + 2) / 5 + day - 1;
}

/* Such as 2026-01-30T14:06:09.197352115+00:00. */
static bool
parse_date(struct str s, int64_t *ns)
{
	int64_t year, month, day, hour, minute, zone_hour = 0, zone_minute = 0, east = 1;

	if (!take_number(&s, 2099, "-", &year) || year < 1970 ||
	    !take_number(&s, 12, "-", &month) || !take_number(&s, 31, "", &day) ||
	    (!str_skipnocase(&s, "T") && !str_skipnocase(&s, " ")) ||
	    !take_number(&s, 23, ":", &hour) || !take_number(&s, 59, ":", &minute) ||
	    !take_seconds(&s, ns) || *ns > 61 * BILLION)
		return false;
	if (str_skipnocase(&s, "-"))
		east = -1;
	if (east < 0 || str_skipnocase(&s, "+")) {
		if (!take_number(&s, 23, ":", &zone_hour) || !take_number(&s, 59, "", &zone_minute))
			return false;
	} else {
		str_skipnocase(&s, "Z");
	}
	minute += (days(year, month, day) * 24 + hour) * 60 - east * (zone_hour * 60 + zone_minute);
	*ns += minute * 60 * BILLION;
	return s.n == 0;
}

static bool
parse_stamp(struct str cell, struct stamp *t)
{
	bool minus = str_skipnocase(&cell, "-");

	t->is_date = !minus && cell.n > 4 && cell.p[4] == '-';
	if (t->is_date)
		return parse_date(cell, &t->ns);
	if (!take_seconds(&cell, &t->ns))
		return false;
	if (minus)
		t->ns = -t->ns;
	return cell.n == 0;
}

/* `origin` is time 0, which the first good row sets. */
static int
read_row(struct pins *pins, const struct csv *row, struct stamp *origin, bool *begun)
{
	struct str cell = csv_cell(row, 0);
	struct stamp t;

	if (!parse_stamp(cell, &t) || (*begun && t.is_date != origin->is_date))
		return in_badline(pins->in,
		    "'%.*s' is not a time such as 0.000125 or 2026-01-30T14:06:09.25+00:00",
		    QUOTE(cell));
	if (pins_checkrow(pins, row, 1) < 0)
		return -1;
	if (!*begun)
		*origin = (struct stamp){t.is_date || t.ns < 0 ? t.ns : 0, t.is_date};
	*begun = true;
	if (t.ns < origin->ns)
		return in_badline(pins->in, "the time is before the first row's");
	if (pins_advance(pins, (uint64_t)(t.ns - origin->ns)) < 0)
		return -1;
	pins_setrow(pins, row, 1);
	return 0;
}

static int
read_header(struct pins *pins, struct csv *row, struct str line)
{
	if (!csv_line(row, line, separator(line)))
		return in_unusable(pins->in, "a quote in the header is not closed");
	for (size_t i = 1; i < csv_used(row); i++)
		if (pins_addcolumn(pins, row->cells.at[i]) < 0)
			return -1;
	return pins_check(pins);
}

int
saleae_read(struct pins *pins)
{
	struct csv row = {0};
	struct stamp origin = {0};
	struct str line;
	bool begun = false;
	int sep = 0;

	while (in_line(pins->in, &line) > 0) {
		if (sep == 0) {
			sep = separator(line);
			read_header(pins, &row, line);
		} else if (csv_isblank(line)) {
			continue;
		} else if (csv_line(&row, line, sep)) {
			read_row(pins, &row, &origin, &begun);
		} else {
			in_badline(pins->in, "a quote is not closed");
		}
		if (in_lost(pins->in))
			pins_gap(pins);
	}
	csv_free(&row);
	return in_result(pins->in);
}

bool
saleae_probe(struct str line)
{
	return separator(line) != 0;
}
