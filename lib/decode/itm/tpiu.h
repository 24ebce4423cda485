/* Takes one source's bytes out of the 16-byte frames in which a TPIU mixes several. */
#ifndef TPIU_H
#define TPIU_H

#include "base/buf.h"
#include "decode/itm/itmscan.h"

enum { TPIU_FRAME = 16, TPIU_LASTID = 111 };

/* Set `wanted`, and zero the rest. */
struct tpiu {
	unsigned wanted, source;
	uint32_t recent; /* the last four bytes */
	unsigned char frame[TPIU_FRAME];
	size_t filled;
	bool slipped; /* a sync came within a frame, so bytes were lost; the caller clears it */
};

/* Appends the wanted bytes to `to`. Returns how many it read: all, unless it stops at a slip. */
size_t tpiu_unframe(struct tpiu *t, struct str bytes, struct buf *to);

/* itmscan_survey of one source. */
struct itmscan tpiu_survey(struct str frames, unsigned id);

/* Where a frame begins in the start of a capture, if source `id` is an ITM. */
size_t tpiu_align(struct str head, unsigned id);

/* The source, among the first few, whose bytes are plainly an ITM's packets; or 0. */
unsigned tpiu_guessid(struct str head);

#endif
