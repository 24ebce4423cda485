/* renodedec: decode Renode metrics dumps. */
#include "cli/inputs.h"
#include "decode/renode/renode.h"

static const struct program program = {"renodedec", "ilo:R", "[-ilR] [-o style] [file ...]",
    "Decode Renode metrics dumps (machine EnableProfiler) to events.\n\n"
    "  -i        print the header instead: layout, CPUs and address ranges\n"
    "  -l        make damage a warning, as for a run that was killed\n"
    "  -o style  tsv, text or md, for -i (text on a terminal)\n"
    "  -R        give the host's real time instead of virtual time\n\n"
    "example: renodedec metrics.dump | aggr | topn 5\n",
    false};

int
main(int argc, char *argv[])
{
	const unsigned takes = SNIFF_RENODE | SNIFF_BINARY;
	struct renode_options options = {0};
	bool describe = false;

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;)
		*(letter == 'i' ? &describe : &options.host_time) = true;
	if (describe) {
		inputs_describe(takes, renode_describe, NULL, RENODE_COLUMNS);
	} else {
		args_eventsonly();
		inputs_decode(takes, renode_decode, &options);
	}
	cli_exit(CLI_DONE);
}
