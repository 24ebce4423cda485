#include "fmt/retrace.h"
#include "disas.h"
#include "split.h"

#define MAGIC "ReTrace"
#define NO_ADDRESSES "has no addresses: record it again in PCAndOpcode mode"

enum { MAXTITLE = 50, MAXOPCODE = 16 };

struct trace {
	struct in *in;
	const struct sink *sink;
	struct ev e;
	enum isa given;
	struct isa_mix mix;

	/* Of a binary trace. */
	unsigned version;
	size_t pc_size, at; /* `at` is past the input's position, within the record being read */
	bool has_opcodes, blocks, cut;
	enum isa sets[256]; /* by a block's number for them */
};

static void
put_instruction(struct trace *t, uint64_t addr, enum flow flow)
{
	static const struct str attrs[] = {
	    {"-", 1}, {"flow=call", 9}, {"flow=ret", 8}, {"flow=jump", 9}};

	t->e.addr = addr;
	t->e.attrs = attrs[flow];
	ev_write(t->sink->out, &t->e);
	t->e.time++;
}

static void
put_gap(struct trace *t)
{
	struct ev e = ev_new(t->sink, EV_MARK, t->e.unit);

	e.time = t->e.time;
	e.module = STR("trace");
	e.name = STR("gap");
	ev_write(t->sink->out, &e);
	in_warn(t->in, "instructions are lost, as Renode could not disassemble one");
}

/* `isa` is what the file says, if anything. */
static enum flow
opcode_flow(struct trace *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size)
{
	if (isa != ISA_NONE)
		return isa_flow(isa, opcode, size);
	if (t->given == ISA_ARM)
		return isa_mixedflow(&t->mix, addr, opcode, size);
	if (t->given == ISA_NONE && t->e.time == 0)
		in_note(t->in,
		    "opcodes but no known instruction set, so no flow: name it with -A " ISA_NAMES);
	return isa_flow(t->given, opcode, size);
}

/* The next n bytes of the record; NULL, with `cut` set, if there are fewer. */
static inline const char *
take(struct trace *t, size_t n)
{
	struct str bytes = in_peek(t->in, t->at + n);

	if ((t->cut |= bytes.n < t->at + n))
		return NULL;
	t->at += n;
	return bytes.p + t->at - n;
}

static inline uint64_t
take_number(struct trace *t, size_t size)
{
	const char *p = take(t, size);

	return p != NULL && size > 0 ? word_le64(p) & (~UINT64_C(0) >> (64 - 8 * size)) : 0;
}

static unsigned
take_byte(struct trace *t)
{
	return (unsigned)take_number(t, 1);
}

static int
end_record(struct trace *t, const char *what)
{
	if (t->cut)
		return in_fail(t->in,
		    "the trace is cut in %s, as when Renode is killed (-l makes this a warning)",
		    what);
	in_skip(t->in, t->at);
	t->at = 0;
	return 0;
}

static enum isa
take_triple(struct trace *t)
{
	size_t n = take_byte(t);
	const char *p = take(t, n);

	return p != NULL ? isa_oftriple((struct str){p, n}) : ISA_NONE;
}

static void
take_sets(struct trace *t)
{
	unsigned n = take_byte(t);

	if (t->version >= 5) {
		t->blocks = n > 1;
		for (unsigned i = 0; i < n; i++)
			t->sets[i] = take_triple(t);
		return;
	}
	t->blocks = n != 0;
	t->sets[0] = take_triple(t);
	t->sets[1] = t->sets[3] = ISA_THUMB;
	t->sets[2] = ISA_ARM;
	if (t->blocks && t->sets[0] == ISA_THUMB)
		t->sets[0] = ISA_ARM;
}

static int
read_header(struct trace *t)
{
	unsigned has_opcodes;

	take(t, strlen(MAGIC));
	t->version = take_byte(t);
	t->pc_size = take_byte(t);
	has_opcodes = take_byte(t);
	t->has_opcodes = has_opcodes == 1;
	if (t->cut)
		return end_record(t, "its header");
	if (t->version < 1 || t->version > 5)
		return in_refuse(
		    t->in, "trace format version %u; versions 1 to 5 are known", t->version);
	if (t->pc_size > 8 || has_opcodes > 1)
		return in_refuse(t->in, "the trace's header is damaged");
	if (t->pc_size == 0)
		return in_refuse(t->in, "a trace in Opcode mode " NO_ADDRESSES);
	if (t->has_opcodes && t->version >= 2)
		take_sets(t);
	return end_record(t, "its header");
}

/* Memory accesses and the like, which follow an instruction. */
static int
skip_extras(struct trace *t)
{
	for (unsigned type, n; (type = take_byte(t)) != 0;) {
		if (type == 1) {
			take(t, t->version >= 4 ? 25 : t->version == 3 ? 17 : 9);
		} else if (type == 2) {
			take(t, 16);
		} else if (type == 3) {
			take_byte(t);
			if ((n = take_byte(t)) != 2 && n != 3 && !t->cut)
				return in_fail(t->in, "an atomic operation of unknown width %u", n);
			take(t, n == 2 ? 17 : 33);
		} else if (type == 4) {
			take_byte(t);
			for (n = 2 * take_byte(t); n > 0;
			     n--) /* a name and a value for each register */
				take(t, take_byte(t));
		} else {
			return in_fail(t->in,
			    "data of unknown type %u follows an instruction, so the trace is "
			    "damaged",
			    type);
		}
		if (t->at > IN_MAXLINE)
			return in_reject(
			    t->in, "an instruction's data is longer than the limit of 1 MiB");
	}
	return 0;
}

