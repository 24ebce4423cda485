#include <inttypes.h>

#include "decode/gmon.h"
#include "decode/probe.h"
#include "io/unpack.h"

enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };
enum { GNU_SPARE = 12, GNU_HEADER = 20, DIMENSION = 15, BSD_SPARE = 12 };
enum { FULL_BIN = UINT16_MAX, OPENOCD_OLD_LIMIT = 10000, OPENOCD_LIMIT = 1000000 };
enum { OPENOCD_OLD_BINS = 131072 }; /* the most; below that, a bin has 2 bytes */
enum { LOOK = 64 };                 /* enough to find either layout */
enum { MAXTRIAL = 4 << 20 };        /* the most that is held, to try ways of reading it */

struct histogram {
	uint64_t low, high, bins, hz;
};

/*
 * OpenOCD writes little-endian bins even under a big-endian header. These are the signs, in a
 * big-endian file, of whether it was the writer.
 */
struct signs {
	bool other_bins; /* of a width that it does not use */
	bool loose;      /* a histogram begins or ends with an empty bin */
	bool odd_rate;   /* as if measured, where a timer's is round */
	bool differ;     /* the two orders give different counts */
	uint64_t sum;    /* of the bins, as little-endian */
	int64_t votes;   /* bins that are under 256 only as little-endian, less the converse */
};

struct profile {
	struct in *in;   /* takes the messages */
	struct out *out; /* NULL in a trial */
	struct unpack u;
	size_t address_size;
	bool wants_calls, has_calls, has_samples;
	enum gmon_order order;
	struct signs signs;
	struct ev row;
	struct buf attrs;
	uint64_t width; /* of the bin that attrs describes */
};

/* Moves past the fields just read, unless the file ends within them. */
static int
finish(struct profile *p, const char *what)
{
	if (p->u.cut)
		return in_damaged(p->in, "the file is cut short in %s", what);
	unpack_finish(&p->u);
	return 0;
}

static uint64_t
address(struct profile *p)
{
	return unpack_uint(&p->u, p->address_size);
}

static void
put_row(struct profile *p, uint64_t addr, uint64_t count)
{
	if (p->out == NULL)
		return;
	p->row.addr = addr;
	p->row.value = p->row.self = p->row.count = count;
	p->row.attrs = cell_of(&p->attrs);
	ev_write(p->out, &p->row);
}

/* With 32 bits of bins, the product fits. */
static uint64_t
bin_start(const struct histogram *h, uint64_t bin)
{
	uint64_t range = h->high - h->low;

	return h->low + range / h->bins * bin + (range % h->bins * bin + h->bins - 1) / h->bins;
}

/* At its last address, as the first can lie in the function before. */
static void
put_bin(struct profile *p, const struct histogram *h, uint64_t bin, uint64_t count)
{
	uint64_t end = bin_start(h, bin + 1), width = end - bin_start(h, bin);

	if (p->attrs.n == 0 || width != p->width) {
		p->attrs.n = 0;
		attr_add(&p->attrs, ATTR_HZ, h->hz);
		attr_add(&p->attrs, ATTR_BIN, width);
		p->width = width;
	}
	put_row(p, end - 1, count);
}

static void
weigh_histogram(struct signs *s, const struct histogram *h)
{
	uint64_t halfwords = (h->high - h->low) / 2;

	s->other_bins |= h->bins != halfwords && h->bins != MIN(halfwords, OPENOCD_OLD_BINS);
	s->odd_rate |= h->hz % 10 != 0 && (h->hz & (h->hz - 1)) != 0;
}

static void
weigh_bin(struct signs *s, uint64_t little, uint64_t big, bool is_outer)
{
	s->loose |= is_outer && little == 0;
	s->differ |= little != big;
	s->sum += little;
	s->votes += (little < 256) - (big < 256);
}

static int
read_bins(struct profile *p, const struct histogram *h)
{
	bool any = false;
	bool swaps = p->order == (p->u.big_endian ? GMON_LITTLE : GMON_BIG);

	p->attrs.n = 0;
	weigh_histogram(&p->signs, h);
	for (uint64_t bin = 0; bin < h->bins; bin++) {
		uint64_t count = unpack_uint(&p->u, 2), swapped = (count & 0xff) << 8 | count >> 8;

		if (count > 0 && h->high <= h->low)
			return in_damaged(
			    p->in, "a histogram has samples, but covers no addresses");
		if (finish(p, "a histogram") < 0)
			return -1;
		if (p->out == NULL)
			weigh_bin(&p->signs, swapped, count, bin == 0 || bin == h->bins - 1);
		p->has_samples |= count > 0;
		count = swaps ? swapped : count;
		if (count == 0 || p->wants_calls)
			continue;
		any = true;
		put_bin(p, h, bin, count);
		if (count == FULL_BIN)
			in_note(p->in,
			    "the bin at 0x%" PRIx64 " is full, at 65,535 samples, so its share is "
			    "too low: profile for less time",
			    p->row.addr);
	}
	if (any && (h->high - h->low - 1) / h->bins >= BIN_WIDEST)
		in_note(p->in,
		    "a bin is %" PRIu64 " bytes wide, so any that spans functions gets no name: in "
		    "OpenOCD, give the code's range, as in profile SECONDS FILE START END",
		    (h->high - h->low - 1) / h->bins + 1);
	return 0;
}

