#include "plot/dist/distpanel.h"
#include "plot/legend.h"
#include "event/ev.h"
#include "event/quantity.h"
#include "table/column.h"

/* Pixels. The dots' plot is a whole number of them for each row and column. */
enum { BARS_X = 84, BARS_WIDTH = 400, DOTS_X = 580, DOTS_WIDTH = 2 * DISTPANEL_COLUMNS };
enum { SHORT = 2 * DISTPANEL_ROWS, TALL = 4 * DISTPANEL_ROWS };
enum { HEADING = 22, PLOT_BELOW_HEADING = 38, CHIP = 11, LEAST_BAR = 3, ARM = 4 };

enum { FAR_APART = 20 };  /* the ratio of values from which an axis is logarithmic */
enum { MARGIN = 25 };     /* a linear axis's length, to its margin */
enum { ONLY_ZEROS = 10 }; /* the end of an axis that has no other value */

#define ZERO_AT 0.03 /* the part of a logarithmic axis at which a value of 0 lies */

enum { P50, P99, WORST, MARKS };

#define MIDDLE_DOT "\xc2\xb7"

static const char *const mark_names[MARKS] = {"p50", "p99", "max"};

/* It leaves a margin round the values. */
static struct axis
linear_axis(const struct distrange *r, struct str unit)
{
	uint64_t margin = (r->max > r->min ? r->max - r->min : r->max) / MARGIN + 1;
	struct axis axis = {.from = r->min - MIN(margin, r->min), .to = r->max, .unit = unit};

	if (!num_add(&axis.to, margin))
		axis.to = UINT64_MAX;
	if (r->max == 0)
		axis.to = ONLY_ZEROS;
	return axis;
}

/* Logarithmic if the values lie far apart. */
static struct axis
fitted_axis(const struct distrange *r, struct str unit)
{
	uint64_t from = 1;

	if (r->least_positive == 0 || r->max / r->least_positive < FAR_APART)
		return linear_axis(r, unit);
	while (from <= r->least_positive / 10)
		from *= 10;
	from *= r->least_positive / from >= 5 ? 5 : r->least_positive / from >= 2 ? 2 : 1;
	return (struct axis){.from = from,
	    .to = r->max,
	    .unit = unit,
	    .logarithmic = true,
	    .has_zero = r->min == 0,
	    .zero_at = ZERO_AT};
}

void
distpanel_start(struct distpanel *p, const struct distrange *values, const struct distrange *times,
    struct str unit)
{
	p->range = *values;
	p->values = fitted_axis(values, unit);
	p->times = linear_axis(times, ev_clock(unit));
	p->bar_width = (p->values.to - p->values.from) / DISTPANEL_BARS + 1;
}

static size_t
slot(double part, size_t slots)
{
	return MIN((size_t)(part * (double)slots), slots - 1);
}

void
distpanel_add(struct distpanel *p, uint64_t value, bool unfinished, const uint64_t *time)
{
	double part = axis_part(&p->values, value);
	size_t bar = p->values.logarithmic ? slot(part, DISTPANEL_BARS) :
					     (size_t)((value - p->values.from) / p->bar_width);

	distrange_add(&p->bars[bar], value);
	if (!unfinished || p->unfinished == p->range.n) {
		quantile_add(&p->queue, &p->quantile, value);
		distrange_add(&p->ranked, value);
	}
	if (time == NULL)
		return;
	p->dots[slot(part, DISTPANEL_ROWS)][slot(axis_part(&p->times, *time), DISTPANEL_COLUMNS)] =
	    true;
	if (value == p->range.max && (!p->has_worst || *time < p->worst_time)) {
		p->has_worst = true;
		p->worst_time = *time;
	}
}

/* The same figure as aggr's. */
static uint64_t
percentile(struct distpanel *p, unsigned percent)
{
	quantile_drain(&p->queue);
	return quantile_percentile(&p->quantile, p->ranked.n, p->ranked.min, p->ranked.max,
	    percent * (MEASURE_WHOLE / 100));
}

/* Where a bar that has values starts and ends, as parts of the axis. */
static void
bar_edges(const struct distpanel *p, size_t bar, double *from, double *to)
{
	double length = (double)(p->values.to - p->values.from);
	double width = (double)p->bar_width / length;

	if (p->values.logarithmic) {
		*from = (double)bar / DISTPANEL_BARS;
		*to = (double)(bar + 1) / DISTPANEL_BARS;
		return;
	}
	/* Half a unit to the left, so that the bar of a single value is centred on it. */
	*from = MAX((double)bar * width - 0.5 / length, 0);
	*to = MIN((double)(bar + 1) * width - 0.5 / length, 1);
}

