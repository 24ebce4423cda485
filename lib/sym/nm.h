/* The output of nm, with or without sizes, and System.map. */
#ifndef NM_H
#define NM_H

#include "io/in.h"
#include "sym/sym.h"

int nm_load(struct in *in, struct symtab *symtab);

bool nm_probe(struct str line); /* for the table of file kinds */

#endif
