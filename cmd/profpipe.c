/* profpipe: choose the usual pipeline for a log, and run it. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/ctffolder.h"
#include "cli/pipeline.h"
#include "cli/symbols.h"
#include "event/evread.h"
#include "io/os.h"
#include "sym/elf.h"
#include "sym/source/addr2line.h"
#include "sym/symname.h"

static const struct program program = {
    .name = "profpipe",
    .letters = "C:d:m:n",
    .synopsis = "[-n] [-d decoder] [-C core] [-m mhz] [log [elf ...]]",
    .help = "Show where the time went: choose the usual pipeline for a log, and run it.\n"
	    "A terminal gets the pipeline and a table; a pipe or a file gets the events.\n\n"
	    "  -C core     count an instruction trace in cycles of an m0, m0+, m3 or m4\n"
	    "  -d decoder  the decoder and its options, as one word; a pipe needs it\n"
	    "  -m mhz      the clock rate, to give ns instead of cycles\n"
	    "  -n          only print the pipeline\n\n"
	    "man 7 profpipe lists the programs that it runs, and the others.\n\n"
	    "example: profpipe qemu.log qemu.elf\n",
};

/* What a decoder's rows hold. */
enum {
	STARTS = 1 << 0,
	MARKS = 1 << 1,
	VALUES = 1 << 2,
	FLOW = 1 << 3,     /* calls and returns are labelled, from opcodes */
	NAMELESS = 1 << 4, /* an address has no name */
	NAMED = 1 << 5,    /* an address has one */
	TIMELESS = 1 << 6, /* a mark has no time */
	INSTRUCTIONS = VALUES | FLOW | NAMELESS
};

static const struct decoder {
	const char *name;
	unsigned usual; /* its rows, where they cannot be previewed */
	bool takes_mhz, has_addresses;
} decoders[] = {
    {"cprofdec", VALUES, .takes_mhz = true},
    {"ctfdec", STARTS, .has_addresses = true},
    {"ds5dec", INSTRUCTIONS, .takes_mhz = true, .has_addresses = true},
    {"foldeddec", VALUES, .takes_mhz = false},
    {"gmondec", VALUES | NAMELESS, .has_addresses = true},
    {"itmdec", STARTS, .takes_mhz = true, .has_addresses = true},
    {"logdec", MARKS, .takes_mhz = true},
    {"qemudec", INSTRUCTIONS, .has_addresses = true},
    {"renodedec", VALUES, .takes_mhz = false},
    {"retracedec", INSTRUCTIONS, .has_addresses = true},
    {"sysviewdec", STARTS, .takes_mhz = false},
    {"tidldec", STARTS, .takes_mhz = false},
    {"vcddec", STARTS, .takes_mhz = false},
    {"xousdec", STARTS, .takes_mhz = true},
};

enum {
	PREVIEW = 100000, /* rows */
	PATIENCE = 20     /* seconds, for addr2line */
};

static struct pipeline pipeline;
static const char *core, *mhz;
static char **logs; /* one file, or the streams of a CTF folder */
static char **elfs;
static size_t nlogs = 1, nelfs;

static const char *
list_decoders(void)
{
	static struct buf list;

	for (size_t i = 0; i < COUNT(decoders); i++)
		buf_printf(&list, "%s%s", i > 0 ? ", " : "", decoders[i].name);
	return list.p;
}

static const struct decoder *
find_decoder(const char *name)
{
	for (size_t i = 0; i < COUNT(decoders); i++)
		if (strcmp(name, decoders[i].name) == 0)
			return &decoders[i];
	cli_die("'%.80s' is no decoder; -d takes one of %s", name, list_decoders());
}

static const char *
guess_decoder(const char *log)
{
	const struct kind *kind;

	if (!inputs_isregular(log))
		cli_die("a log on a pipe or a device needs -d, with one of %s", list_decoders());
	if ((kind = inputs_kind(log)) == NULL)
		cli_die("%s: it is empty: check that the log was recorded, and saved whole", log);
	if (kind->evidence == KINDS_BY_SHAPE && ctffolder_hasmetadata(ctffolder_of(log)))
		return "ctfdec";
	if (kind->reads == READS_LOG)
		return kind->advice;
	if (kind->probe != NULL)
		cli_die("%s: it looks like %s: %s", log, kind->what, kind->advice);
	cli_die("%s: it is %s of no known kind; name its decoder with -d, as in %s. "
		"The decoders are %s",
	    log, kind->what,
	    kind->reads == READS_TEXT ?
		"-d \"logdec -P '^([0-9]+) '\" for time stamps of your own" :
		"-d 'itmdec -I 1' for SWO in TPIU frames",
	    list_decoders());
}

/* Puts the streams of a folder in its place, and names the decoder unless -d has. */
static void
take_log(void)
{
	const char *log = logs[0];
	struct stat st = {0};
	const struct kind *kind;

	if (strcmp(log, "-") != 0 && stat(log, &st) != 0)
		cli_die("%s: %s", log, strerror(errno));
	if (S_ISREG(st.st_mode) && (kind = inputs_kind(log)) != NULL &&
	    kind->reads == READS_SYMBOLS)
		args_fail("%.500s: it looks like %s: the log comes first", log, kind->what);
	if (S_ISDIR(st.st_mode))
		nlogs = ctffolder_streams(log, &logs);
	if (pipeline.words.n == 0)
		pipeline_add(&pipeline, S_ISDIR(st.st_mode) ? "ctfdec" : guess_decoder(log));
}