static void
add_rows(struct buf *to, uint64_t n)
{
	quantity_addgrouped(to, DECIMAL(n));
	buf_add(to, n == 1 ? STR(" row") : STR(" rows"));
}

/* A time that can be found again with -W: to a thousandth of the axis, or better. */
static void
add_moment(struct buf *to, const struct axis *times, uint64_t time)
{
	int digits = AXIS_TIP_DIGITS;

	for (uint64_t n = time / (times->to - times->from); n > 0; n /= 10)
		digits++;
	axis_addamount(to, time, times->unit, MIN(digits, 15));
}

static void
draw_heading(struct svg *s, const struct distpanel *p, const uint64_t marks[MARKS], double y)
{
	double name_x = SVG_MARGIN + CHIP + SVG_GAP, right = SVG_WIDTH - SVG_MARGIN;
	int digits =
	    marks[WORST] - p->range.min < marks[WORST] / 10 ? 5 : 3; /* to tell them apart */
	struct buf name = {0}, figures = {0}, tip = {0};

	add_rows(&figures, p->range.n);
	legend_addname(&tip, p->name, SVG_TIP);
	buf_add(&tip, STR(": "));
	add_rows(&tip, p->range.n);
	if (p->unfinished > 0) {
		buf_add(&figures, STR(" ("));
		quantity_addgrouped(&figures, DECIMAL(p->unfinished));
		buf_add(&figures, STR(" unfinished)"));
	}
	for (size_t i = 0; i < MARKS; i++) {
		buf_printf(&figures, " " MIDDLE_DOT " %s ", mark_names[i]);
		axis_addamount(&figures, marks[i], p->values.unit, digits);
		buf_printf(&tip, ", %s ", mark_names[i]);
		quantity_addgrouped(&tip, DECIMAL(marks[i]));
		buf_addc(&tip, ' ');
		axis_addunit(&tip, p->values.unit);
	}
	if (p->has_worst) {
		buf_add(&figures, STR(" at "));
		add_moment(&figures, &p->times, p->worst_time);
	}
	legend_addname(
	    &name, p->name, right - name_x - svg_textwidth(buf_str(&figures)) - SVG_LINE);
	svg_shade(
	    s, (struct box){SVG_MARGIN - SVG_GAP, y, right - SVG_MARGIN + 2 * SVG_GAP, HEADING});
	y += HEADING / 2.0;
	svg_bar(s, (struct box){SVG_MARGIN, y - CHIP / 2.0, CHIP, CHIP}, p->colour, STR(""),
	    buf_str(&tip));
	svg_text(s, name_x, y, SVG_LEFT, buf_str(&name));
	svg_text(s, right, y, SVG_RIGHT, buf_str(&figures));
	buf_free(&name);
	buf_free(&figures);
	buf_free(&tip);
}

/* For the heights of bars: it starts at 0, and a count of 1 is well clear of that. */
static struct axis
count_axis(const struct distpanel *p)
{
	uint64_t most = 0;

	for (size_t i = 0; i < DISTPANEL_BARS; i++)
		most = MAX(most, p->bars[i].n);
	if (most < FAR_APART)
		return (struct axis){.to = most + 1};
	return (struct axis){.from = 1, .to = most, .logarithmic = true, .has_zero = true};
}

static void
draw_bars(struct svg *s, const struct distpanel *p, const struct axis *counts)
{
	struct box plot = counts->plot;
	struct buf tip = {0};

	for (size_t i = 0; i < DISTPANEL_BARS; i++) {
		const struct distrange *bar = &p->bars[i];
		double from, to, height;

		if (bar->n == 0)
			continue;
		height = plot.height * axis_part(counts, bar->n);
		bar_edges(p, i, &from, &to);
		tip.n = 0;
		axis_addamount(&tip, bar->min, p->values.unit, AXIS_TIP_DIGITS);
		if (bar->max > bar->min) {
			buf_add(&tip, STR(" to "));
			axis_addamount(&tip, bar->max, p->values.unit, AXIS_TIP_DIGITS);
		}
		buf_add(&tip, STR(": "));
		add_rows(&tip, bar->n);
		svg_bar(s,
		    (struct box){plot.x + plot.width * from, plot.y + plot.height - height,
			MAX(plot.width * (to - from) - SVG_HAIR, LEAST_BAR), height},
		    p->colour, STR(""), buf_str(&tip));
	}
	buf_free(&tip);
}

