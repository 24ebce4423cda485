/* pclist: a run's loops, or one function's source and disassembly, with the cost in the margin. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/inputs.h"
#include "cli/srctools.h"
#include "cli/stale.h"
#include "cli/symbols.h"
#include "io/os.h"
#include "show/listing.h"
#include "sym/source/loop.h"
#include "sym/source/srctext.h"
#include "sym/symname.h"
#include "sym/symrow.h"

static const struct program program = {
    .name = "pclist",
    .letters = "I:",
    .synopsis = "[-I folder] elf[@addr|+offset] [function [file ...]]",
    .help = "Print a function's source and disassembly, with the cost of each loop, line\n"
	    "and instruction in the margin. With no function, rank the loops of the whole\n"
	    "run. The input is samples that have addresses.\n\n"
	    "  -I folder  look for the source files there first\n\n"
	    "Build the ELF file with -g. Set OBJDUMP and ADDR2LINE to use your toolchain's.\n\n"
	    "example: retracedec rtos.bin | pclist rtos.elf checksum\n",
    .draws = true,
};

enum { COPYING = 10 }; /* seconds by which a checkout may leave a source newer than its build */

struct site {
	uint64_t addr, cost;
	bool exact; /* an instruction must start here, as it is no histogram's bin */
};

static struct symtab symtab;
static const struct sym_module *module;
static struct srcmap sources;
static struct objdump objdump;
static struct srctext texts = {.files = MAP(struct srctext_file, MAP_UNLIMITED)};
static struct map tally = MAP(struct site, MAP_UNLIMITED);
static ARRAY(struct site) sites; /* the tally, by address */
static struct buf unit;
static uint64_t samples, all;
static bool binned;            /* so an instruction with no site may have run */
static bool whole_run;         /* no function was named */
static const struct sym *only; /* the copy or piece that was asked for, such as f.part.0 */

static int
row(struct in *in, const struct ev *e)
{
	uint64_t addr;
	bool placed = e->kind == EV_SAMPLE && symrow_address(&symtab, e, &addr);
	const struct sym *s = placed ? sym_find(&symtab, addr) : NULL;
	struct site *site;
	struct str width;

	stale_check(e, s);
	if (e->kind != EV_SAMPLE || !e->has_addr)
		return 0;
	if (samples++ == 0)
		buf_set(&unit, e->unit);
	if (!str_eq(e->unit, buf_str(&unit)))
		return in_unusable(in,
		    "%.*s cannot be added to %.*s: choose one, as with evgrep unit=%.*s",
		    QUOTE(e->unit), QUOTE(buf_str(&unit)), QUOTE(e->unit));
	if (!num_add(&all, e->self))
		return in_limit(in, "64 bits in a sum");
	if (s == NULL || s->module != module)
		return 0;
	if (module->isa == ISA_ARM)
		addr &= ~(uint64_t)1; /* the Thumb bit */
	site = map_get(&tally, MAP_KEY(addr));
	site->addr = addr;
	site->cost += e->self;
	site->exact |= e->has_time || !ev_attr(e, ATTR_BIN, &width);
	binned |= !site->exact;
	return 0;
}

/* NULL for an address in no module. It is quicker if its neighbours have been wanted too. */
static const struct srcmap_address *
look_up(uint64_t addr)
{
	const struct srcmap_address *a;

	srcmap_want(&sources, addr);
	srcmap_resolve(&sources);
	a = srcmap_find(&sources, addr);
	if (a != NULL && a->inner == NULL)
		srctools_giveup(&sources, a);
	return a;
}

/* It is kept once, and to the end. */
static struct str
unescaped(struct str cell)
{
	static struct map known = MAP(struct str, MAP_UNLIMITED);
	struct str *text = map_get(&known, cell);
	struct buf bytes = {0};

	if (text->p == NULL) {
		cell_unescape(&bytes, cell);
		*text = arena_copy(&known.arena, buf_str(&bytes));
		buf_free(&bytes);
	}
	return *text;
}

