#include <inttypes.h>
#include <math.h>

#include "plot/timeline/timeline.h"
#include "event/cell.h"
#include "event/quantity.h"

#define FADE 0.68  /* of a bar, while its track is out */
#define FULL 0.97  /* a bar that is busier is drawn solid */
#define LEVEL 0.06 /* neighbours that differ less in how busy they are make one bar */

enum { MAXLANES = 400, MAXROWLANES = 160, MAXOVERLAP = 4 };
enum { OUTLIER_DIGITS = 3, START_DIGITS = 7 };

/* In pixels. */
enum {
	LANE = 18,
	TALL_LANE = 32, /* where all lanes together are still no higher than LOW */
	LOW = 200,
	THINNEST = 3, /* lane */
	ROOMY = 1000, /* the height of all lanes, beyond which they get thinner */
	LOWEST_ROW = 9,
	ROW_GAP = 5,
	LABEL = 220,
	LABEL_GAP = 8,
	COUNT_LABEL = 170, /* a merged bar that is wider shows its count */
	MARK = 8,          /* the greatest height of a mark's tick */
	AWAY_LINE = 2,     /* the thickness of the line under a time out */
	ALERT = 5,         /* half the height of the tick by an outlier's caption */
	EASILY_SEEN = 8    /* a narrower outlier gets a line across its row, not along it */
};

enum { FEW_BARS = 500 };

/* What the bars that have been drawn need to have explained. */
struct needs {
	bool legend, gauges;
};

/* The bars of one row, and where they go. */
struct row_bars {
	const struct axis *axis;
	const struct bar *bars, *end; /* in barmerge_merge's order, with their lanes */
	double y, height;             /* of all the lanes; two pixels below them are used too */
	double lane_height;
	struct needs *needs;
	bool shared; /* by several tracks, so its label does not name a task's bars */
	bool sparse; /* the picture has few bars, so each that is a pixel wide is drawn apart */
};

struct row {
	const struct timeline_track *track, *last_track;
	const struct timeline_priority *priority; /* NULL unless it is one task's, and constant */
	struct buf label, note;
	size_t from, to; /* its bars */
	unsigned lanes;
	double y, height;
};

struct layout {
	struct timeline *t;
	struct row rows[BARMERGE_MAXROWS], *order[BARMERGE_MAXROWS];
	size_t nrows, ranked; /* the latter have a priority */
	unsigned lanes;
	double lane_height;
	struct needs needs;
};

static void
add_track(
    struct buf *to, const struct timeline *t, const struct timeline_track *track, double width)
{
	struct str name = map_key(track), run = str_cut(&name, '\t');

	if (t->several_runs)
		buf_printf(to, "run %.*s%s", QUOTE(run), cell_absent(name) ? "" : " ");
	if (track->label.n > 0 || !cell_absent(name))
		legend_addname(to, track->label.n > 0 ? track->label : name, width);
	else if (!t->several_runs && t->tracks.records.n > 1)
		buf_add(to, LEGEND_MAINTRACK);
}

/* Cuts off the count that ends a name such as worker#10 or cpu2. An address is no count. */
static struct str
cut_count(struct str *name)
{
	struct str whole = *name;
	size_t n = whole.n;

	while (n > 0 && ascii_isdigit(whole.p[n - 1]))
		n--;
	if (n > 0 && !str_holdsnocase(whole, "0x"))
		name->n = n;
	return str_from(whole, name->n);
}

static int64_t
urgency_of(const struct row *row)
{
	return row->priority != NULL ? row->priority->urgency : INT64_MIN;
}

static int
by_track(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
	struct str a_name = map_key(a->track), b_name = map_key(b->track);
	int order = cell_cmpkeys(str_cut(&a_name, '\t'), str_cut(&b_name, '\t'));
	struct str a_count = cut_count(&a_name), b_count = cut_count(&b_name);

	if (order == 0)
		order = ORDER(a->track->is_task, b->track->is_task);
	if (order == 0)
		order = ORDER(urgency_of(b), urgency_of(a));
	if (order == 0)
		order = cell_cmpkeys(a_name, b_name);
	return order != 0 ? order : cell_cmpkeys(a_count, b_count);
}

