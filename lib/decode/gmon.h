/* gmon.out, in the GNU and BSD layouts, to a sample for each bin or each arc. */
#ifndef GMON_H
#define GMON_H

#include "event/ev.h"

/* The byte order of the bins. */
enum gmon_order { GMON_AS_HEADER, GMON_LITTLE, GMON_BIG, GMON_UNCLEAR };

struct gmon_options {
	bool calls;            /* write the arcs, not the bins */
	enum gmon_order order; /* little or big; or 0 to go by the file */
};

int gmon_decode(struct in *in, const struct sink *sink, const void *options);

#endif
