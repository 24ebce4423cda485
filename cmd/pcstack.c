/* pcstack: the deepest that each track's stack went in an instruction trace. */
#include "cli/code.h"
#include "cli/inputs.h"
#include "event/key.h"
#include "event/marks.h"
#include "event/stack.h"
#include "trace/calls/depth.h"

static const struct program program = {
    .name = "pcstack",
    .letters = "",
    .synopsis = "[module=]elf[@addr|+offset] ...",
    .help = "Read a Thumb or RISC-V instruction trace on stdin, and write each thread's\n"
	    "deepest stack in bytes, with the calls that led there. Put it after symjoin and,\n"
	    "with an RTOS or interrupts, pcthreads.\n\n"
	    "example: qemudec fw.log | symjoin fw.elf | pcthreads | pcstack fw.elf |\n"
	    "             aggr -k track -c max\n",
};

/* Each goes before the name of a function. */
static const char *const reasons[DOUBTS] = {
    [DOUBT_REGISTER] = "sp moves by an unknown amount, as with alloca, in",
    [DOUBT_SWITCH] = "a longjmp, or a switch of threads without pcthreads, loads sp in",
    [DOUBT_CALLER] = "the trace does not show the callers of",
    [DOUBT_GAP] = "part of the trace is missing, and it was last in",
    [DOUBT_FAULT] = "the run ended in a fault, and it was last in",
};

struct track {
	struct depth depth;
	uint64_t run;
	const struct code *first;
	bool is_split; /* pcthreads has marked it */
	bool in_fault; /* the handler of one has not returned */
};

/* Threads of one name, such as f and f#2. If pcthreads guessed, any may have run another's part. */
struct namesakes {
	const struct depth *deepest, *vaguest;
	bool guessed;
};

static struct map tracks = MAP(struct track, EV_MAXTRACKS);
static struct map runs = MAP(enum doubt, EV_MAXTRACKS); /* what holds for all tracks of each */
static struct map names = MAP(struct namesakes, MAP_UNLIMITED);
static struct map functions = INSN_FUNCTIONS;
static struct map handlers = MAP(char, KEY_MAXGROUPS);

static struct track *
find_track(const struct ev *e)
{
	static struct track *t;

	if (t != NULL && str_eq(map_key(t), ev_timeline(e)))
		return t;
	if ((t = map_get(&tracks, ev_timeline(e))) != NULL && t->depth.calls.handlers == NULL) {
		t->run = e->run;
		t->depth.calls.handlers = &handlers;
		t->depth.calls.queue.to.track = str_afterlast(map_key(t), '\t');
		t->depth.is_interrupts = calls_isinterrupts(&t->depth.calls);
	}
	return t;
}

static enum doubt *
run_doubt(const struct track *t)
{
	return map_get(&runs, MAP_KEY(t->run));
}

static struct namesakes *
namesakes_of(const struct track *t)
{
	struct str key = map_key(t);

	return map_get(&names, str_cut(&key, '#'));
}

/* Any thread may have run in a gap. */
static void
gap(struct track *t)
{
	*run_doubt(t) = DOUBT_GAP;
	if (t->depth.path.n > 0)
		depth_doubt(&t->depth, DOUBT_GAP);
	depth_break(&t->depth);
}

static int
instruction(struct in *in, struct track *t, const struct ev *e, const struct code *code)
{
	struct calls *c = &t->depth.calls;
	bool is_first = t->depth.path.n == 0;
	struct insn insn;

	if (c->queue.to.unit.n == 0)
		c->queue.to.unit = arena_copy(&tracks.arena, e->unit);
	if (insn_read(&functions, in, e, c->queue.to.unit, &c->latest, &insn) < 0)
		return -1;
	if (code->op.kind == OP_BL && !c->has_flow && insn.flow == FLOW_NONE)
		return in_unusable(
		    in, "the trace has no flow attrs to label calls and returns: record opcodes");
	if (c->stack.n > 0 && e->time > MAX(c->latest.end, c->back))
		gap(t);
	depth_step(&t->depth, &insn, &code->op, code->isa);
	if (is_first && t->depth.doubt != DOUBT_NONE) /* the trace began in mid-run */
		*run_doubt(t) = DOUBT_GAP;
	return 0;
}

