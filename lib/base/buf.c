#include <stdio.h>

#include "base/buf.h"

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
	mem_free(b->p);
	*b = (struct buf){0};
}
