/* The attrs that our programs write. A test holds profpipe-events(5) to this table. */
#ifndef ATTR_H
#define ATTR_H

#include "event/cell.h"

enum attr {
	ATTR_ATLEAST,
	ATTR_AWAY,
	ATTR_BIN,
	ATTR_CAUSE,
	ATTR_CUT,
	ATTR_CYCLES,
	ATTR_DATA,
	ATTR_FILE,
	ATTR_FLOW,
	ATTR_FROM,
	ATTR_GUESS,
	ATTR_HOST,
	ATTR_HZ,
	ATTR_ID,
	ATTR_INDEX,
	ATTR_INDIRECT,
	ATTR_INLINED,
	ATTR_JOB,
	ATTR_LATE,
	ATTR_LATENCY,
	ATTR_LEGEND,
	ATTR_LINE,
	ATTR_LOST,
	ATTR_LOWFIRST,
	ATTR_META,
	ATTR_NUMBER,
	ATTR_OFF,
	ATTR_OPEN,
	ATTR_OPEN_SELF,
	ATTR_OVERRUN,
	ATTR_PIECE,
	ATTR_PLACES,
	ATTR_PRIO,
	ATTR_RECUR,
	ATTR_RECUR_SEEN,
	ATTR_ROWLABEL,
	ATTR_ROWNOTE,
	ATTR_SCHED,
	ATTR_SIZE,
	ATTR_SP,
	ATTR_SPACE,
	ATTR_SRC,
	ATTR_STAMP,
	ATTR_TEXT,
	ATTR_TURNS,
	ATTR_UNFINISHED,
	ATTR_WAKER
};

enum { ATTRS = ATTR_WAKER + 1 };

/* Whether later stages act on an attr, or it is only for users to read, filter or group by. */
#define ACTED_ON(name, rare, writers) \
	{ \
		name, name "_", rare, writers \
	}
#define INFORMS(name, rare, writers) \
	{ \
		name, NULL, rare, writers \
	}

/*
 * `rare` is 0, or a letter of the name that the usual attrs lack, so that one quick search rules
 * most rows out. Without it aggr takes 1.25 times as long. The table is in the header so that the
 * compiler folds each use into constants.
 */
static const struct {
	const char *name;
	const char *for_user; /* what a user's field of that name is called instead, if not NULL */
	char rare;
	const char *writers;
} attr_table[ATTRS] = {
    [ATTR_ATLEAST] = ACTED_ON("atleast", 'l', "aggr pcstack"),
    [ATTR_AWAY] = ACTED_ON("away", 'y', "spanpair"),
    [ATTR_BIN] = ACTED_ON("bin", 'b', "gmondec"),
    [ATTR_CAUSE] = INFORMS("cause", 0, "itmdec sysviewdec"),
    [ATTR_CUT] = ACTED_ON("cut", 'u', "aggr"),
    [ATTR_CYCLES] = INFORMS("cycles", 0, "ds5dec"),
    [ATTR_DATA] = INFORMS("data", 0, "itmdec"),
    [ATTR_FILE] = INFORMS("file", 'i', "srcjoin"),
    [ATTR_FLOW] = ACTED_ON("flow", 'w', "ds5dec qemudec retracedec"),
    [ATTR_FROM] = INFORMS("from", 0, "gmondec"),
    [ATTR_GUESS] = INFORMS("guess", 0, "pcthreads"),
    [ATTR_HOST] = INFORMS("host", 0, "renodedec"),
    [ATTR_HZ] = INFORMS("hz", 0, "gmondec"),
    [ATTR_ID] = INFORMS("id", 0, "ctfdec sysviewdec"),
    [ATTR_INDEX] = INFORMS("index", 0, "xousdec"),
    [ATTR_INDIRECT] = ACTED_ON("indirect", 0, "ds5dec qemudec retracedec"),
    [ATTR_INLINED] = ACTED_ON("inlined", 'd', "aggr pccalls"),
    [ATTR_JOB] = INFORMS("job", 0, "taskjobs"),
    [ATTR_LATE] = INFORMS("late", 0, "itmdec"),
    [ATTR_LATENCY] = INFORMS("latency", 0, "taskjobs"),
    [ATTR_LEGEND] = ACTED_ON("legend", 'g', "execution_graph"),
    [ATTR_LINE] = INFORMS("line", 'i', "srcjoin xousdec"),
    [ATTR_LOST] = INFORMS("lost", 0, "ctfdec sysviewdec"),
    [ATTR_LOWFIRST] = INFORMS("lowfirst", 0, "ctfdec sysviewdec"),
    [ATTR_META] = INFORMS("meta", 0, "xousdec"),
    [ATTR_NUMBER] = INFORMS("number", 0, "ds5dec qemudec"),
    [ATTR_OFF] = ACTED_ON("off", 'o', "symjoin"),
    [ATTR_OPEN] = ACTED_ON("open", 'p', "aggr spanpair taskjobs"),
    [ATTR_OPEN_SELF] = ACTED_ON("open_self", 'p', "aggr spanpair taskjobs"),
    [ATTR_OVERRUN] = INFORMS("overrun", 0, "taskjobs"),
    [ATTR_PIECE] = ACTED_ON("piece", 0, "srcjoin"),
    [ATTR_PLACES] = ACTED_ON("places", 'p', "aggr foldeddec"),
    [ATTR_PRIO] = INFORMS("prio", 0, "ctfdec sysviewdec"),
    [ATTR_RECUR] = ACTED_ON("recur", 'u', "aggr cprofdec foldeddec spanpair"),
    [ATTR_RECUR_SEEN] = ACTED_ON("recur_seen", 'u', "aggr foldeddec"),
    [ATTR_ROWLABEL] = ACTED_ON("rowlabel", 'w', "execution_graph"),
    [ATTR_ROWNOTE] = ACTED_ON("rownote", 'w', "execution_graph"),
    [ATTR_SCHED] = ACTED_ON("sched", 'h', "pcthreads"),
    [ATTR_SIZE] = INFORMS("size", 0, "itmdec"),
    [ATTR_SP] = ACTED_ON("sp", 0, "qemudec"),
    [ATTR_SPACE] = INFORMS("space", 0, "ds5dec"),
    [ATTR_SRC] = ACTED_ON("src", 's', "srcjoin"),
    [ATTR_STAMP] = INFORMS("stamp", 0, "ds5dec"),
    [ATTR_TEXT] = INFORMS("text", 0, "sysviewdec"),
    [ATTR_TURNS] = INFORMS("turns", 0, "taskjobs"),
    [ATTR_UNFINISHED] = ACTED_ON(
	"unfinished", 'u', "aggr ctfdec itmdec pccalls spanpair sysviewdec taskjobs vcddec"),
    [ATTR_WAKER] = INFORMS("waker", 0, "taskjobs"),
};

