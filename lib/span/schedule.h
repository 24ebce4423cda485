/*
 * One run of one CPU, reduced to the steps that decide its tasks' jobs. They are spooled, as they
 * must be gone through more than once.
 */
#ifndef SCHEDULE_H
#define SCHEDULE_H

#include "base/map.h"
#include "event/marks.h"
#include "io/spool.h"

enum step_kind {
	STEP_SWITCH, /* a task, the idle loop or the scheduler takes the CPU */
	STEP_STOP,   /* and leaves it */
	STEP_INTERRUPT,
	STEP_RESUME, /* from an interrupt */
	STEP_READY,
	STEP_BLOCKED,
	STEP_PRIORITY,
	STEP_CALL,
	STEP_RETURN,
	STEP_CUT /* a gap, or the end */
};

#define SCHEDULE_NOTASK SIZE_MAX

/* Something that can have the CPU. A task that is renamed is two of these. */
struct occupant {
	size_t index, task; /* both count from 0 */
	struct str module, name, track;
	bool is_idle;
};

struct argument {
	size_t number;                      /* from 1 */
	const struct kernel_call *function; /* the first that it was passed to */
	bool shared;                        /* with another */
};

/* A call of the kernel. Calls on different objects, such as two semaphores, are different. */
struct kernel_call {
	size_t index;
	struct kernel_call *function; /* the call of that name on no object, perhaps itself */
	bool returns;                 /* of a function: the recorder logs its returns */

	/*
	 * An argument may be an object, or a number such as a delay. Objects show by being passed
	 * to other functions too, so a function's arguments count as objects if most of them are.
	 */
	const struct argument *argument; /* NULL if the object is certain, or there is none */
	long votes;                      /* of a function: its arguments that are, less the rest */
};

struct step {
	enum step_kind kind;
	uint64_t time;
	const struct occupant *who;     /* up to STEP_PRIORITY */
	const struct kernel_call *call; /* of STEP_CALL and STEP_RETURN */
	uint64_t priority;              /* of STEP_PRIORITY: above 0, and the greater runs first */
};

struct schedule {
	struct map occupants; /* the first stands for time of which nothing is known */
	struct map tasks, namesakes, calls, arguments;
	struct spool steps;
	struct buf cpu, unit, key;
	struct buf argument; /* of the next call, or empty */
	uint64_t time;       /* of the latest row */
	uint64_t step_time;  /* of the latest step that was written or read */
	bool has_ready, has_switch, has_arguments, several_cpus;
};

void schedule_init(struct schedule *s);
void schedule_free(struct schedule *s);

int schedule_add(struct schedule *s, struct in *in, const struct ev *e); /* -1 on error */
void schedule_end(struct schedule *s);

void schedule_rewind(struct schedule *s);
bool schedule_next(struct schedule *s, struct step *step); /* false at the end, or on error */

#endif
