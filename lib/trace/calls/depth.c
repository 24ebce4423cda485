/*
 * An instruction is run when the next one arrives, as only that shows whether it was taken.
 * The calls give the path, and bring back what a callee or a handler saved in memory.
 */
#include "trace/calls/depth.h"
#include "event/stack.h"

enum { OTHER_SP = 16, SCRATCH }; /* as Thumb's registers: the stack pointer that is not in use */
enum { THUMB_CALLEE_SAVED = 0x0ff0 | 1 << OTHER_SP, RISCV_CALLEE_SAVED = 0x0ffc0300 };
enum { CONTROL_SPSEL = 2 };

static void
blame(struct depth *d, enum doubt doubt, const struct function *function)
{
	if (d->doubt != DOUBT_NONE)
		return;
	d->doubt = doubt;
	d->doubted = function;
}

void
depth_doubt(struct depth *d, enum doubt doubt)
{
	blame(d, doubt, d->calls.latest.function);
}

/* Whether pccalls would show the frame as open. */
static bool
is_shown(const struct depth *d, size_t i)
{
	const struct frame *f = &d->calls.stack.at[i];

	if (i + 1 < d->calls.stack.n && (f->left == RETURNED || f->left == GONE))
		return false;
	return i == 0 || !f->function->is_glue;
}

/* Only the ends of a long path are kept, so that deep recursion takes linear time. */
static void
keep_path(struct depth *d)
{
	size_t n = d->calls.stack.n, i = 0, inner = n;

	for (d->path.n = 0; i < n && d->path.n < STACK_OUTER; i++)
		if (is_shown(d, i))
			*ARRAY_PUSH(d->path) = d->calls.stack.at[i].function;
	for (size_t shown = 0; inner > i && shown < EV_MAXFRAMES - STACK_OUTER + 2;)
		shown += is_shown(d, --inner);
	for (; inner < n; inner++)
		if (is_shown(d, inner))
			*ARRAY_PUSH(d->path) = d->calls.stack.at[inner].function;
	if (d->path.n == 0) /* glue, whose caller has returned */
		*ARRAY_PUSH(d->path) = d->calls.latest.function;
}

static bool
is_below(uint32_t offset, uint32_t other)
{
	return other - offset - 1 < INT32_MAX;
}

/* A pop of what was never pushed, such as a new thread's first context, raises the top. */
static void
measure(struct depth *d)
{
	uint32_t sp = d->now.regs.value[d->sp];

	if (is_below(d->top, sp))
		d->top = sp;
	d->now.left_behind = MIN(d->now.left_behind, d->top - sp);
	if (d->top - sp - d->now.left_behind > d->deepest) {
		d->deepest = d->top - sp - d->now.left_behind;
		keep_path(d);
	}
}

static void
begin_stack(struct depth *d)
{
	regs_setoffset(&d->now.regs, d->sp, 0);
	d->top = d->now.left_behind = 0;
}

static bool
is_on_stack(const struct depth *d)
{
	return (d->now.regs.on_stack & REG(d->sp)) != 0;
}

/* Judges what an instruction has just done to sp. */
static void
sp_written(struct depth *d, const struct op *op, bool was_half_set)
{
	struct regs *r = &d->now.regs;
	bool exact = (r->exact & REG(d->sp)) != 0;
	bool is_startup = d->deepest == 0 && d->calls.origin.kind != ORIGIN_MIDWAY;

	if (was_half_set && op->calc == CALC_ADD && op->rn == d->sp && op->rm == OP_ZERO) {
		begin_stack(d);
	} else if (is_on_stack(d)) {
		if (!exact)
			depth_doubt(d, DOUBT_REGISTER);
		regs_setoffset(r, d->sp, r->value[d->sp]);
		if (d->now.conditional == 0)
			measure(d);
	} else if (exact || is_startup || d->is_interrupts) {
		d->half_set = exact && d->sp == RISCV_SP && op->rn == OP_ZERO && op->rm == OP_ZERO;
		begin_stack(d);
	} else if (d->loader == NULL) {
		d->loader = d->calls.latest.function;
		d->loader_frame = d->calls.stack.n - 1;
	}
}

/*
 * msr gives sp a register's value. One that was not made from sp is on another stack. Only startup
 * code's first such move is surely no way back, so after any other the two depths are added.
 */
