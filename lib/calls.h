/* Follows the call stack of one track through an instruction trace. */
#ifndef CALLS_H
#define CALLS_H

#include "callq.h"
#include "isa.h"
#include "map.h"

enum { CALLS_MAXDEPTH = 1 << 16 };

enum place { PLACE_UNKNOWN, PLACE_ENTRY, PLACE_INSIDE }; /* in its function */

struct insn {
	const struct function *function;
	uint64_t time, end, addr;
	bool has_addr;
	enum place place;
	enum flow flow;
};

/* Set `queue` and `handlers`, and zero the rest. */
struct calls {
	struct callq queue;
	struct map *handlers; /* the addresses at which interrupts have been seen to enter */
	ARRAY(struct frame) stack;
	struct insn latest;
	bool has_flow;
	bool exception; /* the trace says that one comes next */
	uint64_t lost;  /* times that open calls were closed because control left them unseen */
};

void calls_step(struct calls *c, const struct insn *next);

/* Closes every open call as unfinished, at a gap or the end. */
void calls_break(struct calls *c);

#endif
