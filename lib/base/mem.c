#include <stdint.h>
#include <stdlib.h>

#include "base/mem.h"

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
