/*
 * The kinds of file that users have, so that a program given the
 * wrong one can name the right one.
 */
#ifndef KINDS_H
#define KINDS_H

#include "io/sniff.h"

/* Readers that several programs share. Write them side by side for a program that has two. */
#define KINDS_EVENTS "events "
#define KINDS_TABLES "tables "
#define KINDS_SYMBOLS "symbols "
#define KINDS_TEXT "text "
#define KINDS_METADATA "metadata "

/* What a probe is given, in the order in which they are tried. */
enum kinds_evidence {
	KINDS_BY_SIGNATURE, /* the first bytes */
	KINDS_BY_LINE,      /* each line in them, while they are text */
	KINDS_BY_SHAPE      /* the first bytes, if they are binary and nothing else fits */
};

struct kind {
	enum kinds_evidence evidence;
	sniff_probe *probe;
	const char *what;
	const char *reader; /* a decoder's name, one of those above, or NULL */
	const char *advice; /* NULL for a decoder, which is simply named */
};

/*
 * What an input with these first bytes seems to be, unless it is
 * for one of `readers`; else NULL.
 */
const struct kind *kinds_foreign(struct str head, const char *readers);

/*
 * The kind that a decoder reads, if it has no signature and so
 * any bytes would decode; else NULL.
 */
const struct kind *kinds_unsigned(const char *decoder);

#endif
