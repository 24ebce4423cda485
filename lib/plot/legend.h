/* The colour of each name in a picture, and the legend that says so. */
#ifndef LEGEND_H
#define LEGEND_H

#include "base/map.h"
#include "plot/svg.h"

enum { LEGEND_MOST = 20 }; /* names in a legend */

#define LEGEND_MAINTRACK STR("(main track)") /* what a picture calls the track "-" */

/* Its map key is the name: cells, joined by tabs. It can head a larger record. */
struct swatch {
	double weight;
	struct str meaning; /* a cell that the legend adds to the name; may be empty */
	int colour;
	unsigned bands;      /* for svg_bands, on its bars and in the legend */
	unsigned lookalikes; /* if not 0, a heavier name has much the same colour: add a pattern */
};

void legend_sort(struct map *swatches); /* heaviest first */

/*
 * Sorts the map by weight. The first LEGEND_MOST get the colour of their last cell, and the rest
 * grey. Where keys end in the same cell, only the heaviest has that cell's colour.
 */
void legend_colour(struct map *swatches);

/* Appends a name as it is shown, cut to `width` pixels. */
void legend_addname(struct buf *to, struct str cells, double width);

/* Draws these swatches from y down, the grey and surplus ones as one entry, and returns the y below
 * them. */
double legend_draw(struct svg *s, void *const *swatches, size_t n, double y);

#endif
