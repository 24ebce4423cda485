/* ds5dec: decode Arm DS-5 trace reports. */
#include "cli/inputs.h"
#include "decode/ds5/ds5.h"

static const struct program program = {"ds5dec",
    "A:c:lm:", "[-l] [-A isa] [-c columns] [-m mhz] [file ...]",
    "Decode Arm DS-5 trace reports to events, a sample for each instruction.\n\n"
    "  -A isa      thumb, arm or arm64, for opcodes with no disassembly\n"
    "  -c columns  name the columns of a report with no header (Address,Opcode,Detail)\n"
    "  -l          make damage a warning\n"
    "  -m mhz      give ns at this clock rate, instead of cycles\n\n"
    "example: ds5dec trace.txt | symjoin fw.elf | aggr | topn 20\n",
    false};

int
main(int argc, char *argv[])
{
	struct ds5_options options = {0};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		if (letter == 'A')
			options.isa = args_isa();
		else if (letter == 'm')
			options.rate = args_mhz();
		else if (!ds5rows_parselayout(&options.layout, args.value))
			args_badvalue("the columns are named as in a header, with commas between, "
				      "and one is Address");
	}
	inputs_decode(SNIFF_DS5 | SNIFF_TEXT, ds5_decode, &options);
	cli_exit(CLI_DONE);
}
