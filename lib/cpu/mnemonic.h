/* Whether an instruction calls, returns or jumps, from its disassembly. */
#ifndef MNEMONIC_H
#define MNEMONIC_H

#include "cpu/opcode.h"

/* Takes Arm's or RISC-V's assembly, as DS-5, LLVM and binutils write it. */
enum flow mnemonic_flow(struct str text);

enum { MNEMONIC_MEMO_BITS = 10, MNEMONIC_MEMO_TEXT = 30 /* so that an entry is 32 bytes */ };

/* Answers that were given before, as a trace repeats itself. A zeroed one is empty. */
struct mnemonic_memo {
	struct {
		char text[MNEMONIC_MEMO_TEXT];
		uint8_t length, flow;
	} at[1 << MNEMONIC_MEMO_BITS];
};

enum flow mnemonic_recall(struct mnemonic_memo *memo, struct str text);

#endif
