/* Says what an input is from its first bytes, for messages about the wrong kind. */
#ifndef SNIFF_H
#define SNIFF_H

#include "base/str.h"

/* Bits, so that a reader can name all the kinds that it takes. */
enum sniff {
	SNIFF_BINARY = 1 << 0, /* none of those below */
	SNIFF_TEXT = 1 << 1,   /* likewise */
	SNIFF_EMPTY = 1 << 2,
	SNIFF_GZIP = 1 << 3,
	SNIFF_PACKED = 1 << 4,
	SNIFF_UTF16 = 1 << 5,
	SNIFF_BARECR = 1 << 6,
	SNIFF_XOUS = 1 << 7,
	SNIFF_DS5 = 1 << 8,
	SNIFF_RENODE = 1 << 9,
	SNIFF_RETRACE = 1 << 10,
	SNIFF_TIDL = 1 << 11,
	SNIFF_CPROF = 1 << 12,
	SNIFF_SPROF = 1 << 13,
	SNIFF_ELF = 1 << 14,
	SNIFF_PICKLE = 1 << 15,
	SNIFF_LISTING = 1 << 16,
	SNIFF_NM = 1 << 17,
	SNIFF_EVENTS = 1 << 18,
	SNIFF_TABLE = 1 << 19,
	SNIFF_CSV = 1 << 20,
	SNIFF_SHOWN = 1 << 21
};

enum sniff sniff(struct str head);

/* What it is and what to do with it. */
const char *sniff_advice(enum sniff kind);

#endif
