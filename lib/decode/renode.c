#include <inttypes.h>

#include "decode/renode.h"
#include "base/map.h"
#include "base/ranges.h"
#include "event/cell.h"
#include "event/marks.h"
#include "io/unpack.h"

/* The header of a Renode metrics dump, and which of the three layouts the dump has. */

/* An entry is i64 real time, f64 virtual time, u8 type, and then a body. */
enum { RENODE_ENTRY = 17, RENODE_TYPES = 4 };

/* B and C are the same until the first instructions entry. */
enum renode_layout { RENODE_A, RENODE_B, RENODE_C, RENODE_B_OR_C };

/* Names are escaped. */
struct renode_cpu {
	uint32_t id;
	struct str name;
};

struct renode_range {
	uint64_t first, last;
	struct str name;
	size_t place; /* in the header */
	bool twinned; /* a range of another name has the same addresses */
};

/* A zeroed one is ready. */
struct renode_head {
	enum renode_layout layout;
	ARRAY(struct renode_cpu) cpus;
	ARRAY(struct renode_range) ranges;
	struct arena names;
};

/* Whether one entry's real time can follow another's: within about a year. */
static inline bool
renode_isnear(uint64_t real, uint64_t before)
{
	return (real > before ? real - before : before - real) >> 48 == 0;
}

enum { MAXCPUS = 4096, MAXRANGES = 100000, MAXNAME = 4096 };

/* One attempt at the header. */
struct trial {
	struct unpack header;
	bool bad; /* it is cut, or cannot be of this layout */
};

static struct str
take(struct trial *t, size_t n)
{
	struct str bytes = t->bad ? STR("") : unpack_bytes(&t->header, n);

	t->bad |= t->header.cut;
	return bytes;
}

static uint64_t
take_number(struct trial *t, size_t size, uint64_t most)
{
	uint64_t value = t->bad ? 0 : unpack_uint(&t->header, size);

	t->bad |= t->header.cut || value > most;
	return t->bad ? 0 : value;
}

static struct str
take_name(struct trial *t, struct arena *names)
{
	struct str name = take(t, (size_t)take_number(t, 4, MAXNAME));

	t->bad |= name.n == 0;
	for (size_t i = 0; i < name.n; i++)
		t->bad |= name.p[i] == '\0';
	return cell_keep(names, name);
}

static struct trial
try_header(struct renode_head *head, struct in *in, enum renode_layout layout)
{
	struct trial t = {.header = {.in = in}};

	head->layout = layout;
	head->cpus.n = head->ranges.n = 0;
	for (uint64_t n = take_number(&t, 4, MAXCPUS); head->cpus.n < n && !t.bad;) {
		struct renode_cpu cpu;

		cpu.id =
		    (uint32_t)(layout == RENODE_A ? head->cpus.n : take_number(&t, 4, UINT32_MAX));
		cpu.name = take_name(&t, &head->names);
		*ARRAY_PUSH(head->cpus) = cpu;
	}
	for (uint64_t n = take_number(&t, 4, MAXRANGES); head->ranges.n < n && !t.bad;) {
		struct renode_range range = {.place = head->ranges.n};

		range.name = take_name(&t, &head->names);
		range.first = take_number(&t, 8, UINT64_MAX);
		range.last = take_number(&t, 8, UINT64_MAX);
		*ARRAY_PUSH(head->ranges) = range;
	}
	t.bad |= head->cpus.n == 0 && head->ranges.n == 0;
	return t;
}

static int
renodehead_read(struct renode_head *head, struct in *in)
{
	struct trial t = try_header(head, in, RENODE_B_OR_C);
	bool cut = t.header.cut;

	if (t.bad)
		t = try_header(head, in, RENODE_A);
	if (t.bad && (cut || t.header.cut))
		return in_damaged(in, "the dump is cut in its header");
	if (t.bad)
		return in_wrongkind(in,
		    "not a Renode metrics dump: it does not begin with a list of CPUs and "
		    "peripherals");
	unpack_finish(&t.header);
	return 0;
}

