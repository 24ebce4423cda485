#include "span/jobs.h"
#include "span/waits.h"

/* The clock, and how long the CPU had been held by then: by one task, and with -w by everything. */
struct moment {
	uint64_t time, own;
	uint64_t *held;
};

/* Waits in a row that one thing ended count as one: a lock's holder may take it again first. */
struct inner_wait {
	const struct occupant *waker; /* NULL if there has been none */
	uint64_t length;
};

struct job {
	bool open, overrun;
	bool partial; /* it was under way before its first row, so its release is not known */
	uint64_t latency, turns;
	struct inner_wait longest, latest;
	const struct kernel_call *ending; /* once it has made the call that ends it */
	bool blocked;                     /* by a mark, since it last ran, woke or made that call */
	bool waits;                       /* by that, or by what ran while it was stopped */
	bool outranked;                   /* since it stopped, only greater tasks have run */
};

/* The waits of one task in one call. */
struct tally {
	struct task *task;
	const struct kernel_call *call; /* NULL for those outside any call */
	uint64_t waits, marked, time;
	uint64_t made_by; /* just after the latest such call, if the recorder logs no arguments */
	bool repeated;    /* and it has come twice with no wait between */
	bool ended, resumed; /* of a function: a job has done so at a wait that followed it */
};

/*
 * A wait that only the task's next call can name. Until then a new job is open, and the one before
 * the wait is kept here, to be written or joined to it.
 */
struct doubt {
	bool pending;
	struct wake wake;
	struct job job;
	struct moment release, stop;
	struct moment first_turn; /* of the new job */
	uint64_t length;
	const struct occupant *waker;
};

struct task {
	const struct occupant *self;
	uint64_t priority; /* 0 if it is not known */
	uint64_t own, jobs;
	const struct kernel_call *call;       /* the outermost one open, or else the last made */
	const struct kernel_call *stopped_in; /* what that was at its last stop */
	bool watched, seen;
	struct job job;
	struct moment release, stop, ending;
	struct doubt doubt;

	/* Learnt before the last pass. */
	bool makes_named; /* a call that -E names */
	long unreturned;  /* its calls whose returns are not logged, less the rest */
	uint64_t most_waits;
	const struct tally *usual; /* its waits between jobs, or NULL */
};

struct call_traits {
	bool named, is_lock, is_sleep;
};

struct jobs {
	struct schedule *schedule;
	const struct sink *sink; /* NULL before the last pass, and every wait then ends a job */
	bool is_first_pass, any_unreturned;
	struct waits waits;
	const struct jobs_options *options;
	struct task *tasks;
	struct call_traits *traits; /* by a call's index */
	struct map tallies;
	uint64_t time, *held;
	const struct occupant *base; /* what runs beneath any interrupts */
	ARRAY(const struct occupant *) interrupts;
	struct task *running, *latest; /* the latter stays through the scheduler's time */
	ARRAY(struct task *) watched;  /* not running, nor known to wait */
	ARRAY(struct task *) seen;     /* since the last cut, so that a cut need not visit all */
	struct buf attrs;
};

static size_t
count_occupants(const struct jobs *j)
{
	return j->schedule->occupants.records.n;
}

static const struct occupant *
on_cpu(const struct jobs *j)
{
	return j->interrupts.n > 0 ? j->interrupts.at[j->interrupts.n - 1] : j->base;
}

static void
swap_moments(struct moment *a, struct moment *b)
{
	struct moment spare = *a;

	*a = *b;
	*b = spare;
}

static void
note_moment(const struct jobs *j, const struct task *t, struct moment *m)
{
	m->time = j->time;
	m->own = t->own;
	if (!j->options->who || j->sink == NULL)
		return;
	if (m->held == NULL)
		m->held = mem_zeroed(count_occupants(j), sizeof *m->held);
	memcpy(m->held, j->held, count_occupants(j) * sizeof *m->held);
}

/* With no arguments, a second call before a wait may be an overrun, or take a lock. */
static bool
is_withheld(const struct jobs *j, const struct task *t)
{
	return t->usual != NULL && t->usual->repeated && !t->makes_named &&
	    !j->traits[t->usual->call->index].is_sleep;
}

