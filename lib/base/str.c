#include "base/str.h"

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
str_seeknocase(struct str *s, const char *needle)
{
	for (size_t i = 0; i < s->n; i++) {
		struct str rest = str_from(*s, i);

		if (str_skipnocase(&rest, needle)) {
			*s = rest;
			return true;
		}
	}
	return false;
}

bool
str_holdsnocase(struct str s, const char *needle)
{
	return str_seeknocase(&s, needle);
}

bool
str_isanynocase(struct str s, const char *const words[], size_t n)
{
	for (size_t i = 0; i < n; i++)
		if (str_isnocase(s, words[i]))
			return true;
	return false;
}

bool
str_dropsuffix(struct str *s, struct str suffix)
{
	if (s->n <= suffix.n || !str_eq(str_from(*s, s->n - suffix.n), suffix))
		return false;
	s->n -= suffix.n;
	return true;
}

struct str
str_afterlast(struct str s, int sep)
{
	size_t i = s.n;

	while (i > 0 && s.p[i - 1] != sep)
		i--;
	return str_from(s, i);
}

struct str
str_basename(struct str path)
{
	return str_afterlast(str_afterlast(path, '/'), '\\');
}
