/* Finds the time stamp in a line. logdec(1) shows each dialect. */
#ifndef LOGSTAMP_H
#define LOGSTAMP_H

#include "base/buf.h"
#include "decode/log/logtime.h"

enum logstamp_dialect {
	LOGSTAMP_ZEPHYR,
	LOGSTAMP_ESP,
	LOGSTAMP_KERNEL,
	LOGSTAMP_DEFMT,
	LOGSTAMP_GRABSERIAL,
	LOGSTAMP_HOST,
	LOGSTAMP_CUSTOM
};

enum { LOGSTAMP_DIALECTS = LOGSTAMP_CUSTOM + 1 };

extern const char *const logstamp_names[LOGSTAMP_DIALECTS];

struct logstamp {
	enum logstamp_dialect dialect;
	struct logtime time;
	struct str text;   /* the rest of the line */
	bool tight_module; /* no space need follow the colon after the text's module */
};

bool logstamp_find(struct str line, struct logstamp *stamp);

/* By a user's pattern, whose first group is the time. The text may be put together in `room`. */
bool logstamp_match(struct ere *pattern, struct str line, struct buf *room, struct logstamp *stamp);

static inline bool
logstamp_ishost(enum logstamp_dialect dialect)
{
	return dialect == LOGSTAMP_GRABSERIAL || dialect == LOGSTAMP_HOST;
}

#endif
