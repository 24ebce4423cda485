#ifndef PORTABLE
#define _GNU_SOURCE /* NOLINT: Linux shows F_SETPIPE_SZ only under this name */
#endif
#include <fcntl.h>

#include "io/pipesize.h"

enum { LARGE = 1 << 20 };

static void
enlarge(int fd)
{
#if defined(F_SETPIPE_SZ) && !defined(PORTABLE)
	fcntl(fd, F_SETPIPE_SZ, LARGE);
#else
	(void)fd;
#endif
}

void
pipesize_carried(int fd, uint64_t before, size_t n)
{
	if (before < LARGE && before + n >= LARGE)
		enlarge(fd);
}
