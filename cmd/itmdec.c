/* itmdec: decode a Cortex-M's SWO trace. */
#include "cli/inputs.h"
#include "decode/itm/itm.h"
#include "decode/itm/tpiu.h"

static const struct program program = {
    .name = "itmdec",
    .letters = "D:I:lm:",
    .synopsis = "[-l] [-D prescaler] [-I id] [-m mhz] [file ...]",
    .help = "Decode a Cortex-M's SWO trace (ITM and DWT packets) to events, timed in cycles.\n"
	    "A PC sample has the unit samples, and an address for symjoin to name.\n"
	    "An interrupt is a start and a stop in the module isr, named like SysTick; with\n"
	    "no timestamps, it is a sample in the unit exceptions. Marks are in the modules\n"
	    "itm (named port0, port1, ...), dwt (watchpoints) and trace (lost data).\n\n"
	    "  -D prescaler  cycles in one timestamp count: 1 (default), 4, 16 or 64\n"
	    "  -I id         read TPIU frames, in which the ITM is this source, usually 1\n"
	    "  -l            if the capture is corrupt, as after a reset, warn and exit 0\n"
	    "  -m mhz        the CPU's clock rate, to give ns instead of cycles\n\n"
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
