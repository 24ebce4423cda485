#include "plot/dist/distkeys.h"
#include "plot/legend.h"

enum { MOST_TALL = 2 }; /* panels: any more are drawn short */

/* A spooled row begins with its key's number times FLAGS, plus these. */
enum { TIMED = 1, UNFINISHED = 2, FLAGS = 4 };

struct unit_cost {
	double self;
	const struct distkey *leader;
};

/* Small steps in time, forwards or back, become small numbers. */
static uint64_t
fold(uint64_t step)
{
	return step >> 63 ? ~(step << 1) : step << 1;
}

static uint64_t
unfold(uint64_t number)
{
	return number & 1 ? ~(number >> 1) : number >> 1;
}

int
distkeys_add(struct distkeys *k, struct in *in, struct key *key, const struct ev *e)
{
	struct distkey *d = key_record(key, &k->map, in, e);
	uint64_t value = k->by_self ? e->self : e->value;
	bool unfinished = ev_isunfinished(e);

	if (d == NULL)
		return -1;
	if (!num_add(&d->self, e->self))
		return in_damaged(in, "a sum overflows 64 bits");
	if (d->values.n == 0)
		d->number = k->map.records.n - 1;
	d->inlined |= ev_isinlined(e);
	d->has_samples |= e->kind == EV_SAMPLE;
	d->unfinished += unfinished;
	distrange_add(&d->values, value);
	spool_put(&k->rows,
	    FLAGS * d->number + (e->has_time ? TIMED : 0) + (unfinished ? UNFINISHED : 0));
	spool_put(&k->rows, value);
	if (e->has_time) {
		distrange_add(&d->times, e->time);
		spool_put(&k->rows, fold(e->time - k->time));
		k->time = e->time;
	}
	return 0;
}

static bool
read_again(struct distkeys *k)
{
	uint64_t head, value, step, time = 0;

	spool_rewind(&k->rows);
	while (spool_get(&k->rows, &head) && spool_get(&k->rows, &value)) {
		const struct distkey *d = k->map.records.at[head / FLAGS];
		bool has_time = (head & TIMED) != 0 && spool_get(&k->rows, &step);

		if (has_time)
			time += unfold(step);
		if (d->panel != NULL)
			distpanel_add(
			    d->panel, value, (head & UNFINISHED) != 0, has_time ? &time : NULL);
	}
	return k->rows.error == 0;
}

static struct str
unit_of(const struct distkey *d)
{
	return key_unit(map_key(d));
}

static int
costliest_first(const void *left, const void *right)
{
	const struct distkey *a = *(struct distkey *const *)left;
	const struct distkey *b = *(struct distkey *const *)right;

	if (a->leads_unit != b->leads_unit)
		return ORDER(b->leads_unit, a->leads_unit);
	if (a->share != b->share)
		return ORDER(b->share, a->share);
	return cell_cmpkeys(map_key(a), map_key(b));
}

/* Units cannot be compared, so a key costs its share of its own, and each has a panel. */
static void
choose(struct distkeys *k)
{
	struct map units = MAP(struct unit_cost, MAP_UNLIMITED);

	MAP_EACH(struct distkey, d, &k->map) {
		struct unit_cost *unit = map_get(&units, unit_of(d));

		unit->self += (double)d->self;
		if (d->inlined)
			continue;
		if (unit->leader == NULL || d->self > unit->leader->self)
			unit->leader = d;
		*ARRAY_PUSH(k->shown) = d;
	}
	for (size_t i = 0; i < k->shown.n; i++) {
		struct distkey *d = k->shown.at[i];
		const struct unit_cost *unit = map_get(&units, unit_of(d));

		d->share = (double)d->self / MAX(unit->self, 1);
		d->leads_unit = d == unit->leader;
	}
	ARRAY_SORT(k->shown, costliest_first);
	k->shown.n = MIN(k->shown.n, DISTKEYS_SHOWN);
	map_free(&units);
}

/* Panels on one clock have one axis, so that what happened together lines up. */
static struct distrange
shared_times(const struct distkeys *k, struct str clock)
{
	struct distrange times = {0};

	for (size_t i = 0; i < k->shown.n; i++) {
		const struct distkey *d = k->shown.at[i];

		if (d->times.n > 0 && str_eq(ev_clock(unit_of(d)), clock)) {
			distrange_add(&times, d->times.min);
			distrange_add(&times, d->times.max);
		}
	}
	return times;
}

static struct str
caption_of(const struct distkeys *k, const struct distkey *d)
{
	if (d->has_samples || !ev_isclock(unit_of(d)))
		return k->by_self ? STR("self") : STR("value");
	return k->by_self ? STR("self time") : STR("duration");
}

bool
distkeys_finish(struct distkeys *k, const struct key *key)
{
	struct map swatches = MAP(struct swatch, DISTKEYS_SHOWN);

	choose(k);
	for (size_t i = 0; i < k->shown.n; i++) {
		struct distkey *d = k->shown.at[i];
		struct str cells = map_key(d), unit = unit_of(d);
		struct distrange times = shared_times(k, ev_clock(unit));
		struct distpanel *p = d->panel = mem_zeroed(1, sizeof *p);

		p->name = key->n > 0 ? (struct str){cells.p, cells.n - unit.n - 1} : STR("all");
		p->caption = caption_of(k, d);
		p->tall = k->shown.n <= MOST_TALL;
		p->has_times = d->times.n > 0;
		p->unfinished = d->unfinished;
		distpanel_start(p, &d->values, &times, unit);
		((struct swatch *)map_get(&swatches, p->name))->weight += d->share;
	}
	legend_colour(&swatches);
	for (size_t i = 0; i < k->shown.n; i++) {
		struct distpanel *p = k->shown.at[i]->panel;

		p->colour = ((struct swatch *)map_get(&swatches, p->name))->colour;
		if (p->colour == SVG_IDLE) /* too faint for thin bars */
			p->colour = SVG_GREY;
	}
	map_free(&swatches);
	return read_again(k);
}

double
distkeys_draw(struct svg *s, const struct distkeys *k)
{
	double y = SVG_TOP - SVG_GAP;
	struct buf note = {0};
	bool inlined = false;

	MAP_EACH(const struct distkey, d, &k->map)
		inlined |= d->inlined;
	for (size_t i = 0; i < k->shown.n; i++)
		y = distpanel_draw(s, k->shown.at[i]->panel, y) + SVG_GAP;
	if (k->shown.n == k->map.records.n)
		return y - SVG_LINE;
	buf_printf(&note, "These are the %zu of ", k->shown.n);
	quantity_addgrouped(&note, DECIMAL(k->map.records.n));
	buf_add(&note, STR(" keys with the largest share of self"));
	buf_add(&note, inlined ? STR(", of those never inlined") : STR(""));
	buf_add(&note, STR(". Choose others with evgrep."));
	svg_text(s, SVG_MARGIN, y + SVG_GAP, SVG_LEFT, buf_str(&note));
	buf_free(&note);
	return y + SVG_GAP;
}

void
distkeys_addtitle(struct buf *to, const struct distkeys *k, const struct key *key)
{
	struct str what = k->shown.at[0]->panel->caption;

	for (size_t i = 1; i < k->shown.n; i++)
		if (!str_eq(k->shown.at[i]->panel->caption, what))
			what = k->by_self ? STR("self") : STR("value");
	buf_printf(to, "Distribution of %.*s", QUOTE(what));
	for (size_t i = 0; i < key->n; i++) {
		buf_add(to, i == 0 ? STR(" by ") : i + 1 < key->n ? STR(", ") : STR(" and "));
		buf_add(to, key->fields[i].label);
	}
}
