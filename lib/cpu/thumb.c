/* op_thumb: Armv6-M and Armv7E-M in full, and of later ones what they may write. */
#include "cpu/opbuild.h"

/* Where an opcode names registers. L is three bits at that place, and R is four. */
enum {
	L0 = 1 << 0,
	L3 = 1 << 1,
	L6 = 1 << 2,
	L8 = 1 << 3,
	HIGH = 1 << 4, /* L0, with bit 7 above it */
	R0 = 1 << 5,
	R8 = 1 << 6,
	R12 = 1 << 7,
	R16 = 1 << 8,
	LIST8 = 1 << 9,
	LIST16 = 1 << 10,
	SP = 1 << 11,
	LR = 1 << 12,
	PC = 1 << 13,
	ANY = 1 << 14 /* but sp and pc */
};

enum {
	LOADS = 1 << 0,  /* its registers come from memory */
	STORES = 1 << 1, /* they go to memory, so are not written */
	INDEXED = 1 << 2,
	BACK = 1 << 3,    /* it writes its base back */
	BACK_IF = 1 << 4, /* if bit 21 is set */
	FPU = 1 << 5,
	ONE = 1 << 6, /* the words that it moves, where no list says */
	TWO = 1 << 7,
	IMM8 = 1 << 8
};

struct form {
	uint32_t mask, bits;
	enum op_kind kind;
	enum op_arch arch;
	uint16_t registers, address, traits;
};

/* In each table the first match wins, and the last row matches all. */
static const struct form narrow[] = {
    {0xe000, 0x0000, OP_OTHER, ARCH_V6M, L0, 0, 0},        /* shifts, adds, subs */
    {0xf800, 0x2800, OP_OTHER, ARCH_V6M, 0, 0, 0},         /* cmp */
    {0xe000, 0x2000, OP_OTHER, ARCH_V6M, L8, 0, 0},        /* movs, adds, subs */
    {0xffc0, 0x4200, OP_OTHER, ARCH_V6M, 0, 0, 0},         /* tst */
    {0xff80, 0x4280, OP_OTHER, ARCH_V6M, 0, 0, 0},         /* cmp, cmn */
    {0xfc00, 0x4000, OP_OTHER, ARCH_V6M, L0, 0, 0},        /* ands to mvns */
    {0xff00, 0x4500, OP_OTHER, ARCH_V6M, 0, 0, 0},         /* cmp */
    {0xfd87, 0x4487, OP_BRANCH_REG, ARCH_V6M, 0, 0, 0},    /* add pc, mov pc */
    {0xfd00, 0x4400, OP_OTHER, ARCH_V6M, HIGH, 0, 0},      /* add, mov */
    {0xff84, 0x4700, OP_BRANCH_REG, ARCH_V6M, 0, 0, 0},    /* bx */
    {0xff84, 0x4780, OP_BRANCH_REG, ARCH_V6M, LR, 0, 0},   /* blx */
    {0xff80, 0x4700, OP_BRANCH_REG, ARCH_OTHER, 0, 0, 0},  /* bxns */
    {0xff80, 0x4780, OP_BRANCH_REG, ARCH_OTHER, LR, 0, 0}, /* blxns */
    {0xf800, 0x4800, OP_LOAD, ARCH_V6M, L8, PC, LOADS},
    {0xfe00, 0x5600, OP_LOAD, ARCH_V6M, L0, L3 | L6, LOADS | INDEXED}, /* ldrsb */
    {0xf800, 0x5800, OP_LOAD, ARCH_V6M, L0, L3 | L6, LOADS | INDEXED},
    {0xf800, 0x5000, OP_STORE, ARCH_V6M, 0, L3 | L6, INDEXED},
    {0xe800, 0x6800, OP_LOAD, ARCH_V6M, L0, L3, LOADS},
    {0xe800, 0x6000, OP_STORE, ARCH_V6M, 0, L3, 0},
    {0xf800, 0x8800, OP_LOAD, ARCH_V6M, L0, L3, LOADS},
    {0xf800, 0x8000, OP_STORE, ARCH_V6M, 0, L3, 0},
    {0xf800, 0x9800, OP_LOAD, ARCH_V6M, L8, SP, LOADS},
    {0xf800, 0x9000, OP_STORE, ARCH_V6M, 0, SP, 0},
    {0xf000, 0xa000, OP_OTHER, ARCH_V6M, L8, 0, 0},                    /* adr, add from sp */
    {0xff00, 0xb000, OP_OTHER, ARCH_V6M, SP, 0, 0},                    /* add, sub */
    {0xf500, 0xb100, OP_BRANCH_IF, ARCH_V7M, 0, 0, 0},                 /* cbz, cbnz */
    {0xffc0, 0xba80, OP_OTHER, ARCH_OTHER, 0, 0, 0},                   /* hlt */
    {0xf700, 0xb200, OP_OTHER, ARCH_V6M, L0, 0, 0},                    /* sxth to uxtb, rev */
    {0xff00, 0xb400, OP_MULTIPLE, ARCH_V6M, LIST8, SP, STORES | BACK}, /* push */
    {0xff00, 0xb500, OP_MULTIPLE, ARCH_V6M, LIST8 | LR, SP, STORES | BACK},
    {0xff00, 0xbc00, OP_MULTIPLE, ARCH_V6M, LIST8, SP, LOADS | BACK}, /* pop */
    {0xff00, 0xbd00, OP_MULTIPLE, ARCH_V6M, LIST8 | PC, SP, LOADS | BACK},
    {0xffe8, 0xb660, OP_OTHER, ARCH_V6M, 0, 0, 0},   /* cps */
    {0xff00, 0xbe00, OP_OTHER, ARCH_V6M, ANY, 0, 0}, /* bkpt */
    {0xffff, 0xbf00, OP_NOP, ARCH_V6M, 0, 0, 0},
    {0xff0f, 0xbf00, OP_OTHER, ARCH_V6M, 0, 0, 0}, /* hints */
    {0xff00, 0xbf00, OP_IT, ARCH_V7M, 0, 0, 0},
    {0xf800, 0xc000, OP_MULTIPLE, ARCH_V6M, LIST8, L8, STORES | BACK},
    {0xf800, 0xc800, OP_MULTIPLE, ARCH_V6M, LIST8, L8, LOADS | BACK},
    {0xfe00, 0xde00, OP_OTHER, ARCH_V6M, ANY, 0, 0}, /* udf, svc */
    {0xf000, 0xd000, OP_BRANCH_IF, ARCH_V6M, 0, 0, 0},
    {0xf800, 0xe000, OP_BRANCH, ARCH_V6M, 0, 0, 0},
    {0, 0, OP_OTHER, ARCH_OTHER, ANY, 0, 0},
};

