/* ELF, of either class and byte order. */
#ifndef ELF_H
#define ELF_H

#include "io/in.h"
#include "sym/sym.h"

int elf_load(struct in *in, struct symtab *symtab);

bool elf_probe(struct str head); /* for the table of file kinds */

#endif
