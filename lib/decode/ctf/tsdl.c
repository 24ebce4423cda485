#include "decode/ctf/tsdl.h"
#include "base/num.h"
#include "event/attr.h"
#include "event/cell.h"

/* The tokens of TSDL, the language of CTF's metadata. */

enum tsdllex_kind { TSDLLEX_END, TSDLLEX_WORD, TSDLLEX_QUOTED, TSDLLEX_SIGN };

/* Set `in` and `rest`, and call tsdllex_next. After any error, only the end is left. */
struct tsdllex {
	struct in *in; /* keeps the line and the error */
	struct str rest;
	enum tsdllex_kind kind;
	struct str token; /* a word may be a number or hold dots; quotes are left out */
};

static void
advance(struct tsdllex *l, size_t n)
{
	for (size_t i = 0; i < n; i++)
		l->in->line += l->rest.p[i] == '\n';
	l->rest = str_from(l->rest, n);
}

static void
skip_comment(struct tsdllex *l)
{
	for (size_t n = 2; n < l->rest.n; n++)
		if (str_begins(str_from(l->rest, n), STR("*/"))) {
			advance(l, n + 2);
			return;
		}
	in_unusable(l->in, "the comment has no end");
}

static void
skip_space(struct tsdllex *l)
{
	while (l->rest.n > 0 && l->in->state == IN_OK) {
		struct str line = l->rest;

		if (str_has(STR(" \t\r\n\f"), l->rest.p[0]))
			advance(l, 1);
		else if (str_begins(l->rest, STR("//")))
			advance(l, str_cut(&line, '\n').n);
		else if (str_begins(l->rest, STR("/*")))
			skip_comment(l);
		else
			break;
	}
}

static void
read_quoted(struct tsdllex *l)
{
	size_t n = 1;

	while (n < l->rest.n && l->rest.p[n] != '"')
		n += l->rest.p[n] == '\\' ? 2 : 1;
	if (n >= l->rest.n) {
		in_unusable(l->in, "the quotes have no end");
		return;
	}
	l->kind = TSDLLEX_QUOTED;
	l->token = (struct str){l->rest.p + 1, n - 1};
	advance(l, n + 1);
}

/* Moves on, and returns the token that it leaves. */
static struct str
tsdllex_next(struct tsdllex *l)
{
	struct str left = l->token;
	size_t n = 0;

	l->kind = TSDLLEX_END;
	l->token = STR("");
	skip_space(l);
	if (l->rest.n == 0 || l->in->state != IN_OK)
		return left;
	if (l->rest.p[0] == '"') {
		read_quoted(l);
		return left;
	}
	while (n < l->rest.n && (ascii_isalnum(l->rest.p[n]) || str_has(STR("_."), l->rest.p[n])))
		n++;
	l->kind = n > 0 ? TSDLLEX_WORD : TSDLLEX_SIGN;
	if (n == 0)
		n = str_begins(l->rest, STR(":=")) ? 2 : 1;
	l->token = (struct str){l->rest.p, n};
	advance(l, n);
	return left;
}

/* Whether the token is this word or sign, in any letter case. tsdllex_take moves past it if so. */
static bool
tsdllex_is(const struct tsdllex *l, const char *text)
{
	return l->kind != TSDLLEX_QUOTED && str_isnocase(l->token, text);
}

static bool
tsdllex_take(struct tsdllex *l, const char *text)
{
	if (!tsdllex_is(l, text))
		return false;
	tsdllex_next(l);
	return true;
}

static void
tsdllex_unexpected(struct tsdllex *l, const char *wanted)
{
	if (l->kind == TSDLLEX_END)
		in_unusable(l->in, "the metadata is cut short: expected %s", wanted);
	else if (tsdllex_is(l, "variant") || tsdllex_is(l, "typedef"))
		in_unusable(l->in, "%.*s is not supported: read this trace with babeltrace2",
		    QUOTE(l->token));
	else
		in_unusable(l->in, "expected %s, not '%.*s'", wanted, QUOTE(l->token));
	tsdllex_next(l);
}

/* Records an error if the token is anything else. */
static void
tsdllex_expect(struct tsdllex *l, const char *sign)
{
	if (!tsdllex_take(l, sign))
		tsdllex_unexpected(l, sign);
}

/* Whether a block goes on. If not, its } is taken. */
static bool
tsdllex_inblock(struct tsdllex *l)
{
	if (l->kind != TSDLLEX_END && !tsdllex_is(l, "}"))
		return true;
	tsdllex_expect(l, "}");
	return false;
}

