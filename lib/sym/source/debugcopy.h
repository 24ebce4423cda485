/* A copy of an ELF file for addr2line, with the lines of discarded code out of the way. */
#ifndef DEBUGCOPY_H
#define DEBUGCOPY_H

#include <stdio.h>

#include "sym/sym.h"

struct debugcopy {
	FILE *file;      /* it has no name; NULL if none is needed, or none could be made */
	int error;       /* the errno, if it could not be written */
	bool unreadable; /* there is low code, and its DWARF could not be searched */
};

/* Compressed DWARF goes through the objcopy that belongs with that addr2line. */
struct debugcopy debugcopy_make(
    struct symtab *symtab, const struct sym_module *module, const char *addr2line, int patience);

#endif
