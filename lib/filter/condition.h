/* A test of one cell, written KEY OP VALUE, as in name=fft or p99<=40us. */
#ifndef CONDITION_H
#define CONDITION_H

#include "base/decimal.h"
#include "filter/ere.h"
#include "event/cell.h"

enum condition_op {
	CONDITION_EQUAL,
	CONDITION_UNEQUAL,
	CONDITION_MATCH,
	CONDITION_MISMATCH,
	CONDITION_BELOW,
	CONDITION_AT_MOST,
	CONDITION_ABOVE,
	CONDITION_AT_LEAST
};

struct condition {
	struct str text, key, sign, value; /* as typed: the whole, and its three parts */
	enum condition_op op;
	bool is_number, is_time; /* a time is a number too, in ns */
	bool is_size;            /* so is one such as 2K, in bytes */
	struct decimal number;
	struct ere *ere;
	struct buf scratch;
};

enum condition_outcome {
	CONDITION_FAILS,
	CONDITION_HOLDS,
	CONDITION_NEEDS_NS /* the value is a time, and the cell is not */
};

/* Whether a word has a key and an operator, and so is meant as a condition and not as a file. */
bool condition_resembles(struct str word);

/* NULL, or what is wrong with the word, which must outlive the condition. */
const char *condition_parse(struct condition *c, struct str word);

/* The same, but a size is allowed. The caller must see that the cells are in bytes. */
const char *condition_parsesized(struct condition *c, struct str word);

/* `in_ns` says whether the cell, if it is a number, is one of ns. */
enum condition_outcome condition_test(struct condition *c, struct str cell, bool in_ns);

/* The same for a condition that is_number, and a cell that is known to be one. */
enum condition_outcome condition_testnumber(
    const struct condition *c, struct decimal number, bool in_ns);

/* Adds one spelling for all the texts that = takes as the same, such as 16 and 0x10. */
void condition_addplain(struct buf *to, struct str text);

void condition_free(struct condition *c);

#endif