static const struct form wide[] = {
    /* Several words, and exclusive access */
    {0xffff0000, 0xe89f0000, OP_OTHER, ARCH_OTHER, LIST16, 0, 0}, /* clrm */
    {0xffffffff, 0xe97fe97f, OP_OTHER, ARCH_OTHER, LR, 0, 0},     /* sg */
    {0xffd00000, 0xe8800000, OP_MULTIPLE, ARCH_V7M, LIST16, R16, STORES | BACK_IF},
    {0xffd00000, 0xe8900000, OP_MULTIPLE, ARCH_V7M, LIST16, R16, LOADS | BACK_IF},
    {0xffd00000, 0xe9000000, OP_MULTIPLE, ARCH_V7M, LIST16, R16, STORES | BACK_IF},
    {0xffd00000, 0xe9100000, OP_MULTIPLE, ARCH_V7M, LIST16, R16, LOADS | BACK_IF},
    {0xfff0f03f, 0xe840f000, OP_OTHER, ARCH_OTHER, R8, 0, 0},               /* tt */
    {0xfff00000, 0xe8400000, OP_MULTIPLE, ARCH_V7M, R8, R16, ONE},          /* strex */
    {0xfff00000, 0xe8500000, OP_MULTIPLE, ARCH_V7M, R12, R16, LOADS | ONE}, /* ldrex */
    {0xfff000e0, 0xe8c00040, OP_MULTIPLE, ARCH_V7M, R0, R16, ONE},          /* strexb, strexh */
    {0xfff000e0, 0xe8d00040, OP_MULTIPLE, ARCH_V7M, R12, R16, LOADS | ONE}, /* ldrexb, ldrexh */
    {0xfff000e0, 0xe8d00000, OP_TABLE, ARCH_V7M, 0, R16 | R0, INDEXED},
    {0xfff00000, 0xe8c00000, OP_OTHER, ARCH_OTHER, R0, R16, 0},      /* stl, stlex */
    {0xfff00000, 0xe8d00000, OP_OTHER, ARCH_OTHER, R12, R16, LOADS}, /* lda, ldaex */
    {0xfe500000, 0xe8400000, OP_MULTIPLE, ARCH_V7M, 0, R16, TWO | BACK_IF},
    {0xfe500000, 0xe8500000, OP_MULTIPLE, ARCH_V7M, R12 | R8, R16, LOADS | TWO | BACK_IF},

    /* Arithmetic. A comparison has pc as its destination. */
    {0xfff0c000, 0xea508000, OP_OTHER, ARCH_OTHER, R8, 0, 0},  /* csel and its kin */
    {0xfff0000d, 0xea50000d, OP_OTHER, ARCH_OTHER, ANY, 0, 0}, /* long shifts */
    {0xffe08000, 0xeac00000, OP_OTHER, ARCH_V7EM, R8, 0, 0},   /* pkhbt, pkhtb */
    {0xfe008000, 0xea000000, OP_OTHER, ARCH_V7M, R8, 0, 0},    /* with a shifted register */
    {0xff70f0c0, 0xf3200000, OP_OTHER, ARCH_V7EM, R8, 0, 0},   /* ssat16, usat16 */
    {0xf8008000, 0xf0000000, OP_OTHER, ARCH_V7M, R8, 0, 0},    /* with an immediate */
    {0xff80f0f0, 0xfa00f000, OP_OTHER, ARCH_V7M, R8, 0, 0},    /* shifts */
    {0xffaff080, 0xfa0ff080, OP_OTHER, ARCH_V7M, R8, 0, 0},    /* sxth to uxtb */
    {0xffd0f0c0, 0xfa90f080, OP_OTHER, ARCH_V7M, R8, 0, 0},    /* rev, rbit, clz */
    {0xff00f000, 0xfa00f000, OP_OTHER, ARCH_V7EM, R8, 0, 0},   /* parallel, saturating */
    {0xfff0f0f0, 0xfb00f000, OP_OTHER, ARCH_V7M, R8, 0, 0},    /* mul */
    {0xfff000e0, 0xfb000000, OP_MLA, ARCH_V7M, R8, 0, 0},
    {0xff8000c0, 0xfb000000, OP_OTHER, ARCH_V7EM, R8, 0, 0}, /* smlabb to usada8 */
    {0xffd000f0, 0xfb9000f0, OP_DIV, ARCH_V7M, R8, 0, 0},
    {0xffd000f0, 0xfb800000, OP_MULL, ARCH_V7M, R12 | R8, 0, 0},
    {0xffd000f0, 0xfbc00000, OP_MLAL, ARCH_V7M, R12 | R8, 0, 0},
    {0xffc00000, 0xfbc00000, OP_OTHER, ARCH_V7EM, R12 | R8, 0, 0}, /* smlalbb to umaal */

    /* Branches and control */
    {0xf800d000, 0xf000d000, OP_BL, ARCH_V6M, LR, 0, 0},
    {0xf800d000, 0xf0009000, OP_BRANCH, ARCH_V7M, 0, 0, 0},
    {0xffe0d000, 0xf3808000, OP_SYSTEM, ARCH_V6M, 0, 0, 0},  /* msr */
    {0xffe0d000, 0xf3e08000, OP_SYSTEM, ARCH_V6M, R8, 0, 0}, /* mrs */
    {0xffffffe0, 0xf3bf8f40, OP_SYSTEM, ARCH_V6M, 0, 0, 0},  /* dsb, dmb */
    {0xfffffff0, 0xf3bf8f60, OP_ISB, ARCH_V6M, 0, 0, 0},
    {0xffffffff, 0xf3bf8f2f, OP_OTHER, ARCH_V7M, 0, 0, 0}, /* clrex */
    {0xffffffff, 0xf3af8000, OP_NOP, ARCH_V7M, 0, 0, 0},
    {0xffffffef, 0xf3af800d, OP_OTHER, ARCH_V7M, ANY, 0, 0},   /* pac, a hint to older cores */
    {0xffffff00, 0xf3af8000, OP_OTHER, ARCH_V7M, 0, 0, 0},     /* hints */
    {0xfff0f000, 0xf7f0a000, OP_OTHER, ARCH_V6M, ANY, 0, 0},   /* udf */
    {0xfb80d000, 0xf3808000, OP_OTHER, ARCH_OTHER, ANY, 0, 0}, /* the rest with no condition */
    {0xf800d000, 0xf0008000, OP_BRANCH_IF, ARCH_V7M, 0, 0, 0},
    {0xf800d000, 0xf000c000, OP_OTHER, ARCH_OTHER, LR, 0, 0}, /* loops, blx to A32 */

    /* One word or less */
    {0xfe1f0000, 0xf81f0000, OP_LOAD, ARCH_V7M, R12, PC, LOADS},
    {0xfe900000, 0xf8900000, OP_LOAD, ARCH_V7M, R12, R16, LOADS},
    {0xfe900fc0, 0xf8100000, OP_LOAD, ARCH_V7M, R12, R16 | R0, LOADS | INDEXED},
    {0xfe900900, 0xf8100900, OP_LOAD, ARCH_V7M, R12, R16, LOADS | BACK},
    {0xfe900d00, 0xf8100c00, OP_LOAD, ARCH_V7M, R12, R16, LOADS},
    {0xff900000, 0xf8800000, OP_STORE, ARCH_V7M, 0, R16, 0},
    {0xff900fc0, 0xf8000000, OP_STORE, ARCH_V7M, 0, R16 | R0, INDEXED},
    {0xff900900, 0xf8000900, OP_STORE, ARCH_V7M, 0, R16, BACK},
    {0xff900d00, 0xf8000c00, OP_STORE, ARCH_V7M, 0, R16, 0},

    /* The FPU. The M4's moves double words, but has no arithmetic on them. */
    {0xfff00ed0, 0xec400a10, OP_VMOV2, ARCH_V7EM, 0, 0, FPU},
    {0xfff00ed0, 0xec500a10, OP_VMOV2, ARCH_V7EM, R12 | R16, 0, FPU},
    {0xff300f00, 0xed100a00, OP_LOAD, ARCH_V7EM, 0, R16, FPU},
    {0xff300f00, 0xed000a00, OP_STORE, ARCH_V7EM, 0, R16, FPU},
    {0xff200f00, 0xed000b00, OP_MULTIPLE, ARCH_V7EM, 0, R16, FPU | TWO},
    {0xff800e00, 0xec800a00, OP_MULTIPLE, ARCH_V7EM, 0, R16, FPU | IMM8 | BACK_IF},
    {0xffa00e00, 0xed200a00, OP_MULTIPLE, ARCH_V7EM, 0, R16, FPU | IMM8 | BACK},
    {0xffe00f00, 0xec200a00, OP_OTHER, ARCH_OTHER, 0, R16, FPU}, /* vlstm, vlldm */
    {0xff100e10, 0xee000a10, OP_OTHER, ARCH_V7EM, 0, 0, FPU},    /* vmov, vmsr */
    {0xff100e10, 0xee100a10, OP_OTHER, ARCH_V7EM, R12, 0, FPU},  /* vmov, vmrs */
    {0xffa00f10, 0xee000a00, OP_VMLA, ARCH_V7EM, 0, 0, FPU},     /* vmla to vnmls */
    {0xffb00f10, 0xee900a00, OP_VMLA, ARCH_V7EM, 0, 0, FPU},     /* vfnma, vfnms */
    {0xffb00f10, 0xeea00a00, OP_VMLA, ARCH_V7EM, 0, 0, FPU},     /* vfma, vfms */
    {0xffb00f50, 0xee800a00, OP_VDIV, ARCH_V7EM, 0, 0, FPU},
    {0xffbf0fd0, 0xeeb10ac0, OP_VDIV, ARCH_V7EM, 0, 0, FPU},   /* vsqrt */
    {0xffbe0f50, 0xeeb60a40, OP_OTHER, ARCH_OTHER, 0, 0, FPU}, /* vrint, vcvt to double */
    {0xff000f10, 0xee000a00, OP_OTHER, ARCH_V7EM, 0, 0, FPU},
    {0xef000e10, 0xee000a00, OP_OTHER, ARCH_OTHER, 0, 0, FPU}, /* doubles, vsel, vmaxnm */

    {0xee200000, 0xec200000, OP_OTHER, ARCH_OTHER, ANY, R16, BACK}, /* vectors, coprocessors */
    {0, 0, OP_OTHER, ARCH_OTHER, ANY, 0, 0},
};

