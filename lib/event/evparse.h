/* Turns the cells of a row into an event, and checks them. */
#ifndef EVPARSE_H
#define EVPARSE_H

#include "event/ev.h"

/*
 * Takes the row at p if it is complete, valid and plain: 13 columns, no escape and
 * a bare newline. False says nothing about the row. p is padded as for tabscan_row.
 */
bool evparse_row(const char *p, struct ev *e);

/* Fills e from e->line and e->scan. Returns the first bad column, or EV_COLUMNS. */
int evparse_cells(struct ev *e);

#endif