static void
add_priority(struct timeline *t, struct row *row)
{
	const struct timeline_priority *priority = map_find(&t->priorities, map_key(row->track));

	if (priority == NULL || priority->changes)
		return;
	row->priority = priority;
	buf_printf(&row->label, ", priority %" PRId64, priority->number);
}

static void
name_rows(struct layout *l)
{
	struct timeline *t = l->t;

	for (size_t i = 0; i < t->tracks.records.n; i++) {
		struct row *row = &l->rows[barmerge_row(&t->bars, (uint32_t)i)];

		row->last_track = t->tracks.records.at[i];
		if (row->track == NULL) {
			row->track = row->last_track;
			l->order[l->nrows++] = row;
		}
	}
	for (struct row *row = l->rows; row < l->rows + l->nrows; row++) {
		bool shared = row->track != row->last_track;

		add_track(&row->label, t, row->track, shared ? LABEL / 2 : LABEL);
		if (shared) {
			buf_add(&row->label, STR(" to "));
			add_track(&row->label, t, row->last_track, LABEL / 2.0);
			continue;
		}
		add_priority(t, row);
		l->ranked += row->priority != NULL;
		if (row->track->note.n > 0)
			legend_addname(&row->note, row->track->note, LABEL);
	}
	mem_sort(l->order, l->nrows, sizeof(struct row *), by_track);
}

/* Each depth has a lane, and more where its spans overlap. Those past `most` share the last. */
static void
assign_lanes(struct barmerge *bars, struct row *row, unsigned most)
{
	uint64_t ends[MAXOVERLAP] = {0};
	/* Merged neighbours can seem to overlap by a grain. */
	uint64_t slack =
	    bars->grain >= BARMERGE_COARSEST ? UINT64_MAX : (UINT64_C(1) << bars->grain) - 1;
	unsigned base = 0, used = 0;

	for (size_t i = row->from; i < row->to && bars->all.at[i].depth != BARMERGE_AWAY; i++) {
		struct bar *bar = &bars->all.at[i];
		unsigned k = 0;

		if (i > row->from && bar->depth != bar[-1].depth) {
			base += used;
			used = 0;
		}
		while (k < used && k + 1 < MAXOVERLAP && ends[k] > bar->first &&
		    ends[k] - bar->first > slack)
			k++;
		ends[k] = k < used ? MAX(ends[k], bar->last) : bar->last;
		used = MAX(used, k + 1);
		bar->lane = (uint8_t)MIN(base + k, most - 1);
	}
	row->lanes = MIN(base + used, most);
}

static void
fill_rows(struct layout *l)
{
	struct barmerge *bars = &l->t->bars;

	for (size_t i = 0; i < bars->all.n; i++) {
		struct row *row = &l->rows[barmerge_row(bars, bars->all.at[i].track)];

		if (i == 0 || bars->all.at[i].track != bars->all.at[i - 1].track)
			row->from = row->to = i;
		/* In a shared row, one track's time away would fade the spans of the others. */
		if (bars->band == 0 || bars->all.at[i].depth != BARMERGE_AWAY)
			row->to = i + 1;
	}
	l->lanes = MAXLANES + 1;
	for (unsigned most = MAXROWLANES; l->lanes > MAXLANES; most -= 1 + most / 8) {
		l->lanes = 0;
		for (struct row *row = l->rows; row < l->rows + l->nrows; row++) {
			assign_lanes(bars, row, most);
			l->lanes += row->lanes;
		}
	}
}

static void
place_rows(struct layout *l)
{
	struct box *plot = &l->t->axis.plot;
	double left = 0, right = 0;

	l->lane_height = MAX(THINNEST, MIN(LANE, ROOMY / MAX(l->lanes, 1)));
	if (l->lanes * TALL_LANE <= LOW)
		l->lane_height = TALL_LANE;
	plot->y = SVG_TOP + SVG_LINE * (double)l->t->outliers.n;
	plot->height = 0;
	for (size_t i = 0; i < l->nrows; i++) {
		struct row *row = l->order[i];

		row->y = plot->y + plot->height;
		row->height = MAX(row->lanes * l->lane_height, LOWEST_ROW) + ROW_GAP;
		plot->height += row->height;
		left = MAX(left, svg_textwidth(buf_str(&row->label)));
		right = MAX(right, svg_textwidth(buf_str(&row->note)));
	}
	plot->x = SVG_MARGIN + left + LABEL_GAP;
	plot->width = SVG_WIDTH - SVG_MARGIN - right - LABEL_GAP - plot->x;
}

