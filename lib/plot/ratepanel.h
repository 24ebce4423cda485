/* Draws one panel of rateplot's picture: the lines of one unit. */
#ifndef RATEPANEL_H
#define RATEPANEL_H

#include "plot/legend.h"
#include "plot/ratebins.h"

struct ratepanel_line {
	struct swatch *swatch;
	struct ratebins_line rate;
};

struct ratepanel {
	struct str unit, clock;
	struct ratebins *rates;
	uint64_t total; /* of all its lines */
	ARRAY(struct ratepanel_line *) lines;
};

/* The swatches are coloured already. Draws from y down, and returns the y below. */
double ratepanel_draw(struct svg *s, struct ratepanel *p, bool running, double y);

#endif
