/* Runs a program over its inputs, and reports what each one recorded. */
#ifndef INPUTS_H
#define INPUTS_H

#include "cli/args.h"
#include "io/sniff.h"

/* Each returns -1 once it has recorded trouble in its input. */
typedef int read_fn(struct in *in, void *context);
typedef int row_fn(struct in *in, const struct ev *e);
typedef int decode_fn(struct in *in, const struct sink *sink, const void *options);

/*
 * Reads one file, or stdin for "-"; false on error. `takes` is the kinds of
 * input that `read` is for: any other that fails is named as what it is.
 */
bool inputs_read(const char *path, unsigned takes, read_fn *read, void *context);

/* These go over the operands, or stdin. The first two stop at the first trouble. */
void inputs_each(unsigned takes, read_fn *read, void *context);
void inputs_rows(row_fn *row);
void inputs_decode(unsigned takes, decode_fn *decode, const void *options);

/* inputs_decode, for a decoder that writes rows of a table under this header. */
void inputs_describe(unsigned takes, decode_fn *describe, const void *options, const char *header);

/* The loop of inputs_rows, for a read_fn that has found events. */
int inputs_eachrow(struct in *in, row_fn *row);

/*
 * For a program that works on values, after its input: whether `rows` had any.
 * Points alone are trouble, and so is a key that none of the rows had.
 */
bool require_values(uint64_t rows, const struct key *key);

/* Likewise for a program that draws: with no rows, it ends here. */
void require_drawable(uint64_t rows, const struct key *key);

#endif
