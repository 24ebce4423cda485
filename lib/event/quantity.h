/* Quantities as people type and read them. */
#ifndef QUANTITY_H
#define QUANTITY_H

#include "base/decimal.h"
#include "base/buf.h"

/* A length of time: 10ms, or a bare number in whatever clock the rows have. */
struct duration {
	uint64_t ticks;
	bool in_ns;
};

struct timeunit {
	const char *name;
	uint64_t ns;    /* 0 for ticks */
	bool is_symbol; /* such as ms; options take no other, but logs may spell a unit out */
};

/* Takes a unit that is a whole word, not a key as in us=15; or NULL. Long names may be plural. */
const struct timeunit *quantity_takeunit(struct str *s);

bool quantity_parse(struct str s, struct duration *d);

/* A number with a suffix, such as 512B or 1.5K. K is 1,024, as in a linker script. */
bool quantity_parsebytes(struct str s, struct decimal *bytes);

/* These append to `to`. */
void quantity_addgrouped(struct buf *to, struct decimal d);           /* 24,968.5 */
void quantity_addtime(struct buf *to, struct decimal ns, int digits); /* 1.23 ms */
void quantity_addexacttime(struct buf *to, struct decimal ns);        /* 2 ms, or 2.000001 ms */

#endif
