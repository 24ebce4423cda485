#include "decode/probe.h"
#include "decode/itm/tpiu.h"
#include "decode/log/logline.h"
#include "decode/log/logstamp.h"
#include "decode/sysview/svpacket.h"
#include "io/sniff.h"

bool
probe_cprof(struct str head)
{
	return str_begins(head, STR("call\n"));
}

bool
probe_sprof(struct str head)
{
	return str_begins(head, STR("stat\n"));
}

bool
probe_ctf(struct str head)
{
	return head.n >= 4 &&
	    (swar_get(head.p, 4, false) == CTF_MAGIC || swar_get(head.p, 4, true) == CTF_MAGIC);
}

/* Whether `head` holds this id, in one byte or two, then a thread's address and its padded name. */
static bool
has_thread_event(struct str head, char id)
{
	enum { ADDRESS = 4, NAME = 20 };

	for (size_t at = 2 + ADDRESS; at + NAME <= head.n; at++) {
		const char *name = head.p + at, *last = name - ADDRESS - 1;
		size_t letters = 0, n;

		if (last[0] != id && (last[0] != '\0' || last[-1] != id))
			continue;
		while (letters < NAME && name[letters] >= ' ' && name[letters] <= '~')
			letters++;
		for (n = letters; n < NAME && name[n] == '\0';)
			n++;
		if (letters >= 3 && letters < NAME && n == NAME)
			return true;
	}
	return false;
}

bool
probe_zephyrctf(struct str head)
{
	enum { SWITCHED_OUT = 0x10, SWITCHED_IN = 0x11 };

	return has_thread_event(head, SWITCHED_OUT) && has_thread_event(head, SWITCHED_IN);
}

bool
probe_tsdl(struct str line)
{
	return str_begins(line, STR("/* CTF 1."));
}

bool
probe_ds5(struct str line)
{
	struct str rest = line;

	return sniff_hascell(line, '\t', "address") || sniff_hascell(line, ',', "address") ||
	    (str_holdsnocase(str_word(&rest), ":0x") && str_has(line, '\t'));
}

bool
probe_splitfolded(struct str line, struct str *path, struct str *digits)
{
	size_t start;

	while (line.n > 0 && ascii_isblank(line.p[line.n - 1]))
		line.n--;
	for (start = line.n; start > 0 && ascii_isdigit(line.p[start - 1]);)
		start--;
	if (start == 0 || !ascii_isblank(line.p[start - 1]))
		return false;
	*digits = str_from(line, start);
	*path = str_trim((struct str){line.p, start});
	for (size_t i = 0; i < path->n; i++)
		if (ascii_iscontrol(path->p[i]))
			return false;
	return true;
}

/* Prose may end in a number too, but it has a space after a semicolon. */
bool
probe_folded(struct str line)
{
	struct str path, digits;

	return probe_splitfolded(line, &path, &digits) && str_cut(&path, ';').n > 0 && path.n > 0 &&
	    path.p[0] != ' ';
}

bool
probe_gnugmon(struct str head)
{
	/* Text may begin with the same letters, but not with a version's NULs. */
	return str_begins(head, STR("gmon")) && head.n >= 8 && head.p[5] == 0 && head.p[6] == 0;
}

bool
probe_bsdgmon(struct str head, struct gmon_layout *layout)
{
	enum { BSD_VERSION = 0x51879 };

	for (size_t size = 4; size <= 8; size += 4)
		for (int big = 0; big < 2; big++) {
			*layout = (struct gmon_layout){size, big != 0};
			if (head.n >= 2 * size + 8 &&
			    swar_get(head.p + 2 * size + 4, 4, layout->big_endian) == BSD_VERSION)
				return true;
		}
	return false;
}

bool
probe_gmon(struct str head)
{
	struct gmon_layout layout;

	return probe_gnugmon(head) || probe_bsdgmon(head, &layout);
}

/* There is no signature, but other data is seldom valid packets for long. */
bool
probe_itm(struct str head)
{
	enum { PROBE_BYTES = 128 };
	struct itmscan s = itmscan_survey(head);

	return head.n >= PROBE_BYTES &&
	    ((s.gaps == 0 && s.dropped_first <= ITMSCAN_PARTIAL) || tpiu_guessid(head) != 0);
}

bool
probe_log(struct str bytes)
{
	struct logline line = {0};
	struct map uarts = MAP(uint64_t, MAP_UNLIMITED);
	struct logstamps found;
	bool fits;

	logline_clean(&line, bytes);
	logstamp_find(line.text, &uarts, &found);
	fits =
	    (found.board.shape != NULL || found.host.shape != NULL) && str_trim(found.text).n > 0;
	map_free(&uarts);
	buf_free(&line.room);
	return fits;
}

