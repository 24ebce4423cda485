#include "sym/pickle.h"
#include "sym/symname.h"
#include "base/map.h"

/* The opcodes of protocol 0 that plain data needs. */
enum {
	OP_MARK = '(',
	OP_STOP = '.',
	OP_INT = 'I',
	OP_LONG = 'L',
	OP_NONE = 'N',
	OP_STRING = 'S',
	OP_UNICODE = 'V',
	OP_DICT = 'd',
	OP_GET = 'g',
	OP_PUT = 'p',
	OP_SETITEM = 's',
	OP_TUPLE = 't',
};

enum { MAXFIELDS = 16 }; /* entries of a dict that number_in looks at */

enum type { MARK, NONE, NUMBER, TEXT, DICT, TUPLE };

struct item {
	const struct value *key, *value; /* a tuple's have no key */
	const struct item *older;
};

struct value {
	enum type type;
	uint64_t number;
	struct str text;
	const struct item *items;
};

struct pickle {
	struct in *in;
	ARRAY(struct value *) stack;
	struct map memo;
	struct arena values;
	struct buf text;
};

static struct value *
push(struct pickle *p, enum type type)
{
	struct value *v = arena_zeroed(&p->values, sizeof *v);

	v->type = type;
	*ARRAY_PUSH(p->stack) = v;
	return v;
}

static void
add_item(struct pickle *p, struct value *to, const struct value *key, const struct value *value)
{
	struct item *item = arena_zeroed(&p->values, sizeof *item);

	*item = (struct item){key, value, to->items};
	to->items = item;
}

static void
add_utf8(struct buf *to, uint64_t c)
{
	static const unsigned lead[] = {0, 0xc0, 0xe0, 0xf0};
	int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000); /* bytes after the first */

	if (more == 0)
		buf_addc(to, (int)c);
	else
		buf_addc(to, (int)(lead[more] | (c >> 6 * more & 0x3f)));
	while (more-- > 0)
		buf_addc(to, (int)(0x80 | (c >> 6 * more & 0x3f)));
}

/* How many hex digits follow a backslash and this letter. */
static size_t
escape_digits(int letter, bool unicode)
{
	switch (letter) {
	case 'x': return unicode ? 0 : 2;
	case 'u': return unicode ? 4 : 0;
	case 'U': return unicode ? 8 : 0;
	default: return 0;
	}
}

static unsigned char
escaped_byte(int letter)
{
	switch (letter) {
	case 'n': return '\n';
	case 't': return '\t';
	case 'r': return '\r';
	default: return (unsigned char)letter;
	}
}

/* OP_STRING has Python's repr of bytes; OP_UNICODE has Latin-1, with \u for the rest. */
static bool
push_text(struct pickle *p, struct str s, bool unicode)
{
	if (!unicode) {
		if (s.n < 2 || !str_has(STR("'\""), s.p[0]) || s.p[s.n - 1] != s.p[0])
			return false;
		s = (struct str){s.p + 1, s.n - 2};
	}
	for (p->text.n = 0; s.n > 0;) {
		int next = s.p[0] == '\\' && s.n > 1 ? s.p[1] : 0;
		size_t digits = escape_digits(next, unicode), n = 1;
		uint64_t c = (unsigned char)s.p[0];

		if (digits > 0) {
			n = 2 + digits;
			if (n > s.n || !num_parsehex((struct str){s.p + 2, digits}, &c))
				return false;
		} else if (next != 0 && !unicode) {
			c = escaped_byte(next);
			n = 2;
		}
		if (unicode)
			add_utf8(&p->text, c);
		else
			buf_addc(&p->text, (int)c);
		s = str_from(s, n);
	}
	push(p, TEXT)->text = arena_copy(&p->values, buf_str(&p->text));
	return true;
}

/* Opcodes whose argument is the rest of the line. */
static bool
long_opcode(struct pickle *p, int opcode, struct str argument)
{
	struct value **remembered;

	if (opcode == OP_STRING || opcode == OP_UNICODE)
		return push_text(p, argument, opcode == OP_UNICODE);
	if (opcode == OP_INT || opcode == OP_LONG)
		return num_parse(str_cut(&argument, 'L'), &push(p, NUMBER)->number) &&
		    argument.n == 0;
	remembered = map_get(&p->memo, argument);
	if (opcode == OP_PUT && p->stack.n > 0)
		*remembered = p->stack.at[p->stack.n - 1];
	else if (opcode == OP_GET && *remembered != NULL)
		*ARRAY_PUSH(p->stack) = *remembered;
	return *remembered != NULL && (*remembered)->type != MARK;
}

static bool
short_opcode(struct pickle *p, int opcode)
{
	struct value **stack = p->stack.at;
	size_t n = p->stack.n, mark = n;

	if (opcode == OP_MARK || opcode == OP_NONE) {
		push(p, opcode == OP_MARK ? MARK : NONE);
		return true;
	}
	if (opcode == OP_SETITEM) {
		if (n < 3 || stack[n - 3]->type != DICT)
			return false;
		add_item(p, stack[n - 3], stack[n - 2], stack[n - 1]);
		p->stack.n -= 2;
		return true;
	}
	while (mark > 0 && stack[mark - 1]->type != MARK)
		mark--;
	if (mark == 0 || (opcode == OP_DICT && mark != n))
		return false;
	stack[mark - 1]->type = opcode == OP_DICT ? DICT : TUPLE;
	for (size_t i = mark; i < n; i++)
		add_item(p, stack[mark - 1], NULL, stack[i]);
	p->stack.n = mark;
	return true;
}