static uint32_t
registers_in(unsigned places, uint32_t opcode)
{
	uint32_t set = 0;

	set |= places & L0 ? op_bit(op_field(opcode, 0, 3)) : 0;
	set |= places & L3 ? op_bit(op_field(opcode, 3, 3)) : 0;
	set |= places & L6 ? op_bit(op_field(opcode, 6, 3)) : 0;
	set |= places & L8 ? op_bit(op_field(opcode, 8, 3)) : 0;
	set |= places & HIGH ? op_bit(op_field(opcode, 7, 1) << 3 | op_field(opcode, 0, 3)) : 0;
	set |= places & R0 ? op_bit(op_field(opcode, 0, 4)) : 0;
	set |= places & R8 ? op_bit(op_field(opcode, 8, 4)) : 0;
	set |= places & R12 ? op_bit(op_field(opcode, 12, 4)) : 0;
	set |= places & R16 ? op_bit(op_field(opcode, 16, 4)) : 0;
	set |= places & LIST8 ? opcode & 0xff : 0;
	set |= places & LIST16 ? opcode & 0xffff : 0;
	set |= places & SP ? op_bit(THUMB_SP) : 0;
	set |= places & LR ? op_bit(THUMB_LR) : 0;
	set |= places & PC ? op_bit(THUMB_PC) : 0;
	set |= places & ANY ? (op_bit(THUMB_SP) - 1) | op_bit(THUMB_LR) : 0;
	return set;
}

