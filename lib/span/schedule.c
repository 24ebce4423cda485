#include "span/schedule.h"
#include "event/idle.h"

enum { MOST_OCCUPANTS = 10000, MOST_CALLS = 100000, MOST_ARGUMENTS = 10000 };

#define MIDDLE_PRIORITY (UINT64_C(1) << 32)

/* The number of a key in a map of size_t, counting from 0. */
static size_t
number_of(struct map *m, struct str key)
{
	size_t *number = map_get(m, key);

	if (*number == 0)
		*number = m->records.n;
	return *number - 1;
}

/* `task` tells it from others of its name, and is empty unless it is a task. NULL at the limit. */
static struct occupant *
get_occupant(struct schedule *s, struct str module, struct str name, struct str task)
{
	struct occupant *o;
	size_t *namesakes;

	buf_set(&s->key, module);
	buf_addc(&s->key, '\t');
	buf_add(&s->key, name);
	o = map_getjoined(&s->occupants, buf_str(&s->key), task);
	if (o == NULL || o->module.p != NULL)
		return o;
	o->index = s->occupants.records.n - 1;
	o->module = (struct str){map_key(o).p, module.n};
	o->track = o->name = (struct str){map_key(o).p + module.n + 1, name.n};
	o->is_idle = str_eq(module, STR(MODULE_IDLE)) || (task.n > 0 && idle_isname(name));
	o->task = task.n == 0 || o->is_idle ? SCHEDULE_NOTASK : number_of(&s->tasks, task);
	namesakes = map_get(&s->namesakes, buf_str(&s->key));
	if (++*namesakes > 1) {
		buf_set(&s->key, name);
		buf_printf(&s->key, "#%zu", *namesakes);
		o->track = arena_copy(&s->occupants.arena, buf_str(&s->key));
	}
	return o;
}

void
schedule_init(struct schedule *s)
{
	*s = (struct schedule){.occupants = MAP(struct occupant, MOST_OCCUPANTS + 1),
	    .tasks = MAP(size_t, MAP_UNLIMITED),
	    .namesakes = MAP(size_t, MAP_UNLIMITED),
	    .arguments = MAP(struct argument, MOST_ARGUMENTS),
	    .calls = MAP(struct kernel_call, MOST_CALLS)};
	get_occupant(s, STR(MODULE_OS), UNKNOWN, STR(""));
}

void
schedule_free(struct schedule *s)
{
	map_free(&s->occupants);
	map_free(&s->tasks);
	map_free(&s->namesakes);
	map_free(&s->calls);
	map_free(&s->arguments);
	buf_free(&s->argument);
	spool_free(&s->steps);
	buf_free(&s->cpu);
	buf_free(&s->unit);
	buf_free(&s->key);
}

static void
put_step(struct schedule *s, enum step_kind kind, size_t index)
{
	spool_put(&s->steps, kind);
	spool_put(&s->steps, s->time - s->step_time);
	spool_put(&s->steps, index);
	s->step_time = s->time;
}

static int
advance(struct schedule *s, struct in *in, const struct ev *e)
{
	if (ev_follows(in, e, buf_str(&s->unit), s->time) < 0)
		return -1;
	if (s->unit.n == 0)
		buf_set(&s->unit, ev_clock(e->unit));
	s->time = e->time;
	return 0;
}

static int
add_occupant(struct schedule *s, struct in *in, const struct ev *e, enum step_kind kind)
{
	struct str module = e->kind == EV_MARK ? STR(MODULE_TASK) : e->module, task = STR("");
	const struct occupant *o;

	if (s->cpu.n == 0)
		buf_set(&s->cpu, e->track);
	s->several_cpus = !str_eq(e->track, buf_str(&s->cpu));
	if (s->several_cpus)
		return in_unusable(in,
		    "the recording has several cores, %.*s and %.*s: jobs can be found only on one",
		    QUOTE(buf_str(&s->cpu)), QUOTE(e->track));
	if (advance(s, in, e) < 0)
		return -1;
	if (e->kind == EV_STOP) {
		put_step(s, kind, 0);
		return 0;
	}
	if (str_eq(module, STR(MODULE_TASK)) && !str_eq(e->name, STR(NAME_THREAD)) &&
	    !ev_attr(e, ATTR_ID, &task))
		task = e->name;
	if ((o = get_occupant(s, module, e->name, task)) == NULL)
		return in_limit(in, "10,000 tasks and interrupts");
	s->has_ready |= kind == STEP_READY;
	s->has_switch |= kind == STEP_SWITCH && o->task != SCHEDULE_NOTASK;
	put_step(s, kind, o->index);
	return 0;
}

static int
add_priority(struct schedule *s, struct in *in, const struct ev *e)
{
	struct str text = ABSENT;
	uint64_t size;
	bool negative;

	ev_attr(e, ATTR_PRIO, &text);
	negative = str_skip(&text, STR("-"));
	if (!num_parse(text, &size) || size >= MIDDLE_PRIORITY)
		return in_damaged(in, "column 13 (attrs): prio is not a whole number of 32 bits");
	if (add_occupant(s, in, e, STEP_PRIORITY) < 0)
		return -1;
	spool_put(&s->steps,
	    negative == ev_flag(e, ATTR_LOWFIRST) ? MIDDLE_PRIORITY + size :
						    MIDDLE_PRIORITY - size);
	return 0;
}

