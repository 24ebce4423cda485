/*
 * Says what a task waited for: which objects are locks, and which call it was in if the recorder
 * logs no returns. That for FreeRTOS 10 logs a delay before its wait, but a receive only after it.
 */
#ifndef WAITS_H
#define WAITS_H

#include "span/schedule.h"

struct waits {
	struct call_habits *habits;       /* by a call's index */
	struct object_use *uses;          /* by an object's number */
	const struct kernel_call *signal; /* the latest call of what is running, if no release */
	long logs_entries; /* wakes that fit the call before the wait, less those that fit the next
			    */
	struct object_use *released; /* the latest lock that it gave back */
};

/* What is known of a wait when it ends. */
struct wake {
	const struct kernel_call *before; /* the task's last call, or NULL */
	const struct kernel_call *signal;
	const struct object_use *lock; /* held since before the wait, and just given back */
};

void waits_init(struct waits *w, const struct schedule *s);
void waits_free(struct waits *w);

/* Learns from a task's call whether its function is logged after a wait. Once for each call. */
void waits_learn(
    struct waits *w, const struct kernel_call *previous, const struct kernel_call *call);

void waits_switch(struct waits *w); /* another task or an interrupt has the CPU */
void waits_call(struct waits *w, size_t task, const struct kernel_call *call, uint64_t time);
struct wake waits_wake(struct waits *w, const struct kernel_call *before, uint64_t stopped);

bool waits_islate(const struct waits *w, const struct kernel_call *call);  /* logged after a wait */
bool waits_isearly(const struct waits *w, const struct kernel_call *call); /* before one */
bool waits_takeslock(const struct waits *w, const struct kernel_call *call);

/* `after` is the task's first call since the wake, or NULL. */
bool waits_forlock(const struct waits *w, struct wake wake, const struct kernel_call *after);

/* The call in which it waited, or NULL if the recorder logged none. */
const struct kernel_call *waits_name(
    struct waits *w, struct wake wake, const struct kernel_call *after);

#endif
