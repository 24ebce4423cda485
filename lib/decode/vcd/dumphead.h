/* The declarations of a VCD: its tick, and the signal that each ID stands for. */
#ifndef DUMPHEAD_H
#define DUMPHEAD_H

#include "decode/vcd/pins.h"

struct dumphead_id {
	struct pin *pin; /* NULL if it is not read */
};

/* Set `pins` and `ids`, and zero the rest. */
struct dumphead {
	struct pins *pins;
	struct map ids;
	struct rate tick;     /* all 0 until it is declared */
	struct buf scope;     /* with dots between */
	ARRAY(size_t) scopes; /* the length that it had before each was entered */
	struct buf name;
};

/* Each takes the words between its keyword and $end. */
typedef int dumphead_fn(struct dumphead *h, struct str words);

dumphead_fn *dumphead_find(struct str keyword); /* NULL for one that declares nothing */
void dumphead_free(struct dumphead *h);

#endif
