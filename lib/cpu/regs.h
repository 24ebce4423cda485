/* What the opcodes alone show of the registers: constants, and places on the stack. */
#ifndef REGS_H
#define REGS_H

#include "cpu/op.h"

/*
 * A register that is exact holds `value`: a constant or, if it is also on the stack, an offset
 * from where sp began. One that is only on the stack was made from sp and something unknown.
 */
struct regs {
	uint64_t exact, on_stack; /* a bit for each register */
	uint32_t value[OP_ZERO + 1];
};

#define REG(n) ((uint64_t)1 << (n))

static inline void
regs_keep(struct regs *r, uint64_t which)
{
	r->exact &= which | REG(OP_ZERO);
	r->on_stack &= which;
}

static inline void
regs_setoffset(struct regs *r, unsigned reg, uint32_t offset)
{
	r->exact |= REG(reg) | REG(OP_ZERO);
	r->on_stack |= REG(reg);
	r->value[reg] = offset;
}

static inline void
regs_copy(struct regs *r, unsigned to, unsigned from)
{
	r->exact = (r->exact & ~REG(to)) | (r->exact >> from & 1) << to;
	r->on_stack = (r->on_stack & ~REG(to)) | (r->on_stack >> from & 1) << to;
	r->value[to] = r->value[from];
}

/* Runs an instruction. A register that stops being exact keeps its last value. */
void regs_run(struct regs *r, const struct op *op);

#endif
