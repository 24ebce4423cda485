/*
 * RISC-V's Zcmp and Zcmt: returns and table jumps that reuse the opcodes of
 * c.fsdsp, so that an opcode alone does not say which it is.
 */
#ifndef ZCM_H
#define ZCM_H

#include <stdint.h>

#include "cpu/isa.h"

/* Whether a CPU reads those opcodes as Zcmp and Zcmt. */
enum zcm { ZCM_UNKNOWN, ZCM_PRESENT, ZCM_ABSENT };

/* `model` holds an ISA string, such as rv32imac_zcmp, or else tells nothing. */
enum zcm zcm_ofmodel(struct str model);

/* The flow of an opcode of two bytes, if it is one of theirs. */
enum flow zcm_flow(uint32_t opcode);

#endif
