/* A function's loops, source lines and instructions, with their costs in the margin. */
#ifndef LISTING_H
#define LISTING_H

#include "io/out.h"

/* Its text may hold any bytes. */
struct listing_insn {
	uint64_t addr, cost;
	bool ran; /* perhaps at no cost */
	struct str text;
	struct str heading; /* of the stretch of code that it starts, or empty */
	bool after_gap;     /* other functions' instructions were left out before it */
	struct str path, source;
	uint64_t line; /* 0 if it has none */
};

struct listing_loop {
	struct listing_insn branch; /* with the whole loop's cost */
	uint64_t target;
	struct str function; /* empty if the listing is of one */
};

struct listing {
	struct str name, unit;
	struct buf holders; /* the functions that it was inlined into, or empty */
	uint64_t all;       /* the cost of the whole input */
	ARRAY(struct listing_insn) insns;
	ARRAY(struct listing_loop) loops;
};

/*
 * It sorts the loops. With no instructions, it gives only those, as shares of the whole input.
 * Lines are cut to `width` columns, unless that is 0.
 */
void listing_put(struct out *out, struct listing *l, size_t width);

#endif
