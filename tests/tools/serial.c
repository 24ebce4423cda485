/*
 * serial: run a shell command with a pseudo-terminal for input, which acts as a serial port: it
 * gives what was on standard input, and never ends. The exit status is as for ctrlc.
 */
#define _XOPEN_SOURCE 700 /* NOLINT: POSIX has pseudo-terminals under this name */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

int
main(int argc, char *argv[])
{
	int board = posix_openpt(O_RDWR | O_NOCTTY), port, status;
	struct termios mode;
	char bytes[4096];
	const char *name;
	ssize_t n;

	if (argc != 2 || board < 0 || grantpt(board) < 0 || unlockpt(board) < 0 ||
	    (name = ptsname(board)) == NULL || (port = open(name, O_RDWR | O_NOCTTY)) < 0 ||
	    tcgetattr(port, &mode) < 0)
		return 125;
	mode.c_iflag = mode.c_lflag = 0; /* as by stty raw -echo */
	if (tcsetattr(port, TCSANOW, &mode) < 0)
		return 125;
	if (fork() == 0) {
		close(board);
		dup2(port, STDIN_FILENO);
		execlp("bash", "bash", "-c", argv[1], (char *)NULL);
		_exit(127);
	}
	signal(SIGINT, SIG_IGN);
	while ((n = read(STDIN_FILENO, bytes, sizeof bytes)) > 0)
		if (write(board, bytes, (size_t)n) != n)
			return 125;
	if (wait(&status) < 0)
		return 125;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
