/* Quantities as people type and read them. */
#ifndef UNIT_H
#define UNIT_H

#include "base/decimal.h"
#include "base/mem.h"

/* A length of time: 10ms, or a bare number in whatever clock the rows have. */
struct duration {
	uint64_t ticks;
	bool in_ns;
};

bool unit_parse(struct str s, struct duration *d);

/* These append to `to`. */
void unit_addgrouped(struct buf *to, struct dec d);           /* 24,968.5 */
void unit_addtime(struct buf *to, struct dec ns, int digits); /* 1.23 ms */

#endif