/* Bare or quoted. */
static struct str
tsdllex_name(struct tsdllex *l)
{
	if (l->kind != TSDLLEX_WORD && l->kind != TSDLLEX_QUOTED)
		tsdllex_unexpected(l, "a name");
	return tsdllex_next(l);
}

/* As in C: decimal, hex or octal, with any suffix of U and L. */
static bool
parse_number(struct str text, uint64_t *value)
{
	while (text.n > 0 && str_has(STR("uUlL"), text.p[text.n - 1]))
		text.n--;
	if (text.n < 2 || text.p[0] != '0' || ascii_lower(text.p[1]) == 'x')
		return num_parseany(text, value);
	*value = 0;
	for (size_t i = 0; i < text.n; i++) {
		if (text.p[i] < '0' || text.p[i] > '7' || *value > UINT64_MAX / 8)
			return false;
		*value = *value * 8 + (uint64_t)(text.p[i] - '0');
	}
	return true;
}

static uint64_t
tsdllex_number(struct tsdllex *l)
{
	uint64_t value;

	if (!parse_number(l->token, &value)) {
		tsdllex_unexpected(l, "a number");
		return 0;
	}
	tsdllex_next(l);
	return value;
}

/* Moves past a value that is of no use. */
static void
tsdllex_skipvalue(struct tsdllex *l)
{
	/* An = shows that a ; is missing, and the next key would be lost with this value. */
	while (l->kind != TSDLLEX_END && !tsdllex_is(l, ";") && !tsdllex_is(l, "}") &&
	    !tsdllex_is(l, "=") && !tsdllex_is(l, ":="))
		tsdllex_next(l);
}

struct tsdltype_parser {
	struct tsdllex lex;
	struct arena *arena;
	struct map named; /* of const struct tsdltype *: "uint8_t", "struct header" and so on */
	size_t fields;    /* so far */
	const struct tsdlfield *latest;
	unsigned depth;
};

enum { DEEPEST = 16, MOST_PARTS = 1000, WIDEST_ALIGN = 1 << 16, LONGEST_NAME = 255 };

#define DEPTH_LIMIT "16 nested types"
#define PART_LIMIT "1,000 fields in a struct"
#define NAME_LIMIT "255 bytes in a field's name"

static const struct tsdltype empty = {.kind = TSDLTYPE_STRUCT, .align = 1};

/* Never NULL: after an error, it gives an empty struct. */
static const struct tsdltype *parse_type(struct tsdltype_parser *p, bool before_name);

static struct tsdltype *
new_type(struct tsdltype_parser *p, enum tsdltype_kind kind)
{
	struct tsdltype *t = arena_zeroed(p->arena, sizeof *t);

	t->kind = kind;
	t->align = 1;
	t->has_bits = kind != TSDLTYPE_STRUCT && kind != TSDLTYPE_ARRAY;
	return t;
}

static void
add_part(struct tsdltype_parser *p, struct tsdltype *whole, const struct tsdltype *part)
{
	whole->align = MAX(whole->align, part->align);
	whole->depth = MAX(whole->depth, part->depth + 1);
	whole->parts += part->parts + 1;
	if (whole->depth > DEEPEST)
		in_limit(p->lex.in, DEPTH_LIMIT);
	if (whole->parts > MOST_PARTS)
		in_limit(p->lex.in, PART_LIMIT);
}

/* Gives `type` this name; or if it is NULL, finds the type of that name. */
static const struct tsdltype *
by_name(struct tsdltype_parser *p, const char *tag, struct str name, const struct tsdltype *type)
{
	const struct tsdltype **known = map_getjoined(&p->named, str_of(tag), name);

	if (type != NULL)
		*known = type;
	if (*known != NULL)
		return *known;
	in_unusable(p->lex.in, "the %s '%.*s' is not declared", tag, QUOTE(name));
	return &empty;
}

/* by_name, for an alias. It may be several words, such as "unsigned long". */
static const struct tsdltype *
by_alias(struct tsdltype_parser *p, bool before_name, const struct tsdltype *type)
{
	struct tsdllex *l = &p->lex;
	struct buf name = {0};

	buf_add(&name, tsdllex_name(l));
	while (l->kind == TSDLLEX_WORD) {
		struct tsdllex here = *l;
		uint64_t line = l->in->line;
		struct str word = tsdllex_next(l);

		if (before_name && l->kind != TSDLLEX_WORD) {
			*l = here;
			l->in->line = line;
			break;
		}
		buf_addc(&name, ' ');
		buf_add(&name, word);
	}
	type = by_name(p, "type", buf_str(&name), type);
	buf_free(&name);
	return type;
}