static uint8_t
count_of(const struct form *form, uint32_t opcode)
{
	uint8_t n = 0;

	if (form->traits & (ONE | TWO))
		return form->traits & ONE ? 1 : 2;
	if (form->traits & IMM8)
		return (uint8_t)opcode;
	if (form->kind == OP_IT)
		for (uint32_t mask = opcode & 15; mask != 0; mask = mask << 1 & 15)
			n++;
	if (form->kind == OP_MULTIPLE)
		for (uint32_t set = registers_in(form->registers, opcode); set != 0; set &= set - 1)
			n++;
	return n;
}

/* From pc, which is 4 past the instruction. */
static uint32_t
branch_offset(const struct op *op, uint32_t opcode)
{
	uint32_t s = op_field(opcode, 26, 1), low = op_field(opcode, 0, 11) << 1;
	uint32_t j1 = op_field(opcode, 13, 1), j2 = op_field(opcode, 11, 1);

	if (op->size == 2 && op->kind == OP_BRANCH)
		return op_signed(low, 12);
	if (op->size == 2 && opcode >> 12 == 0xd)
		return op_signed(low, 9);
	if (op->size == 2)
		return op_field(opcode, 9, 1) << 6 | op_field(opcode, 3, 5) << 1;
	if (op->kind == OP_BRANCH_IF)
		return op_signed(
		    s << 20 | j2 << 19 | j1 << 18 | op_field(opcode, 16, 6) << 12 | low, 21);
	low |= op_field(opcode, 16, 10) << 12;
	return op_signed(s << 24 | (j1 ^ s ^ 1) << 23 | (j2 ^ s ^ 1) << 22 | low, 25);
}

