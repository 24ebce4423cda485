/* Turns a list such as module,name into a selector, and an event into its key. */
#ifndef KEY_H
#define KEY_H

#include "ev.h"
#include "unit.h"

enum { KEY_MAXFIELDS = 32, KEY_MAXGROUPS = 10000000 };

#define KEY_TOO_MANY_GROUPS "more than the limit of 10,000,000 groups: use a coarser key"

struct key_field {
	struct str label;      /* as typed */
	int column;            /* -1 for an attr */
	struct duration width; /* of a bucket; 0 ticks for a plain column */
	bool seen;             /* some row had it */
};

/* unit is part of every key, after these fields. */
struct key {
	size_t n;
	struct key_field fields[KEY_MAXFIELDS];
	struct buf text;
};

/* NULL, or what is wrong with the list, which must outlive the key. */
const char *key_parse(struct key *k, const char *list);

/* The cells of a row that was read, joined by tabs; good until the next call. -1 on trouble. */
int key_of(struct key *k, struct in *in, const struct ev *e, struct str *cells);

/* An attr or bucket that no row had, or NULL. */
const struct key_field *key_unseen(const struct key *k);

bool key_has(const struct key *k, enum ev_column column);

#endif
