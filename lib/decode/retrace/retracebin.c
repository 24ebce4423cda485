#include "decode/retrace/retracebin.h"

enum { MAXOPCODE = 16 };

struct trace {
	struct in *in;
	struct retrace_out *out;
	unsigned version;
	size_t pc_size, at; /* `at` is past the input's position, within the record being read */
	bool has_opcodes, blocks, cut;
	enum isa sets[256]; /* by a block's number for them */
};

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

	return p != NULL && size > 0 ? swar_le64(p) & (~UINT64_C(0) >> (64 - 8 * size)) : 0;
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
		return in_damaged(t->in,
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

	take(t, strlen(RETRACE_MAGIC));
	t->version = take_byte(t);
	t->pc_size = take_byte(t);
	has_opcodes = take_byte(t);
	t->has_opcodes = has_opcodes == 1;
	if (t->cut)
		return end_record(t, "its header");
	if (t->version < 1 || t->version > 5)
		return in_wrongkind(
		    t->in, "trace format version %u; versions 1 to 5 are known", t->version);
	if (t->pc_size > 8 || has_opcodes > 1)
		return in_wrongkind(t->in, "the trace's header is damaged");
	if (t->pc_size == 0)
		return in_wrongkind(t->in, "a trace in Opcode mode " RETRACE_NO_ADDRESSES);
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
				return in_damaged(
				    t->in, "an atomic operation of unknown width %u", n);
			take(t, n == 2 ? 17 : 33);
		} else if (type == 4) {
			take_byte(t);
			/* A name and a value for each register. */
			for (n = 2 * take_byte(t); n > 0; n--)
				take(t, take_byte(t));
		} else {
			return in_damaged(t->in,
			    "data of unknown type %u follows an instruction, so the trace is "
			    "damaged",
			    type);
		}
		if (t->at > IN_MAXLINE)
			return in_unusable(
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
			return in_damaged(
			    t->in, "an opcode of %zu bytes, so the trace is damaged", size);
		if ((p = take(t, size)) != NULL)
			opcode = size == 2 ? swar_le32(p) & 0xffff : swar_le32(p);
	}
	if ((t->version >= 2 && skip_extras(t) < 0) || end_record(t, "an instruction") < 0)
		return -1;
	retraceout_instruction(t->out, addr,
	    t->has_opcodes ? retraceout_flow(t->out, isa, addr, opcode, size) : FLOW_NONE);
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
	    swar_le64(next.p + 1) - 1 < 0xffff;
}

static void
read_blocks(struct trace *t)
{
	while (in_peek(t->in, 1).n > 0) {
		enum isa isa = t->sets[t->blocks ? take_byte(t) : 0];
		uint64_t left = t->blocks ? take_number(t, 8) : 1;

		if (end_record(t, "the head of a block") < 0)
			return;
		for (; left > 0 && !is_block_short(t); left--)
			if (read_instruction(t, isa) < 0)
				return;
		if (left > 0)
			retraceout_gap(t->out);
	}
}

void
retracebin_read(struct retrace_out *out)
{
	struct trace t = {.in = out->in, .out = out};

	if (read_header(&t) == 0)
		read_blocks(&t);
}
