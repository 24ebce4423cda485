#include "event/stack.h"

struct str
stack_frame(struct arena *arena, struct str name)
{
	struct buf escaped = {0};

	if (!str_has(name, ';') && !cell_absent(name))
		return name;
	cell_addframe(&escaped, name);
	name = arena_copy(arena, buf_str(&escaped));
	buf_free(&escaped);
	return name;
}

/* Each frame is followed by a semicolon. */
static char *
put_frames(char *p, const struct str *frames, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		p = str_put(p, frames[i]);
		*p++ = ';';
	}
	return p;
}

/* Takes a frame from each end in turn, for as long as either fits. */
static void
join_ends(struct buf *to, const struct str *frames, size_t n, size_t room)
{
	size_t outer = 0, inner = 0, size = STACK_CUT.n, most = MIN(n, EV_MAXFRAMES) - 1, before;
	char *p;

	do {
		before = outer + inner;
		if (outer < STACK_OUTER && outer + inner < most && size + frames[outer].n < room)
			size += frames[outer++].n + 1;
		if (inner < STACK_OUTER && outer + inner < most &&
		    size + frames[n - 1 - inner].n < room)
			size += frames[n - 1 - inner++].n + 1;
	} while (outer + inner > before);
	p = put_frames(buf_room(to, size + 1), frames, outer);
	p = put_frames(p, &STACK_CUT, 1);
	buf_done(to, put_frames(p, frames + n - inner, inner) - 1);
}

/* The bytes that the other cells leave. Measuring is slow, so it is done only where it matters. */
static size_t
room_in(struct ev *e, size_t wanted)
{
	size_t text = e->unit.n + e->track.n + e->module.n + e->name.n + e->attrs.n, rest;

	if (text + wanted <= IN_MAXLINE / 2)
		return IN_MAXLINE / 2 - text;
	e->stack = STR("");
	rest = ev_length(e);
	return rest < IN_MAXLINE ? IN_MAXLINE - rest : 0;
}

bool
stack_set(struct ev *e, struct buf *text, const struct str *frames, size_t n)
{
	size_t size = 0, room;

	for (size_t i = 0; i < n; i++)
		size += frames[i].n + 1;
	room = room_in(e, size + STACK_CUT.n);
	text->n = 0;
	if (n > EV_MAXFRAMES || size > room + 1)
		join_ends(text, frames, n, room);
	else if (n > 0)
		buf_done(text, put_frames(buf_room(text, size), frames, n) - 1);
	e->stack = cell_of(text);
	return e->stack.n <= room;
}

bool
stack_iscut(struct str stack)
{
	if (!swar_has(stack, '.'))
		return false;
	while (stack.n > 0)
		if (str_eq(str_cut(&stack, ';'), STACK_CUT))
			return true;
	return false;
}
