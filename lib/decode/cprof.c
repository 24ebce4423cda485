#include <inttypes.h>

#include "decode/cprof.h"
#include "base/map.h"
#include "decode/ticks.h"
#include "event/stack.h"

/* After the path: u32 calls, u64 cycles. Before it: a u32 that means nothing on disk. */
enum { SLOT_BEFORE = 4, SLOT_AFTER = 12, MAXFIELD = 1 << 16, MAXPATHS = 10000000 };

/* A path, or one that is only implied by longer ones. Its key is its parent's id and its name. */
struct node {
	struct node *parent;
	struct str frame;
	uint32_t id, depth;
	bool listed, written;
	uint64_t self, below, recur;
};

struct slot {
	struct node *node;
	uint64_t cycles;
	uint32_t calls;
};

struct profile {
	struct in *in;
	const struct sink *sink;
	const struct cprof_options *options;
	size_t path_size, name_size;
	struct map processes; /* how often each name has come */

	/* Of the process being read. */
	struct buf process, scratch;
	struct map nodes;
	ARRAY(struct slot) slots;
	uint64_t cycles;
};

static struct str
node_name(const struct node *node)
{
	return str_from(map_key(node), sizeof node->id);
}

static struct str
up_to_nul(const char *field, size_t size)
{
	struct str rest = {field, size};

	return str_cut(&rest, '\0');
}

static int
read_header(struct profile *p)
{
	struct str bytes = in_peek(p->in, 32), rest = {bytes.p, MIN(bytes.n, 32)}, line;
	uint64_t path_size, name_size;

	if (str_skipnocase(&rest, "call\r\n"))
		return in_wrongkind(
		    p->in, "the profile has CRLF line ends, so a copy in text mode has damaged it");
	if (!str_skipnocase(&rest, "call\n"))
		return in_wrongkind(
		    p->in, "not a MINIX call profile: it does not open with the line 'call'");
	in_skip(p->in, strlen("call\n"));
	if (!str_has(rest, '\n'))
		return in_damaged(p->in, "the profile is cut in its header");
	line = str_cut(&rest, '\n');
	if (!num_parse(str_word(&line), &path_size) || !num_parse(str_trim(line), &name_size) ||
	    MIN(path_size, name_size) == 0 || MAX(path_size, name_size) > MAXFIELD)
		return in_unusable(p->in,
		    "the header does not give the lengths of a path and a name, from 1 to 65536");
	in_skip(p->in, (size_t)(line.p + line.n + 1 - bytes.p) - strlen("call\n"));
	p->path_size = (size_t)path_size;
	p->name_size = (size_t)name_size;
	return 0;
}

/* NULL at the limit. */
static struct node *
find_path(struct profile *p, struct str path)
{
	struct node *parent = NULL, *node;
	struct str name = str_word(&path);

	do {
		uint32_t parent_id = parent != NULL ? parent->id : 0;

		buf_set(&p->scratch, MAP_KEY(parent_id));
		cell_escape(&p->scratch, name.n > 0 ? name : UNKNOWN);
		if ((node = map_get(&p->nodes, buf_str(&p->scratch))) == NULL)
			return NULL;
		if (node->id == 0) {
			node->parent = parent;
			node->frame = stack_frame(&p->nodes.arena, node_name(node));
			node->id = (uint32_t)p->nodes.records.n;
			node->depth = parent != NULL ? parent->depth + 1 : 0;
		}
		parent = node;
	} while ((name = str_word(&path)).n > 0);
	return node;
}

static int
read_slot(struct profile *p)
{
	size_t size = SLOT_BEFORE + p->path_size + SLOT_AFTER;
	struct str bytes = in_peek(p->in, size);
	struct slot slot;
	uint64_t ns;

	if (bytes.n < size)
		return in_damaged(p->in,
		    "the profile is cut in a path of %.*s, whose callers' totals are then too "
		    "small",
		    QUOTE(buf_str(&p->process)));
	slot.calls = swar_le32(bytes.p + size - SLOT_AFTER);
	slot.cycles = swar_le64(bytes.p + size - 8);
	if (!num_add(&p->cycles, slot.cycles) || !ticks_scale(p->options->rate, p->cycles, &ns))
		return in_damaged(
		    p->in, "the time of %.*s overflows 64 bits", QUOTE(buf_str(&p->process)));
	if ((slot.node = find_path(p, up_to_nul(bytes.p + SLOT_BEFORE, p->path_size))) == NULL)
		return in_limit(p->in, "10,000,000 groups: each path is one");
	slot.node->listed = true;
	slot.node->self += slot.cycles;
	*ARRAY_PUSH(p->slots) = slot;
	in_skip(p->in, size);
	return 0;
}

