#include <limits.h>

#include "trace/threads/beam.h"

enum {
	WIDTH = 256, /* hypotheses */
	GARBAGE = 1 << 19
};

void
beam_init(struct beam *b)
{
	*b = (struct beam){.forks.sites.branches = MAP(char, 10000000),
	    .forks.sites.run_ons = MAP(const struct function *, 10000000)};
	*ARRAY_PUSH(b->hypotheses) = hypothesis_first(&b->forks);
}

static struct turn *
before(const struct turn *t)
{
	return (struct turn *)t->cell.older;
}

/* Two leaps in a row lead to one thread, not to a choice of two. */
static bool
differ(const struct turn *a, const struct turn *b)
{
	return a->thread.born != b->thread.born && !(a->thread.leapt && b->thread.leapt);
}

/* If the two were equally good, the one that is kept is a guess wherever they differ. */
static void
drop(const struct hypothesis *dropped, const struct hypothesis *kept)
{
	struct turn *a = kept->turn, *b = dropped->turn;

	while (dropped->cost == kept->cost && a != b) {
		uint64_t row = MAX(a->row, b->row);

		if (a->row == row) {
			a->guess |= differ(a, b);
			a = before(a);
		}
		if (b->row == row)
			b = before(b);
	}
}

/* As drop, but h first gets its own copy of each turn since it parted from `other`. */
static void
unshare(struct beam *b, struct hypothesis *h, const struct hypothesis *other)
{
	struct turn head = {.cell.older = &h->turn->cell}, *last = &head;

	for (const struct turn *t = other->turn; before(last) != t;) {
		struct turn *copy;

		if (t->row > before(last)->row) {
			t = before(t);
			continue;
		}
		copy = cells_new(&b->forks.sites.heap, sizeof *copy);
		*copy = *before(last);
		copy->guess |= differ(copy, t);
		last->cell.older = &copy->cell;
		last = copy;
	}
	h->turn = before(&head);
}

/* A tie between two dearer hypotheses is no guess for the best, which may share their turns. */
static void
merge(struct beam *b, const struct hypothesis *dropped, struct hypothesis *kept)
{
	if (dropped->cost == kept->cost && kept->cost > 0)
		unshare(b, kept, dropped);
	else
		drop(dropped, kept);
}

/* An index of the kept hypotheses by their hashes. */
struct twins {
	size_t mask;
	uint16_t slots[2 * WIDTH]; /* a hypothesis's place + 1, or 0 */
};

/* The slot of a kept hypothesis that differs from h only in who has which state, or a free one. */
static uint16_t *
twin_of(const struct beam *b, struct twins *t, const struct hypothesis *h)
{
	size_t i = (size_t)(h->hash + h->stack->hash) & t->mask;

	for (; t->slots[i] != 0; i = (i + 1) & t->mask) {
		const struct hypothesis *kept = &b->hypotheses.at[t->slots[i] - 1];

		if (kept->hash == h->hash && kept->stack->hash == h->stack->hash)
			break;
	}
	return &t->slots[i];
}

/*
 * Replaces the hypotheses by the best of their forks. Among equals, the order is kept. The first
 * `favoured` come from the best hypotheses, and up to half the room is saved for them: with many
 * threads, old doubts that nothing will ever settle would crowd them out.
 */
