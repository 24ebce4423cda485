/* Fewer switches between the stages of a pipeline, where the system allows. */
#ifndef PIPESIZE_H
#define PIPESIZE_H

/* Asks for a larger buffer if fd is a pipe. A refusal costs only speed. */
void pipesize_enlarge(int fd);

#endif
