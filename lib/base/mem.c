#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/mem.h"

struct arena_block {
	struct arena_block *older;
	uint64_t words[];
};

static void (*on_failure)(void);

void
mem_onfailure(void (*handler)(void))
{
	on_failure = handler;
}

static void *
checked(void *p)
{
	if (p != NULL)
		return p;
	if (on_failure != NULL)
		on_failure();
	abort();
}

void *
mem_zeroed(size_t count, size_t size)
{
	return checked(calloc(count > 0 ? count : 1, size));
}

void
mem_free(void *p)
{
	free(p);
}

void *
mem_grow(void *array, size_t *cap, size_t need, size_t size)
{
	if (need <= *cap)
		return array;
	if (need > SIZE_MAX / 2 / size)
		return checked(NULL);
	*cap = need > 2 * *cap ? need : 2 * *cap;
	return checked(realloc(array, *cap * size));
}

void
mem_sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}

void
buf_vprintf(struct buf *b, const char *fmt, va_list args)
{
	va_list again;
	size_t n;

	va_copy(again, args);
	n = (size_t)vsnprintf(NULL, 0, fmt, args);
	vsnprintf(buf_room(b, n), n + 1, fmt, again);
	va_end(again);
	b->n += n;
}

void
buf_printf(struct buf *b, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	buf_vprintf(b, fmt, args);
	va_end(args);
}

void
buf_free(struct buf *b)
{
	free(b->p);
	*b = (struct buf){0};
}

void *
arena_zeroed(struct arena *a, size_t size)
{
	size_t words = size / sizeof(uint64_t) + 1;

	if (a->size - a->used < words) {
		size_t block_words = words > 8192 ? words : 8192;
		struct arena_block *block = mem_zeroed(block_words + 1, sizeof(uint64_t));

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

		free(a->newest);
		a->newest = older;
	}
	*a = (struct arena){0};
}
