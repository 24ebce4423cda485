#include <limits.h>
#include <regex.h>

#include "filter/ere.h"
#include "base/buf.h"
#include "base/num.h"

enum token_kind {
	TOKEN_LITERAL, /* the last byte of its text */
	TOKEN_SET,     /* a dot or a bracket expression */
	TOKEN_ESCAPE,  /* a backslash that does more than quote */
	TOKEN_OPEN,
	TOKEN_CLOSE,
	TOKEN_BAR,
	TOKEN_BEGIN,
	TOKEN_END
};

struct token {
	enum token_kind kind;
	struct str text;
	struct str repeat; /* any *, +, ? and {m,n} that follow it */
};

static size_t
bracket_length(struct str s)
{
	size_t i = 1;

	i += i < s.n && s.p[i] == '^';
	i += i < s.n && s.p[i] == ']';
	for (; i < s.n && s.p[i] != ']'; i++) {
		char sign;

		if (s.p[i] != '[' || i + 1 == s.n || !str_has(STR(":.="), s.p[i + 1]))
			continue;
		/* As in [:digit:], whose bracket does not end the expression. */
		sign = s.p[i + 1];
		i += 3;
		while (i < s.n && (s.p[i] != ']' || s.p[i - 1] != sign))
			i++;
	}
	return i < s.n ? i + 1 : s.n;
}

static size_t
repeat_length(struct str s)
{
	struct str rest = s;

	while (rest.n > 0 && str_has(STR("*+?{"), rest.p[0])) {
		if (rest.p[0] == '{')
			str_cut(&rest, '}');
		else
			rest = str_from(rest, 1);
	}
	return s.n - rest.n;
}

/* False if there is none. Bad patterns are left to regcomp. */
static bool
next_token(struct str *rest, struct token *token)
{
	size_t n = 1;

	if (rest->n == 0)
		return false;
	token->kind = TOKEN_LITERAL;
	switch (rest->p[0]) {
	case '(': token->kind = TOKEN_OPEN; break;
	case ')': token->kind = TOKEN_CLOSE; break;
	case '|': token->kind = TOKEN_BAR; break;
	case '^': token->kind = TOKEN_BEGIN; break;
	case '$': token->kind = TOKEN_END; break;
	case '.': token->kind = TOKEN_SET; break;
	case '[':
		token->kind = TOKEN_SET;
		n = bracket_length(*rest);
		break;
	case '\\':
		n += rest->n > 1;
		if (ascii_isalnum(rest->p[n - 1]) || str_has(STR("<>`'"), rest->p[n - 1]))
			token->kind = TOKEN_ESCAPE;
		break;
	}
	token->text = (struct str){rest->p, n};
	*rest = str_from(*rest, n);
	token->repeat = (struct str){rest->p, repeat_length(*rest)};
	*rest = str_from(*rest, token->repeat.n);
	return true;
}

enum { MAXSTEPS = 64 };

/* One byte of a set, or with * or + as many as there are. */
struct step {
	bool takes[UCHAR_MAX + 1];
	bool optional, repeats;
};

/* A pattern that leaves no choice at any byte, and so is matched in one pass. */
struct steps {
	bool at_begin, at_end;
	size_t n, ngroups;
	struct step at[MAXSTEPS];
	struct {
		size_t first, end; /* steps */
	} groups[ERE_MAXGROUPS + 1];
};

/* Asks regexec about each byte, so that a set means just what it means there. */
static bool
fill_set(struct step *step, struct str set)
{
	struct buf pattern = {0};
	regex_t regex;
	bool compiled;

	buf_add(&pattern, set);
	buf_addc(&pattern, '\0');
	compiled = regcomp(&regex, pattern.p, REG_EXTENDED | REG_NOSUB) == 0;
	buf_free(&pattern);
	if (!compiled)
		return false;
	for (int c = 1; c <= UCHAR_MAX; c++)
		step->takes[c] = regexec(&regex, (char[]){(char)c, '\0'}, 0, NULL, 0) == 0;
	regfree(&regex);
	return true;
}

