/*
 * Each step from one instruction to the next opens a call, closes some, or
 * does neither. One kind of step cannot be judged at once: a return that arrives
 * at a function's first byte. An interrupt came, but the return may have been taken
 * before it, or not taken at all. So that frame is left in doubt.
 */
#include "trace/calls/calls.h"
#include "event/marks.h"

enum {
	MAXDOUBTS = 32,     /* consecutive returns in doubt */
	MAXDEPTH = 1 << 16, /* frames on the stack */
	FEW_JUMPS = 16,     /* in a row, that are searched and not indexed */
	MAXSEARCH = 4096    /* frames that land_far looks through */
};

#define NO_TICKET UINT64_MAX

static struct frame *
frames_top(const struct calls *c)
{
	return &c->stack.at[c->stack.n - 1];
}

/* Whether a frame that was left in this way is surely still open. */
static bool
is_waiting(enum left left)
{
	return left == CALLED || left == INTERRUPTED;
}

static bool
frames_is_handler(const struct calls *c, uint64_t addr)
{
	return map_find(c->handlers, MAP_KEY(addr)) != NULL;
}

static void
frames_learn_handler(struct calls *c, uint64_t addr)
{
	map_get(c->handlers, MAP_KEY(addr));
}

static uint64_t
queue_stop(struct calls *c, size_t depth, enum pending_state state)
{
	return pending_push(
	    &c->queue, (struct pending_row){.state = state, .time = c->latest.end, .depth = depth});
}

/* If the frame is in doubt, it is over, or else is still open. */
static void
settle(struct calls *c, struct frame *f, bool over)
{
	if (f->ticket == NO_TICKET)
		return;
	pending_settle(&c->queue, f->ticket, over);
	f->ticket = NO_TICKET;
	if (over)
		f->left = GONE;
}

/* Settles the frame at `depth`, and those that the same return would end. Returns the lowest. */
static size_t
settle_chain(struct calls *c, size_t depth, bool over)
{
	struct frame *at = c->stack.at;

	settle(c, &at[depth], over);
	while (depth > 0 && at[depth - 1].left == JUMPED && at[depth - 1].ticket != NO_TICKET)
		settle(c, &at[--depth], over);
	return depth;
}

/* Whether the frame at `depth` came from a tail call, so that its return ends the one below. */
static bool
was_tail_called(const struct calls *c, size_t depth)
{
	const struct frame *f = &c->stack.at[depth];

	return depth > 0 && f[-1].left == JUMPED && !frames_is_handler(c, f->entry);
}

/* The depth at which the top frame's chain begins. */
static size_t
frames_chain(const struct calls *c)
{
	size_t depth = c->stack.n - 1;

	while (was_tail_called(c, depth))
		depth--;
	return depth;
}

/* Closes the frames above the first `keep`. Those that were waiting for control get `waiting`. */
static void
frames_unwind(
    struct calls *c, size_t keep, enum pending_state top_state, enum pending_state waiting)
{
	enum pending_state state = top_state; /* a whole chain ends in the same way */

	if (c->stack.n > keep)
		queue_stop(c, --c->stack.n, state);
	while (c->stack.n > keep) {
		size_t depth = --c->stack.n;
		struct frame *f = &c->stack.at[depth];

		settle(c, f, true);
		if (f->left == GONE)
			continue;
		if (f->left == RETURNED)
			state = PENDING_STOP;
		else if (state != waiting && !was_tail_called(c, depth + 1))
			state = waiting;
		queue_stop(c, depth, state);
	}
}

/*
 * Where a function first jumped from, in a long run of jumps. That frame may since have ended.
 * To search a run of 10,000 took pccalls 9 to 16 times the instructions.
 */
static size_t *
jumper_depth(struct calls *c, size_t run, const struct function *function)
{
	uintptr_t key[] = {run, (uintptr_t)function};

	if (c->jumpers == NULL) {
		c->jumpers = mem_zeroed(1, sizeof *c->jumpers);
		*c->jumpers = (struct map)MAP(size_t, MAP_UNLIMITED);
	}
	return map_get(c->jumpers, MAP_KEY(key));
}

