/*
 * Buffered read(2), or a block of memory. An input keeps its position, its
 * first error and its warnings; cli reports them.
 *
 * A slice that an input gives is good until the next call on that input, and
 * is followed by TABSCAN_PAD readable bytes.
 */
#ifndef IN_H
#define IN_H

#include "io/out.h"
#include "io/tabscan.h"

enum { IN_MAXLINE = 1 << 20, IN_HEAD = 1024, IN_CAUSE = 400, IN_WARNINGS = 12 };

enum in_state {
	IN_OK,
	IN_DAMAGED,      /* of the right kind, but cut or garbled: -l forgives it */
	IN_REFUSED,      /* unreadable, of the wrong kind, or past a limit */
	IN_OUTPUT_CLOSED /* the tied output failed, so reading stopped */
};

/* What Ctrl-C does to the reading of an input. */
enum in_stop {
	IN_READS_ON, /* a pipe from an earlier stage, which will end by itself */
	IN_ENDS,     /* a live capture, which is whole as far as it has come */
	IN_FAILS     /* a file, of which the rest would be missing */
};

struct in_remark {
	const char *format; /* tells one warning from another */
	uint64_t count;
	bool placed;
	uint64_t line, byte; /* byte serves where line is 0 */
	char text[IN_CAUSE];
};

struct in {
	char *buf; /* buf[end] is NUL, so a scan always stops */
	size_t pos, end, cap;
	uint64_t line;
	uint64_t base; /* the offset of buf[0] in the input */
	int fd;
	struct str memory;
	bool ended;
	enum in_stop on_interrupt;
	bool stopped;     /* by Ctrl-C, so its last record may be cut short */
	bool dribbled;    /* the last read gave little */
	bool is_live;     /* its writer has been waited for, so a backlog is of our making */
	bool has_rows;    /* set by a reader once it has understood one: the input is of its kind */
	bool lenient;     /* -l was given */
	bool lost;        /* see in_lost */
	struct out *tied; /* flushed before each read, to keep a pipeline live */
	void (*on_read)(const struct in *);
	enum in_state state;
	struct in_remark error, warnings[IN_WARNINGS];
	struct in_remark skipped;  /* the first bad line, and their count */
	struct in_remark upstream; /* the first #error line */
	char head[IN_HEAD];        /* the first bytes, to say what a wrong input is */
	size_t head_size;
};

void in_fd(struct in *in, int fd, struct out *tied);
void in_mem(struct in *in, struct str bytes);
void in_free(struct in *in);

/*
 * 1 and a line, without its BOM, CR and newline; 0 at the end; -1 on error.
 * A last line with no newline may have been cut, so it is an error to in_line,
 * and a warning to in_typedline, which is for lists that people write.
 */
int in_line(struct in *in, struct str *line);
int in_typedline(struct in *in, struct str *line);

/* For a format in which such a line can show that it is whole. If it does not, call in_cutline. */
int in_anyline(struct in *in, struct str *line, bool *unended);
int in_cutline(struct in *in);

/* Takes a line's bytes as they are, or as many as pass the limit. False if it met no newline. */
bool in_rawline(struct in *in, struct str *bytes);

/* Gives back the line just read, for the next call to read again. */
void in_unread(struct in *in, struct str line);

void in_fill(struct in *in, size_t want);

/* All that is buffered: at least `want` bytes, unless the input ends or fails first. */
static inline struct str
in_peek(struct in *in, size_t want)
{
	if (in->end - in->pos < want)
		in_fill(in, want);
	return (struct str){in->buf + in->pos, in->end - in->pos};
}

static inline void
in_skip(struct in *in, size_t n)
{
	in->pos += n;
}

/* Takes the n bytes at the position, and the newline after them, as one line. */
static inline void
in_skipline(struct in *in, size_t n)
{
	in->pos += n + 1;
	in->line++;
}

static inline struct str
in_head(const struct in *in)
{
	return (struct str){in->head, in->head_size};
}

/* What a reader returns where it finds no more bytes: -1 if a read failed, or 0. */
static inline int
in_result(const struct in *in)
{
	return in->state == IN_OK ? 0 : -1;
}

/* These record the first error, and return -1. Only damage is forgiven by -l. */
int in_damaged(struct in *in, const char *fmt, ...) PRINTFLIKE(2, 3); /* cut or corrupt here */
int in_unusable(struct in *in, const char *fmt, ...)
    PRINTFLIKE(2, 3); /* whole, but of no use here */
int in_wrongkind(struct in *in, const char *fmt, ...) PRINTFLIKE(2, 3); /* of no use as a whole */
int in_limit(struct in *in, const char *limit); /* such as "1,000,000 tracks" */

/*
 * Damage that is confined to the line just read; returns -1. With -l the line
 * is only counted, and the input stays sound, so a decoder reads on:
 *
 *	while (in_line(in, &line) > 0) {
 *		if (parse(in, line, &row) < 0)
 *			continue;
 *		if (in_lost(in))
 *			insnout_gap(&out, ABSENT);
 *		...
 *	}
 */
int in_badline(struct in *in, const char *fmt, ...) PRINTFLIKE(2, 3);

/* Whether bad lines were skipped since the last call. Ask before each row, and at the end. */
static inline bool
in_lost(struct in *in)
{
	bool lost = in->lost;

	in->lost = false;
	return lost;
}

/* The end of a message about damage that is to be expected. Empty if -l was given. */
static inline const char *
in_advice(const struct in *in)
{
	return in->lenient ? "" : " (-l makes this a warning)";
}

/* These are counted by format, and said once. */
void in_warn(struct in *in, const char *fmt, ...) PRINTFLIKE(2, 3); /* about this place */
void in_note(struct in *in, const char *fmt, ...) PRINTFLIKE(2, 3); /* about the whole input */

/* Records the message of an #error line. Reading goes on. */
void in_upstream(struct in *in, struct str message);

#endif
