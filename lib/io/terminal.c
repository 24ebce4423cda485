#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/num.h"
#include "io/terminal.h"

enum { USUAL_WIDTH = 80 };

static size_t
ask(int fd)
{
#ifdef TIOCGWINSZ
	struct winsize size;

	if (ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
		return size.ws_col;
#endif
	(void)fd;
	return USUAL_WIDTH;
}

size_t
terminal_width(int fd)
{
	const char *columns = getenv("COLUMNS");
	uint64_t width;

	if (columns != NULL && num_parse(str_of(columns), &width) && width > 0)
		return (size_t)MIN(width, UINT16_MAX);
	return isatty(fd) ? ask(fd) : 0;
}
