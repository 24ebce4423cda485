#include "cli/kinds.h"
#include "decode/cprof.h"
#include "decode/ctf/ctf.h"
#include "decode/ds5/ds5.h"
#include "decode/itm/itm.h"
#include "decode/gmon.h"
#include "decode/log/log.h"
#include "decode/qemu/qemu.h"
#include "decode/renode/renode.h"
#include "decode/retrace/retrace.h"
#include "decode/sysview/svfile.h"
#include "decode/tidl/tidl.h"
#include "decode/vcd/vcd.h"
#include "decode/xous/xous.h"
#include "event/evread.h"
#include "sym/ds5listing.h"
#include "sym/elf.h"
#include "sym/nm.h"
#include "sym/symfile.h"

#define FOR_SYMJOIN "symjoin takes it as an operand, to name addresses"

static bool
is_event(struct str line)
{
	return evread_resembles(line, '\t') || str_begins(line, STR("#error\t"));
}

static bool
has_header(struct str line, int sep)
{
	return str_has(line, sep) && sniff_hascell(line, sep, "unit");
}

static bool
is_table(struct str line)
{
	return has_header(line, '\t');
}

static bool
is_csv(struct str line)
{
	return evread_resembles(line, ',') || evread_resembles(line, ';') ||
	    has_header(line, ',') || has_header(line, ';');
}

static bool
is_laid_out(struct str line)
{
	struct str rest = line;

	return str_eq(str_word(&rest), STR("|")) ||
	    (!str_has(line, '\t') && sniff_hascell(line, ' ', "mean") &&
		sniff_hascell(line, ' ', "max"));
}

/* With the same evidence, the first row that fits wins. */
static const struct kind kinds[] = {
    {KINDS_BY_SIGNATURE, sniff_isgzip, "gzip data", NULL, "pipe it through gunzip"},
    {KINDS_BY_SIGNATURE, sniff_isarchive, "a zip, xz, zstd or bzip2 file", NULL, "unpack it first"},
    {KINDS_BY_SIGNATURE, elf_probe, "an ELF file", KINDS_SYMBOLS, FOR_SYMJOIN},
    {KINDS_BY_SIGNATURE, retrace_probebinary, "a Renode execution trace", "retracedec", NULL},
    {KINDS_BY_SIGNATURE, gmon_probe, "a gmon.out profile", "gmondec", NULL},
    {KINDS_BY_SIGNATURE, ctf_probepackets, "a CTF stream", "ctfdec", NULL},
    {KINDS_BY_SIGNATURE, cprof_probe, "a MINIX call profile", "cprofdec", NULL},
    {KINDS_BY_SIGNATURE, cprof_probestatistical, "a MINIX statistical profile", NULL,
	"MINIX's sprofalyze reads it"},
    {KINDS_BY_SIGNATURE, sniff_isutf16, "UTF-16 text", NULL,
	"convert it with iconv -f UTF-16 -t UTF-8"},
    {KINDS_BY_SIGNATURE, renode_probe, "a Renode metrics dump", "renodedec", NULL},
    {KINDS_BY_SIGNATURE, svfile_probe, "a SystemView recording", "sysviewdec", NULL},
    {KINDS_BY_SIGNATURE, sniff_isbarecr, "lines that end in a bare CR", NULL,
	"convert them with tr '\\r' '\\n'"},

    {KINDS_BY_LINE, symfile_probepickle, "a pickle of symbols", KINDS_SYMBOLS, FOR_SYMJOIN},
    {KINDS_BY_LINE, vcd_probe, "a capture of pins", "vcddec", NULL},
    {KINDS_BY_LINE, is_event, "profpipe events, already decoded", KINDS_EVENTS,
	"spanpair, aggr, topn and avgruns read them, symjoin takes them on its standard input, and "
	"rundiff needs aggr's table of them"},
    {KINDS_BY_LINE, is_table, "a table", KINDS_TABLES, "topn, avgruns and rundiff read it"},
    {KINDS_BY_LINE, is_csv, "events or a table with commas or semicolons between the columns", NULL,
	"save it with tabs"},
    {KINDS_BY_LINE, is_laid_out, "a table laid out as text or Markdown", NULL,
	"write it again with -o tsv"},
    {KINDS_BY_LINE, tsdl_probe, "the metadata of a CTF trace", KINDS_METADATA,
	"give ctfdec the stream that lies beside it, such as channel0_0"},
    {KINDS_BY_LINE, qemu_probe, "a QEMU log", "qemudec", NULL},
    {KINDS_BY_LINE, tidl_probe, "a TIDL timestamp log", "tidldec", NULL},
    {KINDS_BY_LINE, ds5listing_probe, "a DS-5 listing of symbols", KINDS_SYMBOLS, FOR_SYMJOIN},
    {KINDS_BY_LINE, ds5_probe, "a DS-5 trace report", "ds5dec", NULL},
    {KINDS_BY_LINE, retrace_probetext, "a Renode execution trace", "retracedec", NULL},
    {KINDS_BY_LINE, nm_probe, "a list of symbols", KINDS_SYMBOLS, FOR_SYMJOIN},
    {KINDS_BY_LINE, log_probe, "a console log", "logdec", NULL},

    {KINDS_BY_SHAPE, ctf_probezephyr, "a CTF stream", "ctfdec", NULL},
    {KINDS_BY_SHAPE, xous_probe, "a Xous performance log", "xousdec", NULL},
    {KINDS_BY_SHAPE, itm_probe, "an SWO trace", "itmdec", NULL},
};

