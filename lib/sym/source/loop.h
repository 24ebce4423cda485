/* Whether a backward branch closes a loop, and which instructions are in it. */
#ifndef LOOP_H
#define LOOP_H

#include "sym/source/objdump.h"

/*
 * The loop is the instructions from the target of insns[branch] to that branch which are on a way
 * from the one to the other within that range. Adds up their costs; false if there is no such way,
 * as for a jump back to shared code. With a switch on the way, the whole range counts.
 */
bool loop_cost(const struct objdump_insn *insns, size_t branch, uint64_t *cost);

#endif
