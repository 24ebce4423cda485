#include "plot/svg.h"
#include "event/display.h"

#define CHAR_WIDTH 6.7 /* of the widest common monospaced fonts, at 11 px */
#define TITLE_SCALE (15.0 / 11)
#define ELLIPSIS "\xe2\x80\xa6"

enum { BASELINE = 4, TITLE_Y = 23, LEAST_FILL = 2, LEAST_BAND = 3 }; /* pixels */
enum {
	LEAST_ROOM = 5,  /* characters: in less, a shortened text says nothing */
	AMPLE_ROOM = 32, /* characters: in less, a text keeps only one of its ends */
	CHAR_BYTES = 8   /* the most that are allowed for each character of room */
};

static const char style[] =
    "text{font:11px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;"
    "fill:#24292f;white-space:pre}"
    ".title{font-size:15px;font-weight:bold}.page{fill:#fff}.shade{fill:#8881}"
    ".band{fill-opacity:.45}.band,.level{pointer-events:none}.faint{fill-opacity:.22}"
    ".grid{stroke:#8884}.rule{stroke:#888}.alert{stroke:#d1242f;stroke-width:1.5}"
    ".pointer{stroke:#e5534b;stroke-dasharray:2 3}"
    "path{fill:none;stroke-width:1.6;stroke-linejoin:round}"
    "@media(prefers-color-scheme:dark){text{fill:#e1e6eb}.page{fill:#161b22}.alert{stroke:#ff7b72}}"
    "text.label{fill:#000;pointer-events:none}";

static void
put_escaped(struct out *out, struct str text)
{
	out_room(out, text.n);
	display_addxml(&out->buf, text);
}

double
svg_textwidth(struct str text)
{
	return CHAR_WIDTH * (double)display_width(text);
}

/*
 * Drops the return type and scopes of int a::b<...>::f<...>(...) until it fits, and the CPU of a
 * track like cpu0/task.
 */
static struct str
unqualified(struct str text, size_t room)
{
	bool has_type = str_holdsnocase(text, ">("); /* only a template's name has one */
	struct str rest;

	if (room < AMPLE_ROOM && str_begins(text, STR("cpu")) && !str_has(text, '.') &&
	    display_width(text) > room)
		text = str_afterlast(text, '/');
	rest = text;
	for (size_t width = display_width(text); rest.n > 2 && width > room;) {
		if (str_skipnocase(&rest, "::") || str_skipnocase(&rest, "(" ELLIPSIS ")::") ||
		    (has_type && str_skipnocase(&rest, " "))) {
			width -= display_width((struct str){text.p, text.n - rest.n});
			text = rest;
		} else if (rest.p[0] == '(' || rest.p[0] == ' ') {
			break;
		} else {
			rest = str_from(rest, 1);
		}
	}
	return text;
}

/* A function is known by its start, and a path by its end. */
void
svg_fit(struct buf *to, struct str text, double width)
{
	/* The small term keeps a width of exactly n characters from rounding down. */
	size_t room = width > 0 ? (size_t)(width / CHAR_WIDTH + 1e-6) : 0;

	text = display_outline(text, room, STR(ELLIPSIS));
	if (room >= LEAST_ROOM)
		text = unqualified(text, room);
	/* Accents have no width, so only their bytes can bound a run of them. */
	if (display_width(text) <= room && text.n <= CHAR_BYTES * room) {
		buf_add(to, text);
	} else if (room >= LEAST_ROOM) {
		size_t lesser = room < AMPLE_ROOM ? 0 : room / 4;
		bool is_path = str_has(text, '/') && !str_holdsnocase(text, "operator/");
		size_t front = is_path ? lesser : room - 1 - lesser;
		struct str head = display_head(text, front);
		struct str tail = display_tail(text, room - front - 1);

		buf_add(to, head.n <= CHAR_BYTES * room ? head : STR(""));
		buf_add(to, STR(ELLIPSIS));
		buf_add(to, tail.n <= CHAR_BYTES * room ? tail : STR(""));
	}
}

static void
put_text(struct out *out, double x, double y, const char *attributes, struct str text)
{
	if (text.n == 0)
		return;
	out_printf(out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y + BASELINE, attributes);
	put_escaped(out, text);
	out_str(out, STR("</text>\n"));
}

void
svg_text(struct svg *s, double x, double y, enum svg_anchor anchor, struct str text)
{
	static const char *const anchors[] = {
	    "", " text-anchor=\"middle\"", " text-anchor=\"end\""};

	put_text(&s->body, x, y, anchors[anchor], text);
}

void
svg_line(struct svg *s, const char *class, double x1, double y1, double x2, double y2)
{
	out_printf(&s->body,
	    "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n", class, x1, y1,
	    x2, y2);
}

static void
open_rect(struct out *out, struct box b)
{
	out_printf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"", b.x, b.y,
	    b.width, b.height);
}