/* Whether the function is one of those whose jumps led to the frame at `depth`. */
static bool
jumped_to(struct calls *c, size_t depth, const struct function *function)
{
	size_t run = c->stack.at[depth].run, i;

	for (i = run; i < depth && i < run + FEW_JUMPS; i++)
		if (c->stack.at[i].function == function)
			return true;
	if (i == depth)
		return false;
	i = *jumper_depth(c, run, function);
	return i >= run && i < depth && c->stack.at[i].function == function;
}

/* The frame at `depth` has just been put there. */
static void
frames_link(struct calls *c, size_t depth)
{
	struct frame *f = &c->stack.at[depth];

	f->run = depth > 0 && f[-1].left == JUMPED ? f[-1].run : depth;
	if (depth - f->run > FEW_JUMPS && !jumped_to(c, depth - 1, f[-1].function))
		*jumper_depth(c, f->run, f[-1].function) = depth - 1;
}

static void
frames_enter(struct calls *c, const struct insn *next)
{
	struct pending_row start = {
	    .state = PENDING_START,
	    .time = next->time,
	    .entry = {next->function, next->addr, next->has_addr, next->is_piece},
	};

	*ARRAY_PUSH(c->stack) = (struct frame){
	    .function = next->function, .entry = next->addr, .ticket = NO_TICKET, .left = CALLED};
	frames_link(c, c->stack.n - 1);
	pending_place(&c->queue);
	pending_push(&c->queue, start);
}

/* The number of frames up to the nearest one below the top that is surely open; 0 if none is. */
static size_t
frames_anchor(const struct calls *c)
{
	size_t n = c->stack.n - 1;

	while (n > 0 && !is_waiting(c->stack.at[n - 1].left))
		n--;
	return n;
}

/* Interrupts that follow one another must not grow the stack: the oldest return is taken as sure.
 */
static void
shorten_doubts(struct calls *c)
{
	struct frame *at = c->stack.at;
	size_t oldest = 0, returns = 0, to;

	for (size_t depth = c->stack.n - 1; depth-- > 0 && !is_waiting(at[depth].left);) {
		if (at[depth].left == GONE ||
		    (at[depth].left == RETURNED && at[depth].ticket != NO_TICKET)) {
			oldest = depth;
			returns++;
		}
	}
	if (returns <= MAXDOUBTS)
		return;
	to = settle_chain(c, oldest, true);
	for (size_t from = oldest + 1; from < c->stack.n; from++, to++) {
		at[to] = at[from];
		frames_link(c, to);
		if (at[to].ticket != NO_TICKET)
			pending_setdepth(&c->queue, at[to].ticket, to);
	}
	c->stack.n = to;
}

/*
 * Whether a jump goes round a loop of tail calls. The top frame can then end, so that the chain
 * stops growing: earlier frames of the two functions cover all that follows.
 */
static bool
is_looping(struct calls *c, const struct insn *next)
{
	const struct frame *top = frames_top(c);

	return jumped_to(c, c->stack.n - 1, top->function) &&
	    jumped_to(c, c->stack.n - 1, next->function) && !frames_is_handler(c, top->entry) &&
	    !frames_is_handler(c, next->addr);
}

/* Control leaves the top frame at `site`, and opens a new one. */
static void
frames_leave(struct calls *c, enum left left, uint64_t site, const struct insn *next)
{
	frames_top(c)->left = left;
	frames_top(c)->site = site;
	if (left == JUMPED && is_looping(c, next))
		queue_stop(c, --c->stack.n, PENDING_STOP);
	if (left == RETURNED)
		for (size_t depth = c->stack.n, first = frames_chain(c); depth-- > first;)
			c->stack.at[depth].ticket = queue_stop(c, depth, PENDING_DOUBT);
	frames_enter(c, next);
	if (left == RETURNED)
		shorten_doubts(c);
}

