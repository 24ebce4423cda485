#include "plot/legend.h"
#include "event/cell.h"
#include "event/display.h"

enum { CHIP = 11, INDENT = CHIP + 5, GUTTER = 18, WIDEST = 490, TIP = 1400 }; /* pixels */

static int
heaviest_first(const void *left, const void *right)
{
	const struct swatch *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->weight != b->weight)
		return ORDER(b->weight, a->weight);
	return cell_cmpkeys(map_key(a), map_key(b));
}

static int
by_name(const void *a, const void *b)
{
	return str_cmp(map_key(*(void *const *)a), map_key(*(void *const *)b));
}

/* Clashes are settled in order of name, so that weights within a tier do not affect colours. */
static void
colour_tier(void *const *members, size_t n, size_t first_colour)
{
	bool taken[SVG_TIER] = {false};
	void *sorted[SVG_TIER];

	memcpy(sorted, members, n * sizeof *sorted);
	mem_sort(sorted, n, sizeof *sorted, by_name);
	for (size_t i = 0; i < n; i++) {
		size_t wish = (size_t)((swar_hash(map_key(sorted[i])) >> 32) % SVG_TIER);

		while (taken[wish])
			wish = (wish + 1) % SVG_TIER;
		taken[wish] = true;
		((struct swatch *)sorted[i])->colour = (int)(first_colour + wish);
	}
}

void
legend_colour(struct map *swatches)
{
	size_t n = swatches->records.n;

	ARRAY_SORT(swatches->records, heaviest_first);
	for (size_t i = 0; i < n; i++) {
		if (i >= SVG_GREY)
			((struct swatch *)swatches->records.at[i])->colour = SVG_GREY;
		else if (i % SVG_TIER == 0)
			colour_tier(swatches->records.at + i, MIN(n - i, SVG_TIER), i);
	}
}

void
legend_addname(struct buf *to, struct str cells, double width)
{
	struct buf text = {0};

	while (cells.n > 0) {
		struct str cell = str_cut(&cells, '\t');

		if (cell_absent(cell))
			continue;
		if (text.n > 0)
			buf_addc(&text, ' ');
		display_addcell(&text, cell);
	}
	svg_fit(to, text.n > 0 ? buf_str(&text) : STR("(no name)"), width);
	buf_free(&text);
}

double
legend_draw(struct svg *s, void *const *swatches, size_t n, double y)
{
	struct {
		struct buf label, tip;
		int colour;
	} entries[SVG_GREY + 1] = {0};
	size_t shown = 0, columns, rows;
	double width = 0;

	for (size_t i = 0; i < n; i++) {
		const struct swatch *swatch = swatches[i];

		if (swatch->colour == SVG_GREY)
			continue;
		legend_addname(&entries[shown].label, map_key(swatch), WIDEST);
		legend_addname(&entries[shown].tip, map_key(swatch), TIP);
		entries[shown++].colour = swatch->colour;
	}
	if (shown < n) {
		buf_printf(&entries[shown].label, "%zu other name%s", n - shown,
		    n - shown == 1 ? "" : "s");
		entries[shown++].colour = SVG_GREY;
	}
	for (size_t i = 0; i < shown; i++)
		width = MAX(width, svg_textwidth(buf_str(&entries[i].label)));
	width += INDENT + GUTTER;
	columns = (size_t)((SVG_WIDTH - 2 * SVG_MARGIN + GUTTER) / width);
	rows = (shown + columns - 1) / columns;
	for (size_t i = 0; i < shown; i++) {
		size_t row = i / columns;
		struct box chip = {SVG_MARGIN + width * (double)(i % columns),
		    y + 2 + SVG_LINE * (double)row, CHIP, CHIP};

		svg_bar(s, chip, entries[i].colour, STR(""), buf_str(&entries[i].tip));
		svg_text(
		    s, chip.x + INDENT, chip.y + CHIP / 2.0, SVG_LEFT, buf_str(&entries[i].label));
		buf_free(&entries[i].label);
		buf_free(&entries[i].tip);
	}
	return y + SVG_LINE * (double)rows;
}
