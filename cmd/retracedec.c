/* retracedec: decode Renode execution traces. */
#include "cli/inputs.h"
#include "decode/retrace/retrace.h"

static const struct program program = {
    .name = "retracedec",
    .letters = "A:l",
    .synopsis = "[-l] [-A isa] [file ...]",
    .help = "Decode Renode execution traces to events. Each instruction is a sample of\n"
	    "1 insns, with its addr. It has no module or name until symjoin supplies them.\n"
	    "Its attr flow is call, ret or jump if it is one.\n\n"
	    "  -A isa  " ISA_NAMES ", where the file does not say\n"
	    "  -l      skip bad lines, and make other damage a warning, as for a killed run\n\n"
	    "example: retracedec trace.bin | symjoin fw.elf | pccalls | spanpair | aggr\n",
};

int
main(int argc, char *argv[])
{
	struct retrace_options options = {ISA_NONE};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'A': options.isa = args_isa(); break;
		}
	}
	inputs_decode(retrace_decode, &options);
	cli_exit(CLI_DONE);
}