/* Control is back in the frame at `depth`. `waiting` is as for frames_unwind. */
static void
frames_resume(struct calls *c, size_t depth, enum pending_state waiting)
{
	settle_chain(c, depth, false);
	frames_unwind(c, depth + 1, PENDING_STOP, waiting);
}

/* Writes what is sure, and presumes the oldest doubts while over `most` rows wait. */
static void
frames_flush(struct calls *c, size_t most)
{
	struct pending_row *doubt;

	/* With no more to go on, a return was taken unless a known handler ran next. */
	while ((doubt = pending_drain(&c->queue, most)) != NULL)
		settle_chain(
		    c, doubt->depth, !frames_is_handler(c, c->stack.at[doubt->depth + 1].entry));
}

void
calls_break(struct calls *c)
{
	frames_unwind(c, 0, PENDING_UNFINISHED, PENDING_UNFINISHED);
	pending_place(&c->queue);
	frames_flush(c, 0);
}

/* Whether `next` is exactly where the frame would resume after a call or an interrupt. */
static bool
awaits(const struct frame *f, const struct insn *next)
{
	return f->function == next->function && next->has_addr &&
	    (insn_steps(f->site, next->addr) || (f->left == INTERRUPTED && f->site == next->addr));
}

/* Resumes the frame in which `next` lies: one in doubt, or the surely open one below those. */
static bool
land_near(struct calls *c, const struct insn *next, bool exactly)
{
	size_t below = frames_anchor(c);
	bool expected = below > 0 && awaits(&c->stack.at[below - 1], next);

	for (size_t depth = c->stack.n - 1; depth-- > below;) {
		const struct frame *f = &c->stack.at[depth];

		if (f->function != next->function || f->left == GONE ||
		    (f->left == RETURNED && !awaits(f, next)))
			continue;
		/* In recursion the surely open frame can fit too. It wins, unless a handler ran. */
		if (expected && !frames_is_handler(c, f[1].entry))
			continue;
		if (c->latest.flow == FLOW_RET)
			frames_learn_handler(c, f[1].entry);
		frames_resume(c, depth, PENDING_STOP);
		return true;
	}
	if (!expected &&
	    (exactly || below == 0 || c->stack.at[below - 1].function != next->function))
		return false;
	frames_resume(c, below - 1, PENDING_STOP);
	return true;
}

/* Whether a handler is open above the frame at `depth`. */
static bool
is_interrupted(const struct calls *c, size_t depth)
{
	while (++depth < c->stack.n)
		if (frames_is_handler(c, c->stack.at[depth].entry))
			return true;
	return false;
}

/* Resumes a frame further down. That is longjmp, or, out of a handler, a context switch. */
static bool
land_far(struct calls *c, const struct insn *next, bool exactly)
{
	for (size_t depth = c->stack.n - 1; depth-- > 0 && c->stack.n - depth <= MAXSEARCH;) {
		const struct frame *f = &c->stack.at[depth];
		bool switched;

		if (f->function != next->function || f->left == GONE ||
		    (exactly && !awaits(f, next)))
			continue;
		switched = c->has_flow && depth < frames_anchor(c) && is_interrupted(c, depth);
		c->lost += switched;
		frames_resume(c, depth, switched ? PENDING_UNFINISHED : PENDING_STOP);
		return true;
	}
	return false;
}

/* A return to a caller that was never seen: the trace began below it, or threads were switched. */
static void
land_outside(struct calls *c, const struct insn *next)
{
	if (frames_anchor(c) > 0)
		c->lost++;
	else if (c->stack.at[0].entry == c->origin.addr)
		c->origin.kind = ORIGIN_MIDWAY; /* reset code has no caller */
	frames_unwind(c, 0, PENDING_STOP, PENDING_UNFINISHED);
	frames_enter(c, next);
}

