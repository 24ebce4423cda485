/* The colour of each name in a picture, and the legend that says so. */
#ifndef LEGEND_H
#define LEGEND_H

#include "base/map.h"
#include "plot/svg.h"

/* Its map key is the name: cells, joined by tabs. It can head a larger record. */
struct swatch {
	double weight;
	int colour;
};

/*
 * Sorts the map by weight and colours it: the heaviest by a hash of the name,
 * so that most keep their colour from picture to picture, and the rest grey.
 */
void legend_colour(struct map *swatches);

/* Appends a name as it is shown, cut to `width` pixels. */
void legend_addname(struct buf *to, struct str cells, double width);

/* Draws these swatches from y down, the grey ones as one entry, and returns the y below them. */
double legend_draw(struct svg *s, void *const *swatches, size_t n, double y);

#endif