/* Whether the run that `step` takes can end in only one place, given the step after it. */
static bool
ends_plainly(const struct step *step, const struct step *next)
{
	for (int c = 0; c <= UCHAR_MAX; c++)
		if (step->takes[c] && next->takes[c])
			return false;
	return !next->optional;
}

static bool
add_step(struct steps *s, const struct token *t)
{
	struct step *step;

	if (s->n == MAXSTEPS)
		return false;
	step = &s->at[s->n++];
	step->optional = str_eq(t->repeat, STR("*"));
	step->repeats = step->optional || str_eq(t->repeat, STR("+"));
	if (t->repeat.n > 0 && !step->repeats)
		return false;
	if (t->kind == TOKEN_LITERAL)
		step->takes[(unsigned char)t->text.p[t->text.n - 1]] = true;
	else if (!fill_set(step, t->text))
		return false;
	return s->n == 1 || !step[-1].repeats || ends_plainly(step - 1, step);
}

static bool
add_steps(struct steps *s, struct str pattern)
{
	size_t open[ERE_MAXGROUPS], depth = 0;
	struct token t;

	while (next_token(&pattern, &t)) {
		bool takes_bytes = t.kind == TOKEN_LITERAL || t.kind == TOKEN_SET;

		if (takes_bytes ? !add_step(s, &t) : t.repeat.n > 0)
			return false;
		if (t.kind == TOKEN_OPEN && s->ngroups < ERE_MAXGROUPS) {
			open[depth++] = ++s->ngroups;
			s->groups[s->ngroups].first = s->n;
		} else if (t.kind == TOKEN_CLOSE && depth > 0) {
			s->groups[open[--depth]].end = s->n;
		} else if (t.kind == TOKEN_BEGIN && s->n == 0) {
			s->at_begin = true;
		} else if (t.kind == TOKEN_END && pattern.n == 0) {
			s->at_end = true;
		} else if (!takes_bytes) {
			return false;
		}
	}
	s->groups[0].end = s->n;
	return true;
}

/* Takes a pattern that regcomp accepts. NULL if it is not of that kind. */
static struct steps *
compile_steps(struct str pattern)
{
	struct steps *s = mem_zeroed(1, sizeof *s);

	if (add_steps(s, pattern))
		return s;
	mem_free(s);
	return NULL;
}

/* Sets where each step begins, and where the last ends. */
static bool
walk(const struct steps *s, const char *p, const char *end, const char *begins[])
{
	for (size_t i = 0; i < s->n; i++) {
		const struct step *step = &s->at[i];

		begins[i] = p;
		if (!step->optional && (p == end || !step->takes[(unsigned char)*p++]))
			return false;
		while (step->repeats && p < end && step->takes[(unsigned char)*p])
			p++;
	}
	begins[s->n] = p;
	return !s->at_end || p == end;
}

/* Gives what regexec would. */
static bool
match_steps(const struct steps *s, struct str text, struct ere_groups *groups)
{
	const char *begins[MAXSTEPS + 1], *end = text.p + text.n;

	for (const char *p = text.p; !walk(s, p, end, begins); p++)
		if (s->at_begin || p == end)
			return false;
	if (groups == NULL)
		return true;
	groups->n = s->ngroups;
	for (size_t i = 0; i <= s->ngroups; i++) {
		const char *first = begins[s->groups[i].first];

		groups->at[i] = (struct str){first, (size_t)(begins[s->groups[i].end] - first)};
	}
	return true;
}

#define GROUP_LIMIT "more than the limit of 32 groups"

/* regcomp writes repeats out, and its time and memory grow as the square of that, or faster. */
enum { MAXCOPIES = 1000 };