static void
prune(struct beam *b, size_t favoured)
{
	unsigned least = UINT16_MAX;
	size_t saved = 0;
	struct twins twins;

	for (twins.mask = 1; twins.mask + 1 < 2 * MIN(b->forks.next.n, WIDTH);)
		twins.mask = 2 * twins.mask + 1;
	memset(twins.slots, 0, (twins.mask + 1) * sizeof *twins.slots);
	for (size_t i = 0; i < b->forks.next.n; i++)
		least = MIN(least, b->forks.next.at[i].cost);
	for (size_t i = 0; i < b->forks.next.n; i++)
		b->forks.next.at[i].cost -= least;
	for (size_t i = 0; i < favoured; i++)
		saved += b->forks.next.at[i].cost <= HYPOTHESIS_MARGIN;
	b->hypotheses.n = 0;
	for (unsigned cost = 0; cost <= HYPOTHESIS_MARGIN; cost++) {
		for (size_t i = 0; i < b->forks.next.n; i++) {
			struct hypothesis *h = &b->forks.next.at[i];
			size_t room = WIDTH;
			uint16_t *twin;

			if (h->cost != cost)
				continue;
			if (i < favoured)
				saved--;
			else if (cost > 0)
				room -= MIN(saved, WIDTH / 2);
			twin = twin_of(b, &twins, h);
			if (*twin != 0) {
				merge(b, h, &b->hypotheses.at[*twin - 1]);
			} else if (b->hypotheses.n >= room) {
				drop(h, &b->hypotheses.at[0]);
			} else {
				hypothesis_keep(&b->forks, h);
				*ARRAY_PUSH(b->hypotheses) = *h;
				*twin = (uint16_t)b->hypotheses.n;
			}
		}
	}
	b->forks.next.n = 0;
	b->unpruned = false;
}

static void
drop_garbage(struct beam *b)
{
	struct cells fresh = cells_successor(&b->forks.sites.heap);

	for (size_t i = 0; i < b->hypotheses.n; i++)
		hypothesis_move(&b->hypotheses.at[i], &fresh);
	cells_replace(&b->forks.sites.heap, &fresh);
	b->live_bytes = fresh.bytes;
	memset(b->forks.sites.pushed, 0, sizeof b->forks.sites.pushed);
	memset(b->forks.leavers, 0, sizeof b->forks.leavers);
}

static void
step_all(struct beam *b, const struct step *s)
{
	size_t favoured = 0;

	b->forks.most = UINT_MAX;
	b->forks.sites.row = s->row;
	b->forks.sites.sp = s->sp;
	if (s->kind == STEP_GAP || s->kind == STEP_RESET)
		beam_expire(b, s->row);
	for (size_t i = 0; i < b->hypotheses.n; i++) {
		hypothesis_step(&b->forks, &b->hypotheses.at[i], s);
		if (b->hypotheses.at[i].cost == 0)
			favoured = b->forks.next.n;
	}
	if (s->last.flow == FLOW_CALL && s->kind == STEP_PLAIN) { /* none forks, or grows dearer */
		memcpy(
		    b->hypotheses.at, b->forks.next.at, b->hypotheses.n * sizeof *b->hypotheses.at);
		b->forks.next.n = 0;
		b->unpruned = true;
	} else {
		prune(b, favoured);
	}
	if (b->forks.sites.heap.bytes > 2 * b->live_bytes + GARBAGE)
		drop_garbage(b);
}

/* Whether a step is plain, and no hypothesis assumes `what` of this address. */
static bool
is_ordinary(const struct beam *b, const struct step *s, enum assumed what, uint64_t addr)
{
	if (s->kind != STEP_PLAIN || s->to_handler || b->unpruned)
		return false;
	for (size_t i = 0; i < b->hypotheses.n; i++) {
		const struct hypothesis *h = &b->hypotheses.at[i];

		if (h->stack->depth + b->calls.n >= SITES_DEEPEST ||
		    hypothesis_assumes(h, what, addr))
			return false;
	}
	return true;
}

/*
 * An ordinary call and the return from it leave every hypothesis as it was. So a call is held back,
 * and most never reach the search.
 */
void
beam_step(struct beam *b, const struct step *s)
{
	if (s->last.flow == FLOW_CALL && !s->last.indirect && s->to.off == 0 &&
	    sites_istaken(&s->last, &s->to) && is_ordinary(b, s, ASSUMED_HANDLER, s->to.addr)) {
		*ARRAY_PUSH(b->calls) = *s;
	} else if (s->last.flow == FLOW_RET && s->to.off != 0 && b->calls.n > 0 &&
	    insn_steps(b->calls.at[b->calls.n - 1].last.addr, s->to.addr) &&
	    is_ordinary(b, s, ASSUMED_SWITCH, s->last.addr)) {
		b->calls.n--;
	} else {
		beam_catch_up(b);
		step_all(b, s);
	}
}

