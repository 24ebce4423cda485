#include <signal.h>
#include <stddef.h>
#include <sys/select.h>

#include "io/interrupt.h"

static volatile sig_atomic_t came;

static void
note(int number)
{
	came = 1;
	signal(number, SIG_DFL);
}

void
interrupt_catch(void)
{
	struct sigaction action = {.sa_handler = note}, old;

	sigemptyset(&action.sa_mask);
	if (sigaction(SIGINT, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
		sigaction(SIGINT, &action, NULL);
}

bool
interrupt_came(void)
{
	return came != 0;
}

/* The signal is blocked but for the wait, so that it cannot slip in after the test. */
bool
interrupt_await(int fd)
{
	sigset_t blocked, usual;
	fd_set readable;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGINT);
	sigprocmask(SIG_BLOCK, &blocked, &usual);
	if (!came && fd < FD_SETSIZE) {
		FD_ZERO(&readable);
		FD_SET((unsigned)fd, &readable);
		pselect(fd + 1, &readable, NULL, NULL, NULL, &usual);
	}
	sigprocmask(SIG_SETMASK, &usual, NULL);
	return !came;
}

void
interrupt_obey(void)
{
	if (came)
		raise(SIGINT);
}
