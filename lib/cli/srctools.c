#include <stdlib.h>

#include "cli/srctools.h"
#include "cli/cli.h"
#include "io/spool.h"

enum { PATIENCE = 20, MAXPATIENCE = 86400 }; /* seconds */

static const char *
setting(const char *variable, const char *otherwise)
{
	const char *value = getenv(variable);

	return value != NULL && value[0] != '\0' ? value : otherwise;
}

static int
patience(void)
{
	const char *text = setting("ADDR2LINE_TIMEOUT", NULL);
	uint64_t seconds = PATIENCE;

	if (text != NULL && (!num_parse(str_of(text), &seconds) || seconds == 0))
		cli_die("ADDR2LINE_TIMEOUT is a whole number of seconds above 0, not %.80s", text);
	return (int)MIN(seconds, MAXPATIENCE);
}

void
srctools_start(struct srcmap *map, struct symtab *symtab)
{
	srcmap_init(map, symtab, setting("ADDR2LINE", "addr2line"), setting("CXXFILT", "c++filt"),
	    patience());
}

void
srctools_giveup(struct srcmap *map, const struct srcmap_address *a)
{
	const struct srcmap_module *m = srcmap_module(map, a->sym->module);
	const struct coproc *p = &m->tool.process;

	srcmap_stop(map);
	if (m->copy_error != 0)
		cli_die("cannot write a copy of %s in %s: %s; set TMPDIR to another folder",
		    m->module->path, spool_folder(), strerror(m->copy_error));
	if (p->missing && p->complaint[0] == '\0')
		cli_die("%s was not found: install binutils, or set ADDR2LINE to your toolchain's, "
			"such as arm-none-eabi-addr2line or llvm-addr2line",
		    map->program);
	cli_die("%s: %s %s%s%s; %s", m->module->path, map->program, p->cause,
	    p->complaint[0] != '\0' ? ": " : "", p->complaint,
	    p->timed_out ? "if it is only slow, set ADDR2LINE_TIMEOUT to more seconds" :
			   "set ADDR2LINE to the addr2line of the toolchain that built it");
}

static void
report_module(const struct srcmap *map, const struct srcmap_module *m)
{
	const char *path = m->module->path, *complaint = m->tool.process.complaint;

	if (path == NULL) /* absolute functions, which have no source */
		return;
	/* LLVM's says this of the empty ranges of discarded RISC-V code, and answers rightly. */
	if (complaint[0] != '\0' && strstr(complaint, "premature terminator") == NULL)
		cli_warn("%s: %s said: %s", path, map->program, complaint);
	if (m->withheld)
		cli_warn(
		    "%s: no lines or inlined functions in the first 64 KiB, where those of "
		    "discarded functions may lie, as its debug information cannot be searched: if "
		    "that is compressed, install objcopy beside %s; if it is in another file, give "
		    "that",
		    path, map->program);
	else if (!m->module->elf)
		cli_warn(
		    "%s: a list of symbols has no lines or inlined functions: give the ELF file",
		    path);
	else if (!m->has_lines)
		cli_warn("%s: no debug information for any of these addresses, so no lines or "
			 "inlined functions: build it with -g, and do not strip it",
		    path);
}

void
srctools_report(const struct srcmap *map)
{
	const struct demangler *d = &map->names.demangler;

	MAP_EACH(const struct srcmap_module, m, &map->modules)
		report_module(map, m);
	if (d->process.cause[0] != '\0')
		cli_warn(
		    "C++ and Rust names stay mangled, as %s %s; install binutils, or set CXXFILT",
		    d->program, d->process.cause);
}