static int
read_debug(struct in *in, void *has_lines)
{
	struct buf copy = {0};
	struct dwarf dwarf;

	elf_copy(in, &copy, &dwarf);
	*(bool *)has_lines = dwarf.line.n > 0;
	buf_free(&copy);
	return in_result(in);
}

/* One that the user has named is left for srcjoin to report. */
static bool
has_addr2line(const char *path)
{
	const char *named = getenv("ADDR2LINE");
	struct addr2line tool = {0};
	bool answers;

	if (named != NULL && named[0] != '\0')
		return true;
	if (!addr2line_start(&tool, "addr2line", path, PATIENCE))
		return false;
	addr2line_ask(&tool, 0);
	addr2line_endbatch(&tool);
	answers = addr2line_answer(&tool, 0);
	coproc_stop(&tool.process);
	mem_free(tool.frames.at);
	arena_free(&tool.text);
	return answers;
}

/* Refuses what is plainly no file of symbols, and says whether srcjoin could add anything. */
static bool
check_elfs(bool wants_source)
{
	bool has_source = false, all_regular = true;
	struct buf operand = {0};

	for (size_t i = 0; i < nelfs; i++) {
		const struct kind *kind;
		const char *path;
		bool has_lines = false;

		operand.n = 0;
		buf_printf(&operand, "%s", elfs[i]);
		path = symbols_operand(operand.p).path;
		if (access(path, R_OK) != 0)
			cli_die("%s: %s", path, strerror(errno));
		all_regular &= inputs_isregular(path);
		if (!inputs_isregular(path) || (kind = inputs_kind(path)) == NULL)
			continue;
		if (kind->reads == READS_LOG && kind->evidence != KINDS_BY_LINE)
			args_fail("%.500s: it looks like %s: give one log, and then its ELF files",
			    path, kind->what);
		if (wants_source && !has_source && kind->probe == elf_probe &&
		    inputs_read(path, READS_NONE, read_debug, &has_lines))
			has_source = has_lines && has_addr2line(path);
	}
	buf_free(&operand);
	return has_source && all_regular;
}

/* A log is taken to have only marks when all of it has been read. */
static int
read_rows(struct in *in, void *result)
{
	unsigned *rows = result;
	struct str flow;
	struct ev e;

	for (uint64_t n = 0; (n < PREVIEW || *rows == MARKS) && evread_row(in, &e) > 0; n++) {
		if (ev_ispoint(&e))
			*rows |= e.kind == EV_MARK ? MARKS : STARTS;
		else
			*rows |= VALUES;
		if (e.kind != EV_MARK && e.has_addr)
			*rows |= cell_absent(e.name) || symname_isaddress(e.name, e.addr) ?
			    NAMELESS :
			    NAMED;
		if (e.kind == EV_MARK && !e.has_time)
			*rows |= TIMELESS;
		if (ev_attr(&e, ATTR_FLOW, &flow))
			*rows |= FLOW;
	}
	return 0;
}

/* Ends the decoder's stage. 0 if it writes no rows. */
static unsigned
preview(void)
{
	unsigned rows = 0;

	pipeline_end(&pipeline, logs, nlogs);
	pipeline_preview(&pipeline, read_rows, &rows);
	if (os_interrupted())
		cli_die("interrupted");
	return rows;
}

/* Whether logdec was given -B, -D or -E. */
static bool
has_patterns(void)
{
	for (size_t i = 1; i < pipeline.words.n; i++) {
		const char *word = pipeline.words.at[i];

		if (word[0] == '-' && strspn(word + strspn(word, "-l"), "BDE") > 0)
			return true;
	}
	return false;
}

static void
add_mhz(void)
{
	if (mhz != NULL) {
		pipeline_add(&pipeline, "-m");
		pipeline_add(&pipeline, mhz);
	}
}

/* Completes the first stage, and returns what its rows hold. */
static unsigned
add_decoder(const struct decoder *decoder, bool guessed)
{
	unsigned rows = decoder->usual == MARKS && has_patterns() ? STARTS : decoder->usual;
	size_t options_end;

	if (core == NULL)
		add_mhz();
	options_end = pipeline.words.n;
	if (!inputs_isregular(logs[0])) {
		pipeline_end(&pipeline, logs, nlogs);
		return rows;
	}
	rows = preview();
	/* A trace with no threads, or a profile with no samples, may still have calls. */
	if (guessed && (rows & (STARTS | VALUES)) == 0 &&
	    (strcmp(decoder->name, "ctfdec") == 0 || strcmp(decoder->name, "gmondec") == 0)) {
		pipeline.words.n = options_end;
		pipeline_add(&pipeline, "-C");
		if (((rows = preview()) & (STARTS | VALUES)) == 0) {
			pipeline.words.n = options_end;
			pipeline_end(&pipeline, logs, nlogs);
		}
	}
	return rows;
}