static struct kernel_call *
get_call(struct schedule *s, struct str name, struct str object)
{
	struct kernel_call *call = map_getjoined(&s->calls, name, object);

	if (call != NULL && call->function == NULL) {
		call->index = s->calls.records.n - 1;
		call->function = call;
	}
	return call;
}

/* The call of that function with the argument that came before it. */
static struct kernel_call *
with_argument(struct schedule *s, struct kernel_call *function, struct str name)
{
	struct str value = buf_str(&s->argument);
	struct argument *argument = map_get(&s->arguments, value);
	struct kernel_call *call;

	if (argument == NULL) /* Times and the like never repeat, and would fill memory. */
		return function;
	if (argument->function == NULL)
		*argument =
		    (struct argument){.number = s->arguments.records.n, .function = function};
	/* 1 is no object, but is often both a flag and a delay. */
	argument->shared |= argument->function != function && !str_eq(value, STR("0x1"));
	if ((call = get_call(s, name, value)) != NULL)
		call->argument = argument;
	return call;
}

static int
add_call(struct schedule *s, struct in *in, const struct ev *e, struct str name, bool is_return)
{
	struct kernel_call *function = get_call(s, name, STR("")), *call = function;
	struct str object;

	if (advance(s, in, e) < 0)
		return -1;
	if (call != NULL && !is_return && ev_attr(e, ATTR_ID, &object))
		call = get_call(s, name, object);
	else if (call != NULL && s->argument.n > 0)
		call = with_argument(s, function, name);
	s->argument.n = 0;
	if (call == NULL)
		return in_limit(in, "100,000 kernel calls and objects");
	call->function = function;
	s->has_arguments |= call != function;
	function->returns |= is_return;
	put_step(s, is_return ? STEP_RETURN : STEP_CALL, call->index);
	return 0;
}

static int
add_mark(struct schedule *s, struct in *in, const struct ev *e)
{
	struct str name = e->name, argument;

	if (marks_kind(e) == MARK_IS_GAP) /* What is known ends at the row before. */
		put_step(s, STEP_CUT, 0);
	if (!e->has_time)
		return 0;
	if (str_eq(e->module, STR(MODULE_READY)))
		return add_occupant(s, in, e, STEP_READY);
	if (str_eq(e->module, STR(MODULE_BLOCKED)))
		return add_occupant(s, in, e, STEP_BLOCKED);
	if (str_eq(e->module, STR(MODULE_PRIO)))
		return add_priority(s, in, e);
	if (str_eq(e->module, STR(MODULE_ARG)) && ev_attr(e, ATTR_ID, &argument)) {
		buf_set(&s->argument, argument);
		return 0;
	}
	if (str_eq(e->module, STR(MODULE_API))) {
		bool is_return = str_dropsuffix(&name, STR(":end"));

		return add_call(s, in, e, name, is_return);
	}
	if (str_dropsuffix(&name, STR("_enter")))
		return add_call(s, in, e, name, false);
	if (str_dropsuffix(&name, STR("_exit")))
		return add_call(s, in, e, name, true);
	return str_eq(e->track, buf_str(&s->cpu)) ? advance(s, in, e) : 0;
}

int
schedule_add(struct schedule *s, struct in *in, const struct ev *e)
{
	struct str module = e->module;
	bool starts = e->kind == EV_START;

	if (!ev_ispoint(e))
		return in_wrongkind(in,
		    "%s, not a task's starts and stops: pipe in sysviewdec or ctfdec, with no "
		    "spanpair",
		    e->kind == EV_SPAN ? "spans" : "samples");
	if (e->kind == EV_MARK)
		return add_mark(s, in, e);
	if (str_eq(module, STR(MODULE_ISR)) || str_eq(module, STR(MODULE_TIMER)))
		return add_occupant(s, in, e, starts ? STEP_INTERRUPT : STEP_RESUME);
	if (str_eq(module, STR(MODULE_TASK)) || str_eq(module, STR(MODULE_IDLE)) ||
	    str_eq(module, STR(MODULE_OS)))
		return add_occupant(s, in, e,
		    starts                 ? STEP_SWITCH :
			ev_isunfinished(e) ? STEP_CUT :
					     STEP_STOP);
	if (str_eq(module, STR(MODULE_API)) && !ev_isunfinished(e))
		return add_call(s, in, e, e->name, !starts);
	return 0;
}

void
schedule_end(struct schedule *s)
{
	MAP_EACH(const struct kernel_call, call, &s->calls) {
		if (call->argument != NULL)
			call->function->votes += call->argument->shared ? 1 : -1;
	}
	put_step(s, STEP_CUT, 0);
}

void
schedule_rewind(struct schedule *s)
{
	spool_rewind(&s->steps);
	s->step_time = 0;
}

bool
schedule_next(struct schedule *s, struct step *step)
{
	uint64_t kind, delta, index;

	if (!spool_get(&s->steps, &kind) || !spool_get(&s->steps, &delta) ||
	    !spool_get(&s->steps, &index))
		return false;
	s->step_time += delta;
	*step = (struct step){.kind = (enum step_kind)kind, .time = s->step_time};
	if (kind == STEP_CALL || kind == STEP_RETURN)
		step->call = s->calls.records.at[index];
	else
		step->who = s->occupants.records.at[index];
	if (step->call != NULL && step->call->argument != NULL && step->call->function->votes <= 0)
		step->call = step->call->function;
	return kind != STEP_PRIORITY || spool_get(&s->steps, &step->priority);
}
