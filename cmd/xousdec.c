/* xousdec: decode Xous performance logs. */
#include "cli/inputs.h"
#include "decode/xous/xous.h"

static const struct program program = {
    .name = "xousdec",
    .letters = "f:lm:p:x:",
    .synopsis = "[-l] [-f files] [-m mhz] [-p pids] [-x fields] [file ...]",
    .help = "Decode Xous performance logs to events, in ns. The module is the process.\n"
	    "A start or a stop has the name path[index], and a mark has the name path:line.\n"
	    "With -x, rows are starts and stops named block, or marks named by their code.\n\n"
	    "  -f files   name source files, from lines of: process file-id path\n"
	    "  -l         make damage a warning\n"
	    "  -m mhz     the rate of the counter (100)\n"
	    "  -p pids    name processes, from the image's build log\n"
	    "  -x fields  split the code another way, as in stop=24,keybit=7:0\n\n"
	    "example: xousdec p.bin | spanpair | topn 20\n",
};

static void
read_names(read_fn *read, struct xous_names *names)
{
	if (!inputs_read(args.value, KINDS_TEXT, read, names))
		cli_exit(CLI_ERROR);
}

int
main(int argc, char *argv[])
{
	static struct xous_options options = {.rate = {10, 1}};
	const char *fault;

	args_start(&program, argc, argv);
	xousnames_init(&options.names);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'f': read_names(xousnames_readfiles, &options.names); break;
		case 'm': options.rate = args_mhz(); break;
		case 'p': read_names(xousnames_readpids, &options.names); break;
		case 'x':
			if ((fault = xous_parsefields(&options, args.value)) != NULL)
				args_badvalue(fault);
			break;
		}
	}
	xousnames_resolve(&options.names);
	inputs_decode(xous_decode, &options);
	cli_exit(CLI_DONE);
}