/* Takes the next of the functions at a place, from the outermost in; empty after the last. */
static struct str
next_function(struct srcmap_place *place)
{
	struct str *rest = place->stack.n > 0 ? &place->stack : &place->name;

	return unescaped(str_cut(rest, rest == &place->stack ? ';' : '\t'));
}

static bool
is_in(const struct srcmap_address *a, struct str function)
{
	struct srcmap_place place;

	if (a == NULL || (only != NULL && a->sym != only))
		return false;
	for (place = *a->inner; place.name.n > 0;)
		if (str_eq(next_function(&place), function))
			return true;
	return false;
}

static void
disassemble(struct range addresses)
{
	const struct coproc *p = &objdump.process;

	if (objdump_list(&objdump, module, addresses))
		return;
	if (p->missing && p->complaint[0] == '\0')
		cli_die("%s was not found: install binutils, or set OBJDUMP to your toolchain's, "
			"such as arm-none-eabi-objdump or llvm-objdump",
		    objdump.program);
	cli_die("%s: %s %s%s%s; set OBJDUMP to the objdump of the toolchain that built it",
	    module->path, objdump.program, p->cause, p->complaint[0] != '\0' ? ": " : "",
	    p->complaint);
}

/* Gives objdump's nth instruction the sites from *next that are in it, or up to `last`. */
static struct listing_insn
take_sites(size_t nth, uint64_t last, size_t *next)
{
	const struct objdump_insn *at = &objdump.insns.at[nth];
	struct listing_insn insn = {.addr = at->addr, .text = at->text};

	if (nth + 1 < objdump.insns.n)
		last = at[1].addr - 1;
	for (; *next < sites.n && sites.at[*next].addr - module->bias <= last; ++*next) {
		const struct site *site = &sites.at[*next];

		if (site->exact && site->addr - module->bias != insn.addr)
			cli_die(
			    "%s is from another build, or has the wrong load address: 0x%" PRIx64
			    " ran, but %s finds no instruction that starts there",
			    module->path, site->addr, objdump.program);
		insn.cost += site->cost;
		insn.ran = true;
	}
	return insn;
}

static void
add_source(struct listing_insn *insn, const struct srcmap_place *place)
{
	struct str file, line;

	insn->path = insn->source = STR("");
	if (attr_find(place->attrs, ATTR_FILE, &file) &&
	    attr_find(place->attrs, ATTR_LINE, &line) && num_parse(line, &insn->line)) {
		insn->path = unescaped(file);
		insn->source = srctext_line(&texts, insn->path, insn->line);
	}
}

/* Counts objdump's nth instruction in later loops, and adds the loop that it closes, if any. */
static void
add_loop(struct listing *l, size_t nth, struct listing_insn insn)
{
	struct objdump_insn *at = &objdump.insns.at[nth];
	const struct sym *s;

	at->cost = insn.cost;
	if ((!insn.ran && !binned) || !at->jumps || at->target > at->addr)
		return;
	s = sym_find(&symtab, at->addr + module->bias);
	if (s == NULL || s != sym_find(&symtab, at->target + module->bias) ||
	    !loop_cost(objdump.insns.at, nth, &insn.cost) || (!insn.ran && insn.cost == 0))
		return;
	insn.ran = true;
	add_source(&insn, look_up(at->addr + module->bias)->inner);
	*ARRAY_PUSH(l->loops) = (struct listing_loop){
	    insn, at->target, whole_run ? unescaped(srcname_symbol(&sources.names, s)) : STR("")};
}

/* It also adds the symbol to the holders, if the function was inlined there. */
static struct str
heading_of(const struct sym *s, struct listing *l)
{
	struct str name = srcname_symbol(&sources.names, s);
	struct str suffix = str_from(s->entry.name, symname_unsuffixed(s->entry.name).n);
	struct buf text = {0};
	bool inlined = !str_eq(unescaped(name), l->name);

	if (inlined) {
		buf_add(&l->holders, l->holders.n > 0 ? STR(", ") : STR(""));
		buf_add(&l->holders, unescaped(name));
		buf_add(&l->holders, unescaped(suffix));
	}
	buf_add(&text, inlined ? STR("inlined in ") : STR("in "));
	buf_add(&text, name);
	buf_add(&text, suffix);
	name = unescaped(buf_str(&text));
	buf_free(&text);
	return name;
}

