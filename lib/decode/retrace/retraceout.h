/* The events of a Renode execution trace, whichever form it has. */
#ifndef RETRACEOUT_H
#define RETRACEOUT_H

#include "event/ev.h"
#include "cpu/opcode.h"

#define RETRACE_NO_ADDRESSES "has no addresses: record it again in PCAndOpcode mode"

struct retrace_out {
	struct in *in;
	const struct sink *sink;
	struct ev e; /* its time counts the instructions so far */
	enum isa given;
	struct opcode_mix mix;
};

void retraceout_instruction(struct retrace_out *t, uint64_t addr, enum flow flow);
void retraceout_gap(struct retrace_out *t);

/* `isa` is what the file says, if anything. */
enum flow retraceout_flow(
    struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size);

#endif