static double
pixel_of(const struct axis *axis)
{
	return (double)(axis->to - axis->from) / axis->plot.width;
}

/* The share that its spans fill, of the time that it covers as drawn. */
static double
share_of(const struct axis *axis, const struct bar *bar)
{
	return bar->busy / MAX((double)(bar->last - bar->first), pixel_of(axis));
}

/* A span that is wide enough to have a bar of its own is solid. */
static bool
is_gauge(const struct axis *axis, const struct bar *bar)
{
	return bar->depth < BARMERGE_MARKS && bar->name->colour != SVG_IDLE && bar->job == 0 &&
	    (bar->count > 1 || (double)(bar->last - bar->first) < pixel_of(axis)) &&
	    share_of(axis, bar) < FULL;
}

static void
add_busy(struct buf *to, const struct bar *bar)
{
	double length = (double)(bar->last - bar->first);

	if (bar->count > 1 && bar->job == 0 && bar->busy > 0 && bar->busy <= length)
		buf_printf(to, ", %.0f%% busy", 100 * bar->busy / length);
}

static void
add_count(struct buf *to, const struct bar *bar)
{
	quantity_addgrouped(to, DECIMAL(bar->count));
	if (bar->depth == BARMERGE_MARKS)
		buf_add(to, STR(" marks"));
	else
		buf_add(to, bar->job > 0 ? STR(" jobs") : STR(" spans"));
}

static void
add_tip(struct buf *tip, const struct bar *bar, struct str unit)
{
	if (bar->count > 1) {
		add_count(tip, bar);
		buf_add(tip, bar->mixed ? STR(", among them ") : STR(" of "));
	} else if (bar->job > 0) {
		buf_printf(tip, "job %" PRIu64 " of ", bar->job);
	}
	legend_addname(tip, map_key(bar->name), SVG_TIP);
	if (bar->depth != BARMERGE_MARKS) {
		buf_add(tip, bar->count > 1 ? STR(": up to ") : STR(": "));
		axis_addamount(tip, bar->longest, unit, AXIS_TIP_DIGITS);
	}
	buf_add(tip, bar->count > 1 ? STR(", from ") : STR(" at "));
	axis_addamount(tip, bar->first, unit, START_DIGITS);
	add_busy(tip, bar);
	if (bar->count == 1 && bar->last - bar->first > bar->longest) {
		buf_add(tip, STR(", and away for "));
		axis_addamount(tip, bar->last - bar->first - bar->longest, unit, AXIS_TIP_DIGITS);
	}
	if (bar->count == 1 && bar->job > 0) {
		buf_add(tip, STR(", ran "));
		axis_addamount(tip, bar->ran, unit, AXIS_TIP_DIGITS);
	}
}

static struct box
box_of(const struct row_bars *row, const struct bar *bar)
{
	struct box b = {axis_x(row->axis, bar->first), row->y + bar->lane * row->lane_height, 0,
	    row->lane_height - 1};

	b.width = axis_x(row->axis, bar->last) - b.x;
	/* A thin gap keeps a span apart from the next of its name. */
	b.width = b.width > 3 && bar->count == 1 ? b.width - SVG_HAIR : MAX(b.width, 1);
	if (bar->depth == BARMERGE_MARKS)
		b.height = MIN(b.height / 2, MARK);
	return b;
}

static void
draw_bar(struct svg *s, const struct row_bars *row, const struct bar *bar)
{
	struct box b = box_of(row, bar);
	struct buf tip = {0};

	add_tip(&tip, bar, row->axis->unit);
	if (is_gauge(row->axis, bar)) {
		svg_gauge(s, b, bar->name->colour, share_of(row->axis, bar), buf_str(&tip));
	} else {
		svg_bar(s, b, bar->depth == BARMERGE_MARKS ? SVG_GREY : bar->name->colour, STR(""),
		    buf_str(&tip));
		svg_bands(s, b, bar->name->bands);
	}
	if (bar->job > 0 && b.width > 3)
		svg_fade(s, (struct box){b.x + 1, b.y + 1, b.width - 2, b.height - 2}, FADE);
	buf_free(&tip);
}

