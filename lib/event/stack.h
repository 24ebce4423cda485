/* The stack cell. One that is too deep or too long keeps its ends, with STACK_CUT between. */
#ifndef STACK_H
#define STACK_H

#include "base/arena.h"
#include "event/ev.h"

#define STACK_CUT STR("...")

enum { STACK_OUTER = EV_MAXFRAMES / 2 }; /* the most frames before a cut */

/* A name as a frame: the name itself, or an escaped copy in the arena. */
struct str stack_frame(struct arena *arena, struct str name);

/*
 * Sets the stack of a row whose other cells are set, from n frames, outermost first. It is built
 * in `text`, has at most EV_MAXFRAMES frames, and leaves the row within IN_MAXLINE; false if not
 * even a lone STACK_CUT would. Of a deeper stack it is enough to give EV_MAXFRAMES + 1 frames:
 * the first STACK_OUTER, and then the innermost.
 */
bool stack_set(struct ev *e, struct buf *text, const struct str *frames, size_t n);

bool stack_iscut(struct str stack);

#endif
