#include "span/waits.h"

struct call_habits {
	long lead;  /* of a function: how often it was first after a wait, less last before one */
	bool locks; /* the task that made it has given the object back */
	bool receives; /* it has followed a wake that came from a call on its object */
	bool blocks;   /* it has come before such a wake */
};

/* A lock shows by one task passing it to one function and then to another. */
struct object_use {
	size_t task;
	const struct kernel_call *taken_by; /* the latest call on it, or NULL after a release */
	uint64_t since;                     /* when it was last taken with no task waiting */
	bool awaited;                       /* its release woke a task */
};

void
waits_init(struct waits *w, const struct schedule *s)
{
	*w = (struct waits){.habits = mem_zeroed(s->calls.records.n + 1, sizeof *w->habits),
	    .uses = mem_zeroed(s->arguments.records.n + 1, sizeof *w->uses)};
}

void
waits_free(struct waits *w)
{
	mem_free(w->habits);
	mem_free(w->uses);
}

void
waits_learn(struct waits *w, const struct kernel_call *previous, const struct kernel_call *call)
{
	/* Each call counts as a last one, until another follows it. */
	if (previous != NULL) {
		w->habits[previous->function->index].lead++;
		w->habits[call->function->index].lead--;
	}
}

void
waits_switch(struct waits *w)
{
	w->signal = NULL;
	w->released = NULL;
}

void
waits_call(struct waits *w, size_t task, const struct kernel_call *call, uint64_t time)
{
	struct object_use *use;

	w->signal = call;
	if (call->argument == NULL || task == SCHEDULE_NOTASK)
		return;
	use = &w->uses[call->argument->number];
	if (use->taken_by != NULL && use->taken_by != call && use->task == task) {
		w->habits[use->taken_by->index].locks = true;
		use->taken_by = w->signal = NULL;
		use->awaited = false;
		w->released = use;
		return;
	}
	use->task = task;
	use->taken_by = call;
	if (!use->awaited)
		use->since = time;
}

struct wake
waits_wake(struct waits *w, const struct kernel_call *before, uint64_t stopped)
{
	struct wake wake = {.before = before, .signal = w->signal};

	if (w->released != NULL && w->released->since <= stopped) {
		w->released->awaited = true;
		wake.lock = w->released;
	}
	return wake;
}

static bool
has_object(const struct kernel_call *call)
{
	return call != call->function;
}

bool
waits_islate(const struct waits *w, const struct kernel_call *call)
{
	if (w->logs_entries > 0)
		return false;
	return has_object(call) ? w->habits[call->index].receives : w->habits[call->index].lead > 0;
}

bool
waits_isearly(const struct waits *w, const struct kernel_call *call)
{
	return w->logs_entries > 0 && w->habits[call->index].blocks;
}

bool
waits_takeslock(const struct waits *w, const struct kernel_call *call)
{
	return w->habits[call->index].locks;
}

bool
waits_forlock(const struct waits *w, struct wake wake, const struct kernel_call *after)
{
	return after != NULL && after->argument != NULL &&
	    wake.lock == &w->uses[after->argument->number];
}

static bool
is_signalled(struct wake wake, const struct kernel_call *call)
{
	return call != NULL && call->argument != NULL && wake.signal != NULL &&
	    wake.signal != call && wake.signal->argument == call->argument;
}

const struct kernel_call *
waits_name(struct waits *w, struct wake wake, const struct kernel_call *after)
{
	const struct kernel_call *before = wake.before;

	w->logs_entries += is_signalled(wake, before) - is_signalled(wake, after);
	if (is_signalled(wake, before))
		w->habits[before->index].blocks = true;
	if (w->logs_entries > 0)
		return before != NULL && (!has_object(before) || waits_isearly(w, before)) ?
		    before :
		    NULL;
	if (is_signalled(wake, after)) {
		w->habits[after->index].receives = true;
		return after;
	}
	if (after != NULL && !waits_islate(w, after))
		after = NULL;
	/* A receive that nothing signalled has timed out, unless it only follows a delay. */
	if (before != NULL && !has_object(before) && !waits_islate(w, before) &&
	    (after == NULL || has_object(after)))
		return before;
	return after;
}
