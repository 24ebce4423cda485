#include "decode/renode/renodehead.h"
#include "event/cell.h"
#include "io/unpack.h"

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
	struct buf cell = {0};

	t->bad |= name.n == 0;
	for (size_t i = 0; i < name.n; i++)
		t->bad |= name.p[i] == '\0';
	cell_escape(&cell, name);
	name = arena_copy(names, buf_str(&cell));
	buf_free(&cell);
	return name;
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

int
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

void
renodehead_settle(struct renode_head *head, struct in *in)
{
	const size_t b_size = RENODE_ENTRY + 9, c_size = RENODE_ENTRY + 12;
	struct str bytes = in_peek(in, c_size + RENODE_ENTRY);
	bool b = entry_follows(bytes, b_size), c = entry_follows(bytes, c_size);

	if (b == c)
		c = bytes.n >= b_size && looks_like_c(head, str_from(bytes, RENODE_ENTRY));
	head->layout = c ? RENODE_C : RENODE_B;
}

void
renodehead_free(struct renode_head *head)
{
	mem_free(head->cpus.at);
	mem_free(head->ranges.at);
	arena_free(&head->names);
}
