/* Turns the cells of a row into an event, and checks them. */
#ifndef EVPARSE_H
#define EVPARSE_H

#include "event/evavx2.h"

/* evparse_row on any processor. */
bool evparse_portably(const char *p, struct ev *e);

/*
 * Takes the row at p if it is complete, valid and plain: 13 columns, no escape and
 * a bare newline. False says nothing about the row. p is padded as for tabscan_row.
 */
static INLINE bool
evparse_row(const char *p, struct ev *e)
{
	return evavx2_row(p, e) || evparse_portably(p, e);
}

/* Fills e from e->line and e->scan. Returns the first bad column, or EV_COLUMNS. */
int evparse_cells(struct ev *e);

#endif
