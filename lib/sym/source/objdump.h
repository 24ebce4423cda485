/* Asks GNU's or LLVM's objdump for the instructions in part of an ELF file. */
#ifndef OBJDUMP_H
#define OBJDUMP_H

#include "io/coproc.h"
#include "sym/sym.h"

struct objdump_insn {
	uint64_t addr;   /* the file's own */
	struct str text; /* with no comment; data begins with a dot, as .word does */
	bool jumps;      /* to `target` */
	bool computed;   /* it may jump anywhere in its function, as a switch does */
	bool ends;       /* it never goes on to the next */
	uint64_t target;
	uint64_t cost; /* 0, for the caller to set */
};

struct objdump {
	const char *program; /* NULL to use the first of the usual ones that knows the machine */
	int patience;
	struct coproc process;
	ARRAY(struct objdump_insn) insns; /* of the latest call, by rising address */
	struct arena text;                /* of every call */
};

/* False if it lists nothing, or fails. Then `program` is set, and process.cause says why. */
bool objdump_list(struct objdump *d, const struct sym_module *m, struct range addresses);

#endif