static void
move_sp(struct depth *d, unsigned from)
{
	struct regs *r = &d->now.regs;

	d->now.left_behind = 0;
	if (r->on_stack & REG(from)) {
		if (r->exact & REG(from))
			regs_setoffset(r, THUMB_SP, r->value[from]);
		else
			depth_doubt(d, DOUBT_REGISTER);
		measure(d);
	} else if (d->calls.origin.kind == ORIGIN_RESET && !d->banks.has_left) {
		d->now.left_behind = d->top - r->value[THUMB_SP];
		d->banks.has_left = d->now.left_behind > 0;
	}
}

/* A thread is taken to begin on PSP. A value of CONTROL that is unknown selects a PSP that is set.
 */
static void
run_special(struct depth *d, const struct op *op)
{
	struct regs *r = &d->now.regs;
	bool is_thread = d->calls.origin.kind == ORIGIN_MIDWAY && !d->is_interrupts;
	bool on_psp = is_thread != d->banks.swapped;
	unsigned own = on_psp ? MSR_PSP : MSR_MSP, other = on_psp ? MSR_MSP : MSR_PSP;
	bool is_exact = (r->exact & REG(op->rn)) != 0;

	if (op->mrs == own || op->mrs == other) {
		regs_copy(r, op->rd, op->mrs == own ? THUMB_SP : OTHER_SP);
	} else if (op->msr == own) {
		move_sp(d, op->rn);
	} else if (op->msr == other) {
		regs_copy(r, OTHER_SP, op->rn);
		d->banks.has_psp = !on_psp;
	} else if (op->msr == MSR_CONTROL && !d->is_interrupts &&
	    (is_exact ? on_psp != ((r->value[op->rn] & CONTROL_SPSEL) != 0) : d->banks.has_psp)) {
		d->banks.swapped = !d->banks.swapped;
		d->banks.has_psp = false;
		regs_copy(r, SCRATCH, OTHER_SP);
		regs_copy(r, OTHER_SP, THUMB_SP);
		move_sp(d, SCRATCH);
	}
}

/* The trace shows an IT block's instructions whether or not they ran. Only a branch tells. */
static void
end_block(struct depth *d, bool taken)
{
	uint32_t *sp = &d->now.regs.value[d->sp];

	if (*sp == d->now.sp_at_it || !is_on_stack(d))
		return;
	if (d->calls.latest.flow == FLOW_NONE) {
		depth_doubt(d, DOUBT_REGISTER);
		taken = is_below(d->now.sp_at_it, *sp);
	}
	if (!taken)
		*sp = d->now.sp_at_it;
	measure(d);
}

static void
run(struct depth *d, bool taken)
{
	const struct op *op = d->op;
	bool was_half_set = d->half_set;

	d->half_set = false;
	regs_run(&d->now.regs, op);
	if (op->written & REG(d->sp))
		sp_written(d, op, was_half_set);
	else if (op->kind == OP_SYSTEM && d->now.conditional == 0 && is_on_stack(d))
		run_special(d, op);
	if (d->now.conditional > 0) {
		d->now.regs.exact &= ~(uint64_t)op->written | REG(d->sp);
		if (--d->now.conditional == 0)
			end_block(d, taken);
	} else if (op->kind == OP_IT) {
		d->now.conditional = op->count;
		d->now.sp_at_it = d->now.regs.value[d->sp];
	}
}

/* Stops waiting to learn where a loaded sp was. If that is still unknown, it measures afresh. */
static void
settle(struct depth *d)
{
	if (d->loader != NULL && d->loader != d->switcher && !d->jumped)
		blame(d, DOUBT_SWITCH, d->loader);
	d->loader = NULL;
	d->jumped = false;
	if (!is_on_stack(d))
		begin_stack(d);
}

/* Whether the top frame's function is open further down too. */
static bool
is_recursive(const struct calls *c)
{
	for (size_t i = 0; i + 1 < c->stack.n; i++)
		if (c->stack.at[i].function == c->latest.function)
			return true;
	return false;
}