/* Writes the row, or if it is only a lower bound, an open mark in its place. */
static void
put_row(struct jobs *j, struct ev e, bool whole)
{
	size_t n = j->attrs.n;

	if (!whole) {
		attr_add(&j->attrs, ATTR_UNFINISHED, 1);
		attr_add(&j->attrs, ATTR_OPEN, e.value);
		attr_add(&j->attrs, ATTR_OPEN_SELF, e.self);
		e.kind = EV_MARK;
	}
	e.attrs = cell_of(&j->attrs);
	(whole ? ev_write : ev_writeaside)(j->sink->out, &e);
	j->attrs.n = n;
}

static void
put_occupants(
    struct jobs *j, const struct task *t, struct ev e, const struct moment *end, bool whole)
{
	e.kind = EV_SAMPLE;
	e.name = STR("(running)");
	e.value = e.self = end->own - t->release.own;
	if (e.value > 0)
		put_row(j, e, whole);
	MAP_EACH(const struct occupant, o, &j->schedule->occupants) {
		e.module = o->module;
		e.name = o->name;
		e.value = e.self = end->held[o->index] - t->release.held[o->index];
		if (e.value > 0 && o->task != t->self->task)
			put_row(j, e, whole);
	}
}

static void
put_job(struct jobs *j, const struct task *t, const struct moment *end, bool whole)
{
	const struct job *job = &t->job;
	bool latency = j->options->latency;
	struct ev e;

	if (j->sink == NULL)
		return;
	whole &= !is_withheld(j, t);
	e = ev_new(j->sink, EV_SPAN, buf_str(&j->schedule->unit));
	e.time = t->release.time;
	e.track = t->self->track;
	e.module = latency ? STR("latency") : STR(MODULE_JOB);
	e.name = t->self->name;
	j->attrs.n = 0;
	if (!job->partial)
		attr_add(&j->attrs, ATTR_JOB, t->jobs + 1);
	if (j->options->who) {
		put_occupants(j, t, e, end, whole);
		return;
	}
	e.value = end->time - e.time;
	e.self = latency ? e.value : end->own - t->release.own;
	if (!latency && !job->partial && job->turns > 0)
		attr_add(&j->attrs, ATTR_LATENCY, job->latency);
	if (!latency)
		attr_add(&j->attrs, ATTR_TURNS, job->turns);
	if (job->overrun)
		attr_add(&j->attrs, ATTR_OVERRUN, 1);
	if (job->longest.waker != NULL) {
		cell_addkey(&j->attrs, attr_name(ATTR_WAKER));
		cell_addframe(&j->attrs, job->longest.waker->track);
	}
	put_row(j, e, whole);
}

static void
close_job(struct jobs *j, struct task *t, const struct moment *end, bool finished)
{
	if (!j->options->latency || t->job.turns == 0)
		put_job(j, t, end, finished && !t->job.partial);
	t->jobs += !t->job.partial;
	t->job = (struct job){0};
}

static void
open_job(struct jobs *j, struct task *t)
{
	t->job = (struct job){.open = true};
	note_moment(j, t, &t->release);
}

static void
take_turn(struct jobs *j, struct task *t, const struct moment *now)
{
	if (t->job.turns++ > 0 || t->job.partial)
		return;
	t->job.latency = now->time - t->release.time;
	if (t->doubt.pending)
		note_moment(j, t, &t->doubt.first_turn);
	else if (j->options->latency)
		put_job(j, t, now, true);
}

/* The ending call did not wait, so the next job was due already. */
static void
overrun(struct jobs *j, struct task *t)
{
	close_job(j, t, &t->ending, true);
	swap_moments(&t->release, &t->ending);
	t->job = (struct job){.open = true, .overrun = true};
	take_turn(j, t, &t->release);
}

static void
watch(struct jobs *j, struct task *t)
{
	if (!t->watched)
		*ARRAY_PUSH(j->watched) = t;
	t->watched = true;
}

static bool
is_named(const struct jobs *j, const struct kernel_call *call)
{
	return call != NULL && j->traits[call->index].named;
}

static bool
is_lock(const struct jobs *j, const struct kernel_call *call)
{
	return call != NULL && j->traits[call->index].is_lock;
}

static bool
logs_return(const struct kernel_call *call)
{
	return call != NULL && call->function->returns;
}

