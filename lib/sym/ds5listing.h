/* The saved text of DS-5's info files and info functions. */
#ifndef FMT_LISTING_H
#define FMT_LISTING_H

#include "io/in.h"
#include "sym/sym.h"

int listing_load(struct in *in, struct symtab *symtab);

#endif
