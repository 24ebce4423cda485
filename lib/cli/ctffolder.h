/* The folder of a CTF trace: a file named metadata, and the streams beside it. */
#ifndef CTFFOLDER_H
#define CTFFOLDER_H

#include "cli/inputs.h"

/* The caller owns each path that it is given. An empty `folder` is the current one. */
char *ctffolder_metadata(struct str folder);
bool ctffolder_hasmetadata(struct str folder);

/* Sets `paths` to an array, in order of name, and returns its length. Dies if there is none. */
size_t ctffolder_streams(const char *folder, char ***paths);

/* All of a path but the file's name. */
static inline struct str
ctffolder_of(const char *stream)
{
	return (struct str){stream, strlen(stream) - str_afterlast(str_of(stream), '/').n};
}

#endif