static int
read_instruction(struct trace *t, enum isa isa)
{
	uint64_t addr = take_number(t, t->pc_size);
	uint32_t opcode = 0;
	size_t size = 0;

	if (t->has_opcodes) {
		const char *p;

		size = take_byte(t);
		if (!t->cut && (size == 0 || size > MAXOPCODE))
			return in_fail(
			    t->in, "an opcode of %zu bytes, so the trace is damaged", size);
		if ((p = take(t, size)) != NULL)
			opcode = size == 2 ? word_le32(p) & 0xffff : word_le32(p);
	}
	if ((t->version >= 2 && skip_extras(t) < 0) || end_record(t, "an instruction") < 0)
		return -1;
	put_instruction(
	    t, addr, t->has_opcodes ? opcode_flow(t, isa, addr, opcode, size) : FLOW_NONE);
	return 0;
}

/*
 * Renode gives up on a block at an instruction that it cannot decode, having
 * written the full count. The next block's head then reads as an empty opcode.
 */
static bool
is_block_short(struct trace *t)
{
	struct str next = t->blocks ? in_peek(t->in, 9) : STR("");

	return next.n >= 9 && next.p[t->pc_size] == 0 && (unsigned char)next.p[0] < 8 &&
	    word_le64(next.p + 1) - 1 < 0xffff;
}

static void
read_binary(struct trace *t)
{
	if (read_header(t) < 0)
		return;
	while (in_peek(t->in, 1).n > 0) {
		enum isa isa = t->sets[t->blocks ? take_byte(t) : 0];
		uint64_t left = t->blocks ? take_number(t, 8) : 1;

		if (end_record(t, "the head of a block") < 0)
			return;
		for (; left > 0 && !is_block_short(t); left--)
			if (read_instruction(t, isa) < 0)
				return;
		if (left > 0)
			put_gap(t);
	}
}

static bool
is_extra(struct str line)
{
	static const char *const openings[] = {
	    "Memory", "InsnFetch", "Vector configured", "AMO operands", "Pre:", "Post:"};

	for (size_t i = 0; i < COUNT(openings); i++)
		if (str_skip(&line, openings[i]))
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

		if (!str_skip(&line, "0x"))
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

	if (str_seek(&after, "  ["))
		text.n -= after.n + strlen("  [");
	return text;
}

static int
text_instruction(struct trace *t, struct str line)
{
	struct str rest = str_from(line, 2), opcode;
	uint64_t addr, bits;
	bool listed;

	if (!num_parsepaddedhex(str_cut(&rest, ':'), 0x20, &addr))
		return in_fail(t->in, "'%.*s' is not an instruction's address", QUOTE(line));
	if ((opcode = str_word(&rest)).n == 0) {
		put_instruction(t, addr, FLOW_NONE);
		return 0;
	}
	listed = !str_skip(&opcode, "0x");
	if (opcode.n % 2 != 0 ||
	    !num_parsepaddedhex((struct str){opcode.p, MIN(opcode.n, 16)}, 0x20, &bits))
		return in_fail(t->in, "'%.*s' is not an opcode", QUOTE(opcode));
	put_instruction(t, addr,
	    listed && rest.n > 0 ? disas_flow(without_symbol(rest)) :
				   opcode_flow(t, ISA_NONE, addr, (uint32_t)bits, opcode.n / 2));
	return 0;
}

static void
read_text(struct trace *t)
{
	struct in *in = t->in;
	struct str line;

	if (is_opcode_mode(in_peek(in, 1)))
		in_refuse(in,
		    "the numbers do not step like addresses: a trace in Opcode mode " NO_ADDRESSES);
	while (in->state == IN_SOUND && in_line(in, &line) > 0) {
		line = str_trim(line);
		if (line.n > 2 && line.p[0] == '0' && to_lower(line.p[1]) == 'x')
			text_instruction(t, line);
		else if (str_skip(&line, "Couldn't disassemble"))
			put_gap(t);
		else if (t->e.time > 0 && !split_isblank(line) && !is_extra(line))
			in_fail(in, "'%.*s' is not a line of an execution trace", QUOTE(line));
		else if (t->e.time == 0 && in->line >= MAXTITLE)
			break;
	}
	if (t->e.time == 0)
		in_refuse(in, "not a Renode execution trace: no line starts with an address");
}

int
retrace_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct trace t = {.in = in,
	    .sink = sink,
	    .e = ev_new(sink, EV_SAMPLE, STR("insns")),
	    .given = ((const struct retrace_options *)options)->isa};
	struct str head = in_peek(in, 1);

	t.e.value = t.e.self = 1;
	t.e.has_addr = true;
	if (head.n > 0 && head.p[0] == MAGIC[0])
		head = in_peek(in, strlen(MAGIC));
	if (head.n >= strlen(MAGIC) && memcmp(head.p, MAGIC, strlen(MAGIC)) == 0)
		read_binary(&t);
	else
		read_text(&t);
	if (t.e.time == 0 && in->state == IN_SOUND)
		in_note(in, "the trace has a header but no instructions");
	return in_result(in);
}
