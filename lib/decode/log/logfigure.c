#include "decode/log/logfigure.h"
#include "base/num.h"
#include "event/quantity.h"

#define SECOND UINT64_C(1000000000)
#define DIGITS "0123456789"

enum { MAXNUMBER = 64 }; /* bytes */

static struct str
between(const char *begin, const char *end)
{
	return (struct str){begin, (size_t)(end - begin)};
}

static const char *
end_of(struct str s)
{
	return s.p + s.n;
}

static struct str
hex_at(struct str s)
{
	size_t n = 2;

	while (n < s.n && ascii_isalnum(s.p[n]) && ascii_lower(s.p[n]) <= 'f')
		n++;
	return (struct str){s.p, n > 2 ? n : 0};
}

/* The digits that s begins with, and the signs between them. */
static struct str
number_at(struct str s)
{
	if (s.n >= 2 && s.p[0] == '0' && ascii_lower(s.p[1]) == 'x')
		return hex_at(s);
	for (size_t n = 0;; n++) {
		while (n < s.n && ascii_isdigit(s.p[n]))
			n++;
		if (n == 0 || n + 1 >= s.n || (s.p[n] != '.' && s.p[n] != ':' && s.p[n] != ',') ||
		    !ascii_isdigit(s.p[n + 1]))
			return (struct str){s.p, n};
	}
}

/* Where the decimal number begins that `at` is in: 1,900.5 from its 5, but not 3:12 or 3,12. */
static const char *
number_start(struct str line, const char *at)
{
	for (;;) {
		size_t digits = 0;

		while (at > line.p && ascii_isdigit(at[-1]))
			at--;
		while (at + digits < end_of(line) && ascii_isdigit(at[digits]))
			digits++;
		if (at - line.p < 2 || !ascii_isdigit(at[-2]) ||
		    (at[-1] != '.' && (at[-1] != ',' || digits != 3)))
			return at;
		at--;
	}
}

static void
multiply_add(struct logfigure *f, uint64_t factor, uint64_t term)
{
	/* Factors are small, so most numbers need no division. */
	f->overflows |= f->n > UINT32_MAX && f->n > UINT64_MAX / factor;
	f->n *= factor;
	f->overflows |= !num_add(&f->n, term);
}

/* Reads the digits at *p as the next place of f, which is worth `place` times less. */
static void
take_place(const char **p, uint64_t place, struct logfigure *f)
{
	enum { SAFE_DIGITS = 19 }; /* so many cannot overflow */
	struct str digits = {*p, 0};
	uint64_t value = 0;

	for (; ascii_isdigit(digits.p[digits.n]); digits.n++)
		value = value * 10 + (uint64_t)(digits.p[digits.n] - '0');
	f->overflows |= digits.n > SAFE_DIGITS && !num_parse(digits, &value);
	multiply_add(f, place, value);
	*p += digits.n;
}

/* The digits after a point, in billionths. Zephyr puts a comma among them. */
static bool
parse_fraction(const char *p, uint64_t *billionths)
{
	uint64_t value = 0;
	int places = 9;

	for (; *p != '\0'; p++) {
		if (ascii_isdigit(*p) && places > 0) {
			value = value * 10 + (uint64_t)(*p - '0');
			places--;
		} else if (!ascii_isdigit(*p) && *p != ',') {
			return false;
		}
	}
	for (; places > 0; places--)
		value *= 10;
	*billionths = value;
	return true;
}

