/* Runs a program over its inputs, and prints what went wrong with each. */
#ifndef INPUTS_H
#define INPUTS_H

#include "cli/args.h"
#include "cli/kinds.h"

/* Each returns -1 once it has recorded an error in its input. */
typedef int read_fn(struct in *in, void *context);
typedef int row_fn(struct in *in, const struct ev *e);
typedef int decode_fn(struct in *in, const struct sink *sink, const void *options);

/* The points that inputs_eachrow has met. */
extern struct inputs_points {
	uint64_t starts_and_stops, marks;
	bool from_xous; /* the first mark may be a raw code of xousdec's */
} inputs_points;

/* Reads one file, or stdin for "-"; false on error. With READS_NONE, a wrong file's kind is not
 * guessed. */
bool inputs_read(const char *path, unsigned reads, read_fn *read, void *context);

/* Only such a file can be read twice. */
bool inputs_isregular(const char *path);

/* What a regular file seems to be; NULL if it is empty. Dies if it cannot be read. */
const struct kind *inputs_kind(const char *path);

/* These go over the operands, or stdin. The first two stop at the first error. */
void inputs_each(unsigned reads, read_fn *read, void *context);
void inputs_rows(row_fn *row);
void inputs_decode(decode_fn *decode, const void *options);

/* inputs_decode, for a decoder that writes rows of a table under this header. */
void inputs_describe(decode_fn *describe, const void *options, const char *header);

/* The loop of inputs_rows, for a read_fn that has found events. */
int inputs_eachrow(struct in *in, row_fn *row);

#endif
