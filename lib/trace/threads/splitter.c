#include "trace/threads/splitter.h"
#include "event/marks.h"

/* Many kernels start every thread in one wrapper, which calls the user's function by a pointer. */
enum { SOON = 1024 }; /* rows that a wrapper may take to reach its call */

struct start {
	struct thread thread;
	const struct launch *launch; /* or NULL */
	bool is_open;                /* the launched function has not returned */
};

/* Thread i of h. The running one comes after those that wait. */
static struct start
start_of(const struct hypothesis *h, size_t i)
{
	const struct site *site = i < h->nwaiting ? h->waiting[i]->stack : h->stack, *above = NULL;
	struct start start = {.thread = i < h->nwaiting ? h->waiting[i]->thread : h->turn->thread};

	for (; site->depth > 0; site = sites_below(site))
		above = site;
	if (site->launch.target != NULL) {
		start.launch = &site->launch;
		start.is_open = site->launch.is_jump ||
		    (above != NULL && above->location.addr == site->launch.addr);
	}
	return start;
}

/*
 * An ordinary entry function may call through a pointer too. But it does so in a loop, or the call
 * returns and has the same target in every thread, or the other threads begin elsewhere.
 */
static bool
is_wrapper(const struct hypothesis *h, const struct start *own)
{
	size_t threads = 0, sharing = 0;
	bool wraps = false;

	for (size_t i = 0; i <= h->nwaiting; i++) {
		struct start other = start_of(h, i);

		threads += other.thread.born != 0;
		sharing += other.thread.function == own->thread.function;
		if (other.launch == NULL || other.launch->addr != own->launch->addr)
			continue;
		if (other.launch->repeated)
			return false;
		wraps |= other.launch->row - other.thread.born < SOON &&
		    (other.is_open || other.launch->target != own->launch->target);
	}
	return wraps && (sharing > 1 || threads == 1);
}

/* The function to name a thread after: its entry, or what that calls if it is a wrapper. */
static const struct function *
unwrap(const struct hypothesis *h, const struct thread *thread)
{
	for (size_t i = 0; i <= h->nwaiting; i++) {
		struct start own = start_of(h, i);

		if (own.thread.born == thread->born && own.launch != NULL && is_wrapper(h, &own))
			return own.launch->target;
	}
	return thread->function;
}

void
splitter_init(struct splitter *s, struct sink sink, struct str cpu, struct str unit)
{
	*s = (struct splitter){0};
	clues_init(&s->clues);
	beam_init(&s->beam);
	retrack_init(&s->retrack, sink, cpu, unit);
}

/* With no flow, every call would look like an interrupt, so nothing is split. */
static void
judge(struct splitter *s, struct splitter_block *block)
{
	for (size_t i = 0; i < block->steps.n && s->has_flow; i++) {
		struct step *step = &block->steps.at[i];

		s->beam.forks.midway |= step->kind == STEP_GAP || s->origin.kind == ORIGIN_MIDWAY;
		s->beam.forks.marked = s->clues.has_marks;
		clues_apply(&s->clues, step);
		beam_step(&s->beam, step);
	}
	beam_catch_up(&s->beam);
	block->steps.n = 0;
}

static void
write_turn(struct splitter *s, struct turn turn)
{
	if (turn.row == turn.thread.born)
		turn.thread.function = unwrap(&s->beam.hypotheses.at[0], &turn.thread);
	s->boot_resumed |= turn.thread.born == 0 && s->retrack.threads.records.n > 0;
	retrack_turn(&s->retrack, &turn);
}

static void
write_block(struct splitter *s, struct splitter_block *block, uint64_t end)
{
	struct str held = buf_str(&block->held);
	size_t next = 0;

	beam_settle(&s->beam, end);
	for (; held.n > 0; s->written++) {
		while (next < s->beam.settled.n && s->beam.settled.at[next].row <= s->written)
			write_turn(s, s->beam.settled.at[next++]);
		retrack_put(&s->retrack, &held, &s->beam.hypotheses.at[0]);
	}
	s->beam.settled.n = 0;
}

/*
 * Whether a leap in the rows before `end` is still in doubt. The first switch may be far off, and
 * so may the return of a long handler.
 */
static bool
awaits_leap(const struct splitter *s, uint64_t end)
{
	for (size_t i = 0; i < s->beam.hypotheses.n && end - s->written < SPLITTER_LEAP; i++) {
		const struct hypothesis *h = &s->beam.hypotheses.at[i];

		if (h->stack->leapt > s->written && h->stack->leapt < end &&
		    (h->stack->leapt_in_handler || h->nwaiting == 0))
			return true;
	}
	return false;
}

/* The newest block is full, or is the last. The oldest is written, and takes its place. */
static void
rotate(struct splitter *s)
{
	struct splitter_block oldest = s->blocks[0];
	uint64_t end = s->written + oldest.rows;

	judge(s, &s->blocks[1]);
	beam_expire(&s->beam, end);
	if (awaits_leap(s, end)) {
		struct splitter_block judged = s->blocks[1];

		buf_add(&oldest.held, buf_str(&judged.held));
		oldest.rows += judged.rows;
		s->blocks[1] = oldest;
		oldest = judged;
	} else {
		beam_expire_leaps(&s->beam, end);
		write_block(s, &oldest, end);
	}
	oldest.held.n = oldest.rows = 0;
	memmove(s->blocks, s->blocks + 1, sizeof s->blocks - sizeof oldest);
	s->blocks[SPLITTER_BLOCKS - 1] = oldest;
}