/* Control is back in the top frame. Its registers are as it left them, but for sp. */
static void
resume(struct depth *d, bool returned)
{
	size_t frame = d->calls.stack.n - 1;
	const struct frame *f = &d->calls.stack.at[frame];
	uint32_t sp = d->now.regs.value[d->sp];
	bool followed = is_on_stack(d) && d->doubt == DOUBT_NONE;

	d->now = d->saved.at[frame];
	if (f->left != INTERRUPTED)
		regs_keep(&d->now.regs,
		    REG(d->sp) | (d->sp == RISCV_SP ? RISCV_CALLEE_SAVED : THUMB_CALLEE_SAVED));
	if (followed)
		regs_setoffset(&d->now.regs, d->sp, sp);
	if (d->loader == NULL || frame >= d->loader_frame)
		return;
	if (!returned || !insn_steps(f->site, d->calls.latest.addr)) /* longjmp */
		d->jumped |= !is_recursive(&d->calls);
	settle(d);
}

/* Whether frames have just closed that kept the ABI. Glue, such as outlined code, need not. */
static bool
ends_call(const struct calls *c, const struct function *last, bool returned)
{
	const struct frame *top = &c->stack.at[c->stack.n - 1];

	return (returned || top->left == CALLED) && !(last->is_glue && top[1].function->is_glue);
}

/* Control has left the frame below the top one. */
static void
suspend(struct depth *d)
{
	size_t frame = d->calls.stack.n - 2;

	while (d->saved.n <= frame)
		*ARRAY_PUSH(d->saved) = d->now;
	d->saved.at[frame] = d->now;
	d->now.conditional = 0;
	d->was_interrupted |= d->calls.stack.at[frame].left == INTERRUPTED;
}

/* The top frame is the only one, and is new. */
static void
begin(struct depth *d, const struct insn *next, bool afresh)
{
	if (afresh) {
		d->now = (struct depth_context){0};
		d->banks = (struct depth_banks){0};
		begin_stack(d);
	}
	settle(d);
	if (d->path.n == 0)
		keep_path(d);
	if (next->place != PLACE_ENTRY && !d->is_interrupts)
		depth_doubt(d, DOUBT_CALLER);
}

void
depth_step(struct depth *d, const struct insn *next, const struct op *op, enum isa isa)
{
	struct calls *c = &d->calls;
	const struct function *last = c->latest.function;
	size_t before = c->stack.n;
	uint64_t resets = c->resets, lost = c->lost;
	uint64_t bottom = before > 0 ? c->stack.at[0].entry : 0;
	bool returns = c->latest.flow == FLOW_RET;
	bool again = c->away && next->addr == c->latest.addr; /* it faulted, and did nothing */

	if (d->op != NULL && !again)
		run(d, next->addr != c->latest.addr + d->op->size);
	d->op = op;
	d->sp = isa == ISA_THUMB ? THUMB_SP : RISCV_SP;
	calls_step(c, next, NULL);
	if (before == 0 || c->resets != resets)
		begin(d, next, true);
	else if (c->stack.n == 1 && c->stack.at[0].entry != bottom)
		begin(d, next, false);
	else if (c->stack.n > before)
		suspend(d);
	else if (c->stack.n < before && (!is_on_stack(d) || ends_call(c, last, returns)))
		resume(d, returns);
	if (c->lost != lost && !d->is_interrupts)
		depth_doubt(d, DOUBT_CALLER);
}

static void
run_last(struct depth *d)
{
	if (d->op != NULL)
		run(d, true);
	d->op = NULL;
}

/* Whether a frame's function is leaving now, itself or through tail calls. */
static bool
is_leaving(const struct depth *d, size_t frame)
{
	for (size_t i = frame; i + 1 < d->calls.stack.n; i++)
		if (d->calls.stack.at[i].left != JUMPED)
			return false;
	return d->calls.latest.flow != FLOW_NONE;
}

void
depth_out(struct depth *d)
{
	if (d->is_interrupts)
		run_last(d);
	else if (d->loader != NULL && is_leaving(d, d->loader_frame))
		d->switcher = d->loader;
	calls_out(&d->calls);
}

void
depth_checkfirst(struct depth *d)
{
	const struct calls *c = &d->calls;
	bool returns =
	    c->latest.flow == FLOW_RET || (c->latest.flow == FLOW_JUMP && c->latest.indirect);

	if (c->origin.kind != ORIGIN_RESET || c->stack.n == 0)
		return;
	if (c->away || !returns || !is_leaving(d, 0))
		blame(d, DOUBT_CALLER, c->stack.at[0].function);
}

void
depth_break(struct depth *d)
{
	run_last(d);
	settle(d);
	calls_break(&d->calls);
}

void
depth_free(struct depth *d)
{
	calls_free(&d->calls);
	mem_free(d->path.at);
	mem_free(d->saved.at);
}
