/* Whether an instruction calls, returns or jumps, from its disassembly. */
#ifndef DISAS_H
#define DISAS_H

#include "isa.h"

/* Takes Arm's or RISC-V's assembly, as DS-5, LLVM and binutils write it. */
enum flow disas_flow(struct str text);

#endif
