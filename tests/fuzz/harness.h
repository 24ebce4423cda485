/* One harness for each parser. A harness aborts where a promise is broken. */
#ifndef HARNESS_H
#define HARNESS_H

#include "base/str.h"

struct harness {
	const char *name;
	void (*run)(struct str bytes);
};

/* NULL if there is none of that name. */
const struct harness *harness_named(const char *name);

#endif
