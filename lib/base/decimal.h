/* The figures in tables: exact decimals with 64 whole bits and six places. */
#ifndef DEC_H
#define DEC_H

#include <stdint.h>

#include "base/str.h"

enum { DEC_ROOM = 40 }; /* what dec_put may write to */

struct dec {
	uint64_t whole;
	uint32_t millionths;
	bool minus; /* never set on zero */
};

#define DEC(integer) ((struct dec){(integer), 0, false})

bool dec_parse(struct str s, struct dec *d);

/* Rounds to three places, drops trailing zeros, and returns the end. */
char *dec_put(char *to, struct dec d);

int dec_cmp(struct dec a, struct dec b);
double dec_todouble(struct dec d);
struct dec dec_fromdouble(double x); /* to three places; saturates */

/* The operands of these are not negative. */
bool dec_add(struct dec *sum, struct dec d); /* false on overflow */
struct dec dec_sub(struct dec a, struct dec b);
struct dec dec_div(struct dec d, uint64_t divisor); /* to three places */

#endif