static void
add_stage(const char *command, size_t nfiles)
{
	pipeline_split(&pipeline, command);
	pipeline_end(&pipeline, elfs, nfiles);
}

static void
add_calls(unsigned rows, bool has_source)
{
	if (core != NULL) {
		pipeline_add(&pipeline, "pccycles");
		add_mhz();
		pipeline_add(&pipeline, core);
		pipeline_end(&pipeline, elfs, nelfs);
	}
	if ((rows & FLOW) == 0)
		return;
	add_stage("pcthreads", 0);
	if (has_source)
		add_stage("srcjoin", nelfs);
	add_stage("pccalls", 0);
	add_stage("spanpair", 0);
}

/* Adds the stages after the decoder, and returns the aggr that suits their rows. */
static const char *
add_stages(const struct decoder *decoder, unsigned rows, bool has_source)
{
	bool lacks_names = nelfs == 0 && (rows & NAMELESS) != 0;

	if (lacks_names)
		cli_warn("the log has addresses: for function names, give the ELF file after it");
	if (nelfs > 0 && !decoder->has_addresses)
		cli_warn("%s is not used, as %s writes no code addresses", elfs[0], decoder->name);
	else if (nelfs > 0)
		add_stage("symjoin", nelfs);

	if (decoder->usual == INSTRUCTIONS && nelfs > 0)
		add_calls(rows, has_source);
	else if ((rows & STARTS) != 0)
		add_stage("spanpair", 0);
	if (rows == MARKS) {
		add_stage("spanlaps", 0);
		return "aggr -k name -c count,self,max"; /* the names are long */
	}
	if (rows == (MARKS | TIMELESS))
		return "aggr -c count";
	if (nelfs > 0 && (rows & FLOW) != 0)
		return "aggr -c count,total,self,share,max"; /* few fit beside functions' names */
	if ((rows & STARTS) == 0 && (rows & (NAMED | NAMELESS)) != 0 && decoder->has_addresses)
		return lacks_names && (rows & NAMED) == 0 ? "aggr -k addr/256 -c self,share" :
							    "aggr -c self,share";
	return "aggr";
}

static void
check_options(const struct decoder *decoder)
{
	if (core != NULL && decoder->usual != INSTRUCTIONS)
		cli_die("-C is for an instruction trace, which %s does not read: leave it out",
		    decoder->name);
	if (core != NULL && nelfs == 0)
		cli_die("-C takes the instructions from the ELF file: give it after the log");
	if (mhz != NULL && core == NULL && !decoder->takes_mhz)
		cli_die("%s takes no clock rate: %s", decoder->name,
		    decoder->usual == INSTRUCTIONS ? "with -m, give the core, as in -C m4" :
						     "leave out -m");
}

int
main(int argc, char *argv[])
{
	static char dash[] = "-", *standard_input[] = {dash};
	bool only_print = false, on_terminal = isatty(STDOUT_FILENO), guessed, has_source;
	const struct decoder *decoder;
	const char *table, *failed;
	unsigned rows;

	args_start(&program, argc, argv);
	pipeline_locate(argc > 0 ? argv[0] : program.name);
	for (int letter; (letter = args_next()) != 0;)
		switch (letter) {
		case 'C': core = args.value; break;
		case 'd':
			pipeline.words.n = 0;
			if (!pipeline_split(&pipeline, args.value) || pipeline.words.n == 0)
				args_badvalue(
				    "give a decoder and its options, with each quote closed");
			break;
		case 'm':
			args_mhz();
			mhz = args.value;
			break;
		default: only_print = true;
		}
	if (args.noperands == 0 && isatty(STDIN_FILENO))
		args_usage();
	elfs = args.operands + 1;
	nelfs = (size_t)MAX(args.noperands - 1, 0);
	guessed = pipeline.words.n == 0;
	logs = args.noperands > 0 ? args.operands : standard_input;
	take_log();
	decoder = find_decoder(pipeline.words.at[0]);
	check_options(decoder);
	has_source = check_elfs(decoder->usual == INSTRUCTIONS);

	/* A decoder with no rows runs alone: later stages would only repeat its reason. */
	if ((rows = add_decoder(decoder, guessed)) != 0) {
		table = add_stages(decoder, rows, has_source);
		if (on_terminal) {
			add_stage(table, 0);
			add_stage("topn 20", 0);
		}
	}
	if (only_print || on_terminal)
		pipeline_print(
		    &pipeline, &cli_out, on_terminal ? os_terminalwidth(STDOUT_FILENO) : 0);
	out_flush(&cli_out);
	if (only_print || (failed = pipeline_run(&pipeline)) == NULL)
		cli_exit(CLI_DONE);
	if (guessed && strcmp(failed, decoder->name) == 0 && !os_interrupted())
		cli_warn("to give %s options, or to name another decoder, use -d '%s ...'",
		    decoder->name, decoder->name);
	cli_exit(CLI_ERROR);
}