/* Whether a believable entry starts at `at`. */
static bool
entry_follows(struct str bytes, size_t at)
{
	return bytes.n >= at + RENODE_ENTRY &&
	    renode_isnear(swar_le64(bytes.p + at), swar_le64(bytes.p)) &&
	    (unsigned char)bytes.p[at + RENODE_ENTRY - 1] < RENODE_TYPES;
}

/* Read as B, a C entry has a count whose low three bytes are the top of a small id. */
static bool
looks_like_c(const struct renode_head *head, struct str body)
{
	uint32_t id = swar_le32(body.p);
	bool known = id < 256;

	for (size_t i = 0; i < head->cpus.n; i++)
		known |= head->cpus.at[i].id == id;
	if (swar_le64(body.p + 1) == 0)
		return body.n >= 12 && swar_le64(body.p + 4) == 0;
	return known;
}

/* Chooses between B and C, with the input at the first instructions entry. */
static void
renodehead_settle(struct renode_head *head, struct in *in)
{
	const size_t b_size = RENODE_ENTRY + 9, c_size = RENODE_ENTRY + 12;
	struct str bytes = in_peek(in, c_size + RENODE_ENTRY);
	bool b = entry_follows(bytes, b_size), c = entry_follows(bytes, c_size);

	if (b == c)
		c = bytes.n >= b_size && looks_like_c(head, str_from(bytes, RENODE_ENTRY));
	head->layout = c ? RENODE_C : RENODE_B;
}

static void
renodehead_free(struct renode_head *head)
{
	mem_free(head->cpus.at);
	mem_free(head->ranges.at);
	arena_free(&head->names);
}

enum type { INSTRUCTIONS, MEMORY, PERIPHERAL, EXCEPTION };

#define DEFAULT_SLICE_MS 0.1

struct counter {
	struct str name;
	uint64_t count;
	bool begun;
};

struct dump {
	struct in *in;
	struct renode_head head;
	struct ranges ranges;
	struct map counters; /* by CPU id */
	bool host_time;
	bool late; /* the profiler was enabled after the machine had run */
	uint64_t entries, first_real, last_real;
	struct ev e;
	char name[NUM_ROOM], attrs[8 + NUM_ROOM];
};

static int
narrowest_first(const void *left, const void *right)
{
	const struct renode_range *a = left, *b = right;

	if (a->last - a->first != b->last - b->first)
		return ORDER(a->last - a->first, b->last - b->first);
	return a->first != b->first ? ORDER(a->first, b->first) : ORDER(a->place, b->place);
}

static void
index_ranges(struct dump *d)
{
	struct renode_range *all = d->head.ranges.at;

	ARRAY_SORT(d->head.ranges, narrowest_first);
	for (size_t i = 0, winner = 0; i < d->head.ranges.n; i++) {
		if (all[i].first != all[winner].first || all[i].last != all[winner].last)
			winner = i;
		all[winner].twinned |= !str_eq(all[i].name, all[winner].name);
		ranges_add(&d->ranges, all[i].first, all[i].last, &all[i]);
	}
	ranges_flatten(&d->ranges);
}

static void
name_counter(
    struct dump *d, struct counter *counter, struct str name, const char *joint, uint64_t number)
{
	struct buf text = {0};

	buf_add(&text, name);
	if (joint != NULL)
		buf_printf(&text, "%s%" PRIu64, joint, number);
	counter->name = arena_copy(&d->head.names, buf_str(&text));
	buf_free(&text);
}

static void
index_cpus(struct dump *d)
{
	struct map uses = MAP(uint64_t, MAP_UNLIMITED);

	for (size_t i = 0; i < d->head.cpus.n; i++) {
		const struct renode_cpu *cpu = &d->head.cpus.at[i];
		struct counter *counter = map_get(&d->counters, MAP_KEY(cpu->id));
		uint64_t nth = ++*(uint64_t *)map_get(&uses, cpu->name);

		if (counter->name.n > 0)
			in_note(d->in,
			    "two CPUs have id %" PRIu32
			    ", so their instruction counts are mixed up",
			    cpu->id);
		else
			name_counter(d, counter, cpu->name, nth > 1 ? "#" : NULL, nth);
	}
	map_free(&uses);
}