/* Parses the value of a byte_order. */
static enum tsdltype_order
tsdltype_order(struct tsdllex *l)
{
	struct str name = tsdllex_name(l);

	if (str_isnocase(name, "le"))
		return TSDLTYPE_LITTLE;
	if (str_isnocase(name, "be") || str_isnocase(name, "network"))
		return TSDLTYPE_BIG;
	if (!str_isnocase(name, "native"))
		in_unusable(l->in, "the byte_order is '%.*s', not le or be", QUOTE(name));
	return TSDLTYPE_NATIVE;
}

static uint64_t
parse_align(struct tsdllex *l)
{
	uint64_t align = tsdllex_number(l);

	if (align == 0 || align > WIDEST_ALIGN || (align & (align - 1)) != 0)
		in_unusable(l->in, "an alignment must be a power of two, up to 65,536");
	return align;
}

static bool
parse_truth(struct tsdllex *l)
{
	struct str word = tsdllex_name(l);

	if (str_isnocase(word, "true") || str_isnocase(word, "1"))
		return true;
	if (!str_isnocase(word, "false") && !str_isnocase(word, "0"))
		in_unusable(l->in, "expected true or false, not '%.*s'", QUOTE(word));
	return false;
}

/* The { key = value; ... } of an integer, a floating_point or a string. */
static const struct tsdltype *
parse_scalar(struct tsdltype_parser *p, enum tsdltype_kind kind)
{
	struct tsdllex *l = &p->lex;
	struct tsdltype *t = new_type(p, kind);
	uint64_t size = 0, exponent = 0, align = 0;

	t->align = 8;
	if (kind == TSDLTYPE_STRING && !tsdllex_is(l, "{"))
		return t;
	for (tsdllex_expect(l, "{"); tsdllex_inblock(l); tsdllex_expect(l, ";")) {
		struct str key = tsdllex_name(l);

		tsdllex_expect(l, "=");
		if (str_isnocase(key, "size") || str_isnocase(key, "mant_dig"))
			size = tsdllex_number(l);
		else if (str_isnocase(key, "exp_dig"))
			exponent = tsdllex_number(l);
		else if (str_isnocase(key, "align"))
			align = parse_align(l);
		else if (str_isnocase(key, "signed"))
			t->is_signed = parse_truth(l);
		else if (str_isnocase(key, "byte_order"))
			t->order = tsdltype_order(l);
		else if (str_isnocase(key, "encoding"))
			t->is_text = !str_isnocase(tsdllex_name(l), "none");
		else
			tsdllex_skipvalue(l);
	}
	if (kind == TSDLTYPE_STRING)
		return t;
	if (kind == TSDLTYPE_INTEGER && (size < 1 || size > 64 || exponent != 0))
		in_unusable(l->in, "an integer's size must be from 1 to 64 bits");
	if (kind == TSDLTYPE_FLOAT && !(exponent == 8 && size == 24) &&
	    !(exponent == 11 && size == 53))
		in_unusable(l->in, "a floating_point must be IEEE 754, of 32 or 64 bits");
	t->size = (unsigned)(size + exponent);
	t->align = align != 0 ? align : t->size % 8 == 0 ? 8 : 1;
	return t;
}

/* NOLINTBEGIN(misc-no-recursion): it goes no deeper than DEEPEST. */
static const struct tsdltype *
parse_enum(struct tsdltype_parser *p)
{
	struct tsdllex *l = &p->lex;
	struct str name = l->kind == TSDLLEX_WORD ? tsdllex_next(l) : STR("");
	const struct tsdltype *t;

	if (name.n > 0 && !tsdllex_is(l, ":") && !tsdllex_is(l, "{"))
		return by_name(p, "enum", name, NULL);
	t = tsdllex_take(l, ":") ? parse_type(p, false) : by_name(p, "type", STR("int"), NULL);
	if (t->kind != TSDLTYPE_INTEGER)
		in_unusable(l->in, "an enum must be an integer");
	for (tsdllex_expect(l, "{"); tsdllex_inblock(l);)
		tsdllex_next(l);
	return by_name(p, "enum", name, t);
}

