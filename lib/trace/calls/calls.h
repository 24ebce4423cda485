/*
 * Judges each step of an instruction trace: a call, a return, an interrupt or none.
 *
 * Each track has a call stack. A frame that may have returned stays on it in doubt,
 * with its stop queued, until a later return lands in it or below.
 *
 * A tail call nests: its caller lasts until the function that it jumped to returns.
 * Frames that are joined by tail calls make a chain.
 */
#ifndef CALLS_H
#define CALLS_H

#include "trace/calls/pending.h"

/* How control left a frame that is not the top one. */
enum left {
	CALLED,
	INTERRUPTED,
	JUMPED,   /* a tail call, unless the frame above proves to be a handler */
	RETURNED, /* in doubt */
	GONE      /* it has stopped, but frames above it have not */
};

struct frame {
	const struct function *function;
	uint64_t entry;  /* the address at which it began */
	uint64_t site;   /* of the instruction at which control left it */
	uint64_t ticket; /* of its stop, while that is queued in doubt */
	size_t run;      /* the depth from which only jumps lead up to it */
	enum left left;
};

/* Set `queue` and `handlers`, and zero the rest. */
struct calls {
	struct pending queue;
	struct map *handlers; /* the addresses at which interrupts have been seen to enter */
	ARRAY(struct frame) stack;
	struct map *jumpers; /* see jumper_depth; few tracks need it */
	struct insn latest;
	struct insn_origin origin;
	uint64_t resets;
	bool has_flow;
	uint64_t back;  /* when the track last got the CPU */
	bool away;      /* the track has lost the CPU since `latest` */
	bool exception; /* the trace says that one comes next */
	uint64_t lost;  /* times that open calls were closed because control left them unseen */
};

/* `source` is NULL unless srcjoin named the instruction. */
void calls_step(struct calls *c, const struct insn *next, const struct source *source);

/* Whether this is pcthreads' track of handlers, on any CPU. */
bool calls_isinterrupts(const struct calls *c);

/* The track loses the CPU, and has it back. Handlers on a track of their own end as it does. */
void calls_out(struct calls *c);
void calls_in(struct calls *c, uint64_t time);

/* Writes a point of the same track, in time order with the starts and stops. */
void calls_pass(struct calls *c, struct str line);

/* Closes every open call as unfinished, at a gap, a reset or the end. */
void calls_break(struct calls *c);
void calls_free(struct calls *c);

#endif