/* What a load or store adds to its base. */
static uint32_t
step_of(const struct op *op, const struct form *form, uint32_t opcode)
{
	uint32_t bytes = 4 * (form->traits & TWO ? opcode & 0xff : op->count);

	if (op->size == 2)
		return form->traits & LOADS ? bytes : -bytes;
	if (form->kind == OP_MULTIPLE)
		return op_field(opcode, 23, 1) ? bytes : -bytes;
	return op_field(opcode, 9, 1) ? opcode & 0xff : -(opcode & 0xff);
}

/* `pool` is pc rounded down to a word, from which literals are found. */
static void
narrow_calc(struct op *op, uint32_t opcode, uint32_t pool)
{
	uint32_t l0 = opcode & 7, l3 = op_field(opcode, 3, 3), l6 = op_field(opcode, 6, 3);
	uint32_t l8 = op_field(opcode, 8, 3), imm8 = opcode & 0xff, bytes = 4 * (opcode & 0x7f);
	uint32_t high = op_field(opcode, 7, 1) << 3 | l0, r3 = op_field(opcode, 3, 4);
	bool subtracts = op_field(opcode, 9, 1);

	switch (opcode >> 11) {
	case 0x00: op_combine(op, CALC_ADD, l0, OP_ZERO, l3, op_field(opcode, 6, 5)); break;
	case 0x03:
		if (op_field(opcode, 10, 1))
			op_apply(op, CALC_ADD, l0, l3, subtracts ? -l6 : l6);
		else
			op_combine(op, subtracts ? CALC_SUB : CALC_ADD, l0, l3, l6, 0);
		break;
	case 0x04: op_apply(op, CALC_ADD, l8, OP_ZERO, imm8); break;
	case 0x06: op_apply(op, CALC_ADD, l8, l8, imm8); break;
	case 0x07: op_apply(op, CALC_ADD, l8, l8, -imm8); break;
	case 0x08:
		if (opcode >> 6 == 0x4240 >> 6) /* negs */
			op_combine(op, CALC_SUB, l0, OP_ZERO, l3, 0);
		else if (opcode >> 8 == 0x44)
			op_combine(op, CALC_ADD, high, high, r3, 0);
		else if (opcode >> 8 == 0x46)
			op_apply(op, CALC_ADD, high, r3, 0);
		break;
	case 0x09: op_apply(op, CALC_LITERAL, l8, OP_ZERO, pool + 4 * imm8); break;
	case 0x14: op_apply(op, CALC_ADD, l8, OP_ZERO, pool + 4 * imm8); break;
	case 0x15: op_apply(op, CALC_ADD, l8, THUMB_SP, 4 * imm8); break;
	case 0x16:
		if (opcode >> 8 == 0xb0)
			op_apply(op, CALC_ADD, THUMB_SP, THUMB_SP, opcode & 0x80 ? -bytes : bytes);
		break;
	default: break;
	}
}