/* Any number of [length] after a field's name. The first is the outermost. */
static const struct tsdltype *
parse_arrays(struct tsdltype_parser *p, const struct tsdltype *element, unsigned depth)
{
	struct tsdllex *l = &p->lex;
	struct tsdltype *t;

	if (!tsdllex_take(l, "["))
		return element;
	if (depth == DEEPEST)
		in_limit(l->in, DEPTH_LIMIT);
	t = new_type(p, TSDLTYPE_ARRAY);
	if (l->token.n > 0 && ascii_isdigit(l->token.p[0])) {
		t->length = tsdllex_number(l);
	} else {
		struct str name = tsdllex_name(l);
		const struct tsdlfield *f = p->latest;

		while (f != NULL && !str_eq(f->name, name))
			f = f->earlier;
		if (f == NULL || f->type->kind != TSDLTYPE_INTEGER)
			in_unusable(l->in, "the length '%.*s' is no earlier integer of this struct",
			    QUOTE(name));
		t->length_field = f;
	}
	tsdllex_expect(l, "]");
	t->element = parse_arrays(p, element, depth + 1);
	t->has_bits = t->length > 0;
	add_part(p, t, t->element);
	if (!t->element->has_bits)
		in_unusable(l->in, "an array of elements that may be empty is not supported");
	return t;
}

static enum tsdlrole
role_of(struct str key)
{
	static const char *const names[TSDLROLES] = {
	    [TSDLROLE_MAGIC] = "magic",
	    [TSDLROLE_STREAM] = "stream_id",
	    [TSDLROLE_CONTENT_SIZE] = "content_size",
	    [TSDLROLE_PACKET_SIZE] = "packet_size",
	    [TSDLROLE_BEGIN] = "timestamp_begin",
	    [TSDLROLE_DISCARDED] = "events_discarded",
	    [TSDLROLE_SEQUENCE] = "packet_seq_num",
	    [TSDLROLE_CPU_ID] = "cpu_id",
	    [TSDLROLE_CPU] = "cpu",
	    [TSDLROLE_ID] = "id",
	    [TSDLROLE_TIMESTAMP] = "timestamp",
	    [TSDLROLE_THREAD] = "thread_id",
	    [TSDLROLE_NAME] = "name",
	    [TSDLROLE_CALLEE] = "callee",
	};

	for (enum tsdlrole role = TSDLROLE_MAGIC; role < TSDLROLES; role++)
		if (str_isnocase(key, names[role]))
			return role;
	return str_isnocase(key, "thread_name") ? TSDLROLE_NAME : TSDLROLE_NONE;
}

static struct tsdlfield *
parse_field(struct tsdltype_parser *p)
{
	struct tsdlfield *f = arena_zeroed(p->arena, sizeof *f);

	f->type = parse_type(p, true);
	if (!cell_isword(p->lex.token))
		tsdllex_unexpected(&p->lex, "a field's name");
	if (p->lex.token.n > LONGEST_NAME)
		in_limit(p->lex.in, NAME_LIMIT);
	f->name = arena_copy(p->arena, tsdllex_next(&p->lex));
	f->key = f->name.n > 1 && f->name.p[0] == '_' ? str_from(f->name, 1) : f->name;
	f->attr = attr_foruser(f->key);
	f->role = role_of(f->key);
	f->number = p->fields++;
	f->type = parse_arrays(p, f->type, 0);
	f->earlier = p->latest;
	p->latest = f;
	return f;
}

static const struct tsdltype *
parse_struct(struct tsdltype_parser *p)
{
	struct tsdllex *l = &p->lex;
	struct str name = l->kind == TSDLLEX_WORD ? tsdllex_next(l) : STR("");
	const struct tsdlfield *outer = p->latest, **tail;
	struct tsdltype *t;

	if (name.n > 0 && !tsdllex_is(l, "{"))
		return by_name(p, "struct", name, NULL);
	t = new_type(p, TSDLTYPE_STRUCT);
	tail = &t->fields;
	for (tsdllex_expect(l, "{"); tsdllex_inblock(l); tsdllex_expect(l, ";")) {
		struct tsdlfield *f = parse_field(p);

		add_part(p, t, f->type);
		t->has_bits |= f->type->has_bits;
		*tail = f;
		tail = &f->next;
	}
	p->latest = outer;
	if (tsdllex_take(l, "align")) {
		uint64_t align;

		tsdllex_expect(l, "(");
		align = parse_align(l);
		t->align = MAX(t->align, align);
		tsdllex_expect(l, ")");
	}
	return by_name(p, "struct", name, t);
}

