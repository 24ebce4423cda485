/* SEGGER SystemView recordings, as starts and stops of what each CPU runs. */
#ifndef SYSVIEW_H
#define SYSVIEW_H

#include "decode/sysview/svnames.h"
#include "event/ev.h"

/* `calls` is a struct svnames, with any names for the calls of the OS. */
int sysview_decode(struct in *in, const struct sink *sink, const void *calls);

#endif
