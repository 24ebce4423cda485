/* Tells when a stream holds two logs under one run number, as after cat. */
#ifndef JOINED_H
#define JOINED_H

#include "base/map.h"
#include "event/ev.h"

struct joined {
	struct map tracks;
	struct joined_track *recent;
	struct str track, unit; /* of that one */
	bool run_returned;      /* a run came again after another */
	bool time_returned;     /* a track went back in time */
	uint64_t run;           /* of the last row */
	uint64_t run_changes;   /* so far */
	struct joined_trend {
		uint64_t last, rises, falls;
	} time, value;
};

void joined_init(struct joined *j);
void joined_add(struct joined *j, const struct ev *e); /* a row that has a value */

/* False for a stream that is out of order only because it is sorted by time or by value. */
bool joined_found(const struct joined *j);

void joined_free(struct joined *j);

#endif
