/* A file of symbols of any kind, told by its content. */
#ifndef SYMFILE_H
#define SYMFILE_H

#include "io/in.h"
#include "sym/sym.h"

/* Adds its modules to a struct symtab. */
int symfile_load(struct in *in, void *symtab);

bool symfile_probepickle(struct str line); /* for the table of file kinds */

#endif