void
svg_shade(struct svg *s, struct box b)
{
	open_rect(&s->body, b);
	out_str(&s->body, STR(" class=\"shade\"/>\n"));
}

void
svg_fade(struct svg *s, struct box b, double strength)
{
	open_rect(&s->body, b);
	out_printf(&s->body,
	    " class=\"page\" fill=\"#fff\" opacity=\"%.2f\" pointer-events=\"none\"/>\n", strength);
}

void
svg_label(struct svg *s, struct box b, struct str label, bool faded)
{
	s->scratch.n = 0;
	if (b.height >= SVG_LABEL)
		svg_fit(&s->scratch, label, b.width - 2 * SVG_PAD);
	put_text(&s->body, b.x + SVG_PAD, b.y + (b.height - 1) / 2,
	    faded ? " pointer-events=\"none\"" : " class=\"label\"", buf_str(&s->scratch));
}

static void
close_with_tip(struct out *out, const char *element, struct str tip)
{
	if (tip.n == 0) {
		out_str(out, STR("/>\n"));
		return;
	}
	out_str(out, STR("><title>"));
	put_escaped(out, tip);
	out_printf(out, "</title></%s>\n", element);
}

void
svg_bar(struct svg *s, struct box b, int colour, struct str label, struct str tip)
{
	open_rect(&s->body, b);
	out_printf(&s->body, "%s fill=\"#%06x\"", colour == SVG_IDLE ? " class=\"faint\"" : "",
	    (unsigned)colour);
	close_with_tip(&s->body, "rect", tip);
	svg_label(s, b, label, colour == SVG_IDLE);
}

void
svg_gauge(struct svg *s, struct box b, int colour, double share, struct str tip)
{
	double filled = MAX(LEAST_FILL, b.height * MAX(share, 0.1));

	open_rect(&s->body, b);
	out_printf(&s->body, " class=\"faint\" fill=\"#%06x\"", (unsigned)colour);
	close_with_tip(&s->body, "rect", tip);
	open_rect(&s->body, (struct box){b.x, b.y + b.height - filled, b.width, filled});
	out_printf(&s->body, " class=\"level\" fill=\"#%06x\"/>\n", (unsigned)colour);
}

void
svg_bands(struct svg *s, struct box b, unsigned bands)
{
	double height = MAX(LEAST_BAND, b.height / 5);

	for (unsigned bit = 0; bit < 2; bit++)
		if (bands >> bit & 1) {
			open_rect(&s->body,
			    (struct box){
				b.x, bit == 0 ? b.y + b.height - height : b.y, b.width, height});
			out_str(&s->body, STR(" class=\"band\"/>\n"));
		}
}

void
svg_path(struct svg *s, struct str path, int colour, bool dashed, struct str tip)
{
	out_printf(
	    &s->body, "<path stroke=\"#%06x\" d=\"%.*s\"", (unsigned)colour, (int)path.n, path.p);
	if (dashed)
		out_str(&s->body, STR(" stroke-dasharray=\"6 6\""));
	close_with_tip(&s->body, "path", tip);
}

void
svg_dots(struct svg *s, struct str path, int colour, double size)
{
	out_printf(&s->body,
	    "<path stroke=\"#%06x\" style=\"stroke-width:%.0f;stroke-linecap:round\" d=\"",
	    (unsigned)colour, size);
	out_str(&s->body, path);
	out_str(&s->body, STR("\"/>\n"));
}

void
svg_area(struct svg *s, struct str path, int colour, struct str tip)
{
	out_printf(&s->body, "<path%s style=\"fill:#%06x\" d=\"%.*s\"",
	    colour == SVG_IDLE ? " class=\"faint\"" : "", (unsigned)colour, (int)path.n, path.p);
	close_with_tip(&s->body, "path", tip);
}

void
svg_finish(struct svg *s, struct out *out, const char *title, double height)
{
	struct buf text = {0};

	display_add(&text, str_of(title));
	s->scratch.n = 0;
	svg_fit(&s->scratch, buf_str(&text), (SVG_WIDTH - 2 * SVG_MARGIN) / TITLE_SCALE);
	height += SVG_MARGIN;
	out_printf(out,
	    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 "
	    "%d %.0f\" role=\"img\">\n<title>",
	    SVG_WIDTH, height, SVG_WIDTH, height);
	put_escaped(out, buf_str(&text));
	out_printf(out,
	    "</title>\n<style>%s</style>\n<rect class=\"page\" fill=\"#fff\" width=\"100%%\" "
	    "height=\"100%%\"/>\n",
	    style);
	put_text(out, SVG_MARGIN, TITLE_Y, " class=\"title\"", buf_str(&s->scratch));
	out_str(out, buf_str(&s->body.buf));
	out_str(out, STR("</svg>\n"));
	buf_free(&text);
}
