/* cprofdec: decode MINIX call profiles. */
#include "cli/inputs.h"
#include "decode/cprof.h"

static const struct program program = {
    .name = "cprofdec",
    .letters = "ilm:o:",
    .synopsis = "[-il] [-m mhz] [-o style] [file ...]",
    .help = "Decode MINIX call profiles to events: a sample for each call path, with its\n"
	    "cycles and its count of calls, but no time. The module is the process, the name\n"
	    "is the path's last function, and the stack is its callers.\n\n"
	    "  -i        list the processes instead, with how many paths each has\n"
	    "  -l        if the file is cut or corrupt, warn and exit 0\n"
	    "  -m mhz    the CPU's clock rate, to give ns instead of cycles\n"
	    "  -o style  tsv, text or md, for -i (default text on a terminal)\n\n"
	    "example: cprofdec -m 800 profile.call | aggr | topn 20\n",
};

int
main(int argc, char *argv[])
{
	struct cprof_options options = {0};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'i': options.describe = true; break;
		case 'm': options.rate = args_mhz(); break;
		}
	}
	if (options.describe) {
		inputs_describe(cprof_decode, &options, CPROF_COLUMNS);
	} else {
		args_eventsonly();
		inputs_decode(cprof_decode, &options);
	}
	cli_exit(CLI_DONE);
}
