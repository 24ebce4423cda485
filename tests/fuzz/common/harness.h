/* What the harnesses share. Each is a file in the folder above, and aborts on a broken promise. */
#ifndef HARNESS_H
#define HARNESS_H

#include "event/ev.h"
#include "io/in.h"
#include "sym/sym.h"

/* Each harness defines this, to run one case. */
void harness_run(struct str bytes);

#define REQUIRE(promise) harness_require(promise, #promise)
void harness_require(bool kept, const char *promise);

/* Requires a message for any error, and frees the input. */
void harness_close(struct in *in);

/* Requires events that can be read back. Frees them, and returns starts less stops. */
int64_t harness_events(struct out *out);

/* Requires well-formed events, and -1 with a message just when the input is bad. */
void harness_decode(struct str bytes,
    int (*decoder)(struct in *, const struct sink *, const void *), const void *options);

/* Requires that a symbol found for an address covers that address. */
void harness_symbols(struct str bytes, int (*load)(struct in *, struct symtab *));

#endif
