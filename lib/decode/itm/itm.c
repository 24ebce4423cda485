#include <inttypes.h>

#include "decode/itm/itm.h"
#include "cpu/vector.h"
#include "decode/itm/itmscan.h"
#include "decode/itm/tpiu.h"
#include "decode/running.h"
#include "decode/ticks.h"

/* Packets as rows. A timestamp follows the packets that it stamps, so they are held for it. */

enum { ITMROWS_MAXHELD = 4096 };

struct itmrows {
	struct in *in;
	bool timed;
	unsigned prescaler, page;
	struct ticks clock;
	struct running cpu;
	uint64_t exception_time; /* of the last exception packet */
	ARRAY(struct itm_packet) held;
	bool giving_up;         /* on the timestamp of the held packets that are being written */
	struct ev mark, sample; /* what all such rows share */
	struct buf attrs;
	bool overflowed;      /* since the last timestamp */
	uint64_t lost_cycles; /* between the timestamps on either side of each overflow */
	uint64_t overflows, unstamped, crowded, ignored; /* for the warnings */
};

enum { PORTS_A_PAGE = 32, NAME_ROOM = VECTOR_ROOM };

#define MODULE_DWT STR("dwt")

static struct str
numbered(char room[NAME_ROOM], struct str stem, uint32_t number)
{
	return (struct str){room, (size_t)(num_put(str_put(room, stem), number) - room)};
}

static void
put(const struct itmrows *r, struct ev *e, struct str module, struct str name)
{
	e->time = r->clock.time;
	e->module = module;
	e->name = name;
	ev_write(r->cpu.sink.out, e);
}

static void
put_sample(struct itmrows *r, struct str unit, struct str module, struct str name)
{
	r->sample.unit = unit;
	put(r, &r->sample, module, name);
}

static void
put_pc(struct itmrows *r, uint32_t pc)
{
	r->sample.has_addr = true;
	r->sample.addr = pc;
	put_sample(r, STR(UNIT_SAMPLES), ABSENT, ABSENT);
	r->sample.has_addr = false;
}

static void
put_wraps(struct itmrows *r, uint32_t bits)
{
	static const char *const counters[] = {"cpi", "exc", "sleep", "lsu", "fold", "cyc"};

	for (size_t i = 0; i < COUNT(counters); i++)
		if ((bits >> i & 1) != 0)
			put_sample(r, STR("wraps"), MODULE_DWT, str_of(counters[i]));
}

static struct str
mark_attrs(struct itmrows *r, struct itm_packet p)
{
	r->attrs.n = 0;
	if (p.type == ITM_STIMULUS || p.type == ITM_WATCH_READ || p.type == ITM_WATCH_WRITE) {
		attr_add(&r->attrs, ATTR_DATA, p.value);
		attr_add(&r->attrs, ATTR_SIZE, p.size - 1);
	}
	if (r->giving_up)
		attr_add(&r->attrs, ATTR_UNFINISHED, 1);
	return cell_of(&r->attrs);
}

static void
put_stimulus(struct itmrows *r, struct itm_packet p)
{
	char room[NAME_ROOM];
	struct ev e = r->mark;

	e.track = numbered(room, STR("port"), p.which);
	e.attrs = mark_attrs(r, p);
	put(r, &e, STR("itm"), e.track);
}

static void
put_watch(struct itmrows *r, struct itm_packet p, struct str name)
{
	char room[NAME_ROOM];
	struct ev e = r->mark;

	e.track = numbered(room, STR("watch"), p.which);
	e.has_addr = p.type == ITM_WATCH_PC || p.type == ITM_WATCH_ADDR;
	e.addr = p.value;
	e.attrs = mark_attrs(r, p);
	put(r, &e, MODULE_DWT, name);
}

