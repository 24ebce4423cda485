/* The header of a Renode metrics dump, and which of the three layouts the dump has. */
#ifndef RENODEHEAD_H
#define RENODEHEAD_H

#include "io/in.h"
#include "base/arena.h"

/* An entry is i64 real time, f64 virtual time, u8 type, and then a body. */
enum { RENODE_ENTRY = 17, RENODE_TYPES = 4 };

/* B and C are the same until the first instructions entry. */
enum renode_layout { RENODE_A, RENODE_B, RENODE_C, RENODE_B_OR_C };

/* Names are escaped. */
struct renode_cpu {
	uint32_t id;
	struct str name;
};

struct renode_range {
	uint64_t first, last;
	struct str name;
	size_t place; /* in the header */
	bool twinned; /* a range of another name has the same addresses */
};

/* A zeroed one is ready. */
struct renode_head {
	enum renode_layout layout;
	ARRAY(struct renode_cpu) cpus;
	ARRAY(struct renode_range) ranges;
	struct arena names;
};

int renodehead_read(struct renode_head *head, struct in *in);

/* Chooses between B and C, with the input at the first instructions entry. */
void renodehead_settle(struct renode_head *head, struct in *in);

/* Whether one entry's real time can follow another's: within about a year. */
static inline bool
renode_isnear(uint64_t real, uint64_t before)
{
	return (real > before ? real - before : before - real) >> 48 == 0;
}

void renodehead_free(struct renode_head *head);

#endif
