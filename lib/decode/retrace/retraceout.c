#include "decode/retrace/retraceout.h"

void
retraceout_gap(struct retrace_out *t)
{
	insnout_gap(&t->insns, ABSENT);
	in_warn(t->in, "instructions are lost, as Renode could not disassemble one");
}

enum flow
retraceout_flow(struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size)
{
	if (isa != ISA_NONE)
		return opcode_flow(isa, opcode, size);
	if (t->given == ISA_ARM)
		return opcode_mixedflow(&t->mix, addr, opcode, size);
	if (t->given == ISA_NONE && t->insns.sample.time == 0)
		in_note(t->in,
		    "opcodes but no known instruction set, so no flow: name it with -A " ISA_NAMES);
	return opcode_flow(t->given, opcode, size);
}
