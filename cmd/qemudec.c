/* qemudec: decode QEMU's logs of what it ran. */
#include "cli/inputs.h"
#include "decode/qemu/qemu.h"

static const struct program program = {
    .name = "qemudec",
    .letters = "A:l",
    .synopsis = "[-l] [-A isa] [file ...]",
    .help = "Decode the log of qemu -d in_asm,exec,nochain,int -D fw.log to events.\n"
	    "Each instruction is a sample of 1 insns, with its addr, on its CPU's track.\n"
	    "It has no module or name until symjoin supplies them. Its attr flow is call, ret\n"
	    "or jump if it is one. An interrupt or fault is a mark in the module exception.\n\n"
	    "  -A isa  " ISA_NAMES ", for a log with no disassembly\n"
	    "  -l      skip bad lines, and make other damage a warning, as for a killed run\n\n"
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
