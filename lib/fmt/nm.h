/* The output of nm, with or without sizes, and System.map. */
#ifndef FMT_NM_H
#define FMT_NM_H

#include "in.h"
#include "sym.h"

int nm_load(struct in *in, struct symtab *symtab);

#endif
