/*
 * Each step from one instruction to the next opens a call, closes some, or
 * does neither. One kind of step cannot be judged at once: a jump or return
 * that arrives at a function's first byte. The function that it leaves may be
 * over (a tail call, or a return and then an interrupt) or only interrupted (a
 * jump within it, or a return not taken). So that frame stays on the stack in
 * doubt, with its stop queued, until a later return lands in it or below it.
 */
#include "calls.h"

enum { MAXDOUBTS = 32, MAXSEARCH = 4096 }; /* frames in a row; frames looked through */

/* How control left a frame that is not the top one. */
enum left {
	CALLED,
	INTERRUPTED,
	JUMPED,   /* in doubt */
	RETURNED, /* in doubt */
	GONE      /* it has stopped, but frames above it have not */
};

#define NO_TICKET UINT64_MAX

struct frame {
	const struct function *function;
	uint64_t entry;  /* the address at which it began */
	uint64_t site;   /* of the instruction at which control left it */
	uint64_t ticket; /* of its stop, while that is queued in doubt */
	enum left left;
};

static bool
steps_to(uint64_t from, uint64_t to)
{
	return to - from == 2 || to - from == 4;
}

static bool
is_handler(const struct calls *c, uint64_t addr)
{
	return map_find(c->handlers, MAP_KEY(addr)) != NULL;
}

static void
learn_handler(struct calls *c, uint64_t addr)
{
	map_get(c->handlers, MAP_KEY(addr));
}

static struct frame *
top(const struct calls *c)
{
	return &c->stack.at[c->stack.n - 1];
}

static uint64_t
queue_stop(struct calls *c, size_t depth, enum callq_state state)
{
	return callq_push(&c->queue,
	    (struct callq_row){c->stack.at[depth].function, c->latest.end, 0, (uint32_t)depth,
		false, (unsigned char)state});
}

static void
settle(struct calls *c, struct frame *f, bool stopped)
{
	if (f->ticket == NO_TICKET)
		return;
	callq_settle(&c->queue, f->ticket, stopped);
	f->ticket = NO_TICKET;
	if (stopped)
		f->left = GONE;
}

/* With no more to go on, a frame has stopped unless a known handler ran next. */
static void
presume(struct calls *c, size_t depth)
{
	settle(c, &c->stack.at[depth], !is_handler(c, c->stack.at[depth + 1].entry));
}

/* Closes the frames above the first `keep`. Those that were waiting for control get `waiting`. */
static void
unwind(struct calls *c, size_t keep, enum callq_state top_state, enum callq_state waiting)
{
	for (bool first = true; c->stack.n > keep; c->stack.n--, first = false) {
		struct frame *f = top(c);

		if (!first)
			settle(c, f, true);
		if (first || f->left != GONE)
			queue_stop(c, c->stack.n - 1,
			    first                 ? top_state :
				f->left >= JUMPED ? CALLQ_STOP :
						    waiting);
	}
}

static void
enter(struct calls *c, const struct insn *next)
{
	*ARRAY_PUSH(c->stack) = (struct frame){next->function, next->addr, 0, NO_TICKET, CALLED};
	callq_push(&c->queue,
	    (struct callq_row){
		next->function, next->time, next->addr, 0, next->has_addr, CALLQ_START});
}

/* The number of frames up to the nearest one below the top that is surely open; 0 if none is. */
static size_t
anchor(const struct calls *c)
{
	size_t n = c->stack.n - 1;

	while (n > 0 && c->stack.at[n - 1].left >= JUMPED)
		n--;
	return n;
}

/* A long chain of tail calls must not grow the stack: its oldest link is taken as sure. */
static void
shorten_doubts(struct calls *c)
{
	size_t depth = anchor(c);
	struct frame *f;

	if (c->stack.n - depth <= MAXDOUBTS)
		return;
	/* Keep what a handler interrupted, and the handler's own entry. */
	if (is_handler(c, c->stack.at[depth + 1].entry))
		depth += 2;
	f = &c->stack.at[depth];
	settle(c, f, true);
	if (f->left != GONE)
		queue_stop(c, depth, CALLQ_STOP);
	for (c->stack.n--; depth < c->stack.n; depth++, f++) {
		f[0] = f[1];
		if (f->ticket != NO_TICKET)
			callq_move(&c->queue, f->ticket, (uint32_t)depth);
	}
}

