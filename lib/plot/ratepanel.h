/* Draws one panel of rateplot's picture: the lines of one unit. */
#ifndef PANEL_H
#define PANEL_H

#include "plot/legend.h"
#include "plot/ratebins.h"

struct panel_line {
	struct swatch *swatch;
	struct rate_line rate;
};

struct panel {
	struct str unit, clock;
	struct rates *rates;
	uint64_t total; /* of all its lines */
	ARRAY(struct panel_line *) lines;
};

/* The swatches are coloured already. Draws from y down, and returns the y below. */
double panel_draw(struct svg *s, struct panel *p, bool running, double y);

#endif