void
beam_catch_up(struct beam *b)
{
	for (size_t i = 0; i < b->calls.n; i++) {
		b->forks.sites.row = b->calls.at[i].row;
		b->forks.sites.sp = b->calls.at[i].sp;
		for (size_t k = 0; k < b->hypotheses.n; k++)
			b->hypotheses.at[k].stack = sites_push_shared(&b->forks.sites,
			    b->hypotheses.at[k].stack, SITE_CALL, &b->calls.at[i].last);
	}
	b->calls.n = 0;
}

void
beam_expire(struct beam *b, uint64_t row)
{
	for (size_t i = 0; i < b->hypotheses.n; i++) {
		uint64_t assumed = b->hypotheses.at[i].stack->assumed;

		if (assumed == 0 || assumed >= row)
			*ARRAY_PUSH(b->forks.next) = b->hypotheses.at[i];
	}
	if (b->forks.next.n > 0)
		prune(b, 0);
}

static bool
leapt_before(const struct site *stack, bool in_handler, uint64_t row)
{
	return stack != NULL && stack->leapt != 0 && stack->leapt < row &&
	    stack->leapt_in_handler == in_handler;
}

void
beam_expire_leaps(struct beam *b, uint64_t row)
{
	for (size_t i = 0; i < b->hypotheses.n; i++) {
		const struct hypothesis *h = &b->hypotheses.at[i];

		if (!leapt_before(h->stack, true, row) &&
		    !(h->nwaiting > 0 && leapt_before(hypothesis_boot(h), false, row)))
			*ARRAY_PUSH(b->forks.next) = *h;
	}
	if (b->forks.next.n > 0)
		prune(b, 0);
}

/* The last turn before this row. The oldest is always settled, so there is one. */
static struct turn *
turn_before(const struct hypothesis *h, uint64_t row)
{
	struct turn *t = h->turn;

	while (t->row >= row && before(t) != NULL)
		t = before(t);
	return t;
}

void
beam_settle(struct beam *b, uint64_t row)
{
	struct turn *agreed = turn_before(&b->hypotheses.at[0], row);
	size_t kept = 1, end;

	for (size_t i = 1; i < b->hypotheses.n; i++) {
		if (turn_before(&b->hypotheses.at[i], row) == agreed)
			b->hypotheses.at[kept++] = b->hypotheses.at[i];
		else
			drop(&b->hypotheses.at[i], &b->hypotheses.at[0]);
	}
	b->hypotheses.n = kept;
	for (const struct turn *t = agreed; before(t) != NULL; t = before(t))
		*ARRAY_PUSH(b->settled) = *t;
	end = b->settled.n; /* the chain is newest first */
	for (const struct turn *t = agreed; before(t) != NULL; t = before(t))
		b->settled.at[--end] = *t;
	agreed->cell.older = NULL;
}

void
beam_choose(struct beam *b)
{
	for (; b->hypotheses.n > 1; b->hypotheses.n--)
		drop(&b->hypotheses.at[b->hypotheses.n - 1], &b->hypotheses.at[0]);
	drop_garbage(b);
	/* Each run of the input has a beam, which is kept to the end. */
	cells_trim(&b->forks.sites.heap);
}

void
beam_free(struct beam *b)
{
	cells_free(&b->forks.sites.heap);
	map_free(&b->forks.sites.branches);
	map_free(&b->forks.sites.run_ons);
	mem_free(b->forks.next.at);
	mem_free(b->hypotheses.at);
	mem_free(b->settled.at);
	mem_free(b->calls.at);
}
