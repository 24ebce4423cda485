/* Unsigned integers: to and from text, checked sums and exact scaling. */
#ifndef NUM_H
#define NUM_H

#include <stdint.h>

#include "base/str.h"
#include "base/swar.h"

enum { NUM_ROOM = 24 }; /* what num_put and num_puthex may write to */

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Each of these is false if the text is no such number, or is too big. */
bool num_parse(struct str s, uint64_t *value);
bool num_parsehex(struct str s, uint64_t *value);                    /* bare digits, either case */
bool num_parseany(struct str s, uint64_t *value);                    /* decimal, or hex after 0x */
bool num_parsefixed(struct str s, unsigned places, uint64_t *value); /* 1.5 -> 1.5 * 10^places */

/* Each returns the end of what it wrote. */
char *num_putlong(char *to, uint64_t value);
char *num_puthex(char *to, uint64_t value); /* with 0x */

/* value * mul / div, rounded to nearest; false if the result is too big. */
bool num_scale(uint64_t value, uint64_t mul, uint64_t div, uint64_t *result);

/* A clock rate: nanoseconds are ticks * mul / div. */
struct rate {
	uint64_t mul, div;
};

bool num_parserate(struct str mhz, struct rate *rate);

static inline char *
num_put(char *to, uint64_t value)
{
	if (value >= 10)
		return num_putlong(to, value);
	*to = (char)('0' + value);
	return to + 1;
}

/* False, with *sum unchanged, on overflow. */
static inline bool
num_add(uint64_t *sum, uint64_t value)
{
	if (*sum + value < value)
		return false;
	*sum += value;
	return true;
}

/*
 * num_parse for a slice that has 8 readable bytes after it. For an empty slice
 * s.n - 1 wraps around, so it goes to num_parse, which rejects it.
 */
static INLINE bool
num_parsepadded(struct str s, uint64_t *value)
{
	uint64_t bad = 0;

	if (s.n - 1 < 8)
		*value = swar_decimal(s.p, s.n, &bad);
	else if (s.n - 1 < 16)
		*value = swar_decimal(s.p, s.n - 8, &bad) * 100000000 +
		    swar_decimal(s.p + s.n - 8, 8, &bad);
	else
		return num_parse(s, value);
	return bad == 0;
}

/* Likewise for 1 to 16 hex digits; `fold` is as for swar_hex. */
static INLINE bool
num_parsepaddedhex(struct str s, unsigned fold, uint64_t *value)
{
	uint64_t bad = 0;

	if (s.n - 1 < 8)
		*value = swar_hex(s.p, s.n, fold, &bad);
	else if (s.n - 1 < 16)
		*value = swar_hex(s.p, s.n - 8, fold, &bad) << 32 |
		    swar_hex(s.p + s.n - 8, 8, fold, &bad);
	else
		return false;
	return bad == 0;
}

#endif
