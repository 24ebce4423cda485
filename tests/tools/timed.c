/*
 * timed: run a shell command, then write "seconds kilobytes" to a file: the
 * time it took, and the peak memory of its largest process.
 */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { RSS_UNITS = 1024 }; /* in a kilobyte */
#else
enum { RSS_UNITS = 1 };
#endif

static double
now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

int
main(int argc, char *argv[])
{
	double start = now();
	struct rusage usage;
	int status;
	pid_t child;
	FILE *file;

	if (argc != 3 || (child = fork()) < 0)
		return 2;
	if (child == 0) {
		execlp("sh", "sh", "-c", argv[2], (char *)NULL);
		_exit(127);
	}
	if (waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &usage) < 0 ||
	    (file = fopen(argv[1], "w")) == NULL)
		return 2;
	fprintf(file, "%.4f %ld\n", now() - start, usage.ru_maxrss / RSS_UNITS);
	return fclose(file) != 0 || status != 0;
}
