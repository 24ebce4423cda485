/* Memory that never moves and is freed all at once. */
#ifndef ARENA_H
#define ARENA_H

#include "base/mem.h"

/* A zeroed one is empty. */
struct arena {
	struct arena_block *newest;
	size_t used, size;
};

void *arena_zeroed(struct arena *a, size_t size);
struct str arena_copy(struct arena *a, struct str s);
void arena_free(struct arena *a);

#endif