/* `number` is as number_at gives it, and `unit` is NULL if it has none. */
static bool
parse(struct str number, const struct timeunit *unit, struct logfigure *f)
{
	char text[MAXNUMBER + 1];
	const char *p = text;
	uint64_t ns = unit != NULL ? unit->ns : 0, billionths = 0;
	int fields = 1;

	if (number.n == 0 || number.n > MAXNUMBER)
		return false;
	*str_put(text, number) = '\0';
	*f = (struct logfigure){.has_unit = unit != NULL, .text = number};
	if (ascii_lower(text[1]) == 'x') {
		f->overflows = !num_parseany(number, &f->n);
		p += number.n;
	} else {
		take_place(&p, 1, f);
	}
	for (; fields < 3 && *p == ':'; fields++) {
		p++;
		take_place(&p, 60, f);
	}
	if (fields == 1 && text[0] != '0' && p - text <= 3) {
		while (*p == ',' && strspn(p + 1, DIGITS) == 3) {
			p++;
			take_place(&p, 1000, f);
		}
	}
	if (unit == NULL && (fields > 1 || *p != '\0'))
		ns = SECOND;
	if (fields > 1 && ns != SECOND)
		return false;
	/* After H:M:S, some terminals write the point as a colon, and ISO 8601 as a comma. */
	if (*p != '\0' && ((*p != '.' && fields < 3) || !parse_fraction(p + 1, &billionths)))
		return false;
	f->in_ticks = ns == 0;
	if (f->in_ticks)
		multiply_add(f, 1, billionths >= SECOND / 2);
	else
		multiply_add(f, ns, (billionths * ns + SECOND / 2) / SECOND);
	return true;
}

/*
 * A group that is a number alone, but for the full stop or comma of a sentence. `found` is the
 * number at that place in the line, which may reach past the group.
 */
static bool
parse_bare(struct str group, struct str found, struct logfigure *figure)
{
	struct str number = found.n == group.n ? found : number_at(group);
	struct str rest = str_from(group, number.n);

	return (rest.n == 0 || str_eq(rest, STR(".")) || str_eq(rest, STR(","))) &&
	    parse(number, NULL, figure);
}

static bool
parse_with_unit(
    struct str number, const struct timeunit *unit, const char *end, struct logfigure *f)
{
	if (!parse(number, unit, f))
		return false;
	f->text = between(number.p, end);
	return true;
}

bool
logfigure_duration(
    struct str line, const struct ere_groups *groups, size_t group, struct logfigure *figure)
{
	struct str text = str_trim(groups->at[group]), number, rest;
	const struct timeunit *unit;

	if (text.n == 0 || !ascii_isdigit(text.p[0]))
		return false;
	number = number_at(between(text.p, end_of(line)));
	rest = between(end_of(number), end_of(line));
	str_skip(&rest, STR(" "));
	if ((unit = quantity_takeunit(&rest)) == NULL || rest.p < end_of(text))
		return parse_bare(text, number, figure);
	number = number_at(between(number_start(line, number.p), end_of(number)));
	return parse_with_unit(number, unit, rest.p, figure);
}

bool
logfigure_stamp(struct str line, const struct ere_groups *groups, struct logfigure *figure)
{
	struct str text = str_trim(groups->at[1]), number, rest;
	const struct timeunit *unit;
	bool spaced;

	if (text.n == 0)
		return false;
	number = number_at(between(text.p, end_of(line)));
	rest = between(end_of(number), end_of(line));
	spaced = str_skip(&rest, STR(" "));
	if (spaced && rest.p >= end_of(groups->at[0]))
		return parse_bare(text, number, figure);
	unit = quantity_takeunit(&rest);
	if (unit != NULL && rest.p >= end_of(text) &&
	    (!spaced || rest.p <= end_of(groups->at[0])) &&
	    parse_with_unit(number, unit, rest.p, figure))
		return true;
	return parse_bare(text, number, figure);
}

bool
logfigure_take(struct str *s, struct logfigure *figure)
{
	struct str number = number_at(*s);

	*s = str_from(*s, number.n);
	return parse(number, NULL, figure);
}

bool
logfigure_parse(struct str text, struct logfigure *figure)
{
	struct str number = number_at(text), rest = str_from(text, number.n);
	const struct timeunit *unit = quantity_takeunit(&rest);

	return unit != NULL && rest.n == 0 && parse(number, unit, figure);
}
