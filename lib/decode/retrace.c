#include "decode/retrace.h"
#include "cpu/mnemonic.h"
#include "cpu/zcm.h"
#include "decode/insnout.h"
#include "decode/probe.h"
#include "io/csv.h"
#include "io/unpack.h"

/* The events of a Renode execution trace, whichever form it has. */

#define RETRACE_NO_ADDRESSES "has no addresses: record it again in PCAndOpcode mode"

/* A question about the last instruction, which the next one's address answers. */
enum retrace_doubt {
	DOUBT_NONE,
	DOUBT_ZCM,  /* is it Zcmp or Zcmt, or c.fsdsp? */
	DOUBT_A32,  /* is it an A32 branch, or Thumb arithmetic? */
	DOUBT_BLOCK /* Renode could not disassemble it: is the rest of its block lost? */
};

struct retrace_out {
	struct in *in;
	struct insnout insns;
	bool begun; /* an instruction has been read, though it may be held */
	enum isa given;
	struct opcode_mix mix;
	enum zcm zcm;
	struct {
		enum retrace_doubt doubt;
		uint64_t addr;
		uint32_t opcode;
	} held; /* not yet written */
};

#define NO_ADDRESS UINT64_MAX

static void
mark_lost(struct retrace_out *t)
{
	insnout_gap(&t->insns, ABSENT);
	in_warn(t->in, "instructions are lost, as Renode could not disassemble one");
}

static enum flow
held_flow(struct retrace_out *t, uint64_t next)
{
	uint64_t addr = t->held.addr, target;

	switch (t->held.doubt) {
	case DOUBT_ZCM:
		if (next == addr + 2)
			t->zcm = ZCM_ABSENT;
		return t->zcm == ZCM_ABSENT ? FLOW_NONE : zcm_flow(t->held.opcode);
	case DOUBT_A32:
		if (opcode_a32target(addr, t->held.opcode, &target) && next == target)
			t->mix.thumb = false;
		else if (next == addr + 4)
			t->mix.thumb = true;
		return opcode_mixedflow(&t->mix, addr, t->held.opcode, 4);
	default: return FLOW_NONE;
	}
}

/* Comes before each instruction, whose address is `next`. */
static void
release(struct retrace_out *t, uint64_t next)
{
	uint64_t addr = t->held.addr;

	if (t->held.doubt == DOUBT_NONE)
		return;
	insnout_step(&t->insns, addr, held_flow(t, next));
	if (t->held.doubt == DOUBT_BLOCK && next != addr + 2 && next != addr + 4)
		mark_lost(t);
	t->held.doubt = DOUBT_NONE;
}

static void
hold(struct retrace_out *t, enum retrace_doubt doubt, uint64_t addr, uint32_t opcode)
{
	t->begun = true;
	t->held.doubt = doubt;
	t->held.addr = addr;
	t->held.opcode = opcode;
}

static void
retraceout_step(struct retrace_out *t, uint64_t addr, enum flow flow)
{
	release(t, addr);
	t->begun = true;
	insnout_step(&t->insns, addr, flow);
}

static void
arm_or_thumb(struct retrace_out *t, uint64_t addr, uint32_t opcode, size_t size)
{
	bool arrived = t->begun && addr != t->insns.sample.addr + 4; /* perhaps in the other set */
	uint64_t target;

	if ((t->mix.thumb || arrived) && opcode_a32target(addr, opcode, &target))
		hold(t, DOUBT_A32, addr, opcode);
	else
		retraceout_step(t, addr, opcode_mixedflow(&t->mix, addr, opcode, size));
}

static void
compressed_riscv(struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode)
{
	enum flow flow = t->zcm == ZCM_ABSENT ? FLOW_NONE : zcm_flow(opcode);

	if (flow == FLOW_NONE)
		retraceout_step(t, addr, opcode_flow(isa, opcode, 2));
	else if (t->zcm == ZCM_PRESENT)
		retraceout_step(t, addr, flow);
	else
		hold(t, DOUBT_ZCM, addr, opcode);
}

