#include "event/quantity.h"
#include "base/num.h"

/* Each is 1000 times the one before. */
enum { NANOSECONDS, MICROSECONDS };
static const char *const suffixes[] = {"ns", "us", "ms", "s"};

bool
quantity_parse(struct str s, struct duration *d)
{
	struct str number = {s.p, 0}, suffix;

	while (number.n < s.n && (ascii_isdigit(s.p[number.n]) || s.p[number.n] == '.'))
		number.n++;
	suffix = str_from(s, number.n);
	d->in_ns = suffix.n > 0;
	if (!d->in_ns)
		return num_parse(number, &d->ticks);
	if (str_eq(suffix, STR("\xc2\xb5s"))) /* with the micro sign */
		suffix = STR("us");
	for (unsigned i = 0; i < COUNT(suffixes); i++)
		if (str_isnocase(suffix, suffixes[i]))
			return num_parsefixed(number, 3 * i, &d->ticks);
	return false;
}

void
quantity_addgrouped(struct buf *to, struct decimal d)
{
	char digits[DECIMAL_ROOM];
	struct str fraction = {digits, (size_t)(decimal_put(digits, d) - digits)}, whole;

	if (str_skipnocase(&fraction, "-"))
		buf_addc(to, '-');
	whole = str_cut(&fraction, '.');
	for (size_t i = 0; i < whole.n; i++) {
		if (i > 0 && (whole.n - i) % 3 == 0)
			buf_addc(to, ',');
		buf_addc(to, whole.p[i]);
	}
	if (fraction.n > 0)
		buf_printf(to, ".%.*s", QUOTE(fraction));
}

/* The places after the point that leave `digits` significant ones, once rounded. */
static int
places_for(double x, int digits)
{
	double scale = 1;
	int places = digits - 1;

	for (int i = 0; i < places; i++)
		scale *= 10;
	x *= scale;
	while (places > 0 && x >= 10 * scale - 0.5) {
		x /= 10;
		places--;
	}
	return places;
}

void
quantity_addtime(struct buf *to, struct decimal ns, int digits)
{
	double x = decimal_todouble((struct decimal){ns.whole, ns.millionths, false});
	/* At three digits, 999.5 would round to 1000, so it takes the next unit. */
	double next_unit = digits > 3 ? 1000 : 999.5;
	size_t i = NANOSECONDS;
	int places;

	for (; i + 1 < COUNT(suffixes) && x >= next_unit; i++)
		x /= 1000;
	places = i == NANOSECONDS && ns.millionths == 0 ? 0 : places_for(x, digits);
	if (i == MICROSECONDS)
		places = MIN(places, 3); /* nothing finer than a nanosecond */
	buf_printf(to, "%s%.*f %s", ns.minus ? "-" : "", places, x, suffixes[i]);
}

void
quantity_addexacttime(struct buf *to, struct decimal ns)
{
	enum { DIGITS = 12 }; /* down to the ns, for up to 1,000 s */
	struct buf text = {0};
	struct str suffix, number;

	quantity_addtime(&text, ns, DIGITS);
	suffix = buf_str(&text);
	number = str_cut(&suffix, ' ');
	while (str_has(number, '.') && str_has(STR("0."), number.p[number.n - 1]))
		number.n--;
	buf_printf(to, "%.*s %.*s", QUOTE(number), QUOTE(suffix));
	buf_free(&text);
}
