#include "base/decimal.h"
#include "base/num.h"

enum { PLACES = 6, MILLION = 1000000 };

#define TWO_TO_THE_64 0x1p64

/* Takes an exponent off the end of s, if it has one. */
static bool
take_exponent(struct str *s, long *exponent)
{
	struct str text = *s;
	uint64_t size;
	bool minus;

	*exponent = 0;
	if (!str_has(text, 'e'))
		return true;
	*s = str_cut(&text, 'e');
	minus = str_skipnocase(&text, "-");
	if (!(minus || str_skipnocase(&text, "+")) || text.n > 3 || !num_parse(text, &size))
		return false;
	*exponent = minus ? -(long)size : (long)size;
	return true;
}

static bool
is_digits(struct str s)
{
	for (size_t i = 0; i < s.n; i++)
		if (!ascii_isdigit(s.p[i]))
			return false;
	return s.n > 0;
}

/* Digit i of the two parts written together, with zeros on both sides. */
static uint32_t
digit_at(struct str whole, struct str fraction, long i)
{
	size_t at = (size_t)i;

	if (i < 0 || at >= whole.n + fraction.n)
		return 0;
	return (uint32_t)((at < whole.n ? whole.p[at] : fraction.p[at - whole.n]) - '0');
}

static bool
parse_size(struct str s, struct decimal *d)
{
	struct str whole;
	bool has_point = str_has(s, '.');
	long exponent, point;

	if (!take_exponent(&s, &exponent))
		return false;
	whole = str_cut(&s, '.');
	if (!is_digits(whole) || (has_point && !is_digits(s)))
		return false;
	point = (long)whole.n + exponent;
	*d = DECIMAL(0);
	for (long i = 0; i < point; i++) {
		if (d->whole > UINT64_MAX / 10)
			return false;
		d->whole *= 10;
		if (!num_add(&d->whole, digit_at(whole, s, i)))
			return false;
	}
	for (long i = point; i < point + PLACES; i++)
		d->millionths = d->millionths * 10 + digit_at(whole, s, i);
	return decimal_add(d, (struct decimal){0, digit_at(whole, s, point + PLACES) >= 5, false});
}

bool
decimal_parse(struct str s, struct decimal *d)
{
	bool minus = str_skipnocase(&s, "-");

	d->millionths = 0;
	if (!num_parse(s, &d->whole) && !parse_size(s, d))
		return false;
	d->minus = minus && (d->whole != 0 || d->millionths != 0);
	return true;
}

/* Rounding can give 1000 thousandths, which carry unless the whole part is at its limit. */
static struct decimal
with_thousandths(uint64_t whole, uint64_t thousandths, bool minus)
{
	if (thousandths >= 1000)
		thousandths = num_add(&whole, 1) ? thousandths - 1000 : 999;
	return (struct decimal){
	    whole, (uint32_t)thousandths * 1000, minus && (whole | thousandths) != 0};
}

char *
decimal_put(char *to, struct decimal d)
{
	d = with_thousandths(d.whole, (d.millionths + 500) / 1000, d.minus);
	if (d.minus)
		*to++ = '-';
	to = num_put(to, d.whole);
	if (d.millionths != 0)
		*to++ = '.';
	for (uint32_t place = MILLION / 10; d.millionths != 0; place /= 10) {
		*to++ = (char)('0' + d.millionths / place);
		d.millionths %= place;
	}
	return to;
}

int
decimal_cmp(struct decimal a, struct decimal b)
{
	int size = a.whole != b.whole ? ORDER(a.whole, b.whole) : ORDER(a.millionths, b.millionths);

	if (a.minus != b.minus)
		return a.minus ? -1 : 1;
	return a.minus ? -size : size;
}

double
decimal_todouble(struct decimal d)
{
	double size = (double)d.whole + (double)d.millionths / MILLION;

	return d.minus ? -size : size;
}

struct decimal
decimal_fromdouble(double x)
{
	double size = x < 0 ? -x : x;
	uint64_t whole;

	if (!(size < TWO_TO_THE_64)) /* so written to catch NaN too */
		return (struct decimal){UINT64_MAX, 0, x < 0};
	whole = (uint64_t)size;
	/* Counting halves of a thousandth rounds to nearest. */
	return with_thousandths(whole, ((uint64_t)((size - (double)whole) * 2000) + 1) / 2, x < 0);
}

bool
decimal_add(struct decimal *sum, struct decimal d)
{
	uint32_t millionths = sum->millionths + d.millionths;

	if (sum->minus != d.minus) {
		struct decimal plus = d.minus ? *sum : d, minus = d.minus ? d : *sum;

		minus.minus = false;
		*sum = decimal_sub(plus, minus);
		return true;
	}
	if (!num_add(&d.whole, sum->whole) || !num_add(&d.whole, millionths / MILLION))
		return false;
	*sum = (struct decimal){d.whole, millionths % MILLION, d.minus};
	return true;
}

struct decimal
decimal_sub(struct decimal a, struct decimal b)
{
	bool minus = decimal_cmp(a, b) < 0;
	struct decimal big = minus ? b : a, small = minus ? a : b;
	uint32_t borrow = big.millionths < small.millionths;

	return (struct decimal){big.whole - small.whole - borrow,
	    big.millionths + borrow * MILLION - small.millionths, minus};
}

struct decimal
decimal_div(struct decimal d, uint64_t divisor)
{
	uint64_t rest = d.whole % divisor, thousandths = 0;

	/* A fraction is lost beside a divisor too big for this product. */
	if (d.millionths != 0 && divisor <= UINT64_MAX / MILLION)
		num_scale(rest * MILLION + d.millionths, 1, divisor * 1000, &thousandths);
	else
		num_scale(rest, 1000, divisor, &thousandths);
	return with_thousandths(d.whole / divisor, thousandths, d.minus);
}