/* The rows of a packet, unless it is an exception with a time. */
static void
put_packet(struct itmrows *r, struct itm_packet p)
{
	char room[NAME_ROOM];

	switch (p.type) {
	case ITM_PC: put_pc(r, p.value); break;
	case ITM_ASLEEP: put_sample(r, STR(UNIT_SAMPLES), STR(MODULE_IDLE), STR("(sleep)")); break;
	case ITM_PROHIBITED:
		put_sample(r, STR(UNIT_SAMPLES), STR(MODULE_TRACE), STR("(prohibited)"));
		break;
	case ITM_WRAPPED: put_wraps(r, p.value); break;
	case ITM_STIMULUS: put_stimulus(r, p); break;
	case ITM_WATCH_MATCH: put_watch(r, p, STR("match")); break;
	case ITM_WATCH_PC: put_watch(r, p, STR("pc")); break;
	case ITM_WATCH_ADDR: put_watch(r, p, STR("addr")); break;
	case ITM_WATCH_READ: put_watch(r, p, STR("read")); break;
	case ITM_WATCH_WRITE: put_watch(r, p, STR("write")); break;
	case ITM_ENTER:
		if (p.value != 0)
			put_sample(
			    r, STR("exceptions"), STR(MODULE_ISR), vector_name(room, p.value));
		break;
	default: break;
	}
}

/* How many handlers are open up to and including this one; 0 if it is not open. */
static size_t
depth_of(const struct running *cpu, uint32_t number)
{
	size_t depth = cpu->depth;

	while (depth > 0 && cpu->interrupts.at[depth - 1].id != number)
		depth--;
	return depth;
}

/* There are fewer exception numbers than RUNNING_DEEPEST, and each is open only once. */
static void
enter(struct itmrows *r, uint32_t number, unsigned late)
{
	char room[NAME_ROOM];

	r->attrs.n = 0;
	if (late != 0)
		attr_add(&r->attrs, ATTR_LATE, late);
	running_enter(&r->cpu, r->in, r->clock.time,
	    (struct runner){
		STR(MODULE_ISR), vector_name(room, number), cell_of(&r->attrs), number});
}

/* A handler whose exit was lost stops when it was last known to be open. */
static void
follow_exception(struct itmrows *r, struct itm_packet p, unsigned late)
{
	size_t depth = depth_of(&r->cpu, p.value);

	if (!r->cpu.has_task)
		running_switch(&r->cpu, r->clock.time, RUNNER_THREAD);
	if (p.type == ITM_RETURN || p.value == 0) {
		running_abandon(&r->cpu, r->exception_time, depth);
	} else if (p.type == ITM_ENTER) {
		if (depth > 0)
			running_abandon(&r->cpu, r->exception_time, depth - 1);
		enter(r, p.value, late);
	} else if (depth > 0) {
		running_abandon(&r->cpu, r->exception_time, depth);
		running_exit(&r->cpu, r->clock.time);
	}
	r->exception_time = r->clock.time;
}

static bool
is_exception(struct itm_packet p)
{
	return p.type == ITM_ENTER || p.type == ITM_EXIT || p.type == ITM_RETURN;
}

static int
stamp(struct itmrows *r, struct itm_packet timestamp)
{
	uint64_t cycles = (uint64_t)timestamp.value * r->prescaler;

	if (!r->timed) {
		r->ignored++;
		return 0;
	}
	if (ticks_advance(&r->clock, r->in, cycles) < 0)
		return -1;
	if (r->overflowed)
		r->lost_cycles += cycles;
	r->overflowed = false;
	for (size_t i = 0; i < r->held.n; i++) {
		if (is_exception(r->held.at[i]))
			follow_exception(r, r->held.at[i], timestamp.which);
		else
			put_packet(r, r->held.at[i]);
	}
	r->held.n = 0;
	return 0;
}

