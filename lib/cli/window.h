/* The option -W from:to, which chooses the stretch of time that a picture shows. */
#ifndef WINDOW_H
#define WINDOW_H

#include "event/quantity.h"
#include "io/in.h"

struct window {
	struct duration from, to; /* both are inside it */
	bool has_from, has_to;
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

/* Returns -1, with an error in `in`, if the window cannot be measured on this clock. */
int window_checkclock(const struct window *w, struct in *in, struct str clock);

/* Ends the program, for a window that holds no row. */
_Noreturn void window_dieempty(uint64_t first_time, struct str clock);

#endif
