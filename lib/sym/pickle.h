/* profile.py's pickle of modules and functions, read as data: no opcode here runs anything. */
#ifndef FMT_PICKLE_H
#define FMT_PICKLE_H

#include "io/in.h"
#include "sym/sym.h"

int pickle_load(struct in *in, struct symtab *symtab);

#endif
