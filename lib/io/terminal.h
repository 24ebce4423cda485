/* The size of the user's terminal, which POSIX.1-2008 gives only through COLUMNS. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include <stddef.h>

/* COLUMNS if it is set, else the width of the terminal on fd; 0 if fd is no terminal. */
size_t terminal_width(int fd);

#endif
