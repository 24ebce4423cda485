/* gmondec: decode gmon.out, from OpenOCD's profile command or from code built with -pg. */
#include "cli/inputs.h"
#include "decode/gmon.h"

static const struct program program = {
    .name = "gmondec",
    .letters = "Cl",
    .synopsis = "[-Cl] [file ...]",
    .help = "Decode gmon.out, from OpenOCD or gcc -pg, to events: a sample for each address\n"
	    "that was hit, with no time. Its value and count are the number of hits, in the\n"
	    "unit samples. symjoin adds the name and module.\n\n"
	    "  -C  write call counts instead: a row for each call site and function called\n"
	    "  -l  if the file is cut or corrupt, warn and exit 0\n\n"
	    "example: gmondec gmon.out | symjoin fw.elf | aggr | topn\n",
};

int
main(int argc, char *argv[])
{
	struct gmon_options options = {0};

	args_start(&program, argc, argv);
	while (args_next() == 'C')
		options.calls = true;
	inputs_decode(gmon_decode, &options);
	cli_exit(CLI_DONE);
}
