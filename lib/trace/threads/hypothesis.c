#include "trace/threads/hypothesis.h"

/* What each assumption costs. */
enum {
	NEW_THREAD = 1,
	NEW_EXIT = 1,           /* that this jump ends a handler */
	NEW_SWITCH = SITES_ODD, /* that this return is one that switches threads */
	NEW_HANDLER = SITES_ODD,
	NEW_DETOUR = NEW_THREAD + 1,
	MID_SWITCH = 1,          /* each half of a switch that was interrupted */
	NESTED_LEAP = SITES_ODD, /* that a handler is interrupted after a leap, and yet goes on */
	UNSEEN_THREAD = 3,
	MISSED_THREAD = 5, /* the same, though the trace has the whole run */
	LOST = 8
};

enum { MAXWAITING = 1024 }; /* beyond this, the thread that has waited longest is forgotten */

_Static_assert(MAXWAITING * sizeof(struct waiter *) < CELLS_BLOCK, "a list must fit in a block");

#define NOBODY SIZE_MAX

struct hypothesis
hypothesis_first(struct forks *f)
{
	struct turn *turn = cells_new(&f->sites.heap, sizeof *turn);

	*turn = (struct turn){0};
	return (struct hypothesis){.turn = turn, .stack = sites_bottom(&f->sites, SITE_UNSEEN)};
}

bool
hypothesis_assumes(const struct hypothesis *h, enum assumed what, uint64_t addr)
{
	for (const struct assumption *a = h->assumptions; a != NULL;
	     a = (const struct assumption *)a->cell.older)
		if (a->addr == addr && a->what == what)
			return true;
	return false;
}

static void
assume(struct forks *f, struct hypothesis *h, enum assumed what, const struct location *location)
{
	struct assumption *a;

	if (hypothesis_assumes(h, what, location->addr))
		return;
	a = cells_new(&f->sites.heap, sizeof *a);
	*a = (struct assumption){
	    {(struct cell *)h->assumptions, NULL}, location->function, location->addr, what};
	h->assumptions = a;
	h->hash += cells_mix(cells_mix(1, location->addr), what);
}

static uint64_t
hash_of(const struct waiter *w)
{
	return cells_mix(w->stack->hash, w->last.addr);
}

/* Adds a fork of h, in which `thread` runs from this step on. */
static struct hypothesis *
add(struct forks *f, const struct hypothesis *h, const struct step *s, struct thread thread,
    struct fit fit)
{
	struct hypothesis *next = ARRAY_PUSH(f->next);

	*next = *h;
	next->cost += fit.cost;
	next->stack = fit.stack;
	f->most = MIN(f->most, next->cost + HYPOTHESIS_MARGIN);
	if (thread.born != h->turn->thread.born || fit.stack->in_handler != h->turn->in_handler) {
		next->turn = cells_new(&f->sites.heap, sizeof *next->turn);
		*next->turn = (struct turn){
		    {&h->turn->cell, NULL}, s->row, s->time, thread, fit.stack->in_handler, false};
	}
	return next;
}

/* h's running thread, as it would wait from this step on. */
static struct waiter *
leaver_of(struct forks *f, const struct hypothesis *h, const struct step *s)
{
	struct waiter **slot = &f->leavers[sites_slot(h->stack)], *w = *slot;
	const struct thread *thread = &h->turn->thread;

	if (w == NULL || w->stack != h->stack || w->last.addr != s->last.addr ||
	    w->last.flow != s->last.flow || w->thread.born != thread->born ||
	    w->thread.unseen != thread->unseen || w->thread.leapt != thread->leapt) {
		*slot = cells_new(&f->sites.heap, sizeof *w);
		**slot = (struct waiter){.thread = *thread, .stack = h->stack, .last = s->last};
	}
	return *slot;
}

/* Adds a fork in which h's thread waits, and `thread` runs: waiter `woken`, or a new thread. */
static void
add_switch(struct forks *f, const struct hypothesis *h, const struct step *s, struct thread thread,
    struct fit fit, size_t woken)
{
	struct hypothesis *next = add(f, h, s, thread, fit);

	next->leaver = leaver_of(f, h, s);
	next->woken = woken == NOBODY && h->nwaiting == MAXWAITING ? 0 : woken;
	next->hash += hash_of(next->leaver);
	if (next->woken != NOBODY)
		next->hash -= hash_of(h->waiting[next->woken]);
}

