/* cprofdec: decode MINIX call profiles. */
#include "cli/inputs.h"
#include "decode/cprof.h"

static const struct program program = {"cprofdec", "ilm:o:", "[-il] [-m mhz] [-o style] [file ...]",
    "Decode MINIX call profiles to events, a sample for each call path.\n\n"
    "  -i        list the processes instead, with how many paths each has\n"
    "  -l        make damage a warning\n"
    "  -m mhz    give ns at this clock rate, instead of cycles\n"
    "  -o style  tsv, text or md, for -i (text on a terminal)\n\n"
    "example: cprofdec -m 800 profile.call | aggr | topn 20\n",
    false};

int
main(int argc, char *argv[])
{
	const unsigned takes = SNIFF_CPROF | SNIFF_BINARY | SNIFF_TEXT;
	struct cprof_options options = {0};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		if (letter == 'i')
			options.describe = true;
		else
			options.rate = args_mhz();
	}
	if (options.describe) {
		inputs_describe(takes, cprof_decode, &options, CPROF_COLUMNS);
	} else {
		args_eventsonly();
		inputs_decode(takes, cprof_decode, &options);
	}
	cli_exit(CLI_DONE);
}
