#include "io/sniff.h"
#include "base/num.h"

static bool
holds(struct str line, const char *needle)
{
	return str_seeknocase(&line, needle);
}

/* No control bytes, and mostly ASCII: a few binary records can pass either test alone. */
static bool
is_text(struct str s)
{
	size_t high = 0;

	for (size_t i = 0; i < s.n; i++) {
		if (ascii_iscontrol(s.p[i]) && !str_has(STR("\t\n\r\f\033"), s.p[i]))
			return false;
		high += (unsigned char)s.p[i] >= 0x80;
	}
	return high <= s.n / (s.n < 64 ? 5 : 2);
}

static bool
is_utf16(struct str head)
{
	size_t zeros[2] = {0, 0};
	bool marked = str_begins(head, STR("\xff\xfe")) || str_begins(head, STR("\xfe\xff"));

	for (size_t i = marked ? 2 : 0; i < head.n; i++)
		zeros[i % 2] += head.p[i] == '\0';
	if (marked)
		return MAX(zeros[0], zeros[1]) >= head.n / 3;
	return head.n >= 32 && MAX(zeros[0], zeros[1]) >= head.n / 2 &&
	    MIN(zeros[0], zeros[1]) == 0;
}

/* Ticks that rise, but for one wrap. */
static bool
is_xous(struct str head)
{
	uint32_t last = 0, steps_back = 0;

	for (size_t at = 0; at + 8 <= head.n; at += 8) {
		uint32_t ticks = swar_le32(head.p + at + 4);

		steps_back += ticks < last;
		last = ticks;
	}
	return head.n >= 8 && steps_back <= 1;
}

/* A few CPUs, and the first one's name, after its id or not. */
static bool
is_renode(struct str head)
{
	for (size_t at = 4; at <= 8 && at + 4 < head.n; at += 4) {
		uint32_t cpus = swar_le32(head.p), length = swar_le32(head.p + at), i = 0;

		if (cpus < 1 || cpus > 4096 || length < 2 || length > 64 ||
		    head.n - at - 4 < length)
			continue;
		while (i < length &&
		    (ascii_isalnum(head.p[at + 4 + i]) || str_has(STR("_.-"), head.p[at + 4 + i])))
			i++;
		/* Small event codes can spell such a header, but then the ticks keep rising. */
		if (i == length)
			return !(is_xous(head) && (length == 2 || head.n >= 64));
	}
	return false;
}

static bool
has_cell(struct str line, int sep, const char *word)
{
	while (line.n > 0) {
		struct str cell = str_trim(str_cut(&line, sep));

		if (str_skipnocase(&cell, "\"") && cell.n > 0)
			cell.n--;
		if (str_isnocase(cell, word))
			return true;
	}
	return false;
}

static bool
is_event(struct str line, int sep)
{
	static const char *const kinds[] = {"start", "stop", "mark", "span", "sample"};
	struct str kind;

	str_cut(&line, sep);
	kind = str_cut(&line, sep);
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (line.n > 20 && has_cell(kind, sep, kinds[i]))
			return true;
	return false;
}

static enum sniff
sniff_line(struct str line)
{
	struct str rest = line, first = str_word(&rest), second = str_word(&rest), digits = first;
	uint64_t number;

	if (is_event(line, '\t') || str_begins(line, STR("#error\t")))
		return SNIFF_EVENTS;
	if (str_has(line, '\t') && has_cell(line, '\t', "unit"))
		return SNIFF_TABLE;
	for (const char *sep = ",;"; *sep != '\0'; sep++)
		if (str_has(line, *sep) && (is_event(line, *sep) || has_cell(line, *sep, "unit")))
			return SNIFF_CSV;
	if (str_isnocase(first, "|") ||
	    (!str_has(line, '\t') && has_cell(line, ' ', "mean") && has_cell(line, ' ', "max")))
		return SNIFF_SHOWN;
	if (holds(line, ":PFSA:") || holds(line, ":PFW:"))
		return SNIFF_TIDL;
	if (holds(line, "Symbols from \"") || holds(line, "Low-level symbols"))
		return SNIFF_LISTING;
	if (has_cell(line, '\t', "address") || has_cell(line, ',', "address") ||
	    (holds(first, ":0x") && str_has(line, '\t')))
		return SNIFF_DS5;
	if (str_skipnocase(&digits, "0x") && num_parsehex(str_cut(&digits, ':'), &number) &&
	    (second.n == 0 || str_has(first, ':')))
		return SNIFF_RETRACE;
	if (first.n >= 8 && num_parsehex(first, &number) && rest.n > 0 &&
	    (second.n == 1 || second.n == first.n))
		return SNIFF_NM;
	return SNIFF_TEXT;
}

