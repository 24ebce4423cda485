/*
 * Reads the fields of one binary record. It only peeks, until unpack_finish, so
 * a record can be tried in two ways, even on a pipe. Once a field is cut short,
 * every later one reads as 0, so the caller checks `cut` once, at the end.
 */
#ifndef UNPACK_H
#define UNPACK_H

#include "io/in.h"

/* Set `in` and the byte order, and zero the rest. */
struct unpack {
	struct in *in;
	size_t at; /* of the next field, from the input's position */
	bool big_endian, cut;
};

/* The next n bytes, good until the next call; none if they are cut short. */
static inline struct str
unpack_bytes(struct unpack *u, size_t n)
{
	struct str all;

	if (u->cut || n > SIZE_MAX - u->at || (all = in_peek(u->in, u->at + n)).n < u->at + n) {
		u->cut = true;
		return STR("");
	}
	u->at += n;
	return (struct str){all.p + u->at - n, n};
}

/* An unsigned integer of up to 8 bytes. */
static inline uint64_t
unpack_uint(struct unpack *u, size_t size)
{
	struct str bytes = unpack_bytes(u, size);

	if (u->big_endian || bytes.n == 0)
		return swar_get(bytes.p, bytes.n, u->big_endian);
	/* An input's bytes are followed by padding, so a whole word can be read. */
	return swar_le64(bytes.p) & (~UINT64_C(0) >> (64 - 8 * bytes.n));
}

static inline unsigned
unpack_byte(struct unpack *u)
{
	return (unsigned)unpack_uint(u, 1);
}

/*
 * Seven bits a byte, the low ones first.
 * False if it runs past `most` bytes, which is at most 10.
 */
static inline bool
unpack_varint(struct unpack *u, unsigned most, uint64_t *value)
{
	*value = 0;
	for (unsigned i = 0; i < most; i++) {
		uint64_t byte = unpack_byte(u);

		*value |= (byte & 0x7f) << 7 * i;
		if (byte < 0x80)
			return true;
	}
	return false;
}

/* Moves the input past the record, which is not cut. */
static inline void
unpack_finish(struct unpack *u)
{
	in_skip(u->in, u->at);
	u->at = 0;
}

#endif
