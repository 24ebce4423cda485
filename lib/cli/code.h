/* From a row of an instruction trace to what its opcode does, by the ELF files that are given. */
#ifndef CODE_H
#define CODE_H

#include "cpu/op.h"
#include "event/ev.h"
#include "sym/sym.h"

/* There is one for each address, and it lasts until the program ends. */
struct code {
	struct op op; /* never CALC_LITERAL: that has become a constant, or else CALC_NONE */
	enum isa isa; /* ISA_THUMB, ISA_RISCV32 or ISA_RISCV64 */
	uint64_t addr;
	const struct sym *sym; /* NULL only in QEMU's boot ROM, which reads as OP_OTHER */
	struct code *next;     /* private: what came after it last time */
};

enum code_machines { CODE_THUMB, CODE_THUMB_OR_RISCV };

/* As symbols_load, but a file that is not an ELF file for such a machine ends the program. */
void code_load(enum code_machines machines);

/*
 * Takes every row in turn, for the stale check. Returns 1 and sets *code for an instruction: a
 * sample with a time and an address, in insns, cycles or ns. Returns 0 for a start, stop or mark,
 * and for a sample with a count of 0, which is more cycles for the instruction before.
 * Any other row is an error, as is an address with no opcode or with A32 code: it returns -1.
 */
int code_read(struct in *in, const struct ev *e, const struct code **code);

/* Whether a CPU starts here: in QEMU's boot ROM, at a file's entry point, or at a reset vector. */
bool code_isstart(const struct code *c);

/* After the last row. It fails if there were rows, and none was an instruction. */
void code_finish(void);

#endif
