/* Follows one track's stack pointer through its opcodes, and keeps the deepest point. */
#ifndef DEPTH_H
#define DEPTH_H

#include "cpu/regs.h"
#include "trace/calls/calls.h"

/* Why a depth is only a lower bound. */
enum doubt {
	DOUBT_NONE,
	DOUBT_REGISTER, /* sp moved by an unknown amount */
	DOUBT_SWITCH,   /* sp was loaded, and no return showed where it then was */
	DOUBT_CALLER,   /* code ran whose callers were not seen */
	DOUBT_GAP,
	DOUBT_FAULT,
	DOUBTS
};

/* What an interrupt or a call must give back. */
struct depth_context {
	struct regs regs;
	unsigned conditional; /* instructions left of Thumb's IT block */
	uint32_t sp_at_it;
	uint32_t left_behind; /* bytes that are on a stack which startup code has left */
};

/* Set `calls.handlers`, `calls.queue.to.track` and `is_interrupts`, and zero the rest. */
struct depth {
	struct calls calls;
	bool is_interrupts;

	/* The results. The path is outermost first, and shortened as stack_set allows. */
	uint32_t deepest;
	ARRAY(const struct function *) path;
	enum doubt doubt; /* the first */
	const struct function *doubted;
	bool was_interrupted; /* a handler ran on this track */

	const struct op *op;   /* of calls.latest, until it has run */
	unsigned sp;           /* its register */
	uint32_t top;          /* the offset of the empty stack */
	bool half_set;         /* sp has only the upper part of an address */
	struct depth_banks {   /* Cortex-M's two stack pointers */
		bool swapped;  /* the track is not on the one that it began on */
		bool has_psp;  /* that has been set, while MSP was in use */
		bool has_left; /* some bytes have been left behind */
	} banks;
	struct depth_context now;
	ARRAY(struct depth_context) saved; /* as control left each frame */
	const struct function *loader;     /* it has loaded sp from memory */
	size_t loader_frame;
	bool jumped; /* that was for a longjmp that can be followed */
	/* A loader that has led to another thread. It may also choose this one again. */
	const struct function *switcher;
};

/* `op` must last until the next call. */
void depth_step(struct depth *d, const struct insn *next, const struct op *op, enum isa isa);

/* The track loses the CPU. */
void depth_out(struct depth *d);

/*
 * At the end of a track whose first instruction is not where a CPU starts. Unless it is a thread or
 * one whole call, its first function has callers that were not seen.
 */
void depth_checkfirst(struct depth *d);

/* At a gap or the end. If the track goes on, it is measured from there. */
void depth_break(struct depth *d);

/* Blames the function that ran last. */
void depth_doubt(struct depth *d, enum doubt doubt);

void depth_free(struct depth *d);

#endif