static int
read_arc(struct profile *p, size_t count_size)
{
	uint64_t from = address(p), to = address(p);
	/* 64-bit Windows leaves garbage above the low half. */
	uint64_t count = unpack_uint(&p->u, count_size) & UINT32_MAX;

	if (finish(p, "a call count") < 0)
		return -1;
	p->has_calls |= count > 0;
	if (count == 0 || !p->wants_calls)
		return 0;
	buf_set(&p->attrs, STR("from="));
	buf_addhex(&p->attrs, from);
	put_row(p, to, count);
	return 0;
}

static int
read_histogram(struct profile *p)
{
	struct histogram h;
	struct str dimension;

	h.low = address(p);
	h.high = address(p);
	h.bins = unpack_uint(&p->u, 4);
	h.hz = unpack_uint(&p->u, 4);
	dimension = unpack_bytes(&p->u, DIMENSION + 1);
	if (!p->u.cut && !str_begins(dimension, STR("seconds")))
		return in_damaged(p->in,
		    "a histogram's header is garbled, or its addresses are not of 4 or 8 bytes");
	if (h.bins == 0 && h.high > h.low && !p->u.cut)
		return in_damaged(p->in, "a histogram has no bins");
	return finish(p, "a histogram") < 0 ? -1 : read_bins(p, &h);
}

static int
skip_blocks(struct profile *p)
{
	uint64_t left = unpack_uint(&p->u, 4);

	for (; finish(p, "the counts of basic blocks") == 0 && left > 0; left--)
		unpack_bytes(&p->u, 2 * p->address_size);
	in_note(p->in, "counts of basic blocks are skipped");
	return in_result(p->in);
}

static int
read_record(struct profile *p)
{
	unsigned tag = unpack_byte(&p->u);

	switch (tag) {
	case TAG_HISTOGRAM: return read_histogram(p);
	case TAG_ARC: return read_arc(p, 4);
	case TAG_BLOCKS: return skip_blocks(p);
	default: return in_damaged(p->in, "a record has the unknown tag %u", tag);
	}
}

static int
read_gnu(struct profile *p, struct str head)
{
	enum { WIDE_DIMENSION = GNU_HEADER + 1 + 2 * 8 + 4 + 4 };

	p->u.big_endian = swar_get(head.p + 4, 4, true) == 1;
	if (swar_get(head.p + 4, 4, p->u.big_endian) != 1)
		return in_wrongkind(p->in, "only version 1 of gmon.out is read");
	p->address_size = 4;
	if (head.n > WIDE_DIMENSION && head.p[GNU_HEADER] == TAG_HISTOGRAM &&
	    str_begins(str_from(head, WIDE_DIMENSION), STR("seconds")))
		p->address_size = 8;
	if (head.n > GNU_HEADER && head.p[GNU_HEADER] == TAG_ARC)
		in_note(p->in, "no histogram comes first, so addresses are taken to be of 4 bytes");
	unpack_bytes(&p->u, 4 + 4 + GNU_SPARE);
	if (finish(p, "its header") < 0)
		return -1;
	while (in_peek(p->u.in, 1).n > 0 && read_record(p) == 0)
		continue;
	return in_result(p->in);
}

static int
read_bsd(struct profile *p, struct gmon_layout layout)
{
	struct histogram h;
	uint64_t size;

	p->address_size = layout.address_size;
	p->u.big_endian = layout.big_endian;
	h.low = address(p);
	h.high = address(p);
	size = unpack_uint(&p->u, 4); /* of the header and the bins */
	unpack_bytes(&p->u, 4);       /* the version */
	h.hz = unpack_uint(&p->u, 4);
	unpack_bytes(&p->u, BSD_SPARE);
	if (size < p->u.at)
		return in_damaged(p->in, "the histogram's size is less than its header's");
	size -= p->u.at;
	h.bins = size / 2;
	if (finish(p, "its header") < 0 || read_bins(p, &h) < 0)
		return -1;
	unpack_bytes(&p->u, (size_t)(size % 2));
	if (finish(p, "a histogram") < 0)
		return -1;
	while (in_peek(p->u.in, 1).n > 0 && read_arc(p, p->address_size) == 0)
		continue;
	return in_result(p->in);
}