/* `isa` is what the file says, if anything. */
static void
retraceout_opcode(struct retrace_out *t, enum isa isa, uint64_t addr, uint32_t opcode, size_t size)
{
	enum isa known = isa != ISA_NONE ? isa : t->given;

	release(t, addr);
	if (known == ISA_NONE && !t->begun)
		in_note(t->in,
		    "the instruction set is not known, so calls and returns cannot be found: "
		    "name it with -A " ISA_NAMES);
	if (isa == ISA_NONE && known == ISA_ARM)
		arm_or_thumb(t, addr, opcode, size);
	else if (size == 2 && (known == ISA_RISCV32 || known == ISA_RISCV64))
		compressed_riscv(t, known, addr, opcode);
	else
		retraceout_step(t, addr, opcode_flow(known, opcode, size));
}

static void
retraceout_undisassembled(struct retrace_out *t, uint64_t addr)
{
	release(t, addr);
	hold(t, DOUBT_BLOCK, addr, 0);
}

/* The next address will not be known: writes any instruction that waits for it. */
static void
retraceout_end(struct retrace_out *t)
{
	release(t, NO_ADDRESS);
}

/* Instructions are missing here. */
static void
retraceout_gap(struct retrace_out *t)
{
	bool leaves_gap = t->held.doubt == DOUBT_BLOCK;

	retraceout_end(t);
	if (!leaves_gap)
		insnout_gap(&t->insns, ABSENT);
}

/* Renode left instructions out here: a gap, and a warning. */
static void
retraceout_lost(struct retrace_out *t)
{
	retraceout_end(t);
	mark_lost(t);
}

/* A binary Renode execution trace, in format versions 1 to 5. */

enum { MAXOPCODE = 16, BLOCK_HEAD = 9 };

/* What can follow an instruction. */
enum { EXTRA_NONE, EXTRA_MEMORY, EXTRA_VECTOR, EXTRA_ATOMIC, EXTRA_REGISTERS };

struct trace {
	struct in *in;
	struct unpack record;
	struct retrace_out *out;
	unsigned version;
	size_t pc_size;
	bool has_opcodes, blocks;
	bool memory_order;  /* of Thumb's two halfwords, as from version 5 */
	enum isa sets[256]; /* by a block's number for them */
};

static int
end_record(struct trace *t, const char *what)
{
	if (t->record.cut)
		return in_damaged(t->in, "the trace is cut in %s, as when Renode is killed%s", what,
		    in_advice(t->in));
	unpack_finish(&t->record);
	return 0;
}

static enum isa
take_triple(struct trace *t)
{
	struct str triple_and_model = unpack_bytes(&t->record, unpack_byte(&t->record));

	t->out->zcm = zcm_ofmodel(triple_and_model);
	return isa_oftriple(triple_and_model);
}

