/* One packet of a Cortex-M's ITM or DWT. */
#ifndef ITMPACKET_H
#define ITMPACKET_H

#include "base/num.h"

enum itm_type {
	ITM_INVALID,
	ITM_CUT, /* more bytes are needed to tell */
	ITM_FILLER,
	ITM_SYNC,
	ITM_SKIPPED, /* valid, but of no use here */
	ITM_OVERFLOW,
	ITM_TIMESTAMP,
	ITM_PAGE,
	ITM_STIMULUS,
	ITM_WRAPPED,
	ITM_ENTER,
	ITM_EXIT,
	ITM_RETURN,
	ITM_PC,
	ITM_ASLEEP,
	ITM_PROHIBITED,
	ITM_WATCH_MATCH,
	ITM_WATCH_PC,
	ITM_WATCH_ADDR,
	ITM_WATCH_READ,
	ITM_WATCH_WRITE
};

struct itm_packet {
	enum itm_type type;
	unsigned size;  /* with its header */
	unsigned which; /* the port or comparator, or how late a timestamp is */
	uint32_t value; /* the payload, count, page or exception number */
};

/* The packet that the bytes begin with. */
struct itm_packet itmpacket_parse(struct str bytes);

#endif