/* No timestamp is coming. A mark takes the last time, flagged so that nothing is timed by it. */
static void
give_up(struct itmrows *r)
{
	r->giving_up = true;
	for (size_t i = 0; i < r->held.n; i++) {
		if (is_exception(r->held.at[i]))
			r->unstamped++;
		else
			put_packet(r, r->held.at[i]);
	}
	r->giving_up = false;
	r->held.n = 0;
	running_break(&r->cpu, r->exception_time);
}

static void
put_gap(struct itmrows *r, struct str attrs)
{
	struct ev e = r->mark;

	give_up(r);
	e.attrs = attrs;
	put(r, &e, STR(MODULE_TRACE), STR(MARK_GAP));
}

static void
hold(struct itmrows *r, struct itm_packet p)
{
	if (p.type == ITM_STIMULUS)
		p.which += r->page * PORTS_A_PAGE;
	if (!r->timed) {
		put_packet(r, p);
		return;
	}
	if (r->held.n == ITMROWS_MAXHELD) {
		r->crowded += r->held.n;
		give_up(r);
	}
	*ARRAY_PUSH(r->held) = p;
}

static void
itmrows_start(struct itmrows *r, struct in *in, const struct sink *sink,
    const struct itm_options *options, bool timed)
{
	struct str unit = ticks_unit(options->rate);

	*r = (struct itmrows){.in = in,
	    .timed = timed,
	    .prescaler = options->prescaler,
	    .clock = {.rate = options->rate},
	    .cpu = {.sink = *sink, .track = STR("cpu0"), .unit = unit},
	    .mark = ev_new(sink, EV_MARK, unit),
	    .sample = ev_new(sink, EV_SAMPLE, unit)};
	r->mark.has_time = timed;
	/* A sample's unit is no clock, so its time could only be in ns. */
	r->sample.has_time = timed && options->rate.div != 0;
	r->sample.value = r->sample.self = 1;
}

/* ITM_INVALID stands for damage. Returns -1 if the time overflows, which it records. */
static int
itmrows_add(struct itmrows *r, struct itm_packet packet)
{
	switch (packet.type) {
	case ITM_TIMESTAMP: return stamp(r, packet);
	case ITM_SKIPPED: break;
	case ITM_SYNC: r->page = 0; break;
	case ITM_PAGE: r->page = packet.value; break;
	case ITM_OVERFLOW:
		r->overflows++;
		r->overflowed = true;
		put_gap(r, STR("cause=overflow"));
		break;
	case ITM_INVALID:
		r->page = 0;
		put_gap(r, STR("cause=damage"));
		break;
	default: hold(r, packet); break;
	}
	return 0;
}

/* Writes what is held, and frees. */
static void
itmrows_finish(struct itmrows *r)
{
	/* Nothing was lost since the last exception, so a handler with no exit is still running. */
	if (r->cpu.depth > 0)
		r->exception_time = r->clock.time;
	give_up(r);
	running_free(&r->cpu);
	mem_free(r->held.at);
	buf_free(&r->attrs);
}

/* Timestamps are dropped like other packets, so more time may be lost than they show. */
static void
warn_of_overflows(const struct itmrows *r)
{
	struct buf share = {0};

	if (r->lost_cycles > 0)
		buf_printf(&share, "at least %.1f%% of the time was lost",
		    running_lostpercent((double)r->lost_cycles, (double)r->clock.count));
	else
		buf_add(&share, STR("no timestamp tells how much time was lost"));
	in_note(r->in,
	    "%" PRIu64 " overflow%s: the chip dropped packets, so counts and totals are low, and "
	    "%.*s; raise the baud rate, or trace less",
	    PLURAL(r->overflows), (int)share.n, share.p);
	buf_free(&share);
}

