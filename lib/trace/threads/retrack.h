/* Writes one CPU's rows on the tracks of its threads, with the sched marks between. */
#ifndef RETRACK_H
#define RETRACK_H

#include "trace/threads/hypothesis.h"

/* Where an instruction is. Any other row has no function. */
struct retrack_place {
	const struct function *function;
	uint32_t off;
	bool calls;
};

struct retrack {
	struct sink sink;
	struct str cpu, unit; /* the track and the clock of the input */
	struct str track;     /* of the next row */
	struct map threads;   /* their tracks, by birth */
	struct map names;     /* that are in use, with a count of namesakes */
	struct str interrupts;
	struct str doubted; /* the track of the thread that ran last, if that was a guess */
	uint64_t guesses, unseen;
	struct map guessed;          /* by track, how many rows are in turns that were a guess */
	uint64_t *guessing;          /* that count, while this turn is one */
	struct str idle, waiter;     /* the tracks of a wait, and of the thread that blocked last */
	struct retrack_place latest; /* of this thread */
	uint32_t loop_end;           /* the offset at which the wait first branched back */
};

/* `cpu` and `unit` must outlive it. */
void retrack_init(struct retrack *r, struct sink sink, struct str cpu, struct str unit);

/* Adds a row that was read to `held`, in a form that retrack_put takes off it again. An instruction
 * comes with its insn, and any other row with NULL. */
void retrack_hold(struct buf *held, const struct ev *e, const struct insn *insn);
void retrack_put(struct retrack *r, struct str *held, const struct hypothesis *best);

/* Later rows are of this turn. */
void retrack_turn(struct retrack *r, const struct turn *turn);
void retrack_free(struct retrack *r);

#endif
