/* A file of symbols of any kind, told by its content. */
#ifndef SYMFILE_H
#define SYMFILE_H

#include "io/in.h"
#include "io/sniff.h"
#include "sym/sym.h"

#define SYMFILE_KINDS (SNIFF_ELF | SNIFF_PICKLE | SNIFF_LISTING | SNIFF_NM | SNIFF_TEXT)

/* Adds its modules to a struct symtab. */
int symfile_load(struct in *in, void *symtab);

#endif
