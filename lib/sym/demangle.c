#include "sym/demangle.h"

/* Starts it, and checks it on a name whose answer is known. */
static bool
start(struct demangler *d, const char *option)
{
	struct str line;

	if (!coproc_start(
		&d->process, (const char *const[]){d->program, "-n", option, NULL}, d->patience))
		return false;
	coproc_send(&d->process, STR("_Z1fv"));
	return coproc_line(&d->process, &line) &&
	    (str_eq(line, STR("f()")) || coproc_fail(&d->process, "does not demangle"));
}

struct str
demangle_name(struct demangler *d, struct str name)
{
	struct str line;

	if (!str_begins(name, STR("_Z")) && !str_begins(name, STR("_R")))
		return name;
	/* GNU's needs -i to write std::string and the like in short; LLVM's has no such option. */
	if (!d->tried && !start(d, "-i") && !d->process.timed_out)
		start(d, NULL);
	d->tried = true;
	if (d->process.pid == 0)
		return name;
	coproc_send(&d->process, name);
	return coproc_line(&d->process, &line) && line.n > 0 ? line : name;
}
