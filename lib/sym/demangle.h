/* C++ and Rust names, by way of a c++filt that is started at the first of them. */
#ifndef DEMANGLE_H
#define DEMANGLE_H

#include "io/coproc.h"

struct demangler {
	const char *program;
	int patience;
	bool tried;
	struct coproc process; /* its cause is set if names had to stay mangled */
};

/* The name itself if it is not mangled, or c++filt has failed. Good until the next call. */
struct str demangle_name(struct demangler *d, struct str name);

#endif
