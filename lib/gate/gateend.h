/* The evidence that the new runs hung, crashed or were cut short, as in profpipe-stats(7). */
#ifndef GATEEND_H
#define GATEEND_H

#include "gate/gate.h"

/* Once the rows of the report have verdicts, makes some hung, and sets g->ending. */
void gateend_judge(struct gate *g);

#endif
