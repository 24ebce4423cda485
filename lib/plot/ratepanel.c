#include "plot/ratepanel.h"
#include "plot/axis.h"
#include "event/cell.h"

enum { LEFT = 84, HEIGHT = 200, CAPTION = 22 }; /* pixels */

struct chart {
	struct axis across, up;
	uint64_t first, nbins, width;
	bool running;
};

static uint64_t
bin(const struct chart *c, const struct ratebins_line *line, uint64_t k)
{
	return line->sums[(c->first + k) % RATEBINS_COUNT];
}

/* Where bin k starts; the last one ends with the axis. */
static double
bin_x(const struct chart *c, uint64_t k)
{
	return axis_x(&c->across, k < c->nbins ? (c->first + k) * c->width : c->across.to);
}

static uint64_t
peak(const struct chart *c, const struct ratebins_line *line)
{
	uint64_t most = c->running ? line->total : 0;

	for (uint64_t k = 0; k < c->nbins; k++)
		most = MAX(most, bin(c, line, k));
	return most;
}

/* A rate is level across its bin, and a running sum climbs across it. */
static void
draw_line(struct svg *s, const struct chart *c, const struct ratebins_line *line, int colour,
    bool dashed, struct str name)
{
	struct buf path = {0}, tip = {0};
	uint64_t level = c->running ? 0 : bin(c, line, 0);

	buf_printf(&path, "M%.1f %.1f", bin_x(c, 0), axis_y(&c->up, level));
	for (uint64_t k = 0; k < c->nbins; k++) {
		uint64_t next = bin(c, line, k) + (c->running ? level : 0);

		if (next == level)
			continue;
		level = next;
		if (c->running)
			buf_printf(&path, "H%.1fL%.1f %.1f", bin_x(c, k), bin_x(c, k + 1),
			    axis_y(&c->up, level));
		else
			buf_printf(&path, "H%.1fV%.1f", bin_x(c, k), axis_y(&c->up, level));
	}
	buf_printf(&path, "H%.1f", bin_x(c, c->nbins));
	legend_addname(&tip, name, SVG_TIP);
	buf_add(&tip, STR(": "));
	axis_addamount(&tip, line->total, c->up.unit, AXIS_TIP_DIGITS);
	buf_add(&tip, STR(" in all"));
	svg_path(s, buf_str(&path), colour, dashed, buf_str(&tip));
	buf_free(&path);
	buf_free(&tip);
}

static int
largest_first(const void *left, const void *right)
{
	const struct ratepanel_line *a = *(struct ratepanel_line *const *)left;
	const struct ratepanel_line *b = *(struct ratepanel_line *const *)right;

	if (a->rate.total != b->rate.total)
		return ORDER(b->rate.total, a->rate.total);
	return cell_cmpkeys(map_key(a->swatch), map_key(b->swatch));
}

static void
draw_axes(struct svg *s, const struct chart *c)
{
	struct buf caption = {0};

	buf_add(&caption, c->running ? STR("running sum") : STR("sum in each "));
	if (!c->running)
		axis_addamount(&caption, c->width, c->across.unit, 1);
	axis_up(s, &c->up, buf_str(&caption));
	axis_across(s, &c->across, STR("time"));
	buf_free(&caption);
}

double
ratepanel_draw(struct svg *s, struct ratepanel *p, bool running, double y)
{
	const struct ratebins *r = p->rates;
	struct box plot = {LEFT, y + CAPTION, SVG_WIDTH - LEFT - 2 * SVG_MARGIN, HEIGHT};
	struct chart c = {.first = r->first / r->width, .width = r->width, .running = running};
	struct ratebins_line others = {0};
	ARRAY(void *) swatches = {0};
	uint64_t top = 0;

	c.nbins = r->last / r->width - c.first + 1;
	c.across = (struct axis){
	    .from = MIN(c.first * c.width, UINT64_MAX - 1), /* leaves room for a greater `to` */
	    .to = r->last - r->last % c.width,
	    .unit = p->clock,
	    .plot = plot,
	};
	if (!num_add(&c.across.to, c.width))
		c.across.to = UINT64_MAX;
	ARRAY_SORT(p->lines, largest_first);
	for (size_t i = 0; i < p->lines.n; i++) {
		const struct ratepanel_line *line = p->lines.at[i];

		*ARRAY_PUSH(swatches) = line->swatch;
		top = MAX(top, peak(&c, &line->rate));
		if (line->swatch->colour != SVG_GREY)
			continue;
		others.total += line->rate.total;
		for (size_t k = 0; k < RATEBINS_COUNT; k++)
			others.sums[k] += line->rate.sums[k];
	}
	c.up = (struct axis){
	    .to = axis_ceiling(MAX(top, peak(&c, &others))), .unit = p->unit, .plot = plot};
	draw_axes(s, &c);
	if (others.total > 0)
		draw_line(s, &c, &others, SVG_GREY, false, STR("all other names"));
	for (size_t i = 0; i < p->lines.n; i++) {
		const struct ratepanel_line *line = p->lines.at[i];

		/* A line with the total of the one before may lie on it. */
		if (line->swatch->colour != SVG_GREY)
			draw_line(s, &c, &line->rate, line->swatch->colour,
			    i > 0 && line->rate.total == p->lines.at[i - 1]->rate.total,
			    map_key(line->swatch));
	}
	y = legend_draw(s, swatches.at, swatches.n, plot.y + plot.height + AXIS_BELOW);
	mem_free(swatches.at);
	return y;
}