/* Adds the function's instructions in the symbol that has a site. Returns the first site past it.
 */
static size_t
add_symbol(struct listing *l, size_t site)
{
	const struct sym *s = look_up(sites.at[site].addr)->sym;
	struct range span = {.first = s->entry.addr, .last = s->last};
	size_t first = l->insns.n;
	bool gap = false;

	if (s->label.n == 0) /* with no symbol, only what ran is known to be code */
		span.first = span.last = sites.at[site].addr - module->bias;
	for (size_t i = site; s->label.n == 0 && i < sites.n && look_up(sites.at[i].addr)->sym == s;
	     i++)
		span.last = sites.at[i].addr - module->bias + 3;
	while (site > 0 && sites.at[site - 1].addr - module->bias >= span.first)
		site--;
	disassemble(span);
	for (size_t i = 0; i < objdump.insns.n; i++)
		srcmap_want(&sources, objdump.insns.at[i].addr + module->bias);
	for (size_t i = 0; i < objdump.insns.n; i++) {
		const struct objdump_insn *at = &objdump.insns.at[i];
		const struct srcmap_address *a = look_up(at->addr + module->bias);
		struct listing_insn insn = take_sites(i, span.last, &site);

		insn.after_gap = gap;
		gap = !is_in(a, l->name);
		if (gap || (!insn.ran && str_begins(at->text, STR("."))))
			continue;
		insn.heading = l->insns.n == first ? heading_of(s, l) : STR("");
		add_loop(l, i, insn);
		add_source(&insn, a->inner);
		*ARRAY_PUSH(l->insns) = insn;
	}
	return site;
}

static void
list(struct str function)
{
	struct listing l = {.name = function, .unit = unescaped(buf_str(&unit)), .all = all};

	for (size_t i = 0; i < sites.n; i++) {
		if (is_in(look_up(sites.at[i].addr), function)) {
			size_t next = add_symbol(&l, i);

			i = MAX(i + 1, next) - 1;
		}
	}
	if (out_total(&cli_out) > 0)
		out_char(&cli_out, '\n');
	listing_put(&cli_out, &l, os_terminalwidth(cli_out.fd));
	mem_free(l.insns.at);
	mem_free(l.loops.at);
	buf_free(&l.holders);
}

static void
rank_loops(void)
{
	struct listing l = {.name = STR("(all)"), .unit = unescaped(buf_str(&unit)), .all = all};
	size_t site = 0;

	for (size_t k = 0; k < module->code.n && site < sites.n; k++) {
		struct range code = module->code.at[k];

		if (sites.at[site].addr - module->bias > code.last)
			continue;
		disassemble(code);
		for (size_t i = 0; i < objdump.insns.n; i++)
			add_loop(&l, i, take_sites(i, code.last, &site));
	}
	listing_put(&cli_out, &l, os_terminalwidth(cli_out.fd));
	if (l.loops.n == 0)
		out_str(&cli_out, STR("no loops were found\n"));
	mem_free(l.loops.at);
}

/* The source's name for what was typed, which may be a symbol's. It may set `only`. */
static struct str
source_name(struct str typed)
{
	for (size_t i = 0; i < module->symbols.n; i++) {
		const struct sym *s = &module->symbols.at[i];

		if (str_eq(s->label, typed) && symname_unsuffixed(typed).n < typed.n) {
			only = s;
			return unescaped(srcname_symbol(&sources.names, s));
		}
	}
	return arena_copy(&symtab.text, demangle_name(&sources.names.demangler, typed));
}