static enum sniff
sniff_magic(struct str head)
{
	if (head.n == 0)
		return SNIFF_EMPTY;
	if (str_begins(head, STR("\x1f\x8b\x08")))
		return SNIFF_GZIP;
	if (str_begins(head, STR("PK\3\4")) ||
	    str_begins(head,
		STR("\xfd"
		    "7zXZ")) ||
	    str_begins(head, STR("\x28\xb5\x2f\xfd")) ||
	    (str_begins(head, STR("BZh")) && holds(head, "1AY&SY")))
		return SNIFF_PACKED;
	if (str_begins(head, STR("\177ELF")))
		return SNIFF_ELF;
	if (str_begins(head, STR("ReTrace")))
		return SNIFF_RETRACE;
	if (str_begins(head, STR("call\n")))
		return SNIFF_CPROF;
	if (str_begins(head, STR("stat\n")))
		return SNIFF_SPROF;
	if (is_utf16(head))
		return SNIFF_UTF16;
	return is_renode(head) ? SNIFF_RENODE : SNIFF_BINARY;
}

enum sniff
sniff(struct str head)
{
	enum sniff kind = sniff_magic(head);
	struct str rest = head;

	if (kind != SNIFF_BINARY)
		return kind;
	str_skipnocase(&rest, "\xef\xbb\xbf");
	if (is_text(rest) && str_has(rest, '\r') && !str_has(rest, '\n') &&
	    rest.p[rest.n - 1] != '\r')
		return SNIFF_BARECR;
	while (rest.n > 0) {
		struct str line = str_cut(&rest, '\n');

		/* A row with a stray byte is still a row, and its reader will name the cell. */
		if (!is_text(line) && sniff_line(line) == SNIFF_EVENTS)
			return SNIFF_EVENTS;
		if (!is_text(line))
			return is_text(head) ? SNIFF_TEXT :
			    is_xous(head)    ? SNIFF_XOUS :
					       SNIFF_BINARY;
		if (line.n > 0 && line.p[line.n - 1] == '\r')
			line.n--;
		if (str_begins(line, STR("((d")) || str_begins(line, STR("(dp")))
			return SNIFF_PICKLE;
		if ((kind = sniff_line(line)) != SNIFF_TEXT)
			return kind;
	}
	return SNIFF_TEXT;
}

const char *
sniff_advice(enum sniff kind)
{
	switch (kind) {
	case SNIFF_BINARY:
		return "binary data: a log goes through its decoder first, such as xousdec; see "
		       "profpipe(7)";
	case SNIFF_TEXT:
		return "text, where binary data was expected: give the file as it was dumped, not "
		       "a listing of it";
	case SNIFF_EMPTY:
		return "the input is empty: check that the log was recorded, and saved whole";
	case SNIFF_GZIP: return "gzip data: pipe it through gunzip";
	case SNIFF_PACKED: return "a zip, xz, zstd or bzip2 file: unpack it first";
	case SNIFF_UTF16: return "UTF-16 text: convert it with iconv -f UTF-16 -t UTF-8";
	case SNIFF_BARECR: return "lines that end in a bare CR: convert them with tr '\\r' '\\n'";
	case SNIFF_XOUS: return "binary data, perhaps a Xous performance log: xousdec reads it";
	case SNIFF_DS5: return "a DS-5 trace report: ds5dec reads it";
	case SNIFF_RENODE: return "a Renode metrics dump: renodedec reads it";
	case SNIFF_RETRACE: return "a Renode execution trace: retracedec reads it";
	case SNIFF_TIDL: return "a TIDL timestamp log: tidldec reads it";
	case SNIFF_CPROF: return "a MINIX call profile: cprofdec reads it";
	case SNIFF_SPROF:
		return "a MINIX statistical profile, not a call profile: MINIX's sprofalyze reads "
		       "it";
	case SNIFF_ELF: return "an ELF file: symjoin takes it as an operand, to name addresses";
	case SNIFF_PICKLE:
	case SNIFF_LISTING:
	case SNIFF_NM:
		return "a list of symbols: symjoin takes it as an operand, to name addresses";
	case SNIFF_EVENTS:
		return "profpipe events, already decoded: spanpair, aggr, topn and avgruns read "
		       "them, symjoin takes them on its standard input, and rundiff needs aggr's "
		       "table of them";
	case SNIFF_TABLE: return "a table: topn, avgruns and rundiff read it";
	case SNIFF_CSV:
		return "events or a table with commas or semicolons between the columns: save it "
		       "with tabs";
	case SNIFF_SHOWN: return "a table laid out as text or Markdown: write it again with -o tsv";
	}
	return "";
}