/* A modified immediate: a byte that is repeated, or rotated. */
static uint32_t
expand(uint32_t imm12)
{
	static const uint32_t repeats[] = {1, 0x00010001, 0x01000100, 0x01010101};

	if (imm12 < 0x400)
		return (imm12 & 0xff) * repeats[imm12 >> 8];
	return ((imm12 & 0x7f) | 0x80) << (32 - (imm12 >> 7));
}

static void
wide_calc(struct op *op, uint32_t opcode, uint32_t pool)
{
	enum { AND = 0, BIC = 1, ORR = 2, ORN = 3, ADD = 8, SUB = 13 };
	uint32_t rd = op_field(opcode, 8, 4), rn = op_field(opcode, 16, 4), rm = opcode & 15;
	uint32_t imm12 =
	    op_field(opcode, 26, 1) << 11 | op_field(opcode, 12, 3) << 8 | (opcode & 0xff);
	uint32_t operation = op_field(opcode, 21, 4), imm = expand(imm12);
	uint32_t shift = op_field(opcode, 12, 3) << 2 | op_field(opcode, 6, 2);
	bool no_rn = rn == THUMB_PC;

	if ((opcode & 0xfa008000) == 0xf0000000) {
		if (operation == AND || operation == BIC)
			op_apply(op, CALC_AND, rd, rn, operation == AND ? imm : ~imm);
		else if ((operation == ORR || operation == ORN) && no_rn) /* mov, mvn */
			op_apply(op, CALC_ADD, rd, OP_ZERO, operation == ORR ? imm : ~imm);
		else if (operation == ADD || operation == SUB)
			op_apply(op, CALC_ADD, rd, rn, operation == ADD ? imm : -imm);
	} else if ((opcode & 0xfe008030) == 0xea000000) { /* a register, shifted left */
		if (operation == ORR && no_rn)
			op_combine(op, CALC_ADD, rd, OP_ZERO, rm, shift);
		else if (operation == ADD || operation == SUB)
			op_combine(op, operation == ADD ? CALC_ADD : CALC_SUB, rd, rn, rm, shift);
	} else if ((opcode & 0xfbf08000) == 0xf2000000) { /* addw */
		op_apply(op, CALC_ADD, rd, no_rn ? OP_ZERO : rn, (no_rn ? pool : 0) + imm12);
	} else if ((opcode & 0xfbf08000) == 0xf2a00000) { /* subw */
		op_apply(op, CALC_ADD, rd, no_rn ? OP_ZERO : rn, (no_rn ? pool : 0) - imm12);
	} else if ((opcode & 0xfbf08000) == 0xf2400000) { /* movw */
		op_apply(op, CALC_ADD, rd, OP_ZERO, rn << 12 | imm12);
	} else if ((opcode & 0xfbf08000) == 0xf2c00000) { /* movt */
		op_apply(op, CALC_TOP, rd, rd, (rn << 12 | imm12) << 16);
	} else if ((opcode & 0xff7f0000) == 0xf85f0000) { /* ldr from pc */
		imm = op_field(opcode, 23, 1) ? opcode & 0xfff : -(opcode & 0xfff);
		op_apply(op, CALC_LITERAL, op_field(opcode, 12, 4), OP_ZERO, pool + imm);
	}
}

