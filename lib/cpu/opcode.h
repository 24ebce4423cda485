/* Whether an instruction calls, returns or jumps, from its opcode. */
#ifndef OPCODE_H
#define OPCODE_H

#include <stdint.h>

#include "cpu/isa.h"

/* An opcode is the number that disassemblers print: Thumb's first halfword is the high one. */
enum flow opcode_flow(enum isa isa, uint32_t opcode, size_t size);

/* What is known of code that mixes A32 and Thumb. A zeroed one starts in A32. */
struct opcode_mix {
	bool thumb;
	uint64_t returns[256]; /* return addresses of calls from A32, plus 1 so that 0 is none */
};

/* For a trace that does not name the set: it is kept until an instruction proves the other. */
enum flow opcode_mixedflow(struct opcode_mix *mix, uint64_t addr, uint32_t opcode, size_t size);

/* Whether the opcode, read as A32, is an unconditional b or bl, and where that goes. */
bool opcode_a32target(uint64_t addr, uint32_t opcode, uint64_t *target);

#endif
