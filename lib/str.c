#include "str.h"

struct str
str_of(const char *text)
{
	return (struct str){text, strlen(text)};
}

int
str_cmp(struct str a, struct str b)
{
	int order = memcmp(a.p, b.p, a.n < b.n ? a.n : b.n);

	return order != 0 ? order : (a.n > b.n) - (a.n < b.n);
}

bool
str_skip(struct str *s, const char *prefix)
{
	size_t i = 0;

	for (; prefix[i] != '\0'; i++)
		if (i == s->n || to_lower(s->p[i]) != to_lower(prefix[i]))
			return false;
	*s = str_from(*s, i);
	return true;
}

bool
str_is(struct str s, const char *word)
{
	return str_skip(&s, word) && s.n == 0;
}

bool
str_seek(struct str *s, const char *needle)
{
	for (size_t i = 0; i < s->n; i++) {
		struct str rest = str_from(*s, i);

		if (str_skip(&rest, needle)) {
			*s = rest;
			return true;
		}
	}
	return false;
}

struct str
str_trim(struct str s)
{
	while (s.n > 0 && is_blank(s.p[0]))
		s = str_from(s, 1);
	while (s.n > 0 && is_blank(s.p[s.n - 1]))
		s.n--;
	return s;
}

struct str
str_word(struct str *rest)
{
	struct str word;

	while (rest->n > 0 && is_blank(rest->p[0]))
		*rest = str_from(*rest, 1);
	word = (struct str){rest->p, 0};
	while (word.n < rest->n && !is_blank(word.p[word.n]))
		word.n++;
	*rest = str_from(*rest, word.n);
	return word;
}

struct str
str_after_last(struct str s, int sep)
{
	size_t i = s.n;

	while (i > 0 && s.p[i - 1] != sep)
		i--;
	return str_from(s, i);
}
