/* taskjobs: make a span of each job of an RTOS task, from its becoming ready until it is done. */
#include <inttypes.h>

#include "cli/inputs.h"
#include "span/jobs.h"

static const struct program program = {
    .name = "taskjobs",
    .letters = "E:Lw",
    .synopsis = "[-Lw] [-E ere] [file ...]",
    .help = "Make a span of each job in the rows of sysviewdec or ctfdec: from when a task\n"
	    "became ready until its work was done. value is the response time, and self the\n"
	    "CPU time.\n\n"
	    "  -E ere  the kernel calls that end a job (default: where a task usually waits)\n"
	    "  -L      give the latency: from ready until the task first ran\n"
	    "  -w      give who had the CPU during each job\n\n"
	    "example: sysviewdec run.SVDat | taskjobs | aggr | budget deadlines.txt\n",
};

static struct jobs_options options;
static struct schedule schedule;
static uint64_t run;
static bool has_rows, any_named;

static void
write_jobs(void)
{
	struct jobs_outcome outcome =
	    jobs_write(&schedule, &(struct sink){&cli_out, run}, &options);

	any_named |= outcome.any_named;
	if (outcome.withheld > 0)
		cli_warn(
		    "%.*s%s: no job is counted, as the recorder logs no arguments, so a lock looks "
		    "like an overrun; name the call that ends jobs with -E",
		    QUOTE(outcome.example), outcome.withheld > 1 ? " and other tasks" : "");
}

static void
finish_run(void)
{
	schedule_end(&schedule);
	if (!schedule.has_ready || !schedule.has_switch) {
		if (!cli_failed())
			cli_fail("run %" PRIu64 " has no %s", run,
			    !schedule.has_ready ?
				"ready marks, which begin jobs: record with SystemView, or with a "
				"Zephyr whose CTF has thread_sched_ready, and filter after "
				"taskjobs" :
				"task that runs: filter after taskjobs, not before it");
	} else if (options.who && schedule.occupants.records.n > JOBS_MOSTWHO + 1) {
		cli_fail("-w has a limit of 1,000 tasks and interrupts");
	} else {
		write_jobs();
	}
	if (schedule.steps.error != 0)
		cli_fail("cannot use a temporary file in %s: %s", spool_folder(),
		    strerror(schedule.steps.error));
	schedule_free(&schedule);
}

static int
row(struct in *in, const struct ev *e)
{
	if (!has_rows || e->run != run) {
		if (has_rows)
			finish_run();
		schedule_init(&schedule);
		has_rows = true;
		run = e->run;
	}
	/* spanplot ranks its rows by these. */
	if (marks_isforjobs(e) && str_eq(e->module, STR(MODULE_PRIO)))
		ev_copy(&cli_out, e);
	return schedule_add(&schedule, in, e);
}

int
main(int argc, char *argv[])
{
	const char *fault;

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'E':
			if (options.ending != NULL)
				args_fail("-E is given twice: join the patterns with |");
			if ((options.ending = ere_compile(args.value, &fault)) == NULL)
				args_badvalue(fault);
			break;
		case 'L': options.latency = true; break;
		case 'w': options.who = true; break;
		}
	}
	inputs_rows(row);
	/* The jobs of one core out of several would be wrong. */
	if (has_rows && !schedule.several_cpus)
		finish_run();
	if (!has_rows && !cli_failed())
		cli_fail("no rows, and so no ready marks: pipe in sysviewdec or ctfdec");
	if (options.ending != NULL && !any_named && !cli_failed())
		cli_fail("-E: no task makes such a call; sysviewdec names calls only with -N, and "
			 "Zephyr's are named without _enter");
	cli_exit(CLI_DONE);
}