/* Warns of what was lost, once finished. */
static void
itmrows_warn(const struct itmrows *r)
{
	if (r->overflows > 0)
		warn_of_overflows(r);
	if (r->unstamped > 0)
		in_note(r->in, "dropped %" PRIu64 " exception packet%s whose timestamp never came",
		    PLURAL(r->unstamped));
	if (r->crowded > 0)
		in_note(r->in,
		    "more than the limit of 4,096 packets with no timestamp between: %" PRIu64
		    " were given the time before them",
		    r->crowded);
	if (r->ignored > 0)
		in_note(r->in, "ignored %" PRIu64 " timestamp%s, as the capture began without them",
		    PLURAL(r->ignored));
}

enum {
	SHORT_CAPTURE = 16, /* packets */
	CHANCE_RUN = 64,    /* packets in a row, more than garbage gives */
	PARTIAL_FRAME = 15, /* the most bytes before the first whole TPIU frame */
	MANY_GAPS = 4       /* in ITMSCAN_LOOK bytes */
};

#define CHECK_BAUD \
	"check that the probe's baud rate is the chip's, and that the probe was told the CPU " \
	"clock at which the firmware really runs"

struct capture {
	struct in *in;
	struct tpiu frames; /* unused if it wants source 0 */
	struct buf bytes;   /* of the ITM, not yet scanned */
	bool ended;
	size_t unaligned;   /* bytes before the first frame */
	unsigned likely_id; /* a source that reads better than what was asked for */
	struct itmscan scan;
};

static struct str
start_of(struct str bytes)
{
	return (struct str){bytes.p, MIN(bytes.n, ITMSCAN_LOOK)};
}

static void
read_more(struct capture *c)
{
	struct str more = in_peek(c->in, 1);

	c->ended = more.n == 0;
	if (c->frames.wanted != 0)
		more.n = tpiu_unframe(&c->frames, more, &c->bytes);
	else
		buf_add(&c->bytes, more);
	in_skip(c->in, more.n);
}

/* Frames that are read as bare packets are full of damage or, if padded, of filler. */
static bool
reads_badly(struct str head)
{
	struct itmscan s = itmscan_survey(head);

	return s.gaps >= MANY_GAPS || s.packet_bytes < head.n * 3 / 4;
}

/* Bare packets that are read as frames give a few false ones. */
static bool
is_bare(struct str frames, unsigned id)
{
	return !reads_badly(frames) && itmscan_survey(frames).longest_run >= CHANCE_RUN &&
	    tpiu_survey(frames, id).packet_bytes < frames.n / 2;
}

/* Refuses what would decode to false rows, and moves to the first frame. */
static int
check_start(struct capture *c)
{
	struct str head = start_of(in_peek(c->in, ITMSCAN_LOOK));
	unsigned id = c->frames.wanted;

	if (str_begins(head, STR("%%ORBFLOW")))
		return in_wrongkind(c->in,
		    "this is orbuculum's OrbFlow framing: save the probe's raw bytes instead");
	if (id == 0) {
		if (reads_badly(head) && (id = tpiu_guessid(head)) != 0)
			return in_wrongkind(c->in, "the trace is in TPIU frames: give -I %u", id);
		return 0;
	}
	c->likely_id = tpiu_guessid(head);
	c->unaligned = tpiu_align(head, id);
	if (is_bare(str_from(head, c->unaligned), id))
		return in_wrongkind(c->in, "the trace is not in TPIU frames: leave out -I");
	in_skip(c->in, c->unaligned);
	return 0;
}

/* A capture that begins within a packet may begin with false timestamps. */
static bool
is_timed(struct capture *c)
{
	struct itmscan s;

	while (c->bytes.n < ITMSCAN_LOOK && !c->ended && !c->frames.slipped)
		read_more(c);
	s = itmscan_survey(start_of(buf_str(&c->bytes)));
	return s.timestamps + (s.packets < SHORT_CAPTURE ? s.early_timestamps : 0) >= 2;
}

