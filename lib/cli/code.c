#include <inttypes.h>

#include "cli/code.h"
#include "cli/args.h"
#include "cli/stale.h"
#include "cli/symbols.h"

#define NEEDS_TRACE "give an instruction trace, as from retracedec or qemudec"

enum { PROOF = 10 }; /* steps out of order */
enum { VECTORS_ALIGN = 128 };

static struct symtab symtab;
static struct map codes = MAP(struct code, MAP_UNLIMITED); /* no more than the files hold */
static bool has_points;

/* The latest instruction, and its run and track. */
static struct code *last;
static struct buf timeline;

static const char *
machine_of(const struct sym_module *m)
{
	switch (m->isa) {
	case ISA_ARM64: return "64-bit Arm (A64)";
	case ISA_RISCV32:
	case ISA_RISCV64: return "RISC-V";
	default: return "another machine, or is big-endian";
	}
}

void
code_load(enum code_machines machines)
{
	bool takes_riscv = machines == CODE_THUMB_OR_RISCV;

	if (args.noperands == 0)
		args_fail("no opcodes: name the ELF file of the firmware that was traced");
	symbols_load(&symtab);
	for (size_t i = 0; i < symtab.modules.n; i++) {
		const struct sym_module *m = symtab.modules.at[i];
		bool is_riscv = m->isa == ISA_RISCV32 || m->isa == ISA_RISCV64;

		if (!m->elf)
			cli_die("%s: a list of symbols has no opcodes: give the ELF file", m->path);
		if (m->isa != ISA_ARM && !(is_riscv && takes_riscv))
			cli_die("%s: the ELF file is for %s: only %s code can be read", m->path,
			    machine_of(m), takes_riscv ? "Thumb and RISC-V" : "Cortex-M (Thumb)");
	}
}

/* A literal outside the code may be a variable, so only one that lies in it is a constant. */
static void
read_literal(struct op *op, const struct sym_module *m)
{
	const struct sym *holder = sym_find(&symtab, op->imm);
	struct str bytes = sym_bytes(m, op->imm);

	op->calc = holder != NULL && bytes.n >= 4 ? CALC_ADD : CALC_NONE;
	op->imm = op->calc == CALC_ADD ? swar_le32(bytes.p) : 0;
}

static int
decode(struct in *in, const struct ev *e, struct code *c)
{
	const struct sym_module *m;
	struct str bytes;
	uint32_t word;

	*c = (struct code){.addr = e->addr, .sym = sym_find(&symtab, e->addr)};
	m = c->sym != NULL ? c->sym->module : symtab.modules.at[0];
	c->isa = m->isa == ISA_ARM ? ISA_THUMB : m->isa;
	if (c->sym == NULL && c->isa != ISA_THUMB && symbols_isbootrom(e)) {
		c->op = (struct op){.size = 4, .arch = ARCH_OTHER, .msr = MSR_NONE};
		return 0;
	}
	if (c->sym == NULL)
		return in_unusable(in,
		    "no opcode at 0x%" PRIx64 ", which is outside the ELF file's code: the file is "
		    "from another build or machine, needs its load address as file@addr, or is not "
		    "the only one that ran",
		    e->addr);
	if (c->sym->entry.a32)
		return in_unusable(in,
		    "%.*s, at 0x%" PRIx64 ", is A32 code: of Arm's, only Thumb can be read",
		    QUOTE(c->sym->label), e->addr);
	if (e->addr % 2 != 0)
		return in_unusable(
		    in, "no instruction can be at the odd address 0x%" PRIx64, e->addr);
	bytes = sym_bytes(m, e->addr);
	word = (uint32_t)swar_get(bytes.p, MIN(bytes.n, 4), false);
	c->op = c->isa == ISA_THUMB ? op_thumb(e->addr, word) :
				      op_riscv(c->isa, m->zcmp, e->addr, word);
	if (bytes.n < c->op.size)
		return in_unusable(in,
		    "no opcode at 0x%" PRIx64
		    ": the ELF file names that code but lacks its bytes, as for a ROM, "
		    "an overlay, or a file that is not linked or has only debug information",
		    e->addr);
	if (c->op.calc == CALC_LITERAL)
		read_literal(&c->op, m);
	return 0;
}

