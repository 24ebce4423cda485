#include "trace/threads/sites.h"

enum {
	ECALL = 4,        /* its size */
	MAXSEARCH = 4096, /* sites that a longjmp may leave */
	MAXLABELS = 8,    /* that a routine in assembly may have before its idle loop */
};

static const struct fit misfit = {NULL, 0};

void
sites_learn(struct sites *s, const struct location *branch, const struct location *target)
{
	uint64_t key[] = {branch->addr, target->addr};

	map_get(&s->branches, MAP_KEY(key));
}

static bool
is_target(const struct sites *s, const struct location *branch, const struct location *target)
{
	uint64_t key[] = {branch->addr, target->addr};

	return map_find(&s->branches, MAP_KEY(key)) != NULL;
}

void
sites_learn_run_on(struct sites *s, const struct location *last, const struct location *next)
{
	const struct function **into = map_get(&s->run_ons, MAP_KEY(last->function));

	*into = next->function;
}

/* A handler may end in a function that it calls, as in ThreadX on RISC-V. This drops such calls. */
static struct site *
without_handler_calls(struct site *stack)
{
	while (stack->kind == SITE_CALL && stack->in_handler)
		stack = sites_below(stack);
	return stack;
}

struct site *
sites_jump_back(const struct sites *s, struct site *stack, const struct location *last,
    const struct location *to)
{
	const struct function *function = to->function;

	if (!stack->in_handler || last->flow != FLOW_JUMP || last->function == function)
		return NULL;
	stack = without_handler_calls(stack);
	if (stack->location.flow == FLOW_RET) /* that code had already left */
		return NULL;
	for (int n = 0; n < MAXLABELS && function != stack->location.function; n++) {
		const struct function *const *into = map_find(&s->run_ons, MAP_KEY(function));

		if (into == NULL)
			return NULL;
		function = *into;
	}
	return function == stack->location.function ? stack : NULL;
}

struct site *
sites_bottom(struct sites *s, enum site_kind kind)
{
	struct site *site = cells_new(&s->heap, sizeof *site);

	*site = (struct site){.kind = kind, .sp = kind == SITE_ENTRY ? s->sp : 0};
	site->hash = cells_mix(1, kind + 2U);
	return site;
}

struct site *
sites_push(
    struct sites *s, struct site *below, enum site_kind kind, const struct location *location)
{
	struct site *site = cells_new(&s->heap, sizeof *site);

	if (below->depth == SITES_DEEPEST)
		below = sites_bottom(s, SITE_UNSEEN);
	*site = (struct site){.cell.older = &below->cell, .location = *location, .kind = kind};
	site->depth = below->depth + 1;
	site->in_handler = below->in_handler || kind == SITE_INTERRUPT;
	site->row = s->row;
	site->sp = s->sp;
	site->assumed = below->assumed;
	site->leapt = below->leapt;
	site->leapt_in_handler = below->leapt_in_handler;
	site->hash = cells_mix(cells_mix(below->hash, location->addr), kind);
	return site;
}

struct site *
sites_push_shared(
    struct sites *s, struct site *below, enum site_kind kind, const struct location *location)
{
	struct site **slot = &s->pushed[sites_slot(below)], *site = *slot;

	if (site == NULL || site->row != s->row || sites_below(site) != below ||
	    site->kind != kind || site->location.addr != location->addr ||
	    site->location.flow != location->flow)
		*slot = sites_push(s, below, kind, location);
	return *slot;
}

struct site *
sites_copy(struct sites *s, const struct site *site)
{
	return memcpy(cells_new(&s->heap, sizeof *site), site, sizeof *site);
}

/* Whether `last` returns. One that lands just after itself looks not taken, but for its caller. */
static bool
returns(const struct site *stack, const struct location *last, const struct location *to)
{
	return last->flow == FLOW_RET &&
	    (sites_istaken(last, to) ||
		(stack->kind == SITE_CALL && insn_steps(stack->location.addr, to->addr)));
}

/* A return from anything but a handler. */
static struct fit
fit_return(struct site *stack, const struct location *last, const struct location *to)
{
	switch (stack->kind) {
	case SITE_CALL:
		return insn_steps(stack->location.addr, to->addr) ?
		    (struct fit){sites_below(stack), 0} :
		    misfit;
	case SITE_ENTRY: /* only to an exit routine; its own entry means another thread */
		return to->off == 0 && to->function != stack->location.function ?
		    (struct fit){stack, 0} :
		    misfit;
	default: /* to any caller; a boot ROM, which has no symbols, also enters the firmware so */
		return to->off != 0 || last->off == LOCATION_NO_OFF ? (struct fit){stack, 0} :
								      misfit;
	}
}

/* A wrapper may make a second indirect call when the thread ends, which is not its launch. */
static struct site *
note_launch(
    struct sites *s, struct site *entry, const struct location *last, const struct location *to)
{
	if (entry->launch.target == NULL) {
		entry = sites_copy(s, entry);
		entry->launch = (struct launch){
		    to->function, last->addr, s->row, last->flow == FLOW_JUMP, false};
	} else if (entry->launch.addr == last->addr) {
		entry = sites_copy(s, entry);
		entry->launch.repeated = true;
	}
	return entry;
}