static bool
is_long(int opcode)
{
	return opcode == OP_PUT || opcode == OP_GET || opcode == OP_STRING ||
	    opcode == OP_UNICODE || opcode == OP_INT || opcode == OP_LONG;
}

static bool
is_short(int opcode)
{
	return opcode == OP_MARK || opcode == OP_DICT || opcode == OP_NONE ||
	    opcode == OP_SETITEM || opcode == OP_TUPLE;
}

/* The pickle's one value; NULL on error. It ends in a full stop with no newline. */
static const struct value *
run(struct pickle *p)
{
	for (struct str rest = in_peek(p->in, SIZE_MAX); rest.n > 0;) {
		bool whole = str_has(rest, '\n');
		struct str line = str_cut(&rest, '\n');

		p->in->line++;
		str_skipnocase(&line, "\xef\xbb\xbf"); /* a byte order mark */
		for (line = str_cut(&line, '\r'); line.n > 0;) {
			int opcode = (unsigned char)line.p[0];
			bool takes_line = is_long(opcode), ok;

			line = str_from(line, 1);
			if (opcode == OP_STOP && p->stack.n == 1)
				return p->stack.at[0];
			if (!takes_line && !is_short(opcode)) {
				in_damaged(p->in,
				    "pickle opcode '%c' is refused: only the plain data of "
				    "profile.py is read",
				    opcode);
				return NULL;
			}
			if (takes_line && !whole)
				break;
			ok = takes_line ? long_opcode(p, opcode, line) : short_opcode(p, opcode);
			if (!ok) {
				in_damaged(p->in, "the pickle is damaged at opcode '%c'", opcode);
				return NULL;
			}
			if (takes_line)
				break;
		}
	}
	in_damaged(p->in, "the pickle is cut: it has no closing full stop");
	return NULL;
}

/* Looks at few entries, so that a dict shared through the memo cannot multiply the work. */
static bool
number_in(const struct value *dict, const char *key, uint64_t *number)
{
	const struct item *item = dict->type == DICT ? dict->items : NULL;

	for (int i = 0; item != NULL && i < MAXFIELDS; item = item->older, i++)
		if (item->key->type == TEXT && str_isnocase(item->key->text, key) &&
		    item->value->type == NUMBER) {
			*number = item->value->number;
			return true;
		}
	return false;
}

static void
add_functions(struct symtab *symtab, const struct map *modules, const struct item *function)
{
	for (const struct item *place = function->value->items; place != NULL;
	     place = place->older) {
		struct sym_module **m =
		    place->key->type == TEXT ? map_find(modules, place->key->text) : NULL;
		struct sym_entry entry = {
		    .name = function->key->text, .file = STR(""), .binding = SYM_GLOBAL};
		uint64_t end = 0;

		number_in(place->value, "end", &end);
		if (m == NULL || !number_in(place->value, "start", &entry.addr) ||
		    (entry.addr == 0 && end == 0) || symname_isinternal(entry.name))
			continue;
		/*
		 * profile.py's end addresses can be far off. sym_finish cuts them to the
		 * module, and the nearest start wins.
		 */
		entry.size = (end > entry.addr ? end : UINT64_MAX) - entry.addr;
		sym_add(symtab, *m, entry);
	}
}

static int
load(struct in *in, struct symtab *symtab, const struct value *top)
{
	const struct item *functions = top->type == TUPLE ? top->items : NULL;
	const struct item *modules = functions != NULL ? functions->older : NULL;
	struct map named = MAP(struct sym_module *, MAP_UNLIMITED);
	size_t budget = in->end; /* no valid pickle has more places than bytes */

	if (modules == NULL || modules->older != NULL || modules->value->type != DICT ||
	    functions->value->type != DICT)
		return in_wrongkind(
		    in, "the pickle is not profile.py's pair of modules and functions");
	for (const struct item *item = modules->value->items; item != NULL; item = item->older) {
		struct sym_module **m;
		uint64_t first, last;

		if (item->key->type != TEXT || !number_in(item->value, "start", &first) ||
		    !number_in(item->value, "end", &last))
			continue;
		m = map_get(&named, item->key->text);
		if (*m == NULL) {
			*m = sym_addmodule(symtab, item->key->text);
			sym_addcode(*m, first, last);
		}
	}
	for (const struct item *item = functions->value->items; item != NULL; item = item->older) {
		if (item->key->type != TEXT || item->value->type != DICT)
			continue;
		for (const struct item *place = item->value->items; place != NULL && budget > 0;
		     place = place->older)
			budget--;
		if (budget == 0)
			break;
		add_functions(symtab, &named, item);
	}
	if (named.records.n == 0 || budget == 0)
		in_wrongkind(
		    in, "the pickle has no module with a start and an end, or is not profile.py's");
	map_free(&named);
	return in_result(in);
}

int
pickle_load(struct in *in, struct symtab *symtab)
{
	struct pickle p = {.in = in, .memo = MAP(struct value *, MAP_UNLIMITED)};
	const struct value *top = run(&p);

	if (top != NULL)
		load(in, symtab, top);
	mem_free(p.stack.at);
	map_free(&p.memo);
	arena_free(&p.values);
	buf_free(&p.text);
	return in_result(in);
}