static bool
ends_jobs(const struct jobs *j, const struct task *t, const struct kernel_call *call)
{
	if (j->sink == NULL)
		return false;
	if (t->usual != NULL && t->usual->call == call)
		return true;
	return is_named(j, call) && !waits_takeslock(&j->waits, call);
}

static struct tally *
tally_of(struct jobs *j, struct task *t, const struct kernel_call *call)
{
	size_t key[] = {t->self->task, call != NULL ? call->index : SIZE_MAX};
	struct tally *tally = map_get(&j->tallies, MAP_KEY(key));

	tally->task = t;
	tally->call = call;
	return tally;
}

static const struct kernel_call *
last_call(const struct jobs *j, const struct task *t)
{
	return t == j->running ? t->call : t->stopped_in;
}

/* Whether the calls so far leave it open what the task is waiting in. */
static bool
is_in_doubt(const struct jobs *j, const struct task *t)
{
	return t->unreturned > 0 && t->job.ending == NULL && !logs_return(last_call(j, t));
}

static bool
wait_ends_job(const struct jobs *j, const struct task *t, const struct kernel_call *call)
{
	if (j->sink == NULL || (t->usual == NULL && !t->makes_named))
		return j->sink == NULL || !is_lock(j, call);
	return ends_jobs(j, t, call);
}

/*
 * For a wait that no later call will name: whether such waits have ended the task's jobs. One that
 * is like none before it is a hang, unless there is only the task's start-up to compare it with.
 */
static bool
has_ended_after(struct jobs *j, struct task *t, const struct kernel_call *before)
{
	const struct tally *tally = tally_of(j, t, before != NULL ? before->function : NULL);

	return tally->ended || (!tally->resumed && t->jobs < 2 && !is_lock(j, before));
}

/* Whether the work is done, if the task is waiting now. */
static bool
is_done(struct jobs *j, struct task *t)
{
	const struct kernel_call *call = last_call(j, t);

	if (j->sink == NULL || t->job.ending != NULL)
		return true;
	if (is_in_doubt(j, t))
		return has_ended_after(j, t, call);
	return (!logs_return(call) || t->usual == NULL) && wait_ends_job(j, t, call);
}

/* Sleeps in Zephyr have no blocked mark, nor have waits with no timeout in FreeRTOS. */
static bool
is_usually_marked(const struct task *t)
{
	return t->usual != NULL && t->usual->marked > t->usual->waits / 2;
}

/* Whether a task that has run is waiting. `woken`: a ready mark says so, if nothing speaks against.
 */
static bool
is_waiting(const struct jobs *j, const struct task *t, bool woken)
{
	const struct job *job = &t->job;

	if (job->waits || t == j->running)
		return job->waits;
	if (job->ending != NULL && !is_usually_marked(t))
		return logs_return(job->ending) || !job->outranked;
	return woken && !job->outranked;
}

static void
count_wait(struct tally *tally, const struct job *job, uint64_t length)
{
	tally->waits++;
	tally->marked += job->blocked;
	tally->time += length;
}

static void
note_inner_wait(struct job *job, const struct occupant *waker, uint64_t length)
{
	if (job->latest.waker != waker)
		job->latest = (struct inner_wait){.waker = waker};
	job->latest.length += length;
	if (job->latest.length > job->longest.length)
		job->longest = job->latest;
}

static void
start_doubt(struct jobs *j, struct task *t)
{
	struct doubt *d = &t->doubt;

	d->pending = true;
	d->wake = waits_wake(&j->waits, last_call(j, t), t->stop.time);
	d->job = t->job;
	d->length = j->time - t->stop.time;
	d->waker = on_cpu(j);
	swap_moments(&d->release, &t->release);
	swap_moments(&d->stop, &t->stop);
}

static void
end_doubt(struct jobs *j, struct task *t, bool ended)
{
	struct doubt *d = &t->doubt;
	struct job later = t->job;

	d->pending = false;
	swap_moments(&d->release, &t->release);
	if (!ended) {
		t->job.turns += d->job.turns;
		t->job.latency = d->job.latency;
		t->job.overrun = d->job.overrun;
		t->job.partial = d->job.partial;
		t->job.longest = d->job.longest;
		t->job.latest = d->job.latest;
		note_inner_wait(&t->job, d->waker, d->length);
		return;
	}
	t->job = d->job;
	close_job(j, t, &d->stop, true);
	swap_moments(&d->release, &t->release);
	t->job = later;
	if (j->options->latency && later.turns > 0)
		put_job(j, t, &d->first_turn, true);
}

