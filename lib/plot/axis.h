/* A picture's axis: round ticks, in a unit that keeps their labels short. */
#ifndef AXIS_H
#define AXIS_H

#include "plot/svg.h"

enum { AXIS_BELOW = 42 }; /* the height that axis_across takes below its plot */

/* Pixels from the plot's edge. */
enum { AXIS_TICK = 4, AXIS_LABEL_BELOW = 13, AXIS_CAPTION_BELOW = 30, AXIS_CAPTION_ABOVE = 12 };

struct axis {
	uint64_t from, to; /* to is the greater */
	struct str unit;   /* a cell */
	struct box plot;
};

double axis_x(const struct axis *a, uint64_t value);
double axis_y(const struct axis *a, uint64_t value);

/* Each draws grid lines, labels, and a caption such as "time (ms)" or "sum (millions of ops)". */
void axis_across(struct svg *s, const struct axis *a, struct str caption);
void axis_up(struct svg *s, const struct axis *a, struct str caption);

/* axis_across, for an axis with stretches cut out. Its pieces are in order, and to one scale. */
void axis_acrosspieces(struct svg *s, const struct axis *pieces, size_t n, struct str caption);

/* The least round number from `value` up, for the top of an axis_up. */
uint64_t axis_ceiling(uint64_t value);

/* Appends a unit's cell as it is shown. */
void axis_addunit(struct buf *to, struct str unit);

enum { AXIS_TIP_DIGITS = 4 }; /* of a duration in a tooltip */

/* Appends 1.23 ms or 1,234 cycles. `digits` are the significant ones of a time. */
void axis_addamount(struct buf *to, uint64_t value, struct str unit, int digits);

#endif
