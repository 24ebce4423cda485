#include <inttypes.h>

#include "show/listing.h"
#include "event/display.h"
#include "event/quantity.h"

#define BAR "#####"

enum { BAR_WIDTH = sizeof BAR - 1, SHARE_WIDTH = sizeof "100.0%" - 1 };
enum { TIME_DIGITS = 3, TIME_WIDTH = sizeof "1.23 ms" - 1 };

struct page {
	struct out *out;
	size_t width;
	int cost_width;
	bool in_ns;
	uint64_t total, most; /* what fills a share, and a bar */
	struct buf line, number;
};

static void
end_line(struct page *p)
{
	struct str text = buf_str(&p->line);
	bool cut;

	while (text.n > 0 && text.p[text.n - 1] == ' ')
		text.n--;
	cut = p->width > DISPLAY_CUT.n && display_width(text) > p->width;
	out_str(p->out, cut ? display_head(text, p->width - DISPLAY_CUT.n) : text);
	out_str(p->out, cut ? DISPLAY_CUT : STR(""));
	out_char(p->out, '\n');
	p->line.n = 0;
}

static struct str
figure_of(struct page *p, uint64_t n)
{
	p->number.n = 0;
	if (p->in_ns)
		quantity_addtime(&p->number, DECIMAL(n), TIME_DIGITS);
	else
		quantity_addgrouped(&p->number, DECIMAL(n));
	return buf_str(&p->number);
}

static double
fraction(uint64_t part, uint64_t whole)
{
	return whole > 0 ? (double)part / (double)whole : 0;
}

/* It is blank unless `at` ran. */
static void
add_margin(struct page *p, const struct listing_insn *at)
{
	uint64_t cost = at != NULL ? at->cost : 0;
	struct str figure = figure_of(p, cost);

	if (at == NULL || !at->ran)
		buf_printf(&p->line, "%*s", p->cost_width + SHARE_WIDTH + BAR_WIDTH + 3, "");
	else
		buf_printf(&p->line, "%*.*s %*.1f%% %-*.*s ", p->cost_width, QUOTE(figure),
		    SHARE_WIDTH - 1, 100 * fraction(cost, p->total), BAR_WIDTH,
		    (int)(BAR_WIDTH * fraction(cost, p->most) + 0.5), BAR);
}

static void
put_heading(struct page *p, struct str unit, struct str heading)
{
	if (p->in_ns)
		unit = STR("time");
	end_line(p);
	buf_printf(&p->line, "%*s", p->cost_width - (int)MIN(unit.n, (size_t)p->cost_width), "");
	display_add(&p->line, unit);
	buf_printf(&p->line, " %*s %*s ", SHARE_WIDTH, "share", BAR_WIDTH, "");
	display_add(&p->line, heading);
	end_line(p);
}

static void
put_source(struct page *p, const struct listing_insn *at)
{
	if (at->line == 0) {
		buf_add(&p->line, STR("(no line)"));
	} else {
		display_add(&p->line, str_basename(at->path));
		buf_printf(&p->line, ":%" PRIu64 " ", at->line);
	}
	for (struct str rest = at->source; rest.n > 0;) {
		buf_addc(&p->line, ' ');
		display_add(&p->line, str_cut(&rest, '\t'));
	}
	end_line(p);
}

static int
by_line(const void *a, const void *b)
{
	const struct listing_insn *x = a, *y = b;
	int order = str_cmp(x->path, y->path);

	return order != 0 ? order : ORDER(x->line, y->line);
}

static int
by_cost(const void *a, const void *b)
{
	const struct listing_insn *x = &((const struct listing_loop *)a)->branch;
	const struct listing_insn *y = &((const struct listing_loop *)b)->branch;

	return x->cost != y->cost ? ORDER(y->cost, x->cost) : ORDER(x->addr, y->addr);
}

