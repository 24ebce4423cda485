/* qemudec: decode QEMU's logs of what it ran. */
#include "cli/inputs.h"
#include "decode/qemu/qemu.h"

static const struct program program = {
    .name = "qemudec",
    .letters = "A:l",
    .synopsis = "[-l] [-A isa] [file ...]",
    .help = "Decode the log of qemu -d in_asm,exec,nochain,int -D fw.log to events: a sample\n"
	    "for each instruction, with its address and a value of 1 in the unit insns. Each\n"
	    "CPU has a track. symjoin adds the name and module. A branch has flow=call, ret\n"
	    "or jump. An interrupt or a fault is a mark in the module exception.\n\n"
	    "  -A isa  " ISA_NAMES ", for a log with no disassembly\n"
	    "  -l      if the file is cut or corrupt, as after a kill, warn and exit 0\n\n"
	    "example: qemudec fw.log | symjoin fw.elf | pccalls | spanpair | aggr | topn 20\n",
};

int
main(int argc, char *argv[])
{
	struct qemu_options options = {ISA_NONE};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'A': options.isa = args_isa(); break;
		}
	}
	inputs_decode(qemu_decode, &options);
	cli_exit(CLI_DONE);
}