static const struct kind any_text = {KINDS_BY_LINE, NULL, "text", KINDS_TEXT,
    "logdec reads a console log; give a binary log as it was dumped, not a listing of it"};
static const struct kind any_binary = {KINDS_BY_SHAPE, NULL, "binary data", NULL,
    "a log goes through its decoder first, such as xousdec; see profpipe(7)"};

static const struct kind *
first_fit(enum kinds_evidence evidence, struct str bytes)
{
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (kinds[i].evidence == evidence && kinds[i].probe(bytes))
			return &kinds[i];
	return NULL;
}

/* A console's log often has a line of noise from a reset, and then plain text. */
static bool
follows_noise(struct str head, struct str rest)
{
	return rest.n > head.n / 2 && sniff_istext(rest);
}

static const struct kind *
guess(struct str head)
{
	const struct kind *kind = first_fit(KINDS_BY_SIGNATURE, head);

	for (struct str rest = head; kind == NULL && rest.n > 0;) {
		struct str line = sniff_nextline(&rest);

		/* A row with a stray byte is still a row, and its reader will name the cell. */
		if (sniff_istext(line) || is_event(line)) {
			kind = first_fit(KINDS_BY_LINE, line);
		} else if (!sniff_istext(head) && !follows_noise(head, rest)) {
			kind = first_fit(KINDS_BY_SHAPE, head);
			return kind != NULL ? kind : &any_binary;
		}
	}
	return kind != NULL ? kind : &any_text;
}

static bool
is_for(const struct kind *kind, const char *readers)
{
	return kind->reader != NULL && strstr(readers, kind->reader) != NULL;
}

static bool
is_textual(const struct kind *kind)
{
	return kind->evidence == KINDS_BY_LINE;
}

const struct kind *
kinds_foreign(struct str head, const char *readers)
{
	const struct kind *kind = guess(head);

	if (head.n == 0 || is_for(kind, readers))
		return NULL;
	/* Text of no known kind may be any text format, damaged; and likewise binary data. */
	for (size_t i = 0; i < COUNT(kinds) && kind->probe == NULL; i++)
		if (is_for(&kinds[i], readers) && is_textual(&kinds[i]) == is_textual(kind))
			return NULL;
	return kind;
}

const struct kind *
kinds_unsigned(const char *decoder)
{
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (kinds[i].evidence == KINDS_BY_SHAPE && is_for(&kinds[i], decoder))
			return &kinds[i];
	return NULL;
}
