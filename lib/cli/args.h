/* Options and operands, in any order. A mistake in them ends the program. */
#ifndef ARGS_H
#define ARGS_H

#include "cli/cli.h"
#include "cpu/opcode.h"
#include "event/key.h"

struct program {
	const char *name;
	const char *letters;  /* as for getopt; -l and -o are handled here */
	const char *synopsis; /* after the name */
	const char *help;
	bool judges; /* it has verdicts, and so the style junit */
	bool draws;  /* its output is not TSV */
};

struct args {
	const char *program;
	const char *value; /* of the option just returned */
	char **operands;   /* once args_next has returned 0 */
	int noperands;
	bool lenient;
};

extern struct args args;

void args_start(const struct program *program, int argc, char *argv[]);
int args_next(void); /* an option's letter, or 0 */

_Noreturn void args_fail(const char *fmt, ...) PRINTFLIKE(1, 2);
_Noreturn void args_badvalue(const char *cause); /* of the option just returned */
_Noreturn void args_usage(void);

/* For a decoder that has -o but is to write events, which have no style. */
void args_eventsonly(void);

/* The value of the option just returned. */
void args_key(struct key *key);
bool args_byself(void); /* self, or else value */
struct rate args_mhz(void);
enum isa args_isa(void);

#endif
