/* A line on a terminal that says how far a slow decode has come. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include "io/in.h"

/* Does nothing unless stderr is a terminal. */
void progress_start(struct in *in, const char *path);
void progress_end(void);

#endif
