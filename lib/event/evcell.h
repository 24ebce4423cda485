/*
 * Single cells of an event row, as both the plain and the AVX2 parser read them.
 * Each cell lies in a padded row, so a whole word may be read from any byte of it.
 */
#ifndef EVCELL_H
#define EVCELL_H

#include "event/ev.h"

/* The length and the second letter tell the kinds apart; one comparison then checks the guess. */
static INLINE bool
evcell_kind(struct str s, enum ev_kind *kind)
{
	uint64_t word;

	if (s.n > sizeof "sample" - 1)
		return false;
	/* The tab after the cell is kept, as each of ev_kind_names ends in one. */
	word = swar_le64(s.p) & (~UINT64_C(0) >> (56 - 8 * s.n));
	if (s.n == sizeof "sample" - 1)
		*kind = EV_SAMPLE;
	else if (s.n == sizeof "start" - 1)
		*kind = EV_START;
	else if (s.p[1] == 'p')
		*kind = EV_SPAN;
	else if (s.p[1] == 't')
		*kind = EV_STOP;
	else
		*kind = EV_MARK;
	return word == swar_le64(ev_kind_names[*kind]);
}

/* A number that is usually one digit. */
static INLINE bool
evcell_small(struct str s, uint64_t *value)
{
	if (s.n != 1)
		return num_parsepadded(s, value);
	*value = (uint64_t)(s.p[0] - '0');
	return ascii_isdigit(s.p[0]);
}

/* 0x and lower-case digits, with no leading zero. */
static INLINE bool
evcell_addr(struct str s, uint64_t *addr)
{
	return s.n > 2 && s.p[0] == '0' && s.p[1] == 'x' && (s.p[2] != '0' || s.n == 3) &&
	    num_parsepaddedhex(str_from(s, 2), 0, addr);
}

/* Whether s is key=value pairs, joined by semicolons. */
static inline bool
evcell_ispairs(struct str s)
{
	for (;;) {
		size_t before = s.n;
		struct str pair = str_cut(&s, ';');

		if (!str_has(pair, '=') || pair.p[0] == '=')
			return false;
		if (pair.n == before)
			return true;
	}
}

#endif