void
hypothesis_keep(struct forks *f, struct hypothesis *h)
{
	struct waiter **old = h->waiting;
	size_t before, after;

	if (h->leaver == NULL)
		return;
	before = MIN(h->woken, h->nwaiting);
	after = before < h->nwaiting ? h->nwaiting - before - 1 : 0;
	h->nwaiting = before + after + 1;
	h->waiting = cells_new(&f->sites.heap, h->nwaiting * sizeof(struct waiter *));
	if (before > 0)
		memcpy(h->waiting, old, before * sizeof(struct waiter *));
	if (after > 0)
		memcpy(h->waiting + before, old + before + 1, after * sizeof(struct waiter *));
	h->waiting[before + after] = h->leaver;
	h->leaver = NULL;
}

/*
 * Whether this instruction leads up to a return that switches. An interrupt there may find the
 * stacks already swapped: the thread that left then never runs the rest, and another does.
 */
static bool
is_mid_switch(const struct hypothesis *h, const struct location *location)
{
	for (const struct assumption *a = h->assumptions; a != NULL;
	     a = (const struct assumption *)a->cell.older)
		if (a->what == ASSUMED_SWITCH && a->function == location->function &&
		    a->addr >= location->addr)
			return true;
	return false;
}

static void
try_waiter(struct forks *f, struct waiter *w, const struct step *s)
{
	w->tried = s->row;
	w->fit.stack = NULL;
	if (!sites_may_return(w->stack, &w->last, &s->to))
		return;
	w->fit = sites_follow(&f->sites, w->stack, &w->last, &s->to);
	w->only_mid_switch = w->fit.stack == NULL && w->stack->kind == SITE_INTERRUPT;
	if (w->only_mid_switch) {
		w->fit = sites_follow(&f->sites, sites_below(w->stack), &w->last, &s->to);
		w->fit.cost += MID_SWITCH;
	}
}

/* Whether w can go on at this step, as w->fit then says. */
static inline bool
can_resume(struct forks *f, const struct hypothesis *h, struct waiter *w, const struct step *s)
{
	if (w->tried != s->row)
		try_waiter(f, w, s);
	return w->fit.stack != NULL &&
	    (!w->only_mid_switch || is_mid_switch(h, &w->stack->location));
}

/* How far sp is below the stack's top frame. A call that only now arrives has no frame yet. */
static uint64_t
distance(const struct site *stack, const struct step *s)
{
	if (stack != NULL && stack->kind == SITE_CALL && stack->row == s->row)
		stack = sites_below(stack);
	return stack == NULL || s->sp == 0 || stack->sp < s->sp ? UINT64_MAX : stack->sp - s->sp;
}

/*
 * Stacks grow down and do not overlap, so of the threads that fit, the one with the nearest frame
 * above sp is running. Returns that waiter, h->nwaiting for h's own thread, or NOBODY.
 */
static size_t
owner_of_sp(struct forks *f, const struct hypothesis *h, const struct step *s, struct fit stay)
{
	uint64_t least = distance(stay.stack, s);
	size_t owner = least != UINT64_MAX ? h->nwaiting : NOBODY;

	/* The newest wins a tie, as it has taken over the stack of a thread that has ended. */
	for (size_t i = h->nwaiting; s->sp != 0 && i-- > 0;) {
		struct waiter *w = h->waiting[i];
		uint64_t own = can_resume(f, h, w, s) ? distance(w->fit.stack, s) : UINT64_MAX;

		if (own < least) {
			least = own;
			owner = i;
		}
	}
	return owner;
}

/* Whether a thread with this entry waits in that function itself, as none does in a wrapper. */
static bool
waits_in_entry(const struct hypothesis *h, const struct function *entry)
{
	for (size_t i = 0; i < h->nwaiting; i++) {
		const struct site *top = h->waiting[i]->stack;

		if (h->waiting[i]->thread.function == entry && top->depth == 1 &&
		    top->kind == SITE_INTERRUPT && sites_below(top)->launch.target == NULL)
			return true;
	}
	return false;
}

/*
 * Were each start in a wrapper to cost, a hypothesis that takes the wrapper for a handler, and pays
 * once, would win. So a thread that begins where the last one did is free, until its entry returns.
 */
