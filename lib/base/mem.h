/* Allocation that cannot fail, and growing arrays: the only caller of malloc. */
#ifndef MEM_H
#define MEM_H

#include "base/str.h"

/* Called when memory runs out; it does not return. cli sets it. */
void mem_onfailure(void (*handler)(void));

void *mem_zeroed(size_t count, size_t size);
void mem_free(void *p);

/* Makes room for `need` elements, keeping the old ones. New ones are not cleared. */
void *mem_grow(void *array, size_t *cap, size_t need, size_t size);

/* A growing array; a zeroed one is empty. */
#define ARRAY(type) \
	struct { \
		type *at; \
		size_t n, cap; \
	}

/* Appends an element, not cleared, and gives its address. Older addresses go stale. */
#define ARRAY_PUSH(a) \
	((a).at == NULL || (a).n == (a).cap ? \
		(void)((a).at = mem_grow((a).at, &(a).cap, (a).n + 1, sizeof *(a).at)) : \
		(void)0, \
	    &(a).at[(a).n++])

#define ARRAY_SORT(a, compare) mem_sort((a).at, (a).n, sizeof *(a).at, compare)

/* qsort, for an array that may never have been allocated. */
void mem_sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