/* They have no bars, as loops overlap. */
static void
put_loops(struct page *p, struct listing *l)
{
	ARRAY_SORT(l->loops, by_cost);
	if (l->loops.n > 0)
		put_heading(p, l->unit, STR("by loop"));
	for (size_t i = 0; i < l->loops.n; i++) {
		const struct listing_loop *loop = &l->loops.at[i];

		add_margin(p, &loop->branch);
		buf_printf(&p->line, "%" PRIx64 "-%" PRIx64 "  ", loop->target, loop->branch.addr);
		display_add(&p->line, loop->function);
		buf_add(&p->line, loop->function.n > 0 ? STR("  ") : STR(""));
		put_source(p, &loop->branch);
	}
}

/* An optimiser scatters a line's instructions, so each line's sum is given here, once. */
static void
put_lines(struct page *p, const struct listing *l)
{
	ARRAY(struct listing_insn) lines = {0};
	size_t n = 0;

	for (size_t i = 0; i < l->insns.n; i++)
		*ARRAY_PUSH(lines) = l->insns.at[i];
	ARRAY_SORT(lines, by_line);
	p->most = 0;
	for (size_t i = 0; i < lines.n; i++) {
		if (n > 0 && by_line(&lines.at[n - 1], &lines.at[i]) == 0) {
			lines.at[n - 1].cost += lines.at[i].cost;
			lines.at[n - 1].ran |= lines.at[i].ran;
		} else {
			lines.at[n++] = lines.at[i];
		}
		p->most = MAX(p->most, lines.at[n - 1].cost);
	}
	if (n > 0 && lines.at[n - 1].line > 0) {
		put_heading(p, l->unit, STR("by line"));
		for (size_t i = 0; i < n; i++) {
			add_margin(p, &lines.at[i]);
			put_source(p, &lines.at[i]);
		}
	}
	mem_free(lines.at);
}

static void
put_insns(struct page *p, const struct listing *l)
{
	p->most = 0;
	for (size_t i = 0; i < l->insns.n; i++)
		p->most = MAX(p->most, l->insns.at[i].cost);
	for (size_t i = 0; i < l->insns.n; i++) {
		const struct listing_insn *insn = &l->insns.at[i];
		bool is_first = i == 0 || insn->heading.n > 0;

		if (is_first) {
			put_heading(p, l->unit, insn->heading);
		} else if (insn->after_gap) {
			add_margin(p, NULL);
			buf_add(&p->line, STR("  ..."));
			end_line(p);
		}
		if (is_first ? insn->line > 0 : by_line(insn - 1, insn) != 0) {
			add_margin(p, NULL);
			put_source(p, insn);
		}
		add_margin(p, insn);
		buf_printf(&p->line, "  %4" PRIx64 "  ", insn->addr);
		display_add(&p->line, insn->text);
		end_line(p);
	}
}

void
listing_put(struct out *out, struct listing *l, size_t width)
{
	struct page p = {.out = out, .in_ns = str_eq(l->unit, STR("ns"))};
	struct str total;

	for (size_t i = 0; i < l->insns.n; i++)
		p.total += l->insns.at[i].cost;
	if (l->insns.n == 0)
		p.total = l->all;
	total = figure_of(&p, p.total);
	p.cost_width = (int)MAX(total.n, p.in_ns ? TIME_WIDTH : MIN(l->unit.n, STR_QUOTED));
	display_add(&p.line, l->name);
	buf_printf(&p.line, ": %.*s", QUOTE(total));
	if (!p.in_ns) {
		buf_addc(&p.line, ' ');
		display_add(&p.line, l->unit);
	}
	if (l->insns.n > 0)
		buf_printf(&p.line, ", %.1f%% of the input", 100 * fraction(p.total, l->all));
	end_line(&p);
	p.width = width; /* only now, as a cut would take the title's figures */
	if (l->holders.n > 0) {
		buf_add(&p.line, STR("inlined in "));
		display_add(&p.line, buf_str(&l->holders));
		end_line(&p);
	}
	put_loops(&p, l);
	put_lines(&p, l);
	put_insns(&p, l);
	buf_free(&p.line);
	buf_free(&p.number);
}
