/* ELF, of either class and byte order. */
#ifndef ELF_H
#define ELF_H

#include "io/in.h"
#include "sym/source/discarded.h"
#include "sym/sym.h"

int elf_load(struct in *in, struct symtab *symtab);

/* Copies the file, and finds the DWARF in the copy. False if it is damaged, or not linked. */
bool elf_copy(struct in *in, struct buf *copy, struct dwarf *dwarf);

bool elf_probe(struct str head); /* for the table of file kinds */

#endif
