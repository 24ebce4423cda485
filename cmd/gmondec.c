/* gmondec: decode gmon.out, from OpenOCD's profile command or from code built with -pg. */
#include "cli/inputs.h"
#include "decode/gmon.h"

static const struct program program = {
    .name = "gmondec",
    .letters = "Cl",
    .synopsis = "[-Cl] [file ...]",
    .help = "Decode gmon.out, from OpenOCD or -pg, to events. Each address that was hit is a\n"
	    "sample with no time. Its value and count are the hits, in the unit samples.\n"
	    "It has no module or name until symjoin supplies them.\n\n"
	    "  -C  give calls instead, a row for each call site and function called\n"
	    "  -l  make damage a warning\n\n"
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