struct ere {
	regex_t regex;
	struct steps *steps; /* or NULL, if regexec is needed */
	struct buf literal;  /* is in every match */
	struct buf text;     /* with the NUL that regexec needs */
};

static bool
holds(struct str text, struct str literal)
{
	while (literal.n > 0) {
		const char *at = memchr(text.p, literal.p[0], text.n);

		if (at == NULL)
			return false;
		text = str_from(text, (size_t)(at - text.p));
		if (str_begins(text, literal))
			break;
		text = str_from(text, 1);
	}
	return true;
}

/*
 * Advice on syntax from Perl and Python, much of which regcomp
 * would take to mean something else.
 */
static const char *
foreign_syntax(struct str pattern)
{
	struct token t;

	while (next_token(&pattern, &t)) {
		if (t.kind == TOKEN_ESCAPE && !str_has(STR("sSwWbB<>"), t.text.p[1]))
			return "an ERE has no such escape as \\d or \\t: write [0-9] for a digit, "
			       "and [[:blank:]] for a space or tab";
		if (t.kind == TOKEN_SET &&
		    (holds(t.text, STR("\\d")) || holds(t.text, STR("\\w")) ||
			holds(t.text, STR("\\s"))) &&
		    !holds(t.text, STR("\\\\")))
			return "\\d, \\w and \\s do not work in brackets: write 0-9, [:alnum:]_ or "
			       "[:space:] there";
		if (t.kind == TOKEN_OPEN && str_begins(t.repeat, STR("?")))
			return "an ERE has no (?...): write a plain group, and [Aa] for either "
			       "case";
		if (t.repeat.n > 1 && t.repeat.p[t.repeat.n - 1] == '?')
			return "an ERE has no lazy repeat: write what may repeat, such as [^ ]* "
			       "for .*?";
	}
	return NULL;
}

/* Takes one repeat, and gives how many copies of its item it stands for: x+ is xx*. */
static uint64_t
take_copies(struct str *repeat)
{
	struct str counts, least;
	uint64_t copies;

	if (repeat->p[0] != '{') {
		copies = repeat->p[0] == '+' ? 2 : 1;
		*repeat = str_from(*repeat, 1);
		return copies;
	}
	*repeat = str_from(*repeat, 1);
	counts = str_cut(repeat, '}');
	least = str_cut(&counts, ',');
	if (!num_parse(counts.n > 0 ? counts : least, &copies) || copies == 0)
		return 1; /* regcomp says what is wrong with it */
	return MIN(copies, MAXCOPIES + 1);
}

/* NULL, or the limit that the pattern is past. */
static const char *
past_limit(struct str pattern)
{
	uint64_t items[ERE_MAXGROUPS + 1] = {0}; /* written out, in each group that is open */
	uint64_t added = 0;
	size_t depth = 0;
	struct token t;

	while (next_token(&pattern, &t)) {
		uint64_t size = 1;

		if (t.kind == TOKEN_OPEN) {
			if (depth == ERE_MAXGROUPS)
				return GROUP_LIMIT;
			items[++depth] = 0;
			continue;
		}
		if (t.kind == TOKEN_CLOSE && depth > 0) {
			size = MAX(items[depth], 1);
			depth--;
		}
		while (t.repeat.n > 0) {
			uint64_t copies = take_copies(&t.repeat);

			added += size * (copies - 1);
			size *= copies;
			if (added >= MAXCOPIES)
				return "its repeats pass the limit of 1,000 items, where nested "
				       "counts multiply: write * or + for a long run";
		}
		items[depth] += size;
	}
	return NULL;
}