/* The frame whose jump the returning handler interrupted; -1 if there seems to be none. */
static ptrdiff_t
interrupted_jumper(const struct calls *c, const struct insn *next)
{
	size_t below = frames_anchor(c);
	ptrdiff_t nearest = -1;

	for (size_t depth = c->stack.n - 1; depth-- > below;) {
		const struct frame *f = &c->stack.at[depth];

		if (f->left == JUMPED && frames_is_handler(c, f[1].entry))
			return (ptrdiff_t)depth;
		if (f->left == JUMPED && nearest < 0)
			nearest = (ptrdiff_t)depth;
	}
	return nearest >= 0 && c->stack.at[nearest].function == next->function ? nearest : -1;
}

static void
return_to_entry(struct calls *c, const struct insn *next)
{
	size_t below = frames_anchor(c);
	bool interrupted = below > 0 && c->stack.at[below - 1].left == INTERRUPTED;
	bool handler = frames_is_handler(c, next->addr);
	ptrdiff_t jumper = handler ? -1 : interrupted_jumper(c, next);

	if (interrupted && awaits(&c->stack.at[below - 1], next)) {
		frames_resume(
		    c, below - 1, PENDING_STOP); /* a first instruction faulted, and runs again */
	} else if (jumper >= 0) {
		frames_learn_handler(c, c->stack.at[jumper + 1].entry);
		frames_resume(c, (size_t)jumper, PENDING_STOP);
		if (frames_top(c)->function != next->function)
			frames_leave(c, JUMPED, frames_top(c)->site, next);
	} else if (!handler && below > 0 && insn_steps(c->stack.at[below - 1].site, next->addr)) {
		frames_resume(
		    c, below - 1, PENDING_STOP); /* it was about to run on into the next function */
		frames_leave(c, JUMPED, frames_top(c)->site, next);
	} else {
		frames_leave(c, RETURNED, c->latest.addr, next);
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
	if (next->function == c->latest.function && frames_anchor(c) > 0)
		return; /* a jump through the link register */
	if (land_far(c, next, false))
		return;
	/* A branch in a vector table, or the end of a handler that interrupted a jump. */
	if (next->flow == FLOW_JUMP ||
	    (c->stack.n > 1 && frames_top(c)[-1].left == JUMPED &&
		frames_is_handler(c, frames_top(c)->entry)))
		frames_leave(c, RETURNED, c->latest.addr, next);
	else
		land_outside(c, next);
}

/*
 * The last instruction is no known call, return or jump: an interrupt came, or it
 * could not be read, or the trace has no opcodes.
 */
static void
after_plain(struct calls *c, const struct insn *next, bool at_entry, bool stepped)
{
	bool same = next->function == c->latest.function;

	/* A handler that lies just after the interrupted instruction looks like the next one. */
	if (stepped && !frames_is_handler(c, next->addr)) {
		frames_leave(c, JUMPED, c->latest.addr, next);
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
		frames_learn_handler(c, next->addr);
	frames_leave(c, c->has_flow ? INTERRUPTED : CALLED, c->latest.addr, next);
}

/* A return can land just after itself, when a 2-byte call lies between, and so look not taken. */
static bool
returns_past_call(const struct calls *c, const struct insn *next)
{
	const struct frame *caller;

	if (c->latest.flow != FLOW_RET || c->stack.n < 2)
		return false;
	caller = frames_top(c) - 1;
	return caller->left == CALLED && caller->site == c->latest.addr + 2 && awaits(caller, next);
}

static void
judge(struct calls *c, const struct insn *next)
{
	const struct insn *last = &c->latest;
	bool same = next->function == last->function, at_entry;
	enum flow flow = last->flow;
	bool stepped = last->has_addr && next->has_addr && insn_steps(last->addr, next->addr);

	if (same && stepped && !returns_past_call(c, next))
		return; /* the next instruction in line, as after a branch not taken */
	if (c->away && same && next->has_addr && next->addr == last->addr &&
	    last->flow == FLOW_NONE)
		return; /* it faulted, and runs again after a handler on another track */
	if (c->exception && !stepped)
		frames_learn_handler(c, next->addr);
	at_entry = next->place == PLACE_ENTRY ||
	    (!same && next->has_addr && frames_is_handler(c, next->addr));
	if (c->away && !c->exception && last->flow == FLOW_NONE && !stepped && at_entry)
		flow = FLOW_JUMP; /* a handler on another track ended by jumping here */
	switch (flow) {
	case FLOW_CALL:
		/* Thumb-1 uses bl for a long branch within a function. */
		if (!same || next->place != PLACE_INSIDE)
			frames_leave(c, CALLED, last->addr, next);
		break;
	case FLOW_RET: after_return(c, next, at_entry); break;
	case FLOW_JUMP:
		if (!same &&
		    (at_entry || next->place != PLACE_INSIDE ||
			!(land_near(c, next, false) || land_far(c, next, false))))
			frames_leave(c, JUMPED, last->addr, next);
		break;
	default: after_plain(c, next, at_entry, stepped); break;
	}
}

/* Whether a handler is returning, and can only have interrupted the bottom frame. */
static bool
returns_to_bottom(const struct calls *c)
{
	return c->latest.flow == FLOW_RET && c->stack.n > 1 && c->stack.at[0].left != CALLED &&
	    c->stack.at[0].left != GONE && frames_anchor(c) <= 1;
}

bool
calls_isinterrupts(const struct calls *c)
{
	return str_eq(str_afterlast(c->queue.to.track, '/'), STR(TRACK_INTERRUPTS));
}

/* Whether the outermost handler has returned, and the CPU takes the next exception at once. */
static bool
is_tail_chain(const struct calls *c)
{
	return c->exception && c->latest.flow == FLOW_RET && c->stack.n > 0 &&
	    calls_isinterrupts(c) && frames_chain(c) == 0;
}

void
calls_step(struct calls *c, const struct insn *next, const struct source *source)
{
	if (insn_isreset(&c->origin, &c->latest, next) && !returns_to_bottom(c)) {
		c->resets++;
		calls_break(c);
	} else if (c->stack.n >= MAXDEPTH) {
		c->lost++;
		calls_break(c);
	} else if (is_tail_chain(c)) {
		calls_out(c);
	}
	/* A trampoline that preempted a thread resumes inside a function, which is no handler. */
	if (c->stack.n == 0 && c->exception && c->away &&
	    (next->place != PLACE_INSIDE || next->flow == FLOW_JUMP))
		frames_learn_handler(c, next->addr);
	if (c->stack.n == 0)
		frames_enter(c, next);
	else
		judge(c, next);
	c->latest = *next;
	c->has_flow |= next->flow != FLOW_NONE;
	c->exception = c->away = false;
	if (c->queue.unplaced > 0)
		pending_place(&c->queue);
	if (source != NULL)
		pending_source(&c->queue, next->time, source);
	if (c->queue.rows.n > 0)
		frames_flush(c, PENDING_MOST);
}

void
calls_out(struct calls *c)
{
	c->away = true;
	if (!calls_isinterrupts(c))
		return;
	if (c->latest.flow == FLOW_RET || c->latest.flow == FLOW_JUMP)
		frames_unwind(c, 0, PENDING_STOP, PENDING_STOP);
	else
		frames_unwind(c, 0, PENDING_UNFINISHED, PENDING_UNFINISHED);
}

void
calls_in(struct calls *c, uint64_t time)
{
	c->back = time;
	c->away = true;
	c->exception = calls_isinterrupts(c);
	if (c->latest.function == NULL) /* a thread's entry or a handler, and no reset code */
		c->origin.kind = ORIGIN_MIDWAY;
}

void
calls_pass(struct calls *c, struct str line)
{
	pending_pass(&c->queue, line);
	if (c->stack.n == 0)
		pending_place(&c->queue);
	frames_flush(c, PENDING_MOST);
}

void
calls_free(struct calls *c)
{
	mem_free(c->stack.at);
	if (c->jumpers != NULL)
		map_free(c->jumpers);
	mem_free(c->jumpers);
	pending_free(&c->queue);
}