/* `after` is the task's first call since it woke, or NULL if it waits again first. */
static void
name_wait(struct jobs *j, struct task *t, const struct kernel_call *after)
{
	const struct doubt *d = &t->doubt;
	const struct kernel_call *before = d->wake.before;
	bool ended = false;

	if (logs_return(after))
		after = NULL;
	if (!waits_forlock(&j->waits, d->wake, after)) {
		const struct kernel_call *call = waits_name(&j->waits, d->wake, after);

		if (j->sink == NULL)
			count_wait(tally_of(j, t, call), &d->job, d->length);
		ended = wait_ends_job(j, t, call);
	}
	if (j->sink != NULL) {
		struct tally *tally = tally_of(j, t, before != NULL ? before->function : NULL);

		tally->ended |= ended;
		tally->resumed |= !ended;
	}
	end_doubt(j, t, ended);
}

static void
on_ready(struct jobs *j, struct task *t)
{
	struct job *job = &t->job;

	if (job->open && job->turns == 0 && !job->waits)
		return;
	if (job->turns > 0) {
		if (!is_waiting(j, t, true))
			return;
		if (t == j->running)
			note_moment(j, t, &t->stop);
		if (t->doubt.pending)
			name_wait(j, t, NULL);
		if (is_in_doubt(j, t)) {
			start_doubt(j, t);
		} else if (is_done(j, t)) {
			if (j->sink == NULL)
				count_wait(
				    tally_of(j, t, last_call(j, t)), job, j->time - t->stop.time);
			close_job(j, t, &t->stop, true);
		} else {
			note_inner_wait(job, on_cpu(j), j->time - t->stop.time);
			job->blocked = job->waits = false;
			return;
		}
	}
	if (!logs_return(t->call))
		t->call = NULL;
	open_job(j, t);
	if (t == j->running)
		take_turn(j, t, &t->release);
	else
		watch(j, t);
}

/* What runs next tells which of the stopped tasks cannot be ready. */
static void
judge_watched(struct jobs *j, const struct task *next)
{
	size_t kept = 0;

	for (size_t i = 0; i < j->watched.n; i++) {
		struct task *t = j->watched.at[i];
		bool ranked = next != NULL && next->priority != 0 && t->priority != 0;

		t->job.outranked &= ranked && next->priority > t->priority;
		t->job.waits |=
		    next == NULL || (ranked && next->priority < t->priority && t->job.turns > 0);
		t->watched = t != next && !t->job.waits;
		if (t->watched)
			j->watched.at[kept++] = t;
	}
	j->watched.n = kept;
}

static void
on_run(struct jobs *j, struct task *t)
{
	struct job *job = &t->job;

	/* It woke with no ready mark. */
	if (job->turns > 0 && (job->blocked || (job->waits && job->ending != NULL))) {
		if (t->doubt.pending)
			name_wait(j, t, NULL);
		if (is_done(j, t))
			close_job(j, t, &t->stop, true);
	}
	if (!job->open) {
		open_job(j, t);
		job->partial = true;
	}
	judge_watched(j, t);
	job->blocked = job->waits = false;
	j->running = j->latest = t;
	note_moment(j, t, &t->stop);
	take_turn(j, t, &t->stop);
}

static void
on_stop(struct jobs *j)
{
	struct task *t = j->running;

	j->base = j->schedule->occupants.records.at[0];
	j->running = NULL;
	if (t == NULL)
		return;
	note_moment(j, t, &t->stop);
	t->stopped_in = t->call;
	t->job.outranked = true;
	watch(j, t);
}

static bool
is_late(const struct jobs *j, const struct kernel_call *call)
{
	return !logs_return(call) && waits_islate(&j->waits, call);
}

