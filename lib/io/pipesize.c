#ifndef PORTABLE
#define _GNU_SOURCE /* NOLINT: Linux shows F_SETPIPE_SZ only under this name */
#endif
#include <fcntl.h>

#include "io/pipesize.h"

void
pipesize_enlarge(int fd)
{
#if defined(F_SETPIPE_SZ) && !defined(PORTABLE)
	fcntl(fd, F_SETPIPE_SZ, PIPESIZE_LARGE);
#else
	(void)fd;
#endif
}