/* Finds the longest run of plain bytes that every match must have. */
static void
find_literal(struct str pattern, struct buf *longest)
{
	bool groups_may_vary = false;
	struct buf run = {0};
	struct token t;
	size_t depth = 0;

	for (struct str rest = pattern; next_token(&rest, &t);)
		groups_may_vary |= t.kind == TOKEN_BAR || (t.kind == TOKEN_CLOSE && t.repeat.n > 0);
	while (next_token(&pattern, &t)) {
		if (t.kind == TOKEN_BAR && depth == 0) {
			longest->n = 0;
			break;
		}
		depth += t.kind == TOKEN_OPEN;
		depth -= t.kind == TOKEN_CLOSE && depth > 0;
		if (t.kind == TOKEN_LITERAL && t.repeat.n == 0 && (depth == 0 || !groups_may_vary))
			buf_addc(&run, t.text.p[t.text.n - 1]);
		else
			run.n = 0;
		if (run.n > longest->n)
			buf_set(longest, buf_str(&run));
	}
	buf_free(&run);
}

static const char *
advice(int code)
{
	switch (code) {
	case REG_ESPACE: return "out of memory for the pattern: write it with fewer repeats";
	case REG_EPAREN: return "a ( has no ): close it, or write \\( for the character itself";
	case REG_EBRACK: return "a [ has no ]: close it, or write \\[ for the character itself";
	case REG_EBRACE:
	case REG_BADBR:
		return "a repeat is written {2} or {2,5}: write \\{ for the character itself";
	case REG_BADRPT:
		return "a *, +, ? or { has nothing to repeat: write .* for any text, or \\* for "
		       "the character itself";
	case REG_EESCAPE: return "it ends in a backslash: write \\\\ for the character itself";
	case REG_ERANGE: return "a range in brackets is out of order: put a plain - last";
	case REG_ECTYPE: return "there is no such class: try [:alpha:], [:digit:] or [:space:]";
	default: return "it is no extended regular expression: write it as for grep -E";
	}
}

/* NULL, or what is wrong. */
static const char *
compile(regex_t *regex, const char *pattern)
{
	const char *fault = foreign_syntax(str_of(pattern));
	int code;

	if (fault != NULL || (fault = past_limit(str_of(pattern))) != NULL)
		return fault;
	if (pattern[0] == '\0')
		return "the pattern is empty: write ^ to match everything";
	if ((code = regcomp(regex, pattern, REG_EXTENDED)) != 0)
		return advice(code);
	if (regex->re_nsub <= ERE_MAXGROUPS)
		return NULL;
	regfree(regex);
	return GROUP_LIMIT;
}

struct ere *
ere_compile(const char *pattern, const char **fault)
{
	struct ere *ere = mem_zeroed(1, sizeof *ere);

	if ((*fault = compile(&ere->regex, pattern)) != NULL) {
		mem_free(ere);
		return NULL;
	}
	ere->steps = compile_steps(str_of(pattern));
	find_literal(str_of(pattern), &ere->literal);
	return ere;
}

void
ere_free(struct ere *ere)
{
	regfree(&ere->regex);
	mem_free(ere->steps);
	buf_free(&ere->literal);
	buf_free(&ere->text);
	mem_free(ere);
}

size_t
ere_groupcount(const struct ere *ere)
{
	return ere->regex.re_nsub;
}

bool
ere_match(struct ere *ere, struct str text, struct ere_groups *groups)
{
	regmatch_t at[ERE_MAXGROUPS + 1];
	size_t wanted = groups != NULL ? ere->regex.re_nsub + 1 : 0;

	if (!holds(text, buf_str(&ere->literal)))
		return false;
	if (ere->steps != NULL)
		return match_steps(ere->steps, text, groups);
	buf_set(&ere->text, text);
	buf_addc(&ere->text, '\0');
	if (regexec(&ere->regex, ere->text.p, wanted, at, 0) != 0)
		return false;
	for (size_t i = 0; i < wanted; i++) {
		groups->n = i;
		groups->at[i] = at[i].rm_so < 0 ?
		    (struct str){NULL, 0} :
		    (struct str){text.p + at[i].rm_so, (size_t)(at[i].rm_eo - at[i].rm_so)};
	}
	return true;
}