/* Control leaves the top frame at `site`, and opens a new one. */
static void
leave(struct calls *c, enum left left, uint64_t site, const struct insn *next)
{
	top(c)->left = left;
	top(c)->site = site;
	if (left >= JUMPED)
		top(c)->ticket = queue_stop(c, c->stack.n - 1, CALLQ_DOUBT);
	enter(c, next);
	if (left >= JUMPED)
		shorten_doubts(c);
}

/* Control is back in the frame at `depth`. */
static void
resume(struct calls *c, size_t depth)
{
	settle(c, &c->stack.at[depth], false);
	unwind(c, depth + 1, CALLQ_STOP, c->has_flow ? CALLQ_UNFINISHED : CALLQ_STOP);
}

static void
replace(struct calls *c, const struct insn *next)
{
	unwind(c, c->stack.n - 1, CALLQ_STOP, CALLQ_STOP);
	enter(c, next);
}

/* Whether `next` is just where a frame that surely waits would go on. */
static bool
awaits(const struct frame *f, const struct insn *next)
{
	return f->function == next->function && next->has_addr &&
	    (steps_to(f->site, next->addr) || (f->left == INTERRUPTED && f->site == next->addr));
}

/* Resumes the frame, among the doubtful ones and their anchor, in which `next` lies. */
static bool
land_near(struct calls *c, const struct insn *next, bool exactly)
{
	size_t below = anchor(c);
	bool expected = below > 0 && awaits(&c->stack.at[below - 1], next);

	for (size_t depth = c->stack.n - 1; depth-- > below;) {
		const struct frame *f = &c->stack.at[depth];

		if (f->function != next->function || f->left == GONE ||
		    (f->left == RETURNED && !awaits(f, next)))
			continue;
		/* In recursion both can fit. */
		if (expected && !is_handler(c, f[1].entry))
			continue;
		if (c->latest.flow == FLOW_RET)
			learn_handler(c, f[1].entry);
		resume(c, depth);
		return true;
	}
	if (!expected &&
	    (exactly || below == 0 || c->stack.at[below - 1].function != next->function))
		return false;
	resume(c, below - 1);
	return true;
}

/* As after longjmp: resumes a frame further down. */
static bool
land_far(struct calls *c, const struct insn *next, bool exactly)
{
	for (size_t depth = c->stack.n - 1; depth-- > 0 && c->stack.n - depth <= MAXSEARCH;) {
		const struct frame *f = &c->stack.at[depth];

		if (f->function != next->function || f->left == GONE ||
		    (exactly && !awaits(f, next)))
			continue;
		c->lost += c->has_flow;
		resume(c, depth);
		return true;
	}
	return false;
}

/* A return to a caller that was never seen: the trace began below it, or threads were switched. */
static void
land_outside(struct calls *c, const struct insn *next)
{
	c->lost += anchor(c) > 0;
	unwind(c, 0, CALLQ_STOP, CALLQ_UNFINISHED);
	enter(c, next);
}

/* The frame whose jump was interrupted by the handler that is now returning; -1 if none seems so.
 */
static ptrdiff_t
interrupted_jumper(const struct calls *c, const struct insn *next)
{
	size_t below = anchor(c);
	ptrdiff_t nearest = -1;

	for (size_t depth = c->stack.n - 1; depth-- > below;) {
		const struct frame *f = &c->stack.at[depth];

		if (f->left == JUMPED && is_handler(c, f[1].entry))
			return (ptrdiff_t)depth;
		if (f->left == JUMPED && nearest < 0)
			nearest = (ptrdiff_t)depth;
	}
	return nearest >= 0 && c->stack.at[nearest].function == next->function ? nearest : -1;
}

static void
return_to_entry(struct calls *c, const struct insn *next)
{
	size_t below = anchor(c);
	const struct frame *waiting = below > 0 ? &c->stack.at[below - 1] : NULL;
	ptrdiff_t jumper;

	if (waiting != NULL && waiting->left == INTERRUPTED && awaits(waiting, next)) {
		resume(c, below - 1); /* a first instruction faulted, and runs again */
	} else if (is_handler(c, next->addr)) {
		leave(c, RETURNED, c->latest.addr, next);
	} else if ((jumper = interrupted_jumper(c, next)) >= 0) {
		learn_handler(c, c->stack.at[jumper + 1].entry);
		resume(c, (size_t)jumper);
		if (top(c)->function != next->function)
			leave(c, JUMPED, top(c)->site, next);
	} else if (waiting != NULL && waiting->left == INTERRUPTED &&
	    steps_to(waiting->site, next->addr)) {
		resume(c, below - 1); /* it was about to run on into the next function */
		replace(c, next);
	} else {
		leave(c, RETURNED, c->latest.addr, next);
	}
}

