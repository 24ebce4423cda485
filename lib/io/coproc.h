/* Another program, run with no shell, that answers lines with lines. SIGPIPE must be ignored. */
#ifndef COPROC_H
#define COPROC_H

#include <sys/types.h>

#include "base/buf.h"

enum { COPROC_CAUSE = 300 };

/* A zeroed one is not running. */
struct coproc {
	pid_t pid;
	int to, from, errors; /* its standard input, output and error */
	int patience;         /* the seconds for which it may be silent */
	struct buf unsent, received;
	size_t taken; /* of received */
	bool missing; /* there is no such program */
	bool timed_out;
	bool finished;                /* its output has ended, and its status was 0 */
	char cause[COPROC_CAUSE];     /* why it failed, to follow its name; or empty */
	char complaint[COPROC_CAUSE]; /* the first line of its standard error */
	size_t complaint_size;
};

/* A file as an argument, kept in `word`: not an option, nor the name of a file of them. */
const char *coproc_file(struct buf *word, const char *path);

/* After a failure the program is gone, `cause` is set, and coproc_line is false. */
bool coproc_start(struct coproc *c, const char *const argv[], int patience);

/* Queues a line, which is sent while coproc_line waits. */
void coproc_send(struct coproc *c, struct str line);

/* The next line, without its CR and newline. It is good until the next call. */
bool coproc_line(struct coproc *c, struct str *line);

/* Ends the program for a fault that the caller found, and returns false. */
bool coproc_fail(struct coproc *c, const char *fmt, ...) PRINTFLIKE(2, 3);

void coproc_stop(struct coproc *c);

#endif
