/* Reads a stream of events, and says what is wrong with a bad row. */
#ifndef EVREAD_H
#define EVREAD_H

#include "event/ev.h"

/* Checks every column. Returns as in_line does. */
int evread_row(struct in *in, struct ev *e);

/* The next line that is not blank or a comment; it records #error lines. */
int evread_line(struct in *in, struct str *line);

/* Whether a line looks like an event with that separator, sound or not. */
bool evread_resembles(struct str line, int sep);

#endif
