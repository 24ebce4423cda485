/* retracedec: decode Renode execution traces. */
#include "cli/inputs.h"
#include "decode/retrace/retrace.h"

static const struct program program = {"retracedec", "A:l", "[-l] [-A isa] [file ...]",
    "Decode Renode execution traces to events, a sample for each instruction.\n\n"
    "  -A isa  " ISA_NAMES ", where the file does not say\n"
    "  -l      make damage a warning, as for a run that was killed\n\n"
    "example: retracedec trace.bin | symjoin fw.elf | pccalls | spanpair | aggr | topn 20\n",
    false};

int
main(int argc, char *argv[])
{
	struct retrace_options options = {ISA_NONE};

	args_start(&program, argc, argv);
	while (args_next() != 0)
		options.isa = args_isa();
	inputs_decode(SNIFF_RETRACE | SNIFF_TEXT, retrace_decode, &options);
	cli_exit(CLI_DONE);
}