static int
read_profile(struct profile *p)
{
	struct str head = in_peek(p->u.in, LOOK);
	struct gmon_layout layout;

	if (probe_gnugmon(head))
		return read_gnu(p, head);
	if (probe_bsdgmon(head, &layout))
		return read_bsd(p, layout);
	return in_wrongkind(p->in, "not a gmon.out: it has neither the GNU nor the BSD header");
}

/* No one weak sign decides: a single count can be a multiple of 256 by chance. */
static enum gmon_order
order_of_bins(const struct profile *p)
{
	enum { SURE = 2 };
	const struct signs *s = &p->signs;
	int64_t score = s->votes + s->odd_rate;

	if (!p->u.big_endian || p->address_size != 4 || p->has_calls || s->other_bins ||
	    s->sum > OPENOCD_LIMIT || !s->differ)
		return GMON_AS_HEADER;
	if (!s->loose)
		score += SURE;
	if (s->sum == OPENOCD_OLD_LIMIT || s->sum == OPENOCD_LIMIT)
		score += SURE;
	if (score <= -SURE)
		return GMON_AS_HEADER;
	return score >= SURE ? GMON_LITTLE : GMON_UNCLEAR;
}

/* Reads a file without writing rows. True if its records fit it. */
static bool
try_reading(struct str file, enum gmon_order *order)
{
	struct in in;
	struct profile trial = {.in = &in, .u = {.in = &in}};
	bool fits;

	in_mem(&in, file);
	fits = read_profile(&trial) == 0;
	*order = probe_gnugmon(file) ? order_of_bins(&trial) : GMON_AS_HEADER;
	buf_free(&trial.attrs);
	in_free(&in);
	return fits;
}

/* On Windows, OpenOCD 0.12 writes a CR before every LF. False if some LF has none. */
static bool
undo_text_mode(struct str file, struct buf *binary)
{
	for (size_t i = 0; i < file.n; i++) {
		if (file.p[i] == '\n' && (i == 0 || file.p[i - 1] != '\r'))
			return false;
		if (file.p[i] != '\r' || i + 1 == file.n || file.p[i + 1] != '\n')
			buf_add(binary, (struct str){file.p + i, 1});
	}
	return true;
}

/* Whether it is big-endian, or its first LF follows a CR. A trial reads a file twice. */
static bool
needs_trial(struct str file)
{
	struct str rest = file, line = str_cut(&rest, '\n');

	return (file.n >= GNU_HEADER && swar_get(file.p + 4, 4, true) == 1) ||
	    str_dropsuffix(&line, STR("\r"));
}

/* Finds how OpenOCD may have altered a file. True if `binary` is to be read in its place. */
static bool
survey(struct in *in, enum gmon_order *order, struct buf *binary)
{
	struct str file = in_peek(in, MAXTRIAL);

	return needs_trial(file) && !try_reading(file, order) && file.n < MAXTRIAL &&
	    undo_text_mode(file, binary) && try_reading(buf_str(binary), order);
}

static void
explain_no_rows(const struct profile *p)
{
	if (p->wants_calls && !p->has_calls)
		in_note(p->in, "there are no call counts: only code built with -pg has them");
	else if (!p->wants_calls && !p->has_samples && p->has_calls)
		in_note(p->in, "there are no samples, but there are call counts, which -C gives");
	else if (!p->wants_calls && !p->has_samples)
		in_note(p->in, "there are no samples: profile for longer");
}

int
gmon_decode(struct in *in, const struct sink *sink, const void *options)
{
	const struct gmon_options *o = options;
	struct profile p = {.in = in,
	    .out = sink->out,
	    .u = {.in = in},
	    .wants_calls = o->calls,
	    .row = ev_new(sink, EV_SAMPLE, o->calls ? STR("calls") : STR(UNIT_SAMPLES))};
	struct buf binary = {0};
	struct in mended = {0};

	p.row.has_time = false;
	p.row.has_addr = true;
	if (probe_gmon(in_peek(in, LOOK)) && survey(in, &p.order, &binary)) {
		in_mem(&mended, buf_str(&binary));
		p.u.in = &mended;
	}
	if (o->order != GMON_AS_HEADER)
		p.order = o->order;
	if (p.order == GMON_UNCLEAR && !o->calls)
		in_wrongkind(in,
		    "the header is big-endian, but the counts fit either byte order: give -O "
		    "little "
		    "if OpenOCD wrote the file, and -O big if not");
	else
		read_profile(&p);
	if (in->state == IN_OK)
		explain_no_rows(&p);
	in_free(&mended);
	buf_free(&binary);
	buf_free(&p.attrs);
	return in_result(in);
}
