/* Fewer switches between the stages of a pipeline, where the system allows. */
#ifndef PIPESIZE_H
#define PIPESIZE_H

enum { PIPESIZE_LARGE = 1 << 20 };

/*
 * Asks for a large buffer if fd is a pipe. A refusal costs only speed. Large
 * pipes use up a quota, past which all the user's new pipes are tiny.
 */
void pipesize_enlarge(int fd);

#endif
