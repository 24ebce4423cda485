/* The names of Xous processes and source files, which a log holds only as numbers. */
#ifndef XOUSNAMES_H
#define XOUSNAMES_H

#include "io/in.h"
#include "base/map.h"

enum { XOUS_PIDS = 32, XOUS_FILES = 8 };

/* All text is escaped. */
struct xous_names {
	struct str process[XOUS_PIDS];
	struct str file[XOUS_PIDS][XOUS_FILES]; /* once xousnames_resolve has run */
	struct map paths;                       /* process name to its files */
	struct arena text;
};

void xousnames_init(struct xous_names *names); /* to the usual image's */
int xousnames_readpids(struct in *in, void *names);
int xousnames_readfiles(struct in *in, void *names);
void xousnames_resolve(struct xous_names *names);
void xousnames_free(struct xous_names *names);

#endif
