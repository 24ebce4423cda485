/* The option -W from:to, which chooses the stretch of time that a picture shows. */
#ifndef WINDOW_H
#define WINDOW_H

#include "event/ev.h"
#include "event/quantity.h"

struct window {
	struct duration from, to; /* both are inside it */
	bool has_from, has_to;
	uint64_t first_time; /* of the first row that was checked */
	struct buf first_clock;
};

#define WINDOW_ALL \
	{ \
		.to = {.ticks = UINT64_MAX } \
	}

#define WINDOW_HELP \
	"  -W from:to  draw only this window, as in 2ms:3.5ms or 5000:; a bare number\n" \
	"              is in the rows' clock\n"

/* Reads the value of the option just returned. */
void window_parse(struct window *w);

/* Takes a row with a time. -1, with an error in `in`, if the window does not suit its clock. */
int window_check(struct window *w, struct in *in, const struct ev *e);

/* Ends the program, for a window that holds no row. */
_Noreturn void window_dieempty(const struct window *w);

#endif
