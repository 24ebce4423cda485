#include "cpu/timing.h"

/* Arm gives only the entry of M0 and M0+. Their return is taken to mirror it, as on M3 and M4. */
static const struct core cores[] = {
    {"m0", ARCH_V6M, .refill = 2, .enter = 16, .leave = 16, .chain = 6},
    {"m0+", ARCH_V6M, .refill = 1, .enter = 15, .leave = 15, .chain = 6},
    {"m0plus", ARCH_V6M, .refill = 1, .enter = 15, .leave = 15, .chain = 6}, /* as in -mcpu */
    {"m3", ARCH_V7M, .refill = 1, .enter = 12, .leave = 12, .chain = 6},
    {"m4", ARCH_V7EM, .refill = 1, .enter = 12, .leave = 12, .chain = 6},
};

const struct core *
timing_core(struct str name)
{
	str_skipnocase(&name, "cortex-");
	for (size_t i = 0; i < COUNT(cores); i++)
		if (str_isnocase(name, cores[i].name))
			return &cores[i];
	return NULL;
}

static unsigned
cost_v6m(const struct core *core, const struct op *op, bool taken)
{
	switch (op->kind) {
	case OP_LOAD:
	case OP_STORE: return 2;
	case OP_MULTIPLE: return 1U + op->count;
	case OP_LOAD_PC: return 1U + op->count + core->refill;
	case OP_BL:
	case OP_SYSTEM:
	case OP_ISB: return 2 + core->refill;
	default: return taken ? 1 + core->refill : 1;
	}
}

/* A register's value comes a cycle too late to fetch the target early. */
static unsigned
branch_v7m(const struct core *core, const struct op *op)
{
	switch (op->kind) {
	case OP_BRANCH_REG: return 2 + core->refill;
	case OP_TABLE: return 3 + core->refill;
	case OP_LOAD_PC: return 2U + op->count + core->refill;
	default: return 1 + core->refill;
	}
}

/* Whether a load or store can send its address while the load before it gets its data. */
static bool
overlaps(const struct core *core, const struct op *before, const struct op *op)
{
	return before != NULL && before->kind == OP_LOAD && (before->written & op->address) == 0 &&
	    !(core->arch == ARCH_V7M && op->writeback);
}

static unsigned
cost_v7m(const struct core *core, const struct op *before, const struct op *op)
{
	bool m3 = core->arch == ARCH_V7M;

	switch (op->kind) {
	case OP_LOAD: return overlaps(core, before, op) ? 1 : 2;
	case OP_STORE: return (op->indexed || op->fpu) && !overlaps(core, before, op) ? 2 : 1;
	case OP_MULTIPLE: return 1U + op->count;
	case OP_IT: return before != NULL && before->size == 2 ? 0 : 1;
	case OP_NOP: return before != NULL && before->kind == OP_LOAD ? 0 : 1;
	case OP_MLA: return m3 ? 2 : 1;
	case OP_MULL: return m3 ? 4 : 1;
	case OP_MLAL: return m3 ? 5 : 1;
	case OP_DIV: return 7;
	case OP_VDIV: return 14;
	case OP_VMLA: return 3;
	case OP_VMOV2: return 2;
	default: return 1;
	}
}

unsigned
timing_cost(
    const struct core *core, const struct op *before, const struct op *op, enum outcome outcome)
{
	if (outcome == OUTCOME_EXIT)
		return op->kind == OP_LOAD_PC ? 1U + op->count : 1;
	if (core->arch == ARCH_V6M)
		return cost_v6m(core, op, outcome != OUTCOME_NEXT);
	if (outcome == OUTCOME_NEXT)
		return cost_v7m(core, before, op);
	return branch_v7m(core, op) + (outcome == OUTCOME_SPLIT);
}