static const struct tsdltype *
parse_type(struct tsdltype_parser *p, bool before_name)
{
	struct tsdllex *l = &p->lex;
	const struct tsdltype *t = &empty;

	if (p->depth++ > DEEPEST)
		in_limit(l->in, DEPTH_LIMIT);
	else if (tsdllex_take(l, "integer"))
		t = parse_scalar(p, TSDLTYPE_INTEGER);
	else if (tsdllex_take(l, "floating_point"))
		t = parse_scalar(p, TSDLTYPE_FLOAT);
	else if (tsdllex_take(l, "string"))
		t = parse_scalar(p, TSDLTYPE_STRING);
	else if (tsdllex_take(l, "enum"))
		t = parse_enum(p);
	else if (tsdllex_take(l, "struct"))
		t = parse_struct(p);
	else if (l->kind != TSDLLEX_WORD || tsdllex_is(l, "variant") || tsdllex_is(l, "typedef"))
		tsdllex_unexpected(l, "a type");
	else
		t = by_alias(p, before_name, NULL);
	p->depth--;
	return t;
}
/* NOLINTEND(misc-no-recursion) */

/* Parses a typealias, or a struct or enum that stands alone, up to its ;. False if none is next. */
static bool
tsdltype_declare(struct tsdltype_parser *p)
{
	if (tsdllex_take(&p->lex, "typealias")) {
		const struct tsdltype *t = parse_type(p, false);

		tsdllex_expect(&p->lex, ":=");
		by_alias(p, false, t);
		return true;
	}
	if (!tsdllex_is(&p->lex, "struct") && !tsdllex_is(&p->lex, "enum") &&
	    !tsdllex_is(&p->lex, "variant") && !tsdllex_is(&p->lex, "typedef"))
		return false;
	parse_type(p, false);
	return true;
}

enum { LARGEST = 1 << 22 };

#define SIZE_LIMIT "4 MiB of metadata"

/* The keys that matter, from a block of any kind. */
struct block {
	struct str name;
	uint64_t id, stream_id, frequency;
	bool has_stream_id;
	enum tsdltype_order order;
	const struct tsdltype *packet_header, *packet_context, *event_header, *event_context;
	const struct tsdltype *context, *fields;
};

static void
parse_scope(struct tsdltype_parser *p, struct block *b, struct str key)
{
	const struct tsdltype *t = parse_type(p, false);

	if (t->kind != TSDLTYPE_STRUCT)
		in_unusable(p->lex.in, "%.*s must be a struct", QUOTE(key));
	else if (str_isnocase(key, "packet.header"))
		b->packet_header = t;
	else if (str_isnocase(key, "packet.context"))
		b->packet_context = t;
	else if (str_isnocase(key, "event.header"))
		b->event_header = t;
	else if (str_isnocase(key, "event.context"))
		b->event_context = t;
	else if (str_isnocase(key, "context"))
		b->context = t;
	else if (str_isnocase(key, "fields"))
		b->fields = t;
}

static void
parse_value(struct tsdllex *l, struct block *b, struct str key)
{
	if (str_isnocase(key, "name")) {
		b->name = tsdllex_name(l);
	} else if (str_isnocase(key, "id")) {
		b->id = tsdllex_number(l);
	} else if (str_isnocase(key, "stream_id")) {
		b->stream_id = tsdllex_number(l);
		b->has_stream_id = true;
	} else if (str_isnocase(key, "freq")) {
		b->frequency = tsdllex_number(l);
	} else if (str_isnocase(key, "byte_order")) {
		b->order = tsdltype_order(l);
	} else {
		tsdllex_skipvalue(l);
	}
}

/* The keys of a block that is `ignored` are free to mean anything. */
static struct block
parse_block(struct tsdltype_parser *p, bool ignored)
{
	struct tsdllex *l = &p->lex;
	struct block b = {.name = STR(""), .frequency = 1000000000};

	for (tsdllex_expect(l, "{"); tsdllex_inblock(l); tsdllex_expect(l, ";")) {
		struct str key;

		if (tsdltype_declare(p))
			continue;
		key = tsdllex_name(l);
		if (tsdllex_take(l, ":=")) {
			parse_scope(p, &b, key);
		} else {
			tsdllex_expect(l, "=");
			parse_value(l, &b, ignored ? STR("") : key);
		}
	}
	return b;
}

static void
add_clock(struct in *in, struct tsdl *m, struct block b)
{
	if (b.frequency == 0)
		in_unusable(in, "the clock's freq is 0");
	else if (m->frequency != 0 && m->frequency != b.frequency)
		in_unusable(in, "clocks of different rates are not supported: keep this stream's");
	m->frequency = b.frequency;
}