/* Like decode_entry. */
static int
instructions(struct dump *d, const char *body, size_t id_size)
{
	uint32_t id = (uint32_t)swar_get(body, id_size, false);
	uint64_t count = swar_le64(body + id_size);
	struct counter *counter = map_get(&d->counters, MAP_KEY(id));
	bool is_baseline;

	if (counter == NULL)
		return in_limit(d->in, EV_TRACK_LIMIT);
	if (counter->name.n == 0) {
		name_counter(d, counter, STR("cpu"), "", id);
		in_warn(d->in, "CPU id %" PRIu32 " is not in the header, so it is named %.*s", id,
		    QUOTE(counter->name));
	}
	if (count < counter->count)
		in_warn(d->in,
		    "an instruction count falls, as at a machine reset; it is measured from 0");
	d->e.value = d->e.self = count < counter->count ? count : count - counter->count;
	counter->count = count;
	is_baseline = d->late && !counter->begun;
	counter->begun = true;
	d->e.unit = STR("ops");
	d->e.track = d->e.module = counter->name;
	d->e.name = STR("instructions");
	return is_baseline;
}

static int
access_of(struct dump *d, enum type type, const char *body)
{
	unsigned op = (unsigned char)body[0], read_op = type == MEMORY ? 2 : 0;
	const struct renode_range *range;

	if (op != read_op && op != read_op + 1)
		return in_damaged(d->in, "access type %u is neither a read nor a write", op);
	d->e.unit = STR("accesses");
	d->e.name = op == read_op ? STR("read") : STR("write");
	d->e.module = STR("memory");
	if (type == MEMORY)
		return 0;
	d->e.has_addr = true;
	d->e.addr = swar_le64(body + 1);
	range = ranges_find(&d->ranges, d->e.addr);
	d->e.module = range != NULL ? range->name : STR("(unmapped)");
	if (range != NULL && range->twinned)
		in_warn(d->in,
		    "%.*s shares its addresses with another peripheral, and gets the accesses of "
		    "both",
		    QUOTE(range->name));
	return 0;
}

static void
exception(struct dump *d, const char *body)
{
	uint64_t index = swar_le64(body);
	const char *end = index >> 31 != 0 ? num_puthex(d->name, index) : num_put(d->name, index);

	d->e.unit = STR("exceptions");
	d->e.module = STR(MODULE_EXCEPTION);
	d->e.name = (struct str){d->name, (size_t)(end - d->name)};
}

static int
set_times(struct dump *d, const char *entry)
{
	uint64_t real = swar_le64(entry), bits = swar_le64(entry + 8), host = 0;
	double ms;

	memcpy(&ms, &bits, sizeof ms);
	if (d->entries++ == 0) {
		d->first_real = d->last_real = real;
		d->late = ms >= DEFAULT_SLICE_MS;
	}
	/* With several CPUs, an entry can be a little earlier than the first. */
	if (real > d->first_real)
		host = real - d->first_real;
	if (!(ms >= 0 && ms < 9e12) || !renode_isnear(real, d->last_real) ||
	    host > UINT64_MAX / 100)
		return in_damaged(
		    d->in, "the entry's times make no sense, so the dump is damaged here");
	d->last_real = real;
	d->e.time = d->host_time ? host * 100 : ((uint64_t)(ms * 2e6) + 1) / 2;
	d->e.attrs.n = (size_t)(num_put(d->attrs + strlen("host="), host * 100) - d->attrs);
	return 0;
}