static bool
is_named_by_row(const struct row_bars *row, const struct bar *bar)
{
	return bar->depth < BARMERGE_CALLS && !row->shared;
}

static bool
is_labelled(const struct row_bars *row, const struct bar *bar)
{
	struct box b = box_of(row, bar);
	struct buf name = {0};
	bool fits;

	legend_addname(&name, map_key(bar->name), SVG_WIDTH);
	fits = svg_textwidth(buf_str(&name)) <= b.width - 2 * SVG_PAD;
	buf_free(&name);
	return fits && bar->count == 1 && b.height >= SVG_LABEL;
}

/* As much as fits whole of "job 89: 5.30 ms, ran 465 us". */
static void
add_joblabel(struct buf *to, const struct bar *bar, struct str unit, double width)
{
	size_t number, response;

	buf_printf(to, "job %" PRIu64, bar->job);
	number = to->n;
	buf_add(to, STR(": "));
	axis_addamount(to, bar->longest, unit, OUTLIER_DIGITS);
	response = to->n;
	buf_add(to, STR(", ran "));
	axis_addamount(to, bar->ran, unit, OUTLIER_DIGITS);
	if (svg_textwidth(buf_str(to)) > width)
		to->n = response;
	if (svg_textwidth(buf_str(to)) > width)
		to->n = number;
	if (svg_textwidth(buf_str(to)) > width)
		to->n = 0;
}

static void
draw_label(struct svg *s, const struct row_bars *row, const struct bar *bar, bool faded)
{
	struct box b = box_of(row, bar);
	struct buf label = {0};

	if (bar->name->colour == SVG_IDLE && !is_labelled(row, bar))
		return;
	/* A merged bar must not read as one long span. */
	if (bar->count == 1 && bar->job > 0) {
		add_joblabel(&label, bar, row->axis->unit, b.width - 2 * SVG_PAD);
	} else if (bar->count == 1 && is_named_by_row(row, bar)) {
		if (svg_textwidth(STR("running")) <= b.width - 2 * SVG_PAD)
			buf_add(&label, STR("running"));
	} else if (bar->count == 1) {
		legend_addname(&label, map_key(bar->name), b.width - 2 * SVG_PAD);
	} else if (b.width > COUNT_LABEL) {
		add_count(&label, bar);
		add_busy(&label, bar);
	}
	svg_label(s, b, buf_str(&label),
	    faded || bar->job > 0 || bar->name->colour == SVG_IDLE || is_gauge(row->axis, bar));
	buf_free(&label);
}

/* A merged bar fades its row by the share of its time that was out. */
static void
draw_away(struct svg *s, const struct row_bars *row, const struct bar *bar)
{
	struct box b = {axis_x(row->axis, bar->first), row->y, 0, row->height};
	struct buf tip = {0};

	b.width = axis_x(row->axis, bar->last) - b.x;
	/* The briefest turn on the CPU still shows between two long waits. */
	if (b.width > 3)
		b.width -= SVG_HAIR;
	svg_fade(s, b, FADE * bar->weight / (double)(bar->last - bar->first));
	buf_add(&tip, STR("away"));
	if (bar->count > 1) {
		buf_addc(&tip, ' ');
		quantity_addgrouped(&tip, DECIMAL(bar->count));
	}
	buf_add(&tip, bar->count > 1 ? STR(" times: up to ") : STR(": "));
	axis_addamount(&tip, bar->longest, row->axis->unit, AXIS_TIP_DIGITS);
	buf_add(&tip, bar->count > 1 ? STR(", from ") : STR(" at "));
	axis_addamount(&tip, bar->first, row->axis->unit, START_DIGITS);
	svg_bar(s, (struct box){b.x, b.y + b.height, MAX(b.width, SVG_HAIR), AWAY_LINE}, SVG_GREY,
	    STR(""), buf_str(&tip));
	buf_free(&tip);
}

/* The length of its longest span; of a single one, with its time away. */
static uint64_t
length_of(const struct bar *bar)
{
	return bar->count == 1 ? bar->last - bar->first : bar->longest;
}

