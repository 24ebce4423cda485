/* What an instruction does, as far as its cost in cycles and the stack pointer depend on it. */
#ifndef OP_H
#define OP_H

#include <stdint.h>

#include "cpu/isa.h"

/* RISC-V's instructions are all OP_OTHER, but for its branches. */
enum op_kind {
	OP_OTHER,
	OP_LOAD,       /* of one word or less, not to pc; pld too */
	OP_STORE,      /* of one word or less */
	OP_MULTIPLE,   /* ldm, stm, push, pop, ldrd, strd, ldrex, strex, the FPU's; not to pc */
	OP_LOAD_PC,    /* ldr, ldm or pop */
	OP_BRANCH,     /* b, to `target`; RISC-V's j */
	OP_BRANCH_IF,  /* b.cond, cbz, cbnz, to `target` */
	OP_BL,         /* to `target`; RISC-V's jal */
	OP_BRANCH_REG, /* bx, blx, mov pc, add pc; RISC-V's jalr and cm.popret */
	OP_TABLE,      /* tbb, tbh */
	OP_IT,
	OP_NOP,    /* not the other hints */
	OP_MLA,    /* mla, mls */
	OP_MULL,   /* umull, smull */
	OP_MLAL,   /* umlal, smlal */
	OP_DIV,    /* udiv, sdiv */
	OP_VDIV,   /* vdiv, vsqrt */
	OP_VMLA,   /* the FPU's multiply and add, fused or not */
	OP_VMOV2,  /* vmov of two core registers */
	OP_SYSTEM, /* mrs, msr, dmb, dsb */
	OP_ISB
};

/* The first architecture that has a Thumb instruction: that of the M0 and M0+, M3, or M4. */
enum op_arch { ARCH_V6M, ARCH_V7M, ARCH_V7EM /* with its FPU */, ARCH_OTHER };

/* How `rd` gets its value, from `rn` and the operand (rm << shift) + imm. */
enum op_calc {
	CALC_NONE,
	CALC_ADD,    /* also moves, constants, left shifts, and a write-back to sp */
	CALC_SUB,    /* of a register: an immediate is negated and added */
	CALC_AND,    /* with an immediate, as when sp is aligned */
	CALC_TOP,    /* movt: the low half of rn, plus the operand */
	CALC_LITERAL /* the word at the address `imm` */
};

enum { THUMB_SP = 13, THUMB_LR = 14, THUMB_PC = 15, RISCV_SP = 2 };
enum { OP_ZERO = 32 }; /* as rn or rm: none, or RISC-V's x0. It reads as 0. */
enum { MSR_MSP = 8, MSR_PSP = 9, MSR_CONTROL = 20, MSR_NONE = 255 };

/*
 * Sets of registers have a bit for each core register. Values are modulo 2^32, on RV64 too.
 * An instruction moves sp if that is in `written`: by `calc` if rd is sp, else to an unknown place.
 * So push {r4, lr} is CALC_ADD with rd and rn sp, rm OP_ZERO, and imm -8.
 */
struct op {
	enum op_kind kind;
	enum op_arch arch;
	enum op_calc calc;
	uint8_t size;  /* 2 or 4 */
	uint8_t count; /* words of OP_MULTIPLE or OP_LOAD_PC; instructions that OP_IT covers */
	uint8_t msr;   /* the special register that it writes from rn, or MSR_NONE */
	uint8_t mrs;   /* the one that it reads into rd, or 0 */
	uint8_t rd, rn, rm, shift;
	bool indexed;     /* Thumb: its address has a register as offset */
	bool writeback;   /* Thumb: it changes its base register */
	bool fpu;         /* Thumb */
	uint32_t address; /* Thumb: the registers that its address is made from */
	uint32_t loaded;  /* Thumb: those that it reads from memory */
	uint32_t written; /* all that it may change, but never pc or x0 */
	uint32_t imm;
	uint64_t target;
};

/* `code` has the halfword at `addr` in its low half, and the next one, if any, in its high half. */
struct op op_thumb(uint64_t addr, uint32_t code);
/* With `zcmp`, the opcodes of c.fsdsp are read as cm.push, cm.pop and their kin. */
struct op op_riscv(enum isa isa, bool zcmp, uint64_t addr, uint32_t code);

static inline bool
op_isbranch(const struct op *op)
{
	switch (op->kind) {
	case OP_LOAD_PC:
	case OP_BRANCH:
	case OP_BRANCH_IF:
	case OP_BL:
	case OP_BRANCH_REG:
	case OP_TABLE: return true;
	default: return false;
	}
}

/* The new value of rd, given those of rn and rm. Not for CALC_NONE or CALC_LITERAL. */
static inline uint32_t
op_result(const struct op *op, uint32_t rn, uint32_t rm)
{
	uint32_t operand = (rm << op->shift) + op->imm;

	switch (op->calc) {
	case CALC_SUB: return rn - operand;
	case CALC_AND: return rn & operand;
	case CALC_TOP: return (rn & 0xffff) + operand;
	default: return rn + operand;
	}
}

#endif
