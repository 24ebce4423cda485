/* ds5dec: decode Arm DS-5 trace reports. */
#include "cli/inputs.h"
#include "decode/ds5/ds5.h"

static const struct program program = {
    .name = "ds5dec",
    .letters = "A:c:lm:",
    .synopsis = "[-l] [-A isa] [-c columns] [-m mhz] [file ...]",
    .help = "Decode Arm DS-5 trace reports to events. Each instruction is a sample of its\n"
	    "cycles (or of 1 insns, if the report has none), with its addr. Its name is the\n"
	    "report's function, if any; symjoin supplies names and modules. Other rows are\n"
	    "marks, in the modules exception and trace.\n\n"
	    "  -A isa      thumb, arm or arm64, for opcodes with no disassembly\n"
	    "  -c columns  the columns of a report with no header (Address,Opcode,Detail)\n"
	    "  -l          skip bad lines, and make other damage a warning\n"
	    "  -m mhz      give ns at this clock rate, instead of cycles\n\n"
	    "example: ds5dec trace.txt | symjoin fw.elf | aggr | topn 20\n",
};

int
main(int argc, char *argv[])
{
	struct ds5_options options = {0};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'A': options.isa = args_isa(); break;
		case 'c':
			if (!ds5rows_parselayout(&options.layout, args.value))
				args_badvalue("the columns are named as in a header, with commas "
					      "between, and one is Address");
			break;
		case 'm': options.rate = args_mhz(); break;
		}
	}
	inputs_decode(ds5_decode, &options);
	cli_exit(CLI_DONE);
}