/* In bytes. A wider bin that spans functions is given to none of them. */
enum { BIN_WIDEST = 16 };

/* Whole pairs, for rows whose attrs are constant. */
#define PAIR_CALL "flow=call"
#define PAIR_RET "flow=ret"
#define PAIR_JUMP "flow=jump"
#define PAIR_INDIRECT "indirect=1"
#define PAIR_GUESS "guess=1"
#define PAIR_INLINED "inlined=1"
#define PAIR_PIECE "piece=1"
#define PAIR_SRC "src=1"
#define PAIR_UNFINISHED "unfinished=1"
#define SCHED_OUT "sched=out"
#define SCHED_IN "sched=in"

static INLINE struct str
attr_name(enum attr attr)
{
	return (struct str){attr_table[attr].name, strlen(attr_table[attr].name)};
}

/* One bit for the first byte of a name. Several bytes share each. */
#define ATTR_INITIAL(byte) (UINT32_C(1) << ((byte)&31))

static INLINE uint32_t
attr_initial(enum attr attr)
{
	return ATTR_INITIAL(attr_table[attr].name[0]);
}

int attr_named(struct str name); /* -1 if none of ours has that name */

/* The attr for a field that a user named: that name, with _ after it if it would be acted on. */
struct str attr_foruser(struct str name);

static INLINE bool
attr_find(struct str attrs, enum attr attr, struct str *value)
{
	struct str name = attr_name(attr);
	char rare = attr_table[attr].rare;

	return attrs.n > name.n && (rare == 0 || swar_has(attrs, rare)) &&
	    cell_attr(attrs, name, value);
}

/* attr_find, for one pair. */
static INLINE bool
attr_match(struct str pair, enum attr attr, struct str *value)
{
	struct str name = attr_name(attr);

	if (pair.n <= name.n || pair.p[name.n] != '=' || memcmp(pair.p, name.p, name.n) != 0)
		return false;
	*value = str_from(pair, name.n + 1);
	return true;
}

enum { ATTR_KEY_ROOM = 12 };

/* Writes the name and =, and returns their end. */
static INLINE char *
attr_putkey(char *p, enum attr attr)
{
	return str_put(str_put(p, attr_name(attr)), STR("="));
}

static INLINE void
attr_add(struct buf *attrs, enum attr attr, uint64_t value)
{
	cell_addnumber(attrs, attr_name(attr), value);
}

/* attr_add, in place of any pair of that attr. */
void attr_set(struct buf *attrs, enum attr attr, uint64_t value);

#endif