static void
on_call(struct jobs *j, struct task *t, const struct kernel_call *call)
{
	const struct kernel_call *previous = t->call;

	/* No call is inside itself: there, the first one's return is missing. */
	if (logs_return(previous) && previous->function != call->function &&
	    (is_named(j, previous) || !is_named(j, call)))
		return;
	if (j->is_first_pass) {
		waits_learn(&j->waits, previous, call);
		t->makes_named |= is_named(j, call);
		t->unreturned += logs_return(call) ? -1 : 1;
		j->any_unreturned |= t->unreturned > 0;
	}
	if (j->sink == NULL && !j->schedule->has_arguments) {
		struct tally *tally = tally_of(j, t, call);

		tally->repeated |= tally->made_by > t->release.time;
		tally->made_by = j->time + 1;
	}
	t->call = call;
	if (t->doubt.pending)
		name_wait(j, t, call);
	if (t->job.ending != NULL && waits_isearly(&j->waits, t->job.ending))
		overrun(j, t);
	if (!ends_jobs(j, t, call))
		return;
	if (is_late(j, call)) {
		note_moment(j, t, &t->ending);
		if (previous != NULL) /* so no wait came before this one */
			overrun(j, t);
	} else if (logs_return(call) || t->makes_named || j->traits[call->index].is_sleep ||
	    waits_isearly(&j->waits, call)) {
		if (t->job.ending != NULL)
			overrun(j, t);
		t->job.ending = call;
		note_moment(j, t, &t->ending);
	}
}

static void
on_return(struct jobs *j, struct task *t, const struct kernel_call *function)
{
	if (t->call == NULL || t->call->function != function)
		return;
	if (t->job.ending == t->call && !t->job.blocked && t == j->running)
		overrun(j, t);
	t->call = NULL;
}

static int
by_place(const void *a, const void *b)
{
	return ORDER(*(struct task *const *)a, *(struct task *const *)b);
}

static void
on_cut(struct jobs *j)
{
	ARRAY_SORT(j->seen, by_place);
	for (size_t i = 0; i < j->seen.n; i++) {
		struct task *t = j->seen.at[i];

		if (t->doubt.pending)
			end_doubt(j, t, has_ended_after(j, t, t->doubt.wake.before));
		/* One that idle time passed over was not ready: it is the idle task, or suspended.
		 */
		if (t->job.open && (t->job.turns > 0 || !t->job.waits)) {
			bool finished = t->job.turns > 0 && is_waiting(j, t, is_in_doubt(j, t)) &&
			    is_done(j, t);

			if (!finished || t == j->running)
				note_moment(j, t, &t->stop);
			close_job(j, t, &t->stop, finished);
		}
		t->job = (struct job){0};
		t->call = NULL;
		t->watched = t->seen = false;
	}
	j->running = j->latest = NULL;
	j->watched.n = j->seen.n = j->interrupts.n = 0;
	on_stop(j);
}

static void
take_step(struct jobs *j, const struct step *step)
{
	const struct occupant *who = step->who;
	struct task *t = who != NULL && who->task != SCHEDULE_NOTASK ? &j->tasks[who->task] : NULL;
	bool interrupted = j->interrupts.n > 0;

	j->held[on_cpu(j)->index] += step->time - j->time;
	if (j->running != NULL && !interrupted)
		j->running->own += step->time - j->time;
	j->time = step->time;
	if (t != NULL && (t->self == NULL || step->kind == STEP_SWITCH || !t->job.open))
		t->self = who;
	if (t != NULL && !t->seen) {
		*ARRAY_PUSH(j->seen) = t;
		t->seen = true;
	}
	if (step->kind <= STEP_RESUME)
		waits_switch(&j->waits);
	switch (step->kind) {
	case STEP_SWITCH:
		on_stop(j);
		j->base = who;
		if (t != NULL) {
			on_run(j, t);
		} else if (who != NULL && who->is_idle) {
			judge_watched(j, NULL);
			j->latest = NULL;
		}
		break;
	case STEP_STOP: on_stop(j); break;
	case STEP_INTERRUPT: *ARRAY_PUSH(j->interrupts) = who; break;
	case STEP_RESUME: j->interrupts.n -= interrupted; break;
	case STEP_READY:
		if (t != NULL)
			on_ready(j, t);
		break;
	case STEP_BLOCKED:
		/* uC/OS also marks a preempted task whose priority it changes. */
		if (t != NULL && t->job.turns > 0) {
			t->job.blocked |= t == j->latest;
			t->job.waits = true;
		}
		break;
	case STEP_PRIORITY:
		if (t != NULL)
			t->priority = step->priority;
		break;
	case STEP_CALL:
		t = interrupted ? NULL : j->running;
		if (t != NULL)
			on_call(j, t, step->call);
		waits_call(
		    &j->waits, t != NULL ? t->self->task : SCHEDULE_NOTASK, step->call, j->time);
		break;
	case STEP_RETURN:
		if (j->latest != NULL && !interrupted)
			on_return(j, j->latest, step->call);
		break;
	case STEP_CUT: on_cut(j); break;
	}
}