static void
add_thread(struct forks *f, struct hypothesis h, const struct step *s)
{
	struct site *entry = sites_bottom(&f->sites, SITE_ENTRY);

	entry->location = s->to;
	entry->unpaid =
	    h.entry == s->to.addr && !h.stack->guessed && !waits_in_entry(&h, s->to.function);
	h.entry = s->to.addr;
	add_switch(f, &h, s, (struct thread){.born = s->row, .function = s->to.function},
	    (struct fit){entry, entry->unpaid ? 0 : NEW_THREAD}, NOBODY);
}

/*
 * A handler may return to a trampoline, which can switch threads by a call, and ends by raising an
 * exception that returns to the interrupted code. Adds a fork in which that is all the handler's.
 */
static void
add_detour(struct forks *f, const struct hypothesis *h, const struct step *s, unsigned cost)
{
	struct site *stack = sites_copy(&f->sites, h->stack);

	stack->detoured = true;
	assume(f, add(f, h, s, h->turn->thread, (struct fit){stack, cost}), ASSUMED_DETOUR, &s->to);
}

/* Adds a fork for each other thread that this return could lead to. False if sp rules out h's. */
static bool
add_switches(
    struct forks *f, struct hypothesis h, const struct step *s, bool is_switch, struct fit stay)
{
	struct thread unseen = {.born = s->row, .function = s->to.function, .unseen = true};
	size_t owner = owner_of_sp(f, &h, s, stay);
	unsigned unseen_cost = f->midway ? UNSEEN_THREAD : MISSED_THREAD;

	if (owner == h.nwaiting && s->to.off != 0)
		return true;
	h.cost += is_switch ? 0 : NEW_SWITCH;
	if (h.cost > f->most)
		return s->to.off == 0 || owner == NOBODY;
	if (!is_switch)
		assume(f, &h, ASSUMED_SWITCH, &s->last);
	for (size_t i = 0; i < h.nwaiting; i++) {
		struct waiter *w = h.waiting[i];

		if (can_resume(f, &h, w, s) && (owner == NOBODY || owner == i) &&
		    h.cost + w->fit.cost <= f->most)
			add_switch(f, &h, s, w->thread, w->fit, i);
	}
	if (s->to.off == 0)
		add_thread(f, h, s);
	else if (owner != NOBODY)
		return false;
	/* The rest of an interrupted switch belongs to no thread, so it counts as a handler. */
	if (is_switch && s->to.off != 0 && is_mid_switch(&h, &s->to))
		add(f, &h, s, h.turn->thread,
		    (struct fit){
			sites_push(&f->sites, h.stack, SITE_INTERRUPT, &s->last), MID_SWITCH});
	if ((is_switch || h.stack->kind == SITE_INTERRUPT) && (f->midway || s->to.off != 0) &&
	    h.cost + unseen_cost <= f->most)
		add_switch(f, &h, s, unseen,
		    (struct fit){sites_bottom(&f->sites, SITE_UNSEEN), unseen_cost}, NOBODY);
	return true;
}

/* Handlers that follow one another all return at once. This is what lies below them. */
struct chain {
	const struct site *stack;
	const struct location *last; /* the instruction that they interrupted */
	bool is_switch;              /* one of the returns is known to switch threads */
};

static struct chain
below_chain(const struct hypothesis *h, const struct location *last)
{
	struct chain c = {h->stack, last, false};

	for (; c.last->flow == FLOW_RET; c.stack = sites_below(c.stack)) {
		c.is_switch |= hypothesis_assumes(h, ASSUMED_SWITCH, c.last->addr);
		if (c.stack->kind != SITE_INTERRUPT)
			break;
		c.last = &c.stack->location;
	}
	return c;
}

/* Adds a fork in which the return was followed by a handler that has not been seen before. */
static void
add_handler(struct forks *f, const struct hypothesis *h, const struct step *s)
{
	struct site *stack = sites_push(&f->sites, h->stack, SITE_INTERRUPT, &s->last);

	stack->assumed = s->row;
	stack->guessed = true;
	stack->hash = cells_mix(stack->hash, ASSUMED_HANDLER);
	assume(f, add(f, h, s, h->turn->thread, (struct fit){stack, NEW_HANDLER}), ASSUMED_HANDLER,
	    &s->to);
}

/*
 * A handler that interrupted a kernel's idle loop need not return: it can jump to the loop's start.
 * That looks like a tail call of the interrupted function, until the next return. Adds a fork in
 * which the handler is over, and returns whether h is already sure of that.
 */
