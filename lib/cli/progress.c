#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/progress.h"
#include "event/display.h"

enum { NAME_WIDTH = 50, LINE_WIDTH = NAME_WIDTH + 24 };

static struct buf name;
static double size; /* 0 where it is not known */
static double due;
static bool shown;

static double
now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void
update(const struct in *in)
{
	double done = (double)(in->base + in->end);
	struct str tail = display_tail(buf_str(&name), NAME_WIDTH);

	if (now() < due)
		return;
	due = now() + 0.2;
	shown = true;
	if (size > 0)
		fprintf(stderr, "%.*s: %.0f%% of %.1f MB\r", (int)tail.n, tail.p, 100 * done / size,
		    size / 1e6);
	else
		fprintf(stderr, "%.*s: %.1f MB read\r", (int)tail.n, tail.p, done / 1e6);
}

void
progress_start(struct in *in, const char *path)
{
	struct stat file;

	/* Rows on the same terminal would be written over the line. */
	if (!isatty(STDERR_FILENO) || isatty(STDOUT_FILENO))
		return;
	name.n = 0;
	display_add(&name, str_of(strcmp(path, "-") == 0 ? "stdin" : path));
	size = fstat(in->fd, &file) == 0 && S_ISREG(file.st_mode) ? (double)file.st_size : 0;
	due = now() + 1;
	in->on_read = update;
}

void
progress_end(void)
{
	if (shown)
		fprintf(stderr, "%*s\r", LINE_WIDTH, "");
	shown = false;
}