static bool
thin_and_touching(const struct row_bars *row, const struct bar *run, const struct bar *bar)
{
	const struct axis *axis = row->axis;

	return bar->lane == run->lane && bar->depth == run->depth &&
	    (double)MAX(length_of(bar), length_of(run)) < (row->sparse ? 1 : 2) * pixel_of(axis) &&
	    axis_x(axis, bar->first) - axis_x(axis, run->last) < 0.5;
}

/* Takes the bar at *next, with those that it would hide or be hidden by. */
static struct bar
take_column(const struct row_bars *row, const struct bar **next)
{
	struct bar column = **next;

	while (++*next < row->end && thin_and_touching(row, &column, *next)) {
		double before = (double)(column.last - column.first) / pixel_of(row->axis);
		double added = axis_x(row->axis, (*next)->last) - axis_x(row->axis, column.last);

		if (before >= 1 && added >= 0.5)
			break;
		barmerge_absorb(&column, *next);
	}
	return column;
}

/* Takes the column at *next, with those after it that look the same. */
static struct bar
take_run(const struct row_bars *row, const struct bar **next)
{
	struct bar run = take_column(row, next);

	while (*next < row->end) {
		const struct bar *after = *next;
		struct bar column = take_column(row, &after);

		if (!thin_and_touching(row, &run, &column) ||
		    column.name->colour != run.name->colour ||
		    fabs(share_of(row->axis, &column) - share_of(row->axis, &run)) > LEVEL)
			break;
		barmerge_absorb(&run, &column);
		*next = after;
	}
	return run;
}

/* Fades the bars where their track was out. Returns the time at which the last one ends. */
static uint64_t
draw_bars(struct svg *s, const struct row_bars *row)
{
	bool fades = row->bars < row->end && row->end[-1].depth == BARMERGE_AWAY;
	uint64_t last = 0;

	for (const struct bar *next = row->bars; next < row->end;) {
		struct bar run = take_run(row, &next);

		row->needs->gauges |= is_gauge(row->axis, &run);
		if (!row->needs->legend && !is_named_by_row(row, &run) &&
		    run.depth < BARMERGE_MARKS)
			row->needs->legend = run.name->meaning.n > 0 || !is_labelled(row, &run);
		if (run.depth == BARMERGE_AWAY)
			draw_away(s, row, &run);
		else if (!fades || !is_gauge(row->axis, &run))
			draw_bar(s, row, &run);
		if (!fades)
			draw_label(s, row, &run, false);
		last = MAX(last, run.last);
	}
	/* Labels go on top, so that they do not fade. So do gauges, which leave out time away. */
	for (const struct bar *next = row->bars; fades && next->depth != BARMERGE_AWAY;) {
		struct bar run = take_run(row, &next);

		if (is_gauge(row->axis, &run))
			draw_bar(s, row, &run);
		draw_label(s, row, &run, run.busy < (double)(run.last - run.first) / 2);
	}
	return last;
}

static void
draw_row(struct svg *s, struct layout *l, const struct row *row)
{
	const struct axis *axis = &l->t->axis;
	const struct bar *all = l->t->bars.all.at;
	uint64_t last = draw_bars(s,
	    &(struct row_bars){axis, all + row->from, all + row->to, row->y + ROW_GAP / 2.0,
		row->height - ROW_GAP, l->lane_height, &l->needs, l->t->bars.band > 0,
		l->t->bars.all.n <= FEW_BARS});

	svg_text(
	    s, axis->plot.x - LABEL_GAP, row->y + row->height / 2, SVG_RIGHT, buf_str(&row->label));
	svg_text(s, axis_x(axis, last) + SVG_GAP, row->y + row->height / 2, SVG_LEFT,
	    buf_str(&row->note));
}

