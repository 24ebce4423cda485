/* terminal: run a shell command on a pseudo-terminal, and copy what it shows to stdout. */
#define _XOPEN_SOURCE 700 /* NOLINT: POSIX has pseudo-terminals under this name */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int
main(int argc, char *argv[])
{
	int master = posix_openpt(O_RDWR | O_NOCTTY), screen, status;
	char bytes[4096];
	const char *name;
	ssize_t n;

	if (argc != 2 || master < 0 || grantpt(master) < 0 || unlockpt(master) < 0 ||
	    (name = ptsname(master)) == NULL || (screen = open(name, O_RDWR | O_NOCTTY)) < 0)
		return 125;
	if (fork() == 0) {
		for (int fd = 0; fd < 3; fd++)
			dup2(screen, fd);
		execlp("sh", "sh", "-c", argv[1], (char *)NULL);
		_exit(127);
	}
	close(screen);
	while ((n = read(master, bytes, sizeof bytes)) > 0)
		if (write(STDOUT_FILENO, bytes, (size_t)n) != n)
			return 125;
	return wait(&status) < 0 || !WIFEXITED(status) ? 125 : WEXITSTATUS(status);
}