/* Writes the rows of the bytes in hand, and keeps those that need more to be understood. */
static int
drain(struct capture *c, struct itmrows *rows)
{
	struct str rest = buf_str(&c->bytes);
	struct itm_packet packet;

	while (itmscan_next(&c->scan, &rest, c->ended || c->frames.slipped, &packet))
		if (itmrows_add(rows, packet) < 0)
			return -1;
	if (rest.n > 0)
		memmove(c->bytes.p, rest.p, rest.n);
	c->bytes.n = rest.n;
	if (c->frames.slipped && itmscan_lose(&c->scan))
		itmrows_add(rows, (struct itm_packet){.type = ITM_INVALID});
	c->frames.slipped = false;
	return 0;
}

static bool
is_garbage(const struct itmscan *s)
{
	uint64_t dropped = s->dropped_first + s->dropped_later;

	return s->packets == 0 ||
	    (s->longest_run < CHANCE_RUN && dropped > ITMSCAN_PARTIAL && dropped > s->packet_bytes);
}

static void
explain_garbage(const struct capture *c)
{
	unsigned id = c->frames.wanted;

	if (c->scan.syncs > 0 && c->scan.dropped_first + c->scan.dropped_later == 0)
		in_wrongkind(c->in,
		    "only syncs, so the link works but nothing is traced: turn on PC sampling or "
		    "exception trace in DWT_CTRL");
	else if (c->likely_id != 0 && c->likely_id != id)
		in_wrongkind(c->in, "no ITM packets in source %u: try -I %u", id, c->likely_id);
	else if (id != 0)
		in_wrongkind(c->in,
		    "no ITM packets in source %u: if the TPIU's formatter is off, leave out -I; "
		    "otherwise " CHECK_BAUD,
		    id);
	else
		in_wrongkind(c->in,
		    "no ITM packets, or so few that they may be noise: " CHECK_BAUD
		    "; if the TPIU's formatter is on, give -I 1");
}

/* Decoding goes on after damage, so it is recorded last, where it cannot hide a worse error. */
static void
record_damage(const struct capture *c)
{
	if (in_result(c->in) < 0)
		return;
	in_damaged(c->in,
	    "damage in %" PRIu64 " place%s, with %" PRIu64 " bytes dropped%s; a reset does this, "
	    "as does a change of the CPU clock, which changes the baud rate%s",
	    PLURAL(c->scan.gaps), c->scan.dropped_later,
	    c->frames.wanted != 0 ? " (counting the ITM's bytes only)" : "", in_advice(c->in));
	c->in->error.byte = c->scan.first_gap;
}

static void
sum_up(const struct capture *c, const struct itmrows *rows)
{
	const struct itmscan *s = &c->scan;

	if (is_garbage(s)) {
		explain_garbage(c);
		return;
	}
	itmrows_warn(rows);
	if (c->unaligned > PARTIAL_FRAME)
		in_note(c->in, "dropped %zu bytes before the first frame", c->unaligned);
	if (s->dropped_first > ITMSCAN_PARTIAL)
		in_note(
		    c->in, "dropped %" PRIu64 " bytes before the first packet", s->dropped_first);
	if (c->frames.filled > 0 && !c->in->stopped)
		in_note(
		    c->in, "the last frame is cut: it has %zu of its 16 bytes", c->frames.filled);
	if (s->cut > 0 && !c->in->stopped)
		in_note(c->in, "the last packet is cut, after %" PRIu64 " of its bytes", s->cut);
	if (s->gaps > 0)
		record_damage(c);
}

int
itm_decode(struct in *in, const struct sink *sink, const void *options)
{
	const struct itm_options *o = options;
	struct capture c = {.in = in, .frames = {.wanted = o->id}};
	struct itmrows rows;

	if (check_start(&c) < 0)
		return -1;
	itmrows_start(&rows, in, sink, o, is_timed(&c));
	while (drain(&c, &rows) == 0 && !c.ended)
		read_more(&c);
	itmrows_finish(&rows);
	sum_up(&c, &rows);
	buf_free(&c.bytes);
	return in_result(in);
}
