#include "plot/timeline/outliers.h"
#include "event/idle.h"
#include "event/key.h"
#include "stats/quantile.h"

enum {
	FEWEST = 10, /* spans in a group that can have an outlier */
	FACTOR = 4,  /* an outlier is over this many times as long as their median */
	SPREAD = 10  /* and at most this many times shorter than the worst outlier */
};

struct group {
	uint64_t number;    /* its place in the map */
	struct group *kind; /* the same spans on all tracks; NULL if this is that group */
	bool repeats;       /* of a kind: some track has several */
	uint64_t count;
	uint64_t far_shorter; /* how many spans the longest is over FACTOR times */
	struct bar longest;
	bool is_idle; /* the longest was called by an idle task */
	bool inlined; /* some spans are stretches of inlined code, and not calls */
};

static bool
is_recursive(struct outliers *o, const struct ev *e)
{
	if (cell_absent(e->stack))
		return false;
	o->frame.n = 0;
	cell_addframe(&o->frame, e->name);
	for (struct str rest = e->stack; rest.n > 0;)
		if (str_eq(str_cut(&rest, ';'), buf_str(&o->frame)))
			return true;
	return false;
}

/* NULL if there are too many. */
static struct group *
find_group(struct outliers *o, struct str key)
{
	struct group *g = map_get(&o->groups, key);

	if (g != NULL && g->count == 0)
		g->number = o->groups.records.n - 1;
	return g;
}

static void
count(struct group *g, const struct ev *e, const struct bar *bar)
{
	if (g->count++ == 0 || bar->longest > g->longest.longest) {
		struct str stack = e->stack;

		g->longest = *bar;
		g->is_idle = idle_isname(str_cut(&stack, ';'));
	}
}

void
outliers_add(struct outliers *o, const struct ev *e, const struct bar *bar)
{
	struct group *g;
	size_t kind_length;

	/* The inner calls of a recursion differ by design, and the outermost includes them. */
	if (is_recursive(o, e))
		return;
	if (o->groups.size == 0)
		o->groups = (struct map)MAP(struct group, KEY_MAXGROUPS);
	buf_set(&o->key, ev_cells(e, EV_MODULE, EV_NAME));
	buf_add(&o->key, STR("\t"));
	buf_add(&o->key, str_afterlast(e->stack, ';'));
	kind_length = o->key.n;
	buf_add(&o->key, STR("\t"));
	buf_add(&o->key, e->track);
	if ((g = find_group(o, buf_str(&o->key))) == NULL)
		return;
	if (g->kind == NULL &&
	    (g->kind = find_group(o, (struct str){o->key.p, kind_length})) == NULL)
		return;
	count(g, e, bar);
	count(g->kind, e, bar);
	g->inlined |= ev_isinlined(e);
	g->kind->inlined |= g->inlined;
	g->kind->repeats |= g->count > 1;
	spool_put(&o->lengths, g->number);
	spool_put(&o->lengths, bar->longest);
}

/* Reads back a span's length, and returns the group in which it is judged: NULL at the end. */
static struct group *
next_length(struct outliers *o, uint64_t *length)
{
	uint64_t number;
	struct group *g;

	if (!spool_get(&o->lengths, &number) || !spool_get(&o->lengths, length))
		return NULL;
	g = o->groups.records.at[number];
	return g->kind->repeats ? g : g->kind;
}

static int
longest_first(const void *left, const void *right)
{
	const struct bar *a = left, *b = right; /* a struct outlier begins with its bar */

	if (a->longest != b->longest)
		return ORDER(b->longest, a->longest);
	return a->first != b->first ? ORDER(a->first, b->first) : ORDER(a->depth, b->depth);
}

static bool
has_name(const struct outliers *o, const struct swatch *name)
{
	for (size_t i = 0; i < o->n; i++)
		if (o->worst[i].bar.name == name)
			return true;
	return false;
}

static uint64_t
median_rank(const struct group *g)
{
	return (g->count + 1) / 2;
}

/* This tells how each longest span compares with its median, without keeping any lengths. */
static void
count_shorter(struct outliers *o)
{
	uint64_t length;

	spool_rewind(&o->lengths);
	for (struct group *g; (g = next_length(o, &length)) != NULL;) {
		/* A length of 0 is anything under one tick. */
		g->far_shorter += (double)g->longest.longest > FACTOR * (double)MAX(length, 1);
	}
}

static void
choose(struct outliers *o, bool only_jobs)
{
	ARRAY(struct outlier) all = {0};

	for (size_t i = 0; i < o->groups.records.n; i++) {
		const struct group *g = o->groups.records.at[i];

		if (g->count >= FEWEST && !g->is_idle && !g->inlined &&
		    (!only_jobs || g->longest.job > 0) && g->far_shorter >= median_rank(g))
			*ARRAY_PUSH(all) = (struct outlier){.bar = g->longest, .group = i};
	}
	ARRAY_SORT(all, longest_first);
	for (size_t i = 0; i < all.n && o->n < OUTLIERS_MOST; i++)
		if (all.at[i].bar.longest >= all.at[0].bar.longest / SPREAD &&
		    !has_name(o, all.at[i].bar.name))
			o->worst[o->n++] = all.at[i];
	mem_free(all.at);
}

static void
find_medians(struct outliers *o)
{
	struct quantile lengths[OUTLIERS_MOST] = {0};
	struct quantile_queue queue = {0};
	uint64_t length;

	spool_rewind(&o->lengths);
	for (const struct group *g; (g = next_length(o, &length)) != NULL;)
		for (size_t i = 0; i < o->n; i++)
			if (g->number == o->worst[i].group)
				quantile_add(&queue, &lengths[i], length);
	quantile_drain(&queue);
	for (size_t i = 0; i < o->n; i++) {
		const struct group *g = o->groups.records.at[o->worst[i].group];

		if (o->lengths.error == 0)
			o->worst[i].usual = quantile_rank(&lengths[i], median_rank(g));
		quantile_free(&lengths[i]);
	}
}

void
outliers_finish(struct outliers *o, bool only_jobs)
{
	count_shorter(o);
	choose(o, only_jobs);
	if (o->n > 0)
		find_medians(o);
	if (o->lengths.error != 0)
		o->n = 0;
}