static _Noreturn void
explain_absence(const char *typed, struct str wanted)
{
	const char *advice = "to see what did, use srcjoin | aggr | topn";

	if (cli_failed())
		cli_exit(CLI_ERROR);
	srctools_report(&sources);
	for (size_t i = 0; i < module->symbols.n; i++) {
		struct str name = srcname_symbol(&sources.names, &module->symbols.at[i]);

		if (symname_answersto(unescaped(name), wanted))
			cli_die("%.200s never ran in this input; %s", typed, advice);
	}
	cli_die("%s has no function %.200s, and no inlined one of that name ran; %s", module->path,
	    typed, advice);
}

static int
by_address(const void *a, const void *b)
{
	return ORDER(((const struct site *)a)->addr - module->bias,
	    ((const struct site *)b)->addr - module->bias);
}

static void
sort_sites(void)
{
	MAP_EACH(const struct site, site, &tally) {
		if (sym_find(&symtab, site->addr) != NULL) /* even without its Thumb bit */
			*ARRAY_PUSH(sites) = *site;
	}
	ARRAY_SORT(sites, by_address);
	if (sites.n == 0 && cli_failed())
		cli_exit(CLI_ERROR);
	if (samples == 0)
		cli_die("the input has no samples with addresses: give an instruction trace or "
			"sampled addresses, as from qemudec, retracedec or itmdec");
	if (sites.n == 0)
		cli_die("%s has none of the input's addresses: check that it is from this build, "
			"and give the load address as file@addr",
		    module->path);
}

/* Statics of one name, and overloads, each get a listing. */
static void
list_all(const char *typed)
{
	static struct map functions = MAP(bool, MAP_UNLIMITED);
	struct str wanted = source_name(str_of(typed));

	for (size_t i = 0; i < sites.n; i++)
		srcmap_want(&sources, sites.at[i].addr);
	for (size_t i = 0; i < sites.n; i++) {
		const struct srcmap_address *a = look_up(sites.at[i].addr);

		for (struct srcmap_place place = *a->inner; place.name.n > 0;) {
			struct str name = next_function(&place);

			if (symname_answersto(name, wanted) && is_in(a, name))
				map_get(&functions, name);
		}
	}
	if (functions.records.n == 0)
		explain_absence(typed, wanted);
	MAP_EACH(const bool, function, &functions)
		list(map_key(function));
}

static void
report_texts(void)
{
	struct stat elf;
	bool dated = stat(module->path, &elf) == 0;

	MAP_EACH(const struct srctext_file, f, &texts.files) {
		struct str path = map_key(f);

		if (!f->found && !whole_run) /* a run has libraries' loops too */
			cli_warn("cannot read %.*s: give the source's folder with -I", (int)path.n,
			    path.p);
		else if (f->found && dated && difftime(f->changed, elf.st_mtime) > COPYING)
			cli_warn("%.*s is newer than %s, so its lines may have moved: build again, "
				 "or give that build's source with -I",
			    (int)path.n, path.p, module->path);
	}
}

int
main(int argc, char *argv[])
{
	const char *function, *chosen = getenv("OBJDUMP");
	int files;

	args_start(&program, argc, argv);
	while (args_next() == 'I')
		texts.folder = args.value;
	whole_run = args.noperands == 1;
	function = args.noperands > 1 ? args.operands[1] : "";
	if (!whole_run && function[0] == '\0')
		args_fail("name an ELF file, and perhaps a function");
	files = MAX(args.noperands - 2, 0);
	args.noperands = 1;
	symbols_load(&symtab);
	args.operands += whole_run ? 1 : 2;
	args.noperands = files;
	module = symtab.modules.at[0];
	if (!module->elf)
		cli_die("%s: a list of symbols has no code: give the ELF file", module->path);
	srctools_start(&sources, &symtab);
	sources.whole_paths = true;
	objdump.program = chosen != NULL && chosen[0] != '\0' ? chosen : NULL;
	objdump.patience = sources.patience;
	inputs_rows(row);
	stale_report();
	sort_sites();
	if (whole_run)
		rank_loops();
	else
		list_all(function);
	srcmap_stop(&sources);
	out_flush(&cli_out);
	srctools_report(&sources);
	report_texts();
	cli_exit(CLI_DONE);
}
