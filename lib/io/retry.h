/* Reads and writes that were interrupted, or met a descriptor in non-blocking mode. */
#ifndef RETRY_H
#define RETRY_H

#include <errno.h>
#include <poll.h>
#include <stdbool.h>

/*
 * After a call on fd has failed: whether to make it again. It first waits for
 * POLLIN or POLLOUT if need be; the mode is left alone, as other processes share it.
 */
static inline bool
retry_after(int fd, short event)
{
	if (errno != EAGAIN && errno != EWOULDBLOCK)
		return errno == EINTR;
	return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 || errno == EINTR;
}

#endif