bool
probe_qemu(struct str line)
{
	struct str rest = line, words = line;
	uint64_t cpu;

	if (str_begins(line, STR("Trace ")))
		return str_seeknocase(&rest, ": 0x") && str_has(rest, '[');
	if (num_parse(str_cut(&rest, ','), &cpu))
		return str_begins(rest, STR(" 0x")) && str_seeknocase(&rest, ", \"");
	return str_eq(str_word(&words), STR("IN:")) || str_begins(line, STR("Loaded reset SP "));
}

/* A few CPUs, and the first one's name, after its id or not. */
bool
probe_renode(struct str head)
{
	for (size_t at = 4; at <= 8 && at + 4 < head.n; at += 4) {
		uint32_t cpus = swar_le32(head.p), length = swar_le32(head.p + at), i = 0;

		if (cpus < 1 || cpus > 4096 || length < 2 || length > 64 ||
		    head.n - at - 4 < length)
			continue;
		while (i < length &&
		    (ascii_isalnum(head.p[at + 4 + i]) || str_has(STR("_.-"), head.p[at + 4 + i])))
			i++;
		/* Small Xous codes can spell such a header, but then the ticks keep rising. */
		if (i == length)
			return !(probe_xous(head) && (length == 2 || head.n >= 64));
	}
	return false;
}

bool
probe_retrace(struct str head)
{
	return str_begins(head, STR(RETRACE_MAGIC));
}

bool
probe_retracetext(struct str line)
{
	struct str first = str_word(&line), digits = first;
	uint64_t addr;

	return str_skipnocase(&digits, "0x") && num_parsehex(str_cut(&digits, ':'), &addr) &&
	    (str_word(&line).n == 0 || str_has(first, ':'));
}

/* The start packet, its delta, and the id of the init packet. */
static bool
begins_recording(struct str bytes)
{
	size_t at = 1;

	if (bytes.p[0] != SV_START)
		return false;
	while (at < bytes.n && at < SVPACKET_GROUPS && (bytes.p[at] & 0x80) != 0)
		at++;
	return at + 1 < bytes.n && bytes.p[at + 1] == SV_INIT;
}

bool
probe_sysview(struct str head)
{
	if (str_begins(head, STR(";")) && str_holdsnocase(head, "SEGGER SystemView"))
		return true;
	for (size_t at = 0, zeros = 0; at < head.n; at++) {
		if (zeros >= SVPACKET_SYNCZEROS && begins_recording(str_from(head, at)))
			return true;
		zeros = head.p[at] == 0 ? zeros + 1 : 0;
	}
	return false;
}

bool
probe_tidl(struct str line)
{
	return str_holdsnocase(line, ":PFSA:") || str_holdsnocase(line, ":PFW:");
}

bool
probe_vcd(struct str line)
{
	static const char *const keywords[] = {
	    "$comment", "$date", "$scope", "$timescale", "$upscope", "$var", "$version"};

	return str_isanynocase(str_word(&line), keywords, COUNT(keywords));
}

static bool
skip_any(struct str *s, struct str signs)
{
	size_t before = s->n;

	while (s->n > 0 && str_has(signs, s->p[0]))
		*s = str_from(*s, 1);
	return s->n < before;
}

/* Such as Time [s] or time_sec. */
bool
probe_timeheading(struct str cell)
{
	skip_any(&cell, STR(" \t\""));
	if (!str_skipnocase(&cell, "time") || !skip_any(&cell, STR(" [(_/")))
		return false;
	if (!str_skipnocase(&cell, "seconds") && !str_skipnocase(&cell, "sec") &&
	    !str_skipnocase(&cell, "s"))
		return false;
	skip_any(&cell, STR(" \t])\""));
	return cell.n == 0;
}

int
probe_timedcsv(struct str line)
{
	for (const char *sep = ",;\t"; *sep != '\0'; sep++)
		for (struct str rest = line; rest.n > 0 && str_has(line, *sep);)
			if (probe_timeheading(str_cut(&rest, *sep)))
				return *sep;
	return 0;
}

bool
probe_sigrok(struct str line)
{
	return str_skipnocase(&line, "; CSV generated by") ||
	    str_skipnocase(&line, "; Samplerate:") ||
	    (str_skipnocase(&line, "; Channels (") &&
		str_has(line, ':')); /* DSView's has no names */
}

bool
probe_pins(struct str line)
{
	return probe_vcd(line) || probe_timedcsv(line) != 0 || probe_sigrok(line) ||
	    str_begins(line, STR("; CSV, generated by")) ||
	    str_begins(line, STR("#Digilent WaveForms Logic"));
}

/* The log has no signature, but its ticks rise, apart from one wrap. */
bool
probe_xous(struct str head)
{
	uint32_t last = 0, steps_back = 0;

	for (size_t at = 0; at + XOUS_RECORD <= head.n; at += XOUS_RECORD) {
		uint32_t ticks = swar_le32(head.p + at + 4);

		steps_back += ticks < last;
		last = ticks;
	}
	return head.n >= XOUS_RECORD && steps_back <= 1;
}