static bool
add_exit(struct forks *f, struct hypothesis *h, const struct step *s, const struct site *left)
{
	bool sure = hypothesis_assumes(h, ASSUMED_EXIT, s->last.addr);
	struct fit fit = {sites_below(left), sure ? 0 : NEW_EXIT};
	struct hypothesis *next = add(f, h, s, h->turn->thread, fit);

	assume(f, next, ASSUMED_EXIT, &s->last);
	assume(f, next, ASSUMED_IDLE, &left->location);
	/* Unless nesting costs something, a long wait's forks crowd out the right one. */
	h->cost += fit.stack->in_handler ? NEW_EXIT : 0;
	return sure;
}

static void
add_restart(struct forks *f, const struct hypothesis *h, const struct step *s)
{
	struct fit fit = {sites_bottom(&f->sites, SITE_UNSEEN), 0};
	struct hypothesis *next;

	if (s->kind == STEP_GAP) {
		add(f, h, s, h->turn->thread, fit);
		return;
	}
	next = add(f, h, s, (struct thread){0}, fit);
	while (next->nwaiting > 0)
		next->hash -= hash_of(next->waiting[--next->nwaiting]);
}

static void
add_interrupt(struct forks *f, const struct hypothesis *h, const struct step *s)
{
	struct site *stack = sites_push_shared(&f->sites, h->stack, SITE_INTERRUPT, &s->last);

	stack->logged = s->kind == STEP_EXCEPTION;
	stack->guessed = !s->to_handler;
	if (stack->leapt_in_handler && stack->leapt > h->paid && s->last.flow != FLOW_RET)
		add(f, h, s, h->turn->thread, (struct fit){stack, NESTED_LEAP})->paid =
		    stack->leapt;
	else
		add(f, h, s, h->turn->thread, (struct fit){stack, 0});
}

/*
 * A leap is an indirect jump to a function that may be a kernel's way into a thread. It comes from
 * startup code that has a caller, or from a handler in a trace that does not label their exits.
 */
static bool
is_leap(
    const struct forks *f, const struct hypothesis *h, const struct step *s, const struct chain *c)
{
	if (!sites_isindirectjump(c->last) || s->to.off != 0 || c->last->off == LOCATION_NO_OFF)
		return false;
	if (c->stack->in_handler)
		return !f->marked && c->stack->assumed == 0;
	if (f->midway || h->turn->thread.born != 0 || h->nwaiting > 0 || c->stack->depth == 0)
		return false;
	return s->sp == 0 || s->sp != c->stack->sp; /* a tail call leaves sp as its caller got it */
}

/*
 * Adds a fork in which a leap is a tail call, and one in which it begins a thread. A return from
 * the function rules out the second, and beam_expire_leaps the first.
 */
static void
add_leap(struct forks *f, struct hypothesis h, struct step s, struct site *stack)
{
	struct hypothesis *next;

	if (s.sp == 0 || stack->in_handler) {
		stack = sites_copy(&f->sites, stack);
		stack->leapt = s.row;
		stack->leapt_in_handler = stack->in_handler;
		add(f, &h, &s, h.turn->thread, (struct fit){stack, 0});
	}
	if (stack->in_handler) {
		assume(f, &h, ASSUMED_SWITCH, &s.last);
		s.last.flow = FLOW_RET;
		while (h.stack->kind == SITE_CALL)
			h.stack = sites_below(h.stack);
	}
	add_thread(f, h, &s);
	next = &f->next.at[f->next.n - 1];
	next->turn->thread.leapt = true;
	if (!stack->in_handler) { /* the startup code is left for good */
		next->hash -= hash_of(next->leaver);
		next->leaver = NULL;
	}
}

/* What it costs that the running thread's entry function returns, if it does. */
static unsigned
cost_of_ending(const struct hypothesis *h, const struct step *s, const struct chain *c)
{
	if (c->stack->kind != SITE_ENTRY || c->last->flow != FLOW_RET ||
	    !sites_istaken(c->last, &s->to))
		return 0;
	if (h->turn->thread.leapt && (s->to_handler || s->to.off != 0))
		return LOST;
	return c->stack->unpaid && !s->to_handler ? NEW_THREAD : 0;
}

/* Whether a function returns with another sp than it was given, as one that switches does. */
static bool
moves_sp(const struct hypothesis *h, const struct step *s)
{
	return h->stack->kind == SITE_CALL && h->stack->sp != 0 && s->sp != 0 &&
	    h->stack->sp != s->sp;
}

