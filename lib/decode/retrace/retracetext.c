#include "decode/retrace/retracetext.h"
#include "cpu/mnemonic.h"
#include "decode/qemu/qemu.h"
#include "io/csv.h"

enum { MAXTITLE = 50 };

static bool
is_extra(struct str line)
{
	static const char *const openings[] = {
	    "Memory", "InsnFetch", "Vector configured", "AMO operands", "Pre:", "Post:"};

	for (size_t i = 0; i < COUNT(openings); i++)
		if (str_skipnocase(&line, openings[i]))
			return true;
	return false;
}

/*
 * As text, opcodes look like addresses. But they all have 4 or 8 digits, and
 * do not step forward as addresses do. Only what has arrived is looked at.
 */
static bool
is_opcode_mode(struct str text)
{
	uint64_t value, before = 0;
	size_t lines = 0, steps = 0;

	while (lines < 256 && str_has(text, '\n')) {
		struct str line = str_cut(&text, '\n');

		if (!str_skipnocase(&line, "0x"))
			continue;
		line = str_cut(&line, '\r');
		if ((line.n != 4 && line.n != 8) || !num_parsehex(line, &value))
			return false;
		steps += lines++ > 0 && value - before <= 8;
		before = value;
	}
	return lines >= 8 && steps < lines / 4;
}

/* Renode pads the disassembly with spaces, and adds [symbol]. */
static struct str
without_symbol(struct str text)
{
	struct str after = text = str_trim(text);

	if (str_seeknocase(&after, "  ["))
		text.n -= after.n + strlen("  [");
	return text;
}

static void
mark_skipped(struct retrace_out *t)
{
	if (in_lost(t->in))
		retraceout_gap(t);
}

static int
text_instruction(struct retrace_out *t, struct str line)
{
	struct str rest = str_from(line, 2), opcode;
	uint64_t addr, bits;
	bool listed;

	if (!num_parsepaddedhex(str_cut(&rest, ':'), 0x20, &addr))
		return in_badline(t->in, "'%.*s' is not an instruction's address", QUOTE(line));
	if ((opcode = str_word(&rest)).n == 0) {
		mark_skipped(t);
		retraceout_step(t, addr, FLOW_NONE);
		return 0;
	}
	listed = !str_skipnocase(&opcode, "0x");
	if (opcode.n % 2 != 0 ||
	    !num_parsepaddedhex((struct str){opcode.p, MIN(opcode.n, 16)}, 0x20, &bits))
		return in_badline(t->in, "'%.*s' is not an opcode", QUOTE(opcode));
	mark_skipped(t);
	if (listed && rest.n > 0)
		retraceout_step(t, addr, mnemonic_flow(without_symbol(rest)));
	else
		retraceout_opcode(t, ISA_NONE, addr, (uint32_t)bits, opcode.n / 2);
	return 0;
}

/* `rest` is the end of "Couldn't disassemble opcode at PC 0x10". */
static void
text_undisassembled(struct retrace_out *t, struct str rest)
{
	uint64_t addr;

	mark_skipped(t);
	if (str_seeknocase(&rest, "0x") && num_parsehex(str_word(&rest), &addr))
		retraceout_undisassembled(t, addr);
	else
		retraceout_lost(t);
}

void
retracetext_read(struct retrace_out *t)
{
	struct in *in = t->in;
	struct str line;

	if (is_opcode_mode(in_peek(in, 1)))
		in_wrongkind(in,
		    "the numbers do not step like addresses: a trace in Opcode "
		    "mode " RETRACE_NO_ADDRESSES);
	while (in->state == IN_SOUND && in_line(in, &line) > 0) {
		line = str_trim(line);
		if (line.n > 2 && line.p[0] == '0' && ascii_lower(line.p[1]) == 'x')
			text_instruction(t, line);
		else if (str_skipnocase(&line, "Couldn't disassemble"))
			text_undisassembled(t, line);
		else if (t->begun && !csv_isblank(line) && !is_extra(line))
			in_badline(in, "'%.*s' is not a line of an execution trace", QUOTE(line));
		else if (!t->begun && (in->line >= MAXTITLE || qemu_probe(line)))
			break; /* QEMU's listings of code would pass for a trace */
	}
	if (!t->begun)
		in_wrongkind(in, "not a Renode execution trace: no line starts with an address");
	else
		mark_skipped(t);
}
