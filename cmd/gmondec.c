/* gmondec: decode gmon.out, from OpenOCD's profile command or from code built with -pg. */
#include "cli/inputs.h"
#include "decode/gmon.h"

static const struct program program = {
    .name = "gmondec",
    .letters = "ClO:",
    .synopsis = "[-Cl] [-O order] [file ...]",
    .help = "Decode gmon.out, from OpenOCD or gcc -pg, to events: a sample for each address\n"
	    "that was hit, with no time. Its value and count are the number of hits, in the\n"
	    "unit samples. symjoin adds the name and module.\n\n"
	    "  -C        write call counts instead, by call site and function called\n"
	    "  -l        if the file is cut or corrupt, warn and exit 0\n"
	    "  -O order  the bins are little or big endian, where the file cannot show it\n\n"
	    "example: gmondec gmon.out | symjoin fw.elf | aggr | topn\n",
};

static enum gmon_order
parse_order(void)
{
	if (str_isnocase(str_of(args.value), "little"))
		return GMON_LITTLE;
	if (!str_isnocase(str_of(args.value), "big"))
		args_badvalue("the byte order is little or big");
	return GMON_BIG;
}

int
main(int argc, char *argv[])
{
	struct gmon_options options = {0};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'C': options.calls = true; break;
		case 'O': options.order = parse_order(); break;
		}
	}
	inputs_decode(gmon_decode, &options);
	cli_exit(CLI_DONE);
}