static void
add_forks(struct forks *f, struct hypothesis h, const struct step *s)
{
	struct chain chain = below_chain(&h, &s->last);
	bool may_assume = chain.stack->assumed == 0, may_switch;
	bool may_detour =
	    h.stack->kind == SITE_INTERRUPT && s->last.flow == FLOW_RET && s->to.off == 0;
	const struct site *left;
	struct fit stay;

	h.cost += cost_of_ending(&h, s, &chain);
	if (s->to_handler ||
	    (s->to.off == 0 && may_assume && hypothesis_assumes(&h, ASSUMED_HANDLER, s->to.addr))) {
		add_interrupt(f, &h, s);
		return;
	}
	if (may_detour && hypothesis_assumes(&h, ASSUMED_DETOUR, s->to.addr)) {
		add_detour(f, &h, s, 0);
		return;
	}
	left = sites_jump_back(&f->sites, h.stack, &s->last, &s->to);
	if (left != NULL && add_exit(f, &h, s, left))
		return;
	stay = sites_follow(&f->sites, h.stack, &s->last, &s->to);
	if (stay.stack != NULL && stay.cost == 0 && is_leap(f, &h, s, &chain)) {
		add_leap(f, h, *s, stay.stack);
		return;
	}
	may_assume &= s->last.flow == FLOW_RET && sites_istaken(&s->last, &s->to);
	/* An entry function may return to an exit routine, or end in a tail call that switches. */
	may_switch = stay.stack == NULL ||
	    (h.stack->kind != SITE_ENTRY && (chain.is_switch || stay.cost > 0 || moves_sp(&h, s)));
	if (may_assume && may_switch && !add_switches(f, h, s, chain.is_switch, stay))
		return;
	if (stay.stack != NULL)
		add(f, &h, s, h.turn->thread, stay);
	else
		add(f, &h, s, h.turn->thread, (struct fit){h.stack, LOST})->lost++;
	if (may_assume && s->to.off == 0 && !f->marked && h.cost + NEW_HANDLER <= f->most)
		add_handler(f, &h, s);
	if (may_assume && may_detour && stay.stack == NULL)
		add_detour(f, &h, s, NEW_DETOUR + (chain.is_switch ? 0 : NEW_SWITCH));
}

/* An interrupt can fall anywhere, so only a handler is trusted to be going back to one. */
static bool
jump_returns(const struct hypothesis *h, const struct step *s)
{
	return s->back == BACK_CALL ||
	    (h->stack->kind == SITE_INTERRUPT &&
		(s->back == BACK_INTERRUPT || hypothesis_assumes(h, ASSUMED_SWITCH, s->last.addr)));
}

void
hypothesis_step(struct forks *f, const struct hypothesis *h, const struct step *s)
{
	struct step step = *s;

	if (sites_isindirectjump(&s->last) && jump_returns(h, s))
		step.last.flow = FLOW_RET;
	if (s->kind == STEP_GAP || s->kind == STEP_RESET)
		add_restart(f, h, s);
	else
		add_forks(f, *h, &step);
}

const struct site *
hypothesis_boot(const struct hypothesis *h)
{
	for (size_t i = 0; i < h->nwaiting; i++)
		if (h->waiting[i]->thread.born == 0)
			return h->waiting[i]->stack;
	return h->turn->thread.born == 0 ? h->stack : NULL;
}

bool
hypothesis_idles_in(const struct hypothesis *h, const struct function *function)
{
	for (const struct assumption *a = h->assumptions; a != NULL;
	     a = (const struct assumption *)a->cell.older)
		if (a->what == ASSUMED_IDLE && a->function == function)
			return h->nwaiting > 0;
	return false;
}

void
hypothesis_move(struct hypothesis *h, struct cells *to)
{
	struct waiter **waiting = cells_new(to, h->nwaiting * sizeof(struct waiter *));

	h->turn = cells_move(to, &h->turn->cell, sizeof *h->turn);
	h->stack = cells_move(to, &h->stack->cell, sizeof *h->stack);
	h->assumptions = cells_move(to, (struct cell *)h->assumptions, sizeof *h->assumptions);
	for (size_t i = 0; i < h->nwaiting; i++) {
		struct waiter *w = h->waiting[i];

		if (w->cell.moved == NULL) {
			w->stack = cells_move(to, &w->stack->cell, sizeof *w->stack);
			cells_move(to, &w->cell, sizeof *w);
		}
		waiting[i] = (struct waiter *)w->cell.moved;
	}
	h->waiting = waiting;
}
