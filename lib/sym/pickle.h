/* profile.py's pickle of modules and functions, read as data: no opcode here runs anything. */
#ifndef PICKLE_H
#define PICKLE_H

#include "io/in.h"
#include "sym/sym.h"

int pickle_load(struct in *in, struct symtab *symtab);

#endif
