/* The names of what a SystemView recording knows by number. */
#ifndef SVNAMES_H
#define SVNAMES_H

#include "base/map.h"
#include "io/in.h"

enum svnames_kind { SVNAMES_TASK, SVNAMES_ISR, SVNAMES_TIMER, SVNAMES_MARKER, SVNAMES_CALL };

struct svnames {
	struct map map;
};

void svnames_init(struct svnames *names);
void svnames_free(struct svnames *names);

/* Those that return an int return -1 once they have recorded an error. */
int svnames_set(
    struct svnames *names, struct in *in, enum svnames_kind kind, uint32_t id, struct str text);

/* Takes the interrupts' names from a description such as "N=app,I#15=SysTick". */
int svnames_describe(struct svnames *names, struct in *in, struct str description);

/* Takes the calls' names from a SYSVIEW_*.txt file, into a struct svnames. */
int svnames_readcalls(struct in *in, void *context);

/* Sets `to` to the name, escaped, or to one such as isr15 if there is none. */
void svnames_get(const struct svnames *names, enum svnames_kind kind, uint32_t id, struct buf *to);

#endif