/* It may be under a pixel, so it gets a caption above the plot, on whichever side has room. */
static void
draw_outlier(struct svg *s, const struct layout *l, const struct outlier *o, double y)
{
	const struct axis *axis = &l->t->axis;
	const struct row *row = &l->rows[barmerge_row(&l->t->bars, o->bar.track)];
	double left = axis_x(axis, o->bar.first), right = axis_x(axis, o->bar.last);
	double x = (left + right) / 2;
	bool leftwards = x > SVG_WIDTH / 2.0;
	struct buf text = {0};

	if (o->bar.job > 0)
		buf_printf(&text, "job %" PRIu64 " of ", o->bar.job);
	legend_addname(&text, map_key(o->bar.name), LABEL);
	if (l->nrows > 1 && (o->bar.depth >= BARMERGE_CALLS || l->t->several_runs)) {
		buf_add(&text, STR(" on "));
		buf_add(&text, buf_str(&row->label));
	}
	buf_add(&text, STR(": "));
	axis_addamount(&text, o->bar.longest, axis->unit, OUTLIER_DIGITS);
	buf_add(&text, STR(", usually "));
	axis_addamount(&text, o->usual, axis->unit, OUTLIER_DIGITS);
	svg_line(s, "alert", x, y - ALERT, x, y + ALERT);
	if (right - left < EASILY_SEEN) {
		svg_line(s, "pointer", x, axis->plot.y - 3, x, row->y);
		svg_line(s, "alert", x, row->y, x, row->y + row->height);
	} else {
		svg_line(s, "pointer", x, axis->plot.y - 3, x, row->y + 1);
		svg_line(s, "alert", left, row->y + 1, right, row->y + 1);
	}
	svg_text(s, leftwards ? x - SVG_GAP : x + SVG_GAP, y, leftwards ? SVG_RIGHT : SVG_LEFT,
	    buf_str(&text));
	buf_free(&text);
}

static double
footnote(struct svg *s, double y, const char *text)
{
	svg_text(s, SVG_MARGIN, y + SVG_LINE / 2.0, SVG_LEFT, str_of(text));
	return y + SVG_LINE;
}

static double
explain(struct svg *s, const struct layout *l, double y)
{
	const struct timeline *t = l->t;

	if (l->needs.legend)
		y = legend_draw(s, t->names.records.at, t->names.records.n, y);
	if (l->needs.gauges)
		y = footnote(s, y,
		    "Partly filled: spans finer than a pixel. The height shows how much of the "
		    "time they take.");
	if (t->shows_jobs)
		y = footnote(s, y,
		    "Outlined: a job, from its release to its end. Solid: the task ran. For the "
		    "rest of a job it waited, and others ran.");
	if (l->ranked > 1)
		y = footnote(s, y, "Of the tasks with a priority, the most urgent is at the top.");
	if (t->shows_away && t->bars.band == 0)
		y = footnote(s, y,
		    "Faded, with a grey line below: the track was away, and did not have the CPU.");
	return y;
}

static double
draw(struct svg *s, struct layout *l)
{
	const struct timeline *t = l->t;
	const struct box *plot = &t->axis.plot;

	s->body.buf.n = 0;
	l->needs = (struct needs){0};
	fill_rows(l);
	place_rows(l);
	for (size_t i = 1; i < l->nrows; i += 2)
		svg_shade(s,
		    (struct box){SVG_MARGIN, l->order[i]->y, SVG_WIDTH - 2 * SVG_MARGIN,
			l->order[i]->height});
	axis_across(s, &t->axis, STR("time"));
	for (size_t i = 0; i < l->nrows && s->body.buf.n <= SVG_BUDGET; i++)
		draw_row(s, l, l->order[i]);
	for (size_t i = 0; i < t->outliers.n; i++)
		draw_outlier(s, l, &t->outliers.worst[i], SVG_TOP + 4 + SVG_LINE * (double)i);
	return explain(s, l, plot->y + plot->height + AXIS_BELOW);
}

/* Where the legend lists every name, bands tell apart those of much the same colour. */
static void
tell_apart(struct map *names)
{
	if (names->records.n > LEGEND_MOST) {
		legend_sort(names);
		return;
	}
	legend_colour(names);
	MAP_EACH(struct swatch, name, names) {
		name->bands = name->colour == SVG_IDLE ? 0 : name->lookalikes;
	}
}

double
timeline_draw(struct svg *s, struct timeline *t)
{
	struct layout l = {.t = t};
	double height;

	tell_apart(&t->names);
	name_rows(&l);
	outliers_finish(&t->outliers, t->shows_jobs);
	for (;; t->bars.grain++) {
		barmerge_merge(&t->bars);
		height = draw(s, &l);
		if (s->body.buf.n <= SVG_BUDGET || t->bars.grain >= BARMERGE_COARSEST)
			break;
	}
	for (size_t i = 0; i < l.nrows; i++) {
		buf_free(&l.rows[i].label);
		buf_free(&l.rows[i].note);
	}
	return height;
}
