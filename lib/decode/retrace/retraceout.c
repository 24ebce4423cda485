#include "decode/retrace/retraceout.h"

void
retraceout_instruction(struct retrace_out *t, uint64_t addr, enum flow flow)
{
	static const struct str attrs[] = {
	    {"-", 1}, {"flow=call", 9}, {"flow=ret", 8}, {"flow=jump", 9}};

	t->e.addr = addr;
	t->e.attrs = attrs[flow];
	ev_write(t->sink->out, &t->e);
	t->e.time++;
}

void
retraceout_gap(struct retrace_out *t)
{
	struct ev e = ev_new(t->sink, EV_MARK, t->e.unit);

	e.time = t->e.time;
	e.module = STR(MODULE_TRACE);
	e.name = STR(MARK_GAP);
	ev_write(t->sink->out, &e);
	in_warn(t->in, "instructions are lost, as Renode could not disassemble one");
}

enum flow
retraceout_flow(struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size)
{
	if (isa != ISA_NONE)
		return opcode_flow(isa, opcode, size);
	if (t->given == ISA_ARM)
		return opcode_mixedflow(&t->mix, addr, opcode, size);
	if (t->given == ISA_NONE && t->e.time == 0)
		in_note(t->in,
		    "opcodes but no known instruction set, so no flow: name it with -A " ISA_NAMES);
	return opcode_flow(t->given, opcode, size);
}