/* Gives the next entry, whole, and leaves it unread. Returns as in_line does. */
static INLINE int
peek_entry(struct in *in, struct renode_head *head, struct str *entry)
{
	static const size_t bodies[RENODE_TYPES] = {9, 1, 9, 8};
	size_t size = RENODE_ENTRY;

	*entry = in_peek(in, size);
	if (entry->n >= size) {
		unsigned type = (unsigned char)entry->p[size - 1];

		if (type >= RENODE_TYPES)
			return in_damaged(
			    in, "entry type %u is unknown, so the dump is damaged here", type);
		if (type == INSTRUCTIONS && head->layout == RENODE_B_OR_C)
			renodehead_settle(head, in);
		size += bodies[type] + (type == INSTRUCTIONS && head->layout == RENODE_C ? 3 : 0);
		*entry = in_peek(in, size);
	}
	if (entry->n == 0)
		return in_result(in);
	if (entry->n < size)
		return in_damaged(in,
		    "the dump is cut %zu bytes into an entry, as when Renode is killed%s", entry->n,
		    in_advice(in));
	entry->n = size;
	return 1;
}

/* 0 for a row, 1 for an entry that gives none, and -1 on error. */
static int
decode_entry(struct dump *d, struct str entry)
{
	enum type type = (enum type)entry.p[RENODE_ENTRY - 1];
	struct str body = str_from(entry, RENODE_ENTRY);

	if (set_times(d, entry.p) < 0)
		return -1;
	d->e.value = d->e.self = 1;
	d->e.has_addr = false;
	d->e.track = ABSENT;
	if (type == INSTRUCTIONS)
		return instructions(d, body.p, body.n - 8);
	if (type != EXCEPTION)
		return access_of(d, type, body.p);
	exception(d, body.p);
	return 0;
}

int
renode_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct dump d = {.in = in,
	    .counters = MAP(struct counter, EV_MAXTRACKS),
	    .attrs = "host=",
	    .host_time = ((const struct renode_options *)options)->host_time,
	    .e = ev_new(sink, EV_SAMPLE, ABSENT)};
	struct str entry;
	int result;

	d.e.attrs.p = d.attrs;
	if (renodehead_read(&d.head, in) == 0) {
		index_ranges(&d);
		index_cpus(&d);
		while (peek_entry(in, &d.head, &entry) > 0 &&
		    (result = decode_entry(&d, entry)) >= 0) {
			if (result == 0)
				ev_write(sink->out, &d.e);
			in_skip(in, entry.n);
		}
		if (d.entries == 0)
			in_note(
			    in, "the dump has a header but no entries: the machine did not run");
	}
	ranges_free(&d.ranges);
	map_free(&d.counters);
	renodehead_free(&d.head);
	return in_result(in);
}

static void
put_name(const struct sink *sink, const char *what, struct str name)
{
	out_printf(sink->out, "%" PRIu64 "\t%s\t%.*s\t", sink->run, what, (int)name.n, name.p);
}

int
renode_describe(struct in *in, const struct sink *sink, const void *unused)
{
	static const char *const layouts[] = {"A", "B", "C", "B/C"};
	struct renode_head head = {0};
	struct str entry;

	(void)unused;
	if (renodehead_read(&head, in) == 0) {
		while (head.layout == RENODE_B_OR_C && peek_entry(in, &head, &entry) > 0)
			in_skip(in, entry.n);
		put_name(sink, "layout", str_of(layouts[head.layout]));
		out_str(sink->out, STR("-\t-\t-\n"));
		for (size_t i = 0; i < head.cpus.n; i++) {
			put_name(sink, "cpu", head.cpus.at[i].name);
			out_printf(sink->out, "%" PRIu32 "\t-\t-\n", head.cpus.at[i].id);
		}
		for (size_t i = 0; i < head.ranges.n; i++) {
			put_name(sink, "range", head.ranges.at[i].name);
			out_printf(sink->out, "-\t0x%" PRIx64 "\t0x%" PRIx64 "\n",
			    head.ranges.at[i].first, head.ranges.at[i].last);
		}
	}
	renodehead_free(&head);
	return in_result(in);
}
