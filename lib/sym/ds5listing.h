/* The saved text of DS-5's info files and info functions. */
#ifndef DS5LISTING_H
#define DS5LISTING_H

#include "io/in.h"
#include "sym/sym.h"

int ds5listing_load(struct in *in, struct symtab *symtab);

bool ds5listing_probe(struct str line); /* for the table of file kinds */

#endif
