#include "decode/folded.h"
#include "base/map.h"
#include "decode/probe.h"
#include "event/stack.h"

/* Escapes make a name at most four times as long, so its row always fits. */
enum { MAXNAME = 100000, MAXNAMES = 10000000 };

/* Its key is the name as the file spells it. */
struct name {
	struct str cell, frame;
	uint64_t line; /* the last on which it had a row */
};

struct reader {
	struct in *in;
	const struct sink *sink;
	struct str unit;
	struct map names;
	ARRAY(struct name *) path;
	struct buf text, attrs;
};

/* flameplot -F writes a name's own semicolons in hex, and a space that would look like the last. */
static void
unfold(struct buf *to, struct str text)
{
	to->n = 0;
	while (text.n > 0) {
		if (str_skip(&text, STR("\\x3b"))) {
			buf_addc(to, ';');
		} else if (str_skip(&text, STR("\\x20"))) {
			buf_addc(to, ' ');
		} else {
			buf_addc(to, text.p[0]);
			text = str_from(text, 1);
		}
	}
}

static int
push_name(struct reader *r, struct str text)
{
	struct name *name;

	if (text.n > MAXNAME)
		return in_limit(r->in, "100,000 bytes in a name");
	unfold(&r->text, text.n > 0 ? text : UNKNOWN);
	if ((name = map_get(&r->names, buf_str(&r->text))) == NULL)
		return in_limit(r->in, "10,000,000 groups: each name is one");
	if (name->cell.n == 0) {
		name->cell = cell_keep(&r->names.arena, map_key(name));
		name->frame = stack_frame(&r->names.arena, name->cell);
	}
	*ARRAY_PUSH(r->path) = name;
	return 0;
}

static int
read_path(struct reader *r, struct str path)
{
	r->path.n = 0;
	while (str_has(path, ';'))
		if (push_name(r, str_cut(&path, ';')) < 0)
			return -1;
	return push_name(r, path);
}

static void
set_stack(struct reader *r, size_t depth, struct ev *e)
{
	struct str frames[EV_MAXFRAMES + 1];
	size_t n = MIN(depth, COUNT(frames));

	for (size_t i = 0; i < n; i++)
		frames[i] = r->path.at[i < STACK_OUTER ? i : depth - n + i]->frame;
	stack_set(e, &r->text, frames, n);
}

static void
put_row(struct reader *r, size_t depth, uint64_t weight)
{
	struct ev e = ev_new(r->sink, EV_SAMPLE, r->unit);
	bool in_samples = str_eq(r->unit, STR(UNIT_SAMPLES)), is_last = depth == r->path.n - 1;

	e.has_time = false;
	e.name = r->path.at[depth]->cell;
	e.value = weight;
	e.self = is_last ? weight : 0;
	e.count = in_samples || str_eq(r->unit, STR(UNIT_INSNS)) ? weight : 1;
	r->attrs.n = 0;
	if (!in_samples)
		attr_add(&r->attrs, ATTR_PLACES, 1);
	/* With recur_seen, aggr takes recur off only where the group has the last row too. */
	if (!is_last && r->path.at[depth] == r->path.at[r->path.n - 1]) {
		e.count = 0;
		attr_add(&r->attrs, ATTR_RECUR, weight);
		attr_add(&r->attrs, ATTR_RECUR_SEEN, 0);
	}
	e.attrs = cell_of(&r->attrs);
	set_stack(r, depth, &e);
	ev_write(r->sink->out, &e);
}

/* A name has a row where it first appears, so that its total has the weight once. */
static void
put_rows(struct reader *r, uint64_t weight)
{
	for (size_t depth = 0; depth < r->path.n; depth++) {
		struct name *name = r->path.at[depth];

		if (depth == r->path.n - 1 ||
		    (name->line != r->in->line && !str_eq(name->cell, STACK_CUT)))
			put_row(r, depth, weight);
		name->line = r->in->line;
	}
}

static int
read_line(struct reader *r, struct str line)
{
	struct str path, digits;
	uint64_t weight;

	if (str_trim(line).n == 0 || str_begins(line, STR("# ")))
		return 0;
	if (str_begins(line, STR("Perf buf length ")))
		return in_wrongkind(r->in,
		    "this is what perf printbuf prints: fold it first, with Zephyr's "
		    "scripts/profiling/stackcollapse.py");
	if (!probe_splitfolded(line, &path, &digits))
		return in_badline(r->in,
		    "'%.*s' is not a stack and a weight: end each line with a space and a whole "
		    "number, as in 'main;fib 1'%s",
		    QUOTE(line), r->in->lenient ? "" : ", or give -l to skip it");
	if (!num_parse(digits, &weight))
		return in_badline(r->in, "the weight %.*s overflows 64 bits", QUOTE(digits));
	if (read_path(r, path) < 0)
		return -1;
	put_rows(r, weight);
	return 0;
}

int
folded_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct reader r = {.in = in,
	    .sink = sink,
	    .unit = ((const struct folded_options *)options)->unit,
	    .names = MAP(struct name, MAXNAMES)};
	struct str line;

	while (in_line(in, &line) > 0)
		read_line(&r, line);
	if (r.names.records.n == 0 && in->state == IN_OK)
		in_wrongkind(in, "it has no folded stacks, which are lines such as 'main;fib 820'");
	map_free(&r.names);
	mem_free(r.path.at);
	buf_free(&r.text);
	buf_free(&r.attrs);
	return in_result(in);
}