/* A call or a jump that was taken. If a handler ran in between, its target needs checking. */
static struct fit
fit_branch(struct sites *s, struct site *stack, const struct location *last,
    const struct location *to, bool resumed)
{
	bool inside = last->function == to->function, odd = resumed && !is_target(s, last, to);

	if (odd && to->off != 0 && !inside)
		return misfit;
	if (stack->kind == SITE_ENTRY && last->indirect && to->off == 0)
		stack = note_launch(s, stack, last, to);
	/* Thumb-1 uses bl for a long branch within a function. */
	if (last->flow == FLOW_CALL && (to->off == 0 || !inside))
		stack = sites_push_shared(s, stack, SITE_CALL, last);
	return (struct fit){stack, odd ? SITES_ODD : 0};
}

/* As after longjmp: a return into a function that is further down the stack. */
static struct fit
fit_unwinding(struct site *stack, const struct location *to)
{
	for (int n = 0; to->off != 0 && stack->depth > 0 && n < MAXSEARCH; n++) {
		if (stack->location.function == to->function)
			return (struct fit){sites_below(stack), SITES_ODD};
		stack = sites_below(stack);
	}
	return misfit;
}

/* When a handler returns, it is the interrupted instruction that must lead to `to`. */
static struct fit
fit(struct sites *s, struct site *stack, const struct location *last, const struct location *to,
    bool may_unwind)
{
	bool resumed = false;

	while (returns(stack, last, to) && stack->in_handler) {
		bool ends_detour;

		if (stack->kind == SITE_CALL &&
		    (may_unwind || insn_steps(stack->location.addr, to->addr)))
			break;
		stack = without_handler_calls(stack);
		ends_detour = sites_below(stack)->detoured && stack->location.flow != FLOW_CALL &&
		    stack->location.function != to->function;
		if (!ends_detour)
			last = &stack->location;
		stack = sites_below(stack);
		resumed = true;
	}
	if (returns(stack, last, to)) {
		struct fit plain = fit_return(stack, last, to);

		return plain.stack == NULL && may_unwind ? fit_unwinding(stack, to) : plain;
	}
	if (!sites_istaken(last, to)) {
		/* Few calls are conditional, so an interrupted one has likely yet to arrive. */
		bool odd = resumed && last->flow == FLOW_CALL && !is_target(s, last, to);

		return (struct fit){stack, odd ? SITES_ODD : 0};
	}
	if (last->flow != FLOW_NONE)
		return fit_branch(s, stack, last, to, resumed);
	if (resumed && !insn_steps(last->addr, to->addr) && last->addr != to->addr)
		return misfit;
	return (struct fit){stack, 0};
}

static struct fit
better(struct fit first, struct fit second)
{
	return second.stack != NULL && (first.stack == NULL || second.cost < first.cost) ? second :
											   first;
}

/* Whether `to` is in the same function, or close enough behind to follow it and an ecall. */
static bool
is_near(const struct location *location, const struct location *to)
{
	return location->function == to->function ||
	    to->addr - location->addr <= UINT64_C(2) * ECALL;
}

bool
sites_may_return(const struct site *stack, const struct location *last, const struct location *to)
{
	if (to->off <= ECALL || stack->depth > MAXSEARCH || is_near(last, to))
		return true;
	for (; stack->depth > 0; stack = sites_below(stack))
		if (is_near(&stack->location, to) ||
		    (stack->kind == SITE_INTERRUPT && stack->location.flow != FLOW_NONE &&
			stack->location.flow != FLOW_RET))
			return true;
	return stack->kind == SITE_UNSEEN;
}

struct fit
sites_follow(
    struct sites *s, struct site *stack, const struct location *last, const struct location *to)
{
	bool ends_handler = stack->kind == SITE_INTERRUPT && last->flow == FLOW_RET;
	struct fit best = fit(s, stack, last, to, false);

	if (best.stack != NULL && best.cost == 0)
		return best;
	if (ends_handler) {
		struct location ecall = {
		    to->function, to->addr - ECALL, to->off - ECALL, FLOW_NONE, false};

		/* Renode does not record an ecall, so its handler seems to return too far on. An
		 * odd step that needs an ecall too must not tie with a thread whose step is only
		 * odd. */
		if (to->off >= ECALL && to->off != LOCATION_NO_OFF) {
			struct fit skipping = fit(s, stack, last, &ecall, false);

			skipping.cost += skipping.cost > 0;
			best = better(best, skipping);
		}
		/* QEMU logs a whole block if Arm code faults in it, so a handler returns there. */
		if (best.stack == NULL && stack->logged &&
		    to->function == stack->location.function && to->addr <= stack->location.addr)
			best = (struct fit){sites_below(stack), SITES_ODD};
		/* One handler may have jumped or run on to another, rather than be interrupted by
		 * it. */
		if (best.stack == NULL && stack->location.flow != FLOW_CALL &&
		    sites_below(stack)->in_handler) {
			best = fit(s, sites_below(stack), last, to, false);
			best.cost += SITES_ODD;
		}
	}
	return best.stack != NULL ? best : fit(s, stack, last, to, true);
}
