/* Growing buffers of bytes. */
#ifndef BUF_H
#define BUF_H

#include <stdarg.h>

#include "base/mem.h"
#include "base/num.h"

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
buf_addnumber(struct buf *b, uint64_t value)
{
	buf_done(b, num_put(buf_room(b, NUM_ROOM), value));
}

/* With 0x. */
static inline void
buf_addhex(struct buf *b, uint64_t value)
{
	buf_done(b, num_puthex(buf_room(b, NUM_ROOM), value));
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

#endif
