/* The output of nm, with or without sizes, and System.map. */
#ifndef NM_H
#define NM_H

#include "io/in.h"
#include "sym/sym.h"

int nm_load(struct in *in, struct symtab *symtab);

#endif
