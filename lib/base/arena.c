#include <stdint.h>

#include "base/arena.h"

enum { BLOCK_WORDS = 8192 };

struct arena_block {
	struct arena_block *older;
	uint64_t words[];
};

void *
arena_zeroed(struct arena *a, size_t size)
{
	size_t words = size / sizeof(uint64_t) + 1;

	if (a->size - a->used < words) {
		size_t block_words = words > BLOCK_WORDS ? words : BLOCK_WORDS;
		/* The extra word holds `older`. */
		struct arena_block *block = mem_zeroed(1 + block_words, sizeof(uint64_t));

		block->older = a->newest;
		*a = (struct arena){block, 0, block_words};
	}
	a->used += words;
	return a->newest->words + a->used - words;
}

struct str
arena_copy(struct arena *a, struct str s)
{
	char *copy = arena_zeroed(a, s.n);

	str_put(copy, s);
	return (struct str){copy, s.n};
}

void
arena_free(struct arena *a)
{
	while (a->newest != NULL) {
		struct arena_block *older = a->newest->older;

		mem_free(a->newest);
		a->newest = older;
	}
	*a = (struct arena){0};
}