static void
pass(struct jobs *j, const struct sink *sink)
{
	struct step step;

	j->sink = sink;
	j->time = 0;
	j->base = j->schedule->occupants.records.at[0];
	for (size_t i = 0; i < j->schedule->tasks.records.n; i++)
		j->tasks[i].jobs = j->tasks[i].priority = 0;
	schedule_rewind(j->schedule);
	while (schedule_next(j->schedule, &step))
		take_step(j, &step);
}

static bool
may_end_jobs(const struct jobs *j, const struct tally *tally)
{
	return tally->task->makes_named ? is_named(j, tally->call) : !is_lock(j, tally->call);
}

/*
 * A task that waits for a lock in every job does so as often as it sleeps, or more often if it
 * overruns, and one that waits for I/O may do so many times a job. So time decides, not count. But
 * a few long waits are no habit: they are a start-up, or the very hold-ups that users look for.
 */
static bool
is_habit(const struct jobs *j, const struct tally *tally)
{
	return 2 * tally->waits >= tally->task->most_waits ||
	    (tally->waits >= 3 && tally->call != NULL && !waits_takeslock(&j->waits, tally->call));
}

static void
choose_endings(struct jobs *j)
{
	MAP_EACH(const struct tally, tally, &j->tallies) {
		if (may_end_jobs(j, tally))
			tally->task->most_waits = MAX(tally->task->most_waits, tally->waits);
	}
	MAP_EACH(const struct tally, tally, &j->tallies) {
		struct task *t = tally->task;

		if (may_end_jobs(j, tally) && tally->waits > 0 && is_habit(j, tally) &&
		    (t->usual == NULL || tally->time > t->usual->time))
			t->usual = tally;
	}
}

struct jobs_outcome
jobs_write(struct schedule *s, const struct sink *sink, const struct jobs_options *options)
{
	struct jobs j = {.schedule = s,
	    .options = options,
	    .is_first_pass = true,
	    .tasks = mem_zeroed(s->tasks.records.n + 1, sizeof *j.tasks),
	    .traits = mem_zeroed(s->calls.records.n + 1, sizeof *j.traits),
	    .held = mem_zeroed(s->occupants.records.n, sizeof *j.held),
	    .tallies = MAP(struct tally, MAP_UNLIMITED)};
	struct jobs_outcome outcome = {0};

	MAP_EACH(const struct kernel_call, call, &s->calls) {
		struct str key = map_key(call), name = str_cut(&key, '\t');

		j.traits[call->index] = (struct call_traits){
		    .named = options->ending != NULL && ere_match(options->ending, name, NULL),
		    .is_lock = str_holdsnocase(name, "mutex"),
		    .is_sleep = str_holdsnocase(name, "sleep") || str_holdsnocase(name, "delay")};
	}
	waits_init(&j.waits, s);
	pass(&j, NULL);
	j.is_first_pass = false;
	/* Those waits were named before the habits of the calls were known. */
	if (j.any_unreturned) {
		map_free(&j.tallies);
		pass(&j, NULL);
	}
	choose_endings(&j);
	pass(&j, sink);
	for (struct task *t = j.tasks; t < j.tasks + s->tasks.records.n; t++) {
		outcome.any_named |= t->makes_named;
		if (is_withheld(&j, t) && outcome.withheld++ == 0)
			outcome.example = t->self->track;
		mem_free(t->release.held);
		mem_free(t->stop.held);
		mem_free(t->ending.held);
		mem_free(t->doubt.release.held);
		mem_free(t->doubt.stop.held);
		mem_free(t->doubt.first_turn.held);
	}
	mem_free(j.tasks);
	mem_free(j.traits);
	mem_free(j.held);
	mem_free(j.interrupts.at);
	mem_free(j.watched.at);
	mem_free(j.seen.at);
	map_free(&j.tallies);
	waits_free(&j.waits);
	buf_free(&j.attrs);
	return outcome;
}
