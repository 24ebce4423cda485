/* itmdec: decode a Cortex-M's SWO trace. */
#include "cli/inputs.h"
#include "decode/itm/itm.h"
#include "decode/itm/tpiu.h"

static const struct program program = {
    .name = "itmdec",
    .letters = "D:I:lm:",
    .synopsis = "[-l] [-D prescaler] [-I id] [-m mhz] [file ...]",
    .help = "Decode a Cortex-M's SWO trace (ITM and DWT packets) to events, timed in cycles.\n"
	    "A PC sample is a sample of 1 samples, with an addr for symjoin to name.\n"
	    "A handler is a start and a stop in the module isr, with a name such as SysTick,\n"
	    "or, with no timestamps, a sample of 1 exceptions. Marks are in the modules itm\n"
	    "(named port0, port1, ...), dwt (watchpoints) and trace.\n\n"
	    "  -D prescaler  cycles to a count of a timestamp: 1, 4, 16 or 64 (1)\n"
	    "  -I id         read TPIU frames, in which the ITM is this source, usually 1\n"
	    "  -l            make damage a warning, as for a capture with a reset in it\n"
	    "  -m mhz        the CPU clock, for times in ns and not cycles\n\n"
	    "example: itmdec fw.swo | symjoin fw.elf | spanpair | aggr | topn 20\n",
};

static unsigned
prescaler(void)
{
	uint64_t n;

	if (!num_parse(str_of(args.value), &n) || (n != 1 && n != 4 && n != 16 && n != 64))
		args_badvalue("the prescaler is 1, 4, 16 or 64");
	return (unsigned)n;
}

static unsigned
source_id(void)
{
	uint64_t n;

	if (!num_parseany(str_of(args.value), &n) || n == 0 || n > TPIU_LASTID)
		args_badvalue("a source's id is from 1 to 111");
	return (unsigned)n;
}

int
main(int argc, char *argv[])
{
	struct itm_options options = {.prescaler = 1};

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'D': options.prescaler = prescaler(); break;
		case 'I': options.id = source_id(); break;
		case 'm': options.rate = args_mhz(); break;
		}
	}
	inputs_decode(itm_decode, &options);
	cli_exit(CLI_DONE);
}
