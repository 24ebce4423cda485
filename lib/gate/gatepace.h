/*
 * A run that is stopped after a fixed time, with none to spare, costs the same however slow the
 * code is. It makes fewer calls instead. profpipe-stats(7) has the rule.
 */
#ifndef GATEPACE_H
#define GATEPACE_H

#include "gate/gate.h"

/* Once the rows of the report have verdicts, makes the (all) of such a run slower. */
void gatepace_judge(struct gate *g);

#endif