static void
take_sets(struct trace *t)
{
	unsigned n = unpack_byte(&t->record);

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

	unpack_bytes(&t->record, strlen(RETRACE_MAGIC));
	t->version = unpack_byte(&t->record);
	t->pc_size = unpack_byte(&t->record);
	has_opcodes = unpack_byte(&t->record);
	t->has_opcodes = has_opcodes == 1;
	t->memory_order = t->version >= 5;
	if (t->record.cut)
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

static int
skip_extra(struct trace *t, unsigned type)
{
	struct unpack *u = &t->record;
	unsigned n;

	switch (type) {
	case EXTRA_MEMORY: /* an operation and an address; later a value, and a physical address */
		unpack_bytes(u, 1 + sizeof(uint64_t) * (MIN(t->version, 4) - 1));
		return 0;
	case EXTRA_VECTOR: unpack_bytes(u, 2 * sizeof(uint64_t)); return 0;
	case EXTRA_ATOMIC: /* before or after, log2 of the width, the operation, and four values */
		unpack_byte(u);
		if ((n = unpack_byte(u)) != 2 && n != 3 && !u->cut)
			return in_damaged(t->in, "an atomic operation of unknown width %u", n);
		unpack_bytes(u, 1 + ((size_t)4 << n));
		return 0;
	case EXTRA_REGISTERS: /* before or after, and a name and a value for each */
		unpack_byte(u);
		for (n = 2 * unpack_byte(u); n > 0; n--)
			unpack_bytes(u, unpack_byte(u));
		return 0;
	default:
		return in_damaged(t->in,
		    "data of unknown type %u follows an instruction, so the trace is damaged",
		    type);
	}
}

static int
skip_extras(struct trace *t)
{
	for (unsigned type; (type = unpack_byte(&t->record)) != EXTRA_NONE;) {
		if (skip_extra(t, type) < 0)
			return -1;
		if (t->record.at > IN_MAXLINE)
			return in_limit(t->in, "1 MiB of data for one instruction");
	}
	return 0;
}

/*
 * Puts the first halfword of a Thumb opcode of four bytes on top. Renode changed
 * their order some weeks before it changed the version, so the opcodes count too.
 */
static uint32_t
order_halfwords(struct trace *t, uint32_t opcode)
{
	const uint32_t least_first = 0xe800;

	if (opcode >> 16 < least_first && (opcode & 0xffff) >= least_first)
		t->memory_order = true;
	return t->memory_order ? opcode << 16 | opcode >> 16 : opcode;
}

static int
read_instruction(struct trace *t, enum isa isa)
{
	uint64_t addr = unpack_uint(&t->record, t->pc_size);
	uint32_t opcode = 0;
	size_t size = 0;

	if (t->has_opcodes) {
		struct str bytes;

		size = unpack_byte(&t->record);
		if (!t->record.cut && (size == 0 || size > MAXOPCODE))
			return in_damaged(
			    t->in, "an opcode of %zu bytes, so the trace is damaged", size);
		bytes = unpack_bytes(&t->record, size);
		if (bytes.n > 0)
			opcode = size == 2 ? swar_le32(bytes.p) & 0xffff : swar_le32(bytes.p);
	}
	if ((t->version >= 2 && skip_extras(t) < 0) || end_record(t, "an instruction") < 0)
		return -1;
	if (isa == ISA_THUMB && size == 4)
		opcode = order_halfwords(t, opcode);
	if (t->has_opcodes)
		retraceout_opcode(t->out, isa, addr, opcode, size);
	else
		retraceout_step(t->out, addr, FLOW_NONE);
	return 0;
}

/*
 * Renode gives up on a block at an instruction that it cannot decode, having
 * written the full count. The next block's head then reads as an empty opcode.
 */
static bool
is_block_short(struct trace *t)
{
	struct str next = t->blocks ? in_peek(t->in, BLOCK_HEAD) : STR("");

	return next.n >= BLOCK_HEAD && next.p[t->pc_size] == 0 && (unsigned char)next.p[0] < 8 &&
	    swar_le64(next.p + 1) - 1 < 0xffff;
}

static void
read_blocks(struct trace *t)
{
	while (in_peek(t->in, 1).n > 0) {
		enum isa isa = t->sets[t->blocks ? unpack_byte(&t->record) : 0];
		uint64_t left = t->blocks ? unpack_uint(&t->record, 8) : 1;

		if (end_record(t, "the head of a block") < 0)
			return;
		for (; left > 0 && !is_block_short(t); left--)
			if (read_instruction(t, isa) < 0)
				return;
		if (left > 0)
			retraceout_lost(t->out);
	}
}

/* The input must start with RETRACE_MAGIC. */
static void
retracebin_read(struct retrace_out *out)
{
	struct trace t = {.in = out->in, .record = {.in = out->in}, .out = out};

	if (read_header(&t) == 0)
		read_blocks(&t);
}

/* A Renode execution trace as text, with or without opcodes and disassembly. */

enum { MAXTITLE = 50, HEAD = 4096 /* bytes, by which the kind of trace is judged */ };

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
 * do not step forward as addresses do.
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

static bool
is_known_branch(uint32_t opcode, size_t size)
{
	for (enum isa isa = ISA_THUMB; isa <= ISA_RISCV64; isa++)
		if (opcode_flow(isa, opcode, size) != FLOW_NONE)
			return true;
	if (size == 2)
		return zcm_flow(opcode) != FLOW_NONE;
	return opcode_flow(ISA_THUMB, opcode << 16 | opcode >> 16, size) != FLOW_NONE;
}

/* Other CPUs share some of Arm's and RISC-V's mnemonics, but few of their opcodes. */
static bool
is_other_cpu(struct str text)
{
	size_t branches = 0, strange = 0;

	for (size_t lines = 0; lines < 256 && str_has(text, '\n'); lines++) {
		struct str line = str_cut(&text, '\n'), addr = str_word(&line),
			   opcode = str_word(&line);
		uint64_t bits;

		if (!str_skipnocase(&addr, "0x") ||
		    mnemonic_flow(without_symbol(line)) == FLOW_NONE ||
		    !num_parsehex(opcode, &bits))
			continue;
		branches++;
		strange += !is_known_branch((uint32_t)bits, opcode.n / 2);
	}
	return strange > 1 && strange > branches / 4;
}

/* A live trace is waited for only if it begins with what may be an opcode, or with disassembly. */
static struct str
peek_head(struct in *in)
{
	struct str head = in_peek(in, 1), first = str_trim(str_cut(&head, '\n'));
	bool in_doubt = first.n == strlen("0x4770") || first.n == strlen("0xF7FFFFDB") ||
	    str_holdsnocase(first, ":  ");

	return in_peek(in, in_doubt ? HEAD : 1);
}

static void
mark_skipped(struct retrace_out *t)
{
	if (in_lost(t->in))
		retraceout_gap(t);
}

static int
text_instruction(struct retrace_out *t, struct str line, bool other_cpu)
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
	if (other_cpu)
		retraceout_step(t, addr, FLOW_NONE);
	else if (listed && rest.n > 0)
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

static void
retracetext_read(struct retrace_out *t)
{
	struct in *in = t->in;
	struct str line, head = peek_head(in);
	bool other_cpu = is_other_cpu(head);

	if (other_cpu)
		in_note(in, "the CPU is not Arm or RISC-V, so calls and returns cannot be found");
	if (is_opcode_mode(head))
		in_wrongkind(in,
		    "the numbers do not step like addresses: a trace in Opcode "
		    "mode " RETRACE_NO_ADDRESSES);
	while (in->state == IN_OK && in_line(in, &line) > 0) {
		line = str_trim(line);
		if (line.n > 2 && line.p[0] == '0' && ascii_lower(line.p[1]) == 'x')
			text_instruction(t, line, other_cpu);
		else if (str_skipnocase(&line, "Couldn't disassemble"))
			text_undisassembled(t, line);
		else if (t->begun && !csv_isblank(line) && !is_extra(line))
			in_badline(in, "'%.*s' is not a line of an execution trace", QUOTE(line));
		else if (!t->begun && (in->line >= MAXTITLE || probe_qemu(line)))
			break; /* QEMU's listings of code would pass for a trace */
	}
	if (!t->begun)
		in_wrongkind(in, "not a Renode execution trace: no line starts with an address");
	else
		mark_skipped(t);
}

int
retrace_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct retrace_out t = {.in = in,
	    .insns = insnout_new(sink, STR(UNIT_INSNS)),
	    .given = ((const struct retrace_options *)options)->isa};
	struct str head = in_peek(in, 1);

	if (head.n > 0 && head.p[0] == RETRACE_MAGIC[0])
		head = in_peek(in, strlen(RETRACE_MAGIC));
	if (probe_retrace(head))
		retracebin_read(&t);
	else
		retracetext_read(&t);
	retraceout_end(&t);
	if (t.insns.sample.time == 0 && in->state == IN_OK)
		in_note(in, "the trace has a header but no instructions");
	return in_result(in);
}