static void
mark(struct track *t, const struct ev *e)
{
	struct depth *d = &t->depth;
	enum mark kind = marks_kind(e);
	struct str guess;

	t->is_split |= marks_issched(kind);
	switch (kind) {
	case MARK_IS_GAP: gap(t); break;
	case MARK_IS_EXCEPTION:
		d->calls.exception = d->was_interrupted = true;
		t->in_fault |= marks_fault(e->name) != NULL;
		break;
	case MARK_IS_OUT:
		depth_out(d);
		t->in_fault = false;
		break;
	case MARK_IS_IN:
		calls_in(&d->calls, e->time);
		if (ev_attr(e, ATTR_GUESS, &guess))
			namesakes_of(t)->guessed = true;
		break;
	case MARK_IS_END:
	case MARK_IS_OPEN:
	case MARK_IS_OTHER: break;
	}
}

static int
row(struct in *in, const struct ev *e)
{
	const struct code *code;
	int is_insn = code_read(in, e, &code);
	struct track *t;

	if (is_insn < 0)
		return -1;
	if ((t = find_track(e)) == NULL)
		return in_limit(in, EV_TRACK_LIMIT);
	if (str_eq(str_afterlast(e->track, '/'), STR(TRACK_IDLE))) /* it has no stack of its own */
		return 0;
	if (is_insn && t->first == NULL)
		t->first = code;
	if (ev_ispoint(e))
		mark(t, e);
	else if (!is_insn) /* more cycles for the instruction before */
		ev_end(e, &t->depth.calls.latest.end);
	else if (code->sym != NULL && instruction(in, t, e, code) < 0)
		return -1;
	if (t->depth.was_interrupted && !t->is_split) {
		t->depth.path.n = 0; /* its figure may mix several stacks */
		return in_unusable(in,
		    "the trace has interrupts or threads, which may have stacks of their own: "
		    "put pcthreads before pcstack");
	}
	return 0;
}

static void
end_track(struct track *t)
{
	struct depth *d = &t->depth;
	struct namesakes *all = namesakes_of(t);

	if (!code_isstart(t->first))
		depth_checkfirst(d);
	depth_break(d);
	depth_doubt(d, *run_doubt(t));
	if (all->deepest == NULL || d->deepest > all->deepest->deepest)
		all->deepest = d;
	if (all->vaguest == NULL || d->doubt != DOUBT_NONE)
		all->vaguest = d;
}

static void
put_track(const struct track *t)
{
	static struct buf stack, attrs;
	const struct namesakes *all = namesakes_of(t);
	const struct depth *d = all->guessed ? all->deepest : &t->depth;
	const struct depth *vague = all->guessed ? all->vaguest : &t->depth;
	struct ev e = ev_new(&(struct sink){&cli_out, t->run}, EV_SAMPLE, STR(UNIT_BYTES));
	struct str frames[EV_MAXFRAMES + 2];

	e.has_time = false;
	e.value = e.self = d->deepest;
	e.track = t->depth.calls.queue.to.track;
	e.name = cell_absent(e.track) ? STR("(main)") : e.track;
	if (vague->doubt != DOUBT_NONE) {
		attrs.n = 0;
		cell_addkey(&attrs, attr_name(ATTR_ATLEAST));
		cell_addframe(&attrs, vague->doubted->name);
		e.attrs = cell_of(&attrs);
		cli_warn("the stack of %.*s may be deeper: %s %.*s", QUOTE(e.name),
		    reasons[vague->doubt], QUOTE(vague->doubted->name));
	}
	for (size_t i = 0; i < d->path.n; i++)
		frames[i] = stack_frame(&tracks.arena, d->path.at[i]->name);
	stack_set(&e, &stack, frames, d->path.n);
	ev_write(&cli_out, &e);
}

int
main(int argc, char *argv[])
{
	args_start(&program, argc, argv);
	args_next(); /* it has no options of its own */
	code_load(CODE_THUMB_OR_RISCV);
	inputs_rows(row);
	code_finish();
	MAP_EACH(struct track, t, &tracks)
		if (t->in_fault)
			*run_doubt(t) = DOUBT_FAULT;
	MAP_EACH(struct track, t, &tracks)
		if (t->depth.path.n > 0)
			end_track(t);
	MAP_EACH(struct track, t, &tracks)
		if (t->depth.path.n > 0)
			put_track(t);
	cli_exit(CLI_DONE);
}
