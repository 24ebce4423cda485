/*
 * One thread's state: its last instruction, and a stack of the sites at which it was called away
 * or interrupted. This file answers one question: can that thread go on at this address?
 */
#ifndef SITES_H
#define SITES_H

#include "trace/insn.h"
#include "trace/threads/cells.h"

enum {
	SITES_ODD = 2, /* the cost of a step that is possible but unusual */
	SITES_DEEPEST = 1 << 16,
	SITES_RECENT = 256
};

#define LOCATION_NO_OFF UINT32_MAX

/* What matters of an instruction. */
struct location {
	const struct function *function;
	uint64_t addr;
	uint32_t off;
	enum flow flow;
	bool indirect;
};

/* The first branch through a pointer that a thread's entry function made. */
struct launch {
	const struct function *target; /* or NULL */
	uint64_t addr, row;
	bool is_jump;
	bool repeated; /* that instruction ran again */
};

enum site_kind {
	SITE_ENTRY,  /* the bottom of a thread that was seen to begin */
	SITE_UNSEEN, /* the bottom of any other */
	SITE_CALL,
	SITE_INTERRUPT
};

struct site {
	struct cell cell;
	struct location location;
	enum site_kind kind;
	uint32_t depth;
	uint64_t row;  /* at which it was pushed */
	uint64_t sp;   /* as the code above this site began, or 0 */
	bool logged;   /* the trace has a mark for this interrupt */
	bool guessed;  /* this interrupt's handler is only assumed to be one */
	bool detoured; /* this interrupt's handler returned to a trampoline: see add_detour */
	bool unpaid;   /* this entry was taken for a wrapper, so its thread began at no cost */
	struct launch launch; /* of this entry */
	/* These are of the whole stack, up to and including this site. */
	bool in_handler;
	uint64_t assumed; /* the row at which an open handler was only assumed to be one, or 0 */
	/* The row of the latest open jump that may have begun a thread, or 0: see add_leap. */
	uint64_t leapt;
	bool leapt_in_handler;
	uint64_t hash;
};

struct sites {
	uint64_t row, sp; /* of the step that is being judged */
	struct cells heap;
	struct site *pushed[SITES_RECENT]; /* of this heap, by sites_slot of the site below */
	struct map branches; /* each call, or jump that was taken, with where it was seen to go */
	struct map run_ons; /* each function that was seen to run on into the next, with that one */
};

/* A thread's stack after a step, and how unlikely the step is. NULL if it cannot be. */
struct fit {
	struct site *stack;
	unsigned cost;
};

static inline struct site *
sites_below(const struct site *site)
{
	return (struct site *)site->cell.older;
}

/* A place in a table of SITES_RECENT things that were lately made from a site. */
static inline size_t
sites_slot(const struct site *site)
{
	return cells_mix(0, (uintptr_t)site) % SITES_RECENT;
}

static inline bool
sites_istaken(const struct location *from, const struct location *to)
{
	return from->function != to->function || !insn_steps(from->addr, to->addr);
}

static inline bool
sites_isindirectjump(const struct location *location)
{
	return location->flow == FLOW_JUMP && location->indirect;
}

void sites_learn(struct sites *s, const struct location *branch, const struct location *target);
void sites_learn_run_on(struct sites *s, const struct location *last, const struct location *next);

/* The interrupt whose handler `last` jumps out of, back into the interrupted code, or NULL. */
struct site *sites_jump_back(const struct sites *s, struct site *stack, const struct location *last,
    const struct location *to);
struct site *sites_bottom(struct sites *s, enum site_kind kind);
struct site *sites_push(
    struct sites *s, struct site *below, enum site_kind kind, const struct location *location);

/* The same, but hypotheses that push the same in one step mostly get one site between them. */
struct site *sites_push_shared(
    struct sites *s, struct site *below, enum site_kind kind, const struct location *location);

/* Sites are shared, so one is changed by way of a copy. */
struct site *sites_copy(struct sites *s, const struct site *site);

/*
 * False only if sites_follow cannot lead from the return `last` to `to`, on this stack or any part
 * of it. It rules out most waiting threads cheaply: 250 threads take 20% fewer instructions.
 */
bool sites_may_return(
    const struct site *stack, const struct location *last, const struct location *to);
struct fit sites_follow(
    struct sites *s, struct site *stack, const struct location *last, const struct location *to);

#endif
