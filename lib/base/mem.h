/* Growing buffers and arrays, and an arena: the only callers of malloc. */
#ifndef MEM_H
#define MEM_H

#include <stdarg.h>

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

/* Bytes that the holder owns; a zeroed one is empty. */
struct buf {
	char *p;
	size_t n, cap;
};

/* The end of the bytes, with room for n more; buf_done says where they end now. */
static inline char *
buf_room(struct buf *b, size_t n)
{
	if (b->cap - b->n <= n)
		b->p = mem_grow(b->p, &b->cap, b->n + n + 1, 1);
	return b->p + b->n;
}

static inline void
buf_done(struct buf *b, const char *end)
{
	b->n = (size_t)(end - b->p);
}

static inline void
buf_add(struct buf *b, struct str s)
{
	buf_done(b, str_put(buf_room(b, s.n), s));
}

static inline void
buf_addc(struct buf *b, int c)
{
	*buf_room(b, 1) = (char)c;
	b->n++;
}

static inline void
buf_set(struct buf *b, struct str s)
{
	b->n = 0;
	buf_add(b, s);
}

static inline struct str
buf_str(const struct buf *b)
{
	return (struct str){b->p != NULL ? b->p : "", b->n};
}

void buf_printf(struct buf *b, const char *fmt, ...) PRINTFLIKE(2, 3);
void buf_vprintf(struct buf *b, const char *fmt, va_list args) PRINTFLIKE(2, 0);
void buf_free(struct buf *b);

/* Memory that never moves and is freed all at once; a zeroed one is empty. */
struct arena {
	struct arena_block *newest;
	size_t used, size;
};

void *arena_zeroed(struct arena *a, size_t size);
struct str arena_copy(struct arena *a, struct str s);
void arena_free(struct arena *a);

#endif