/*
 * A mark is a line down from its label to the top of the bars, so that it hides none.
 * Labels that would touch are made one.
 */
static void
draw_marks(struct svg *s, const struct distpanel *p, const struct axis *counts,
    const uint64_t marks[MARKS])
{
	struct box plot = p->values.plot;
	struct buf label = {0};
	size_t first = 0, bar = 0;

	for (size_t i = 0; i < MARKS; i++) {
		double x = axis_x(&p->values, marks[i]);
		double middle = (axis_x(&p->values, marks[first]) + x) / 2;

		while (bar + 1 < DISTPANEL_BARS &&
		    (p->bars[bar].n == 0 || p->bars[bar].max < marks[i]))
			bar++;
		svg_line(s, i == WORST ? "alert" : "rule", x, plot.y - ARM, x,
		    axis_y(counts, p->bars[bar].n) - 1);
		buf_printf(&label, "%s%s", label.n > 0 ? " " : "", mark_names[i]);
		if (i + 1 < MARKS &&
		    axis_x(&p->values, marks[i + 1]) - middle <
			(svg_textwidth(buf_str(&label)) + svg_textwidth(STR(" p99 max"))) / 2)
			continue;
		svg_text(s, middle, plot.y - ARM - SVG_GAP, SVG_CENTRE, buf_str(&label));
		label.n = 0;
		first = i + 1;
	}
	buf_free(&label);
}

static void
draw_histogram(struct svg *s, struct distpanel *p, struct box plot, const uint64_t marks[MARKS])
{
	struct axis counts = count_axis(p);

	counts.plot = p->values.plot = plot;
	axis_up(s, &counts, STR(""));
	svg_text(s, SVG_MARGIN, plot.y - SVG_LINE - ARM - SVG_GAP, SVG_LEFT,
	    counts.logarithmic ? STR("rows (log scale)") : STR("rows"));
	axis_across(s, &p->values, p->caption);
	draw_bars(s, p, &counts);
	draw_marks(s, p, &counts, marks);
}

/* Dots that touch in a row are one stroke, which bounds the picture's size. */
static void
draw_dots(struct svg *s, const struct distpanel *p, struct box plot)
{
	double across = plot.width / DISTPANEL_COLUMNS, up = plot.height / DISTPANEL_ROWS;
	struct buf path = {0};

	for (size_t row = 0; row < DISTPANEL_ROWS; row++) {
		const bool *dots = p->dots[row];
		double y = plot.y + plot.height - up * ((double)row + 0.5);

		for (size_t from = 0, to; from < DISTPANEL_COLUMNS; from = to + 1) {
			for (to = from; to < DISTPANEL_COLUMNS && dots[to];)
				to++;
			if (to > from)
				buf_printf(&path, "M%.0f %.0fh%.0f",
				    plot.x + across * ((double)from + 0.5), y,
				    across * (double)(to - from - 1));
		}
	}
	svg_dots(s, buf_str(&path), p->colour, up + 2);
	buf_free(&path);
}

static void
draw_scatter(struct svg *s, struct distpanel *p, struct box plot)
{
	p->values.plot = p->times.plot = plot;
	axis_up(s, &p->values, p->caption);
	axis_across(s, &p->times, STR("time"));
	draw_dots(s, p, plot);
	if (p->has_worst) {
		double x = axis_x(&p->times, p->worst_time), y = axis_y(&p->values, p->range.max);

		svg_line(s, "alert", x - ARM, y - ARM, x + ARM, y + ARM);
		svg_line(s, "alert", x - ARM, y + ARM, x + ARM, y - ARM);
	}
}

double
distpanel_draw(struct svg *s, struct distpanel *p, double y)
{
	const uint64_t marks[MARKS] = {percentile(p, 50), percentile(p, 99), p->range.max};
	struct box plot = {
	    BARS_X, y + HEADING + PLOT_BELOW_HEADING, BARS_WIDTH, p->tall ? TALL : SHORT};

	draw_heading(s, p, marks, y);
	if (!p->has_times)
		plot.width = DOTS_X + DOTS_WIDTH - BARS_X - SVG_LINE;
	draw_histogram(s, p, plot, marks);
	if (p->has_times)
		draw_scatter(s, p, (struct box){DOTS_X, plot.y, DOTS_WIDTH, plot.height});
	return plot.y + plot.height + AXIS_BELOW;
}