struct op
op_thumb(uint64_t addr, uint32_t code)
{
	bool is_wide = (code & 0xffff) >= 0xe800;
	uint32_t opcode = is_wide ? code << 16 | code >> 16 : code & 0xffff,
		 pc = (uint32_t)addr + 4;
	const struct form *form = is_wide ? wide : narrow;
	struct op op = {.size = is_wide ? 4 : 2, .msr = MSR_NONE};

	while ((opcode & form->mask) != form->bits)
		form++;
	op.kind = form->kind;
	op.arch = form->arch;
	op.count = count_of(form, opcode);
	op.indexed = (form->traits & INDEXED) != 0;
	op.fpu = (form->traits & FPU) != 0;
	op.address = registers_in(form->address, opcode);
	op.written = form->traits & STORES ? 0 : registers_in(form->registers, opcode);
	op.loaded = form->traits & LOADS ? op.written : 0;
	op.writeback =
	    (form->traits & BACK || (form->traits & BACK_IF && op_field(opcode, 21, 1))) &&
	    (op.address & op.loaded) == 0;
	op.written = (op.written | (op.writeback ? op.address : 0)) & ~op_bit(THUMB_PC);

	if (op.loaded & op_bit(THUMB_PC) && op.kind == OP_LOAD && !op_field(opcode, 22, 1)) {
		op.loaded = 0; /* less than a word: pld, pli */
	} else if (op.loaded & op_bit(THUMB_PC)) {
		op.kind = OP_LOAD_PC;
		op.count = op.count > 0 ? op.count : 1;
	}
	if (op.kind == OP_BRANCH || op.kind == OP_BRANCH_IF || op.kind == OP_BL)
		op.target = pc + branch_offset(&op, opcode);
	if (op.kind == OP_SYSTEM && opcode >> 21 == 0xf38 >> 1) {
		op.msr = (uint8_t)opcode;
		op.rn = (uint8_t)op_field(opcode, 16, 4);
	} else if (op.kind == OP_SYSTEM && opcode >> 21 == 0xf3e >> 1) {
		op.mrs = (uint8_t)opcode;
		op.rd = (uint8_t)op_field(opcode, 8, 4);
	}

	if (op.arch == ARCH_OTHER)
		return op;
	if (op.writeback && op.address == op_bit(THUMB_SP))
		op_apply(&op, CALC_ADD, THUMB_SP, THUMB_SP, step_of(&op, form, opcode));
	else if (is_wide)
		wide_calc(&op, opcode, pc & ~UINT32_C(3));
	else
		narrow_calc(&op, opcode, pc & ~UINT32_C(3));
	if (op.rd == THUMB_PC || op.rn == THUMB_PC || op.rm == THUMB_PC)
		op.calc = CALC_NONE;
	return op;
}
