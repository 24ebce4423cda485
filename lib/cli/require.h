/* Checks, after the input, that it had what the program works on, and says what to do if not. */
#ifndef REQUIRE_H
#define REQUIRE_H

#include "event/key.h"

/*
 * Whether there were `rows` with a value. The program ends here if there were
 * only points, or if none of the rows had some part of the key, which may be NULL.
 */
bool require_values(uint64_t rows, const struct key *key);

/* Likewise, but the program also ends here if there were no rows. */
void require_drawable(uint64_t rows, const struct key *key);

#endif
