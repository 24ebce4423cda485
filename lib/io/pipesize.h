/* Fewer switches between the stages of a pipeline, where the system allows. */
#ifndef PIPESIZE_H
#define PIPESIZE_H

#include <stddef.h>
#include <stdint.h>

/*
 * Call when n more bytes have gone through fd. A pipe is enlarged once it has
 * carried enough to fill a large one: large pipes use up a quota, past which all
 * the user's new pipes are tiny. A refusal costs only speed.
 */
void pipesize_carried(int fd, uint64_t before, size_t n);

#endif
