/* The figures in tables: exact decimals with 64 whole bits and six places. */
#ifndef DECIMAL_H
#define DECIMAL_H

#include <stdint.h>

#include "base/str.h"

enum { DECIMAL_ROOM = 40 }; /* what decimal_put may write to */

struct decimal {
	uint64_t whole;
	uint32_t millionths;
	bool minus; /* never set on zero */
};

#define DECIMAL(integer) ((struct decimal){(integer), 0, false})

/*
 * Rounds to six places. It takes awk's 1.5e+06, but not the 1.5E+06 of a
 * spreadsheet, which rounds figures unasked.
 */
bool decimal_parse(struct str s, struct decimal *d);

/* Rounds to three places, drops trailing zeros, and returns the end. */
char *decimal_put(char *to, struct decimal d);

int decimal_cmp(struct decimal a, struct decimal b);
double decimal_todouble(struct decimal d);
struct decimal decimal_fromdouble(double x); /* to three places; saturates */

bool decimal_add(struct decimal *sum, struct decimal d);        /* false on overflow */
struct decimal decimal_sub(struct decimal a, struct decimal b); /* neither is negative */
struct decimal decimal_div(struct decimal d, uint64_t divisor); /* to three places */

#endif
