#include "event/cell.h"

/* A spreadsheet or a TSV reader would act on a cell that began with one of these. */
static bool
is_active(int c)
{
	return c == '"' || c == '#' || c == '=' || c == '+' || c == '-' || c == '@';
}

static void
add_hex(struct buf *to, unsigned char c)
{
	static const char digits[] = "0123456789abcdef";
	const char escape[4] = {'\\', 'x', digits[c >> 4], digits[c & 15]};

	buf_add(to, (struct str){escape, sizeof escape});
}

static void
add_escape(struct buf *to, char c)
{
	switch (c) {
	case '\\': buf_add(to, STR("\\\\")); break;
	case '\t': buf_add(to, STR("\\t")); break;
	case '\n': buf_add(to, STR("\\n")); break;
	case '\r': buf_add(to, STR("\\r")); break;
	default: add_hex(to, (unsigned char)c);
	}
}

/* Plain bytes are copied a run at a time, which saves 6% of logdec's instructions. */
void
cell_escape(struct buf *to, struct str text)
{
	if (text.n == 0) {
		buf_add(to, ABSENT);
	} else if (is_active(text.p[0])) {
		add_escape(to, text.p[0]);
		text = str_from(text, 1);
	}
	while (text.n > 0) {
		size_t n = 0;

		while (n < text.n && !ascii_iscontrol(text.p[n]) && text.p[n] != '\\')
			n++;
		buf_add(to, (struct str){text.p, n});
		if (n < text.n)
			add_escape(to, text.p[n++]);
		text = str_from(text, n);
	}
}

struct str
cell_keep(struct arena *arena, struct str text)
{
	struct buf cell = {0};

	cell_escape(&cell, text);
	text = arena_copy(arena, buf_str(&cell));
	buf_free(&cell);
	return text;
}

/* The length of the escape at the head of s, with its byte in *c; 0 if there is none. */
static size_t
escape_at(struct str s, char *c)
{
	uint64_t code;

	if (s.n < 2 || s.p[0] != '\\')
		return 0;
	switch (s.p[1]) {
	case 't': *c = '\t'; return 2;
	case 'n': *c = '\n'; return 2;
	case 'r': *c = '\r'; return 2;
	case '\\': *c = '\\'; return 2;
	case 'x':
		if (s.n < 4 || !num_parsehex((struct str){s.p + 2, 2}, &code))
			return 0;
		*c = (char)code;
		return 4;
	default: return 0;
	}
}

void
cell_unescape(struct buf *to, struct str cell)
{
	while (cell.n > 0) {
		char c = cell.p[0];
		size_t n = escape_at(cell, &c);

		buf_addc(to, c);
		cell = str_from(cell, MAX(n, 1));
	}
}

bool
cell_isescaped(struct str cell)
{
	while (cell.n > 0) {
		char c;
		size_t n = cell.p[0] == '\\' ? escape_at(cell, &c) : !ascii_iscontrol(cell.p[0]);

		if (n == 0)
			return false;
		cell = str_from(cell, n);
	}
	return true;
}

void
cell_addframe(struct buf *to, struct str cell)
{
	if (cell_absent(cell))
		cell = UNKNOWN;
	while (str_has(cell, ';')) {
		buf_add(to, str_cut(&cell, ';'));
		add_hex(to, ';');
	}
	buf_add(to, cell);
}

void
cell_addinert(struct buf *to, struct str cell)
{
	if (cell.n > 0 && is_active(cell.p[0]) && !cell_absent(cell)) {
		add_hex(to, (unsigned char)cell.p[0]);
		cell = str_from(cell, 1);
	}
	buf_add(to, cell);
}

bool
cell_isword(struct str word)
{
	for (size_t i = 0; i < word.n; i++)
		if (!ascii_isalnum(word.p[i]) && word.p[i] != '_')
			return false;
	return word.n > 0;
}

bool
cell_attr(struct str attrs, struct str key, struct str *value)
{
	while (attrs.n > key.n) {
		bool found = attrs.p[key.n] == '=' && memcmp(attrs.p, key.p, key.n) == 0;
		struct str pair = str_cut(&attrs, ';');

		if (found && pair.n > key.n) {
			*value = str_from(pair, key.n + 1);
			return true;
		}
	}
	return false;
}

/* In a column that mixes the two, numbers stand together where the digits sort. */
static int
compare(struct str a, struct str b)
{
	uint64_t x, y;
	bool a_number = num_parseany(a, &x), b_number = num_parseany(b, &y);

	if (a_number && b_number && x != y)
		return ORDER(x, y);
	if (a_number == b_number)
		return str_cmp(a, b);
	if (a_number)
		return str_cmp(b, STR("0")) < 0 ? 1 : -1;
	return str_cmp(a, STR("0")) < 0 ? -1 : 1;
}

int
cell_cmpkeys(struct str a, struct str b)
{
	while (a.n > 0 || b.n > 0) {
		struct str x = str_cut(&a, '\t'), y = str_cut(&b, '\t');

		if (!str_eq(x, y))
			return compare(x, y);
	}
	return 0;
}