static void
hold(struct splitter *s, const struct ev *e, const struct insn *insn)
{
	struct splitter_block *newest = &s->blocks[SPLITTER_BLOCKS - 1];

	retrack_hold(&newest->held, e, insn);
	s->rows++;
	if (++newest->rows == SPLITTER_BLOCK)
		rotate(s);
}

static struct location
location_of(const struct insn *insn)
{
	return (struct location){insn->function, insn->addr,
	    insn->place != PLACE_UNKNOWN ? insn->off : LOCATION_NO_OFF, insn->flow, insn->indirect};
}

/* Learns from a step, and keeps it if it can change a hypothesis. */
static void
note_step(struct splitter *s, const struct step *step)
{
	clues_learn(&s->clues, step);
	if (step->kind == STEP_PLAIN && step->last.flow != FLOW_RET) {
		bool is_local = step->last.flow != FLOW_CALL && !step->last.indirect &&
		    step->last.function == step->to.function;

		if (step->last.flow != FLOW_NONE)
			sites_learn(&s->beam.forks.sites, &step->last, &step->to);
		if (insn_steps(step->last.addr, step->to.addr))
			sites_learn_run_on(&s->beam.forks.sites, &step->last, &step->to);
		if (is_local && (step->last.flow != FLOW_NONE || step->to.off != 0))
			return;
	}
	*ARRAY_PUSH(s->blocks[SPLITTER_BLOCKS - 1].steps) = *step;
}

static void
step_to(struct splitter *s, const struct insn *insn, bool reset)
{
	struct step step = {.last = location_of(&s->latest),
	    .to = location_of(insn),
	    .row = s->after_latest,
	    .time = s->latest.end,
	    .sp = insn->sp};

	if (reset)
		step.kind = STEP_RESET;
	else if (s->after_gap)
		step.kind = STEP_GAP;
	else if (s->after_exception)
		step.kind = STEP_EXCEPTION;
	else if (step.last.flow != FLOW_RET && !sites_istaken(&step.last, &step.to)) {
		if (step.last.flow == FLOW_CALL)
			sites_learn(&s->beam.forks.sites, &step.last, &step.to);
		return;
	}
	s->resets += step.kind == STEP_RESET;
	s->gaps += step.kind == STEP_GAP;
	s->has_jumps = true;
	note_step(s, &step);
}

/* Reset code has no caller. If the first function returns to one, the trace began in mid-run. */
static void
check_origin(struct splitter *s, const struct insn *insn)
{
	if (s->origin.kind != ORIGIN_RESET)
		return;
	if (s->first_function == NULL)
		s->first_function = insn->function;
	if (s->latest.function == s->first_function && s->latest.flow == FLOW_RET &&
	    insn->function != s->first_function && insn->place == PLACE_INSIDE)
		s->origin.kind = ORIGIN_MIDWAY;
}

void
splitter_instruction(struct splitter *s, const struct ev *e, const struct insn *insn)
{
	s->after_gap |= s->latest.function != NULL && insn->time > s->latest.end;
	if (e->count == 0 && s->latest.function != NULL) { /* more cycles for the one before */
		s->latest.end = insn->end;
	} else {
		bool reset = insn_isreset(&s->origin, &s->latest, insn);

		check_origin(s, insn);
		if (s->latest.function != NULL)
			step_to(s, insn, reset);
		s->latest = *insn;
		s->has_flow |= insn->flow != FLOW_NONE;
		s->after_gap = s->after_exception = false;
	}
	s->after_latest = s->rows + 1;
	hold(s, e, insn);
}

void
splitter_other(struct splitter *s, const struct ev *e)
{
	enum mark mark = marks_kind(e);

	s->after_gap |= mark == MARK_IS_GAP;
	s->after_exception |= mark == MARK_IS_EXCEPTION;
	hold(s, e, NULL);
}

void
splitter_flush(struct splitter *s)
{
	for (size_t i = 1; i < SPLITTER_BLOCKS; i++)
		judge(s, &s->blocks[i]);
	beam_expire(&s->beam, s->rows);
	/* A trace may end in mid-handler, but hardly in one that took up its second half. */
	beam_expire_leaps(
	    &s->beam, s->beam.hypotheses.at[0].stack->leapt_in_handler ? s->rows / 2 : s->rows);
	beam_choose(&s->beam);
	for (size_t i = 0; i < SPLITTER_BLOCKS; i++) {
		write_block(s, &s->blocks[i], s->written + s->blocks[i].rows);
		buf_free(&s->blocks[i].held);
		mem_free(s->blocks[i].steps.at);
		s->blocks[i] = (struct splitter_block){0};
	}
}

bool
splitter_missed_first(const struct splitter *s)
{
	const struct site *boot = hypothesis_boot(&s->beam.hypotheses.at[0]);

	return s->boot_resumed && s->resets == 0 && boot != NULL && boot->leapt != 0 &&
	    !boot->leapt_in_handler;
}

void
splitter_free(struct splitter *s)
{
	beam_free(&s->beam);
	retrack_free(&s->retrack);
	clues_free(&s->clues);
}
