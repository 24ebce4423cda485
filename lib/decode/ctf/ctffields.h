/* Reads the fields of a CTF stream by their types. It only peeks, until ctffields_finish. */
#ifndef CTFFIELDS_H
#define CTFFIELDS_H

#include "decode/ctf/tsdl.h"

#define CTFFIELDS_LIMIT "64 KiB in an event"

enum ctffields_fault {
	CTFFIELDS_SOUND,
	CTFFIELDS_CUT,     /* by the end of the input */
	CTFFIELDS_OVERRUN, /* past `end` */
	CTFFIELDS_TOO_LONG
};

/* Positions are in bits from the start of the packet. */
struct ctffields {
	struct in *in;
	bool big_endian;
	uint64_t at, end;
	uint64_t taken; /* where the input is: a whole number of bytes */
	enum ctffields_fault fault;

	/* The fields that have a role, since ctffields_forget. */
	unsigned seen;
	uint64_t values[TSDLROLES];
	unsigned sizes[TSDLROLES];
	struct buf name; /* of TSDLROLE_NAME, escaped */

	struct buf attrs; /* every field since then, where `spell` was asked for */

	uint64_t *latest; /* each field's value, for the lengths of arrays */
	struct buf prefix, raw, text;
	bool spell, in_array;
	size_t items; /* so far in this attr */
};

void ctffields_init(struct ctffields *f, struct in *in, const struct tsdl *metadata);
void ctffields_free(struct ctffields *f);

/* Reads a header, context or payload, which may be NULL. Check `fault` afterwards. */
void ctffields_read(struct ctffields *f, const struct tsdltype *scope, bool spell);

static inline void
ctffields_forget(struct ctffields *f)
{
	f->seen = 0;
	f->name.n = f->attrs.n = 0;
}

static inline bool
ctffields_has(const struct ctffields *f, enum tsdlrole role)
{
	return (f->seen >> role & 1) != 0;
}

static inline uint64_t
ctffields_get(const struct ctffields *f, enum tsdlrole role, uint64_t otherwise)
{
	return ctffields_has(f, role) ? f->values[role] : otherwise;
}

/* The largest value that the field can hold. */
static inline uint64_t
ctffields_mask(const struct ctffields *f, enum tsdlrole role)
{
	return UINT64_MAX >> (64 - f->sizes[role]);
}

/* Moves the input past the whole bytes that were read with no fault. */
static inline void
ctffields_finish(struct ctffields *f)
{
	size_t bytes = (size_t)((f->at - f->taken) / 8);

	in_skip(f->in, bytes);
	f->taken += (uint64_t)bytes * 8;
}

#endif
