/* ELF, of either class and byte order. */
#ifndef FMT_ELF_H
#define FMT_ELF_H

#include "io/in.h"
#include "sym/sym.h"

int elf_load(struct in *in, struct symtab *symtab);

#endif
