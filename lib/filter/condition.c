#include "filter/condition.h"
#include "base/num.h"
#include "event/ev.h"
#include "event/quantity.h"

/* The longer ones come first. */
static const struct {
	const char *sign;
	enum condition_op op;
} operators[] = {{"!=", CONDITION_UNEQUAL}, {"!~", CONDITION_MISMATCH}, {"<=", CONDITION_AT_MOST},
    {">=", CONDITION_AT_LEAST}, {"=", CONDITION_EQUAL}, {"~", CONDITION_MATCH},
    {"<", CONDITION_BELOW}, {">", CONDITION_ABOVE}};

/* Cuts the word at its leftmost operator. False if it has none. */
static bool
split(struct condition *c, struct str word)
{
	for (size_t at = 0; at < word.n; at++) {
		for (size_t i = 0; i < COUNT(operators); i++) {
			struct str sign = str_of(operators[i].sign);

			if (!str_begins(str_from(word, at), sign))
				continue;
			*c = (struct condition){.text = word,
			    .key = {word.p, at},
			    .sign = sign,
			    .value = str_from(word, at + sign.n),
			    .op = operators[i].op};
			return true;
		}
	}
	return false;
}

bool
condition_resembles(struct str word)
{
	struct condition c;
	struct str width, column;

	if (!split(&c, word) || c.key.n == 0)
		return false;
	if (!str_has(c.key, '/'))
		return true;
	width = c.key;
	column = str_cut(&width, '/');
	return ev_column(column) >= 0 && width.n > 0 && ascii_isdigit(width.p[0]) &&
	    !str_has(width, '/');
}

static bool
needs_number(enum condition_op op)
{
	return op == CONDITION_BELOW || op == CONDITION_AT_MOST || op == CONDITION_ABOVE ||
	    op == CONDITION_AT_LEAST;
}

static bool
parse_number(struct str s, struct decimal *number)
{
	*number = DECIMAL(0);
	return num_parseany(s, &number->whole) || decimal_parse(s, number);
}

static void
parse_value(struct condition *c)
{
	struct duration time;

	c->is_number = parse_number(c->value, &c->number);
	if (!c->is_number && quantity_parse(c->value, &time)) {
		c->number = DECIMAL(time.ticks);
		c->is_number = c->is_time = true;
	}
}

static const char *
compile(struct condition *c)
{
	const char *fault = NULL;

	buf_set(&c->scratch, c->value);
	buf_addc(&c->scratch, '\0');
	c->ere = ere_compile(c->scratch.p, &fault);
	return c->ere != NULL ? NULL : fault;
}

const char *
condition_parse(struct condition *c, struct str word)
{
	*c = (struct condition){0};
	if (!split(c, word) || c->key.n == 0 || c->value.n == 0)
		return "a condition is one word, like name=fft, name~^lfs_ or value>2ms";
	if (ascii_isblank(c->key.p[c->key.n - 1]) || ascii_isblank(c->key.p[0]))
		return "leave out the spaces around the operator, as in value>2ms";
	if (c->op == CONDITION_EQUAL && str_has(STR("=~<>"), c->value.p[0]))
		return "the operators are =, !=, ~, !~, <, <=, > and >=, as in name=fft; for a "
		       "value that begins with such a sign, use ~";
	if (c->op == CONDITION_MATCH || c->op == CONDITION_MISMATCH)
		return compile(c);
	parse_value(c);
	if (needs_number(c->op) && !c->is_number)
		return "this operator needs a number or a time, as in count>=24, addr<0x8000 or "
		       "value>1.5ms; the units are ns, us, ms and s";
	return NULL;
}

const char *
condition_parsesized(struct condition *c, struct str word)
{
	const char *fault = condition_parse(c, word);

	if (fault == NULL || !needs_number(c->op) || c->is_number || c->key.n == 0 ||
	    c->value.n == 0)
		return fault;
	c->is_number = c->is_size = quantity_parsebytes(c->value, &c->number);
	return c->is_size ?
	    NULL :
	    "this operator needs a number or a time, as in count>=24 or max<=1.5ms; "
	    "the units are ns, us, ms and s, and for bytes B, K and M";
}

static bool
is_in_order(enum condition_op op, int order)
{
	switch (op) {
	case CONDITION_BELOW: return order < 0;
	case CONDITION_AT_MOST: return order <= 0;
	case CONDITION_ABOVE: return order > 0;
	case CONDITION_AT_LEAST: return order >= 0;
	case CONDITION_EQUAL: return order == 0;
	default: return order != 0;
	}
}

/* regexec takes no NUL, which an escape in a cell can stand for. */
static struct str
before_nul(struct str text)
{
	return str_cut(&text, '\0');
}

static bool
holds_of_text(struct condition *c, struct str cell)
{
	if (needs_number(c->op))
		return false;
	if (str_has(cell, '\\')) {
		c->scratch.n = 0;
		cell_unescape(&c->scratch, cell);
		cell = buf_str(&c->scratch);
	}
	if (c->op == CONDITION_MATCH || c->op == CONDITION_MISMATCH)
		return ere_match(c->ere, before_nul(cell), NULL) == (c->op == CONDITION_MATCH);
	return str_eq(cell, c->value) == (c->op == CONDITION_EQUAL);
}

static bool
holds_of_absent(const struct condition *c)
{
	if (c->op == CONDITION_EQUAL || c->op == CONDITION_UNEQUAL)
		return cell_absent(c->value) == (c->op == CONDITION_EQUAL);
	return c->op == CONDITION_MISMATCH;
}

enum condition_outcome
condition_testnumber(const struct condition *c, struct decimal number, bool in_ns)
{
	if (c->is_time && !in_ns)
		return CONDITION_NEEDS_NS;
	return is_in_order(c->op, decimal_cmp(number, c->number)) ? CONDITION_HOLDS :
								    CONDITION_FAILS;
}

enum condition_outcome
condition_test(struct condition *c, struct str cell, bool in_ns)
{
	struct decimal number;

	if (cell_absent(cell))
		return holds_of_absent(c) ? CONDITION_HOLDS : CONDITION_FAILS;
	if (c->is_number && parse_number(cell, &number))
		return condition_testnumber(c, number, in_ns);
	return holds_of_text(c, cell) ? CONDITION_HOLDS : CONDITION_FAILS;
}

void
condition_addplain(struct buf *to, struct str text)
{
	struct decimal number;

	if (parse_number(text, &number))
		buf_done(to, decimal_put(buf_room(to, DECIMAL_ROOM), number));
	else
		buf_add(to, text);
}

void
condition_free(struct condition *c)
{
	if (c->ere != NULL)
		ere_free(c->ere);
	buf_free(&c->scratch);
}