static void
after_return(struct calls *c, const struct insn *next, bool at_entry)
{
	if (at_entry) {
		return_to_entry(c, next);
		return;
	}
	if (land_near(c, next, false))
		return;
	if (next->function == c->latest.function && anchor(c) > 0)
		return; /* a jump through the link register */
	if (land_far(c, next, false))
		return;
	/* A branch in a table of vectors, or the end of a handler that came between a jump and its
	 * target. */
	if (next->flow == FLOW_JUMP ||
	    (c->stack.n > 1 && top(c)[-1].left == JUMPED && is_handler(c, top(c)->entry)))
		leave(c, RETURNED, c->latest.addr, next);
	else
		land_outside(c, next);
}

/* The instruction has no flow: an interrupt came, or it could not be read, or the trace has no
 * opcodes. */
static void
after_plain(struct calls *c, const struct insn *next, bool at_entry, bool stepped)
{
	bool same = next->function == c->latest.function;

	if (stepped) {
		replace(c, next);
		return;
	}
	if (!at_entry && !c->exception) {
		if (c->has_flow && same)
			return;
		if (land_near(c, next, c->has_flow || same) || same ||
		    land_far(c, next, c->has_flow))
			return;
		if (!c->has_flow && next->place == PLACE_INSIDE) {
			land_outside(c, next);
			return;
		}
	}
	if (c->has_flow && c->latest.has_addr && next->has_addr)
		learn_handler(c, next->addr);
	leave(c, c->has_flow ? INTERRUPTED : CALLED, c->latest.addr, next);
}

static void
judge(struct calls *c, const struct insn *next)
{
	const struct insn *last = &c->latest;
	bool same = next->function == last->function, at_entry;
	bool stepped = last->has_addr && next->has_addr && steps_to(last->addr, next->addr);

	/* A branch not taken; but a short return can skip a short call, to the place that awaits
	 * it. */
	if (same && stepped &&
	    !(last->flow == FLOW_RET && c->stack.n > 1 && top(c)[-1].left == CALLED &&
		top(c)[-1].site == last->addr + 2 && awaits(top(c) - 1, next)))
		return;
	if (c->exception && !stepped)
		learn_handler(c, next->addr);
	at_entry =
	    next->place == PLACE_ENTRY || (!same && next->has_addr && is_handler(c, next->addr));
	switch (last->flow) {
	case FLOW_CALL:
		/* Thumb-1 uses bl for a long branch within a function. */
		if (!same || next->place != PLACE_INSIDE)
			leave(c, CALLED, last->addr, next);
		break;
	case FLOW_RET: after_return(c, next, at_entry); break;
	case FLOW_JUMP:
		if (!same &&
		    (at_entry || next->place != PLACE_INSIDE ||
			!(land_near(c, next, false) || land_far(c, next, false))))
			leave(c, JUMPED, last->addr, next);
		break;
	case FLOW_NONE: after_plain(c, next, at_entry, stepped); break;
	}
}

void
calls_step(struct calls *c, const struct insn *next)
{
	const struct callq_row *doubt;

	if (c->stack.n >= CALLS_MAXDEPTH) {
		c->lost++;
		calls_break(c);
	}
	if (c->stack.n == 0)
		enter(c, next);
	else
		judge(c, next);
	c->latest = *next;
	c->has_flow |= next->flow != FLOW_NONE;
	c->exception = false;
	while (c->queue.rows.n > 0 && (doubt = callq_drain(&c->queue)) != NULL)
		presume(c, doubt->depth);
}

void
calls_break(struct calls *c)
{
	for (size_t depth = 0; depth + 1 < c->stack.n; depth++) {
		struct frame *f = &c->stack.at[depth];

		if (f->left == JUMPED)
			presume(c, depth);
		if (f->left == JUMPED)
			f->left = INTERRUPTED;
	}
	unwind(c, 0, CALLQ_UNFINISHED, CALLQ_UNFINISHED);
	callq_drain(&c->queue);
}
