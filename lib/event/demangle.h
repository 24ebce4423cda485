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

/*
 * The text with each mangled word in it demangled by $CXXFILT, as far as that can be run. Good
 * until the next call.
 */
struct str demangle_text(struct str text);

/* False only if no mangled word has its Z or R in these eight bytes. The two differ in one bit. */
static INLINE bool
demangle_mayhelpword(uint64_t w)
{
	return swar_wordhas(w | EVERY_BYTE('Z' - 'R'), 'Z');
}

#endif
