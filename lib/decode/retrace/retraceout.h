/* The events of a Renode execution trace, whichever form it has. */
#ifndef RETRACEOUT_H
#define RETRACEOUT_H

#include "cpu/opcode.h"
#include "decode/insnout.h"

#define RETRACE_NO_ADDRESSES "has no addresses: record it again in PCAndOpcode mode"

struct retrace_out {
	struct in *in;
	struct insnout insns;
	enum isa given;
	struct opcode_mix mix;
};

void retraceout_gap(struct retrace_out *t);

/* `isa` is what the file says, if anything. */
enum flow retraceout_flow(
    struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size);

#endif
