/* Text cells: escapes, attrs and order. profpipe-events(5) has the rules. */
#ifndef CELL_H
#define CELL_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/num.h"

#define ABSENT STR("-")
#define UNKNOWN STR("(unknown)")

/* The units that are clocks. */
#define UNIT_NS "ns"
#define UNIT_CYCLES "cycles"
#define UNIT_INSNS "insns"

#define UNIT_BYTES "bytes"
#define UNIT_SAMPLES "samples"

static inline bool
cell_absent(struct str cell)
{
	return cell.n == 1 && cell.p[0] == '-';
}

/* These append to `to`. Empty text makes an absent cell. */
void cell_escape(struct buf *to, struct str text);
void cell_unescape(struct buf *to, struct str cell);
void cell_addframe(struct buf *to, struct str cell); /* as a stack frame or an attr's value */
void cell_addinert(struct buf *to, struct str cell); /* with a leading =, + and so on escaped */

/* The cell of this text, kept in the arena. */
struct str cell_keep(struct arena *arena, struct str text);

/* Whether a cell is free of control bytes and of unknown escapes. */
bool cell_isescaped(struct str cell);

/* Whether `word` can name an attr: letters, digits and underscores. */
bool cell_isword(struct str word);

bool cell_attr(struct str attrs, struct str key, struct str *value);

/* Starts a pair in `attrs`, which is empty or holds pairs. The value comes next. */
static inline void
cell_addkey(struct buf *attrs, struct str key)
{
	char *p = buf_room(attrs, key.n + 2);

	*p = ';';
	p = str_put(p + (attrs->n > 0), key);
	*p++ = '=';
	buf_done(attrs, p);
}

/* Appends whole pairs, which may be empty or absent. */
static inline void
cell_addpairs(struct buf *attrs, struct str pairs)
{
	if (pairs.n == 0 || cell_absent(pairs))
		return;
	if (attrs->n > 0)
		buf_addc(attrs, ';');
	buf_add(attrs, pairs);
}

static inline void
cell_addnumber(struct buf *attrs, struct str key, uint64_t value)
{
	cell_addkey(attrs, key);
	buf_addnumber(attrs, value);
}

/* What was built in b, as a cell. */
static inline struct str
cell_of(const struct buf *b)
{
	return b->n > 0 ? buf_str(b) : ABSENT;
}

/* Orders rows of tab-separated keys: numbers as numbers, the rest bytewise. */
int cell_cmpkeys(struct str a, struct str b);

/* Writes the text and the separator after it, and returns their end. */
static inline char *
cell_put(char *p, struct str text, char after)
{
	if (text.n == 1)
		*p++ = text.p[0];
	else
		p = str_put(p, text);
	*p = after;
	return p + 1;
}

#endif
