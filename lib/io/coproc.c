#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "io/coproc.h"
#include "io/in.h"

extern char **environ;

enum { STREAMS = 3, CHUNK = 16384, NOT_FOUND = 127, GRACE_MS = 1000, STEP_MS = 10 };

void
coproc_stop(struct coproc *c)
{
	if (c->pid > 0) {
		kill(c->pid, SIGKILL);
		waitpid(c->pid, NULL, 0);
	}
	if (c->pid != 0) {
		close(c->to);
		close(c->from);
		if (c->errors >= 0)
			close(c->errors);
	}
	c->pid = 0;
	c->taken = 0;
	buf_free(&c->unsent);
	buf_free(&c->received);
}

bool
coproc_fail(struct coproc *c, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(c->cause, sizeof c->cause, fmt, args);
	va_end(args);
	coproc_stop(c);
	return false;
}

/* Returns an errno, or 0. Our end of each pipe is left in `ours`. */
static int
spawn(pid_t *pid, const char *const argv[], int ours[STREAMS])
{
	/* posix_spawnp changes no argument, though its type does not say so. */
	union {
		const char *const *given;
		char *const *wanted;
	} words = {argv};
	posix_spawn_file_actions_t actions;
	int theirs[STREAMS], made = 0, ends[2], error = posix_spawn_file_actions_init(&actions);

	if (error != 0)
		return error;
	for (; made < STREAMS && error == 0; made++) {
		if (pipe(ends) != 0) {
			error = errno;
			break;
		}
		ours[made] = ends[made == STDIN_FILENO];
		theirs[made] = ends[made != STDIN_FILENO];
		fcntl(ours[made], F_SETFL, O_NONBLOCK);
		fcntl(ours[made], F_SETFD, FD_CLOEXEC);
		fcntl(theirs[made], F_SETFD, FD_CLOEXEC);
		error = posix_spawn_file_actions_adddup2(&actions, theirs[made], made);
	}
	if (error == 0)
		error = posix_spawnp(pid, argv[0], &actions, NULL, words.wanted, environ);
	posix_spawn_file_actions_destroy(&actions);
	for (int i = 0; i < made; i++) {
		close(theirs[i]);
		if (error != 0)
			close(ours[i]);
	}
	return error;
}

const char *
coproc_file(struct buf *word, const char *path)
{
	buf_printf(word, "%s%s%c", path[0] == '-' || path[0] == '@' ? "./" : "", path, '\0');
	return word->p;
}

bool
coproc_start(struct coproc *c, const char *const argv[], int patience)
{
	int ours[STREAMS] = {-1, -1, -1};
	pid_t pid = 0;
	int error = spawn(&pid, argv, ours);

	*c = (struct coproc){.patience = patience, .missing = error == ENOENT};
	if (error != 0)
		return coproc_fail(c, "cannot be run: %s", strerror(error));
	c->pid = pid;
	c->to = ours[STDIN_FILENO];
	c->from = ours[STDOUT_FILENO];
	c->errors = ours[STDERR_FILENO];
	return true;
}

void
coproc_send(struct coproc *c, struct str line)
{
	buf_add(&c->unsent, line);
	buf_addc(&c->unsent, '\n');
}

/* If it has stopped reading, the rest is dropped: the end of its output will tell why. */
static void
write_unsent(struct coproc *c)
{
	ssize_t n = write(c->to, c->unsent.p, c->unsent.n);

	if (n >= 0) {
		c->unsent.n -= (size_t)n;
		memmove(c->unsent.p, c->unsent.p + n, c->unsent.n);
	} else if (errno != EAGAIN && errno != EINTR) {
		c->unsent.n = 0;
	}
}

/* Keeps the first line, and drops the rest. */
static void
read_errors(struct coproc *c)
{
	char text[CHUNK];
	ssize_t n = c->errors >= 0 ? read(c->errors, text, sizeof text) : -1;

	if (n == 0) {
		close(c->errors);
		c->errors = -1;
	}
	for (ssize_t i = 0; i < n && c->complaint_size < sizeof c->complaint - 1; i++)
		c->complaint[c->complaint_size++] = (char)(text[i] == '\n' ? '\0' : text[i]);
}

/* Its output has ended, so it is probably exiting, and its status says why. */
static bool
ended(struct coproc *c)
{
	int status = 0;
	pid_t gone = 0;

	for (int ms = 0; ms < GRACE_MS && (gone = waitpid(c->pid, &status, WNOHANG)) == 0;
	     ms += STEP_MS)
		poll(NULL, 0, STEP_MS);
	read_errors(c);
	if (gone != 0)
		c->pid = -1; /* only its pipes are left */
	if (gone <= 0)
		return coproc_fail(c, "closed its output without an answer");
	if (WIFSIGNALED(status))
		return coproc_fail(c, "was killed by signal %d", WTERMSIG(status));
	c->missing = WEXITSTATUS(status) == NOT_FOUND;
	c->finished = WEXITSTATUS(status) == 0;
	return coproc_fail(c, "exited with status %d before it answered", WEXITSTATUS(status));
}

static int64_t
now_ms(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (int64_t)t.tv_sec * 1000 + t.tv_nsec / 1000000;
}

/* Serves all three pipes, so that none can fill and block it, until more output has come. */
static bool
receive(struct coproc *c, int64_t deadline)
{
	for (;;) {
		struct pollfd fds[STREAMS] = {{c->unsent.n > 0 ? c->to : -1, POLLOUT, 0},
		    {c->from, POLLIN, 0}, {c->errors, POLLIN, 0}};
		int64_t left = deadline - now_ms();
		ssize_t n;

		if (poll(fds, STREAMS, (int)MAX(left, 0)) < 0 && errno != EINTR)
			return coproc_fail(c, "cannot be read: %s", strerror(errno));
		if (fds[STDIN_FILENO].revents != 0)
			write_unsent(c);
		if (fds[STDERR_FILENO].revents != 0)
			read_errors(c);
		if (fds[STDOUT_FILENO].revents != 0) {
			n = read(c->from, buf_room(&c->received, CHUNK), CHUNK);
			if (n <= 0)
				return ended(c);
			c->received.n += (size_t)n;
			return true;
		}
		c->timed_out = left <= 0;
		if (c->timed_out)
			return coproc_fail(c, "gave no answer in %d s", c->patience);
	}
}

bool
coproc_line(struct coproc *c, struct str *line)
{
	int64_t deadline = 0;

	while (c->pid != 0) {
		struct str rest = str_from(buf_str(&c->received), c->taken);

		if (str_has(rest, '\n')) {
			*line = str_cut(&rest, '\n');
			c->taken += line->n + 1;
			line->n -= line->n > 0 && line->p[line->n - 1] == '\r';
			return true;
		}
		if (rest.n > IN_MAXLINE / 16)
			return coproc_fail(c, "wrote a line of over 64 KiB");
		if (c->taken > 0)
			memmove(c->received.p, rest.p, rest.n);
		c->received.n = rest.n;
		c->taken = 0;
		if (deadline == 0)
			deadline = now_ms() + (int64_t)c->patience * 1000;
		receive(c, deadline);
	}
	return false;
}
