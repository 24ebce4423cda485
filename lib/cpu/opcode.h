/* Whether an instruction calls, returns or jumps, from its opcode. */
#ifndef ISA_H
#define ISA_H

#include <stdint.h>

#include "base/str.h"

enum isa { ISA_NONE, ISA_THUMB, ISA_ARM, ISA_ARM64, ISA_RISCV32, ISA_RISCV64 };
enum flow { FLOW_NONE, FLOW_CALL, FLOW_RET, FLOW_JUMP };

#define ISA_NAMES "thumb, arm, arm64, riscv32 or riscv64"

enum isa isa_named(struct str name);      /* one of ISA_NAMES; else ISA_NONE */
enum isa isa_oftriple(struct str triple); /* LLVM's, as in armv7a or aarch64-none-elf */

/* An opcode is the number that disassemblers print: Thumb's first halfword is the high one. */
enum flow isa_flow(enum isa isa, uint32_t opcode, size_t size);

/* What is known of code that mixes A32 and Thumb. A zeroed one starts in A32. */
struct isa_mix {
	bool thumb;
	uint64_t returns[256]; /* addresses that follow a call made from A32, plus 1 */
};

/* For code with nothing to say which set it is in: that changes where it must have. */
enum flow isa_mixedflow(struct isa_mix *mix, uint64_t addr, uint32_t opcode, size_t size);

struct str isa_flowname(enum flow flow); /* not for FLOW_NONE */

#endif
