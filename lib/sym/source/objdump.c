#include <inttypes.h>
#include <stdio.h>

#include "sym/source/objdump.h"
#include "cpu/mnemonic.h"

/* A direct jump is "bne a0,a1,fc <f+0x1c>", or LLVM's "bne a0, a1, 0xfc <f+0x1c>". */
static void
read_flow(struct objdump_insn *insn)
{
	static const char *const unconditional[] = {"b", "b.n", "b.w", "br", "bx", "j", "jr", "ldm",
	    "ldm.w", "ldmia.w", "ldr", "ldr.w", "mret", "pop", "pop.w", "ret"};
	struct str text = insn->text, code = str_trim(str_cut(&text, '<'));
	struct str last = str_afterlast(str_afterlast(code, ' '), ',');
	enum flow flow = mnemonic_flow(code);
	struct str mnemonic = str_word(&code);

	str_skip(&last, STR("0x"));
	insn->jumps = flow == FLOW_JUMP && num_parsehex(last, &insn->target);
	insn->ends =
	    flow != FLOW_NONE && str_isanynocase(mnemonic, unconditional, COUNT(unconditional));
	/* Arm's bx leaves the function. Data after a call is the table of Thumb-1's switch. */
	insn->computed = str_begins(mnemonic, STR(".")) ||
	    (!insn->jumps && !str_begins(mnemonic, STR("bx")) &&
		(flow == FLOW_JUMP || flow == FLOW_JUMP_INDIRECT || flow == FLOW_JUMP_T0));
}

/* "  10a:<tab>bcs.n<tab>fc <checksum+0x1c>", and perhaps a comment. */
static bool
parse_insn(struct objdump *d, struct str line, struct objdump_insn *insn)
{
	struct str word;
	struct buf text = {0};

	if (!num_parsehex(str_trim(str_cut(&line, ':')), &insn->addr) || !str_has(line, '\t'))
		return false;
	str_cut(&line, '\t');
	if (line.n > 2 && line.p[2] == ' ' && str_holdsnocase(line, "\t."))
		str_cut(&line, '\t'); /* LLVM's gives the bytes of data even so */
	while ((word = str_word(&line)).n > 0 && !str_eq(word, STR("@")) &&
	    !str_eq(word, STR(";")) && !str_eq(word, STR("//")))
		buf_printf(&text, text.n == 0 ? "%-7.*s" : " %.*s", (int)word.n, word.p);
	insn->text = arena_copy(&d->text, str_trim(buf_str(&text)));
	buf_free(&text);
	read_flow(insn);
	return true;
}

static bool
run(struct objdump *d, const char *path, struct range addresses)
{
	char start[64], stop[64];
	struct buf file = {0};
	struct objdump_insn insn = {0};
	struct str line;

	snprintf(start, sizeof start, "--start-address=0x%" PRIx64, addresses.first);
	snprintf(stop, sizeof stop, "--stop-address=0x%" PRIx64, addresses.last + 1);
	coproc_start(&d->process,
	    (const char *const[]){d->program, "-d", "-z", "-C", "--no-show-raw-insn", start, stop,
		coproc_file(&file, path), NULL},
	    d->patience);
	buf_free(&file);
	d->insns.n = 0;
	while (coproc_line(&d->process, &line))
		if (parse_insn(d, line, &insn) && insn.addr >= addresses.first &&
		    insn.addr <= addresses.last &&
		    (d->insns.n == 0 || insn.addr > d->insns.at[d->insns.n - 1].addr))
			*ARRAY_PUSH(d->insns) = insn;
	return d->process.finished &&
	    (d->insns.n > 0 || coproc_fail(&d->process, "listed no instructions"));
}

static const char *
cross_program(enum isa isa)
{
	switch (isa) {
	case ISA_ARM: return "arm-none-eabi-objdump";
	case ISA_RISCV32:
	case ISA_RISCV64: return "riscv64-unknown-elf-objdump";
	default: return "objdump";
	}
}

/* Unlike addr2line, the host's objdump seldom reads another machine's code. */
bool
objdump_list(struct objdump *d, const struct sym_module *m, struct range addresses)
{
	const char *usual[] = {cross_program(m->isa), "llvm-objdump", "objdump"};

	if (d->program != NULL)
		return run(d, m->path, addresses);
	for (size_t i = 0; i < COUNT(usual); i++) {
		d->program = usual[i];
		if (run(d, m->path, addresses))
			return true;
	}
	return false;
}
