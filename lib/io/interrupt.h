/* Ctrl-C: the first SIGINT only asks for reading to stop, and the second ends the program. */
#ifndef INTERRUPT_H
#define INTERRUPT_H

#include <stdbool.h>

/* Does nothing if SIGINT is ignored, as in a background job. */
void interrupt_catch(void);
bool interrupt_came(void);

/* Waits until fd can be read. False if SIGINT comes first, or has come. */
bool interrupt_await(int fd);

/* If SIGINT has come, dies of it, so that a shell or make stops too. */
void interrupt_obey(void);

#endif
