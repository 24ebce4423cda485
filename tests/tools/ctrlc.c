/*
 * ctrlc: run a shell command as a terminal would, and press Ctrl-C whenever it writes a line to
 * file descriptor 3. Its exit status is the shell's, or 128 and the signal that killed it.
 */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEYS = 3, PATIENCE = 20 /* seconds, after which a hang is a failure */ };

static pid_t job;

static void
give_up(int number)
{
	(void)number;
	kill(-job, SIGKILL);
	_exit(124);
}

int
main(int argc, char *argv[])
{
	int keys[2], status;
	char key;

	if (argc != 2 || pipe(keys) < 0 || (job = fork()) < 0)
		return 125;
	if (job == 0) {
		setpgid(0, 0);
		signal(SIGINT, SIG_DFL);
		close(keys[0]);
		dup2(keys[1], KEYS);
		execlp("bash", "bash", "-c", argv[1], (char *)NULL);
		_exit(127);
	}
	close(keys[1]);
	signal(SIGALRM, give_up);
	alarm(PATIENCE);
	while (read(keys[0], &key, 1) > 0)
		kill(-job, SIGINT);
	if (wait(&status) < 0)
		return 125;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