static struct code *
find(struct in *in, const struct ev *e)
{
	struct code *c;

	if (last != NULL && last->next != NULL && last->next->addr == e->addr)
		return last->next;
	c = map_get(&codes, MAP_KEY(e->addr));
	if (c->op.size == 0 && decode(in, e, c) < 0)
		return NULL;
	if (last != NULL)
		last->next = c;
	return c;
}

/*
 * Checks a step within a track. Only an exception leaves an instruction that is no branch for
 * another than the next, so if most do, the rows are samples of pc.
 */
static int
check_step(struct in *in, const struct code *from, const struct code *to)
{
	static uint64_t in_order, astray;

	if (to->addr == from->addr + from->op.size) {
		in_order++;
		return 0;
	}
	if (from->sym == NULL || op_isbranch(&from->op))
		return 0;
	if (to->addr == from->addr + 2)
		return in_unusable(in,
		    "%s is from another build, or has the wrong load address: the trace has an "
		    "instruction at 0x%" PRIx64 ", which is the middle of one in the file",
		    from->sym->module->path, to->addr);
	if (++astray >= PROOF && astray > in_order)
		return in_unusable(in,
		    "the rows are not instructions one after another, so they are samples, or %s "
		    "is from another build: " NEEDS_TRACE,
		    from->sym->module->path);
	return 0;
}

int
code_read(struct in *in, const struct ev *e, const struct code **code)
{
	struct code *c;

	if (ev_ispoint(e)) {
		has_points = true;
		return 0;
	}
	if (e->kind != EV_SAMPLE)
		return in_unusable(in,
		    "the row is a span, not an instruction: " NEEDS_TRACE
		    ", before pccalls and spanpair");
	if (!ev_isclock(e->unit))
		return in_unusable(in,
		    "the row is a sample in %.*s, not an instruction: " NEEDS_TRACE,
		    QUOTE(e->unit));
	if (!e->has_time || !e->has_addr)
		return in_unusable(in,
		    "the row has no %s, so it is not an instruction: " NEEDS_TRACE,
		    e->has_time ? "address" : "time");
	if (e->count == 0)
		return 0;
	if ((c = find(in, e)) == NULL)
		return -1;
	stale_check(e, c->sym);
	if (last == NULL || !str_eq(buf_str(&timeline), ev_timeline(e))) {
		buf_set(&timeline, ev_timeline(e));
	} else if (check_step(in, last, c) < 0) {
		return -1;
	}
	*code = last = c;
	return 1;
}

/*
 * A Cortex-M's table of vectors has a stack pointer, and then odd addresses: of the reset code,
 * NMI and HardFault. One that begins a section may stop after the first.
 */
static bool
is_reset_vector(const struct sym_module *m, uint64_t addr)
{
	for (size_t i = 0; i < m->loaded.n; i++) {
		struct str bytes = m->loaded.at[i].bytes;

		for (size_t at = 0; at + (at == 0 ? 8 : 16) <= bytes.n; at += VECTORS_ALIGN) {
			const char *table = bytes.p + at;

			if (table[0] % 4 == 0 && swar_le32(table + 4) == addr + 1 &&
			    (at == 0 || (table[8] % 2 != 0 && table[12] % 2 != 0)))
				return true;
		}
	}
	return false;
}

bool
code_isstart(const struct code *c)
{
	uint64_t addr;

	if (c->sym == NULL)
		return true;
	addr = c->addr - c->sym->module->bias;
	return addr / 2 == c->sym->module->entry / 2 || is_reset_vector(c->sym->module, addr);
}

void
code_finish(void)
{
	if (has_points && last == NULL && !cli_failed())
		cli_fail("the rows are starts, stops and marks, not instructions: " NEEDS_TRACE);
	stale_report();
}
