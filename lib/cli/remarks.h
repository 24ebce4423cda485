/* Prints the warnings and the error that reading one input recorded. */
#ifndef REMARKS_H
#define REMARKS_H

#include "io/in.h"

/* `readers` is as for kinds_foreign, or NULL to make no guess at a wrong file's kind. */
void remarks_print(const struct in *in, const char *name, const char *readers);

#endif
