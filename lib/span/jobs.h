/* Finds each task's jobs in a schedule, by the rules in taskjobs(1), and writes them. */
#ifndef JOBS_H
#define JOBS_H

#include "filter/ere.h"
#include "span/schedule.h"

/* With `who`, each task keeps a time for every occupant, so memory is their product. */
enum { JOBS_MOSTWHO = 1000 };

struct jobs_options {
	bool who;           /* write what had the CPU, in place of each job */
	bool latency;       /* end each job where it first runs */
	struct ere *ending; /* names the calls that end jobs, or is NULL */
};

struct jobs_outcome {
	bool any_named;     /* a task made a call that `ending` names */
	size_t withheld;    /* tasks whose jobs cannot be told apart, and are all left open */
	struct str example; /* the track of one */
};

struct jobs_outcome jobs_write(
    struct schedule *s, const struct sink *sink, const struct jobs_options *options);

#endif
