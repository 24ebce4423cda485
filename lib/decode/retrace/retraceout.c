#include "decode/retrace/retraceout.h"

#define NO_ADDRESS UINT64_MAX

static void
mark_lost(struct retrace_out *t)
{
	insnout_gap(&t->insns, ABSENT);
	in_warn(t->in, "instructions are lost, as Renode could not disassemble one");
}

static enum flow
held_flow(struct retrace_out *t, uint64_t next)
{
	uint64_t addr = t->held.addr, target;

	switch (t->held.doubt) {
	case DOUBT_ZCM:
		if (next == addr + 2)
			t->zcm = ZCM_ABSENT;
		return t->zcm == ZCM_ABSENT ? FLOW_NONE : zcm_flow(t->held.opcode);
	case DOUBT_A32:
		if (opcode_a32target(addr, t->held.opcode, &target) && next == target)
			t->mix.thumb = false;
		else if (next == addr + 4)
			t->mix.thumb = true;
		return opcode_mixedflow(&t->mix, addr, t->held.opcode, 4);
	default: return FLOW_NONE;
	}
}

/* Comes before each instruction, whose address is `next`. */
static void
release(struct retrace_out *t, uint64_t next)
{
	uint64_t addr = t->held.addr;

	if (t->held.doubt == DOUBT_NONE)
		return;
	insnout_step(&t->insns, addr, held_flow(t, next));
	if (t->held.doubt == DOUBT_BLOCK && next != addr + 2 && next != addr + 4)
		mark_lost(t);
	t->held.doubt = DOUBT_NONE;
}

static void
hold(struct retrace_out *t, enum retrace_doubt doubt, uint64_t addr, uint32_t opcode)
{
	t->begun = true;
	t->held.doubt = doubt;
	t->held.addr = addr;
	t->held.opcode = opcode;
}

void
retraceout_step(struct retrace_out *t, uint64_t addr, enum flow flow)
{
	release(t, addr);
	t->begun = true;
	insnout_step(&t->insns, addr, flow);
}

static void
arm_or_thumb(struct retrace_out *t, uint64_t addr, uint32_t opcode, size_t size)
{
	bool arrived = t->begun && addr != t->insns.sample.addr + 4; /* perhaps in the other set */
	uint64_t target;

	if ((t->mix.thumb || arrived) && opcode_a32target(addr, opcode, &target))
		hold(t, DOUBT_A32, addr, opcode);
	else
		retraceout_step(t, addr, opcode_mixedflow(&t->mix, addr, opcode, size));
}

static void
compressed_riscv(struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode)
{
	enum flow flow = t->zcm == ZCM_ABSENT ? FLOW_NONE : zcm_flow(opcode);

	if (flow == FLOW_NONE)
		retraceout_step(t, addr, opcode_flow(isa, opcode, 2));
	else if (t->zcm == ZCM_PRESENT)
		retraceout_step(t, addr, flow);
	else
		hold(t, DOUBT_ZCM, addr, opcode);
}

void
retraceout_opcode(struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size)
{
	enum isa known = isa != ISA_NONE ? isa : t->given;

	release(t, addr);
	if (known == ISA_NONE && !t->begun)
		in_note(t->in,
		    "the instruction set is not known, so calls and returns cannot be found: "
		    "name it with -A " ISA_NAMES);
	if (isa == ISA_NONE && known == ISA_ARM)
		arm_or_thumb(t, addr, opcode, size);
	else if (size == 2 && (known == ISA_RISCV32 || known == ISA_RISCV64))
		compressed_riscv(t, known, addr, opcode);
	else
		retraceout_step(t, addr, opcode_flow(known, opcode, size));
}

void
retraceout_undisassembled(struct retrace_out *t, uint64_t addr)
{
	release(t, addr);
	hold(t, DOUBT_BLOCK, addr, 0);
}

void
retraceout_gap(struct retrace_out *t)
{
	bool leaves_gap = t->held.doubt == DOUBT_BLOCK;

	retraceout_end(t);
	if (!leaves_gap)
		insnout_gap(&t->insns, ABSENT);
}

void
retraceout_lost(struct retrace_out *t)
{
	retraceout_end(t);
	mark_lost(t);
}

void
retraceout_end(struct retrace_out *t)
{
	release(t, NO_ADDRESS);
}