static void
add_stream(struct in *in, struct tsdl *m, struct block b)
{
	if (tsdl_stream(m, b.id) != NULL)
		in_unusable(in, "two streams have the same id");
	*(struct tsdl_stream *)map_get(&m->streams, MAP_KEY(b.id)) =
	    (struct tsdl_stream){b.id, b.packet_context, b.event_header, b.event_context};
}

static void
add_event(struct in *in, struct tsdl *m, struct block b)
{
	uint64_t key[2] = {b.stream_id, b.id};
	size_t number = m->events.records.n;
	struct tsdl_event *e;

	if (b.name.n == 0)
		in_unusable(in, "the event has no name");
	if (!b.has_stream_id && m->streams.records.n == 1)
		key[0] = ((const struct tsdl_stream *)m->streams.records.at[0])->id;
	e = map_get(&m->events, MAP_KEY(key));
	if (m->events.records.n == number) {
		e->ambiguous = true;
		return;
	}
	*e = (struct tsdl_event){cell_keep(&m->arena, b.name), number, false, b.context, b.fields};
}

static void
parse(struct tsdltype_parser *p, struct tsdl *m)
{
	struct tsdllex *l = &p->lex;
	struct block trace = {0};

	for (tsdllex_next(l); l->kind != TSDLLEX_END; tsdllex_expect(l, ";")) {
		if (tsdllex_take(l, "trace"))
			trace = parse_block(p, false);
		else if (tsdllex_take(l, "clock"))
			add_clock(l->in, m, parse_block(p, false));
		else if (tsdllex_take(l, "stream"))
			add_stream(l->in, m, parse_block(p, false));
		else if (tsdllex_take(l, "event"))
			add_event(l->in, m, parse_block(p, false));
		else if (tsdllex_take(l, "env") || tsdllex_take(l, "callsite"))
			parse_block(p, true);
		else if (!tsdltype_declare(p))
			tsdllex_unexpected(l, "CTF metadata, such as typealias, trace or event");
	}
	if (trace.order == TSDLTYPE_NATIVE)
		in_wrongkind(
		    l->in, "the metadata has no trace block with a byte_order of le or be");
	if (m->events.records.n == 0)
		in_wrongkind(l->in, "the metadata declares no event");
	if (m->streams.records.n == 0)
		add_stream(l->in, m, (struct block){0});
	m->big_endian = trace.order == TSDLTYPE_BIG;
	m->packet_header = trace.packet_header;
	m->fields = p->fields;
}

static bool
is_packets(struct str head)
{
	return str_begins(head, STR("\x57\x1d\xd1\x75")) ||
	    str_begins(head, STR("\x75\xd1\x1d\x57"));
}

static bool
is_version2(struct str head)
{
	return str_begins(head, STR("\x1e"));
}

int
tsdl_read(struct in *in, void *metadata)
{
	struct tsdl *m = metadata;
	struct str text = in_peek(in, LARGEST + 1);
	struct tsdltype_parser p = {
	    .arena = &m->arena, .named = MAP(const struct tsdltype *, MAP_UNLIMITED)};

	m->streams = (struct map)MAP(struct tsdl_stream, MAP_UNLIMITED);
	m->events = (struct map)MAP(struct tsdl_event, MAP_UNLIMITED);
	in->has_rows = is_packets(text) || is_version2(text);
	if (is_packets(text))
		return in_wrongkind(in,
		    "metadata in packets is not supported: "
		    "make it text with babeltrace2 -o ctf-metadata");
	if (is_version2(text))
		return in_wrongkind(in, "CTF 2 is not supported: read this trace with babeltrace2");
	if (text.n > LARGEST)
		return in_limit(in, SIZE_LIMIT);
	str_skipnocase(&text, "\xef\xbb\xbf");
	in->line = 1;
	p.lex = (struct tsdllex){.in = in, .rest = text};
	parse(&p, m);
	map_free(&p.named);
	return in_result(in);
}

void
tsdl_free(struct tsdl *m)
{
	map_free(&m->streams);
	map_free(&m->events);
	arena_free(&m->arena);
}

const struct tsdl_stream *
tsdl_stream(const struct tsdl *m, uint64_t id)
{
	return map_find(&m->streams, MAP_KEY(id));
}

const struct tsdl_event *
tsdl_event(const struct tsdl *m, uint64_t stream, uint64_t id)
{
	uint64_t key[2] = {stream, id};

	return map_find(&m->events, MAP_KEY(key));
}
