/*
 * A hypothesis is one account of a CPU's trace so far: which thread runs, which wait, and how much
 * had to be assumed, as a cost. A switch looks like any other return, so at each return a
 * hypothesis forks into every account that could be true. The wrong ones soon meet a return that
 * they cannot explain, and grow dear.
 */
#ifndef HYPOTHESIS_H
#define HYPOTHESIS_H

#include "trace/threads/sites.h"

enum { HYPOTHESIS_MARGIN = 3 }; /* how much dearer than the best one may be, and be kept */

/* A thread. The one that the trace begins in is all zeros. */
struct thread {
	uint64_t born; /* the row at which it was first seen */
	const struct function *function;
	bool unseen; /* it was already running, so that function need not be its entry */
	bool leapt;  /* it was entered by a jump */
};

/* Hypotheses share these, so that each is tried once a step. */
struct waiter {
	struct cell cell;
	struct thread thread;
	struct site *stack;
	struct location last;
	uint64_t tried;       /* the row of the latest step at which it was tried */
	struct fit fit;       /* at that step */
	bool only_mid_switch; /* it fits only if it was interrupted in mid-switch */
};

/* From this row on, this thread runs, or a handler runs on top of it. */
struct turn {
	struct cell cell;
	uint64_t row, time;
	struct thread thread;
	bool in_handler;
	bool guess; /* another hypothesis, which has another thread here, was as good */
};

/* An address that a hypothesis has paid to assume something of. */
struct assumption {
	struct cell cell;
	const struct function *function;
	uint64_t addr;
	enum assumed {
		ASSUMED_SWITCH,
		ASSUMED_HANDLER,
		ASSUMED_EXIT,
		ASSUMED_IDLE,
		ASSUMED_DETOUR
	} what;
};

struct hypothesis {
	unsigned cost;
	struct turn *turn; /* the latest */
	struct site *stack;
	struct waiter **waiting; /* longest wait first; shared, so it never changes */
	size_t nwaiting;
	struct waiter *leaver; /* of a switch that `waiting` lacks until hypothesis_keep, or NULL */
	size_t woken;          /* the waiter that it replaces, if below nwaiting */
	struct assumption *assumptions;
	uint64_t hash;  /* of the waiters and assumptions, whatever their order and whoever waits */
	uint64_t lost;  /* returns that it could not explain */
	uint64_t entry; /* of the thread that began last */
	uint64_t paid;  /* the row of the last leap that it paid to keep inside a handler */
};

/* What an indirect jump has been seen to go back to. The later is the surer sign of a return. */
enum back { BACK_NONE, BACK_INTERRUPT, BACK_CALL };

/* From one instruction to the next, other than straight on. */
struct step {
	struct location last, to;
	uint64_t row, time; /* at which `to` takes over */
	enum { STEP_PLAIN, STEP_EXCEPTION, STEP_GAP, STEP_RESET } kind;
	uint64_t sp; /* at `to`, or 0 */
	bool to_handler;
	enum back back;
};

/* What the hypotheses of one CPU share. */
struct forks {
	struct sites sites;
	bool midway; /* some of the run was missed, so there may be threads that were never seen */
	bool marked; /* the trace marks its exceptions, so no handler need be assumed */
	ARRAY(struct hypothesis) next;
	unsigned most; /* a dearer fork is sure to be pruned, so it need not be made */
	struct waiter *leavers[SITES_RECENT]; /* of this heap, by sites_slot of their stacks */
};

struct hypothesis hypothesis_first(struct forks *f);

/* Adds to f->next each hypothesis that h leads to, the likeliest first. */
void hypothesis_step(struct forks *f, const struct hypothesis *h, const struct step *s);

/* Finishes a fork that has survived. Most do not, and so never copy the list of waiters. */
void hypothesis_keep(struct forks *f, struct hypothesis *h);

bool hypothesis_assumes(const struct hypothesis *h, enum assumed what, uint64_t addr);

/* The stack of the code that the trace began in, or NULL if that is gone. */
const struct site *hypothesis_boot(const struct hypothesis *h);

/* Whether a kernel with no idle thread waits in this function. */
bool hypothesis_idles_in(const struct hypothesis *h, const struct function *function);

/* Points h at copies of its cells in another heap. */
void hypothesis_move(struct hypothesis *h, struct cells *to);

#endif