/* A parent is always made before its children, so one pass backwards sums the tree. */
static void
sum_paths(struct profile *p)
{
	for (size_t i = p->nodes.records.n; i-- > 0;) {
		struct node *node = p->nodes.records.at[i], *above = node->parent;

		if (above != NULL)
			above->below += node->self + node->below;
		if (!node->listed) {
			in_note(p->in,
			    "%.*s has calls made by %.*s but no entry for that caller, as after "
			    "a reset, so it gets no row",
			    QUOTE(buf_str(&p->process)), QUOTE(node_name(node)));
			continue;
		}
		while (
		    above != NULL && !(above->listed && str_eq(node_name(above), node_name(node))))
			above = above->parent;
		if (above != NULL)
			above->recur += node->self + node->below;
	}
}

/* This cannot overflow, as read_slot has scaled the sum for the whole process. */
static uint64_t
scaled(const struct profile *p, uint64_t cycles)
{
	uint64_t time;

	ticks_scale(p->options->rate, cycles, &time);
	return time;
}

/* The row always fits, as its other cells come from three fields of at most MAXFIELD bytes. */
static void
set_stack(struct profile *p, const struct node *node, struct ev *e)
{
	struct str frames[EV_MAXFRAMES + 1];
	size_t n = MIN(node->depth, COUNT(frames)), first = n;

	while ((node = node->parent) != NULL)
		if (node->depth < STACK_OUTER || first > STACK_OUTER)
			frames[--first] = node->frame;
	stack_set(e, &p->scratch, frames, n);
}

static void
put_slots(struct profile *p)
{
	struct ev e = ev_new(p->sink, EV_SAMPLE, ticks_unit(p->options->rate));
	struct buf attrs = {0};

	sum_paths(p);
	e.has_time = false;
	e.track = e.module = buf_str(&p->process);
	for (size_t i = 0; i < p->slots.n; i++) {
		const struct slot *slot = &p->slots.at[i];
		struct node *node = slot->node;

		/* Paths cut at the field's end can repeat; the first has what lies below. */
		e.value = scaled(p, slot->cycles + (node->written ? 0 : node->below));
		e.self = scaled(p, slot->cycles);
		e.count = slot->calls;
		e.name = node_name(node);
		attrs.n = 0;
		if (!node->written && scaled(p, node->recur) != 0)
			attr_add(&attrs, ATTR_RECUR, scaled(p, node->recur));
		e.attrs = cell_of(&attrs);
		set_stack(p, node, &e);
		ev_write(p->sink->out, &e);
		node->written = true;
	}
	buf_free(&attrs);
}

static int
read_process(struct profile *p)
{
	struct str bytes = in_peek(p->in, p->name_size + 4);
	uint64_t *nth;
	uint32_t slots;

	if (bytes.n < p->name_size + 4)
		return in_damaged(p->in, "the profile is cut in the name of a process");
	if (str_begins(bytes, STR("call\n")))
		return in_damaged(p->in, "another profile begins here: give each as a file");
	p->process.n = 0;
	cell_escape(&p->process, up_to_nul(bytes.p, p->name_size));
	if ((nth = map_get(&p->processes, buf_str(&p->process))) == NULL)
		return in_limit(p->in, "1,000,000 tracks: each process is one");
	if (++*nth > 1)
		buf_printf(&p->process, "#%" PRIu64, *nth);
	if ((slots = swar_le32(bytes.p + p->name_size)) > INT32_MAX)
		return in_damaged(p->in,
		    "%.*s has a negative number of paths; MINIX 3.2.0 to 3.3.0 write garbled "
		    "profiles",
		    QUOTE(buf_str(&p->process)));
	in_skip(p->in, p->name_size + 4);
	p->slots.n = 0;
	p->cycles = 0;
	while (p->slots.n < slots && read_slot(p) == 0)
		continue;
	if (p->options->describe)
		out_printf(p->sink->out, "%" PRIu64 "\t%.*s\t%zu\n", p->sink->run,
		    (int)p->process.n, p->process.p, p->slots.n);
	else
		put_slots(p);
	map_free(&p->nodes);
	return in_result(p->in);
}

int
cprof_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct profile p = {.in = in,
	    .sink = sink,
	    .options = options,
	    .processes = MAP(uint64_t, EV_MAXTRACKS),
	    .nodes = MAP(struct node, MAXPATHS)};

	if (read_header(&p) == 0) {
		if (in_peek(in, 1).n == 0)
			in_note(in, "the profile has a header but no processes");
		while (in_peek(in, 1).n > 0 && read_process(&p) == 0)
			continue;
	}
	map_free(&p.processes);
	buf_free(&p.process);
	buf_free(&p.scratch);
	mem_free(p.slots.at);
	return in_result(in);
}
