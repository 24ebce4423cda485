#include "io/csv.h"
#include "io/tabscan.h"

/* Takes a quoted cell from *rest, and leaves *rest after its closing quote. */
static bool
unquote(struct csv *s, struct str *rest, struct str *cell)
{
	size_t start = s->unquoted.n;

	for (*rest = str_from(*rest, 1);;) {
		if (!str_has(*rest, '"'))
			return false;
		buf_add(&s->unquoted, str_cut(rest, '"'));
		if (!str_skipnocase(rest, "\""))
			break;
		buf_addc(&s->unquoted, '"');
	}
	*cell = str_from(buf_str(&s->unquoted), start);
	return true;
}

bool
csv_line(struct csv *s, struct str line, int sep)
{
	s->cells.n = 0;
	s->unquoted.n = 0;
	if (str_has(line, '"'))
		memset(buf_room(&s->unquoted, line.n + TABSCAN_PAD), 0, line.n + TABSCAN_PAD);
	for (bool more = true; more;) {
		struct str cell = STR(""), rest;
		size_t before;
		bool quoted;

		while (line.n > 0 && line.p[0] == ' ')
			line = str_from(line, 1);
		quoted = line.n > 0 && line.p[0] == '"';
		if (quoted && !unquote(s, &line, &cell))
			return false;
		before = line.n;
		rest = str_cut(&line, sep);
		more = rest.n < before;
		if (quoted && str_trim(rest).n > 0)
			return false;
		*ARRAY_PUSH(s->cells) = str_trim(quoted ? cell : rest);
	}
	return true;
}

size_t
csv_used(const struct csv *s)
{
	size_t n = s->cells.n;

	while (n > 0 && s->cells.at[n - 1].n == 0)
		n--;
	return n;
}

void
csv_free(struct csv *s)
{
	mem_free(s->cells.at);
	buf_free(&s->unquoted);
}

bool
csv_isblank(struct str line)
{
	for (size_t i = 0; i < line.n; i++)
		if (!str_has(STR(" \t,;\""), line.p[i]))
			return false;
	return true;
}
