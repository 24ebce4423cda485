/* The events of a Renode execution trace, whichever form it has. */
#ifndef RETRACEOUT_H
#define RETRACEOUT_H

#include "cpu/opcode.h"
#include "cpu/zcm.h"
#include "decode/insnout.h"

#define RETRACE_NO_ADDRESSES "has no addresses: record it again in PCAndOpcode mode"

/* A question about the last instruction, which the next one's address answers. */
enum retrace_doubt {
	DOUBT_NONE,
	DOUBT_ZCM,  /* is it Zcmp or Zcmt, or c.fsdsp? */
	DOUBT_A32,  /* is it an A32 branch, or Thumb arithmetic? */
	DOUBT_BLOCK /* Renode could not disassemble it: is the rest of its block lost? */
};

struct retrace_out {
	struct in *in;
	struct insnout insns;
	bool begun; /* an instruction has been read, though it may be held */
	enum isa given;
	struct opcode_mix mix;
	enum zcm zcm;
	struct {
		enum retrace_doubt doubt;
		uint64_t addr;
		uint32_t opcode;
	} held; /* not yet written */
};

/* Each of these three takes one instruction. `isa` is what the file says, if anything. */
void retraceout_step(struct retrace_out *t, uint64_t addr, enum flow flow);
void retraceout_opcode(
    struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size);
void retraceout_undisassembled(struct retrace_out *t, uint64_t addr);

/* Instructions are missing here. */
void retraceout_gap(struct retrace_out *t);

/* Renode left instructions out here: a gap, and a warning. */
void retraceout_lost(struct retrace_out *t);

/* The next address will not be known: writes any instruction that waits for it. */
void retraceout_end(struct retrace_out *t);

#endif
