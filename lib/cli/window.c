#include <inttypes.h>

#include "cli/window.h"
#include "cli/args.h"

void
window_parse(struct window *w)
{
	struct str end = str_of(args.value), start = str_cut(&end, ':');

	*w = (struct window)WINDOW_ALL;
	w->has_from = start.n > 0;
	w->has_to = end.n > 0;
	if (strchr(args.value, ':') == NULL || (w->has_from && !quantity_parse(start, &w->from)) ||
	    (w->has_to && !quantity_parse(end, &w->to)))
		args_badvalue("a window looks like 2ms:3.5ms, 5000:6000 or 1s:");
	if (w->from.ticks >= w->to.ticks)
		args_badvalue("the window must end after it starts");
}

int
window_check(struct window *w, struct in *in, const struct ev *e)
{
	if (w->first_clock.n == 0) {
		w->first_time = e->time;
		buf_set(&w->first_clock, ev_clock(e->unit));
	}
	if ((w->from.in_ns || w->to.in_ns) && !str_eq(ev_clock(e->unit), STR(UNIT_NS)))
		return in_unusable(in,
		    "-W has a unit of time, but the input is timed in %.*s: give bare numbers",
		    QUOTE(e->unit));
	return 0;
}

void
window_dieempty(const struct window *w)
{
	cli_die("-W: nothing lies in that window; times are from the log's own zero, and "
		"the first row is at %" PRIu64 " %.*s",
	    w->first_time, QUOTE(buf_str(&w->first_clock)));
}
