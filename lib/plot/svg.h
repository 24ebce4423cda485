/*
 * A picture with no script, on a background that follows the reader's light or
 * dark setting. Text is monospaced, so that its width is known without a font.
 */
#ifndef SVG_H
#define SVG_H

#include "io/out.h"

enum {
	SVG_WIDTH = 1100,
	SVG_MARGIN = 16,
	SVG_TOP = 46,       /* the first y below the title */
	SVG_LINE = 16,      /* from one line of text to the next */
	SVG_LABEL = 12,     /* the lowest bar that takes a label */
	SVG_PAD = 3,        /* between a bar's edge and its label */
	SVG_GAP = 6,        /* between a text and what it names */
	SVG_TIP = 700,      /* the widest name in a tooltip */
	SVG_BUDGET = 950000 /* bytes: a picture with more is drawn again, more coarsely */
};

#define SVG_HAIR 0.6 /* the gap that keeps a bar apart from the next */

enum svg_anchor { SVG_LEFT, SVG_CENTRE, SVG_RIGHT };

struct box {
	double x, y, width, height;
};

/* The body is held, as its height comes first in the file. All text is from display_add. */
struct svg {
	struct out body;
	struct buf scratch;
};

#define SVG_EMPTY \
	{ \
		.body = {.fd = OUT_MEMORY } \
	}

double svg_textwidth(struct str text);

/* Appends text, shortened if it is wider than `width` pixels. */
void svg_fit(struct buf *to, struct str text, double width);

/* y is the middle of the line. */
void svg_text(struct svg *s, double x, double y, enum svg_anchor anchor, struct str text);

/* `style` is grid, rule, alert or pointer. */
void svg_line(struct svg *s, const char *style, double x1, double y1, double x2, double y2);
void svg_shade(struct svg *s, struct box b);

/* Fades what has been drawn in the box, by `strength` from 0 to 1. Its tooltips still work. */
void svg_fade(struct svg *s, struct box b, double strength);

/* A bar's label alone. On a faded bar it has the colour of the page's text. */
void svg_label(struct svg *s, struct box b, struct str label, bool faded);

/* A bar, with as much of its label as fits. Either text may be empty. */
void svg_bar(struct svg *s, struct box b, int colour, struct str label, struct str tip);

/* A faint bar, filled from below to `share` of its height. */
void svg_gauge(struct svg *s, struct box b, int colour, double share, struct str tip);

/* Darkens a band of a bar: its foot for bit 0 of `bands`, and its top for bit 1. */
void svg_bands(struct svg *s, struct box b, unsigned bands);
void svg_path(struct svg *s, struct str path, int colour, bool dashed, struct str tip);
void svg_area(struct svg *s, struct str path, int colour, struct str tip);

/* A path whose strokes have round ends, so that one of no length is a dot `size` pixels wide. */
void svg_dots(struct svg *s, struct str path, int colour, double size);

/*
 * A colour is 0xRRGGBB.
 * No name has SVG_GREY, and a bar in SVG_IDLE is close to the page's colour.
 */
enum { SVG_GREY = 0xa9adb3, SVG_IDLE = 0x8c959f };

/* Writes the whole picture. `title` is any bytes. */
void svg_finish(struct svg *s, struct out *out, const char *title, double height);

#endif
